//! Editing a moving mesh. As for the scene, each edit passes through the history, a planner and the committer.

use super::Report;
use super::attempts::Attempts;
use super::change::{Change, StepRequest, replaced_edits};
use super::commit::Committer;
use super::editor::Made;
use super::history::{GameHistories, History, JournalFolder, Lock, NewStep};
use super::moving_change::MovingMesh;
use super::plan::{MovingPlan, MovingTarget, plan_moving};
use crate::collision::Mesh;
use crate::collision::delta::fingerprint;
use crate::error::{Kind, Result};
use crate::game::{AttachedGame, LiveActorMesh, LiveHeader, Timing, Window};
use crate::level::slots_in_words;

pub struct MovingEditor {
    timing: Timing,
    histories: GameHistories,
    /// The scene's, whose heap this shares. A dry run has none.
    _lock: Option<Lock>,
}

/// A change that is planned, and not written.
struct Prepared {
    /// At the position that the plan leads to.
    history: History,
    plan: MovingPlan,
    report: Report,
}

impl MovingEditor {
    /// Takes the scene's lock. Nothing is written yet.
    pub fn open(game: &AttachedGame, journal: &JournalFolder) -> Result<Self> {
        let lock = GameHistories::of(journal, &game.chain).folder.lock()?;
        Ok(Self { _lock: Some(lock), ..Self::unlocked(game, journal)? })
    }

    fn unlocked(game: &AttachedGame, journal: &JournalFolder) -> Result<Self> {
        Ok(Self {
            timing: Timing::of(game)?,
            histories: GameHistories::of(journal, &game.chain).of_actors(),
            _lock: None,
        })
    }

    /// What [`Self::make`] would report. It takes no lock, and writes neither the game nor the journal.
    pub fn dry_run(
        game: &AttachedGame,
        journal: &JournalFolder,
        live: &LiveActorMesh,
        change: Change,
    ) -> Result<Report> {
        let editor = Self::unlocked(game, journal)?;
        Ok(editor.prepare(live, editor.history_of(live), change, Window::Held)?.report)
    }

