//! Collects simulated lists through the real extractors, with a clock that only the driver moves.

use std::ops::Range;
use std::sync::Arc;

use kashsearch_page::dom::{DocumentId, Summary};
use kashsearch_page::fixture;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::extract::testing::extracted;

const ROW_HEIGHT: usize = 100;
const SCREEN: usize = 720;
const POLL: Duration = Duration::from_millis(700);

/// How a list shows its records.
#[derive(Debug, Clone, Copy)]
enum Paging {
    /// A page at a time, with or without its number.
    Pages { size: usize, is_numbered: bool },
    /// More on each click.
    LoadMore { size: usize },
    /// Only the rows near the screen, which each step scrolls by so many pixels.
    Virtual { stride: usize },
}

/// What becomes of the elements when the rows change.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Redraw {
    /// Each record keeps its own.
    Keyed,
    /// They are reused in order.
    Reused,
    /// All are made anew.
    Replaced,
}

/// What a slow list shows meanwhile.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Meanwhile {
    OldRows,
    LoadingRow,
    Nothing,
}

/// A cell that changes by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Ticking {
    Nothing,
    Age,
    Price,
}

#[derive(Debug, Clone)]
struct List {
    names: Vec<String>,
    is_table: bool,
    paging: Paging,
    redraw: Redraw,
    delay: Duration,
    meanwhile: Meanwhile,
    ticking: Ticking,
}

/// A list at one moment.
struct Live<'a> {
    list: &'a List,
    now: Duration,
    /// The page or the scroll position that is wanted, and when it is drawn.
    wanted: (usize, Duration),
    drawn: usize,
}

impl Live<'_> {
    fn go_to(&mut self, position: usize) {
        self.wanted = (position, self.now + self.list.delay);
    }

    /// Takes a step, unless the button for it is disabled.
    fn step(&mut self) -> Option<Step> {
        let (total, (position, _)) = (self.list.names.len(), self.wanted);
        match self.list.paging {
            Paging::Pages { size, .. } | Paging::LoadMore { size } => {
                ((position + 1) * size < total).then(|| self.go_to(position + 1)).map(|()| Step::Click)
            }
            Paging::Virtual { stride } => {
                let next = (position + stride).min((total * ROW_HEIGHT).saturating_sub(SCREEN));
                if next != position {
                    self.go_to(next);
                }
                Some(Step::Scroll { has_moved: next != position })
            }
        }
    }

    fn shown(&self) -> Range<usize> {
        let (start, end) = match self.list.paging {
            Paging::Pages { size, .. } => (self.drawn * size, (self.drawn + 1) * size),
            Paging::LoadMore { size } => (0, (self.drawn + 1) * size),
            Paging::Virtual { .. } => (self.drawn / ROW_HEIGHT, (self.drawn + SCREEN).div_ceil(ROW_HEIGHT)),
        };
        start..end.min(self.list.names.len())
    }

    fn row(&self, index: usize, slot: usize) -> String {
        let key = match self.list.redraw {
            Redraw::Keyed => index,
            Redraw::Reused => slot,
            Redraw::Replaced => self.drawn * 100 + slot,
        };
        let ticks = self.now.as_secs() as usize;
        let (name, value) = (
            &self.list.names[index],
            match self.list.ticking {
                Ticking::Nothing => "paid".to_owned(),
                Ticking::Age => format!("{ticks} s ago"),
                Ticking::Price => format!("${}", (index + 3) * (ticks + index * index + 5) % 97),
            },
        );
        let top = if matches!(self.list.paging, Paging::Virtual { .. }) { index * ROW_HEIGHT } else { slot * 20 };
        let attributes = format!("data-key={} data-box=0,{top},900,{ROW_HEIGHT}", 200_000 + key);
        match self.list.is_table {
            true => format!("<tr {attributes}><td>{name}<td>{value}"),
            false => format!("<li {attributes}><h3>{name}</h3><p>{value}</p>"),
        }
    }

    fn page(&mut self) -> Arc<Page> {
        let is_late = self.now < self.wanted.1;
        if !is_late {
            self.drawn = self.wanted.0;
        }
        let rows = || self.shown().zip(0..).map(|(index, slot)| self.row(index, slot)).collect::<String>();
        let loading = if self.list.is_table { "<tr><td colspan=2>Loading…" } else { "<li>Loading…" };
        let rows = match (self.list.meanwhile, self.list.paging) {
            _ if !is_late => rows(),
            (Meanwhile::OldRows, _) => rows(),
            (Meanwhile::LoadingRow, Paging::LoadMore { .. }) => rows() + loading,
            (Meanwhile::LoadingRow, _) => loading.to_owned(),
            (Meanwhile::Nothing, _) => String::new(),
        };
        let number = match self.list.paging {
            Paging::Pages { is_numbered: true, .. } => format!("<p>Page {}</p>", self.wanted.0 + 1),
            _ => String::new(),
        };
        let html = match self.list.is_table {
            true => format!("<table><thead><tr><th>title<th>State<tbody>{rows}</table>{number}"),
            false => format!("<ul>{rows}</ul>{number}"),
        };
        let scroll = if matches!(self.list.paging, Paging::Virtual { .. }) { self.wanted.0 as i32 } else { 0 };
        let scrolled = |summary: &mut Summary| summary.viewport.y = scroll;
        Arc::new(Page::build(&fixture::document(DocumentId(1), &html, scrolled), |_| None))
    }
}

