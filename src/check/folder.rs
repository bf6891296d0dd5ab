//! The files below a folder that the project does not exclude, and which of them git ignores.

use super::options::Interrupt;
use super::project::Projects;
use super::sniff::Extension;
use crate::Result;
use crate::files::real_path;
use ignore::WalkBuilder;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Its paths are from the folder, and sorted.
#[derive(Default)]
pub struct FolderListing {
    pub files: Vec<PathBuf>,
    pub ignored: Vec<PathBuf>,
    /// The folders and links that could not be followed.
    pub failures: Vec<String>,
}

/// Only the `.gitignore` files in the folder and below it count, since the user has asked for this one.
pub fn list(folder: &Path, projects: &mut Projects, interrupt: &Interrupt) -> Result<FolderListing> {
    let root = real_path(folder);
    let mut listing = FolderListing::default();
    let (mut not_ignored, failures) = files_below(&root, true, interrupt)?;
    for (path, failure) in failures {
        // A project has broken links to tools that were not fetched.
        let may_hide_collision = !path.is_symlink() || Extension::of(&path).is_some();
        if may_hide_collision && !is_excluded(&path, !path.is_symlink(), &root, projects)? {
            listing.failures.push(format!("cannot search {failure}"));
        }
    }
    listing.failures.sort();

    let (all, _) = files_below(&root, false, interrupt)?;
    if all.len() > not_ignored.len() {
        not_ignored.extend(committed_though_ignored(folder));
    }
    for file in all {
        if is_excluded(&root.join(&file), false, &root, projects)? {
            continue;
        }
        if not_ignored.contains(&file) { listing.files.push(file) } else { listing.ignored.push(file) }
    }
    Ok(listing)
}

/// The files that may hold collision, and each path that could not be followed, with the reason.
type Found = (BTreeSet<PathBuf>, Vec<(PathBuf, ignore::Error)>);

fn files_below(root: &Path, obeys_git: bool, interrupt: &Interrupt) -> Result<Found> {
    let mut builder = WalkBuilder::new(root);
    builder.standard_filters(obeys_git).hidden(true).parents(false).git_global(false).require_git(false);
    let inside = root.to_owned();
    builder.follow_links(true).filter_entry(move |entry| {
        let leads_up = entry.path_is_symlink() && inside.starts_with(real_path(entry.path()));
        !leads_up
    });
    let (mut files, mut failures) = Found::default();
    for entry in builder.build() {
        interrupt.fail_if_requested()?;
        match entry {
            Ok(entry)
                if entry.file_type().is_some_and(|kind| kind.is_file()) && Extension::of(entry.path()).is_some() =>
            {
                files.extend(entry.path().strip_prefix(root).map(Path::to_owned));
            }
            Err(failure) if failure.is_io() => failures.push((path_of(&failure).unwrap_or(root).to_owned(), failure)),
            _ => {}
        }
    }
    Ok((files, failures))
}

fn path_of(failure: &ignore::Error) -> Option<&Path> {
    match failure {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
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
    String::from_utf8_lossy(&listed).split('\0').map(PathBuf::from).collect()
}
