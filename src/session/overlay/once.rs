//! `overlay --once` and `overlay off`, and drawing again what `--once` has left.

use super::claim::Claim;
use super::drawing::{self, Moment, OverlayDrawing};
use crate::Result;
use crate::game::overlay_block::OverlayMode;
use crate::game::{AttachedGame, CheckedScene, FrameStatus, GameSnapshot};
use crate::memory::Medium;
use crate::patch::Overlay;
use crate::session::command::OverlayOptions;
use crate::session::documents::OverlayDocument;
use crate::session::exploring;
use crate::session::workspace::Workspace;
use std::sync::Arc;
use std::time::Duration;

pub fn draw_and_leave(workspace: &Workspace, game: &AttachedGame, options: OverlayOptions) -> Result<OverlayDocument> {
    let scene = game.collision()?;
    let (pools, player) = game.actors(&scene)?;
    let frame_status = FrameStatus { frames: game.frames()?, entered: false, still: Duration::ZERO };
    let checked = Arc::new(CheckedScene::of(game, scene, &workspace.profiles));
    let snapshot = GameSnapshot { frame_status, checked, pools: Arc::new(pools), player };
    let water = &snapshot.checked.scene.mesh.water_boxes;
    let walk = (options.mode == OverlayMode::Faults).then(|| exploring::walk(&snapshot, water, None, &|| true));
    let walk = walk.flatten().map(Arc::new);

    stop_keeper(workspace, game)?;
    let moment = Moment { snapshot: &snapshot, walk: walk.as_ref(), selection: None };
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