/// The names that collecting `list` gives, and what it says of them.
fn collect(list: &List) -> (Vec<String>, Collection, Option<End>) {
    let mut live = Live { list, now: Duration::ZERO, wanted: (0, Duration::ZERO), drawn: 0 };
    let first = live.page();
    let read = |page: &Arc<Page>| extracted(page, if list.is_table { "tables" } else { "items" }, Some(&first)).1;
    let (mut collection, mut end) = (Collection::new(&first, read(&first)), None);
    while let Some(step) = end.is_none().then(|| live.step()).flatten() {
        collection.begin_step();
        collection.stepped(step);
        let mut since = live.now;
        loop {
            live.now += POLL;
            assert!(live.now < Duration::from_secs(120), "collecting does not end");
            let page = live.page();
            match collection.read(&page, read(&page), live.now - since) {
                Next::Step => break,
                Next::Wait(_) => {}
                Next::Scroll { pixels, .. } => {
                    live.go_to(live.wanted.0.saturating_add_signed(pixels as isize));
                    since = live.now;
                }
                Next::End(reason) => break end = Some(reason),
            }
        }
    }
    let records = collection.records(usize::MAX);
    let names = records.as_array().unwrap().iter().map(|record| record["title"].as_str().unwrap_or("?").to_owned());
    (names.collect(), collection, end)
}

fn lists() -> impl Strategy<Value = List> {
    let paging = prop_oneof![
        (3..7_usize, any::<bool>()).prop_map(|(size, is_numbered)| Paging::Pages { size, is_numbered }),
        (3..7_usize).prop_map(|size| Paging::LoadMore { size }),
        prop::sample::select(&[200, 648, 800, 1296, 99_999]).prop_map(|stride| Paging::Virtual { stride }),
    ];
    let behaviour = (
        prop::sample::select(&[Redraw::Keyed, Redraw::Reused, Redraw::Replaced]),
        prop::sample::select(&[0, 1000, 1400]).prop_map(Duration::from_millis),
        prop::sample::select(&[Meanwhile::OldRows, Meanwhile::LoadingRow, Meanwhile::Nothing]),
        prop::sample::select(&[Ticking::Nothing, Ticking::Age, Ticking::Price]),
    );
    let shops = (prop::sample::select(&[1, 2, 5, 1000]), prop::collection::vec(0..1000_usize, 4..30));
    (shops, any::<bool>(), paging, behaviour).prop_map(|((variety, shops), is_table, paging, behaviour)| {
        let (redraw, delay, meanwhile, ticking) = behaviour;
        // Rows that have nothing steady of their own cannot be told from those of another page by anyone.
        let is_distinct = ticking == Ticking::Price && !matches!(paging, Paging::Virtual { .. });
        let name = |(index, shop)| format!("Shop {}", if is_distinct { index } else { shop % variety });
        List {
            names: shops.into_iter().enumerate().map(name).collect(),
            is_table,
            paging,
            redraw,
            delay,
            meanwhile,
            ticking,
        }
    })
}

