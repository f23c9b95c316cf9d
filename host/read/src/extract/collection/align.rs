//! Works out which rows of a reading are those of the reading before.
//!
//! Content cannot settle that alone, since two rows may be equal and one row may change. Nor can the elements, which
//! lists redraw and reuse. So rows are paired by where they stand, and content checks the pairing.

use rustc_hash::FxHashMap;

use super::reading::{Place, Row};

/// For each new row, the old row that it is.
pub(super) type Pairs = Vec<Option<usize>>;

/// Each of `new` rows paired with the old one of the same number.
pub(super) fn in_order(new: usize, old: usize) -> Pairs {
    shifted(new, old, 0)
}

/// Pairs the rows that stand at one place in what was scrolled. None if content shows that the list has moved.
pub(super) fn by_position(old: &[Row], new: &[Row]) -> Option<Pairs> {
    let mut places: Vec<_> =
        old.iter().zip(0..).map(|(row, index)| Some((row.place?.rect, index))).collect::<Option<_>>()?;
    places.sort_by_key(|(rect, _)| rect.y);
    let counterpart = |place: Place| {
        let (rect, slack) = (place.rect, place.rect.height / 2);
        let level = &places[places.partition_point(|(other, _)| other.y < rect.y - slack)..];
        let mut level = level.iter().take_while(|(other, _)| other.y < rect.y + slack.max(1));
        level.find(|(other, _)| (other.x - rect.x).abs() * 2 <= rect.width).map(|(_, index)| *index)
    };
    let pairs: Pairs = new.iter().map(|row| row.place.map(counterpart)).collect::<Option<_>>()?;
    let paired = pairs.iter().flatten().count();
    let all =
        |holds: fn(&Row, &Row) -> bool| paired > 0 && matching(&pairs, old, new).all(|(old, new)| holds(old, new));
    if all(|old, new| old.digest == new.digest) {
        return Some(pairs);
    }
    let ties = ties(old, new);
    let agreeing = ties.iter().filter(|tie| pairs[tie.new] == Some(tie.old)).count();
    let (shift, most_agreeing) = best_shift(&ties).unwrap_or_default();
    // Equal rows and ticking values tie by chance, but not for most of an overlap.
    let overlap = shifted(new.len(), old.len(), shift);
    let equal = matching(&overlap, old, new).filter(|(old, new)| old.digest == new.digest).count();
    let has_moved =
        most_agreeing > 2 && most_agreeing > agreeing * 2 && equal * 3 > overlap.iter().flatten().count() * 2;
    let is_untouched = old.len() == new.len() && all(|old, new| old.key() == new.key());
    if all(differs_in_one_number) && (is_untouched || !has_moved) {
        Some(pairs)
    } else {
        (!has_moved && (paired == 0 || agreeing > 0)).then(|| mended(pairs, old, new))
    }
}

/// Pairs the rows of two windows onto one list by what they say. None if they do not overlap.
pub(super) fn by_content(old: &[Row], new: &[Row]) -> Option<Pairs> {
    let overlaps = |shift: &isize| {
        let pairs = shifted(new.len(), old.len(), *shift);
        let (old, new): (Vec<_>, Vec<_>) = matching(&pairs, old, new).map(|(a, b)| (a.clone(), b.clone())).unzip();
        are_alike(&old, &new)
    };
    let by_ties = best_shift(&ties(old, new)).map(|(shift, _)| shift).filter(overlaps);
    let ends_with = |shift: &usize| old[*shift..].iter().zip(new).all(|(old, new)| old.digest == new.digest);
    let shift = by_ties.or_else(|| (0..old.len()).find(ends_with)?.try_into().ok())?;
    Some(mended(shifted(new.len(), old.len(), shift), old, new))
}

