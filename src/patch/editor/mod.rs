//! The one engine behind the commands and the dashboard: it edits a game or a file's mesh, and keeps the journal.

mod realise;

use super::commit::recover;
use super::journal::{Bookmark, Change, Journal};
use super::plan;
use super::shelf::Shelf;
use super::{Edit, Edited, Report, load};
use crate::Result;
use crate::collision::delta::{changed_triangles, fingerprint};
use crate::collision::diff::Diff;
use crate::collision::{Engine, Grid, Lists, Mesh};
use crate::formats::MeshFile;
use crate::formats::patch_file::Patch;
use crate::game::{AttachedGame, Scene};

pub struct Editor {
    /// `None` for a file's mesh.
    game: Option<(AttachedGame, Scene)>,
    pub mesh: Mesh,
    engine: Engine,
    shelf: Shelf,
    /// `None` if the scene has journals and this mesh is in none.
    journal: Option<Journal>,
    dry_run: bool,
    report: Report,
    /// The grid and lists of the mesh that is being loaded, which its warnings and its plan both need.
    prepared: Option<(Grid, Lists)>,
}

/// Where a mesh is to be put.
#[derive(Clone, Copy, PartialEq)]
enum Housing {
    /// Over the old one if it fits.
    InPlace,
    NewBlock,
}

impl Editor {
    /// Without `dry_run`, this takes the scene's lock and first rolls back an unfinished edit.
    pub fn on_game(game: &AttachedGame, dry_run: bool) -> Result<Self> {
        let (mut shelf, mut report) = (Shelf::of_scene(&game.chain)?, Report::default());
        if !dry_run {
            shelf.lock()?;
            report.notes.extend(
                recover(game, &shelf)?.then(|| "rolled back an edit that an earlier run left unfinished".to_owned()),
            );
        }
        let scene = game.scene()?;
        let (mesh, engine) = (scene.mesh.clone(), scene.engine());
        let journal = Journal::find(&shelf, &mesh, Some(&scene))?;
        Ok(Self { game: Some((game.clone(), scene)), mesh, engine, shelf, journal, dry_run, report, prepared: None })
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
            prepared: None,
        })
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.game.as_ref().map(|game| &game.1)
    }

    pub fn game(&self) -> Option<&AttachedGame> {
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
        let patched = MeshFile::new(crate::formats::FileKind::Patch, patch.apply(&self.mesh)?);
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
        if let Some((game, scene)) = &self.game {
            let (grid, lists) = plan::fresh(scene, &vetted.mesh);
            vetted.notes.extend(load::warnings(game, scene, &vetted.mesh, &lists, &diff)?);
            self.prepared = (vetted.mesh != self.mesh).then_some((grid, lists));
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
}
