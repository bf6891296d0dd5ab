//! The one engine behind the commands and the dashboard: it edits a game or a file's mesh, and keeps the journal.

use super::commit::{commit, recover};
use super::journal::{Bookmark, Change, Journal};
use super::plan::{self, Plan};
use super::rehouse::InTheWay;
use super::rewind::{Rewind, Table};
use super::shelf::Shelf;
use super::{Edit, Edited, load};
use crate::collision::delta::{changed_triangles, fingerprint};
use crate::collision::diff::Diff;
use crate::collision::{Engine, Mesh};
use crate::error::{Kind, Result};
use crate::formats::MeshFile;
use crate::formats::patch_file::Patch;
use crate::game::{Link, Scene};
use crate::memory::{Addr, Medium};
use crate::text;
use std::ops::Range;

const RETIRED: &str = "retired.json";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub changed: Vec<usize>,
    pub skipped: Vec<(usize, String)>,
    pub bytes_written: usize,
    pub notes: Vec<String>,
    /// Set where triangles were matched by geometry, as their indices mean nothing across a load.
    pub diff: Option<Diff>,
}

pub struct Editor {
    /// `None` for a file's mesh.
    game: Option<(Link, Scene)>,
    pub mesh: Mesh,
    engine: Engine,
    shelf: Shelf,
    /// `None` if the scene has journals and this mesh is in none.
    journal: Option<Journal>,
    dry_run: bool,
    report: Report,
}

/// Where a mesh is to be put.
#[derive(Clone, Copy, PartialEq)]
enum Housing {
    /// Over the old one if it fits.
    InPlace,
    NewBlock,
}

impl Report {
    /// One line on what was done, or with `dry_run` would be.
    pub fn summary(&self, dry_run: bool) -> String {
        let what = match &self.diff {
            _ if self.changed.is_empty() && self.bytes_written == 0 && self.diff.iter().all(Diff::is_empty) => {
                "nothing to do".into()
            }
            Some(diff) => diff.summary(),
            None if self.changed.is_empty() => "no triangle changed".into(),
            None => format!("{} {}", if dry_run { "would change" } else { "changed" }, text::triangles(&self.changed)),
        };
        let skipped = if self.skipped.is_empty() { String::new() } else { format!(", skipped {}", self.skipped.len()) };
        let verb = if dry_run { "would be written" } else { "written" };
        let bytes = if self.bytes_written == 0 {
            String::new()
        } else {
            format!("; {} {verb}", text::count(self.bytes_written, "byte"))
        };
        format!("{what}{skipped}{bytes}")
    }
}

impl Editor {
    /// Without `dry_run`, this takes the scene's lock and first rolls back an unfinished edit.
    pub fn on_game(link: &Link, dry_run: bool) -> Result<Self> {
        let (mut shelf, mut report) = (Shelf::of_scene(&link.chain)?, Report::default());
        if !dry_run {
            shelf.lock()?;
            report.notes.extend(
                recover(link, &shelf)?.then(|| "rolled back an edit that an earlier run left unfinished".to_owned()),
            );
        }
        let scene = link.scene()?;
        let (mesh, engine) = (scene.mesh.clone(), scene.engine());
        let journal = Journal::find(&shelf, &mesh, Some(&scene))?;
        Ok(Self { game: Some((link.clone(), scene)), mesh, engine, shelf, journal, dry_run, report })
    }

    pub fn on_file(file: &MeshFile, dry_run: bool) -> Result<Self> {
        let (mut shelf, mut report) = (Shelf::named("files")?, Report::default());
        // The input stays as it is, so a build machine with no state folder loses nothing.
        let locked = !dry_run
            && shelf
                .lock()
                .map_err(|_| report.notes.push("no journal is kept: the state folder cannot be written".into()))
                .is_ok();
        let journal =
            Journal::find(&shelf, &file.mesh, None)?.or_else(|| Some(Journal::new(&shelf, &file.mesh, false)));
        Ok(Self {
            game: None,
            mesh: file.mesh.clone(),
            engine: file.engine.unwrap_or_default(),
            shelf,
            journal,
            dry_run: !locked,
            report,
        })
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.game.as_ref().map(|game| &game.1)
    }

    pub fn link(&self) -> Option<&Link> {
        self.game.as_ref().map(|game| &game.0)
    }

