//! Telling a front end what has changed in the game, and only that, so that nothing is drawn while nothing does.

use crate::Error;
use crate::game::{AttachedGame, GameSnapshot, PAUSED_AFTER};
use crate::session::current::CurrentScene;
use crate::session::event::{Event, HeapUse};
use crate::session::workspace::Workspace;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A moving player is shown this often.
pub const WHILE_MOVING: Duration = Duration::from_millis(100);
const HEAP_EVERY: Duration = Duration::from_secs(2);
const ACTORS_EVERY: Duration = Duration::from_secs(1);

pub struct ScreenUpdates {
    shown: Option<Result<CurrentScene, Error>>,
    pub shown_at: Instant,
    heap: Option<HeapUse>,
    heap_read_at: Option<Instant>,
    /// When the actors are next read, if the front end shows them.
    actors_due: Option<Instant>,
}

impl ScreenUpdates {
    pub fn new() -> Self {
        Self { shown: None, shown_at: Instant::now(), heap: None, heap_read_at: None, actors_due: None }
    }

    pub fn show_actors(&mut self, show: bool) {
        self.actors_due = show.then(Instant::now);
    }

    pub fn waiting(&mut self, workspace: &Workspace, failure: Error) {
        if !matches!(&self.shown, Some(Err(shown)) if *shown == failure) {
            workspace.tell(Event::Waiting(failure.clone()));
        }
        self.shown = Some(Err(failure));
    }

    /// A scene is in play, and the front end does not show it.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn scene(&mut self, workspace: &Workspace, game: &AttachedGame, current: CurrentScene) {
        let Some(snapshot) = current.game.as_ref().filter(|_| workspace.settings.shows_game) else {
            return self.forget();
        };
        if self.actors_due.is_some_and(|due| due <= Instant::now()) {
            let actors = game.live_actors(&snapshot.details.collision).ok().flatten();
            workspace.tell(Event::Actors(actors.unwrap_or_default()));
            self.actors_due = Some(Instant::now() + ACTORS_EVERY);
        }
        let old = self.shown.as_ref().and_then(|shown| shown.as_ref().ok());
        let is_new_scene = old.is_none_or(|old| !Arc::ptr_eq(&old.checked, &snapshot.checked));
        let is_due = self.shown_at.elapsed() >= WHILE_MOVING * 9 / 10;
        let has_new_findings = old.is_none_or(|old| !Arc::ptr_eq(&old.findings, &current.findings));
        let has_moved = || old.and_then(|old| old.game.as_ref()).is_some_and(|old| !looks_the_same(old, snapshot));
        if has_new_findings || (is_due && has_moved()) {
            workspace.tell(Event::Scene(Box::new(current.clone())));
            (self.shown, self.shown_at) = (Some(Ok(current)), Instant::now());
        }
        if is_new_scene || self.heap_read_at.is_none_or(|read_at| read_at.elapsed() >= HEAP_EVERY) {
            let heap = game
                .heap(&game.ram.view())
                .ok()
                .map(|heap| HeapUse { free: heap.free_bytes(), total: heap.nodes.iter().map(|node| node.size).sum() });
            if heap != self.heap {
                workspace.tell(Event::Heap(heap));
            }
            (self.heap, self.heap_read_at) = (heap, Some(Instant::now()));
        }
    }
}

fn looks_the_same(a: &GameSnapshot, b: &GameSnapshot) -> bool {
    let is_paused = |snapshot: &GameSnapshot| snapshot.frame_status.still > PAUSED_AFTER;
    let has_same_actors = Arc::ptr_eq(&a.pools, &b.pools) && Arc::ptr_eq(&a.actor_meshes, &b.actor_meshes);
    a.player == b.player && has_same_actors && is_paused(a) == is_paused(b)
}
