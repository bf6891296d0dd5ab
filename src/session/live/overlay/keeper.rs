//! Keeping the overlay current while a session follows the game.

use super::claim::Claim;
use super::drawing::{self, Moment, OverlayDrawing};
use crate::check::Findings;
use crate::error::{Kind, Result};
use crate::game::overlay_block::{OverlayBlock, OverlayMode};
use crate::game::{AttachedGame, FrameStatus, GameSnapshot, Stamp};
use crate::patch::{Overlay, Removal};
use crate::render::ink::Colouring;
use crate::session::command::OverlayOptions;
use crate::session::documents::OverlayDocument;
use crate::session::event::Event;
use crate::session::workspace::Workspace;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A session that polls more often than this, for a watch or a recording, does not draw more often.
const EVERY: Duration = Duration::from_millis(80);
/// A poll that has just seen a new frame finds the game still for no longer than this.
const RUNNING_WITHIN: Duration = Duration::from_millis(10);
const RETIRED_EVERY: Duration = Duration::from_secs(2);
const AFTER_A_FAILURE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct OverlayKeeper {
    /// `None` while the overlay is off.
    options: Option<OverlayOptions>,
    selection: Option<usize>,
    /// The route that is being replayed.
    route: Vec<[f32; 3]>,
    /// It is drawn only for that, and the front end is told nothing of it.
    is_for_the_route: bool,
    claim: Option<Claim>,
    drawing: Option<OverlayDrawing>,
    due_at: Option<Instant>,
    told: Option<Result<OverlayDocument>>,
    /// While the overlay is off: the stamp, fingerprint and walk with which one that `--once` left was last compared.
    seen: Option<(Stamp, String, Arc<Findings>)>,
    /// When it last looked for the block of an overlay that any plumb64 has ended in a pause.
    looked_for_retired_at: Option<Instant>,
}

impl OverlayKeeper {
    pub fn is_on(&self) -> bool {
        self.is_drawing() && !self.is_for_the_route
    }

    pub fn is_drawing(&self) -> bool {
        self.options.is_some()
    }

    /// It is added to this session's overlay. A game that has no overlay gets one for it.
    pub fn show_route(&mut self, game: &AttachedGame, route: &[[f32; 3]]) {
        (self.route, self.due_at) = (route.to_vec(), None);
        if !self.is_drawing() && OverlayBlock::in_game(game).is_none_or(|block| block.retired_at.is_some()) {
            let triangles = OverlayOptions::USUAL_TRIANGLES;
            self.start(OverlayOptions { mode: OverlayMode::Faults, colouring: Colouring::default(), triangles });
            self.is_for_the_route = true;
        }
    }

    pub fn end_route(&mut self, workspace: &mut Workspace) {
        self.route.clear();
        if std::mem::take(&mut self.is_for_the_route)
            && let Err(failure) = self.stop(workspace)
        {
            workspace.note(format!("the route is still drawn in the game: {failure}"));
        }
    }

    /// It is drawn at the next poll that finds a scene.
    pub fn start(&mut self, options: OverlayOptions) {
        (self.options, self.due_at, self.told) = (Some(options), None, None);
    }

    pub fn follow_dashboard(&mut self, selection: Option<usize>, colouring: Colouring) {
        self.options = self.options.map(|options| OverlayOptions { colouring, ..options });
        (self.selection, self.due_at) = (selection, None);
    }

    /// Takes the overlay out of the game, unless it has gone with its scene or another plumb64 has it now.
    pub fn stop(&mut self, workspace: &mut Workspace) -> Result<OverlayDocument> {
        (self.options, self.drawing) = (None, None);
        let Some(claim) = self.claim.take().filter(Claim::holds) else { return Ok(drawing::removed(Removal::Freed)) };
        let removal = workspace.live_game().and_then(|game| match claim.is_for(&game.origin) {
            true => Overlay::of(&game, &workspace.journal()?)?.remove_if(|| claim.holds()),
            false => Ok(Removal::Freed),
        });
        match removal {
            Err(failure) if matches!(failure.kind(), Kind::NoScene | Kind::NoRom | Kind::NoEmulator | Kind::Lost) => {
                Ok(drawing::removed(Removal::Freed))
            }
            other => other.map(drawing::removed),
        }
    }

