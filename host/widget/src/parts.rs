//! Fields that are made of several: the boxes of a code, and the day, month and year of a date.

use jiff::civil::{Date, Time};
use kashsearch_language::field;
use kashsearch_page::{Node, Role, Visibility};
use kashsearch_text::fold;

/// How far above one part the box that holds them all may be.
const LEVELS: usize = 5;
/// A box no wider than this holds one character, unless it says otherwise.
const MAX_BOX_WIDTH: i32 = 80;
/// A field that takes more characters is no part of a code.
const MAX_BOX_LENGTH: usize = 5;

/// What one part of a date or a time holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    /// AM or PM.
    Half,
}

/// One part of a date or a time, and what goes in it.
pub type Segment<'a> = (Node<'a>, Unit, String);

const UNIT_WORDS: [(Unit, &[&str]); 7] = [
    (Unit::Half, &["dayperiod", "meridiem", "am", "ampm"]),
    (Unit::Year, &["year", "yyyy", "yy"]),
    (Unit::Minute, &["minute", "minutes"]),
    (Unit::Month, &["month", "mm"]),
    (Unit::Day, &["day", "dd"]),
    (Unit::Hour, &["hour", "hours", "hh"]),
    (Unit::Second, &["second", "seconds"]),
];

/// The fields in the smallest box that holds `node` and more than one field.
fn fellows(node: Node<'_>) -> Vec<Node<'_>> {
    let is_part = |part: &Node<'_>| {
        // The parts of a date may stay transparent until one is clicked.
        let is_shown = part.is_visible()
            || (part.attribute("role") == Some("spinbutton") && part.visibility() != Visibility::Hidden);
        is_shown && (part.takes_text() || part.role() == Role::Select)
    };
    let parts =
        node.lineage().take(LEVELS).map(|outer| outer.descendants().filter(is_part).take(17).collect::<Vec<_>>());
    parts.into_iter().find(|parts| parts.len() > 1).unwrap_or_default()
}

/// The boxes of the code that `node` is a box of or holds, each with how many characters it takes.
fn boxes(node: Node<'_>) -> Option<Vec<(Node<'_>, usize)>> {
    let fellows = fellows(node);
    let first = if node.role().is_field() { node } else { *fellows.first()? };
    let caption = |part: Node<'_>| fold(part.name()).replace(|c: char| c.is_ascii_digit() || c == ' ', "");
    let capacity = |part: Node<'_>| match part.attribute("maxlength").and_then(|length| length.parse().ok()) {
        Some(length @ 1..=MAX_BOX_LENGTH) => Some(length),
        _ => (part.rect().width <= MAX_BOX_WIDTH).then_some(1),
    };
    let is_box = |part: &Node<'_>| part.tag() == "input" && part.rect().shares_line_with(first.rect());
    let boxes: Vec<_> =
        fellows.into_iter().filter(is_box).map(|part| Some((part, capacity(part)?))).collect::<Option<_>>()?;
    let is_nameless = |part: Node<'_>| part.has_guessed_name() || caption(part) == caption(first);
    let are_alike =
        boxes.iter().all(|(part, length)| *length == 1 && part.attribute("maxlength").is_some() || is_nameless(*part));
    (boxes.len() >= 3 && are_alike && boxes[0].0 == first).then_some(boxes)
}

/// What goes in each box, if `node` is the first box of a code, or holds them all, and `text` fills them exactly.
pub fn split<'a>(node: Node<'a>, text: &str) -> Option<Vec<(Node<'a>, String)>> {
    let boxes = boxes(node)?;
    let mut characters = text.chars().filter(|c| c.is_alphanumeric());
    let fits = characters.clone().count() == boxes.iter().map(|(_, length)| length).sum::<usize>();
    fits.then(|| boxes.into_iter().map(|(part, length)| (part, characters.by_ref().take(length).collect())).collect())
}

fn unit(part: Node<'_>) -> Option<Unit> {
    let attributes = ["data-type", "autocomplete", "name", "placeholder"].map(|name| part.attribute(name));
    [attributes[0], Some(part.name())].into_iter().chain(attributes).flatten().find_map(|name| {
        let name = fold(name);
        let unit_of = |word| UNIT_WORDS.iter().find(|(_, words)| words.contains(&word)).map(|(unit, _)| *unit);
        name.split(' ').find_map(unit_of)
    })
}

