//! Loading a file again on every save. It polls, since no change events cross between WSL and Windows.

use super::{Editor, Report};
use crate::collision::Game;
use crate::error::{Kind, Result};
use crate::formats::{Choice, Document, MeshFile};
use crate::game::{Connection, FrameStatus};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

/// A file must stay unchanged this long before it is read.
const SETTLE: Duration = Duration::from_millis(120);
/// A file that has shrunk may be the first piece of a slow export, and half an OBJ is a valid one.
const SETTLE_SHRUNK: Duration = Duration::from_millis(1000);
/// The coarsest file times. A second save within this of the first can leave the same stamp.
const TIME_STEP: Duration = Duration::from_secs(2);

type Stamp = Vec<Option<(u64, Option<SystemTime>, Option<SystemTime>)>>;

pub struct Watch {
    pub path: PathBuf,
    choice: Choice,
    fix: bool,
    /// The file and those that it includes.
    paths: Vec<PathBuf>,
    stamp: Stamp,
    /// When to read, and whether that is only to make sure.
    due: Option<(Instant, bool)>,
    good: Option<MeshFile>,
    good_size: u64,
    /// The good mesh is not in the game yet; when to try.
    owed: Option<Instant>,
    /// The scene of the first load, which is the only one that it ever goes into.
    scene: Option<(Game, u16)>,
    last_failure: Option<crate::Error>,
}

fn size(stamp: &Stamp) -> u64 {
    stamp.iter().flatten().map(|file| file.0).sum()
}

impl Watch {
    pub fn new(path: PathBuf, choice: Choice, fix: bool) -> Self {
        let (paths, due) = (vec![path.clone()], Some((Instant::now(), false)));
        let mut watch = Self {
            path,
            choice,
            fix,
            paths,
            stamp: Vec::new(),
            due,
            good: None,
            good_size: 0,
            owed: None,
            scene: None,
            last_failure: None,
        };
        watch.stamp = watch.stamp_now();
        watch
    }

    fn stamp_now(&self) -> Stamp {
        let about = |path: &PathBuf| {
            std::fs::metadata(path).ok().map(|about| (about.len(), about.modified().ok(), about.created().ok()))
        };
        self.paths.iter().map(about).collect()
    }

    /// Reads the file if it has changed and settled. A failure leaves the last good mesh in place.
    fn read(&mut self) -> Result<()> {
        let (stamp, now) = (self.stamp_now(), Instant::now());
        if stamp != self.stamp {
            self.due = Some((now + if size(&stamp) * 4 < self.good_size * 3 { SETTLE_SHRUNK } else { SETTLE }, false));
            self.stamp = stamp;
        }
        let Some((_, making_sure)) = self.due.take_if(|due| due.0 <= now) else { return Ok(()) };
        let read = Document::open(&self.path).map(|document| (document.mesh(&self.choice), document.paths()));
        if self.stamp_now() != self.stamp {
            return Ok(());
        }
        if let Ok((_, paths)) = &read {
            // An include that is missing for a moment stays watched.
            self.paths.extend(paths.iter().filter(|path| !self.paths.contains(path)).cloned().collect::<Vec<_>>());
            self.stamp = self.stamp_now();
        }
        self.due = (!making_sure).then_some((now + TIME_STEP, true));
        match read.and_then(|(file, _)| file) {
            Ok(file) if making_sure && self.good.as_ref().is_some_and(|good| good.mesh == file.mesh) => {}
            Ok(file) => {
                (self.good, self.good_size, self.owed, self.last_failure) =
                    (Some(file), size(&self.stamp), Some(now), None)
            }
            Err(failure) if !making_sure => return Err(failure),
            Err(_) => {}
        }
        Ok(())
    }

    /// Does what is due, and says so if it did anything. `pulse.entered` asks for the mesh to be loaded again.
    pub fn step(&mut self, connection: &mut Connection, frame_status: Option<FrameStatus>) -> Option<Result<Report>> {
        if frame_status.is_some_and(|frame_status| frame_status.entered) {
            (self.owed, self.last_failure) = (Some(Instant::now()), None);
        }
        if let Err(failure) = self.read() {
            return Some(Err(failure));
        }
        let here = connection.game().map(|game| game.chain.key())?;
        let file = self.good.as_ref().filter(|_| *self.scene.get_or_insert(here) == here)?;
        self.owed.take_if(|at| *at <= Instant::now())?;
        let loaded = connection.game_for_writing().and_then(|game| {
            if game.chain.key() != here {
                bail!(Changed, "the scene has changed");
            }
            Editor::on_game(&game, false)?.load(file, &self.path.display().to_string(), self.fix)
        });
        match loaded {
            Err(failure) if matches!(failure.kind(), Kind::Later | Kind::Changed) => {
                self.owed = Some(Instant::now() + Duration::from_millis(500));
                (self.last_failure.replace(failure.clone()) != Some(failure.clone())).then_some(Err(failure))
            }
            loaded => Some(loaded),
        }
    }
}
