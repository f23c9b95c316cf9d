//! Answers from labelled values: pairs, table cells, and the fields of cards.

use kashsearch_page::{Node, Page, Role};
use kashsearch_text::struck::in_force;
use kashsearch_text::terms::terms;

use super::asked::Asked;
use super::{counts, shown_for, sorted, unique};
use crate::extract::items::{List, MEMBER_NOUNS, records};
use crate::reading::flow::Flow;
use crate::reading::grid::{Grid, cell_text};
use crate::reading::markup;
use crate::reading::pairs::pairs;

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
/// What a question may call any figure, whatever its label.
const FIGURE_NOUNS: &str = "number value figure amount hours";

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
    Grid::all_in(page, whole).iter().for_each(|grid| search.in_table(grid));
    pairs(page, whole).iter().for_each(|pair| search.beside(&pair.label, &pair.value, pair.node));
    let flow = Flow::visible(page, whole);
    if asked.is_count {
        search.fits.retain(|fit| fit.value.starts_with(|c: char| c.is_ascii_digit()));
        counts::statements(page, &flow).iter().for_each(|said| search.beside(&said.things, &said.words, said.node));
        if search.fits.is_empty() {
            return counts::length_of_list(asked, page, &search.theme);
        }
    }
    if search.fits.is_empty() {
        if let Some(answer) = sorted::answer(asked, &flow) {
            return Some(answer);
        }
        search.in_list(&List::best(page, whole, "")?);
    }
    let best = search.fits.iter().map(|fit| fit.rank).max()?;
    let best: Vec<_> = search.fits.iter().filter(|fit| fit.rank == best).collect();
    // `Likes 12` and `12` are one count.
    let gist = |value: &str| value.replace(|c: char| asked.is_count && !c.is_ascii_digit(), "");
    unique(best.iter().map(|fit| gist(&fit.value))).map(|_| shown_for(&best[0].value, best[0].subject.as_deref()))
}

/// The first lines of the cards that `node` lies in, the innermost first.
fn titles_around(node: Node<'_>) -> Vec<String> {
    let cards = node.ancestors().filter(|outer| outer.is_row()).take(6);
    let titles = cards.filter_map(|card| {
        let flow = Flow::visible(card.page(), card.span());
        let line = flow.lines().next().filter(|line| line.last.id() < node.id() && !line.text.contains(':'))?;
        let is_button = line.first.control().is_some_and(|control| control.href().is_none());
        (!is_button && !line.text.ends_with('.')).then(|| line.text.to_owned())
    });
    titles.collect()
}

impl Search<'_> {
    /// The terms of `label`, if the question has or implies them all.
    fn names(&self, label: &str) -> Option<Vec<String>> {
        // A unit or a remark in brackets need not be asked for.
        let wordings = [label, label.split(" (").next().unwrap_or(label)].map(terms);
        let is_asked = |term: &String| self.asked.terms.contains(term) || self.asked.implied.contains(term);
        wordings.into_iter().find(|label| !label.is_empty() && label.iter().all(is_asked))
    }

    /// Offers a value that stands at `node` beside its label.
    fn beside(&mut self, label: &str, value: &str, node: Node<'_>) {
        if self.names(label).is_some() {
            let (mut subjects, known) = (titles_around(node), self.fits.len());
            // On a card, even the only such value is that card's and may not be the page's.
            let card = subjects
                .first()
                .filter(|title| *title != value && !self.is_theme(title) && !is_in_footer(node))
                .cloned();
            subjects.extend(node.section_heading().map(|heading| heading.name().to_owned()));
            self.offer(&Fact { label, value, subjects: &subjects, place: None });
            let is_unnamed = |card: &String| !terms(card).iter().any(|term| self.asked.terms.contains(term));
            let card = card.filter(is_unnamed);
            self.fits[known..].iter_mut().for_each(|fit| fit.subject = fit.subject.take().or(card.clone()));
        }
    }

    fn offer(&mut self, fact: &Fact<'_>) {
        let Some(label) = self.names(fact.label).filter(|_| !fact.value.is_empty()) else { return };
        let mut rest: Vec<_> = self.asked.terms.iter().collect();
        for term in &label {
            rest.iter().position(|it| *it == term).map(|at| rest.remove(at));
        }
        let subjects: Vec<_> = fact.subjects.iter().map(|text| (text, terms(text))).collect();
        let is_whole = |terms: &[String]| !terms.is_empty() && terms.iter().all(|term| rest.contains(&term));
        let named: Vec<_> = subjects.iter().filter(|(_, terms)| is_whole(terms)).flat_map(|(_, terms)| terms).collect();
        rest.retain(|term| !named.contains(term));
        let ordinal = rest.iter().position(|term| fact.place.is_some_and(|place| is_place(term, place)));
        let is_placed = ordinal.map(|at| rest.remove(at)).is_some() || !named.is_empty();
        let is_figure =
            fact.place.is_none() && fact.value.starts_with(|c: char| c.is_ascii_digit() || c == '(' || c == '+');
        rest.retain(|term| {
            !(is_placed && self.is_member_noun(term) || is_figure && terms(FIGURE_NOUNS).contains(term))
        });

        rest.retain(|term| fact.place.is_some() || self.asked.own_noun.as_ref() != Some(*term));

        let is_of_page = || fact.place.is_none() && fact.subjects.iter().all(|subject| self.is_theme(subject));
        let subject = match subjects.iter().find(|(_, terms)| rest.iter().all(|term| terms.contains(term))) {
            // A column alone names no cell.
            _ if rest.is_empty() && !is_placed && fact.place.is_some_and(|(_, length)| length > 1) => return,
            _ if rest.is_empty() => None,
            Some((text, _)) => Some((*text).clone()),
            None if is_of_page() && rest.iter().all(|term| self.theme.contains(term)) => None,
            None => return,
        };
        self.fits.push(Fit { rank: (label.len(), rest.is_empty()), value: in_force(fact.value).into(), subject });
    }

    fn is_theme(&self, text: &str) -> bool {
        terms(text).iter().all(|term| self.theme.contains(term))
    }

    /// Whether `term` says only what kind of thing the page lists.
    fn is_member_noun(&self, term: &String) -> bool {
        self.theme.contains(term) || terms(MEMBER_NOUNS).contains(term) || ["column", "tabl"].contains(&term.as_str())
    }

    fn in_table(&mut self, grid: &Grid<'_>) {
        let columns: Vec<_> = (0..grid.columns.len()).filter(|it| self.names(&grid.columns[*it]).is_some()).collect();
        for (index, row) in grid.rows.iter().enumerate().filter(|_| !columns.is_empty()) {
            let cells: Vec<_> = row.iter().map(|cell| cell.map(cell_text).unwrap_or_default()).collect();
            for column in &columns {
                let others = cells
                    .iter()
                    .zip(&grid.columns)
                    .enumerate()
                    .filter(|(other, (cell, _))| other != column && !cell.is_empty());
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
                    "text" => continue,
                    _ => &[],
                };
                for label in aliases.iter().copied().chain([label.as_str()]) {
                    self.offer(&Fact { label, value: value.as_str().unwrap_or_default(), subjects: &subjects, place });
                }
            }
        }
    }
}

fn is_in_footer(node: Node<'_>) -> bool {
    node.ancestors().any(|outer| outer.role() == Role::Footer || markup(outer).contains("footer"))
}

fn is_place(term: &str, (index, length): (usize, usize)) -> bool {
    ORDINALS.get(index) == Some(&term) || (term == "last" && index + 1 == length)
}
