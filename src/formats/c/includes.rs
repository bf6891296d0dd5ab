//! Finding the files that `#include` names.

use super::lexer::SourceFile;
use crate::formats::encoding::{self, TEXT_LIMIT};
use crate::{Result, files};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// The most `#include` lines that [`every_file`] follows.
const MOST_FOLLOWED: usize = 8192;

/// The files that were read, and each other file that they include in turn. Reading passes over many: those in
/// a branch that is not taken, in an array that is not collision, and headers in the folders above.
pub fn every_file(read: &[SourceFile]) -> Vec<PathBuf> {
    let identity = |path: &Path| std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut paths = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = VecDeque::new();
    // The value of a `-D` is a source with no path.
    for file in read.iter().filter(|file| !file.path.as_os_str().is_empty()) {
        if seen.insert(identity(&file.path)) {
            pending.extend(included_names(&file.bytes).map(|name| (paths.len(), name)));
            paths.push(file.path.clone());
        }
    }
    let mut bytes_left = TEXT_LIMIT;
    for _ in 0..MOST_FOLLOWED {
        let Some((includer, name)) = pending.pop_front() else { break };
        let Ok(Some(path)) = resolve(&paths[includer], &name, true) else { continue };
        if !seen.insert(identity(&path)) {
            continue;
        }
        if let Ok(bytes) = files::read(&path, bytes_left) {
            bytes_left -= bytes.len();
            pending.extend(included_names(&encoding::unmark(&bytes).bytes).map(|name| (paths.len(), name)));
        }
        paths.push(path);
    }
    paths
}

/// The name in each `#include "name"` of a text, whatever conditions it stands under.
pub fn included_names(text: &[u8]) -> impl Iterator<Item = String> {
    let name_after = |hash: usize| {
        let directive = text[hash + 1..].trim_ascii_start();
        let quoted = directive.strip_prefix(b"include")?.trim_ascii_start().strip_prefix(b"\"")?;
        let name = &quoted[..memchr::memchr3(b'"', b'\n', b'\r', quoted)?];
        Some(String::from_utf8_lossy(name).replace('\\', "/"))
    };
    memchr::memchr_iter(b'#', text).filter_map(name_after).take(MOST_FOLLOWED)
}

/// Looks beside `from`; with `widely`, also in each folder above it and in that folder's `extracted/<version>`.
pub fn resolve(from: &Path, name: &str, widely: bool) -> Result<Option<PathBuf>> {
    let folder = files::folder_of(from);
    let beside = from.with_file_name("").join(name);
    if beside.is_file() || !widely {
        return Ok(beside.is_file().then_some(beside));
    }
    for above in std::fs::canonicalize(folder).unwrap_or_default().ancestors() {
        let versions = std::fs::read_dir(above.join("extracted")).into_iter().flatten().flatten().take(64);
        let mut found: Vec<PathBuf> =
            versions.map(|version| version.path().join(name)).filter(|path| path.is_file()).collect();
        found.sort();
        if above.join(name).is_file() {
            return Ok(Some(above.join(name)));
        }
        let Some(first) = found.first() else { continue };
        if let Some(other) =
            found[1..].iter().find(|path| files::read(path, TEXT_LIMIT) != files::read(first, TEXT_LIMIT))
        {
            bail!("`{name}` is both {} and {}, which differ; move one away", first.display(), other.display());
        }
        return Ok(Some(first.clone()));
    }
    Ok(None)
}
