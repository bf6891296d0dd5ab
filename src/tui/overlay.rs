//! The overlay in the game's window, as the dashboard steers it.

use crate::game::overlay_block::OverlayMode;
use crate::render::ink::Colouring;
use crate::session::documents::OverlayDocument;
use crate::session::{Command, OverlayCommand, OverlayOptions};
use crate::text;

#[derive(Default)]
pub struct OverlayControl {
    pub mode: Option<OverlayMode>,
    /// The most triangles that it draws.
    triangles: usize,
    /// What the game's window shows.
    drawn: Option<OverlayDocument>,
    /// The selection and the colouring that the session knows of.
    told: Option<(Option<usize>, Colouring)>,
}

impl OverlayControl {
    pub fn new(mode: Option<OverlayMode>, triangles: Option<usize>) -> Self {
        Self { mode, triangles: triangles.unwrap_or(OverlayOptions::USUAL_TRIANGLES), ..Self::default() }
    }

    /// Goes on to the next mode, and after the last turns the overlay off.
    pub fn next_mode(&mut self, colouring: Colouring) -> Command {
        self.mode = match self.mode {
            None => Some(OverlayMode::All),
            Some(OverlayMode::All) => Some(OverlayMode::Faults),
            Some(OverlayMode::Faults) => Some(OverlayMode::Changes),
            Some(OverlayMode::Changes) => Some(OverlayMode::Solid),
            Some(OverlayMode::Solid) => None,
        };
        self.drawn = None;
        Command::Overlay(match self.mode {
            Some(mode) => OverlayCommand::Keep(OverlayOptions { mode, colouring, triangles: self.triangles }),
            None => OverlayCommand::Off { output: None },
        })
    }

    /// Returns words for the status line on a mode's first drawing. Later ones would hide what matters more.
    pub fn see(&mut self, overlay: OverlayDocument) -> Option<String> {
        let mode = overlay.mode.filter(|&mode| Some(mode) == self.mode)?;
        let before = self.drawn.replace(overlay.clone());
        if before.is_some_and(|before| before.notes == overlay.notes) {
            return None;
        }
        let drawn =
            format!("Overlay {}: {} in the game's window", mode.name(), text::count(overlay.triangles, "triangle"));
        let left_out = (overlay.left_out > 0).then(|| format!("{} further away are left out", overlay.left_out));
        Some(text::join([drawn].into_iter().chain(left_out).chain(overlay.notes), "; ") + ".")
    }

    /// The command that tells the overlay of a new selection or colouring, once.
    pub fn follow(&mut self, selection: Option<usize>, colouring: Colouring) -> Option<Command> {
        let now = (selection, colouring);
        let has_changed = self.mode.is_some() && self.told.replace(now) != Some(now);
        has_changed.then_some(Command::Overlay(OverlayCommand::Follow { selection, colouring }))
    }

    pub fn badge(&self) -> Option<String> {
        let left_out = self.drawn.as_ref().map(|overlay| overlay.left_out).filter(|&count| count > 0);
        let left_out = left_out.map(|count| format!(" -{count}")).unwrap_or_default();
        Some(format!("OVERLAY {}{left_out}", self.mode?.name()))
    }
}
