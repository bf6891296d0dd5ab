//! The scene that a session shows, a game's or a file's, and keeping its findings current.

use super::background_walk::{BackgroundWalk, FinishedWalk};
use super::event::Event;
use super::file_watcher::FileWatcher;
use super::walk_news::ChangedBy;
use super::workspace::Workspace;
use crate::check::{CheckedScene, FindingFilter, Findings, Project, WalkStatus};
use crate::collision::lint::Owner;
use crate::collision::queries::Moving;
use crate::collision::{Finding, Game, Mesh};
use crate::explore::{Body, WalkResult};
use crate::game::{GameSnapshot, Player, Stamp};
use crate::level::ActorMeshes;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How soon a change to `plumb64.toml` or the baseline is noticed.
const SETTINGS_EVERY: Duration = Duration::from_secs(2);

#[derive(Debug, Clone)]
pub struct CurrentScene {
    pub checked: Arc<CheckedScene>,
    /// A new one whenever they or their walk have changed.
    pub findings: Arc<Findings>,
    /// `None` for a file's scene.
    pub game: Option<GameSnapshot>,
}

impl CurrentScene {
    pub fn mesh(&self) -> &Mesh {
        &self.checked.scene.mesh
    }

    pub fn which_game(&self) -> Game {
        self.checked.scene.engine().game()
    }

    pub fn moving(&self) -> &Moving {
        self.game.as_ref().map_or(&self.checked.scene.moving, |game| &game.pools.moving)
    }

    pub fn player(&self) -> Option<&Player> {
        self.game.as_ref()?.player.as_ref()
    }

    pub fn walk(&self) -> Option<&WalkResult> {
        self.findings.walk.result()
    }

    /// The running player's, or else the game's usual one.
    pub fn body(&self) -> Body {
        self.player().and_then(|player| player.body).unwrap_or(Body::usual(self.which_game()))
    }
}

#[derive(Default)]
pub struct FindingsKeeper {
    settings: Option<WatchedSettings>,
    walk: Option<BackgroundWalk>,
    last: Option<(Arc<CheckedScene>, Arc<Findings>)>,
    /// The moving meshes that were last judged, and what was found in them.
    moving: Option<Arc<ActorMeshes>>,
    of_moving: Vec<Finding>,
    stamp: Option<Stamp>,
    /// A file has been loaded, or read again, since the last step.
    pub was_saved: bool,
    /// Told once the front end has the findings that it speaks of.
    news: Option<Event>,
}

/// A scene's filter, and the files that it was read from.
pub(super) struct WatchedSettings {
    scene_path: Option<PathBuf>,
    pub filter: FindingFilter,
    files: FileWatcher,
    looked_at: Instant,
}

impl WatchedSettings {
    pub fn read(workspace: &Workspace, scene_path: Option<PathBuf>) -> Self {
        let project = match &scene_path {
            Some(path) => Project::of_file(path),
            None => Project::of_current_folder(),
        };
        let files = FileWatcher::of_files(Project::files_around(scene_path.as_deref(), project.as_deref().ok()));
        let filter = workspace.filter_or_none(project.and_then(FindingFilter::of_project));
        Self { scene_path, filter, files, looked_at: Instant::now() }
    }

    pub fn has_changed(&mut self) -> bool {
        if self.looked_at.elapsed() < SETTINGS_EVERY {
            return false;
        }
        self.looked_at = Instant::now();
        self.files.has_changed()
    }
}

impl FindingsKeeper {
    /// `from` is where the user has asked for the scene to be walked from.
    pub fn step(
        &mut self,
        workspace: &Workspace,
        checked: &Arc<CheckedScene>,
        game: Option<GameSnapshot>,
        from: Option<[f32; 3]>,
    ) -> CurrentScene {
        let path = &checked.scene.source.path;
        if self.settings.take_if(|settings| settings.scene_path != *path || settings.has_changed()).is_some() {
            self.last = None;
        }
        let filter = self.settings.get_or_insert_with(|| WatchedSettings::read(workspace, path.clone())).filter.clone();
        let is_walked_unasked = workspace.settings.explores && !filter.is_never_played(&checked.scene);
        let is_walked = (is_walked_unasked || from.is_some()) && checked.scene.owner == Owner::Scene;
        let status = if is_walked { self.walk(checked, game.as_ref(), from, &filter) } else { WalkStatus::Off };

        game.iter().for_each(|game| self.judge_moving(game));
        let is_current = |(scene, findings): &(Arc<CheckedScene>, Arc<Findings>)| {
            Arc::ptr_eq(scene, checked) && findings.walk.is_same_as(&status)
        };
        let findings = match self.last.take().filter(is_current) {
            Some((_, findings)) => findings,
            None => Arc::new(Findings::of_checked_and_moving(checked, &self.of_moving, status, &filter)),
        };
        self.last = Some((checked.clone(), findings.clone()));
        CurrentScene { checked: checked.clone(), findings, game }
    }

    /// Findings that have only moved with their actors are no news, and stay where they were found.
    fn judge_moving(&mut self, game: &GameSnapshot) {
        if self.moving.replace(game.actor_meshes.clone()).is_some_and(|old| Arc::ptr_eq(&old, &game.actor_meshes)) {
            return;
        }
        let found = game.actor_meshes.findings(&game.checked.scene.level, game.checked.scene.engine());
        let is_same =
            |(old, new): (&Finding, &Finding)| old.message == new.message && old.own_triangles() == new.own_triangles();
        if found.len() != self.of_moving.len() || !self.of_moving.iter().zip(&found).all(is_same) {
            (self.of_moving, self.last) = (found, None);
        }
    }

    fn walk(
        &mut self,
        checked: &Arc<CheckedScene>,
        game: Option<&GameSnapshot>,
        from: Option<[f32; 3]>,
        filter: &FindingFilter,
    ) -> WalkStatus {
        let stamp = game.map(|game| game.details.collision.stamp);
        // A commit is under way, or waits to be rolled back.
        if stamp.is_some_and(|stamp| stamp.is_unfinished()) {
            return self.walk.as_ref().map_or(WalkStatus::Off, |walk| walk.status(checked));
        }
        let (was_saved, old_stamp) = (std::mem::take(&mut self.was_saved), std::mem::replace(&mut self.stamp, stamp));
        let changed_by = match game {
            Some(game) if game.frame_status.entered => ChangedBy::Reload,
            _ if was_saved => ChangedBy::Save,
            Some(_) if stamp == old_stamp => ChangedBy::Unknown,
            _ => ChangedBy::Edit,
        };
        self.walk.take_if(|walk| !walk.goes_on_in(checked, game, from));
        let walk = self.walk.get_or_insert_with(|| BackgroundWalk::new(checked, from));
        walk.notice(checked, changed_by);
        self.news = walk.step(game, filter).map(Event::WalkNews);
        walk.status(checked)
    }

    /// What the last step has given the front end.
    pub fn shown(&self) -> Option<(&CheckedScene, &Findings)> {
        self.last.as_ref().map(|(checked, findings)| (&**checked, &**findings))
    }

    pub fn last_walk(&self) -> Option<Arc<FinishedWalk>> {
        self.walk.as_ref()?.last.clone()
    }

    /// At the next step, as a command has changed them.
    pub fn read_settings_again(&mut self) {
        (self.settings, self.last) = (None, None);
    }

    pub fn tell_news(&mut self, workspace: &Workspace) {
        self.news.take().into_iter().for_each(|news| workspace.tell(news));
    }
}
