//! Getting a mesh into the game: choosing the plan, making room for it, and trying again.

use super::{Editor, Housing};
use crate::collision::Mesh;
use crate::collision::delta::fingerprint;
use crate::error::{Kind, Result};
use crate::memory::{Addr, Medium};
use crate::patch::Journal;
use crate::patch::commit::commit;
use crate::patch::plan::{self, Plan};
use crate::patch::rehouse::InTheWay;
use crate::patch::rewind::{Rewind, Table};
use std::ops::Range;

const RETIRED: &str = "retired.json";

impl Editor {
    /// Saves `journal`, then gives the game or the file `mesh`. `rewinds` is set when going to an old position.
    pub(super) fn realise(
        &mut self,
        mut journal: Journal,
        mesh: Mesh,
        housing: Housing,
        rewinds: Option<Vec<Rewind>>,
    ) -> Result<()> {
        let mut saved = false;
        let outcome = self.with_retries(|editor| {
            let plan = editor.plan(&mesh, housing, rewinds.as_deref().unwrap_or_default())?;
            if let (Some(plan), Some(scene)) = (&plan, editor.scene()) {
                if rewinds.is_none() {
                    journal.planned(plan.relocation.is_some() || scene.tag.is_some(), plan.rewind.clone());
                }
                journal.leaves_lookup(plan.digest);
            }
            if !editor.dry_run {
                journal.save()?;
                saved = true;
            }
            Ok(plan)
        });
        // The step did not happen, unless the game was lost from sight: then it stays, and memory will tell.
        if saved && outcome.as_ref().is_err_and(|failure| failure.kind() != Kind::Lost) {
            let _ = self.journal.clone().unwrap_or_else(|| Journal::new(&self.shelf, &self.mesh, false)).save();
        }
        outcome?;
        if saved && housing == Housing::NewBlock {
            journal.sweep();
        }
        (self.mesh, self.journal) = (mesh, Some(journal));
        Ok(())
    }

    /// Plans and commits; again if the game has meanwhile changed something that is no part of the mesh's shape.
    fn with_retries(&mut self, mut make: impl FnMut(&mut Self) -> Result<Option<Plan>>) -> Result<()> {
        for tries_left in (0..5).rev() {
            let outcome = make(self).and_then(|plan| plan.map_or(Ok(()), |plan| self.carry_out(&plan)));
            let (Err(failure), Some((game, scene))) = (&outcome, &mut self.game) else { return outcome };
            if failure.kind() != Kind::Changed || tries_left == 0 {
                return outcome;
            }
            let now = game.scene()?;
            if (now.context, &now.lookup, fingerprint(&now.mesh))
                != (scene.context, &scene.lookup, fingerprint(&scene.mesh))
            {
                return outcome;
            }
            *scene = now;
        }
        unreachable!("the last try returns")
    }

    fn plan(&mut self, mesh: &Mesh, housing: Housing, rewinds: &[Rewind]) -> Result<Option<Plan>> {
        let Some((game, scene)) = &self.game else { return Ok(None) };
        let (grid, lists) = self.prepared.take().unwrap_or_else(|| plan::fresh(scene, mesh));
        let has_nodes = scene.tag.is_none() || lists.entries() <= usize::from(scene.context.capacity);
        if housing == Housing::InPlace && scene.header.has_room(&scene.mesh, mesh) && has_nodes {
            let exact = if rewinds.is_empty() {
                None
            } else {
                rewinds.iter().try_fold(Table::read(game, scene)?, |table, rewind| rewind.apply(table))
            };
            let exact = exact.filter(|table| table.lookup().lists(mesh.triangles.len()).is_ok());
            return Plan::in_place(game, scene, mesh, grid, &lists, exact).map(Some);
        }
        let in_the_way = match Plan::to_block(game, scene, mesh, grid, lists, &self.last_in_use()?)? {
            Ok(plan) => return Ok(Some(plan)),
            Err(in_the_way) => in_the_way,
        };
        if in_the_way == InTheWay::LastInUse && !game.wait_for_tick()? {
            bail!(
                Later,
                "the new mesh fits only where the old one lies, and the paused game may be reading that; unpause it"
            );
        }
        // The scene file's own collision stands in for a frame while the old block makes room.
        if self.dry_run {
            return Ok(None);
        }
        if !self.go_home()? && in_the_way == InTheWay::Present {
            bail!("the game's heap has no single stretch free for the mesh");
        }
        self.plan(mesh, housing, rewinds)
    }

    /// The block that the game had when this frame began. If it is paused, it may be in the middle of reading that
    /// block, so the memory is not written again before the next frame, even once it is free.
    fn last_in_use(&self) -> Result<Range<Addr>> {
        let nothing = Addr(0)..Addr(0);
        let Some((game, scene)) = self.game.as_ref().filter(|game| game.0.ram.medium != Medium::File) else {
            return Ok(nothing);
        };
        let frames = game.frames()?;
        if let Some((_, span)) = self.shelf.get::<(u32, Range<Addr>)>(RETIRED)?.filter(|retired| retired.0 == frames) {
            return Ok(span);
        }
        let heap = game.heap(&game.ram.view())?;
        let span = scene.tag.and_then(|tag| heap.block(tag.at)).map_or(nothing, |node| heap.span(&node));
        if !self.dry_run {
            self.shelf.put(RETIRED, &(frames, &span))?;
        }
        Ok(span)
    }

    /// Points the game back at the scene file's own collision. `false` if it is there already.
    pub(super) fn go_home(&mut self) -> Result<bool> {
        let Some(tag) = self.scene().and_then(|scene| scene.tag) else { return Ok(false) };
        self.last_in_use()?;
        self.with_retries(|editor| {
            editor.game.as_ref().map(|(game, scene)| Plan::to_home(game, scene, tag)).transpose()
        })?;
        self.mesh = self.scene().map(|scene| scene.mesh.clone()).unwrap_or_default();
        Ok(true)
    }

    fn carry_out(&mut self, plan: &Plan) -> Result<()> {
        if let Some((game, scene)) = self.game.as_mut().filter(|_| !self.dry_run) {
            commit(game, plan, &self.shelf)?;
            // The edit is in; a scene that ends right now does not undo that.
            *scene = game.scene().unwrap_or_else(|_| scene.clone());
        }
        self.report.bytes_written += plan.bytes();
        Ok(())
    }
}
