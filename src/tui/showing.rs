//! The keys that have Link replay a finding, and that mend it.

use super::editing::{Draft, EditedMesh};
use super::state::{InputMode, State};
use crate::check::{Interrupt, Progress};
use crate::collision::{FindingId, Rule};
use crate::session::documents::EditDocument;
use crate::session::replays::ReplayDocument;
use crate::session::{Command, EditOptions, FindingChoice, Verdict};
use crate::text;

/// The last replay, or search for a mend.
#[derive(Default)]
pub struct LongCommand {
    /// While the session is at it.
    pub badge: Option<&'static str>,
    interrupt: Interrupt,
}

/// The dashboard may end at any time, and Link is then put back.
impl Drop for LongCommand {
    fn drop(&mut self) {
        self.interrupt.request();
    }
}

impl State {
    fn begin(&mut self, badge: &'static str, words: &str) -> Option<FindingChoice> {
        if self.long_command.badge.is_some() {
            self.say_failure("The last one is not done yet; Esc stops it.");
            return None;
        }
        let id: Option<FindingId> = self.finding_meant().map(|finding| finding.listing.id);
        let interrupt = Interrupt::default();
        self.long_command = LongCommand { badge: Some(badge), interrupt: interrupt.clone() };
        self.say(format!(
            "{words} {}; Esc stops.",
            id.map_or("every leak and clip".into(), |id| format!("finding {id}"))
        ));
        Some(FindingChoice { ids: Vec::from_iter(id.map(|id| id.to_string())), interrupt, ..FindingChoice::default() })
    }

    /// With no finding selected, also those that have been mended.
    pub(super) fn replay(&mut self) -> Option<Command> {
        if self.finding_meant().is_some_and(|finding| !matches!(finding.rule, Rule::Leak | Rule::Clip)) {
            self.say_failure("Link replays only a leak or a clip. With no finding selected, y plays them all.");
            return None;
        }
        self.begin("REPLAY", "Link replays").map(|choice| Command::Replay(choice, None))
    }

    pub(super) fn ask_for_a_mend(&mut self) -> Option<Command> {
        let choice = self.begin("MENDING", "Looking for a mend of")?;
        Some(Command::Mend(choice, EditOptions { dry_run: true, output: None }))
    }

    /// `false` if there is none.
    pub(super) fn stop_long_command(&mut self) -> bool {
        self.long_command.interrupt.request();
        self.long_command.badge.is_some()
    }

    pub(super) fn see_progress(&mut self, progress: Progress) {
        if let Progress::Replaying { done, total } | Progress::Mending { done, total } = progress
            && (1..total).contains(&done)
        {
            self.say(format!("At finding {} of {total}; Esc stops.", done + 1));
        }
    }

    pub(super) fn see_replay(&mut self, document: ReplayDocument) {
        let summary = match document.replays.len() {
            0 => Some("This scene has no leak or clip to replay".to_owned()),
            1 => None,
            _ => Some(document.summary()),
        };
        // What has happened comes first, as the status line may cut off the end.
        let (happened, others): (Vec<_>, Vec<_>) =
            document.replays.iter().partition(|row| row.verdict == Verdict::Happened);
        let rows = happened.iter().chain(&others).map(|row| format!("The {} {}", row.finding, row.words()));
        let words = text::join(summary.into_iter().chain(rows).chain(document.notes.clone()), ". ") + ".";
        if happened.is_empty() { self.say(words) } else { self.say_failure(words) }
    }

    /// It is drawn as it would be, and Enter writes it.
    pub(super) fn see_mends(&mut self, edit: EditDocument) {
        let (Some(mends), Some(shown)) = (edit.mend, self.shown.clone()) else { return };
        let refused = mends.not_mended.iter().map(|row| format!("The {} was not mended: {}", row.finding, row.reason));
        let sentences: Vec<String> = refused.chain(edit.notes).map(|sentence| sentence + ".").collect();
        if mends.mended.is_empty() {
            return self.say_failure(if sentences.is_empty() {
                "There is nothing to mend.".into()
            } else {
                sentences.join(" ")
            });
        }
        self.say(sentences.join(" "));
        self.look_at(mends.mended[0].finding.position);
        let rows = mends.mended.iter().map(|row| [row.finding.to_string(), row.words()]).collect();
        self.mode = InputMode::Draft(Box::new(Draft {
            mends: rows,
            ..Draft::new(EditedMesh::scene(&shown), mends.edit, 0, 0)
        }));
    }
}
