//! From a snapshot of the game to its overlay.

use super::claim::Claim;
use crate::Result;
use crate::check::Findings;
use crate::collision::Mesh;
use crate::game::overlay_block::{OverlayMode, OverlaySettings};
use crate::game::{AttachedGame, GameSnapshot, LiveCollision};
use crate::patch::{GameHistories, JournalFolder, Overlay, Removal};
use crate::render::in_game::{InGamePicture, Scenery, ScenerySources};
use crate::session::command::OverlayOptions;
use crate::session::documents::OverlayDocument;
use std::sync::Arc;

/// The overlay of one visit to a scene.
pub struct OverlayDrawing {
    pub overlay: Overlay,
    journal: JournalFolder,
    kept: Option<KeptScenery>,
}

/// The scenery, and what it was made from.
struct KeptScenery {
    scenery: Scenery,
    findings: Arc<Findings>,
    options: OverlayOptions,
    route: Vec<[f32; 3]>,
    notes: Vec<String>,
}

pub struct Moment<'a> {
    pub snapshot: &'a GameSnapshot,
    /// A new one for each state of the scene.
    pub findings: &'a Arc<Findings>,
    pub selection: Option<usize>,
    pub route: &'a [[f32; 3]],
}

impl OverlayDrawing {
    pub fn of(game: &AttachedGame, journal: JournalFolder) -> Result<Self> {
        Ok(Self { overlay: Overlay::of(game, &journal)?, journal, kept: None })
    }

    /// With no `claim`, the overlay is left in the game.
    pub fn draw(&mut self, options: OverlayOptions, claim: Option<&Claim>, moment: &Moment) -> Result<OverlayDocument> {
        let GameSnapshot { checked, pools, player, .. } = moment.snapshot;
        let is_current = |kept: &KeptScenery| {
            Arc::ptr_eq(&kept.findings, moment.findings) && kept.options == options && kept.route == moment.route
        };
        let kept = match self.kept.take().filter(is_current) {
            Some(kept) => kept,
            None => self.scenery(options, moment)?,
        };
        let kept = self.kept.insert(kept);
        let OverlayOptions { mode, colouring, triangles: budget } = options;
        let (mesh, player) = (&checked.scene.mesh, player.as_ref());
        let picture = InGamePicture::new(&kept.scenery, mesh, &pools.moving, player, moment.selection, budget);
        let settings = OverlaySettings { mode, colouring: colouring as u8, budget, is_kept: claim.is_some() };
        let drawn = match claim {
            Some(claim) => self.overlay.draw_if(|| claim.holds(), settings, &picture)?,
            None => self.overlay.draw(settings, &picture)?,
        };

        let mut notes = kept.notes.clone();
        if drawn.is_short_of_heap {
            notes.push("the game's heap has no room for more triangles".into());
        }
        let (triangles, left_out, heap_bytes) = (drawn.triangles, drawn.left_out, drawn.heap_bytes);
        Ok(OverlayDocument { mode: Some(mode), triangles, left_out, heap_bytes, notes })
    }

    fn scenery(&self, options: OverlayOptions, moment: &Moment) -> Result<KeptScenery> {
        let (checked, mut notes) = (&moment.snapshot.checked, Vec::new());
        let mut findings = moment.findings.with_causes();
        if options.mode == OverlayMode::Faults {
            findings.retain(|finding| !finding.is_housekeeping());
        }
        let own_mesh = match options.mode {
            OverlayMode::Changes => Some(self.own_mesh(&moment.snapshot.details.collision, &mut notes)?),
            _ => None,
        };
        let sources = ScenerySources {
            mesh: &checked.scene.mesh,
            own_mesh: own_mesh.as_ref().unwrap_or(&checked.scene.mesh),
            game: checked.scene.engine().game(),
            findings: &findings,
            colouring: options.colouring,
        };
        let scenery = Scenery::new(options.mode, &sources).with_route(moment.route);
        Ok(KeptScenery { scenery, findings: moment.findings.clone(), options, route: moment.route.to_vec(), notes })
    }

    /// An edit may have changed the scene file's collision where it lies, so the history is asked first.
    fn own_mesh(&self, scene: &LiveCollision, notes: &mut Vec<String>) -> Result<Mesh> {
        let game = self.overlay.game();
        let history = GameHistories::of(&self.journal, &game.chain).find(scene);
        match history.and_then(|history| history.map(|history| history.mesh_at(0)).transpose()) {
            Ok(Some(first)) => return Ok(first),
            Ok(None) => {}
            Err(why) => notes.push(format!("{why}; changes that were made in place are not shown")),
        }
        Ok(scene.in_scene_file(&game.ram.view())?.mesh)
    }
}

pub fn removed(removal: Removal) -> OverlayDocument {
    let note = match removal {
        Removal::Freed => None,
        Removal::ThereWasNone => Some("there was no overlay"),
        Removal::Retired => Some(
            "the game is paused and may still read the overlay's memory. Once it has run, the next plumb64 that \
             follows or edits it gives that back, and so does leaving the scene",
        ),
    };
    OverlayDocument { notes: note.into_iter().map(String::from).collect(), ..OverlayDocument::default() }
}
