//! Reading within a limit, writing all or nothing, and the user's folders.

use crate::error::{Context, Result};
use etcetera::BaseStrategy;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

pub const MIB: usize = 1 << 20;

/// The whole of a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let name = path.display();
    let about = fs::metadata(path).context(format_args!("cannot read {name}"))?;
    if !about.is_file() {
        bail!("{name} is not a regular file");
    }
    if about.len() > limit as u64 {
        bail!("{name} is larger than the limit of {} MiB", limit / MIB);
    }
    let file = File::open(path).context(format_args!("cannot read {name}"))?;
    read_all(file, about.len() as usize, limit).context(name)
}

/// Everything that `reader` gives, which may be a decompressor, up to `limit` bytes.
pub fn read_all(reader: impl Read, expected: usize, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit));
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).context("cut short or damaged")?;
    if bytes.len() > limit {
        bail!("it unpacks to more than the limit of {} MiB", limit / MIB);
    }
    Ok(bytes)
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces `path` in one step: a reader sees the old file or the new one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|about| !about.is_file()) {
            return Err(std::io::Error::other("it is not a regular file"));
        }
        let create = |temporary: &Path| File::create_new(temporary);
        let mut file = tempfile::Builder::new().prefix(".plumb64-").make_in(folder_of(&target), create)?;
        file.write_all(bytes)?;
        if let Some(about) = old {
            file.as_file().set_permissions(about.permissions())?;
        }
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().context(format_args!("cannot write {}", path.display()))
}

/// Refuses an output path that is one of the command's inputs, by any name: a link, or the same name in another case.
pub fn refuse_same(input: &Path, output: &Path) -> Result<()> {
    // The comparison opens both files, and opening a pipe would wait for a writer.
    if input.is_file() && output.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
        bail!("{} is the input, which plumb64 never changes; name another output", output.display());
    }
    Ok(())
}

pub fn state_dir() -> Result<PathBuf> {
    user_dir("PLUMB64_STATE_DIR", true)
}

pub fn config_dir() -> Result<PathBuf> {
    user_dir("PLUMB64_CONFIG_DIR", false)
}

fn user_dir(variable: &str, state: bool) -> Result<PathBuf> {
    if let Some(path) = std::env::var_os(variable).filter(|path| !path.is_empty()) {
        return Ok(path.into());
    }
    let base = etcetera::choose_base_strategy().map_err(|_| error!("no home folder was found; set {variable}"))?;
    let root = if state { base.state_dir().unwrap_or_else(|| base.data_dir()) } else { base.config_dir() };
    Ok(root.join("plumb64"))
}

/// The time that stored files are stamped with: seconds since 1970.
pub fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}
