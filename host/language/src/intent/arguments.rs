//! Parses the parts of steps that are not targets: keys, offsets, times, sizes, devices and addresses.

use super::MAX_STEPS;
use crate::action::{Emulation, Offset};
use crate::keys::Chord;
use crate::token::{Phrases, Words};

/// The presses of `Enter`, `the Tab key twice`, `Ctrl+A Delete` or `ArrowDown 3 times`.
pub(super) fn chords(words: Words<'_>) -> Option<Vec<Chord>> {
    let words = words.trim_end("on your keyboard|on the keyboard");
    let counted = |rest: Words<'_>| Some((rest.len().checked_sub(1)?, rest.last().count()?));
    let twice = || words.before("twice").map(|rest| (rest.len(), 2));
    let (length, times) = words.before("times").and_then(counted).or_else(twice).unwrap_or((words.len(), 1));
    let keys = words.take(length).trim_start("the").trim_end("key|keys");
    let chord = |key: Words<'_>| key.text().parse::<Chord>().ok();
    // `press A B` may be keys, but `Page 2` and `Delete all` are not.
    let in_turn = || keys.items().into_iter().flat_map(Words::each).map(chord).collect::<Option<Vec<_>>>();
    let once = chord(keys).map(|chord| vec![chord]).or_else(in_turn).filter(|chords| !chords.is_empty())?;
    let total = once.len().checked_mul(times as usize).filter(|total| (1..=MAX_STEPS).contains(total))?;
    Some(once.into_iter().cycle().take(total).collect())
}

/// Two numbers: `120,80`, `(120, 80)`, `390x844` or `390 by 844`.
pub(super) fn pair(words: Words<'_>) -> Option<Offset> {
    let text = words.text().to_ascii_lowercase().replace("pixels", "").replace("px", "").replace("by", ",");
    let parts = text.split([',', 'x', '×', ' ', '(', ')']).filter(|part| !part.is_empty());
    let mut numbers = parts.map(|part| part.parse::<f64>().ok().filter(|number| number.abs() < 1e7));
    let point = Offset { x: numbers.next()??, y: numbers.next()?? };
    numbers.next().is_none().then_some(point)
}

/// The length of `2 seconds`, `1.5s`, `500 ms` or `a second`, in seconds.
pub(super) fn seconds(words: Words<'_>) -> Option<f64> {
    let text = words.written().to_ascii_lowercase();
    let units =
        [("seconds second secs sec", 1.0), ("milliseconds ms", 0.001), ("minutes minute min", 60.0), ("s", 1.0)];
    let mut units = units.into_iter().flat_map(|(names, size)| names.split(' ').map(move |name| (name, size)));
    units.find_map(|(name, size)| {
        let digits = text.strip_suffix(name)?.trim_end();
        let spelled = || if digits == "a" { Some(1) } else { words.take(1).count().filter(|_| words.len() == 2) };
        let number = digits.parse().ok().or_else(|| spelled().map(f64::from))?;
        (number >= 0.0).then_some(number * size)
    })
}

/// The size in `the window to 390x844`.
pub(super) fn size(words: Words<'_>) -> Option<(u32, u32)> {
    let Offset { x, y } = pair(words.trim_start("the|window|viewport|browser|screen|page|to"))?;
    (x >= 1.0 && y >= 1.0).then_some((x as u32, y as u32))
}

pub(super) fn emulation(words: Words<'_>) -> Option<Emulation> {
    const NAMES: [(Emulation, Phrases); 5] = [
        (Emulation::Phone, "phone|mobile|mobile phone|smartphone|iphone|android|android phone"),
        (Emulation::Tablet, "tablet|ipad"),
        (Emulation::Desktop, "desktop|laptop|computer|none|nothing|off"),
        (Emulation::Dark, "dark"),
        (Emulation::Light, "light"),
    ];
    let name = words.trim_start("a|an|the").trim_end("mode|theme|device|view|screen|scheme|color|colour");
    NAMES.iter().find(|(_, names)| name.is(names)).map(|(what, _)| *what)
}

/// The tab in `tab`, `this tab` or `tab 2`.
pub(super) fn tab_number(words: Words<'_>) -> Option<Option<u32>> {
    let rest = words.trim_start("the|this|current").after("tab|browser tab")?;
    if rest.is_empty() { Some(None) } else { rest.written().trim_start_matches('#').parse().ok().map(Some) }
}

/// Whether text could be an address, with or without its scheme.
pub(super) fn is_address(text: &str) -> bool {
    let host = text.split(['/', '?', '#']).next().unwrap_or_default();
    let is_host = host.trim_matches('.').contains(['.', ':']) || host == "localhost";
    has_scheme(text) || text.contains("{{") || (!text.contains(' ') && (is_host || text.starts_with(['/', '.'])))
}

/// Whether text is a site's address rather than a file's name: `example.com`, but not `report.pdf`.
pub(super) fn is_site(text: &str) -> bool {
    let host = text.split('/').next().unwrap_or_default();
    let is_common = |ending| matches!(ending, "com" | "org" | "net" | "io" | "dev" | "gov" | "edu" | "test");
    let is_host =
        host.starts_with("www.") || host.starts_with("localhost") || host.rsplit('.').next().is_some_and(is_common);
    is_address(text) && is_host
}

pub(super) fn has_scheme(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphabetic)) || text == "about:blank"
}
