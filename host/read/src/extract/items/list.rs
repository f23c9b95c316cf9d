//! Groups elements that are built alike, and picks the group that is the page's content.

use std::hash::BuildHasher;

use kashsearch_page::geometry::Rect;
use kashsearch_page::{Node, Page, Role, Span};
use kashsearch_text::{fold, same_noun};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pieces::{Piece, pieces};
use super::{MEMBER_NOUNS, kin, links};
use crate::reading::markup;

/// Classes that tell the members of one list apart.
const STATE_CLASSES: [&str; 9] = ["odd", "even", "first", "last", "active", "selected", "current", "alt", "featured"];
/// Words in the markup around menus and other furniture.
const FURNITURE: [&str; 12] = [
    "nav",
    "navbar",
    "navigation",
    "menu",
    "submenu",
    "megamenu",
    "footer",
    "sidebar",
    "breadcrumb",
    "pagination",
    "facet",
    "cookie",
];

/// Words of a request that say nothing about which list is meant.
const FILLER: &str = "the all and for how many are there page list";

/// One card or row.
#[derive(Debug, Clone)]
pub(crate) struct Member<'a> {
    /// Its element, or the heading or term that begins it.
    pub root: Node<'a>,
    pub span: Span,
    pub pieces: Vec<Piece<'a>>,
}

/// Elements of one build.
#[derive(Debug)]
pub(crate) struct List<'a> {
    pub members: Vec<Member<'a>>,
    /// The part of the page that it was looked for in.
    pub span: Span,
}

impl<'a> List<'a> {
    /// The list in `span` that says most. Words of `what` that its markup or heading has count in its favour.
    pub fn best(page: &'a Page, span: Span, what: &str) -> Option<Self> {
        let (pieces, paths) = (pieces(page, span), paths(page));
        let mut groups: FxHashMap<u64, Vec<Node<'_>>> = FxHashMap::default();
        for node in span.nodes(page).filter(|node| can_be_member(*node)) {
            groups.entry(paths[node.id().index()]).or_default().push(node);
        }
        let what = fold(what);
        let scored = groups.values().filter(|roots| roots.len() > 1).map(|roots| {
            let members = stretches(roots, &pieces);
            (worth(&members, &paths) * standing(roots, span, &what), roots)
        });
        // Of a card and its only child, the card: it may be the link.
        let (_, roots) = scored
            .filter(|(score, _)| *score > 0.0)
            .max_by(|(a, roots), (b, others)| a.total_cmp(b).then(others[0].id().cmp(&roots[0].id())))?;
        Some(Self::of(roots.clone(), &pieces, span))
    }

    /// The words that it goes by.
    pub fn names(&self) -> String {
        self.members.first().map(|member| names_of(member.root)).unwrap_or_default()
    }

    /// The same list on another page, or on this one later.
    pub fn continued_in<'b>(&self, page: &'b Page, span: Span) -> List<'b> {
        let Some(first) = self.members.first() else { return List::of(Vec::new(), &[], span) };
        let (own_paths, paths) = (paths(first.root.page()), paths(page));
        let mut builds: FxHashMap<u64, Vec<Node<'_>>> = FxHashMap::default();
        for member in &self.members {
            builds.entry(own_paths[member.root.id().index()]).or_default().push(member.root);
        }
        let mut roots = Vec::new();
        for (path, models) in builds {
            let mut alike = alike(&models, page, span);
            if alike.iter().any(|root| paths[root.id().index()] == path) {
                alike.retain(|root| paths[root.id().index()] == path);
            }
            roots.extend(alike);
        }
        List::of(roots, &pieces(page, span), span)
    }

    fn of(mut roots: Vec<Node<'a>>, pieces: &[Piece<'a>], span: Span) -> Self {
        roots.extend(kin::beside(&roots, pieces).into_iter().filter(|node| span.contains(*node)));
        roots.sort_by_key(|root| root.id());
        roots.dedup_by(|inner, outer| outer.contains(*inner));
        let members = stretches(&roots, pieces).into_iter();
        let mut members: Vec<_> =
            members.map(|(root, span, pieces)| Member { root, span, pieces: pieces.into() }).collect();
        // One cell across a table is a subheading or a pager.
        let is_banner = |member: &Member<'_>| {
            let mut cells = member.root.children().filter(|cell| !cell.is_text());
            cells.next().is_some_and(|cell| cell.attribute("colspan").is_some_and(|span| span != "1"))
                && cells.next().is_none()
        };
        if !members.iter().all(is_banner) {
            members.retain(|member| !is_banner(member));
        }
        members.drain(..usize::from(has_header(&members)));
        Self { members, span }
    }
}

