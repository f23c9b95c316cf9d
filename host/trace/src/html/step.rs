//! One step on the page: its words beside its pictures.

use kashsearch_page::geometry::Rect;
use kashsearch_report::log::Entry;
use kashsearch_text::count;
use maud::{Markup, html};

use super::class;
use crate::{Picture, Step, StepStatus, duration};

/// How many of a step's problems are in plain sight. The rest are among its requests and messages.
const MAX_PROBLEMS: usize = 3;
/// A longer reply is folded away.
const MAX_OPEN_REPLY: usize = 400;

pub(super) fn render(step: &Step, number: usize, id: &str) -> Markup {
    let is_notable = matches!(step.status, StepStatus::Failed | StepStatus::Healed | StepStatus::Skipped);
    let has_several = step.pictures.len() > 1;
    html! {
        article.step.(class(&step.status)).several[has_several] id=(id) {
            span.number { (number) }
            .words {
                h3 {
                    span { (step.what) }
                    @if is_notable { span.badge { (class(&step.status)) } }
                    @if step.ms > 0 { small { (duration(step.ms)) } }
                }
                @if !step.url.is_empty() { p.address { (step.url) } }
                @if !step.error.is_empty() { p.error { (step.error) } }
                @for remark in &step.remarks { p.remark { (remark) } }
                @for problem in step.problems().iter().take(MAX_PROBLEMS) { p.problem { (problem) } }
                @if !step.reply.is_empty() {
                    details open[step.reply.len() <= MAX_OPEN_REPLY] { summary { "Reply" } pre { (step.reply) } }
                }
                (log(&step.log))
            }
            @if !step.pictures.is_empty() {
                .pictures { @for picture in &step.pictures { (figure(picture, has_several)) } }
            }
        }
    }
}

/// The requests, without the pictures, scripts and styles that loaded well, and the console.
fn log(entries: &[Entry]) -> Markup {
    let requests =
        entries.iter().filter(|it| it.request().is_some_and(|request| request.is_data || request.has_failed));
    let messages = entries.iter().filter(|it| it.request().is_none());
    html! {
        @for (entries, noun) in [(Vec::from_iter(requests), "request"), (Vec::from_iter(messages), "console message")] {
            @if !entries.is_empty() {
                details {
                    summary { (count(entries.len(), noun)) }
                    table { @for entry in entries { tr.fault[entry.is_fault()] { (cells(entry)) } } }
                }
            }
        }
    }
}

fn cells(entry: &Entry) -> Markup {
    match entry {
        Entry::Request(it) => html! { th { (it.method) } td { (it.address) } th { (it.outcome) } },
        Entry::Console { level, text } => html! { th { (level) } td { (text) } },
    }
}

/// Ticking its hidden box enlarges it, which takes no script.
fn figure(picture: &Picture, has_caption: bool) -> Markup {
    let caption = if picture.caption.is_empty() { "afterwards" } else { &picture.caption };
    html! {
        figure style={ "--ratio:" (picture.screen.width) "/" (picture.screen.height) } {
            label {
                input type="checkbox" aria-label="Enlarge the picture";
                span.screen {
                    img src={ "data:image/webp;base64," (picture.data) } alt={ "The screen: " (caption) };
                    @for outline in outlines(picture) { i style=(outline) {} }
                }
            }
            @if has_caption { figcaption { (caption) } }
        }
    }
}

/// The CSS that lays an outline over each target of `picture`, at whatever size that is shown.
fn outlines(Picture { screen, targets, .. }: &Picture) -> Vec<String> {
    let share = |length: i32, whole: i32| f64::from(length) * 100.0 / f64::from(whole);
    let place = |Rect { x, y, width, height }| {
        let (left, top) = (share(x - screen.x, screen.width), share(y - screen.y, screen.height));
        let (width, height) = (share(width, screen.width), share(height, screen.height));
        format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
    };
    targets.iter().map(|target| target.intersection(*screen)).filter(|shown| !shown.is_empty()).map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_is_placed_within_the_scrolled_screen() {
        let rect = |x, y, width, height| Rect { x, y, width, height };
        let targets = vec![rect(100, 950, 50, 100), rect(0, 0, 10, 10)];
        let picture = Picture { screen: rect(0, 1000, 200, 500), targets, ..Picture::default() };
        assert_eq!(outlines(&picture), ["left:50.00%;top:0.00%;width:25.00%;height:10.00%"]);
    }
}