/// Pairs the rows of a list that has grown, or has kept some of its elements. None if it shows another page.
pub(super) fn on_one_page(old: &[Row], new: &[Row]) -> Option<Pairs> {
    let spare = new.len().saturating_sub(old.len());
    let by_ties = best_shift(&ties(old, new)).and_then(|(shift, _)| usize::try_from(-shift).ok());
    let holds_old = |start: &usize| spare > 0 && *start <= spare && are_alike(old, &new[*start..][..old.len()]);
    if let Some(start) = [0].into_iter().chain(by_ties).chain([spare]).find(holds_old) {
        return Some(mended(shifted(new.len(), old.len(), -isize::try_from(start).ok()?), old, new));
    }
    // An element that has moved up or down the list with its record was not reused for another.
    let by_key: FxHashMap<_, _> = old.iter().zip(0..).filter_map(|(row, index)| Some((row.key()?, index))).collect();
    let pairs: Pairs = new.iter().map(|row| by_key.get(&row.key()?).copied()).collect();
    let has_moved = pairs.iter().zip(0..).any(|(old, new)| old.is_some_and(|old| old != new));
    (has_moved && matching(&pairs, old, new).all(|(old, new)| old.digest == new.digest)).then_some(pairs)
}

/// Whether two runs of one length look like the same rows: all are equal, or most have kept a name of their own.
fn are_alike(old: &[Row], new: &[Row]) -> bool {
    let mut named: Vec<_> =
        ties(old, new).into_iter().filter(|tie| tie.is_name && tie.old == tie.new).map(|tie| tie.new).collect();
    named.sort_unstable();
    named.dedup();
    let is_named = named.len() > 1 && named.len() * 3 >= new.len() * 2;
    is_named || old.iter().zip(new).all(|(old, new)| old.digest == new.digest)
}

/// Whether `new` looks like the start of `old`, with no row under another name.
pub(super) fn repeats(old: &[Row], new: &[Row]) -> bool {
    let Some(old) = old.get(..new.len()) else { return false };
    let is_steady =
        |column: usize| old.iter().zip(new).all(|(old, new)| old.fields.get(column) == new.fields.get(column));
    let is_varied = |column: usize| new.iter().any(|row| row.fields.get(column) != new[0].fields.get(column));
    let has_names = (0..new[0].fields.len()).any(|column| is_steady(column) && is_varied(column));
    old.iter().zip(new).all(|(old, new)| old.digest == new.digest) || (has_names && are_alike(old, new))
}

/// Whether most rows say something else than those of the same number did.
pub(super) fn mostly_differ(old: &[Row], new: &[Row]) -> bool {
    old.iter().zip(new).filter(|(old, new)| old.digest != new.digest).count() * 2 > new.len()
}

/// If rows may lie between the two windows: how far the screen is past the nearest old row, in pixels.
pub(super) fn gap(old: &[Row], new: &[Row]) -> Option<i32> {
    let places = |rows: &[Row]| rows.iter().filter_map(|row| row.place).collect::<Vec<_>>();
    let extremes = |places: &[Place]| {
        let rects = || places.iter().map(|place| place.rect);
        rects().min_by_key(|rect| rect.y).zip(rects().max_by_key(|rect| rect.y))
    };
    let (old, mut new) = (places(old), places(new));
    let ((old_top, old_bottom), (new_top, new_bottom)) = extremes(&old).zip(extremes(&new))?;
    new.retain(|place| place.is_on_screen);
    let (screen_top, screen_bottom) = extremes(&new).unwrap_or((new_top, new_bottom));
    if new_top.y - old_bottom.bottom() > old_bottom.height / 2 {
        Some(screen_top.y - old_bottom.y)
    } else {
        (old_top.y - new_bottom.bottom() > old_top.height / 2).then_some(screen_bottom.y - old_top.y)
    }
}

/// A value that one old row and one new row have, and no other.
struct Tie {
    old: usize,
    new: usize,
    /// Whether it is words. A number may be a rank, which every page has.
    is_name: bool,
}

fn ties(old: &[Row], new: &[Row]) -> Vec<Tie> {
    fn values(rows: &[Row]) -> FxHashMap<&(String, String), Option<usize>> {
        unique(rows.iter().zip(0..).flat_map(|(row, index)| row.fields.iter().map(move |field| (field, index))))
    }
    let old = values(old);
    let tie = |(field, new): (&(String, String), Option<usize>)| {
        Some(Tie { old: (*old.get(field)?)?, new: new?, is_name: field.1.contains(char::is_alphabetic) })
    };
    values(new).into_iter().filter_map(tie).collect()
}

