//! The steps of `check` and `explore`: find the files, check each scene, and decide what is to be reported.

use super::baseline::{self, AcceptedFindings};
use super::judged::Judged;
use super::search::FileSearch;
use super::{
    BaselineUse, CheckDocument, CheckOptions, FileToRead, FindingFilter, Findings, PlayerStart, Progress, Project,
    SceneFile, WalkOptions, WalkStatus, coverage, parallel, unmatched, walk,
};
use crate::collision::Severity;
use crate::error::{Context, Kind, Result};
use crate::files::real_path;
use crate::formats::Choice;
use crate::formats::image::Image;
use crate::level::Scene;
use crate::text;
use std::collections::HashSet;
use std::sync::Arc;

/// Finds the scene and the player in a RAM dump or a save state.
pub type SavedGame<'a> = &'a (dyn Fn(&Image) -> Result<(Scene, Option<PlayerStart>)> + Sync);

/// One run of `check` or `explore`.
pub struct Checker<'a> {
    options: &'a CheckOptions,
    /// The user's own options for reading files.
    given: &'a Choice,
    /// The one that takes the place of each project's own.
    given_baseline: Option<Arc<AcceptedFindings>>,
}

impl<'a> Checker<'a> {
    pub fn new(options: &'a CheckOptions, given: &'a Choice) -> Result<Self> {
        let given_baseline = match &options.baseline {
            BaselineUse::Read(path) => Some(Arc::new(AcceptedFindings::read(path)?)),
            _ => None,
        };
        Ok(Self { options, given, given_baseline })
    }

    /// For a scene that is in no file, and goes by the project of the folder that the user is in.
    pub fn check_scene(
        &self,
        scene: Scene,
        player: Option<PlayerStart>,
        project: Arc<Project>,
        progress: &dyn Fn(Progress),
    ) -> Result<CheckDocument> {
        let scale = project.complete(self.given).scale;
        let mut document = self.examine(scene, player, &self.filter(project)?, None, scale, progress)?;
        document.scenes[0].header = None;
        self.conclude(document)
    }

    pub fn check_paths(&self, saved_game: SavedGame, progress: &dyn Fn(Progress)) -> Result<CheckDocument> {
        let search = FileSearch::run(self.options)?;
        let (files, interrupt) = (&search.files, &self.options.interrupt);
        for file in files {
            self.filter(file.project.clone())?;
        }
        let files_done = |done| progress(Progress::Files { done, total: files.len() });
        let results = if self.options.walk.is_none() && files.len() > 1 {
            parallel::map(files, interrupt, |file| self.check_file(file, saved_game, None), files_done)?
        } else {
            // Each walk has all cores, and its memory is freed before the next.
            parallel::in_turn(files, interrupt, |file| self.check_file(file, saved_game, Some(progress)), files_done)?
        };

        let mut document = CheckDocument { unreadable: search.failures.clone(), ..CheckDocument::default() };
        let mut not_extracted = 0;
        for (file, result) in files.iter().zip(results) {
            match result {
                Ok(checked) => document.add_file(file, checked),
                Err(failure) if failure.kind() == Kind::NotExtracted && file.was_found_by_search => {
                    not_extracted += 1;
                    document.notes.push(failure.to_string());
                }
                Err(failure) => document.unreadable.push(failure.to_string()),
            }
        }
        search.add_what_it_passed_over(&mut document, not_extracted);
        if document.scenes.is_empty() {
            return Err(nothing_was_checked(&document));
        }
        self.conclude(document)
    }

    fn filter(&self, project: Arc<Project>) -> Result<FindingFilter> {
        let baseline = match self.options.baseline {
            BaselineUse::OfProject => project.baseline()?,
            _ => self.given_baseline.clone(),
        };
        Ok(FindingFilter { project, allowed: self.options.allowed.clone(), baseline, allows_nothing: false })
    }

    /// `progress` is `None` among other files that are checked at the same time.
    fn check_file(
        &self,
        file: &FileToRead,
        saved_game: SavedGame,
        progress: Option<&dyn Fn(Progress)>,
    ) -> Result<CheckDocument> {
        let given = Choice { with_actors: true, ..self.given.clone() };
        let (opened, filter) = (file.open(&given)?, self.filter(file.project.clone())?);
        let tell = progress.unwrap_or(&|_| {});
        if let Some(image) = opened.document.image() {
            let (mut scene, player) = saved_game(image).context(file.name())?;
            scene.source.path = Some(opened.real_path());
            return self.examine(scene, player, &filter, Some(file), opened.choice.scale, tell).context(file.name());
        }
        let (choices, interrupt) = (opened.document.choices(&opened.choice), &self.options.interrupt);
        let scenes_done = |done| tell(Progress::Scenes { done, total: choices.len() });
        let scenes = if progress.is_some() && self.options.walk.is_none() {
            parallel::map(
                &choices,
                interrupt,
                |choice| self.check_headers(&opened, choice, &filter, &|_| {}),
                scenes_done,
            )?
        } else {
            parallel::in_turn(
                &choices,
                interrupt,
                |choice| self.check_headers(&opened, choice, &filter, tell),
                scenes_done,
            )?
        };
        let mut document = CheckDocument::default();
        for scene in scenes {
            match scene {
                Ok(scene) => document.append(scene),
                Err(failure) if choices.len() == 1 => return Err(failure),
                Err(failure) => document.unreadable.push(failure.to_string()),
            }
        }
        Ok(document)
    }

