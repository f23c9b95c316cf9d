//! Picks the lines to keep, so that what belongs together stays together.

use common::flow::Line;
use kashsearch_sdk::{Node, Page};

use crate::evidence::Evidence;
use crate::outline::{Sums, class_sums, classes};
use crate::trees;

/// How much of a line's chance comes from the lines that are built like it, and from those in its box.
const KIN_SHARE: f64 = 0.25;
const BOX_SHARE: f64 = 0.25;
/// An article of which this much is kept is kept whole.
const MOST_OF_ARTICLE: f64 = 0.8;

/// Whether each line is content.
pub fn by_evidence(lines: &[Line<'_>], evidence: &Evidence) -> Vec<bool> {
    let Evidence { rows, lengths, surroundings, kin, twins, in_article, headline } = evidence;
    let all = 0..lines.len();
    let own = Vec::from_iter(rows.iter().map(|row| trees::chance(row)));
    let expected = |line: usize| own[line] * lengths[line];
    let (letters, in_box) = (Sums::new(lengths.iter().copied()), Sums::new(all.clone().map(expected)));
    let (kin_letters, in_kin) = (class_sums(kin, |line| lengths[line]), class_sums(kin, expected));
    let chances = Vec::from_iter(all.clone().map(|line| {
        let near = &surroundings[line].boxes[0];
        (1.0 - KIN_SHARE - BOX_SHARE) * own[line]
            + KIN_SHARE * in_kin[line] / kin_letters[line]
            + BOX_SHARE * in_box.of(near) / letters.of(near)
    }));
    let least = threshold(&chances, lengths);
    let mut kept = Vec::from_iter(chances.iter().map(|chance| *chance >= least));

    let of_article = |is_counted: &dyn Fn(usize) -> bool| -> f64 {
        all.clone().filter(|line| in_article[*line] && is_counted(*line)).map(|line| lengths[line]).sum()
    };
    if of_article(&|line| kept[line]) > MOST_OF_ARTICLE * of_article(&|_| true) {
        kept.iter_mut().zip(in_article).for_each(|(is_kept, is_in_article)| *is_kept |= is_in_article);
    }
    // Code, a table or a list with a line left out would mislead, and a heading goes with its section.
    let kept_letters = Sums::new(all.clone().map(|line| f64::from(kept[line]) * lengths[line]));
    for (line, around) in surroundings.iter().enumerate() {
        let is_mostly_kept = |stretch| kept_letters.of(stretch) * 2.0 > letters.of(stretch);
        let heads_kept = around.section.start == line && line > 0 && is_mostly_kept(&around.section);
        kept[line] = match &around.listing {
            Some(listing) => is_mostly_kept(listing),
            None => kept[line] || heads_kept || around.series.as_ref().is_some_and(is_mostly_kept),
        };
    }
    keep_shared_values(&mut kept, kin, twins);
    kept[headline.clone()].fill(true);
    kept
}

/// Keeps all the repeated lines of a kin if any of its repeated texts is kept. They are values that records share, and
/// a record that lost one would seem not to have it.
fn keep_shared_values(kept: &mut [bool], kin: &[usize], twins: &[usize]) {
    let copies = class_sums(&classes(kin.iter().zip(twins)), |_| 1.0);
    let kept_in_kin = class_sums(kin, |line| f64::from(kept[line] && copies[line] > 1.0));
    for (line, is_kept) in kept.iter_mut().enumerate() {
        *is_kept |= copies[line] > 1.0 && kept_in_kin[line] > 0.0;
    }
}

/// The least chance to keep, such that the words that are missed and those that are wrongly kept are in balance. A page
/// on which nothing is certain so still gives its likeliest part.
fn threshold(chances: &[f64], lengths: &[f64]) -> f64 {
    let mut lines = Vec::from_iter(chances.iter().zip(lengths));
    lines.sort_by(|one, other| other.0.total_cmp(one.0));
    let wanted: f64 = lines.iter().map(|(chance, length)| *chance * *length).sum();
    let expected_f1 = lines.into_iter().scan((0.0, 0.0), |(right, kept), (chance, length)| {
        (*right, *kept) = (*right + chance * length, *kept + length);
        Some((2.0 * *right / (*kept + wanted), *chance))
    });
    expected_f1.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(0.0, |(_, chance)| chance)
}

/// Whether each line lies outside the landmarks that hold furniture, or else all of them if none does.
pub fn by_landmarks(page: &Page, lines: &[Line<'_>]) -> Vec<bool> {
    let first = page.nodes().next();
    let is_furniture = |outer: Node<'_>| {
        ["navigation", "banner", "contentinfo", "complementary"].contains(&outer.role()) && Some(outer) > first
    };
    let kept = Vec::from_iter(lines.iter().map(|line| !line.start().ancestors().any(is_furniture)));
    if kept.contains(&true) { kept } else { vec![true; lines.len()] }
}

#[cfg(test)]
mod tests {
    use super::{keep_shared_values, threshold};

    #[test]
    fn a_value_that_records_share_is_kept_in_all_or_none() {
        let (kin, twins) = ([0, 0, 0, 0, 0, 1, 1], [0, 1, 0, 1, 2, 3, 3]);
        let mut kept = [true, false, false, false, false, false, false];
        keep_shared_values(&mut kept, &kin, &twins);
        assert_eq!(kept, [true, true, true, true, false, false, false]);
    }

    #[test]
    fn the_threshold_follows_how_sure_the_page_is() {
        let lengths = [100.0; 4];
        assert_eq!(threshold(&[0.9, 0.95, 0.3, 0.01], &lengths), 0.9);
        assert_eq!(threshold(&[0.3, 0.25, 0.01, 0.02], &lengths), 0.25);
    }
}
