//! The progress bar on standard error, which only a terminal gets.

use super::output;
use crate::session::ProgressUnit;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::cell::RefCell;
use std::io::IsTerminal;

/// The bar is cleared when this is dropped.
#[derive(Default)]
pub struct Progress {
    bar: RefCell<Option<ProgressBar>>,
}

impl Progress {
    pub fn show(&self, done: usize, total: usize, unit: ProgressUnit) {
        const SCENES_A_LINE: usize = 20;
        if !std::io::stderr().is_terminal() {
            if unit == ProgressUnit::Scenes && (done == total || done.is_multiple_of(SCENES_A_LINE)) {
                output::to_stderr(&format!("checked {done} of {total} scenes"));
            }
            return;
        }
        let mut bar = self.bar.borrow_mut();
        if done == total {
            *bar = None;
        } else {
            bar.get_or_insert_with(|| new_bar(total, unit)).set_position(done as u64);
        }
    }

    /// Among several files or scenes the places are shown after their bar, and otherwise on their own.
    pub fn show_walk(&self, places: Option<usize>) {
        let mut bar = self.bar.borrow_mut();
        match places {
            Some(places) if std::io::stderr().is_terminal() => {
                let spinner = || ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
                bar.get_or_insert_with(spinner).set_message(format!("walked to {places} places"));
            }
            _ => drop(bar.take_if(|bar| bar.length().is_none())),
        }
    }
}

fn new_bar(total: usize, unit: ProgressUnit) -> ProgressBar {
    let noun = match unit {
        ProgressUnit::Files => "files",
        ProgressUnit::Scenes => "scenes",
    };
    let style = ProgressStyle::with_template("checking [{bar:24}] {pos} of {len} {prefix}  {msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(total as u64).with_style(style).with_prefix(noun).with_finish(ProgressFinish::AndClear)
}