/// The elements in `span` of `page` that have the tags and the shared classes of `models`, which are of one build.
fn alike<'a>(models: &[Node<'_>], page: &'a Page, span: Span) -> Vec<Node<'a>> {
    let shared =
        |level: usize| shared_classes(models.iter().filter_map(move |model| model.lineage().nth(level))).next();
    let (own, parents) = (shared(0), shared(1));
    let has = |node: Node<'_>, wanted: Option<&str>| wanted.is_none_or(|class| classes(node).any(|it| it == class));
    let is_alike = |node: &Node<'_>| {
        node.lineage().map(Node::tag).eq(models[0].lineage().map(Node::tag))
            && has(*node, own)
            && node.parent().is_some_and(|parent| has(parent, parents))
    };
    span.nodes(page).filter(|node| can_be_member(*node)).filter(is_alike).collect()
}

/// The classes that all of `nodes` have.
pub(super) fn shared_classes<'a>(nodes: impl Iterator<Item = Node<'a>> + Clone) -> impl Iterator<Item = &'a str> {
    let first = nodes.clone().next().into_iter().flat_map(classes);
    first.filter(move |class| nodes.clone().all(|node| classes(node).any(|other| other == *class)))
}

/// The classes of `node` that say what it is, not which one or in what state.
pub(super) fn classes(node: Node<'_>) -> impl Iterator<Item = &str> {
    let is_state = |class: &str| class.rsplit(['-', '_']).next().is_some_and(|end| STATE_CLASSES.contains(&end));
    node.attribute("class").unwrap_or_default().split_whitespace().filter(move |class| !is_state(class))
}

pub(super) fn can_be_member(node: Node<'_>) -> bool {
    node.is_visible() && !node.is_text() && !matches!(node.role(), Role::Option | Role::HeaderCell)
}

/// For each element, a hash of the tags and telling classes on the way to it. Alike elements get the same.
fn paths(page: &Page) -> Vec<u64> {
    let mut paths = vec![0; page.nodes().len()];
    let mut uses: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    for parent in page.nodes().filter(|node| !node.is_text()) {
        let children = || parent.children().filter(|child| !child.is_text());
        uses.clear();
        for child in children() {
            classes(child).for_each(|class| *uses.entry((child.tag(), class)).or_default() += 1);
        }
        for (index, child) in children().enumerate() {
            // The class that most siblings share, since the others may name a category or a number.
            let class = classes(child).min_by_key(|class| std::cmp::Reverse(uses[&(child.tag(), *class)]));
            let class = class.map(|class| class.trim_end_matches(|c: char| c.is_ascii_digit()));
            let class = class.filter(|_| !matches!(child.tag(), "tr" | "body"));
            let column = (child.tag() == "td").then_some(index);
            paths[child.id().index()] =
                FxBuildHasher.hash_one((paths[parent.id().index()], child.tag(), class, column));
        }
    }
    paths
}

