//! What a front end may choose about a check.

use crate::Result;
use crate::session::exploring::ExploreOptions;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Debug, Clone, Default)]
pub struct CheckOptions {
    /// Files, and folders to search, besides the session's own files.
    pub paths: Vec<PathBuf>,
    /// A warning counts as having found something.
    pub strict: bool,
    /// The names of rules to leave out.
    pub allowed: Vec<String>,
    pub baseline: BaselineUse,
    /// Each scene is walked as well.
    pub explore: Option<ExploreOptions>,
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

/// Lets another thread stop a check between two meshes, and a walk at once.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn fail_if_requested(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) {
            bail!("stopped before the end; nothing was changed");
        }
        Ok(())
    }
}
