//! Answers from labelled values: pairs, table cells, the fields of cards, and counts that the page states.

use std::sync::LazyLock;

use regex::Regex;

use super::terms::{Asked, terms};
use super::{shown, unique};
use crate::extract::items::{List, records};
use crate::notation::{self, quote};
use crate::page::{Node, Page};
use crate::reading::flow::Flow;
use crate::reading::grid::{Grid, cell_text};
use crate::reading::pairs::pairs;
use crate::reading::sort::Sort;
use crate::text::count;

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
/// Nouns for a member of any list.
const MEMBERS: &str = "item row result entry record card listing";

/// A number and the words after it, unless it bounds a range or a page size.
static STATED: LazyLock<Regex> = LazyLock::new(|| {
    notation::pattern(
        r"(?i)(\d ?[-–] ?|\b(?:to|top|show|next|last|first) )?\b(\d(?:[\d,.]*\d)?[km]?\+?) (\p{L}+)(?: (\p{L}+))?",
    )
});

struct Fact<'a> {
    label: &'a str,
    value: &'a str,
    /// What it is about: the other cells of its row, or the headings above it.
    subjects: &'a [String],
    /// Its place in its table or list, and how many places there are.
    place: Option<(usize, usize)>,
}

/// A fact that accounts for every word of the question.
struct Fit {
    /// Higher for a longer label, then for a subject named in full.
    rank: (usize, bool),
    value: String,
    /// The subject, if the question named only a part of it.
    subject: Option<String>,
}

struct Search<'a> {
    asked: &'a Asked,
    /// The words of the page's title and main heading, which every fact on it is about.
    theme: Vec<String>,
    fits: Vec<Fit>,
}

pub(super) fn answer(asked: &Asked, page: &Page) -> Option<String> {
    if asked.is_open || asked.terms.is_empty() {
        return None;
    }
    let main_headings = page.headings().filter(|heading| heading.heading_level() == Some(1)).map(Node::name);
    let theme = main_headings.chain([page.title()]).flat_map(terms).collect();
    let (whole, mut search) = (page.root().span(), Search { asked, theme, fits: Vec::new() });
    let grids = Grid::all_in(page, whole);
    grids.iter().for_each(|grid| search.in_table(grid));
    for pair in pairs(page, whole) {
        if search.names(&pair.label).is_some() {
            search.offer(&Fact {
                label: &pair.label,
                value: &pair.value,
                subjects: &subjects_of(pair.node),
                place: None,
            });
        }
    }
    let flow = Flow::visible(page, whole);
    if asked.is_count {
        search.in_statements(&flow);
    }
    if search.fits.is_empty() {
        let list = List::best(page, whole, "");
        list.iter().for_each(|list| search.in_list(list));
        if search.fits.is_empty() {
            return search.sole_contact(&flow).or_else(|| search.length_of(&list?));
        }
    }
    let best = search.fits.iter().map(|fit| fit.rank).max()?;
    let best: Vec<_> = search.fits.iter().filter(|fit| fit.rank == best).collect();
    let value = shown(unique(best.iter().map(|fit| &fit.value))?);
    Some(
        best[0]
            .subject
            .as_ref()
            .map_or_else(|| value.clone(), |subject| format!("{value} (for {})", quote(subject, 80))),
    )
}

/// The heading of the section that `node` lies in, and the first line of its card.
fn subjects_of(node: Node<'_>) -> Vec<String> {
    let cards = node.ancestors().filter(|outer| outer.is_row()).take(3);
    let titles = cards.filter_map(|card| {
        let flow = Flow::visible(card.page(), card.span());
        let line = flow.lines().next().filter(|line| line.last.id() < node.id() && !line.text.contains(':'))?;
        Some(line.text.to_owned())
    });
    node.section_heading().map(|heading| heading.name().to_owned()).into_iter().chain(titles).collect()
}

