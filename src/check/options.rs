//! What a front end may choose about a check, and how it follows and stops one.

use super::WalkOptions;
use crate::Result;
use crate::collision::Rule;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Debug, Clone, Default)]
pub struct CheckOptions {
    /// Files, and folders to search.
    pub paths: Vec<PathBuf>,
    /// A warning counts as having found something.
    pub strict: bool,
    /// The rules to leave out, besides those that `plumb64.toml` does.
    pub allowed: Vec<Rule>,
    pub baseline: BaselineUse,
    /// Each scene is walked as well.
    pub walk: Option<WalkOptions>,
    pub interrupt: Interrupt,
}

#[derive(Debug, Clone, Default)]
pub enum BaselineUse {
    /// The one that `plumb64.toml` names, if any.
    #[default]
    OfProject,
    Read(PathBuf),
    Write(PathBuf),
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Files {
        done: usize,
        total: usize,
    },
    /// Those of a ROM.
    Scenes {
        done: usize,
        total: usize,
    },
    Walking {
        places: usize,
    },
    WalkEnded,
    /// Findings.
    Mending {
        done: usize,
        total: usize,
    },
    Replaying {
        done: usize,
        total: usize,
    },
}

/// Lets another thread stop a check between two meshes, and a walk at once.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn fail_if_requested(&self) -> Result<()> {
        if self.is_requested() {
            bail!("stopped before the end; nothing was changed");
        }
        Ok(())
    }
}
