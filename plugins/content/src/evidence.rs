//! Measures each line of a page: its own text, its markup, its neighbours and the page as a whole.
//!
//! The trees know a measure by its place in the row, so they have to be fitted anew after any change here.

use common::article::{self, Paragraph};
use common::declared::Declared;
use common::flow::{self, Line};
use common::headline;
use common::terms::Terms;
use kashsearch_sdk::{Node, Page, Rect, Result};

use crate::markup::{self, Context};
use crate::outline::{self, Stretch, Sums, Surroundings, class_sums, classes};
use crate::traits::{self, ARTICLE, LINKED, PRICE, PROSE, Traits};

/// The schema.org types that tell what kind of page it is.
const PAGE_KINDS: [&[&str]; 4] = [
    &["Article", "BlogPosting"],
    &["Product", "ProductGroup"],
    &["DiscussionForumPosting", "QAPage", "Question"],
    &["CollectionPage", "ItemList"],
];
/// How the headings of sections about other things begin.
static ELSEWHERE: Terms = Terms::new(
    "related, recommended, more from, more on, you may, you might, also, similar, popular, trending, latest, recent*, \
     read next, read more, customers, about the author, leave a, comments, share, subscribe, newsletter, follow",
);

/// What a page's lines are judged by. Each list has an entry for each line.
pub struct Evidence {
    pub rows: Vec<Vec<f32>>,
    /// Its letters.
    pub lengths: Vec<f64>,
    pub surroundings: Vec<Surroundings>,
    /// Its class among the lines that are built alike.
    pub kin: Vec<usize>,
    /// Its class among the lines that have its text.
    pub twins: Vec<usize>,
    /// Whether the `article` extractor would give it.
    pub in_article: Vec<bool>,
    /// The lines of the headline.
    pub headline: Stretch,
}

/// The evidence on `lines`, of which there is at least one.
pub fn gather<'a>(page: &'a Page, lines: &[Line<'a>]) -> Result<Evidence> {
    let declared = Declared::read(page)?;
    let headline = headline::find(page, &declared, &[])?.map(|headline| headline.node);
    let summary = declared.meta(&["og:description", "description"]);
    let mut in_article = vec![false; lines.len()];
    for line in article::body(page, lines, headline, summary.as_deref()).unwrap_or_default() {
        in_article[flow::position(lines, line.start())] = true;
    }
    let topic = format!("{} {}", page.title(), summary.unwrap_or_default());
    let survey = Survey::new(lines, headline, &in_article, &topic);

    let of_page = [PAGE_KINDS.map(|kinds| f64::from(!declared.things(kinds).is_empty())), survey.whole()].concat();
    let row = |line: usize| {
        let own = traits::look(&survey.paragraphs[line]).into_iter().chain(survey.traits[line]);
        let placed = survey.place(line).into_iter().chain(survey.company(line)).chain(survey.names(line));
        own.chain(of_page.iter().copied()).chain(placed).map(|measure| measure as f32).collect()
    };
    let rows = (0..lines.len()).map(row).collect();
    let headline = headline.map(|headline| outline::stretch(lines, headline)).unwrap_or_default();
    let Survey { lengths, surroundings, kin, twins, .. } = survey;
    Ok(Evidence { rows, lengths, surroundings, kin, twins, in_article, headline })
}

/// What is worked out once for a page, so that each measure of a line takes constant time.
struct Survey<'l, 'a> {
    lines: &'l [Line<'a>],
    paragraphs: Vec<Paragraph<'l, 'a>>,
    contexts: Vec<Context<'a>>,
    surroundings: Vec<Surroundings>,
    traits: Vec<Traits>,
    lengths: Vec<f64>,
    kin: Vec<usize>,
    twins: Vec<usize>,
    /// Whether an earlier line has the same text.
    is_repeat: Vec<bool>,
    letters: Sums,
    /// The letters that have each trait.
    by_trait: Traits<Sums>,
    /// The lines, the letters, and the letters of each trait in each line's kin.
    of_kin: (Vec<f64>, Vec<f64>, Traits<Vec<f64>>),
    headline: Option<Rect>,
    /// The line of the headline, or else the first of the article.
    anchor: usize,
    /// The first and last line of the article.
    body: (usize, usize),
    usual_size: f64,
}

