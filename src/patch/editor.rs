//! Editing a game, live or in a dump. Each edit passes through the history, the planner and the committer.

use super::Report;
use super::attempts::Attempts;
use super::change::{Change, StepRequest};
use super::commit::{Committer, Removal};
use super::history::{GameHistories, History, JournalFolder, Lock};
use super::plan::{self, FreshLoad, Target};
use super::prepare::{Prepared, Preparer, SceneState};
use crate::collision::delta::fingerprint;
use crate::error::{Error, Kind, Result};
use crate::formats::patch_file::PatchFile;
use crate::game::overlay_block::OverlayBlock;
use crate::game::{AttachedGame, Holds, LiveCollision, Stamp, Timing, Window};
use crate::level::{FileKind, Scene};

const OVERLAY_GIVES_WAY: &str = "the overlay gives up its part of the game's heap to this mesh";

pub struct Editor {
    timing: Timing,
    histories: GameHistories,
    _lock: Lock,
}

pub struct Made {
    pub report: Report,
    /// At the position that the game now has.
    pub history: History,
}

/// What became of a scene's edits after it loaded again.
pub enum PutBack {
    Done(Box<Report>),
    /// It has them, or has gone on from them.
    AlreadyThere,
    /// It has another mesh, or other edits.
    DoesNotFit,
}

impl Editor {
    /// Takes the scene's lock. Nothing is written yet.
    pub fn open(game: &AttachedGame, journal: &JournalFolder) -> Result<Self> {
        let histories = GameHistories::of(journal, &game.chain);
        let lock = histories.folder.lock()?;
        Ok(Self { timing: Timing::of(game)?, histories, _lock: lock })
    }

    /// What [`Self::make`] would report. It takes no lock, and writes neither the game nor the journal.
    pub fn dry_run(game: &AttachedGame, journal: &JournalFolder, change: Change) -> Result<Report> {
        let (timing, histories) = (Timing::of(game)?, GameHistories::of(journal, &game.chain));
        let state = SceneState::read(game, &histories)?;
        prepare(&timing, &histories, &state, change, Window::Held)
            .map(|prepared| prepared.report)
            .or_else(|failure| report_without_overlay(game, &histories, &state, change).ok_or(failure))
    }

    /// Whether an earlier run was cut off in the middle of its writes to this game.
    pub fn is_unfinished(game: &AttachedGame, journal: &JournalFolder) -> bool {
        Committer::is_unfinished(game, &GameHistories::of(journal, &game.chain).folder)
    }

    /// A copy of the game as it will be once its unfinished edit is rolled back, for a dry run to plan on.
    pub fn rolled_back_copy(game: &AttachedGame, journal: &JournalFolder) -> Result<AttachedGame> {
        let copy = game.copy()?;
        let folder = GameHistories::of(journal, &game.chain).folder;
        Committer::new(&Timing::of(&copy)?, &folder).roll_back_unfinished()?;
        Ok(copy)
    }

