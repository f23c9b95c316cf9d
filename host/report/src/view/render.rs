//! Writes a selection of items as lines of notation.

use kashsearch_page::outline::{Item, Kind};
use kashsearch_page::refs::{Label, Ref};
use kashsearch_page::{Node, NodeId, Page, Role, SHOWN_NAME};
use kashsearch_text::clip;
use kashsearch_text::escape::{guard_line, quote};
use rustc_hash::FxHashSet;

use super::select::Selection;
use super::{Focus, remainder};
use crate::notation;
use crate::runs::{self, MIN_RUN};

/// A longer run of what the last view had too is told by its ends.
const MAX_FAMILIAR_NAMED: usize = 4;
/// How many bytes of a name count as its last words.
const ENDING: usize = 24;

type RefSource<'a> = dyn FnMut(Node<'_>) -> Ref + 'a;

#[derive(Clone, Copy)]
struct Shown<'a> {
    item: &'a Item,
    node: Node<'a>,
    limit: usize,
    /// Whether the page before had it too.
    is_familiar: bool,
    /// Whether its sentence goes on with something that is left out.
    breaks_off: bool,
    /// Whether its name is cut to the same words as another's.
    has_twin: bool,
}

pub(super) struct Renderer<'a> {
    page: &'a Page,
    focus: Focus,
    header: String,
    familiar: &'a FxHashSet<NodeId>,
}

impl<'a> Renderer<'a> {
    pub fn new(page: &'a Page, focus: Focus, header: String, familiar: &'a FxHashSet<NodeId>) -> Self {
        Self { page, focus, header, familiar }
    }

    pub fn header(&self) -> &str {
        &self.header
    }

    pub fn render(&self, selection: &Selection, ref_of: &mut RefSource<'_>) -> String {
        let items = self.page.outline();
        let show = |(index, limit): (usize, usize)| Shown {
            item: &items[index],
            node: self.page.node(items[index].node),
            limit,
            has_twin: false,
            is_familiar: self.familiar.contains(&items[index].node),
            breaks_off: items
                .get(index + 1)
                .is_some_and(|next| next.line == items[index].line && next.kind == Kind::Text)
                && selection.limit(index + 1).is_none(),
        };
        let mut rest: Vec<_> = selection.iter().map(show).collect();
        mark_twins(&mut rest);
        let mut lines = Vec::from_iter((!self.header.is_empty()).then(|| self.header.clone()));

        let mut has_dialog = false;
        for dialog in self.page.dialogs() {
            let inside: Vec<_> = rest.extract_if(.., |shown| dialog.contains(shown.node)).collect();
            if !inside.is_empty() {
                has_dialog = true;
                lines.push(dialog_marker(dialog, &inside));
                self.write_lines(&inside, &mut lines, ref_of);
            }
        }
        if has_dialog && !rest.is_empty() {
            lines.push(
                if self.page.modals().next().is_some() { "[page, blocked by the dialog]" } else { "[page]" }.into(),
            );
        }
        self.write_lines(&rest, &mut lines, ref_of);
        match remainder::describe(self.page, self.focus, selection) {
            None if selection.len() == 0 => lines.push("[nothing visible]".into()),
            remainder => lines.extend(remainder),
        }
        lines.join("\n")
    }

