//! One poll of a game that is followed over time, and all that hangs on it.

use super::actor_watch::ActorWatch;
use super::controller::ControllerWatch;
use super::kept_edits::KeptEdits;
use super::kept_meshes::KeptMeshes;
use super::overlay::OverlayKeeper;
use super::playtest::Playtest;
use super::updates::{ScreenUpdates, WHILE_MOVING};
use super::watch::Watch;
use crate::Result;
use crate::game::{AttachedGame, GameSnapshot, Stamp};
use crate::patch::History;
use crate::session::current::FindingsKeeper;
use crate::session::event::Event;
use crate::session::workspace::Workspace;
use std::time::Duration;

/// Longer than a game stands still for as it opens its menu.
const LONG_PAUSE: Duration = Duration::from_secs(4);
const WHILE_STILL: Duration = Duration::from_millis(200);
const WHILE_WATCHING: Duration = Duration::from_millis(15);
/// The overlay is written just after a frame's end. A tenth of a second later another ends, which a poll that comes a
/// little sooner need not wait long for.
const WHILE_DRAWING: Duration = Duration::from_millis(90);

pub struct FollowedGame {
    pub kept_edits: KeptEdits,
    pub watch: Option<Watch>,
    pub kept_meshes: KeptMeshes,
    pub actor_watches: Vec<ActorWatch>,
    pub playtest: Playtest,
    pub findings: FindingsKeeper,
    pub overlay: OverlayKeeper,
    pub updates: ScreenUpdates,
    controller: Option<ControllerWatch>,
    /// The scene's stamp and fingerprint when its edits were last reviewed.
    reviewed: Option<(Stamp, String)>,
    /// A scene was entered, and its edits have not been reviewed since.
    entered: bool,
    said_process_ended: bool,
    said_how_to_unpause: bool,
}

impl FollowedGame {
    pub fn new() -> Self {
        Self {
            kept_edits: KeptEdits::default(),
            watch: None,
            kept_meshes: KeptMeshes::default(),
            actor_watches: Vec::new(),
            playtest: Playtest::default(),
            findings: FindingsKeeper::default(),
            overlay: OverlayKeeper::default(),
            updates: ScreenUpdates::new(),
            controller: None,
            reviewed: None,
            entered: false,
            said_process_ended: false,
            said_how_to_unpause: false,
        }
    }

    /// How long to wait before the next poll.
    pub fn interval(&self) -> Duration {
        if let Some(interval) = self.playtest.interval() {
            interval
        } else if self.is_watching() {
            WHILE_WATCHING
        } else if self.overlay.is_drawing() {
            WHILE_DRAWING
        } else if self.updates.shown_at.elapsed() > 5 * WHILE_STILL {
            WHILE_STILL
        } else {
            WHILE_MOVING
        }
    }

    pub fn poll(&mut self, workspace: &mut Workspace) {
        let seen = look(workspace);
        let has_ended = workspace.chosen_game_has_ended();
        if has_ended && !self.said_process_ended {
            workspace.tell(Event::ChosenGameEnded);
        }
        self.said_process_ended = has_ended;
        let is_steered = seen.as_ref().is_ok_and(|(game, snapshot)| {
            self.controller.take_if(|_| snapshot.frame_status.entered);
            self.controller.get_or_insert_with(|| ControllerWatch::of(game)).step(workspace, game)
        });
        self.playtest.step(workspace, seen.as_ref().ok(), is_steered);

        let in_play = seen.as_ref().ok().map(|(game, _)| game.chain.key());
        match seen {
            Ok((game, snapshot)) => {
                let history = self.review_edits(workspace, &game, &snapshot);
                if self.overlay.is_drawing() || self.may_edit(workspace) {
                    let current = self.findings.step(workspace, &snapshot.checked, Some(snapshot.clone()), None);
                    self.overlay.step(workspace, &game, &snapshot, &current.findings);
                    self.updates.scene(workspace, &game, current);
                    self.findings.tell_news(workspace);
                } else {
                    self.updates.forget();
                }
                history.into_iter().for_each(|history| workspace.tell(history));
                self.follow_actors(workspace, &game, &snapshot);
                self.explain_first_pause(workspace, &game, &snapshot);
            }
            Err(failure) => self.updates.waiting(workspace, failure),
        }
        if let Some(watch) = self.watch.as_mut().filter(|_| !has_ended) {
            let in_play = in_play.filter(|_| !self.entered);
            if let (Some(history), Some(scene)) = (watch.step(workspace, in_play), in_play) {
                self.kept_edits.remember(scene, history);
                self.findings.was_saved = true;
                self.expire(workspace);
            }
        }
    }