    fn committer(&self) -> Committer<'_> {
        Committer::new(&self.timing, &self.histories.folder)
    }

    fn game(&self) -> &AttachedGame {
        self.timing.game()
    }

    /// Takes back what an earlier run left unfinished in this mesh, and reads it again. `true` if there was something.
    pub fn roll_back_unfinished(&self, live: &mut LiveActorMesh) -> Result<bool> {
        let was_unfinished = self.committer().roll_back_unfinished_in(live)?;
        if was_unfinished {
            *live = self.game().actor_mesh(&live.player, live.slot.number)?;
        }
        Ok(was_unfinished)
    }

    /// Frees the blocks that no slot points at any more.
    pub fn tidy(&self) -> Result<()> {
        self.committer().tidy()
    }

    /// `None` if it has none; a failure if it has one that is of no use.
    pub fn history_of(&self, live: &LiveActorMesh) -> Result<Option<History>> {
        self.histories.find_stamped(live.present.stamp, &live.present.mesh)
    }

    /// Gives the change to all the actors that share the mesh. With no stamp to go by, `last` may say which history it
    /// is at the start of.
    pub fn make(&self, live: &LiveActorMesh, change: Change, last: Option<&History>) -> Result<Made> {
        let resumed = || last.filter(|last| last.is_of(&live.present)).map(|last| last.read_again().at(0));
        let found = self.history_of(live).map(|found| found.or_else(resumed));
        let (mut live, mut attempts) = (live.clone(), Attempts::new());
        loop {
            let prepared = self.prepare(&live, found.clone(), change, attempts.at_most);
            let failure = match prepared.and_then(|prepared| self.commit(&live, found.clone().ok().flatten(), prepared))
            {
                Ok(made) => return Ok(made),
                Err(failure) => failure,
            };
            if !attempts.go_on_after(&failure) {
                return Err(failure);
            }
            // Other actors come and go. This one must be the same, with the same mesh.
            let is_the_same =
                |now: &LiveActorMesh| now.slot.actor_id == live.slot.actor_id && now.present == live.present;
            live = self.game().actor_mesh(&live.player, live.slot.number).ok().filter(is_the_same).ok_or(failure)?;
        }
    }

    fn commit(&self, live: &LiveActorMesh, before: Option<History>, prepared: Prepared) -> Result<Made> {
        let Prepared { mut history, plan, report } = prepared;
        if plan.bytes() == 0 {
            // A killed run may have left a block behind. It does no harm if it stays.
            let _ = self.tidy();
            return Ok(Made { report, history });
        }
        if plan.is_preliminary {
            self.committer().commit_moving(&plan, &live.player)?;
            bail!(Changed, "the actor's object keeps being loaded again; nothing was changed");
        }
        history.save()?;
        if let Err(failure) = self.committer().commit_moving(&plan, &live.player) {
            // If the game is out of reach, it may have the step after all.
            if failure.kind() != Kind::Lost {
                self.histories.restore(&history, before.as_ref());
            }
            return Err(failure);
        }
        history.remove_unused_meshes();
        if before.is_none() {
            self.histories.remove_oldest();
        }
        Ok(Made { report, history })
    }

    fn prepare(
        &self,
        live: &LiveActorMesh,
        found: Result<Option<History>>,
        change: Change,
        at_most: Window,
    ) -> Result<Prepared> {
        let present = &live.present;
        let start = || self.histories.start_from(&present.mesh, live.slot.is_in_block(), present.stamp);
        let (history, mesh, mut report) = match change {
            Change::Step(request) => {
                let usable = found.clone().ok().flatten().filter(|history| !history.is_full());
                let (history, mesh, mut report) = self.new_step(live, usable.unwrap_or_else(start), request)?;
                let why_anew = found.err().filter(|_| mesh != present.mesh);
                report.notes.extend(
                    why_anew.map(|why| format!("{why}; a new history starts here, and `undo` goes back no further")),
                );
                (history, mesh, report)
            }
            _ => {
                let history = found?.unwrap_or_else(start);
                let to = change.destination(&history);
                let mesh =
                    history.replay(&present.mesh, history.position, to)?.map_or_else(|| history.mesh_at(to), Ok)?;
                let report = Report::between(&present.mesh, &mesh);
                (history.at(to), mesh, report)
            }
        };
        let own = self.own_arrays(live, &history)?;
        let target = MovingTarget {
            mesh: &mesh,
            stamp: history.stamp_in_block(),
            own: own.as_ref().map(|own| (own, history.stamp_in_scene_file())),
        };
        let mut plan = plan_moving(self.game(), live, &target, self.timing.forecast(at_most)?)?;
        report.bytes_written = plan.bytes();
        report.notes.insert(0, live.sharing_in_words());
        let others: Vec<usize> =
            live.sharing.iter().filter(|slot| slot.stamp != present.stamp).map(|slot| slot.number).collect();
        if !others.is_empty() && !matches!(change, Change::GoTo(_)) {
            report
                .notes
                .push(format!("the mesh in {} was at another step, and is now the same", slots_in_words(others)));
        }
        report.notes.append(&mut plan.notes);
        Ok(Prepared { history, plan, report })
    }

    fn new_step(
        &self,
        live: &LiveActorMesh,
        mut history: History,
        request: StepRequest,
    ) -> Result<(History, Mesh, Report)> {
        let (old, engine) = (&live.present.mesh, self.game().chain.layout.engine);
        let transforms: Vec<_> = live.sharing.iter().map(|slot| slot.transform).collect();
        let proposal = MovingMesh { mesh: old, transforms: &transforms, engine }.propose(request)?;
        let (changed, new, is_load) = (proposal.changed(old), proposal.edited.mesh, proposal.diff.is_some());
        let mut report = Report::new(old, &new, changed.clone(), proposal.diff);
        (report.skipped, report.notes) = (proposal.edited.skipped, proposal.edited.notes);
        if new != *old {
            report.notes.extend(replaced_edits(&history).filter(|_| is_load));
            let triangles = if is_load { Vec::new() } else { changed };
            history.push(NewStep { label: request.label(), triangles, old, new: &new, is_load });
        }
        Ok((history, new, report))
    }

    /// The actors' own header, if edits alone lead from its mesh to the history's position.
    fn own_arrays(&self, live: &LiveActorMesh, history: &History) -> Result<Option<LiveHeader>> {
        if history.last_load(history.position).is_some() || history.starts_in_a_block() {
            return Ok(None);
        }
        let own = self.game().own_header(&self.game().ram.view(), live)?;
        let is_of_this_history = own == live.present
            || fingerprint(&own.mesh) == history.fingerprint_at(0)
            || self
                .histories
                .find_stamped(own.stamp, &own.mesh)
                .is_ok_and(|found| found.is_some_and(|found| found.is_same(history)));
        Ok(is_of_this_history.then_some(own))
    }
}
