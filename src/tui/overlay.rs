//! The overlay in the game's window, as the dashboard steers it.

use super::state::State;
use crate::game::overlay_block::OverlayMode;
use crate::session::documents::OverlayDocument;
use crate::session::{Command, OverlayCommand, OverlayOptions};
use crate::text;

impl State {
    /// Goes on to the next mode, and after the last turns the overlay off.
    pub(super) fn next_overlay(&mut self) -> Command {
        self.settings.overlay = match self.settings.overlay {
            None => Some(OverlayMode::All),
            Some(OverlayMode::All) => Some(OverlayMode::Faults),
            Some(OverlayMode::Faults) => Some(OverlayMode::Changes),
            Some(OverlayMode::Changes) => Some(OverlayMode::Solid),
            Some(OverlayMode::Solid) => None,
        };
        self.overlay = None;
        let triangles = self.settings.overlay_triangles.unwrap_or(OverlayOptions::USUAL_TRIANGLES);
        Command::Overlay(match self.settings.overlay {
            Some(mode) => OverlayCommand::Keep(OverlayOptions { mode, colouring: self.colouring, triangles }),
            None => OverlayCommand::Off { output: None },
        })
    }

    /// The first word on a mode goes to the status line. Later ones, as after each edit, would hide what matters more.
    pub(super) fn see_overlay(&mut self, overlay: OverlayDocument) {
        let Some(mode) = overlay.mode.filter(|&mode| Some(mode) == self.settings.overlay) else { return };
        if self.overlay.as_ref().is_none_or(|old| old.notes != overlay.notes) {
            let drawn =
                format!("Overlay {}: {} in the game's window", mode.name(), text::count(overlay.triangles, "triangle"));
            let left_out = (overlay.left_out > 0).then(|| format!("{} further away are left out", overlay.left_out));
            self.say(text::join([drawn].into_iter().chain(left_out).chain(overlay.notes.clone()), "; ") + ".");
        }
        self.overlay = Some(overlay);
    }

    /// The command that tells the overlay of a new selection or colouring, once.
    pub(super) fn command_for_overlay(&mut self) -> Option<Command> {
        let now = (self.selection, self.colouring);
        let has_changed = self.settings.overlay.is_some() && self.told_overlay.replace(now) != Some(now);
        has_changed.then_some(Command::Overlay(OverlayCommand::Follow {
            selection: self.selection,
            colouring: self.colouring,
        }))
    }

    pub(super) fn overlay_badge(&self) -> Option<String> {
        let left_out = self.overlay.as_ref().map(|overlay| overlay.left_out).filter(|&count| count > 0);
        let left_out = left_out.map(|count| format!(" -{count}")).unwrap_or_default();
        Some(format!("OVERLAY {}{left_out}", self.settings.overlay?.name()))
    }
}