    pub fn journal(&self) -> Result<&Journal> {
        self.journal.as_ref().ok_or_else(|| {
            error!("this mesh is in none of the scene's journals: it has no edits of plumb64's, or another tool has changed it since")
        })
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<Report> {
        self.step(edit.to_string(), edit.apply(&self.mesh, self.engine)?, Housing::InPlace)
    }

    pub fn apply(&mut self, patch: &Patch, name: &str) -> Result<Report> {
        let patched = MeshFile::new("patch", patch.apply(&self.mesh)?);
        patched.mesh.within_limits()?;
        let label = format!("apply {name}");
        if (patched.mesh.vertices.len(), patched.mesh.triangles.len())
            != (self.mesh.vertices.len(), self.mesh.triangles.len())
        {
            return self.replace(label, &patched, false);
        }
        // Faults that the scene came with may stay; the patch may not add one that crashes the game.
        let mesh = patched.mesh;
        let changed = changed_triangles(&self.mesh, &mesh).into_iter().filter(|&i| {
            mesh.triangles[i].plane != self.mesh.triangles[i].plane || mesh.corners(i) != self.mesh.corners(i)
        });
        if let Some(i) = changed.into_iter().find(|&i| load::would_crash(&mesh, i)) {
            bail!("the patch gives triangle {i} a zero normal or a bad vertex index, which would crash the game");
        }
        self.step(label, Edited { mesh, ..Edited::default() }, Housing::InPlace)
    }

    pub fn load(&mut self, file: &MeshFile, name: &str, fix: bool) -> Result<Report> {
        self.replace(format!("load {name}"), file, fix)
    }

    fn replace(&mut self, label: String, file: &MeshFile, fix: bool) -> Result<Report> {
        let cells = self.scene().map_or([16, 4, 16], |scene| scene.context.grid.cells);
        let mut vetted = load::vet(file, &self.mesh, self.engine, cells, fix)?;
        let diff = Diff::between(&self.mesh, &vetted.mesh);
        if let Some((link, scene)) = &self.game {
            vetted.notes.extend(load::warnings(link, scene, &vetted.mesh, &plan::fresh(scene, &vetted.mesh).1, &diff)?);
        }
        let housing = if vetted.mesh == self.mesh { Housing::InPlace } else { Housing::NewBlock };
        self.report.diff = Some(diff);
        self.step(label, vetted, housing)
    }

    /// Makes one new step of the journal.
    fn step(&mut self, label: String, edited: Edited, housing: Housing) -> Result<Report> {
        let Edited { mesh, skipped, notes } = edited;
        let mut changed = match &self.report.diff {
            Some(diff) => diff.added.iter().copied().chain(diff.changed.iter().map(|pair| pair.1)).collect(),
            None => changed_triangles(&self.mesh, &mesh),
        };
        let mut misfiled = false;
        if let Some(scene) = self.scene().filter(|_| housing == Housing::InPlace) {
            let fresh = plan::fresh(scene, &scene.mesh).1;
            let stale = scene.lists.stale(&fresh, &scene.mesh);
            misfiled = !stale.is_empty();
            changed.extend(stale);
        }
        changed.sort_unstable();
        changed.dedup();
        if mesh != self.mesh || misfiled {
            let in_block = self.scene().is_some_and(|scene| scene.tag.is_some());
            let mut journal = self.journal.clone().unwrap_or_else(|| Journal::new(&self.shelf, &self.mesh, in_block));
            let listed = if housing == Housing::NewBlock { Vec::new() } else { changed.clone() };
            journal.push(label, listed, &self.mesh, &mesh, housing == Housing::NewBlock);
            self.realise(journal, mesh, housing, None)?;
        }
        self.report.notes.extend(notes);
        Ok(Report { changed, skipped, ..std::mem::take(&mut self.report) })
    }

    pub fn undo(&mut self, all: bool) -> Result<Report> {
        self.travel(if all { 0 } else { self.journal()?.parent() })
    }

    pub fn redo(&mut self) -> Result<Report> {
        let journal = self.journal()?;
        self.travel(journal.child().unwrap_or(journal.position))
    }

    /// Puts edits back after a reload. `None` if the mesh is not one that they were made on.
    pub fn restore(&mut self, mark: &Bookmark) -> Result<Option<Report>> {
        self.journal.as_ref().and_then(|journal| journal.ahead(mark)).map(|position| self.travel(position)).transpose()
    }

    /// Brings the mesh to another position of the journal, in as few commits as will do.
    fn travel(&mut self, to: usize) -> Result<Report> {
        let (start, mut journal) = (self.mesh.clone(), self.journal()?.clone());
        if !self.dry_run && journal.position != to && !journal.in_block(to) && self.go_home()? {
            let home = self.scene().cloned();
            if journal.locate(&self.mesh, &fingerprint(&self.mesh), home.as_ref())?.is_none() {
                bail!("the scene's own collision is back, but it is not one that the journal knows");
            }
            journal.save()?;
            self.journal = Some(journal.clone());
        }
        if journal.position != to {
            let (here, there) = (journal.path(journal.position), journal.path(to));
            let shared = here.iter().zip(&there).take_while(|(a, b)| a == b).count();
            let (back, forth): (Vec<usize>, _) = (here[shared..].iter().rev().copied().collect(), &there[shared..]);
            let (mut mesh, mut housing) = (self.mesh.clone(), Housing::InPlace);
            for (position, undoing) in back.iter().map(|&p| (p, true)).chain(forth.iter().map(|&p| (p, false))) {
                let Change::Edit { redo, undo } = &journal.step(position).change else {
                    (mesh, housing) = (journal.mesh_at(to)?, Housing::NewBlock);
                    break;
                };
                if undoing { undo.apply(&mut mesh)? } else { redo.apply(&mut mesh)? }
            }
            let rewinds = back.iter().map(|&p| journal.step(p).rewind.clone()).collect::<Option<Vec<_>>>();
            journal.position = to;
            self.realise(journal, mesh, housing, Some(rewinds.filter(|_| forth.is_empty()).unwrap_or_default()))?;
        }
        let same_shape = start.triangles.len() == self.mesh.triangles.len();
        let diff = (!same_shape).then(|| Diff::between(&start, &self.mesh));
        Ok(Report { changed: changed_triangles(&start, &self.mesh), diff, ..std::mem::take(&mut self.report) })
    }

    /// Saves `journal`, then gives the game or the file `mesh`. `rewinds` is set when going to an old position.
    fn realise(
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
            let (Err(failure), Some((link, scene))) = (&outcome, &mut self.game) else { return outcome };
            if failure.kind() != Kind::Changed || tries_left == 0 {
                return outcome;
            }
            let now = link.scene()?;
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
        let Some((link, scene)) = &self.game else { return Ok(None) };
        let (grid, lists) = plan::fresh(scene, mesh);
        let has_nodes = scene.tag.is_none() || lists.entries() <= usize::from(scene.context.capacity);
        if housing == Housing::InPlace && scene.header.has_room(&scene.mesh, mesh) && has_nodes {
            let exact = if rewinds.is_empty() {
                None
            } else {
                rewinds.iter().try_fold(Table::read(link, scene)?, |table, rewind| rewind.apply(table))
            };
            let exact = exact.filter(|table| table.lookup().lists(mesh.triangles.len()).is_ok());
            return Plan::in_place(link, scene, mesh, grid, &lists, exact).map(Some);
        }
        let in_the_way = match Plan::to_block(link, scene, mesh, grid, lists, &self.last_in_use()?)? {
            Ok(plan) => return Ok(Some(plan)),
            Err(in_the_way) => in_the_way,
        };
        if in_the_way == InTheWay::LastInUse && !link.wait_for_tick()? {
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
        let Some((link, scene)) = self.game.as_ref().filter(|game| game.0.ram.medium != Medium::File) else {
            return Ok(nothing);
        };
        let frames = link.frames()?;
        if let Some((_, span)) = self.shelf.get::<(u32, Range<Addr>)>(RETIRED)?.filter(|retired| retired.0 == frames) {
            return Ok(span);
        }
        let heap = link.heap(&link.ram.view())?;
        let span = scene.tag.and_then(|tag| heap.block(tag.at)).map_or(nothing, |node| heap.span(&node));
        if !self.dry_run {
            self.shelf.put(RETIRED, &(frames, &span))?;
        }
        Ok(span)
    }

    /// Points the game back at the scene file's own collision. `false` if it is there already.
    fn go_home(&mut self) -> Result<bool> {
        let Some(tag) = self.scene().and_then(|scene| scene.tag) else { return Ok(false) };
        self.last_in_use()?;
        self.with_retries(|editor| {
            editor.game.as_ref().map(|(link, scene)| Plan::to_home(link, scene, tag)).transpose()
        })?;
        self.mesh = self.scene().map(|scene| scene.mesh.clone()).unwrap_or_default();
        Ok(true)
    }

    fn carry_out(&mut self, plan: &Plan) -> Result<()> {
        if let Some((link, scene)) = self.game.as_mut().filter(|_| !self.dry_run) {
            commit(link, plan, &self.shelf)?;
            // The edit is in; a scene that ends right now does not undo that.
            *scene = link.scene().unwrap_or_else(|_| scene.clone());
        }
        self.report.bytes_written += plan.bytes();
        Ok(())
    }
}
