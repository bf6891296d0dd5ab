//! The project that a file belongs to: the nearest `plumb64.toml` in its folder or above it, and what the folders
//! around it tell.

use super::baseline::AcceptedFindings;
use crate::collision::lint::Owner;
use crate::collision::{Engine, Game, Item};
use crate::files::real_path;
use crate::formats::Choice;
use crate::formats::hack::HackTables;
use crate::level::{ActorFacts, ActorTable, ActorType, FileKind, Scene};
use crate::text;

use crate::collision::Rule;
use crate::error::{Context, Result};
use crate::formats::settings::{self, ProjectSettings, SceneSettings};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Files that only one engine's projects have at their root.
const ENGINE_FILES: [(&str, Engine); 4] = [
    ("z64project.toml", Engine::Z64rom),
    ("z64project.cfg", Engine::Z64rom),
    ("src/code/z_sub_s.c", Engine::Mm),
    ("src/code/z_onepointdemo.c", Engine::Oot),
];

/// Its methods take real paths, as [`real_path`] gives them.
#[derive(Debug, Default)]
pub struct Project {
    /// Empty if there is no `plumb64.toml`.
    pub(super) folder: PathBuf,
    pub(super) settings: ProjectSettings,
    /// Read when it is first needed.
    baseline: OnceLock<Result<Arc<AcceptedFindings>>>,
    excluded: Patterns,
    actors: Patterns,
    /// One for each scene of the settings.
    scene_paths: Vec<Patterns>,
}

/// Where findings are to be accepted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BaselinePlace {
    pub path: PathBuf,
    /// If no `plumb64.toml` names it yet: the one that is to, and its text.
    pub new_settings: Option<(PathBuf, String)>,
}

#[derive(Debug, Default)]
struct Patterns(Option<Gitignore>);

impl Patterns {
    fn new(patterns: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            let plain = pattern.replace('\\', "/");
            let plain = plain.strip_prefix("./").map_or(plain.clone(), |rest| format!("/{rest}"));
            builder.add_line(None, &plain).map_err(|why| error!("{why}; write patterns as in .gitignore"))?;
        }
        builder.build().map(|built| Self(Some(built))).map_err(|why| error!("{why}; give fewer patterns"))
    }

    fn cover(&self, folder: &Path, path: &Path, is_folder: bool) -> bool {
        match (&self.0, path.strip_prefix(folder)) {
            (Some(patterns), Ok(inside)) => patterns.matched_path_or_any_parents(inside, is_folder).is_ignore(),
            _ => false,
        }
    }
}

impl Project {
    /// That of a scene which is in no file.
    pub fn of_current_folder() -> Result<Arc<Self>> {
        Projects::default().of_folder(&real_path(Path::new(".")))
    }

    pub fn tables_of_current_folder() -> Option<Arc<HackTables>> {
        Projects::default().tables_of(&real_path(Path::new(".")))
    }

    pub fn of_file(path: &Path) -> Result<Arc<Self>> {
        Projects::default().of_folder(crate::files::folder_of(path))
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(settings::FILE_NAME);
        let settings = ProjectSettings::read(&path)?;
        let patterns = |patterns: &[String]| Patterns::new(patterns).context(path.display());
        Ok(Self {
            folder: folder.to_owned(),
            excluded: patterns(&settings.exclude)?,
            actors: patterns(&settings.actors)?,
            scene_paths: settings.scenes.iter().map(|scene| patterns(scene.path.as_slice())).collect::<Result<_>>()?,
            baseline: OnceLock::new(),
            settings,
        })
    }

    /// The user's own options, with these settings where they say nothing.
    pub fn complete(&self, given: &Choice) -> Choice {
        let name_of = |define: &str| define.split('=').next().unwrap_or_default().to_owned();
        let mut defines = self.settings.defines.clone();
        defines.retain(|define| given.defines.iter().all(|other| name_of(other) != name_of(define)));
        defines.extend(given.defines.iter().cloned());
        let (engine, scale) = (given.engine.or(self.settings.engine()), given.scale.or(self.settings.scale));
        Choice { engine, scale, defines, ..given.clone() }
    }