/// Whether pages repeat so that nothing shows the list to go on: for too long, or with no sign of being turned.
fn looks_stuck(list: &List) -> bool {
    let Paging::Pages { size, is_numbered } = list.paging else { return false };
    let pages: Vec<_> = list.names.chunks(size).collect();
    let repeats: Vec<_> = (0..pages.len()).map(|index| pages[..index].contains(&pages[index])).collect();
    let most = if is_numbered { MAX_REPEATED_NUMBERED_PAGES } else { MAX_REPEATED_PAGES };
    let is_signless = !is_numbered && list.redraw == Redraw::Reused && pages.windows(2).any(|pair| pair[0] == pair[1]);
    is_signless || repeats.split(|is_repeat| !is_repeat).any(|run| run.len() > most)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, max_shrink_iters: 100, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_collected_is_what_the_list_holds(list in lists()) {
        let (names, collection, end) = collect(&list);
        if looks_stuck(&list) && end.is_some() {
            prop_assert!(list.names.starts_with(&names));
        } else {
            prop_assert_eq!(names, list.names);
            prop_assert!(!collection.has_gaps());
        }
    }
}

/// Collects `pages` as a button that never ends would bring them.
fn turn(what: &str, pages: &[&str]) -> (Value, Vec<String>, End) {
    let page = |index: usize| {
        let html = pages[index.min(pages.len() - 1)];
        Arc::new(Page::build(&fixture::document(DocumentId(index as u32), html, |_| {}), |_| None))
    };
    let first = page(0);
    let mut collection = Collection::new(&first, extracted(&first, what, Some(&first)).1);
    let end = (1..).map(page).find_map(|page| {
        collection.begin_step();
        collection.stepped(Step::Click);
        match collection.read(&page, extracted(&page, what, Some(&first)).1, LOADING_LIMIT) {
            Next::End(end) => Some(end),
            _ => None,
        }
    });
    (collection.records(usize::MAX), collection.remarks(), end.unwrap())
}

#[test]
fn a_last_page_that_is_served_again_and_again_counts_once() {
    let table = |rows: &str| format!("<table><tr><th>N<th>M{rows}</table>");
    let (one, two) = (table("<tr><td>1<td>a"), table("<tr><td>2<td>b"));
    let once = (json!([{"N": "1", "M": "a"}, {"N": "2", "M": "b"}]), vec![], End::Repeating);
    assert_eq!(turn("tables", &[&one, &two]), once);
    assert_eq!(turn("tables", &[&one, &two, &one, &two, &one, &two]), once);
}

#[test]
fn a_card_that_is_pinned_or_shifts_between_pages_counts_once() {
    let card = |name: char| format!("<li><h3><a href=/{name}>Hat {name}</a></h3><p>In stock</p>");
    let [one, two] = ["PAB", "PBC"].map(|names| format!("<ul>{}</ul>", names.chars().map(card).collect::<String>()));
    let (records, remarks, _) = turn("items", &[&one, &two]);
    let titles: Vec<_> = records.as_array().unwrap().iter().map(|record| &record["title"]).collect();
    assert_eq!(titles, ["Hat P", "Hat A", "Hat B", "Hat C"]);
    assert_eq!(remarks, ["left out 2 repeats of a record with the same address"]);
}

#[test]
fn a_table_that_stays_while_another_is_paged_counts_once() {
    let page = |n| {
        format!("<table><tr><th>Key<th>Means<tr><td>*<td>Late</table><table><tr><th>N<th>M<tr><td>{n}<td>x</table>")
    };
    assert_eq!(turn("tables", &[&page(1), &page(2), &page(3)]).0.as_array().unwrap().len(), 4);
}

#[test]
fn a_message_that_there_is_nothing_more_is_no_record() {
    let table = |row: &str| format!("<table><thead><tr><th>N<th>M<tbody><tr>{row}</table>");
    let (records, _, end) = turn("tables", &[&table("<td>1<td>a"), &table("<td colspan=2>Keine Treffer")]);
    assert_eq!((records, end), (json!([{"N": "1", "M": "a"}]), End::NothingNew));
}

#[test]
fn text_and_links_that_every_page_has_count_once() {
    let pages = ["<p><a href=/m>Menu</a><p><a href=/1>One</a>", "<p><a href=/m>Menu</a><p><a href=/2>Two</a>"];
    assert_eq!(
        turn("text", &pages).0,
        "[Menu](https://example.test/m)\n\n[One](https://example.test/1)\n\n[Two](https://example.test/2)"
    );
    assert_eq!(turn("links", &pages).0.as_array().unwrap().len(), 3);
}

#[test]
fn a_page_that_was_cut_off_leaves_a_gap() {
    let page = Arc::new(fixture::page_with("<table><tr><th>N<th>M<tr><td>1<td>a", |summary| summary.cut_off = true));
    let collection = Collection::new(&page, extracted(&page, "tables", Some(&page)).1);
    assert!(collection.has_gaps() && collection.remarks() == ["read only the start of 1 page"]);
}