/// The parts of the date or time that `node` is a part of or holds.
fn units(node: Node<'_>) -> Option<Vec<(Node<'_>, Unit)>> {
    let parts: Vec<_> = fellows(node).into_iter().map(|part| Some((part, unit(part)?))).collect::<Option<_>>()?;
    let is_first =
        |(index, (_, unit)): (usize, &(Node<'_>, Unit))| parts[..index].iter().all(|(_, other)| other != unit);
    (!parts.is_empty() && parts.iter().enumerate().all(is_first)).then_some(parts)
}

/// What goes in each part, if `node` is or holds a part of a date or time and `text` is a whole one.
pub fn segments<'a>(node: Node<'a>, text: &str) -> Option<Result<Vec<Segment<'a>>, field::FieldError>> {
    let parts = units(node)?;
    let is_whole = text.chars().any(|c| c.is_ascii_digit()) && !text.trim().chars().all(|c| c.is_ascii_digit());
    if !is_whole {
        return None;
    }
    let has = |wanted| parts.iter().any(|(_, unit)| *unit == wanted);
    let moment = match (has(Unit::Year) || has(Unit::Month), has(Unit::Day), has(Unit::Hour)) {
        (true, true, true) => field::input_value("datetime-local", text),
        (true, true, false) => field::input_value("date", text),
        (true, false, _) => field::input_value("month", text).map(|month| month + "-01"),
        (false, ..) => field::input_value("time", text).map(|time| format!("2000-01-01T{time}")),
    };
    Some(moment.map(|moment| {
        let (date, time) = (moment.parse::<Date>().unwrap_or_default(), moment.parse::<Time>().unwrap_or_default());
        let written = |(part, unit): &(Node<'a>, Unit)| {
            let is_short = part.attribute("maxlength") == Some("2");
            let pattern = match unit {
                Unit::Year if is_short => "%y",
                Unit::Year => "%Y",
                Unit::Month => "%m",
                Unit::Day => "%d",
                Unit::Hour if has(Unit::Half) => "%I",
                Unit::Hour => "%H",
                Unit::Minute => "%M",
                Unit::Second => "%S",
                Unit::Half => "%p",
            };
            (*part, *unit, date.to_datetime(time).strftime(pattern).to_string())
        };
        parts.iter().map(written).collect()
    }))
}

/// Whether `nodes` are all the parts of one field, so that a label which fits them all means that field.
pub fn are_one_field(nodes: &[Node<'_>]) -> bool {
    let Some(first) = nodes.first().filter(|first| first.role().is_field()) else { return false };
    if first.role() == Role::Select && nodes[1..].iter().all(|part| first.pointer_target().contains(*part)) {
        return true;
    }
    let parts = boxes(*first).map(|boxes| boxes.len()).or_else(|| Some(units(*first)?.len()));
    parts == Some(nodes.len()) && fellows(*first).iter().all(|part| nodes.contains(part))
}

/// Whether a group is one field in several parts.
pub fn is_compound(group: Node<'_>) -> bool {
    let is_within = fellows(group).first().is_some_and(|first| group.contains(*first));
    is_within && (boxes(group).is_some() || units(group).is_some())
}

/// `date` in the form that a field asks for with a hint such as `MM/DD/YYYY` or `TT.MM.JJJJ`.
pub fn date_as_hinted(field: Node<'_>, date: Date) -> Option<String> {
    let described = field.related("aria-describedby").map(Node::text);
    let hints = field.placeholder().into_iter().chain([field.name().to_owned()]).chain(described);
    let words: Vec<String> = hints
        .flat_map(|hint| hint.to_lowercase().split([' ', '(', ')']).map(String::from).collect::<Vec<_>>())
        .collect();
    words.iter().find_map(|word| {
        let separator = word.chars().find(|c| matches!(c, '/' | '.' | '-'))?;
        let piece = |letters: &str| match letters {
            "yyyy" | "jjjj" | "aaaa" => Some("%Y"),
            "yy" | "aa" => Some("%y"),
            "mm" => Some("%m"),
            "m" => Some("%-m"),
            "dd" | "tt" | "jj" | "gg" => Some("%d"),
            "d" => Some("%-d"),
            _ => None,
        };
        let pieces = word.split(separator).map(piece).collect::<Option<Vec<_>>>().filter(|pieces| pieces.len() == 3)?;
        Some(date.strftime(&pieces.join(&separator.to_string())).to_string())
    })
}

/// The option of a native select for one part of a date, which may be written `3`, `03` or `March`.
pub fn option_of_unit<'a>(select: Node<'a>, unit: Unit, text: &str) -> Option<Node<'a>> {
    let number: usize = text.parse().ok()?;
    let by_place = || select.options().nth(select.options().count().checked_sub(13 - number.min(12))?);
    let by_name = select.options().find(|option| option.name().parse() == Ok(number));
    by_name.or_else(|| by_place().filter(|_| unit == Unit::Month))
}

/// What one part of a date or time shows, if that is not `text`.
pub fn unit_mismatch(part: Node<'_>, unit: Unit, text: &str) -> Option<String> {
    let value = part.value().unwrap_or_default();
    let shown = [&*value, &part.text(), part.attribute("aria-valuenow").unwrap_or_default()].map(fold);
    let agrees = |shown: &String| match unit {
        Unit::Half => shown.replace(' ', "") == fold(text),
        _ => shown.parse::<u16>().ok() == text.parse().ok(),
    };
    (!shown.iter().any(agrees)).then(|| value.into())
}
