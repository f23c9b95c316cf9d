//! Turns dates, times and numbers as people write them into what each type of input needs.

use std::sync::LazyLock;

use jiff::civil::{Date, ISOWeekDate, Time, Weekday};
use kashsearch_text::number::{self, Number};
use kashsearch_text::pattern;
use regex::Regex;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const COLOURS: [(&str, &str); 10] = [
    ("black", "000000"),
    ("white", "ffffff"),
    ("gray", "808080"),
    ("grey", "808080"),
    ("red", "ff0000"),
    ("orange", "ffa500"),
    ("yellow", "ffff00"),
    ("green", "008000"),
    ("blue", "0000ff"),
    ("purple", "800080"),
];

static CLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([0-9]{1,2})(?:[:.h]?([0-9]{2})(?::([0-9]{2}))?)? ?(?:([ap])\.? ?m\.?|h|o'clock)?$"));
/// The time within a date and time.
static TIME_PART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[ t])([0-9]{1,2}(?:(?::[0-9]{2}){1,2}(?: ?[ap]\.?m\.?)?|(?:\.[0-9]{2})? ?[ap]\.?m\.?)|noon|midnight)",
    )
});
static DATE_PIECE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+|\p{L}+"));

/// Why text is no value for a field. The messages do not repeat the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum FieldError {
    /// Either number could be the month.
    #[error("the day and the month could be read either way round; write the date as YYYY-MM-DD")]
    AmbiguousDate,
    /// It is not of the kind that the field takes.
    #[error("the field takes {0}")]
    Expected(&'static str),
}

/// `text` as the `value` of an input of this `type`. Types that take free text get it unchanged, and so does a blank.
pub fn input_value(input_type: &str, text: &str) -> Result<String, FieldError> {
    let written = kashsearch_text::squash(text).to_lowercase();
    let clock = |time: Time| time.strftime(if time.second() == 0 { "%H:%M" } else { "%H:%M:%S" }).to_string();
    Ok(match input_type {
        _ if written.is_empty() => text.into(),
        "date" => date(&written)?.to_string(),
        "time" => clock(time(&written)?),
        "datetime-local" => {
            let expected = FieldError::Expected("a date and a time, such as 2027-03-09 14:30");
            let part = TIME_PART.captures(&written).ok_or(expected)?;
            format!("{}T{}", date(&written.replacen(&part[0], " ", 1))?, clock(time(&part[1])?))
        }
        "month" => month(&written)?.strftime("%Y-%m").to_string(),
        "week" => week(&written).map(|week| format!("{:04}-W{:02}", week.year(), week.week()))?,
        "number" | "range" => plain_number(&written)?.to_string(),
        "color" => colour(&written).ok_or(FieldError::Expected("a colour as #rrggbb"))?,
        _ => text.into(),
    })
}

/// The numbers and the month that a date is written with.
struct Pieces {
    numbers: Vec<(i16, usize)>,
    month: Option<i16>,
}

impl Pieces {
    fn of(text: &str) -> Option<Self> {
        let mut pieces = Self { numbers: Vec::new(), month: None };
        for piece in DATE_PIECE.find_iter(&text.to_lowercase()).map(|piece| piece.as_str()) {
            let abbreviates = |name: &&str| piece.len() >= 3 && name.starts_with(piece);
            let is_filler = matches!(piece, "st" | "nd" | "rd" | "th" | "of" | "the" | "on" | "at" | "w" | "week");
            if let Ok(number) = piece.parse() {
                pieces.numbers.push((number, piece.len()));
            } else if let Some(index) = MONTHS.iter().position(abbreviates).filter(|_| pieces.month.is_none()) {
                pieces.month = Some(index as i16 + 1);
            } else if !is_filler && !WEEKDAYS.iter().any(abbreviates) && !"年月日년월일".contains(piece) {
                return None;
            }
        }
        Some(pieces)
    }
}

