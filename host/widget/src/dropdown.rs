//! The list that a scripted drop-down or an autocomplete opens, wherever in the page it is put.

use kashsearch_page::dom::Flags;
use kashsearch_page::face::{HEADROOM, frame};
use kashsearch_page::geometry::Rect;
use kashsearch_page::{Node, Page, Role};
use kashsearch_text::fold;

use crate::{floats, is_new, mentions_in_class, only, takes_typing};

/// The most space between a field and the list that hangs from it.
const MAX_GAP: i32 = 16;
/// How entries begin that repeat what was typed and are no option: "Add Atlantis", "No results for Atlantis".
const ECHO_WORDS: [&str; 7] = ["add", "create", "no", "nothing", "search", "use", "see"];

/// A drop-down at one moment.
#[derive(Clone, Copy)]
pub struct Dropdown<'a> {
    /// What is clicked to open it.
    pub opener: Node<'a>,
    /// The page before it was.
    pub closed: &'a Page,
}

impl<'a> Dropdown<'a> {
    /// The options that it shows: those of the list that it names, or else of what has appeared, or else of what
    /// hangs from it.
    pub fn options(self) -> Vec<Node<'a>> {
        let (page, frame) = (self.opener.page(), frame(self.opener));
        let is_value = |node: &Node<'_>| frame.contains(*node) && node.rect().shares_line_with(self.opener.rect());
        let appeared = page.nodes().filter(|node| is_new(*node, self.closed) && !is_value(node));
        let declared = self.declared_lists().flat_map(|list| [Some(list), self.layer_of(list)]).flatten();
        let found = declared.map(|list| entries(list.descendants())).chain([entries(appeared)]);
        let hanging = std::iter::once_with(|| entries(self.hanging_box().into_iter().flat_map(Node::descendants)));
        found.chain(hanging).find(|options| !options.is_empty()).unwrap_or_default()
    }

    /// Its options after `typed` has filtered them.
    pub fn options_for(self, typed: &str) -> Vec<Node<'a>> {
        let wanted = fold(typed);
        let is_echo = |option: &Node<'_>| {
            let (text, name) = (option.text(), fold(&option.text()));
            let is_quoted = ["\"", "“", "'", "‘", "«"].iter().any(|quote| text.contains(&format!("{quote}{typed}")));
            let is_remark = name.split_once(' ').is_some_and(|(first, _)| ECHO_WORDS.contains(&first));
            is_quoted || (is_remark && !name.starts_with(&wanted))
        };
        self.options().into_iter().filter(|option| !is_echo(option)).collect()
    }

    /// The field in which typing narrows its options.
    pub fn filter(self) -> Option<Node<'a>> {
        let page = self.opener.page();
        let is_editable = |field: &Node<'_>| takes_typing(*field);
        let is_own = |field: &Node<'_>| frame(self.opener).contains(*field) || is_new(*field, self.closed);
        let in_list = || only(page.controls().filter(|field| is_editable(field) && is_new(*field, self.closed)));
        page.focused().filter(is_editable).filter(is_own).or_else(in_list)
    }

    /// Whether it says that it is open.
    pub fn is_expanded(self) -> bool {
        self.parts().any(|part| part.expanded() == Some(true))
    }

    /// Whether a click on it has shut a list that was open without a sign of it. `is_wanted` knows such a list by its
    /// entries where their markup does not.
    pub fn was_open(self, is_wanted: impl Fn(&[Node<'a>]) -> bool) -> bool {
        let now = self.opener.page();
        let gone = entries(self.closed.nodes().filter(|node| is_new(*node, now)));
        let is_shut = |option: &Node<'_>| {
            let list = option.parent().and_then(|list| now.find(list.key()));
            list.is_none_or(|list| !list.is_visible() || list.text_up_to(1).is_empty())
        };
        let is_marked = |option: &Node<'_>| matches!(option.role(), Role::Option | Role::MenuItem);
        gone.len() > 1 && gone.iter().all(is_shut) && (gone.iter().any(is_marked) || is_wanted(&gone))
    }

    /// Whether `cover`, which lies over it, is its own list or something that its widget draws on it.
    pub fn owns(self, cover: Node<'a>) -> bool {
        let is_snug = |part: Node<'_>| {
            part.is_pinned() == self.opener.is_pinned()
                && part.rect().height <= self.opener.rect().height * 2 + HEADROOM
        };
        let is_decoration = cover.lineage().take_while(|outer| !outer.contains(self.opener)).all(is_snug);
        is_decoration || self.is_expanded() || (self.opener.role().is_field() && !self.options().is_empty())
    }

    /// Whether its list waits for a button of its own, so that shutting it would undo the choice.
    pub fn awaits_confirmation(self) -> bool {
        let layer = self.options().first().and_then(|option| self.layer_of(*option));
        let confirms = |part: Node<'_>| {
            part.role() == Role::Button && ["ok", "apply", "done", "save", "confirm"].contains(&&*fold(part.name()))
        };
        layer.is_some_and(|layer| layer.descendants().any(confirms))
    }

    /// The elements that may carry its ARIA attributes.
    fn parts(self) -> impl Iterator<Item = Node<'a>> {
        let is_combo = |part: &Node<'_>| part.attribute("role") == Some("combobox");
        let others = self.opener.ancestors().take(3).chain(self.opener.descendants()).filter(is_combo);
        [self.opener].into_iter().chain(others)
    }

    fn declared_lists(self) -> impl Iterator<Item = Node<'a>> {
        let named = self.parts().flat_map(|part| part.related("aria-controls").chain(part.related("aria-owns")));
        // A button may also control what it sorts or filters.
        named.filter(move |list| matches!(list.role(), Role::ListBox | Role::Menu) || self.layer_of(*list).is_some())
    }

    /// The floating box, apart from the opener, that `inner` lies in.
    fn layer_of(self, inner: Node<'a>) -> Option<Node<'a>> {
        inner.lineage().take_while(|outer| !outer.contains(self.opener)).filter(|outer| floats(*outer)).last()
    }

    /// A list that was open already, and has no markup to be known by.
    fn hanging_box(self) -> Option<Node<'a>> {
        self.opener.page().focused().filter(|focused| frame(self.opener).contains(*focused))?;
        let field = self.opener.rect();
        self.opener.page().nodes().find(|node| {
            let (rect, (across, down)) = (node.rect(), node.rect().gap(field));
            let is_list = node.role() == Role::ListBox || node.flags().contains(Flags::ABSOLUTE);
            let is_beneath = across == 0 && down <= MAX_GAP && rect.y >= field.bottom() - MAX_GAP / 2;
            is_list
                && is_beneath
                && node.is_visible()
                && rect.height >= field.height / 2
                && !node.text_up_to(1).is_empty()
                && !mentions_in_class(*node, &["error", "help", "hint", "message"])
        })
    }
}

