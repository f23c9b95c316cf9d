//! Places each line among the others: the stretches of the page that it lies in, and the lines that are built like it.

use std::collections::BTreeMap;
use std::ops::Range;

use common::flow::{self, Line};
use kashsearch_sdk::Node;

/// A run of lines, by their indices.
pub type Stretch = Range<usize>;

/// The fewest lines in the small, middle and large box around a line.
const BOXES: [usize; 3] = [2, 8, 40];
/// How many lines on either side are near.
const NEAR: usize = 4;

/// The stretches that a line lies in or beside.
pub struct Surroundings {
    /// A small, a middle and a large element around it.
    pub boxes: [Stretch; 3],
    /// The largest element around it that lacks the headline, and the smallest that has it.
    branch: Stretch,
    trunk: Stretch,
    /// From the last heading to the next.
    pub section: Stretch,
    before: Stretch,
    after: Stretch,
    /// The code that it is a line of.
    pub listing: Option<Stretch>,
    /// The table with a header, or the list of single lines, that it is an entry of.
    pub series: Option<Stretch>,
}

impl Surroundings {
    /// Those that every line has.
    pub fn stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.boxes.iter().chain([&self.branch, &self.trunk, &self.section, &self.before, &self.after])
    }
}

/// Sums of one number for each line, over any stretch.
pub struct Sums(Vec<f64>);

impl Sums {
    pub fn new(values: impl Iterator<Item = f64>) -> Self {
        let totals = values.scan(0.0, |total, value| {
            *total += value;
            Some(*total)
        });
        Self([0.0].into_iter().chain(totals).collect())
    }

    pub fn of(&self, stretch: &Stretch) -> f64 {
        self.0[stretch.end] - self.0[stretch.start]
    }

    pub fn total(&self) -> f64 {
        self.0[self.0.len() - 1]
    }
}

/// The lines that have text in `element`.
pub fn stretch(lines: &[Line<'_>], element: Node<'_>) -> Stretch {
    let start = flow::position(lines, element);
    start..start + flow::within(lines, element).len()
}

/// The surroundings of each line. `anchor` is the line of the headline.
pub fn around(lines: &[Line<'_>], headings: &[usize], anchor: usize) -> Vec<Surroundings> {
    let mut open = Vec::<(Node<'_>, Stretch)>::new();
    let (mut all, mut kinds) = (Vec::new(), BTreeMap::new());
    for (index, line) in lines.iter().enumerate() {
        while open.pop_if(|(outer, _)| !outer.contains(line.start())).is_some() {}
        let innermost = open.last().map(|(outer, _)| *outer);
        let new = Vec::from_iter(line.start().ancestors().take_while(|outer| Some(*outer) != innermost));
        open.extend(new.into_iter().rev().map(|outer| (outer, stretch(lines, outer))));
        let smallest = |is_enough: &dyn Fn(&Stretch) -> bool| {
            open.iter().rev().map(|(_, it)| it).find(|it| is_enough(it)).cloned().unwrap_or(0..lines.len())
        };
        let boxes = BOXES.map(|least| smallest(&|it| it.len() >= least));
        let branch =
            open.iter().map(|(_, it)| it).find(|it| !it.contains(&anchor)).cloned().unwrap_or(index..index + 1);
        let next = headings.partition_point(|heading| *heading <= index);
        let section = headings[..next].last().map_or(0, |it| *it)..headings.get(next).map_or(lines.len(), |it| *it);
        let (before, after) = (index.saturating_sub(NEAR)..index, index + 1..lines.len().min(index + 1 + NEAR));
        let trunk = smallest(&|it| it.contains(&anchor));
        let listing = open.iter().find(|(outer, _)| outer.tag() == "pre").map(|(_, it)| it.clone());
        let series = open.iter().rfind(|(outer, _)| matches!(outer.tag(), "table" | "ul" | "ol"));
        let series = series.filter(|(outer, it)| *kinds.entry(outer.id()).or_insert_with(|| is_series(*outer, it)));
        let series = series.map(|(_, it)| it.clone());
        all.push(Surroundings { boxes, branch, trunk, section, before, after, listing, series });
    }
    all
}

fn is_series(element: Node<'_>, lines: &Stretch) -> bool {
    match element.tag() {
        "table" => element.descendants().any(|inner| inner.tag() == "th"),
        _ => lines.len() <= 2 * element.children().filter(|child| child.tag() == "li").count(),
    }
}

/// For each of `keys`, a number from 0 that it shares with the equal ones.
pub fn classes(keys: impl Iterator<Item = impl Ord>) -> Vec<usize> {
    let mut numbers = BTreeMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}

/// For each line, the sum of `value` over the lines of its class.
pub fn class_sums(classes: &[usize], value: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; classes.len()];
    classes.iter().enumerate().for_each(|(line, class)| sums[*class] += value(line));
    classes.iter().map(|class| sums[*class]).collect()
}
