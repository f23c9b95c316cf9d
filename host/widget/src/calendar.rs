//! The calendar of a date picker: a run of numbered days under the name of a month, and the means to turn its pages.

use jiff::civil::Date;
use kashsearch_page::dom::Flags;
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::fold;

use crate::{is_floating, is_new, mentions, mentions_in_class};

/// How far above its days the box of a calendar may be.
const LEVELS: usize = 9;
const SHORTEST_MONTH: usize = 28;
const MAX_BUTTON_WIDTH: i32 = 160;

/// Which way the pages of a calendar turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Way {
    Back,
    On,
}

/// An open calendar.
pub struct Calendar<'a> {
    root: Node<'a>,
    /// The first day of the first month shown.
    first: Date,
    /// The text of each day, month by month.
    months: Vec<Vec<Node<'a>>>,
}

impl<'a> Calendar<'a> {
    /// The calendar that has appeared since `closed`, or else one that floats over the page.
    /// `names` are those of the twelve months, in any number of languages one after another.
    pub fn find(page: &'a Page, closed: &Page, names: &[String]) -> Option<Self> {
        let all = runs_of_days(page);
        let those =
            |keep: &dyn Fn(Node<'_>) -> bool| all.iter().filter(|days| keep(days[0])).cloned().collect::<Vec<_>>();
        let months = [those(&|day| is_new(day, closed)), those(&is_floating)].into_iter().find(|it| !it.is_empty())?;
        let (start, end) = (months[0][0], *months.last()?.last()?);
        let around = start.ancestors().filter(|outer| outer.contains(end)).take(LEVELS);
        let mut titled = around.take_while(|outer| outer.tag() != "body").filter_map(|root| {
            let titles = titles(root, names);
            let first = *titles.get(titles.len().saturating_sub(months.len()))?;
            Some(Self { root, first, months: months.clone() })
        });
        let smallest = titled.next()?;
        let turns = |calendar: &Self| !calendar.buttons(Way::Back).is_empty() || !calendar.buttons(Way::On).is_empty();
        if turns(&smallest) {
            return Some(smallest);
        }
        Some(Self { root: titled.find(turns).map_or(smallest.root, |larger| larger.root), ..smallest })
    }

    /// How many months after its first one `date` is.
    pub fn months_to(&self, date: Date) -> i32 {
        let count = |date: Date| i32::from(date.year()) * 12 + i32::from(date.month());
        count(date) - count(self.first)
    }

    /// What to click for `date`, if it is shown, and whether that may be chosen.
    pub fn day(&self, date: Date) -> Option<(Node<'a>, bool)> {
        let days = self.months.get(usize::try_from(self.months_to(date)).ok()?)?;
        let text = *days.get(usize::try_from(date.day() - 1).ok()?)?;
        let is_barred = |part: Node<'_>| {
            let is_class = |class: &str| {
                ["disabled", "unselectable", "unavailable"].iter().any(|word| class.to_lowercase().ends_with(word))
            };
            part.is_disabled() || part.attribute("class").is_some_and(|classes| classes.split(' ').any(is_class))
        };
        let cell = text.control().filter(|control| control.text() == text.text()).or(text.parent())?;
        Some((cell, !text.ancestors().take(3).any(is_barred)))
    }

    /// The button that brings `date` nearer: by a year if there is such a one and `date` is far, or else by a month.
    pub fn button_towards(&self, date: Date) -> Option<Node<'a>> {
        let months = self.months_to(date);
        let way = if months < 0 { Way::Back } else { Way::On };
        let mut buttons = self.buttons(way);
        // The button for years says so, or lies further out.
        buttons.sort_by_key(|button| {
            (mentions(*button, &["year"]), if way == Way::On { button.rect().x } else { -button.rect().x })
        });
        if months.abs() > 6 { buttons.pop() } else { buttons.first().copied() }
    }

    /// The fields of its heading that do not show the year or month of `date`, each with the value that would.
    pub fn jumps_to(&self, date: Date) -> Vec<(Node<'a>, String)> {
        let fields = self.root.descendants().filter(|field| field.is_visible() && field.id() < self.months[0][0].id());
        let jump = |field: Node<'a>| {
            let is_year = field.value()?.trim().parse() == Ok(self.first.year());
            match field.role() {
                Role::Select | Role::TextBox if is_year => {
                    (date.year() != self.first.year()).then(|| date.year().to_string())
                }
                Role::Select if field.options().count() == 12 && date.month() != self.first.month() => {
                    field.options().nth(usize::try_from(date.month() - 1).ok()?).map(|option| option.name().into())
                }
                _ => None,
            }
        };
        fields.filter_map(|field| Some((field, jump(field)?))).collect()
    }

    fn buttons(&self, way: Way) -> Vec<Node<'a>> {
        let is_button = |part: &Node<'_>| {
            let reacts = part.is_control() || part.flags().intersects(Flags::POINTER | Flags::LISTENS);
            let is_day = || part.text_up_to(4).parse::<u8>().is_ok();
            reacts && part.is_visible() && !part.role().is_field() && part.rect().width <= MAX_BUTTON_WIDTH && !is_day()
        };
        let mut buttons: Vec<_> =
            self.root.descendants().filter(|part| is_button(part) && way_of(*part) == Some(way)).collect();
        buttons.dedup_by(|inner, outer| outer.contains(*inner));
        buttons
    }
}