    /// The files whose coming, going or change gives other settings to the scene at `path`, or to one with no file.
    pub fn files_around(path: Option<&Path>, project: Option<&Self>) -> Vec<PathBuf> {
        let folder = real_path(path.map_or(Path::new("."), crate::files::folder_of));
        let baseline = project.and_then(|project| Some(project.folder.join(project.settings.baseline()?)));
        folder.ancestors().map(|above| above.join(settings::FILE_NAME)).chain(baseline).collect()
    }

    pub(super) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.excluded.cover(&self.folder, path, is_folder)
    }

    pub(super) fn calls_it_an_actor(&self, file: &Path) -> bool {
        self.actors.cover(&self.folder, file, false)
    }

    pub(super) fn allows(&self, rule: Rule, scene: &Scene) -> bool {
        let names_it = |rules: &[String]| rules.iter().any(|name| name == rule.name());
        names_it(&self.settings.allow) || self.settings_of(scene).any(|settings| names_it(&settings.allow))
    }

    /// The items that `with` and `without` name for a scene, each with whether he has it. The later goes first.
    pub(super) fn items_in(&self, scene: &Scene) -> Vec<(Item, bool)> {
        let of_scenes = self.settings_of(scene).map(|settings| (&settings.with, &settings.without));
        let lists = std::iter::once((&self.settings.with, &self.settings.without)).chain(of_scenes);
        lists.flat_map(|(with, without)| super::walk::carried_or_not(with, without)).collect()
    }

    /// Whether there is a `plumb64.toml`.
    pub fn has_settings(&self) -> bool {
        !self.folder.as_os_str().is_empty()
    }

    pub fn describes_actors(&self) -> bool {
        !self.settings.actor_facts.is_empty()
    }

    /// Gives a scene's actors what the hack's own `tables` and these settings say of them.
    pub fn describe_actors(&self, scene: &mut Scene, tables: Option<&HackTables>) {
        let game = scene.engine().game();
        scene.level.describe_actors(|actor| self.facts_of(actor, game, tables));
    }

    /// For a scene that is in no file, and so has only the unmodified game's actors.
    pub(super) fn with_its_actors<'a>(&self, scene: &'a Scene) -> Cow<'a, Scene> {
        let mut scene = Cow::Borrowed(scene);
        if self.describes_actors() && matches!(scene.source.kind, FileKind::Dump | FileKind::Inline) {
            self.describe_actors(scene.to_mut(), None);
        }
        scene
    }

    /// An entry with a name is another actor, and one without amends what is known.
    pub fn facts_of(&self, actor: &ActorType, game: Game, tables: Option<&HackTables>) -> Option<ActorFacts> {
        let known = tables.map_or_else(|| actor.stock_facts(game).cloned(), |tables| tables.facts_of(actor, game));
        let known = known.map(|facts| facts.for_parameters(actor.parameters));
        let is_for_it = |key: &String| {
            let id = text::number(key).ok().or_else(|| ActorTable::of(game).id_of(key));
            actor.constant.as_ref() == Some(key) || (id.is_some() && id == actor.stock_id(game))
        };
        let Some((_, own)) = self.settings.actor_facts.iter().find(|(key, _)| is_for_it(key)) else { return known };
        let own = own.clone().for_parameters(actor.parameters);
        Some(known.filter(|_| own.name.is_none()).unwrap_or_default().amended_by(own))
    }

    pub(super) fn is_never_played(&self, scene: &Scene) -> bool {
        scene.owner == Owner::Scene && self.settings_of(scene).any(|settings| settings.played == Some(false))
    }

    fn settings_of(&self, scene: &Scene) -> impl Iterator<Item = &SceneSettings> {
        let fits = move |&index: &usize| self.fits(index, scene.source.path.as_deref(), scene.id.or(scene.named_id));
        (0..self.settings.scenes.len()).filter(fits).map(|index| &self.settings.scenes[index])
    }

    /// Whether the `[[scene]]` with this index is for a scene.
    pub(super) fn fits(&self, index: usize, file: Option<&Path>, scene_id: Option<u16>) -> bool {
        let (settings, paths) = (&self.settings.scenes[index], &self.scene_paths[index]);
        let has_path = settings.path.is_none() || file.is_some_and(|file| paths.cover(&self.folder, file, false));
        has_path && (settings.id.is_none() || settings.id == scene_id)
    }

    /// Whether its path is that of a file which is there.
    pub(super) fn names_a_file(&self, index: usize) -> bool {
        self.settings.scenes[index].path.as_ref().is_some_and(|path| self.folder.join(path).is_file())
    }

    /// For the scene in `file`, or for one with no file. With no `plumb64.toml`, one is to be made at the top of the
    /// project, or else in the current folder, provided that it would count for the file.
    pub(super) fn baseline_place(file: Option<&Path>) -> Result<BaselinePlace> {
        let project = file.map_or_else(Self::of_current_folder, Self::of_file)?;
        if let Some(path) = project.settings.baseline() {
            return Ok(BaselinePlace { path: real_path(&project.folder.join(path)), new_settings: None });
        }
        let (has_settings, here) = (project.has_settings(), real_path(Path::new(".")));
        let folder = match (ProjectRoot::around(file.unwrap_or(&here)).folder, file) {
            _ if has_settings => project.folder.clone(),
            (Some(root), _) => root,
            (None, Some(file)) if !file.starts_with(&here) => crate::files::folder_of(file).to_owned(),
            (None, _) => here,
        };
        let path = folder.join(settings::FILE_NAME);
        let text = settings::with_usual_baseline(has_settings.then_some(&path))?;
        Ok(BaselinePlace { path: folder.join(settings::USUAL_BASELINE), new_settings: Some((path, text)) })
    }

    pub(super) fn baseline(&self) -> Result<Option<Arc<AcceptedFindings>>> {
        let Some(path) = self.settings.baseline() else { return Ok(None) };
        self.baseline.get_or_init(|| AcceptedFindings::read(&self.folder.join(path)).map(Arc::new)).clone().map(Some)
    }
}

