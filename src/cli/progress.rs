//! The progress bar on standard error, which only a terminal gets.

use super::output;
use crate::check::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::cell::RefCell;
use std::io::IsTerminal;

/// The bar is cleared when this is dropped.
#[derive(Default)]
pub struct ProgressLine {
    bar: RefCell<Option<ProgressBar>>,
}

impl ProgressLine {
    pub fn show(&self, progress: Progress) {
        const SCENES_A_LINE: usize = 20;
        let is_terminal = std::io::stderr().is_terminal();
        match progress {
            Progress::Files { done, total } if is_terminal => self.show_count("checking", done, total, "files"),
            Progress::Scenes { done, total } if is_terminal => self.show_count("checking", done, total, "scenes"),
            Progress::Scenes { done, total } if done == total || done.is_multiple_of(SCENES_A_LINE) => {
                output::to_stderr(&format!("checked {done} of {total} scenes"));
            }
            Progress::Mending { done, total } if is_terminal => self.show_count("mending", done, total, "findings"),
            Progress::Replaying { done, total } if is_terminal => self.show_count("replaying", done, total, "findings"),
            Progress::Walking { places } if is_terminal => self.show_walk(places),
            Progress::WalkEnded => drop(self.bar.borrow_mut().take_if(|bar| bar.length().is_none())),
            _ => {}
        }
    }

    fn show_count(&self, verb: &str, done: usize, total: usize, noun: &'static str) {
        let mut bar = self.bar.borrow_mut();
        if done == total {
            *bar = None;
        } else {
            bar.get_or_insert_with(|| new_bar(verb, total, noun)).set_position(done as u64);
        }
    }

    /// Among several files or scenes the places are shown after their bar, and otherwise on their own.
    fn show_walk(&self, places: usize) {
        let spinner = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        self.bar.borrow_mut().get_or_insert_with(spinner).set_message(format!("walked to {places} places"));
    }
}

fn new_bar(verb: &str, total: usize, noun: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{verb} [{{bar:24}}] {{pos}} of {{len}} {{prefix}}  {{msg}}"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(total as u64).with_style(style).with_prefix(noun).with_finish(ProgressFinish::AndClear)
}
