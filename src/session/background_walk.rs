//! Walking the scene that is shown whenever its collision has changed. Nothing ever waits for a walk, and one that is
//! out of date is dropped. After a change, a quick walk plays again only what that can affect, and a whole one confirms it.

use super::walk_news::{ChangedBy, WalkNews};
use crate::check::{self, CheckedScene, FindingFilter, Interrupt, PlayerStart, Project, WalkOptions, WalkStatus};
use crate::collision::queries::Moving;
use crate::collision::{Rule, WaterBox};
use crate::explore::WalkResult;
use crate::game::GameSnapshot;
use crate::level::Scene;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, OnceLock};

/// The walks of one stay in a scene, through its edits and reloads.
pub struct BackgroundWalk {
    seen: Arc<CheckedScene>,
    options: WalkOptions,
    /// Moving collision as the first walk had it, so that a lift's place never passes for the work of an edit.
    moving: Option<Moving>,
    /// Likewise the water, as the scene or the last load brought it.
    water: Vec<WaterBox>,
    pub last: Option<Arc<FinishedWalk>>,
    /// What has changed the scene since that walk.
    changes: Vec<ChangedBy>,
    phase: WalkPhase,
}

pub struct FinishedWalk {
    /// The scene whose triangles its findings name.
    pub checked: Arc<CheckedScene>,
    pub result: Arc<WalkResult>,
    /// They have the player only if no spawn gave a start.
    pub options: WalkOptions,
    pub moving: Moving,
    pub water: Vec<WaterBox>,
}

impl FinishedWalk {
    pub fn is_of(&self, scene: &Scene) -> bool {
        let (walked, mesh) = (&self.checked.scene.mesh, &scene.mesh);
        (&walked.triangles, &walked.vertices) == (&mesh.triangles, &mesh.vertices)
    }

    /// For a walk like this one, which has its trail to go by.
    pub fn options_again(&self) -> WalkOptions {
        WalkOptions { earlier: self.result.trail.clone(), ..self.options.clone() }
    }
}

enum WalkPhase {
    Due,
    UnderWay(WalkThread),
    /// The last walk was a quick one, and its findings are shown while a whole one is made.
    Confirming(WalkThread),
    Finished,
    /// If the player was in the air, it is tried again when he has landed.
    NoStart {
        why: crate::Error,
        was_player_on_ground: bool,
    },
}

/// Dropping it tells the walk to stop.
struct WalkThread {
    result: Receiver<crate::Result<(Arc<FinishedWalk>, Option<WalkNews>)>>,
    interrupt: Interrupt,
    was_player_on_ground: bool,
}

impl Drop for WalkThread {
    fn drop(&mut self) {
        self.interrupt.request();
    }
}

impl BackgroundWalk {
    /// `from` is a start in place of the spawns.
    pub fn new(checked: &Arc<CheckedScene>, from: Option<[f32; 3]>) -> Self {
        Self::with_options(checked, WalkOptions { from: Vec::from_iter(from), ..WalkOptions::default() })
    }

    pub fn with_options(checked: &Arc<CheckedScene>, options: WalkOptions) -> Self {
        Self {
            seen: checked.clone(),
            options: WalkOptions { keeps_trail: true, ..options },
            moving: None,
            water: checked.scene.mesh.water_boxes.clone(),
            last: None,
            changes: Vec::new(),
            phase: WalkPhase::Due,
        }
    }

    /// With other spawns, or as the child, he finds other things in the same mesh.
    pub fn goes_on_in(&self, checked: &CheckedScene, game: Option<&GameSnapshot>, from: Option<[f32; 3]>) -> bool {
        let is_as_it_was = |game: &GameSnapshot| {
            let bodies = self.options.body.zip(game.player.and_then(|player| player.body));
            self.seen.scene.level.headers == checked.scene.level.headers && bodies.is_none_or(|(old, new)| old == new)
        };
        self.seen.is_same_scene(checked)
            && self.options.from == from.as_slice()
            && game.is_none_or(|game| !game.frame_status.entered || is_as_it_was(game))
    }

    /// That of `checked`, which may be a later state of the scene than this has been told of.
    pub fn status(&self, checked: &CheckedScene) -> WalkStatus {
        match (&self.phase, &self.last) {
            (WalkPhase::Finished | WalkPhase::Confirming(_), Some(last))
                if has_same_collision(&last.checked, checked) =>
            {
                WalkStatus::Finished(last.result.clone())
            }
            (WalkPhase::NoStart { why, .. }, _) => WalkStatus::Failed(why.clone()),
            _ => WalkStatus::UnderWay,
        }
    }

    /// Takes in the scene as it now is.
    pub fn notice(&mut self, new: &Arc<CheckedScene>, changed_by: ChangedBy) {
        let old = std::mem::replace(&mut self.seen, new.clone());
        if Arc::ptr_eq(&old, new) {
            return;
        }
        let water = &new.scene.mesh.water_boxes;
        let has_new_water =
            changed_by != ChangedBy::Unknown && *water != old.scene.mesh.water_boxes && *water != self.water;
        let has_new_level = matches!(changed_by, ChangedBy::Save | ChangedBy::Editor)
            && old.scene.level.headers != new.scene.level.headers;
        if has_new_water {
            self.water.clone_from(water);
        } else if !has_new_level && has_same_collision(&old, new) {
            return;
        }
        // A reload that was never walked was only a step on the way here.
        if matches!(self.phase, WalkPhase::Due) {
            self.changes.pop();
        }
        self.changes.push(changed_by);
        self.phase = WalkPhase::Due;
        if has_new_level {
            self.last = None;
        }
        if self.last.as_ref().is_some_and(|last| has_same_collision(&last.checked, new) && last.water == self.water) {
            self.changes.clear();
            self.phase = WalkPhase::Finished;
        }
    }