/// Reads each folder's settings, and each hack's tables, once.
#[derive(Default)]
pub struct Projects {
    by_folder: HashMap<PathBuf, Arc<Project>>,
    tables_by_folder: HashMap<PathBuf, Option<Arc<HackTables>>>,
}

impl Projects {
    pub(super) fn tables_of(&mut self, folder: &Path) -> Option<Arc<HackTables>> {
        if let Some(tables) = self.tables_by_folder.get(folder) {
            return tables.clone();
        }
        let tables = HackTables::at(folder).map(Arc::new).or_else(|| self.tables_of(folder.parent()?));
        self.tables_by_folder.insert(folder.to_owned(), tables.clone());
        tables
    }

    pub fn of_folder(&mut self, folder: &Path) -> Result<Arc<Project>> {
        if let Some(project) = self.by_folder.get(folder) {
            return Ok(project.clone());
        }
        let project = match folder.parent() {
            _ if folder.join(settings::FILE_NAME).is_file() => Arc::new(Project::read(folder)?),
            Some(parent) => self.of_folder(parent)?,
            None => Arc::default(),
        };
        self.by_folder.insert(folder.to_owned(), project.clone());
        Ok(project)
    }
}

/// What the folders around a file tell of its project.
#[derive(Default)]
pub(super) struct ProjectRoot {
    /// The nearest that is plainly the top of a project.
    pub folder: Option<PathBuf>,
    pub engine: Option<Engine>,
}

impl ProjectRoot {
    pub fn around(path: &Path) -> Self {
        let mut root = Self::default();
        for folder in path.ancestors().filter(|folder| folder.is_dir()) {
            root.engine = ENGINE_FILES.iter().find(|(name, _)| folder.join(name).is_file()).map(|&(_, engine)| engine);
            let is_top = || [settings::FILE_NAME, ".git"].iter().any(|name| folder.join(name).exists());
            if root.folder.is_none() && (root.engine.is_some() || is_top()) {
                root.folder = Some(folder.to_owned());
            }
            if root.engine.is_some() {
                break;
            }
        }
        root
    }
}
