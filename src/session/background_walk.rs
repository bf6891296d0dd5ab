//! Walking the scene in play whenever its collision has changed, and dropping a walk that is out of date.

use super::event::Event;
use super::exploring;
use super::walk::{SceneWalk, WalkStatus, has_same_collision};
use super::walk_news::{Cause, WalkNews};
use super::walk_thread::WalkThread;
use super::workspace::Workspace;
use crate::collision::WaterBox;
use crate::explore::Body;
use crate::game::moving::Pools;
use crate::game::{CheckedScene, GameSnapshot};
use std::sync::Arc;
use std::task::Poll;

#[derive(Default)]
pub struct BackgroundWalk {
    visit: Option<Visit>,
    /// The watch has loaded its file since the last poll.
    was_saved: bool,
}

/// A stay in one scene, through its edits and reloads.
struct Visit {
    seen: Arc<CheckedScene>,
    body: Option<Body>,
    /// Moving collision as the first walk had it, so that a lift's place never passes for the work of an edit.
    pools: Option<Arc<Pools>>,
    /// Likewise the water, as the scene or the last load brought it.
    water: Vec<WaterBox>,
    /// The last walk that finished, and the water that it had.
    last: Option<(Arc<SceneWalk>, Vec<WaterBox>)>,
    /// What has changed the scene since that walk.
    causes: Vec<Cause>,
    stage: Stage,
}

enum Stage {
    Due,
    UnderWay {
        thread: WalkThread<(Arc<SceneWalk>, WalkNews)>,
        is_player_on_ground: bool,
    },
    Finished,
    /// If the player was in the air, it is tried again when he has landed.
    NoStart {
        is_player_on_ground: bool,
    },
}

impl BackgroundWalk {
    /// The walk of the scene as it now is; `None` while one is under way. Each walk is a new `Arc`.
    pub fn finished(&self) -> Option<&Arc<SceneWalk>> {
        let visit = self.visit.as_ref().filter(|visit| matches!(visit.stage, Stage::Finished))?;
        visit.last.as_ref().map(|(walk, _)| walk)
    }

    pub fn file_was_loaded(&mut self) {
        self.was_saved = true;
    }

    pub fn step(&mut self, workspace: &Workspace, snapshot: &GameSnapshot) {
        if !workspace.settings.explores || snapshot.checked.scene.stamp.is_unfinished() {
            return;
        }
        let was_saved = std::mem::take(&mut self.was_saved);
        let known = self.visit.take().filter(|visit| visit.goes_on_in(snapshot));
        let is_new = known.is_none();
        let visit = self.visit.insert(known.unwrap_or_else(|| Visit::new(snapshot)));
        let mut has_changed = visit.notice(snapshot, was_saved) || is_new;
        let mut news = None;
        let is_player_on_ground = snapshot.player.is_some_and(|player| player.on_ground);
        match &visit.stage {
            // A scene that has just loaded may be about to get its edits back.
            Stage::Due if snapshot.frame_status.entered => {}
            Stage::Due => visit.start(snapshot, is_player_on_ground),
            Stage::NoStart { is_player_on_ground: false } if is_player_on_ground => {
                visit.start(snapshot, true);
                has_changed = true;
            }
            Stage::UnderWay { thread, is_player_on_ground } => {
                if let Poll::Ready(result) = thread.poll() {
                    news = visit.finish(result, *is_player_on_ground);
                    has_changed = true;
                }
            }
            Stage::Finished | Stage::NoStart { .. } => {}
        }
        if has_changed {
            workspace.tell(Event::Walk { status: self.status(), news });
        }
    }

    fn status(&self) -> WalkStatus {
        match self.visit.as_ref().map(|visit| &visit.stage) {
            Some(Stage::Due | Stage::UnderWay { .. }) => WalkStatus::UnderWay,
            _ => self.finished().cloned().map_or(WalkStatus::NotWalked, WalkStatus::Finished),
        }
    }
}

impl Visit {
    fn new(snapshot: &GameSnapshot) -> Self {
        Self {
            seen: snapshot.checked.clone(),
            body: None,
            pools: None,
            water: snapshot.checked.scene.mesh.water_boxes.clone(),
            last: None,
            causes: Vec::new(),
            stage: Stage::Due,
        }
    }

    /// With other spawns, or as the child, he finds other things in the same mesh.
    fn goes_on_in(&self, snapshot: &GameSnapshot) -> bool {
        let GameSnapshot { checked, player, frame_status, .. } = snapshot;
        let is_as_it_was = || {
            let body = player.and_then(|player| player.body);
            self.seen.level.headers == checked.level.headers && self.body.zip(body).is_none_or(|(old, new)| old == new)
        };
        self.seen.scene.chain.key() == checked.scene.chain.key() && (!frame_status.entered || is_as_it_was())
    }

    /// Takes in the scene as it now is, and returns whether its collision has changed.
    fn notice(&mut self, snapshot: &GameSnapshot, was_saved: bool) -> bool {
        let (old, new) = (std::mem::replace(&mut self.seen, snapshot.checked.clone()), &snapshot.checked);
        if Arc::ptr_eq(&old, new) {
            return false;
        }
        let cause = if snapshot.frame_status.entered {
            Cause::Reload
        } else if was_saved {
            Cause::Save
        } else if old.scene.stamp != new.scene.stamp {
            Cause::Edit
        } else {
            Cause::Unknown
        };
        let water = &new.scene.mesh.water_boxes;
        let has_new_water = cause != Cause::Unknown && *water != old.scene.mesh.water_boxes && *water != self.water;
        if has_new_water {
            self.water.clone_from(water);
        } else if has_same_collision(&old, new) {
            return false;
        }
        // A reload that was never walked was only a step on the way here.
        if matches!(self.stage, Stage::Due) {
            self.causes.pop();
        }
        self.causes.push(cause);
        self.stage = Stage::Due;
        if self.last.as_ref().is_some_and(|(walk, water)| walk.is_of(new) && *water == self.water) {
            self.causes.clear();
            self.stage = Stage::Finished;
        }
        true
    }

    fn start(&mut self, snapshot: &GameSnapshot, is_player_on_ground: bool) {
        let mut snapshot = snapshot.clone();
        snapshot.pools = self.pools.get_or_insert(snapshot.pools).clone();
        if let Some(player) = &mut snapshot.player {
            self.body = self.body.or(player.body);
            player.body = self.body;
        }
        let before = self.last.as_ref().map(|(walk, _)| walk.clone());
        let (water, causes) = (self.water.clone(), self.causes.clone());
        let thread = WalkThread::start(move |goes_on| {
            let walk = exploring::walk(&snapshot, &water, before.as_ref().and_then(|walk| walk.player_start), goes_on)?;
            let news = WalkNews::of(&walk, before.as_deref(), &causes);
            Some((Arc::new(walk), news))
        });
        self.stage = Stage::UnderWay { thread, is_player_on_ground };
    }

    fn finish(&mut self, result: Option<(Arc<SceneWalk>, WalkNews)>, is_player_on_ground: bool) -> Option<WalkNews> {
        self.stage = Stage::NoStart { is_player_on_ground };
        let (walk, news) = result?;
        self.last = Some((walk, self.water.clone()));
        self.causes.clear();
        self.stage = Stage::Finished;
        Some(news)
    }
}
