//! The keys that lead to a write: each opens a draft, or gives the session a command.

use super::draft::Draft;
use super::keys::KeyAction;
use super::state::{Asking, InputMode, State};
use crate::collision::queries::Touch;
use crate::collision::{Finding, Rule, centre};
use crate::patch::{Edit, warp};
use crate::session::{Command, EditCommand, EditOptions, WarpTarget};
use tui_input::Input;

impl State {
    pub(super) fn write(&self, edit: Edit) -> Option<Command> {
        let fingerprint = self.shown.as_ref()?.fingerprint().into();
        Some(Command::Edit(EditCommand::Previewed { edit, fingerprint }, EditOptions::default()))
    }

    /// Drops an edit in the making, whose triangle may be gone.
    pub(super) fn drop_draft(&mut self) {
        if matches!(self.mode, InputMode::Draft(_) | InputMode::Prompt(Asking::Normal(_), _)) {
            self.mode = InputMode::Normal;
        }
    }

    pub(super) fn change(&mut self, action: KeyAction) -> Option<Command> {
        // In a table, the row under the cursor is meant even before the cursor has moved.
        if !self.tab.is_picture()
            && self.selection.is_none()
            && !matches!(action, KeyAction::Undo | KeyAction::Redo | KeyAction::FixErrors)
        {
            self.select_row(self.tab);
        }
        let shown = self.shown.clone()?;
        let fixes_errors = action == KeyAction::FixErrors || (action == KeyAction::Fix && self.selection.is_none());
        let draft = match (action, self.target()) {
            (KeyAction::Undo, _) => {
                return Some(Command::Edit(EditCommand::Undo { all: false }, EditOptions::default()));
            }
            (KeyAction::Redo, _) => return Some(Command::Edit(EditCommand::Redo, EditOptions::default())),
            (KeyAction::KeepEdits, _) => {
                self.settings.keep_edits ^= true;
                return Some(Command::KeepEdits(self.settings.keep_edits));
            }
            (KeyAction::Warp, _) if self.settings.is_on_files => {
                let Some(corners) = self.selection.and_then(|i| shown.mesh().corners(i)) else {
                    return self.refuse("Select a floor to walk from.");
                };
                let [x, y, z] = centre(corners);
                return Some(Command::WalkFrom([x, y + 2.0, z]));
            }
            (KeyAction::Warp, _) => {
                let to = WarpTarget::Point(self.warp_point()?);
                return Some(Command::Warp { to, scene_id: Some(shown.live_scene_id()?) });
            }
            // The side pane is already showing what this does.
            _ if fixes_errors && self.shown_remedy().is_some() => return self.write(Edit::FixErrors),
            _ if fixes_errors && self.remedy.is_some() => Draft::new(&shown, Edit::FixErrors, 0, 0),
            _ if fixes_errors => {
                return self.refuse("There is no error that fix can mend. Select a triangle to recompute it.");
            }
            (_, None) => return self.refuse("Select a triangle first: click one, or press n."),
            (_, Some(Touch::Moving { .. })) => {
                return self.refuse("Moving collision cannot be edited: its actor rebuilds it every frame.");
            }
            (_, Some(Touch::Scene(i))) => {
                self.selection = Some(i);
                match action {
                    KeyAction::Flip => Draft::new(&shown, Edit::Flip(vec![i]), i, 0),
                    KeyAction::Tilt => Draft::tilt(&shown, i),
                    KeyAction::Nudge => Draft::nudge(&shown, i, 0),
                    KeyAction::Surface => {
                        Draft::new(&shown, Edit::Surface { triangles: vec![i], assignments: Vec::new() }, i, 0)
                    }
                    KeyAction::TypeNormal => {
                        self.mode = InputMode::Prompt(Asking::Normal(i), Input::default());
                        return None;
                    }
                    _ => Draft::new(&shown, Edit::Fix(vec![i]), i, 0),
                }
            }
        };
        self.mode = InputMode::Draft(draft.into());
        None
    }

    /// Asks for a name for where the player stands. He is put a unit above that, so that he is over the floor.
    pub(super) fn save_position(&mut self) {
        let Some([x, y, z]) = self.player().map(|player| player.position) else {
            return self.complain("The player was not found in this scene.");
        };
        let at = [x.round(), y.floor() + 1.0, z.round()].map(|coordinate| coordinate as i16);
        self.mode = InputMode::Prompt(Asking::Position(at), Input::default());
    }

    fn refuse<T>(&mut self, why: &str) -> Option<T> {
        self.complain(why);
        None
    }

    fn warp_point(&mut self) -> Option<[f32; 3]> {
        let finding = self.finding.and_then(|k| self.findings().get(k));
        let gap = finding.filter(|finding| finding.rule == Rule::Gap || finding.triangles.is_empty());
        let point = self
            .incident
            .map(|k| self.incidents[k].before)
            .or(finding.and_then(run_up))
            .or(gap.map(|finding| finding.position));
        if point.is_some() {
            return point;
        }
        let Some(triangle) = self.selection else {
            return self.refuse("Select a triangle, a finding or an incident to warp to.");
        };
        match warp::spot(&self.snapshot()?.checked.scene, triangle) {
            Ok(point) => Some(point),
            Err(why) => self.refuse(&why.to_string()),
        }
    }
}

/// The last point of a walked finding's route at which the player is still safe.
fn run_up(finding: &Finding) -> Option<[f32; 3]> {
    let unsafe_points = match finding.rule {
        Rule::Leak => 2,
        Rule::Clip => 1,
        _ => 0,
    };
    finding.route.iter().rev().nth(unsafe_points).or(finding.route.first()).copied()
}
