//! `overlay --once` and `overlay off`, and drawing again what `--once` has left.

use super::claim::Claim;
use super::drawing::{self, Moment, OverlayDrawing};
use crate::Result;
use crate::check::{self, Findings, Interrupt, WalkOptions, WalkStatus};
use crate::game::overlay_block::OverlayMode;
use crate::game::{AttachedGame, GameSnapshot};
use crate::level::Scene;
use crate::memory::Medium;
use crate::patch::Overlay;
use crate::session::command::OverlayOptions;
use crate::session::documents::OverlayDocument;
use crate::session::source::start_at;
use crate::session::workspace::Workspace;
use std::sync::Arc;

pub fn draw_and_leave(workspace: &Workspace, game: &AttachedGame, options: OverlayOptions) -> Result<OverlayDocument> {
    let snapshot = GameSnapshot::read(game, &workspace.profiles)?;
    let (mut status, filter) = (WalkStatus::Off, workspace.filter());
    if options.mode == OverlayMode::Faults && !filter.is_never_played(&snapshot.checked.scene) {
        let scene = Scene { moving: snapshot.pools.moving.clone(), ..snapshot.checked.scene.clone() };
        let options = WalkOptions { player: snapshot.player.map(start_at), ..WalkOptions::default() };
        status = check::walk(&scene, &filter.project, options, &Interrupt::default(), &|_| {})?;
    }
    let findings = Arc::new(Findings::of_checked(&snapshot.checked, status, &filter));

    stop_keeper(workspace, game)?;
    let moment = Moment { snapshot: &snapshot, findings: &findings, selection: None, route: &[] };
    OverlayDrawing::of(game, workspace.journal()?)?.draw(options, None, &moment)
}

pub fn take_back(workspace: &Workspace, game: &AttachedGame) -> Result<OverlayDocument> {
    stop_keeper(workspace, game)?;
    Overlay::of(game, &workspace.journal()?)?.remove().map(drawing::removed)
}

fn stop_keeper(workspace: &Workspace, game: &AttachedGame) -> Result<()> {
    if game.ram.medium != Medium::File {
        Claim::revoke(&workspace.journal()?, &game.origin);
    }
    Ok(())
}

/// Makes an edit, and then brings up to date an overlay that was left in the game, even if it had to give way.
pub fn redraw_after<T>(workspace: &Workspace, game: &AttachedGame, edit: impl FnOnce() -> Result<T>) -> Result<T> {
    let left = Overlay::left_in(game);
    let edited = edit()?;
    if let Some(Err(failure)) = left.map(|settings| draw_and_leave(workspace, game, OverlayOptions::of(settings))) {
        workspace.note(format!("the overlay could not be drawn again: {failure}"));
    }
    Ok(edited)
}