type Stretch<'a, 'b> = (Node<'a>, Span, &'b [Piece<'a>]);

/// Each root with its text. A heading or a term takes in what follows it, up to the next beside it.
fn stretches<'a, 'b>(roots: &[Node<'a>], pieces: &'b [Piece<'a>]) -> Vec<Stretch<'a, 'b>> {
    let stretches = roots.iter().enumerate().map(|(index, root)| {
        let beside = |other: Option<&Node<'a>>| other.filter(|other| other.parent() == root.parent()).copied();
        let (previous, next) = (beside(roots.get(index.wrapping_sub(1))), beside(roots.get(index + 1)));
        let leads = (root.role() == Role::Heading || root.tag() == "dt") && previous.or(next).is_some();
        let last_end = || root.parent().unwrap_or(*root).span().end;
        let end = match next {
            _ if !leads => root.span().end,
            Some(next) => next.id(),
            None if root.tag() == "dt" => last_end(),
            None => root.section().end.min(last_end()),
        };
        let from = pieces.partition_point(|piece| piece.first.id() < root.id());
        let to = pieces.partition_point(|piece| piece.last.id() < end).max(from);
        (*root, Span { start: root.id(), end }, &pieces[from..to])
    });
    stretches.filter(|(.., pieces)| !pieces.is_empty()).collect()
}

/// How much a list says in the places that most of its members fill.
///
/// What repeats within a member counts for little, so that cards outweigh the rows of a grid that hold them.
fn worth(members: &[Stretch<'_, '_>], paths: &[u64]) -> f64 {
    let mut places: FxHashMap<u64, (usize, f64)> = FxHashMap::default();
    let mut repeats: FxHashMap<u64, u8> = FxHashMap::default();
    for (.., pieces) in members {
        repeats.clear();
        for piece in *pieces {
            let path = paths[piece.owner.id().index()];
            let (repeat, (filled, worth)) = (repeats.entry(path).or_default(), places.entry(path).or_default());
            let weight = [1.0, 0.4, 0.2].get(usize::from(*repeat)).unwrap_or(&0.0);
            *worth += weight * (1.0 + piece.text.chars().take(90).count() as f64 / 30.0);
            *filled += usize::from(*repeat == 0);
            *repeat = repeat.saturating_add(1);
        }
    }
    let mut common: Vec<_> = places.into_values().filter(|(filled, _)| *filled >= 2.max(members.len() / 3)).collect();
    common.sort_by(|a, b| a.1.total_cmp(&b.1));
    let with_parts = members.iter().filter(|(.., pieces)| pieces.len() > 1).count();
    let is_prose = members.iter().all(|(root, ..)| root.tag() == "p" && !root.descendants().any(Node::is_control));
    let is_repeated =
        members.windows(2).all(|pair| pair[0].2.iter().map(|it| &it.text).eq(pair[1].2.iter().map(|it| &it.text)));
    let form = match with_parts * 2 > members.len() {
        _ if is_prose || is_repeated => 0.1,
        true => 1.0,
        false => 0.3,
    };
    common.iter().map(|(_, worth)| worth).sum::<f64>() * form
}

/// How likely a list is to be the one meant, going by where it stands.
fn standing(roots: &[Node<'_>], span: Span, what: &str) -> f64 {
    let (member, size) = (roots[0], |span: Span| span.end.0 - span.start.0);
    let is_furniture = |node: Node<'_>| {
        // A class such as `sidebar-left` on a wrapper of the whole page says nothing about its content.
        let is_part =
            || size(node.span()) * 10 < size(span) * 9 && !node.descendants().any(|it| it.role() == Role::Main);
        let is_named = || markup(node).split(' ').any(|word| FURNITURE.iter().any(|known| same_noun(known, word)));
        let has_role = matches!(node.role(), Role::Navigation | Role::Header | Role::Footer | Role::Aside | Role::Menu);
        (has_role || is_named()) && is_part()
    };
    let is_question = member.descendants().take(30).any(|it| it.role().is_field()) && member.role() != Role::Row;
    let (area, screen) =
        (roots.iter().map(|root| root.rect()).fold(Rect::default(), Rect::union), member.page().viewport());
    let is_side_menu = area.width * 3 < screen.width && area.height < 50 * roots.len() as i32;
    let names = names_of(member);
    let is_among = |words: &str, word: &str| words.split(' ').any(|it| same_noun(it, word));
    let is_meant = |word: &str| {
        word.len() > 2 && !is_among(MEMBER_NOUNS, word) && !is_among(FILLER, word) && is_among(&names, word)
    };
    let factors = [
        (member.lineage().take_while(|node| node.id() > span.start).any(is_furniture), 0.05),
        (is_question, 0.4),
        (is_side_menu, 0.2),
        (what.split(' ').any(is_meant), 5.0),
    ];
    factors.into_iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product()
}

/// The words that a list goes by: those of its markup, of the heading above it and of its table's header.
fn names_of(member: Node<'_>) -> String {
    let page = member.page();
    let heading = page.headings().take_while(|heading| heading.id() < member.id()).last().map(|it| fold(it.name()));
    let table = member.ancestors().take(2).find(|outer| outer.role() == Role::Table);
    let header = table.and_then(|table| table.descendants().find(|node| node.role() == Role::Row));
    let header = header.map(|header| fold(&header.text_up_to(200)));
    member.lineage().take(3).map(markup).chain(heading).chain(header).collect::<Vec<_>>().join(" ")
}

/// Whether the first of `members` names the columns of the others: they have links, and it only a row of short labels.
fn has_header(members: &[Member<'_>]) -> bool {
    let [first, others @ ..] = members else { return false };
    let has_link = |member: &Member<'_>| links(member.root.page(), member.span).next().is_some();
    let is_label = |piece: &Piece<'_>| piece.text.len() <= 40 && !piece.text.contains(|c: char| c.is_ascii_digit());
    let is_row_of_labels = (first.pieces.len() > 1 || first.root.role() == Role::Row)
        && first
            .pieces
            .iter()
            .all(|piece| is_label(piece) && piece.first.rect().shares_line_with(first.pieces[0].first.rect()));
    let differs = |other: &Member<'_>| has_link(other) && !other.pieces.iter().all(is_label);
    is_row_of_labels
        && !has_link(first)
        && others.len() > 2
        && others.iter().filter(|other| differs(other)).count() * 4 > others.len() * 3
}