    /// Starts a walk that is due. One that has just ended well has news.
    pub fn step(&mut self, game: Option<&GameSnapshot>, filter: &FindingFilter) -> Option<WalkNews> {
        let is_player_on_ground = game.and_then(|game| game.player).is_some_and(|player| player.on_ground);
        match &self.phase {
            // A scene that has just loaded may be about to get its edits back.
            WalkPhase::Due if game.is_some_and(|game| game.frame_status.entered) => {}
            WalkPhase::Due => self.phase = WalkPhase::UnderWay(self.start(game, filter, false)),
            WalkPhase::NoStart { was_player_on_ground: false, .. } if is_player_on_ground => {
                self.phase = WalkPhase::UnderWay(self.start(game, filter, false))
            }
            WalkPhase::UnderWay(thread) | WalkPhase::Confirming(thread) => {
                let result = match thread.result.try_recv() {
                    Err(TryRecvError::Empty) => return None,
                    Err(TryRecvError::Disconnected) => Err(error!("no thread could be started for it")),
                    Ok(result) => result,
                };
                match result {
                    Ok((walk, news)) => {
                        let was_quick = walk.result.frames_recalled > 0;
                        (self.last, self.phase) = (Some(walk), WalkPhase::Finished);
                        self.changes.clear();
                        if was_quick {
                            self.phase = WalkPhase::Confirming(self.start(game, filter, true));
                        }
                        return news;
                    }
                    Err(why) => {
                        self.phase = WalkPhase::NoStart { why, was_player_on_ground: thread.was_player_on_ground }
                    }
                }
            }
            WalkPhase::Finished | WalkPhase::NoStart { .. } => {}
        }
        None
    }

    fn start(&mut self, game: Option<&GameSnapshot>, filter: &FindingFilter, confirms: bool) -> WalkThread {
        let was_player_on_ground = game.and_then(|game| game.player).is_some_and(|player| player.on_ground);
        let player = game.and_then(|game| game.player).map(super::source::start_at);
        self.options.body = self.options.body.or(player.and_then(|player| player.body));
        let moving = self.moving.get_or_insert_with(|| game.map(|game| game.pools.moving.clone()).unwrap_or_default());
        let mut scene = Scene { moving: moving.clone(), ..self.seen.scene.clone() };
        scene.mesh.water_boxes.clone_from(&self.water);

        let (checked, before) = (self.seen.clone(), self.last.clone());
        let earlier = before.as_ref().filter(|_| !confirms).and_then(|before| before.result.trail.clone());
        let options = WalkOptions { earlier, ..self.options.clone() };
        let (changes, filter, interrupt) = (self.changes.clone(), filter.clone(), Interrupt::default());
        let (is_dropped, (sender, result)) = (interrupt.clone(), mpsc::channel());
        let walk = move || {
            let fallbacks = before.as_ref().and_then(|before| before.options.player).into_iter().chain(player);
            let (result, player) = from_first_start(&scene, &filter.project, &options, fallbacks, &is_dropped)?;
            let options = WalkOptions { player, earlier: None, ..options };
            let walk = FinishedWalk { checked, result, options, moving: scene.moving, water: scene.mesh.water_boxes };
            let news = match before.as_deref() {
                Some(quick) if confirms => WalkNews::of_confirming(&walk, quick, &filter),
                before => Some(WalkNews::of(&walk, before, &changes, &filter)),
            };
            Ok((Arc::new(walk), news))
        };
        // A thread that cannot start drops the sender.
        let _ = std::thread::Builder::new().name("walk".into()).spawn(move || sender.send(pool()?.install(walk)).ok());
        WalkThread { result, interrupt, was_player_on_ground }
    }
}

/// From the spawns, and only failing that from where the player was or is, so that one walk can be compared with the next.
fn from_first_start(
    scene: &Scene,
    project: &Project,
    options: &WalkOptions,
    mut fallbacks: impl Iterator<Item = PlayerStart>,
    interrupt: &Interrupt,
) -> crate::Result<(Arc<WalkResult>, Option<PlayerStart>)> {
    let mut player = None;
    loop {
        match check::walk(scene, project, WalkOptions { player, ..options.clone() }, interrupt, &|_| {})? {
            WalkStatus::Finished(result) => return Ok((result, player)),
            WalkStatus::Failed(why) => player = Some(fallbacks.next().ok_or(why)?),
            WalkStatus::Off | WalkStatus::UnderWay => bail!("an actor's collision is not walked"),
        }
    }
}

/// Water is left out, as its level changes in play.
fn has_same_collision(a: &CheckedScene, b: &CheckedScene) -> bool {
    let has_stale_lookup =
        |checked: &CheckedScene| checked.findings.iter().any(|finding| finding.rule == Rule::StaleLookup);
    let (one, other) = (&a.scene.mesh, &b.scene.mesh);
    std::ptr::eq(a, b)
        || (has_stale_lookup(a) == has_stale_lookup(b)
            && (&one.triangles, &one.vertices, &one.surfaces) == (&other.triangles, &other.vertices, &other.surfaces))
}

/// It leaves a core to the emulator, and the global pool to the checks that a reload waits for.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    POOL.get_or_init(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).as_ref()
}