    /// A header that cannot be read must not hide the findings in the others, so it fails only if none can.
    fn check_headers(
        &self,
        opened: &SceneFile,
        choice: &Choice,
        filter: &FindingFilter,
        progress: &dyn Fn(Progress),
    ) -> Result<CheckDocument> {
        let (mut document, mut failures) = (CheckDocument::default(), Vec::new());
        let file = &opened.file;
        let examine =
            |scene| self.examine(scene, None, filter, Some(file), choice.scale, progress).context(file.name());
        opened.for_each_scene(choice, |scene| match scene.and_then(examine) {
            Ok(checked) => document.append(checked),
            Err(failure) => failures.push(failure),
        });
        if document.scenes.is_empty() && !failures.is_empty() {
            return Err(failures.remove(0));
        }
        if document.scenes.len() + failures.len() == 1 {
            document.scenes[0].header = None;
        }
        if choice.name.is_some() || !failures.is_empty() {
            document.scenes.iter_mut().for_each(|scene| scene.judged.is_one_header_of_several = true);
        }
        document.unreadable = failures.iter().map(ToString::to_string).collect();
        Ok(document)
    }

    /// Every scene of every source comes through here.
    fn examine(
        &self,
        mut scene: Scene,
        player: Option<PlayerStart>,
        filter: &FindingFilter,
        file: Option<&FileToRead>,
        scale: Option<f64>,
        progress: &dyn Fn(Progress),
    ) -> Result<CheckDocument> {
        let (mut status, mut judged) =
            (WalkStatus::Off, Judged { allowed: filter.allowed_in(&scene), ..Judged::default() });
        self.options.walk.as_ref().inspect(|options| options.tell_game(&mut scene));
        judged.is_never_played = self.options.walk.is_some() && filter.is_never_played(&scene);
        if let Some(options) = self.options.walk.as_ref().filter(|_| !judged.is_never_played) {
            status = walk(
                &scene,
                &filter.project,
                WalkOptions { player, ..options.clone() },
                &self.options.interrupt,
                progress,
            )?;
            let leaves_out_spawns = !options.from.is_empty() && scene.tells_spawns();
            judged.walked_whole_as =
                status.result().filter(|result| !result.is_cut_short && !leaves_out_spawns).map(|result| result.body);
        }
        let findings = Findings::of_scene(&scene, status, filter);
        (judged.left_out, judged.entries_in_use) = (findings.left_out.clone(), findings.entries_in_use.clone());
        judged.filter = filter.clone();
        Ok(CheckDocument::of_scene(&scene, &findings, file, scale, judged))
    }

    fn conclude(&self, mut document: CheckDocument) -> Result<CheckDocument> {
        let options = self.options;
        options.interrupt.fail_if_requested()?;
        if options.walk.is_some() && document.scenes.iter().all(|scene| scene.is_actor) {
            bail!("there is only actors' collision here, and no scene to explore; `check` looks at it");
        }
        // A baseline has the copies too, since any of them may be checked on its own.
        if let BaselineUse::Write(path) = &options.baseline {
            document.new_baseline = baseline::accepting_all(path, &document)?;
            document.baseline_written = Some(path.display().to_string());
            document.findings.iter_mut().for_each(|row| row.is_accepted = true);
        }
        let is_every_scene = self.given.name.is_none() && self.given.scene.is_none() && document.unreadable.is_empty();
        let searched = options.paths.iter().filter(|path| is_every_scene && path.is_dir()).map(|path| real_path(path));
        document.unmatched_entries = unmatched::entries(&document, &searched.collect::<Vec<_>>());
        document.leave_only_what_is_listed(options.walk.is_some());

        let has_fault = document.findings.iter().any(|row| options.strict || row.severity == Severity::Error);
        document.fails =
            has_fault || !document.unreadable.is_empty() || (options.strict && document.has_ignored_own_scenes);
        document.strict = options.strict;
        Ok(document)
    }
}

impl CheckDocument {
    /// Takes out the accepted findings and those of copies, and says what was looked at.
    pub fn leave_only_what_is_listed(&mut self, was_walk_tried: bool) {
        self.fold_copies();
        self.make_ids_unique();
        self.in_baseline = self.findings.iter().filter(|row| row.is_accepted).count();
        self.findings.retain(|row| !row.is_accepted);
        coverage::describe(self, was_walk_tried);
    }

    fn add_file(&mut self, file: &FileToRead, mut checked: Self) {
        let (name, mut told) = (file.name(), HashSet::new());
        for note in std::mem::take(&mut checked.notes).into_iter().filter(|note| told.insert(note.clone())) {
            let note = if note.starts_with(&name) { note } else { format!("{name}: {note}") };
            if file.was_found_by_search { self.notes.push(note) } else { self.notes_on_named_files.push(note) }
        }
        self.files.push(name);
        self.append(checked);
    }
}

fn nothing_was_checked(document: &CheckDocument) -> crate::Error {
    if !document.unreadable.is_empty() {
        return error!("{}", text::join(document.unreadable.iter().map(|failure| text::one_line(failure)), "\n"));
    }
    let passed_over = match document.not_looked_at.join(", ") {
        none if none.is_empty() => none,
        some => format!(" It passed over {some}."),
    };
    error!(
        "nothing was checked: the search found no collision in C, OBJ, .zscene or .zobj files.{passed_over} Name a \
         file or a ROM to have it checked"
    )
}