/// The options among `nodes`: those with such a role or, if there is none, each line of text.
fn entries<'a>(nodes: impl Iterator<Item = Node<'a>> + Clone) -> Vec<Node<'a>> {
    let shown = nodes.filter(|node| node.is_visible());
    let is_option = |node: &Node<'_>| {
        (matches!(node.role(), Role::Option | Role::MenuItem) && node.tag() != "option") || node.role().is_checkable()
    };
    let mut options: Vec<_> = shown.clone().filter(|node| is_option(node) || node.role() == Role::TreeItem).collect();
    options.dedup_by(|inner, outer| outer.contains(*inner) && outer.role() != Role::TreeItem);
    if options.iter().all(|option| option.name().is_empty() || option.has_guessed_name() && option.tag() != "input") {
        options = shown.filter(|node| node.is_text() && !node.is_blank()).filter_map(line_of).collect();
        options.dedup();
    }
    options
}

/// The entry that a piece of text belongs to, so that `<b>Nor</b>way` is one.
fn line_of(text: Node<'_>) -> Option<Node<'_>> {
    if text.ancestors().take(4).any(|outer| matches!(outer.role(), Role::Status | Role::Alert | Role::Label)) {
        return None;
    }
    let item = text.ancestors().take(3).find(|outer| outer.role() == Role::ListItem);
    let control = text.control().filter(|control| control.contains(text) && !control.role().is_field());
    control.or(item).or_else(|| text.ancestors().find(|outer| outer.is_block()))
}

/// The box that scrolls `options`, and whether it has room for more of them than it has drawn.
pub fn option_scroller<'a>(options: &[Node<'a>]) -> Option<(Node<'a>, bool)> {
    let (first, last) = (*options.first()?, *options.last()?);
    let content = |outer: Node<'_>| outer.children().fold(Rect::default(), |all, part| all.union(part.rect()));
    let scrolls = |outer: &Node<'_>| {
        let is_cut = outer.flags().contains(Flags::CLIPS_Y) && content(*outer).height > outer.rect().height + 4;
        outer.contains(last) && (outer.flags().contains(Flags::SCROLLS) || is_cut)
    };
    let scroller = first.ancestors().take(6).find(scrolls)?;
    let drawn = options.iter().fold(first.rect(), |all, option| all.union(option.rect()));
    Some((scroller, content(scroller).height > drawn.height + first.rect().height * 3))
}
