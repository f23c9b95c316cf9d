//! Writes one line with its links, emphasis and code, and escapes whatever in its words would read as markup.

use std::sync::LazyLock;

use kashsearch_page::Node;
use kashsearch_text::pattern;
use kashsearch_text::struck::STRIKE;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;

use super::code;

/// What would end a link's address, or the cell that it stands in.
const ENDS_ADDRESS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'\\').add(b'|');
const SCHEMES: [&str; 5] = ["http:", "https:", "file:", "mailto:", "tel:"];

/// How a heading, a quotation, an item, a rule, a fence or a table's rule begins.
static BLOCK_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:#{1,6}|[-+*])(?: |$)|>|~~~|[-=*_|:][-=*_|: ]*$)"));
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,9})([.)](?: |$))"));
static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^&#?\w+;"));

/// Text in one style.
struct Run<'a> {
    text: String,
    style: Style<'a>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Style<'a> {
    link: Option<Node<'a>>,
    is_struck: bool,
    is_strong: bool,
    is_stressed: bool,
    is_code: bool,
}

impl<'a> Style<'a> {
    fn of(text: Node<'a>) -> Self {
        let is_in = |tags: &[&str]| {
            text.ancestors().take_while(|outer| !outer.is_block()).any(|outer| tags.contains(&outer.tag()))
        };
        Self {
            link: text.ancestors().find(|outer| outer.href().is_some()).filter(|link| leads_away(*link)),
            is_struck: text.is_struck(),
            is_strong: is_in(&["b", "strong"]),
            is_stressed: is_in(&["em", "i"]),
            is_code: is_in(&["code", "kbd", "samp", "tt"]),
        }
    }

    fn emphasis(self) -> &'static str {
        &"***"[..2 * usize::from(self.is_strong) + usize::from(self.is_stressed)]
    }
}

/// Whether a link's address tells a reader anything, which one within the page or to a script does not.
fn leads_away(link: Node<'_>) -> bool {
    let (address, here) = (link.href().unwrap_or_default(), link.page().url());
    let is_here = address.split_once('#').is_some_and(|(page, _)| here.split('#').next() == Some(page));
    !is_here && SCHEMES.iter().any(|scheme| address.starts_with(scheme))
}

/// Writes lines in order.
#[derive(Default)]
pub struct Writer<'a> {
    /// The last link. One around a whole card gives its address only once.
    linked: Option<Node<'a>>,
}

impl<'a> Writer<'a> {
    /// A line from its text nodes, each with its part of the text.
    pub fn write<'t>(&mut self, texts: impl Iterator<Item = (Node<'a>, &'t str)>) -> String {
        self.styled(texts.map(|(node, text)| (Style::of(node), text)))
    }

    /// The same for a heading, which is bold as it is.
    pub fn plain_weight<'t>(&mut self, texts: impl Iterator<Item = (Node<'a>, &'t str)>) -> String {
        let text = self.styled(texts.map(|(node, text)| (Style { is_strong: false, ..Style::of(node) }, text)));
        // Markdown lets a heading end in marks too.
        text.strip_suffix(" #").map(|start| format!("{start} \\#")).unwrap_or(text)
    }

    fn styled<'t>(&mut self, texts: impl Iterator<Item = (Style<'a>, &'t str)>) -> String {
        let mut runs = Vec::<Run<'a>>::new();
        for (mut style, text) in texts {
            style.link = style.link.filter(|link| self.linked != Some(*link));
            // The marks of struck text are written anew, so that they nest with the others.
            let text = if style.is_struck { text.replace(STRIKE, "") } else { text.to_owned() };
            match runs.last_mut().filter(|last| last.style == style) {
                Some(last) => last.text += &text,
                None => runs.push(Run { text, style }),
            }
        }
        self.linked = runs.iter().rev().find_map(|run| run.style.link).or(self.linked);
        let links = runs.chunk_by(|one, next| one.style.link == next.style.link);
        links.fold(String::new(), |mut line, runs| {
            let Some(address) = runs[0].style.link.and_then(Node::href) else { return line + &struck(runs) };
            if line.ends_with('!') {
                line.insert(line.len() - 1, '\\');
            }
            let address = utf8_percent_encode(address, ENDS_ADDRESS);
            line + &wrap(&struck(runs), |words| format!("[{words}]({address})"))
        })
    }
}

fn struck(runs: &[Run<'_>]) -> String {
    let marked = |runs: &[Run<'_>]| match emphasised(runs) {
        text if runs[0].style.is_struck => wrap(&text, |words| format!("{STRIKE}{words}{STRIKE}")),
        text => text,
    };
    runs.chunk_by(|one, next| one.style.is_struck == next.style.is_struck).map(marked).collect()
}

/// Emphasis that a parser would not see as such, as in `**Note:**this`, is left out.
fn emphasised(runs: &[Run<'_>]) -> String {
    let written = |run: &Run<'_>| match run.style {
        Style { is_code: true, .. } => wrap(&run.text, code::span),
        Style { link, .. } => escape(&run.text, link.is_some()),
    };
    let groups = runs.chunk_by(|one, next| one.style.emphasis() == next.style.emphasis());
    let groups = groups.map(|runs| (runs[0].style.emphasis(), String::from_iter(runs.iter().map(written))));
    let (mut line, mut groups) = (String::new(), groups.peekable());
    while let Some((mark, text)) = groups.next() {
        let flanks = |inside: Option<char>, outside: Option<char>| {
            inside.is_some_and(|c| c.is_alphanumeric() || c.is_whitespace())
                || !outside.is_some_and(char::is_alphanumeric)
        };
        let next = groups.peek().and_then(|(_, next)| next.chars().next());
        let can_mark = !line.ends_with('*')
            && text.contains(char::is_alphanumeric)
            && flanks(text.chars().next(), line.chars().next_back())
            && flanks(text.chars().next_back(), next);
        if runs[0].style.link.is_none() && line.ends_with(']') && text.starts_with(['(', ':']) {
            line.insert(line.len() - 1, '\\');
        }
        line += &if can_mark { wrap(&text, |words| format!("{mark}{words}{mark}")) } else { text };
    }
    line
}

/// `text` with its words marked, and the space after them outside the marks.
fn wrap(text: &str, mark: impl Fn(&str) -> String) -> String {
    let words = text.trim_end();
    if words.is_empty() { text.to_owned() } else { mark(words) + &text[words.len()..] }
}

/// `text` with a backslash before whatever could begin markup, and no more, since each costs a token.
pub fn escape(text: &str, is_in_link: bool) -> String {
    let (mut escaped, mut last) = (String::with_capacity(text.len()), None::<char>);
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].chars().next();
        let is_markup = match c {
            '`' => true,
            '\\' => next.is_none_or(|next| next.is_ascii_punctuation() || next == ' '),
            '*' => last != Some(' ') || next != Some(' '),
            '_' => !last.is_some_and(char::is_alphanumeric) && next != Some(' '),
            '[' => is_in_link,
            ']' => is_in_link || matches!(next, Some('(' | ':')),
            '<' => next != Some(' '),
            '&' => ENTITY.is_match(&text[at..]),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
        last = Some(c);
    }
    escaped
}

/// A line that would begin a block, made plain.
pub fn escape_start(line: String) -> String {
    if BLOCK_START.is_match(&line) { format!("\\{line}") } else { NUMBERED.replace(&line, r"$1\$2").into_owned() }
}