impl Search<'_> {
    /// The terms of `label`, if the question has or implies them all.
    fn names(&self, label: &str) -> Option<Vec<String>> {
        // A unit or a remark in brackets need not be asked for.
        let wordings = [label, label.split(" (").next().unwrap_or(label)].map(terms);
        let is_asked = |term: &String| self.asked.terms.contains(term) || self.asked.implied.contains(term);
        wordings.into_iter().find(|label| !label.is_empty() && label.iter().all(is_asked))
    }

    fn offer(&mut self, fact: &Fact<'_>) {
        let is_of_sort = !self.asked.is_count || fact.value.starts_with(|c: char| c.is_ascii_digit());
        let Some(label) = self.names(fact.label).filter(|_| is_of_sort && !fact.value.is_empty()) else { return };
        let mut rest: Vec<_> = self.asked.terms.iter().collect();
        for term in &label {
            rest.iter().position(|it| *it == term).map(|at| rest.remove(at));
        }
        let subjects: Vec<_> = fact.subjects.iter().map(|text| (text, terms(text))).collect();
        let is_whole = |terms: &[String]| !terms.is_empty() && terms.iter().all(|term| rest.contains(&term));
        let named: Vec<_> = subjects.iter().filter(|(_, terms)| is_whole(terms)).flat_map(|(_, terms)| terms).collect();
        let ordinal = rest.iter().position(|term| fact.place.is_some_and(|place| is_place(term, place)));
        rest.retain(|term| !named.contains(term));
        if let Some(at) = ordinal.filter(|_| named.is_empty()) {
            rest.remove(at);
        }
        let is_placed = ordinal.is_some() || !named.is_empty();
        rest.retain(|term| !(is_placed && self.is_member_noun(term)));
        let is_about_page = fact.place.is_none() && rest.iter().all(|term| self.theme.contains(term));
        let partly = subjects.iter().find(|(_, terms)| rest.iter().all(|term| terms.contains(term)));
        let subject = match partly {
            _ if rest.is_empty() => None,
            Some((text, _)) => Some((*text).clone()),
            None if is_about_page
                && fact.subjects.iter().all(|it| terms(it).iter().all(|term| self.theme.contains(term))) =>
            {
                None
            }
            None => return,
        };
        self.fits.push(Fit { rank: (label.len(), rest.is_empty()), value: fact.value.to_owned(), subject });
    }

    /// Whether `term` says only what kind of thing the page lists.
    fn is_member_noun(&self, term: &String) -> bool {
        self.theme.contains(term) || terms(MEMBERS).contains(term) || ["column", "tabl"].contains(&term.as_str())
    }

    fn in_table(&mut self, grid: &Grid<'_>) {
        let columns: Vec<_> = (0..grid.columns.len()).filter(|it| self.names(&grid.columns[*it]).is_some()).collect();
        for (index, row) in grid.rows.iter().enumerate().filter(|_| !columns.is_empty()) {
            let cells: Vec<_> = row.iter().map(|cell| cell.map(cell_text).unwrap_or_default()).collect();
            for column in &columns {
                let others = cells.iter().zip(&grid.columns).enumerate().filter(|(other, _)| other != column);
                // `order 1042` names the row whose Order is 1042.
                let others = others.flat_map(|(_, (cell, name))| [cell.clone(), format!("{name} {cell}")]);
                let subjects: Vec<_> = others.chain([grid.title().to_owned()]).collect();
                let place = Some((index, grid.rows.len()));
                self.offer(&Fact { label: &grid.columns[*column], value: &cells[*column], subjects: &subjects, place });
            }
        }
    }

    fn in_list(&mut self, list: &List<'_>) {
        let records = records(list, list);
        for (index, record) in records.iter().enumerate() {
            let title = record.get("title").and_then(|title| title.as_str());
            let subjects: Vec<_> = title.map(String::from).into_iter().collect();
            let place = Some((index, records.len()));
            // With a second price or date in the record, nothing says which is meant.
            for (label, value) in record.iter().filter(|(name, _)| !record.contains_key(&format!("{name} 2"))) {
                let aliases: &[&str] = match label.as_str() {
                    "title" => &["name"],
                    "url" => &["link"],
                    _ => &[],
                };
                for label in aliases.iter().copied().chain([label.as_str()]) {
                    self.offer(&Fact { label, value: value.as_str().unwrap_or_default(), subjects: &subjects, place });
                }
            }
        }
    }

    /// Counts in the page's own words: `345 results`, `12 open jobs`.
    fn in_statements(&mut self, flow: &Flow<'_>) {
        for line in flow
            .lines()
            .filter(|line| line.text.len() < 120 && line.first.control().is_none_or(|it| it.href().is_some()))
        {
            for parts in STATED.captures_iter(line.text).filter(|parts| parts.get(1).is_none()) {
                let (one, two) = (&parts[3], parts.get(4).map(|second| format!("{} {}", &parts[3], second.as_str())));
                let is_page_size = parts.get(4).is_some_and(|word| word.as_str() == "per");
                let label =
                    two.as_deref().filter(|two| terms(two).len() == 2 && self.names(two).is_some()).unwrap_or(one);
                if self.names(label).is_some() && !is_page_size {
                    let value = format!("{} {label}", &parts[2]);
                    self.offer(&Fact { label, value: &value, subjects: &subjects_of(line.first), place: None });
                }
            }
        }
    }

    /// The page's only telephone number or email address, if no more than that is asked.
    fn sole_contact(&self, flow: &Flow<'_>) -> Option<String> {
        let sort = self.asked.sort.filter(|sort| matches!(sort, Sort::Phone | Sort::Email))?;
        let is_plain = self.asked.terms.iter().filter(|term| *term != "contact").count() == 1;
        let lines = flow.lines().filter(|line| is_plain && !line.text.to_lowercase().contains("fax"));
        unique(lines.flat_map(|line| sort.find_in(line.text))).map(shown)
    }

    /// How long the main list is, if its members are what is to be counted.
    fn length_of(&self, list: &List<'_>) -> Option<String> {
        let first = &list.members.first()?.pieces.first()?.text;
        let is_asked = self.asked.is_count && self.asked.terms.iter().all(|term| self.is_member_noun(term));
        is_asked.then(|| {
            format!("{} in the page's main list, from {}", count(records(list, list).len(), "item"), quote(first, 40))
        })
    }
}

fn is_place(term: &str, (index, length): (usize, usize)) -> bool {
    ORDINALS.get(index) == Some(&term) || (term == "last" && index + 1 == length)
}