/// The row that has each value; none if several do.
fn unique<T: Eq + std::hash::Hash>(values: impl Iterator<Item = (T, usize)>) -> FxHashMap<T, Option<usize>> {
    let mut rows = FxHashMap::default();
    for (value, index) in values {
        rows.entry(value).and_modify(|row| *row = None).or_insert(Some(index));
    }
    rows
}

/// The number of places that most ties have moved up by, and how many have.
fn best_shift(ties: &[Tie]) -> Option<(isize, usize)> {
    let mut votes: FxHashMap<isize, usize> = FxHashMap::default();
    ties.iter().for_each(|tie| *votes.entry(tie.old as isize - tie.new as isize).or_default() += 1);
    votes.into_iter().max_by_key(|(shift, votes)| (*votes, -shift.abs(), *shift))
}

fn shifted(new: usize, old: usize, shift: isize) -> Pairs {
    (0..new).map(|index| index.checked_add_signed(shift).filter(|index| *index < old)).collect()
}

fn matching<'a>(pairs: &'a Pairs, old: &'a [Row], new: &'a [Row]) -> impl Iterator<Item = (&'a Row, &'a Row)> {
    pairs.iter().zip(new).filter_map(|(index, new)| Some((&old[(*index)?], new)))
}

/// Corrects `pairs` for rows that came or went in the middle of the list, which puts their neighbours out of step.
fn mended(pairs: Pairs, old: &[Row], new: &[Row]) -> Pairs {
    let is_equal = |index: usize| pairs[index].is_some_and(|paired| old[paired].digest == new[index].digest);
    // For each old row: none if it is not paired, or else whether with an equal one.
    let mut settled = vec![None; old.len()];
    pairs.iter().zip(0..).for_each(|(paired, index)| paired.iter().for_each(|it| settled[*it] = Some(is_equal(index))));
    let digests = |rows: &[Row]| unique(rows.iter().zip(0..).map(|(row, index)| (row.digest, index)));
    let (old_rows, new_rows) = (digests(old), digests(new));
    let moved = |index: usize| {
        let twin = (*old_rows.get(&new[index].digest)?).filter(|_| new_rows[&new[index].digest].is_some())?;
        let is_out_of_step = settled[twin] == Some(false) || (settled[twin].is_none() && pairs[index].is_some());
        (is_equal(index) || is_out_of_step).then_some(twin)
    };
    let moved: Pairs = (0..new.len()).map(moved).collect();
    let mut is_claimed = vec![false; old.len()];
    moved.iter().flatten().for_each(|twin| is_claimed[*twin] = true);
    let is_same = |paired: usize, index: usize| !is_claimed[paired] && may_be_updated(&old[paired], &new[index]);
    (0..new.len()).map(|index| moved[index].or(pairs[index].filter(|paired| is_same(*paired, index)))).collect()
}

/// Whether `new` may be `old` with changed values: it keeps its address, or half its fields, or all but its numbers.
fn may_be_updated(old: &Row, new: &Row) -> bool {
    if let Some((old, new)) = old.address().zip(new.address()) {
        return old == new;
    }
    let letters = |row: &Row| -> String {
        row.fields.iter().flat_map(|(_, value)| value.chars()).filter(|c| c.is_alphabetic()).collect()
    };
    let kept = old.fields.iter().filter(|field| new.fields.contains(field)).count();
    kept * 2 >= old.fields.len().max(new.fields.len()).max(2) || letters(old) == letters(new)
}

fn differs_in_one_number(old: &Row, new: &Row) -> bool {
    fn words(row: &Row) -> Vec<&str> {
        row.fields.iter().flat_map(|(_, value)| value.split(' ')).collect()
    }
    let (old, new) = (words(old), words(new));
    let changed: Vec<_> = old.iter().zip(&new).filter(|(old, new)| old != new).collect();
    old.len() == new.len() && changed.len() <= 1 && changed.iter().all(|(_, new)| new.contains(char::is_numeric))
}
