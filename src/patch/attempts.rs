//! Planning an edit again, because the game changed something under it or did not wait for it.

use crate::error::{Error, Kind};
use crate::game::Window;

const MOST_ATTEMPTS: usize = 5;

pub(super) struct Attempts {
    failed: usize,
    /// The best window that the next plan may count on.
    pub at_most: Window,
}

impl Attempts {
    pub fn new() -> Self {
        Self { failed: 0, at_most: Window::Held }
    }

    /// Counts the failure.
    pub fn go_on_after(&mut self, failure: &Error) -> bool {
        self.failed += 1;
        if failure.kind() == Kind::Busy {
            self.at_most = Window::MidUpdate;
        }
        self.failed < MOST_ATTEMPTS && matches!(failure.kind(), Kind::Changed | Kind::Busy)
    }
}
