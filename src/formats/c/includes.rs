//! Finding the files that `#include` names.

use crate::formats::encoding::TEXT_LIMIT;
use crate::{Result, files};
use std::path::{Path, PathBuf};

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