    pub fn step(
        &mut self,
        workspace: &Workspace,
        game: &AttachedGame,
        snapshot: &GameSnapshot,
        findings: &Arc<Findings>,
    ) {
        if snapshot.frame_status.entered {
            (self.drawing, self.due_at, self.told) = (None, None, None);
        }
        if workspace.chosen_game_has_ended() || self.due_at.is_some_and(|at| Instant::now() < at) {
            return;
        }
        let moment = Moment { snapshot, findings, selection: self.selection, route: &self.route.clone() };
        let Some(options) = self.options else {
            self.free_what_was_retired(workspace, game, snapshot);
            return self.redraw_what_was_left(workspace, game, &moment);
        };
        self.claim.take_if(|claim| !claim.is_for(&game.origin));
        if self.claim.take_if(|claim| !claim.holds()).is_some() {
            self.options = None;
            return workspace.tell(Event::OverlayTakenOver);
        }
        let drawn = self.draw(workspace, game, options, &moment);
        // The next poll sees the scene, the state or the other plumb64 that has come meanwhile.
        let is_taken_over = || self.claim.as_ref().is_some_and(|claim| !claim.holds());
        if drawn.as_ref().is_err_and(|failure| matches!(failure.kind(), Kind::NoScene | Kind::Lost) || is_taken_over())
        {
            return;
        }
        self.due_at = Some(Instant::now() + if drawn.is_ok() { EVERY } else { AFTER_A_FAILURE });
        if !self.is_for_the_route && self.told.as_ref() != Some(&drawn) {
            workspace.tell(Event::Overlay(self.told.insert(drawn).clone()));
        }
    }

    fn draw(
        &mut self,
        workspace: &Workspace,
        game: &AttachedGame,
        options: OverlayOptions,
        moment: &Moment,
    ) -> Result<OverlayDocument> {
        if self.claim.is_none() {
            self.claim = Some(Claim::take(&workspace.journal()?, &game.origin)?);
        }
        let drawing = match self.drawing.take() {
            Some(drawing) => drawing,
            None => OverlayDrawing::of(game, workspace.journal()?)?,
        };
        self.drawing.insert(drawing).draw(options, self.claim.as_ref(), moment)
    }

    fn free_what_was_retired(&mut self, workspace: &Workspace, game: &AttachedGame, snapshot: &GameSnapshot) {
        let FrameStatus { entered, still, .. } = snapshot.frame_status;
        let is_due = self.looked_for_retired_at.is_none_or(|at| at.elapsed() >= RETIRED_EVERY);
        if is_due && !entered && still < RUNNING_WITHIN {
            self.looked_for_retired_at = Some(Instant::now());
            workspace.free_retired_overlay(game);
        }
    }

    /// A session that edits keeps an overlay that `--once` left true to the collision, though not to the player.
    fn redraw_what_was_left(&mut self, workspace: &Workspace, game: &AttachedGame, moment: &Moment) {
        let (stamp, fingerprint) = (moment.snapshot.details.collision.stamp, &moment.snapshot.checked.fingerprint);
        let is_as_seen = self.seen.as_ref().is_some_and(|(old_stamp, old_fingerprint, findings)| {
            let has_same_list = Arc::ptr_eq(findings, moment.findings) || findings.listed == moment.findings.listed;
            *old_stamp == stamp && old_fingerprint == fingerprint && has_same_list
        });
        if is_as_seen || workspace.settings.read_only {
            return;
        }
        self.seen = Some((stamp, fingerprint.clone(), moment.findings.clone()));
        let Some(settings) = Overlay::left_in(game) else { return };
        let drawing = workspace.journal().and_then(|journal| OverlayDrawing::of(game, journal));
        let moment = Moment { selection: None, route: &[], ..*moment };
        if let Err(failure) = drawing.and_then(|mut drawing| drawing.draw(OverlayOptions::of(settings), None, &moment))
        {
            workspace.note(format!("the overlay could not be drawn again: {failure}"));
        }
    }
}
