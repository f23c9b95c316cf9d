//! Measures how much a line is like an article's prose.

use std::ops::Range;

use kashsearch_sdk::Node;

use crate::flow::Line;
use crate::terms::is_unspaced;

/// Paragraphs in document order, of which those in any element are found at once.
pub struct Paragraphs<'l, 'a> {
    pub all: Vec<Paragraph<'l, 'a>>,
    /// For each node id, how many paragraphs begin before it.
    counts: Vec<usize>,
    /// For each count, the weight of that many.
    weights: Vec<f64>,
}

impl<'l, 'a> Paragraphs<'l, 'a> {
    pub fn new(lines: impl Iterator<Item = &'l Line<'a>>) -> Self {
        let all = Vec::from_iter(lines.map(Paragraph::new));
        let (mut counts, mut weights) = (Vec::new(), vec![0.0]);
        for (index, paragraph) in all.iter().enumerate() {
            counts.resize(paragraph.line.start().id() as usize + 1, index);
            weights.push(weights[index] + paragraph.weight());
        }
        Self { all, counts, weights }
    }

    /// Those that begin in `element`.
    pub fn within(&self, element: Node<'_>) -> &[Paragraph<'l, 'a>] {
        &self.all[self.range(element)]
    }

    /// The weight of those that begin in `element`.
    pub fn weight(&self, element: Node<'_>) -> f64 {
        let Range { start, end } = self.range(element);
        self.weights[end] - self.weights[start]
    }

    fn range(&self, element: Node<'_>) -> Range<usize> {
        let count = |id: usize| self.counts.get(id).copied().unwrap_or(self.all.len());
        let first = element.id() as usize;
        count(first)..count(first + 1 + element.descendants().len())
    }
}

pub struct Paragraph<'l, 'a> {
    pub line: &'l Line<'a>,
    /// Its length in letters, of which one in a script like Chinese counts as three.
    pub length: usize,
    /// The share of that in links.
    pub linked: f64,
}

impl<'l, 'a> Paragraph<'l, 'a> {
    pub fn new(line: &'l Line<'a>) -> Self {
        let total = length(&line.text);
        // An address that is written out is part of the text.
        let links = line.runs.iter().filter(|run| run.link.is_some() && !is_address(run.text));
        let linked = links.map(|run| length(run.text)).sum::<usize>() as f64 / total.max(1) as f64;
        Self { line, length: total, linked }
    }

    /// How much it speaks for the element that holds it being the article.
    pub fn weight(&self) -> f64 {
        let own = self.length as f64 * (1.0 - self.linked);
        if self.is_heading() || self.linked > 0.6 { 0.0 } else { (own - 20.0).clamp(0.0, 600.0) }
    }

    /// Whether it is a sentence or more.
    pub fn is_prose(&self) -> bool {
        let text = self.line.text.trim_end_matches(['"', '”', '’', '\'', ')', '»', '」']);
        let is_finished = text.ends_with(['.', '!', '?', '…', ':', '。', '！', '？', '।', '؟']);
        !self.is_heading() && self.linked < 0.8 && (self.length >= 100 || (is_finished && self.length >= 25))
    }

    /// Whether `summary` quotes its beginning.
    pub fn is_summarised_by(&self, summary: &str) -> bool {
        let text = &self.line.text;
        self.linked < 0.5 && text.len() >= 40 && summary.contains(&text[..text.floor_char_boundary(40)])
    }

    /// The size of most of its text.
    pub fn font_size(&self) -> f64 {
        let longest = self.line.runs.iter().max_by_key(|run| run.text.len());
        longest.and_then(|run| run.node.font_size()).unwrap_or_default()
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.line.block.tag(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
    }
}

fn length(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| if is_unspaced(c) { 3 } else { 1 }).sum()
}

fn is_address(text: &str) -> bool {
    ["http", "www.", "pic."].iter().any(|start| text.trim_start().starts_with(start))
}
