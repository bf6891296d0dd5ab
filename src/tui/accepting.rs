//! The key that puts a finding into the baseline.

use super::prompt::Question;
use super::state::{InputMode, State};
use super::tab::Tab;
use crate::check::{AcceptDocument, AcceptOptions};
use crate::collision::{Finding, FindingId};
use crate::session::Command;
use crate::text;
use tui_input::Input;

impl State {
    /// In the table of findings, the row under the cursor is meant even before the cursor has moved.
    pub(super) fn finding_meant(&self) -> Option<&Finding> {
        let chosen = if self.tab == Tab::Findings { self.tables[Tab::Findings].chosen() } else { self.finding };
        self.findings().get(chosen?)
    }

    pub(super) fn ask_for_a_reason(&mut self) {
        match self.finding_meant() {
            Some(finding) => {
                self.mode = InputMode::Prompt(Question::Reason(finding.rule, finding.listing.id), Input::default())
            }
            None => self.say_failure("Select a finding to accept; n selects the next."),
        }
    }

    pub(super) fn accept(&mut self, id: FindingId, reason: &str) -> Option<Command> {
        let options = AcceptOptions::new(&[id.to_string()], Some(reason), None);
        options.map_err(|why| self.say_failure(why.to_string())).ok().map(|options| Command::Accept(options, None))
    }

    pub(super) fn see_accepted(&mut self, document: AcceptDocument) {
        let Some(first) = document.accepted.first() else { return };
        let names = document.accepted.iter().map(|row| format!("{} {}", row.rule.name(), row.id));
        let words = format!("Accepted {} in {}", text::join(names, " and "), first.baseline);
        self.say(text::join(std::iter::once(words).chain(document.notes), "; "));
    }
}