    fn committer(&self) -> Committer<'_> {
        Committer::new(&self.timing, &self.histories.folder)
    }

    /// Takes back what an earlier run left unfinished. `true` if there was something.
    pub fn roll_back_unfinished(&self) -> Result<bool> {
        self.committer().roll_back_unfinished()
    }

    pub fn read(&self) -> Result<SceneState> {
        SceneState::read(self.timing.game(), &self.histories)
    }

    /// How long this editor has held the emulator since this was last asked.
    pub fn take_holds(&self) -> Holds {
        self.timing.take_holds()
    }

    /// Makes a change to the scene, which must still be as in `state`. An overlay that has the room for it gives way.
    pub fn make(&self, mut state: SceneState, change: Change) -> Result<Made> {
        let failure = match self.make_in_free_room(&mut state, change) {
            Err(failure) if failure.kind() == Kind::HeapFull => failure,
            other => return other,
        };
        report_without_overlay(self.timing.game(), &self.histories, &state, change).ok_or(failure)?;
        if self.committer().remove_overlay(None)? == Removal::Retired {
            bail!(
                Paused,
                "the mesh needs the overlay's part of the game's heap, which is free only once the game has run a \
                 few frames without the overlay. Let it run, and try again"
            );
        }
        let mut made = self.make_in_free_room(&mut state, change)?;
        made.report.notes.push(OVERLAY_GIVES_WAY.into());
        Ok(made)
    }

    fn make_in_free_room(&self, state: &mut SceneState, change: Change) -> Result<Made> {
        let mut attempts = Attempts::new();
        loop {
            let prepared = prepare(&self.timing, &self.histories, state, change, attempts.at_most);
            let failure = match prepared.and_then(|prepared| self.commit(state, prepared)) {
                Ok(made) => return Ok(made),
                Err(failure) => failure,
            };
            if !attempts.go_on_after(&failure) {
                return Err(failure);
            }
            // Water, surfaces and the heap change in play. Anything else is another scene, or a loaded state.
            let now = self.timing.game().collision()?;
            if !is_same_step(&now, &state.scene) {
                return Err(failure);
            }
            state.scene = now;
        }
    }

    fn commit(&self, before: &SceneState, prepared: Prepared) -> Result<Made> {
        let Prepared { mut history, plan, report, belongs_in_scene_file } = prepared;
        let Some(plan) = plan else {
            // A killed run may have left a block behind. It does no harm if it stays.
            let _ = self.committer().tidy();
            return Ok(Made { report, history });
        };
        let old_history = before.history.as_ref().ok().and_then(Option::as_ref);
        history.save()?;
        let committed = match self.committer().commit(&plan) {
            Ok(committed) => committed,
            Err(failure) => {
                // The step stays if the game has it after all, or cannot be asked.
                let stamp = Stamp::of_context(&self.timing.game().ram.view(), &before.scene.chain);
                if stamp.is_ok_and(|stamp| stamp != history.stamp_in_block()) {
                    self.histories.restore(&history, old_history);
                }
                return Err(if plan.transactions.len() > 1 { self.bring_back(before, failure) } else { failure });
            }
        };
        history.remove_unused_meshes();
        if old_history.is_none() {
            self.histories.remove_oldest();
        }
        // A game that lagged too much to be moved back into its scene file may have time now that the load is gone.
        if plan.window == Window::MidUpdate && belongs_in_scene_file && committed.running {
            let _ = self.settle();
        }
        Ok(Made { report, history })
    }

    /// Moves the collision to where it belongs, if the game now allows that.
    fn settle(&self) -> Result<()> {
        let state = self.read()?;
        let Ok(Some(history)) = &state.history else { return Ok(()) };
        let prepared = prepare(&self.timing, &self.histories, &state, Change::GoTo(history.position), Window::Held)?;
        prepared.plan.map_or(Ok(()), |plan| self.committer().commit(&plan).map(drop))
    }

    /// After a failed load that had stepped back to the scene file's collision, puts the previous mesh in again.
    fn bring_back(&self, before: &SceneState, failure: Error) -> Error {
        let Ok(now) = self.timing.game().collision() else { return failure };
        if now.block.is_some() {
            return failure;
        }
        let target = Target {
            collision: FreshLoad::of(before.scene.mesh.clone(), &before.scene),
            stamp: before.scene.stamp,
            replaces: true,
            successors: None,
            lookup_undos: None,
            scene_file: None,
        };
        let attempt = |at_most: Window| {
            let plan = plan::plan(self.timing.game(), &now, &target, self.timing.forecast(at_most)?)?;
            self.committer().commit(&plan)
        };
        match attempt(Window::Held).or_else(|_| attempt(Window::Held)).or_else(|_| attempt(Window::MidUpdate)) {
            Ok(_) => failure,
            Err(why) => error!(
                "{failure}. The game has the scene's own collision now, as the previous mesh could not go back in: {why}"
            ),
        }
    }

    /// Redoes the latest step from where the scene is. With no stamp to go by, `last` may say which history that is.
    pub fn redo(&self, mut state: SceneState, last: Option<&History>) -> Result<Made> {
        if matches!(state.history, Ok(None)) {
            let resumed = last.filter(|last| last.starts_from(&state.scene));
            state.history = Ok(resumed.map(|last| last.read_again().at(0)));
        }
        self.make(state, Change::Redo)
    }

    /// Gives a scene that has loaded again the edits that lead to `wanted`'s position. They are planned afresh.
    pub fn put_back(&self, wanted: &History) -> Result<PutBack> {
        let mut state = self.read()?;
        let here = match &state.history {
            Ok(Some(here)) if here.is_same(wanted) => here.clone(),
            Ok(None) if wanted.starts_from(&state.scene) => wanted.at(0),
            Ok(None) if wanted.fingerprint_at(0) == fingerprint(&state.scene.mesh) => {
                return self.replay_on_other_surfaces(state, wanted).map(|made| PutBack::Done(made.report.into()));
            }
            _ => return Ok(PutBack::DoesNotFit),
        };
        if wanted.leads_to(here.position) {
            return Ok(PutBack::AlreadyThere);
        }
        if !here.leads_to(wanted.position) {
            return Ok(PutBack::DoesNotFit);
        }
        state.history = Ok(Some(here));
        self.make(state, Change::GoTo(wanted.position)).map(|made| PutBack::Done(made.report.into()))
    }

    /// A rebuild has changed only surfaces. The edits become one step of a new history, which starts from those.
    fn replay_on_other_surfaces(&self, state: SceneState, wanted: &History) -> Result<Made> {
        const NAME: &str = "the edits from before the scene loaded again";
        let edited = wanted.mesh_at(wanted.position)?;
        if wanted.last_load(wanted.position).is_some() {
            let file = Scene::new(FileKind::Patch, edited);
            return self.make(state, Change::Step(StepRequest::Load { file: &file, name: NAME, fix: false }));
        }
        let patch = PatchFile::between(&wanted.mesh_at(0)?, &edited);
        self.make(state, Change::Step(StepRequest::Apply { patch: &patch, name: NAME }))
    }
}

fn prepare(
    timing: &Timing,
    histories: &GameHistories,
    state: &SceneState,
    change: Change,
    at_most: Window,
) -> Result<Prepared> {
    let forecast = || timing.forecast(at_most);
    Preparer { game: timing.game(), histories, state, forecast: &forecast }.prepare(change)
}

/// What a change would report if the overlay gave way. `None` if there is no overlay, or if that would not help.
fn report_without_overlay(
    game: &AttachedGame,
    histories: &GameHistories,
    state: &SceneState,
    change: Change,
) -> Option<Report> {
    OverlayBlock::in_game(game)?;
    let copy = Timing::of(&game.copy().ok()?).ok()?;
    Committer::new(&copy, &histories.folder).remove_overlay(None).ok()?;
    let mut report = prepare(&copy, histories, state, change, Window::Held).ok()?.report;
    report.notes.push(OVERLAY_GIVES_WAY.into());
    Some(report)
}

fn is_same_step(a: &LiveCollision, b: &LiveCollision) -> bool {
    (a.context, a.stamp) == (b.context, b.stamp) && a.lookup == b.lookup && fingerprint(&a.mesh) == fingerprint(&b.mesh)
}