    fn explain_first_pause(&mut self, workspace: &Workspace, game: &AttachedGame, snapshot: &GameSnapshot) {
        let is_paused = snapshot.frame_status.still > LONG_PAUSE && game.origin.pause_advice.is_some();
        if is_paused && !std::mem::replace(&mut self.said_how_to_unpause, true) {
            workspace.note(game.origin.with_pause_advice("the game is paused"));
        }
    }

    /// The dashboard and a watch do; a recording and an overlay alone do not.
    fn may_edit(&self, workspace: &Workspace) -> bool {
        workspace.settings.shows_game || self.is_watching()
    }

    fn is_watching(&self) -> bool {
        self.watch.is_some() || !self.actor_watches.is_empty()
    }

    fn follow_actors(&mut self, workspace: &mut Workspace, game: &AttachedGame, snapshot: &GameSnapshot) {
        if !self.may_edit(workspace) {
            return;
        }
        let watched: Vec<_> = self.actor_watches.iter().filter_map(ActorWatch::identity).collect();
        self.kept_meshes.step(workspace, game, snapshot, &watched);
        for watch in self.actor_watches.iter_mut().filter(|_| !workspace.chosen_game_has_ended()) {
            watch.step(workspace, game, snapshot, &mut self.kept_meshes);
        }
    }

    /// Returns the history to tell the front end of, once it has the scene.
    fn review_edits(
        &mut self,
        workspace: &mut Workspace,
        game: &AttachedGame,
        snapshot: &GameSnapshot,
    ) -> Option<Event> {
        if !self.may_edit(workspace) {
            return None;
        }
        let (checked, stamp) = (&snapshot.checked, snapshot.details.collision.stamp);
        self.entered |= snapshot.frame_status.entered;
        let is_as_reviewed =
            self.reviewed.as_ref().is_some_and(|(old, print)| *old == stamp && *print == checked.fingerprint);
        // An unfinished stamp is of a commit that is under way, or of one that waits to be rolled back.
        if !self.entered && (is_as_reviewed || stamp.is_unfinished()) {
            return None;
        }
        // If the scene cannot be read just now, the next poll tries again.
        self.kept_edits.review(workspace, game, self.entered, self.watch.as_mut()).ok()?;
        self.entered = false;
        self.reviewed = Some((stamp, checked.fingerprint.clone()));
        let is_here = |history: &&History| history.fingerprint_at(history.position) == checked.fingerprint;
        let history = self.kept_edits.last_seen(game).filter(is_here);
        let applied = history.map(History::entries).unwrap_or_default();
        workspace.settings.shows_game.then(|| Event::History { applied, redoable: history.and_then(History::redoable) })
    }

    /// Has the next poll read the scene and review its edits, as a command may have changed them.
    pub fn expire(&mut self, workspace: &mut Workspace) {
        self.reviewed = None;
        self.kept_meshes.expire();
        if let Some(monitor) = &mut workspace.monitor {
            monitor.expire();
        }
    }
}

fn look(workspace: &mut Workspace) -> Result<(AttachedGame, GameSnapshot)> {
    let monitor = workspace.follow()?;
    let snapshot = monitor.poll()?;
    let game = monitor.connection.game().ok_or_else(|| error!(NoScene, "no scene is in play"))?;
    Ok((game.clone(), snapshot))
}
