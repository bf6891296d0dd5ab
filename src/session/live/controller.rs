//! Noticing that a replay has the game's controller, and giving it back to a game in which none does.

use crate::game::{AttachedGame, PadManager};
use crate::memory::Medium;
use crate::patch::Steering;
use crate::session::workspace::Workspace;

/// Of one visit to a scene.
pub struct ControllerWatch {
    pads: Option<PadManager>,
    has_said_it_is_dead: bool,
}

impl ControllerWatch {
    /// Only a process is steered, and over a network the search would take many frames.
    pub fn of(game: &AttachedGame) -> Self {
        let pads = (game.ram.medium == Medium::Process).then(|| PadManager::find(game).ok()).flatten();
        Self { pads, has_said_it_is_dead: false }
    }

    /// Whether plumb64 had the controller just now. A state that was saved during a replay is mended.
    pub fn step(&mut self, workspace: &Workspace, game: &AttachedGame) -> bool {
        let is_taken = |pads: &PadManager| pads.count_before_taking(&game.ram).is_ok_and(|count| count.is_some());
        let Some(pads) = self.pads.filter(is_taken) else { return false };
        let may_write = !workspace.settings.read_only && !workspace.chosen_game_has_ended();
        let mended = workspace.journal().and_then(|journal| Steering::mend(game, pads, &journal, may_write));
        let words = match mended {
            Ok(false) => return true,
            Ok(true) if may_write => "and its controller works again".to_owned(),
            Ok(true) => "so its controller is dead; any command without --read-only mends that".to_owned(),
            Err(failure) => format!("so its controller is dead, and it could not be mended: {failure}"),
        };
        if !std::mem::replace(&mut self.has_said_it_is_dead, true) {
            workspace.note(format!("this state was saved during a replay, {words}"));
        }
        true
    }
}