impl<'l, 'a> Survey<'l, 'a> {
    fn new(lines: &'l [Line<'a>], headline: Option<Node<'a>>, in_article: &[bool], topic: &str) -> Self {
        let (all, paragraphs) = (0..lines.len(), Vec::from_iter(lines.iter().map(Paragraph::new)));
        let lengths = Vec::from_iter(paragraphs.iter().map(|it| it.length.max(1) as f64));
        let mut article = all.clone().filter(|line| in_article[*line]);
        let body = (article.clone().next().unwrap_or(0), article.next_back().unwrap_or(0));
        let anchor = headline.map_or(body.0, |headline| flow::position(lines, headline).min(lines.len() - 1));
        let headings = Vec::from_iter(all.clone().filter(|line| paragraphs[*line].is_heading()));
        let contexts = markup::contexts(lines);
        let kin = classes(contexts.iter().map(|context| context.path));
        let twins = classes(lines.iter().map(|line| &line.text));
        let traits = traits::of(&paragraphs, in_article, &class_sums(&twins, |_| 1.0), topic);
        let with_trait = |at: usize, line: usize| traits[line][at] * lengths[line];
        let mut sizes = Vec::from_iter(paragraphs.iter().filter(|it| it.is_prose()).map(Paragraph::font_size));
        sizes.sort_by(f64::total_cmp);
        let mut seen = vec![false; lines.len()];
        Self {
            lines,
            surroundings: outline::around(lines, &headings, anchor),
            is_repeat: twins.iter().map(|twin| std::mem::replace(&mut seen[*twin], true)).collect(),
            letters: Sums::new(lengths.iter().copied()),
            by_trait: std::array::from_fn(|at| Sums::new(all.clone().map(|line| with_trait(at, line)))),
            of_kin: (
                class_sums(&kin, |_| 1.0),
                class_sums(&kin, |line| lengths[line]),
                std::array::from_fn(|at| class_sums(&kin, |line| with_trait(at, line))),
            ),
            headline: headline.map(Node::rect),
            usual_size: sizes.get(sizes.len() / 2).map_or(16.0, |size| size.max(1.0)),
            paragraphs,
            contexts,
            traits,
            lengths,
            kin,
            twins,
            anchor,
            body,
        }
    }

    /// The share of all letters that lie in `stretch`.
    fn share(&self, stretch: &Stretch) -> f64 {
        self.letters.of(stretch) / self.letters.total()
    }

    /// The share of all prose that does.
    fn prose_share(&self, stretch: &Stretch) -> f64 {
        self.by_trait[PROSE].of(stretch) / self.by_trait[PROSE].total().max(1.0)
    }

    /// How much of the page is an article, prose and prices.
    fn whole(&self) -> [f64; 4] {
        let [article, prose, prices] = [ARTICLE, PROSE, PRICE].map(|at| self.by_trait[at].total());
        [article / prose.max(1.0), article, prose / self.letters.total(), prices / self.letters.total()]
    }

    /// How a line stands to the headline, the article and the rest of the page.
    fn place(&self, line: usize) -> [f64; 11] {
        let (anchor, heading) = (self.anchor, &self.lines[self.surroundings[line].section.start].text);
        let (between, side) = (anchor.min(line)..anchor.max(line), if line < anchor { -1.0 } else { 1.0 });
        [
            self.paragraphs[line].font_size() / self.usual_size,
            f64::from(self.is_repeat[line]),
            f64::from(heading.len() < 80 && ELSEWHERE.begin(heading)),
            self.headline.map_or(1.0, |headline| overlap(headline, self.lines[line].block.rect())),
            line as f64 - anchor as f64,
            side * self.by_trait[PROSE].of(&between),
            side * self.by_trait[LINKED].of(&between),
            self.prose_share(&(0..line)),
            self.share(&(0..line)),
            line as f64 - line.clamp(self.body.0, self.body.1) as f64,
            self.contexts[line].depth as f64 - self.contexts[anchor].depth as f64,
        ]
    }

    /// The size and the mean traits of a line's kin, and of each stretch around it.
    fn company(&self, line: usize) -> Vec<f64> {
        let (count, letters) = (self.of_kin.0[line], self.of_kin.1[line]);
        let mut measures = vec![count, letters / self.letters.total(), letters / count];
        measures.extend(self.of_kin.2.iter().map(|sums| sums[line] / letters));
        for stretch in self.surroundings[line].stretches() {
            let letters = self.letters.of(stretch).max(1.0);
            measures.extend([letters / stretch.len().max(1) as f64, self.share(stretch), self.prose_share(stretch)]);
            measures.extend(self.by_trait.iter().map(|sums| sums.of(stretch) / letters));
        }
        measures
    }

    /// How much each kind of element around a line says of it: less the more of the page it holds. One that also holds
    /// the headline counts below zero, since `with-sidebar` there is no sidebar.
    fn names(&self, line: usize) -> impl Iterator<Item = f64> {
        self.contexts[line].nearest.into_iter().map(|element| {
            let Some(stretch) = element.map(|element| outline::stretch(self.lines, element)) else { return 0.0 };
            (1.01 - self.share(&stretch)) * if stretch.contains(&self.anchor) { -1.0 } else { 1.0 }
        })
    }
}

/// The share of the narrower box that lies in the other's column.
fn overlap(one: Rect, other: Rect) -> f64 {
    (one.right().min(other.right()) - one.x.max(other.x)).max(0.0) / one.width.min(other.width).max(1.0)
}