fn civil(year: i16, month: i16, day: i16) -> Option<Date> {
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// A date such as `2027-03-09`, `9 March 2027` or `Tue, Mar 9th, 2027`. `03/04/2027` is refused.
pub fn date(text: &str) -> Result<Date, FieldError> {
    let expected = FieldError::Expected("a date that exists, as YYYY-MM-DD or such as 9 March 2027");
    let Pieces { numbers, month } = Pieces::of(text).ok_or(expected)?;
    let date = match (month, &numbers[..]) {
        (Some(month), &[(year, 4), (day, ..=2)] | &[(day, ..=2), (year, 4)]) => civil(year, month, day),
        (None, &[(year, 4), (month, _), (day, _)]) => civil(year, month, day),
        (None, &[(first, _), (second, _), (year, 4)]) => match (civil(year, first, second), civil(year, second, first))
        {
            (Some(one), Some(other)) if one != other => return Err(FieldError::AmbiguousDate),
            (one, other) => one.or(other),
        },
        _ => None,
    };
    date.ok_or(expected)
}

/// A time of day such as `14:30`, `2:30 pm`, `9am` or `noon`.
pub fn time(text: &str) -> Result<Time, FieldError> {
    let read = |text: &str| {
        let parts = CLOCK.captures(text)?;
        let number = |index| parts.get(index).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
        let hour = match (number(1)?, parts.get(4).map(|half| half.as_str())) {
            (hour @ 1..=12, Some(half)) => hour % 12 + if half == "p" { 12 } else { 0 },
            (hour @ 13.., Some("p")) | (hour, None) => hour,
            _ => return None,
        };
        Time::new(hour, number(2)?, number(3)?, 0).ok()
    };
    let time = match text.trim().to_lowercase().as_str() {
        "noon" | "midday" => read("12:00"),
        "midnight" => read("0:00"),
        text => read(text),
    };
    time.ok_or(FieldError::Expected("a time, such as 14:30 or 2:30 pm"))
}

fn month(text: &str) -> Result<Date, FieldError> {
    let first_day = Pieces::of(text).and_then(|Pieces { numbers, month }| match (month, &numbers[..]) {
        (Some(month), &[(year, 4)]) | (None, &[(year, 4), (month, _)] | &[(month, _), (year, 4)]) => {
            civil(year, month, 1)
        }
        _ => None,
    });
    first_day.or(date(text).ok()).ok_or(FieldError::Expected("a month, as YYYY-MM or such as March 2027"))
}

fn week(text: &str) -> Result<ISOWeekDate, FieldError> {
    let numbered = Pieces::of(text).and_then(|Pieces { numbers, month }| match (month, &numbers[..]) {
        (None, &[(year, 4), (week, _)] | &[(week, _), (year, 4)]) => {
            ISOWeekDate::new(year, week.try_into().ok()?, Weekday::Monday).ok()
        }
        _ => None,
    });
    let around_date = || date(text).ok().map(Date::iso_week_date);
    numbered.or_else(around_date).ok_or(FieldError::Expected("a week, such as 2027-W10, or a date in it"))
}

/// A number such as `80`, `80%`, `$1,250.50` or `0,5`.
pub fn number(text: &str) -> Result<f64, FieldError> {
    plain_number(text).map(|number| number.value())
}

/// The caller writes numbers as English does, whatever the page's language.
fn plain_number(text: &str) -> Result<Number, FieldError> {
    number::parse(text, "en").map_err(|_| FieldError::Expected("a number, such as 1250.5"))
}

fn colour(text: &str) -> Option<String> {
    let digits = COLOURS.iter().find(|(name, _)| *name == text).map_or(text.trim_start_matches('#'), |named| named.1);
    let repeats = match digits.len() {
        3 => 2,
        6 => 1,
        _ => return None,
    };
    let full: String = digits.chars().flat_map(|digit| std::iter::repeat_n(digit, repeats)).collect();
    full.chars().all(|digit| digit.is_ascii_hexdigit()).then(|| format!("#{full}"))
}