    fn write_lines(&self, mut shown: &[Shown<'_>], lines: &mut Vec<String>, ref_of: &mut RefSource<'_>) {
        let mut last: Option<Shown<'_>> = None;
        while let Some(first) = shown.first() {
            let familiar = shown.iter().take_while(|shown| shown.is_familiar).count();
            let (piece, taken) = match runs::starting(self.page, shown.iter().map(|it| it.item)) {
                _ if familiar >= MIN_RUN => (self.write_familiar(&shown[..familiar]), familiar),
                Some((word, length)) => {
                    // What the last view had too goes into a run of its own.
                    let is_known = |run: &[Shown<'_>]| run.iter().all(|it| it.is_familiar);
                    let length = shown.windows(MIN_RUN).take(length).position(is_known).unwrap_or(length);
                    (write_run(word, &shown[..length], ref_of), length)
                }
                None => (self.write_item(first, ref_of), 1),
            };
            let is_heading = |shown: &Shown<'_>| matches!(shown.item.kind, Kind::Heading(_)) && !shown.item.on_screen;
            let continues =
                last.is_some_and(|last| last.item.line == first.item.line || (is_heading(&last) && is_heading(first)));
            match lines.last_mut().filter(|_| continues) {
                Some(line) => {
                    let closes = first.item.kind == Kind::Text && piece.starts_with(['.', ',', ';', ')', '”']);
                    let gap = if closes || line.ends_with(['(', '“']) { "" } else { " " };
                    line.push_str(&" |".repeat(first.item.empty_cells));
                    line.push_str(if first.item.opens_cell { " | " } else { gap });
                    line.push_str(&piece);
                }
                None => lines.push(guard_line(piece)),
            }
            last = Some(shown[taken - 1]);
            shown = &shown[taken..];
            let ends_line = |last: &Shown<'_>| shown.first().is_none_or(|next| next.item.line != last.item.line);
            if last.filter(ends_line).is_some_and(|last| last.breaks_off && !last.is_familiar) {
                lines.last_mut().into_iter().filter(|line| !line.ends_with('…')).for_each(|line| line.push('…'));
            }
        }
    }

    fn write_familiar(&self, run: &[Shown<'_>]) -> String {
        let write = |shown: &Shown<'_>| match shown.item.kind {
            Kind::Text => notation::item(shown.item, self.page, None, SHOWN_NAME / 2),
            _ => format!("{}{}", Label::with_ref(shown.node, None).name, notation::details(shown.node)),
        };
        match run {
            [first, .., last] if run.len() > MAX_FAMILIAR_NAMED => {
                format!("[as before: {} … {}]", write(first), write(last))
            }
            _ => format!("[as before: {}]", run.iter().map(write).collect::<Vec<_>>().join(" | ")),
        }
    }

    fn write_item(&self, shown: &Shown<'_>, ref_of: &mut RefSource<'_>) -> String {
        let id = shown.item.control().map(|control| ref_of(self.page.node(control)));
        let written = notation::item(shown.item, self.page, id, shown.limit);
        match shown.item.kind {
            Kind::Text if shown.node.ancestors().any(|outer| outer.role() == Role::Alert) => {
                format!("[alert: {written}]")
            }
            Kind::Text => written,
            _ => format!("[{written}{}]", ending(shown)),
        }
    }
}

fn mark_twins(shown: &mut [Shown<'_>]) {
    let names: Vec<_> = shown.iter().filter(|it| it.item.kind == Kind::Control).map(|it| it.node.name()).collect();
    for it in shown.iter_mut().filter(|it| it.node.name().len() > SHOWN_NAME) {
        let (name, cut) = (it.node.name(), clip(it.node.name(), SHOWN_NAME));
        it.has_twin = names.iter().any(|other| *other != name && clip(other, SHOWN_NAME) == cut);
    }
}

/// The last words of a name whose first ones do not tell it from another.
fn ending(shown: &Shown<'_>) -> String {
    let name = shown.node.name();
    let last = &name[name.floor_char_boundary(name.len().saturating_sub(ENDING))..];
    let words = last.split_once(' ').map_or(last, |(_, whole)| whole);
    if shown.has_twin { format!(" {}", quote(&format!("…{words}"), SHOWN_NAME)) } else { String::new() }
}

fn dialog_marker(dialog: Node<'_>, inside: &[Shown<'_>]) -> String {
    let is_told = dialog.name().is_empty() || inside.iter().any(|shown| shown.item.text == dialog.name());
    if is_told { "[dialog]".into() } else { format!("[{}]", Label::new(Role::Dialog, dialog.name(), None)) }
}

fn write_run(word: &str, run: &[Shown<'_>], ref_of: &mut RefSource<'_>) -> String {
    let mut write = |shown: &Shown<'_>| {
        if shown.item.kind == Kind::OnHover {
            return Label::new(shown.node.role(), &shown.item.text, None).name;
        }
        let label = Label::with_ref(shown.node, Some(ref_of(shown.node)));
        format!("{}{}{}", label.bare(), notation::details(shown.node), ending(shown))
    };
    format!("[{word}: {}]", run.iter().map(&mut write).collect::<Vec<_>>().join(" | "))
}