fn way_of(button: Node<'_>) -> Option<Way> {
    let says = |words: &[&str]| button.subtree().take(4).any(|part| mentions(part, words));
    let shows = |signs: &str| button.text_up_to(8).chars().any(|sign| signs.contains(sign));
    let clues = [
        (says(&["prev"]), says(&["next"])),
        (shows("‹«<←◀❮"), shows("›»>→▶❯")),
        (says(&["-left", "_left", "backward"]), says(&["-right", "_right", "forward"])),
    ];
    clues.into_iter().find(|(back, on)| back != on).map(|(back, _)| if back { Way::Back } else { Way::On })
}

/// Each run of visible numbers that counts from 1 to the end of a month.
fn runs_of_days(page: &Page) -> Vec<Vec<Node<'_>>> {
    let counts_weeks = |cell: Node<'_>| {
        cell.role() == Role::HeaderCell || mentions_in_class(cell, &["week-n", "weekn", "week-col", "cell-week", "cw"])
    };
    let mut runs: Vec<Vec<Node<'_>>> = Vec::new();
    for text in page.nodes().filter(|node| node.is_visible()) {
        let Some(number @ 1..=31) = text.raw_text().and_then(|digits| digits.trim().parse::<usize>().ok()) else {
            continue;
        };
        match runs.last_mut() {
            _ if text.ancestors().take(2).any(counts_weeks) => {}
            Some(run) if run.len() + 1 == number => run.push(text),
            _ if number == 1 => runs.push(vec![text]),
            _ => {}
        }
    }
    // Days a week apart stand in one column.
    let is_grid = |days: &[Node<'_>]| {
        days.iter()
            .zip(&days[7..])
            .all(|(day, later)| day.rect().gap(later.rect()).0 == 0 && day.rect().y < later.rect().y)
    };
    runs.retain(|days| days.len() >= SHORTEST_MONTH && is_grid(days));
    runs
}

/// The months that are named with their years in `root`.
fn titles(root: Node<'_>, names: &[String]) -> Vec<Date> {
    let said = root.descendants().filter(|part| part.is_visible()).filter_map(|part| match part.role() {
        Role::Select | Role::TextBox
            if !mentions_in_class(part, &["input"]) || part.attribute("type") == Some("number") =>
        {
            part.value()
        }
        _ => part.raw_text().map(Into::into),
    });
    let text = fold(&said.collect::<Vec<_>>().join(" ").replace(['年', '년'], " ").replace(['月', '월'], "月 "));
    let words: Vec<_> = text.split(' ').filter(|word| !matches!(*word, "de" | "of")).collect();
    let year = |word: &str| word.parse::<i16>().ok().filter(|_| word.len() == 4);
    let month = |word: &str| {
        let is_named = |name: &String| word.chars().count() >= 3 && fold(name).starts_with(word);
        let numbered = || word.strip_suffix('月')?.parse().ok();
        numbered().or_else(|| names.iter().position(is_named).and_then(|index| i8::try_from(index % 12 + 1).ok()))
    };
    let (mut titles, mut rest) = (Vec::new(), &words[..]);
    while let [first, second, after @ ..] = rest {
        let title = year(second).zip(month(first)).or_else(|| year(first).zip(month(second)));
        titles.extend(title.and_then(|(year, month)| Date::new(year, month, 1).ok()));
        rest = if title.is_some() { after } else { &rest[1..] };
    }
    titles.dedup();
    titles
}
