//! Reading within a limit, writing all or nothing, and the user's folders.

use crate::error::{Context, Result};
use etcetera::BaseStrategy;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const MIB: usize = 1 << 20;
/// How long a rename waits for another program to let go of the file.
const RENAME_PATIENCE: Duration = Duration::from_secs(2);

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
pub fn read_all(mut reader: impl Read, expected: usize, limit: usize) -> Result<Vec<u8>> {
    const FIRST_STEP: usize = 4096;
    let mut bytes = Vec::new();
    // One byte more than is expected or allowed shows whether that was all.
    let mut room = expected.max(FIRST_STEP).min(limit) + 1;
    while bytes.len() <= limit {
        let step = room - bytes.len();
        bytes.try_reserve_exact(step).map_err(|_| out_of_memory(room))?;
        if reader.by_ref().take(step as u64).read_to_end(&mut bytes).context("cut short or damaged")? < step {
            return Ok(bytes);
        }
        room = room.saturating_mul(2).min(limit + 1);
    }
    bail!("it unpacks to more than the limit of {} MiB", limit / MIB)
}

pub fn out_of_memory(needed: usize) -> crate::Error {
    error!("reading it takes about {} MiB of memory, which the system refuses; allow more", needed.div_ceil(MIB))
}

/// The one name of a file that exists: absolute, and with no links.
pub fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces `path` in one step: a reader sees the old file or the new one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        let target = real_path(path);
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
        let mut temporary = file.into_temp_path();
        retry_while(is_held_open, RENAME_PATIENCE, || fs::rename(&temporary, &target))?;
        temporary.disable_cleanup(true);
        Ok(())
    };
    attempt().context(format_args!("cannot write {}", path.display()))
}

/// Windows refuses to replace a file that an editor, an indexer or a virus scanner has open.
fn is_held_open(failure: &std::io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(failure.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

fn retry_while(
    is_held: impl Fn(&std::io::Error) -> bool,
    patience: Duration,
    mut attempt: impl FnMut() -> std::io::Result<()>,
) -> std::io::Result<()> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(failure) if is_held(&failure) && start.elapsed() >= patience => {
                let why = format!("{failure}; if another program has it open, close it there and try again");
                return Err(std::io::Error::new(failure.kind(), why));
            }
            Err(failure) if is_held(&failure) => std::thread::sleep(Duration::from_millis(10)),
            result => return result,
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::ErrorKind;

    /// The result and the number of attempts, when the first `failures` of them fail with `kind`.
    fn rename(kind: ErrorKind, failures: usize, patience: Duration) -> (std::io::Result<()>, usize) {
        let mut attempts = 0;
        let attempt = || {
            attempts += 1;
            if attempts <= failures { Err(kind.into()) } else { Ok(()) }
        };
        let result = retry_while(|failure| failure.kind() == ErrorKind::ResourceBusy, patience, attempt);
        (result, attempts)
    }

    #[test]
    fn a_rename_is_tried_again_until_the_file_is_let_go() {
        let (result, attempts) = rename(ErrorKind::ResourceBusy, 3, Duration::from_secs(60));
        assert!(result.is_ok());
        assert_eq!(attempts, 4);
    }

    #[test]
    fn a_file_that_stays_held_is_given_up_with_a_remedy() {
        let (result, attempts) = rename(ErrorKind::ResourceBusy, 1000, Duration::from_millis(50));
        assert!(result.unwrap_err().to_string().contains("another program"));
        assert!(attempts <= 6, "{attempts}");
    }

    #[test]
    fn any_other_failure_is_not_tried_again() {
        let (result, attempts) = rename(ErrorKind::NotFound, 3, Duration::from_secs(60));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::NotFound);
        assert_eq!(attempts, 1);
    }
}
