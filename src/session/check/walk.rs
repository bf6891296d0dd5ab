//! The files below a folder that neither git nor the project ignores.

use super::options::Interrupt;
use super::project::{Projects, real_path};
use crate::Result;
use ignore::WalkBuilder;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Default)]
pub struct Walked {
    /// From the folder, sorted.
    pub files: Vec<PathBuf>,
    /// The folders that could not be listed.
    pub failures: Vec<String>,
}

pub fn walk(
    folder: &Path,
    is_wanted: impl Fn(&Path) -> bool,
    projects: &mut Projects,
    interrupt: &Interrupt,
) -> Result<Walked> {
    let root = real_path(folder);
    // Outside a repository, such as in a download of one, only the `.gitignore` files below the folder count.
    let is_in_repository = root.ancestors().any(|above| above.join(".git").exists());
    let mut walked = Walked::default();
    let mut files = if is_in_repository { committed_though_ignored(folder) } else { Vec::new() };
    for entry in WalkBuilder::new(&root).require_git(is_in_repository).parents(is_in_repository).build() {
        interrupt.fail_if_requested()?;
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                files.extend(entry.path().strip_prefix(&root).map(Path::to_owned));
            }
            Err(failure) if failure.is_io() => {
                let is_excluded = match &failure {
                    ignore::Error::WithPath { path, .. } => is_excluded(path, true, &root, projects)?,
                    _ => false,
                };
                if !is_excluded {
                    walked.failures.push(format!("cannot search {failure}"));
                }
            }
            _ => {}
        }
    }
    files.retain(|file| is_wanted(file));
    files.sort();
    files.dedup();
    for file in files {
        if !is_excluded(&root.join(&file), false, &root, projects)? {
            walked.files.push(file);
        }
    }
    walked.failures.sort();
    Ok(walked)
}

/// From the top down, so that the settings inside an excluded folder are never read.
fn is_excluded(path: &Path, is_folder: bool, root: &Path, projects: &mut Projects) -> Result<bool> {
    let folders: Vec<&Path> = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).collect();
    for folder in folders.into_iter().rev() {
        if projects.of_folder(folder)?.excludes(path, is_folder) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Git does not ignore what it tracks, and a decompilation's `.gitignore` covers the scenes that a hack adds with
/// `git add --force`. Without git there are none.
fn committed_though_ignored(folder: &Path) -> Vec<PathBuf> {
    let mut git = Command::new("git");
    // A repository's own settings may name a program as its monitor.
    git.args(["-c", "core.fsmonitor=false", "-C"]).arg(folder);
    git.args(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]).stdin(Stdio::null());
    let listed = git.output().map(|output| output.stdout).unwrap_or_default();
    let is_file = |file: &PathBuf| folder.join(file).symlink_metadata().is_ok_and(|about| about.is_file());
    let is_hidden = |name: &str| name.split('/').any(|part| part.starts_with('.'));
    let names = String::from_utf8_lossy(&listed);
    names.split('\0').filter(|name| !is_hidden(name)).map(PathBuf::from).filter(is_file).collect()
}
