//! The progress bar of a long command. It draws on stderr, and only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Progress;

/// It appears with the first update, and is gone once it is dropped.
pub(super) struct Bar(ProgressBar);

impl Bar {
    pub(super) fn new() -> Self {
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }

    pub(super) fn show(&self, Progress { done, total, message }: Progress) {
        let template = if total.is_some() { "{bar:20} {elapsed} {wide_msg}" } else { "{spinner} {elapsed} {wide_msg}" };
        self.0.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        self.0.set_length(total.unwrap_or(done) as u64);
        self.0.set_position(done as u64);
        self.0.set_message(message);
        self.0.enable_steady_tick(Duration::from_millis(100));
    }
}
