//! What the elements around a line say of it, by their tags and by what their authors call them.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use common::flow::Line;
use common::names;
use common::terms::Terms;
use kashsearch_sdk::Node;

/// Tags that set a line apart, each with the roles that mean the same.
pub const TAGS: [&[&str]; 14] = [
    &["nav", "navigation", "menu", "menubar"],
    &["footer", "contentinfo"],
    &["header", "banner"],
    &["aside", "complementary"],
    &["main"],
    &["article"],
    &["form", "search"],
    &["dialog", "alertdialog"],
    &["li"],
    &["table"],
    &["pre", "code"],
    &["blockquote"],
    &["figure"],
    &["button", "label", "select"],
];

/// The parts of a site, by the words in their classes and ids.
pub static PARTS: [Terms; 16] = [
    Terms::new("nav, navbar, navigation, menu, menus, megamenu, submenu, dropdown, drawer, offcanvas, topbar, toolbar"),
    Terms::new("footer, foot, colophon, copyright, legal, disclaimer, disclosure"),
    Terms::new("header, masthead, announcement*"),
    Terms::new("sidebar, side, aside, rail, widget*, toc, table of contents"),
    Terms::new(
        "related*, recommend*, recirc*, popular, trending, similar, upsell*, cross sell, recent*, suggest*, also",
    ),
    Terms::new("cookie*, consent, gdpr, modal, popup, overlay, dialog, popover, tooltip, toast, cart, minicart, login"),
    Terms::new(
        "newsletter*, subscribe, subscription, signup, sign up, cta, promo*, banner, ad, ads, advert*, sponsor*",
    ),
    Terms::new(
        "share, sharing, social, follow, actions, vote*, reactions, breadcrumb*, pagination, pager, tags, btn, button",
    ),
    Terms::new("author*, byline*, bio, meta, date, user*, signature, avatar, stats, caption*, credit*"),
    Terms::new("comment, comments, commentlist, disqus, respond"),
    Terms::new("review, reviews, testimonial*, rating*"),
    Terms::new("filter*, facet*, refine*, sort*, swatch*, variant*, option*"),
    Terms::new("sr only, screen reader, visually hidden, visuallyhidden, hidden, hide, skip, mobile, noscript"),
    Terms::new(
        "content, main, body, entry, prose, markdown, rich text, richtext, rte, wysiwyg, article, post, message",
    ),
    Terms::new("description, desc, detail, details, spec*, feature*, overview, summary, intro, faq*, accordion, hero"),
    Terms::new("card*, tile, teaser, grid, result*, listing*, product, products, carousel, slider, slide, swiper"),
];

const KINDS: usize = TAGS.len() + PARTS.len();

/// What is known of a line from the elements that it lies in.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// The nearest element of each of [`TAGS`], then of each of [`PARTS`].
    pub nearest: [Option<Node<'a>>; KINDS],
    /// A digest of the tags that lead to it, and the last few classes. Lines that play one part in a template share it.
    pub path: u64,
    tags: u64,
    pub depth: usize,
}

/// The context of each line.
pub fn contexts<'a>(lines: &[Line<'a>]) -> Vec<Context<'a>> {
    let (mut open, mut known) = (Vec::<(Node<'a>, Context<'a>)>::new(), BTreeMap::new());
    let context = |line: &Line<'a>| {
        let (start, end) = (line.start(), line.runs.iter().rfind(|run| !run.text.trim().is_empty()));
        let holder = names::common_ancestor(start.parent().unwrap_or(start), end.map_or(start, |run| run.node));
        while open.pop_if(|(outer, _)| !outer.contains(holder)).is_some() {}
        let innermost = open.last().map(|(outer, _)| *outer);
        let new = [holder].into_iter().chain(holder.ancestors()).take_while(|outer| Some(*outer) != innermost);
        for element in Vec::from_iter(new).into_iter().rev() {
            let outer = open.last().map(|(_, context)| *context).unwrap_or_default();
            open.push((element, enter(outer, element, &mut known)));
        }
        open.last().map(|(_, context)| *context).unwrap_or_default()
    };
    lines.iter().map(context).collect()
}

/// The context within `element`. `known` keeps the parts that each set of names stands for.
fn enter<'a>(outer: Context<'a>, element: Node<'a>, known: &mut BTreeMap<String, Vec<bool>>) -> Context<'a> {
    let (tag, role) = (element.tag(), element.attribute("role").unwrap_or_default());
    // The classes of these tell of the whole page: `has-sidebar`.
    let words = if matches!(tag, "html" | "body") { String::new() } else { names::of(element) };
    let words = words.split_once(' ').map_or("", |(_tag, names)| names).to_owned();
    let parts = known
        .entry(words)
        .or_insert_with_key(|words| PARTS.iter().map(|terms| terms.matches(words).next().is_some()).collect());
    let kinds = TAGS.iter().map(|names| names.contains(&tag) || names.contains(&role)).chain(parts.iter().copied());
    let mut nearest = outer.nearest;
    nearest.iter_mut().zip(kinds).filter(|(_, is_of_kind)| *is_of_kind).for_each(|(it, _)| *it = Some(element));
    let class = element.attribute("class").and_then(|classes| classes.split_whitespace().next()).unwrap_or_default();
    let tags = digest((outer.tags, tag));
    let path = match class.trim_end_matches(|c: char| !c.is_alphabetic()) {
        "" => digest((outer.path, tag)),
        class => digest((tags, class)),
    };
    Context { nearest, path, tags, depth: outer.depth + 1 }
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
