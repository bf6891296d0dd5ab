//! Other processes: listing them, and reading, writing and holding their memory. The only `unsafe` is here.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod system;
#[cfg(target_os = "macos")]
#[path = "macos.rs"]
mod system;
#[cfg(windows)]
#[path = "windows.rs"]
mod system;

mod pages;
mod processes;

pub use pages::Pages;
pub use processes::{ProcessInfo, process, processes};
#[cfg(windows)]
pub use system::console_ends_with_us;
#[cfg(not(target_os = "linux"))]
pub use system::open as open_lent;
pub use system::{allow_attach, detach, is_gone, open, remedy};
#[cfg(target_os = "linux")]
pub use system::{lend, open_lent, refuse_holds};

use std::io::{self, BufRead};
use std::ops::Range;

/// A stretch of a process's own memory, with no library code or device in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Region {
    pub span: Range<u64>,
    /// For shared memory, which can be mapped twice: the object, and the offset in it. See [`Host::is_same_memory`].
    pub shared: Option<(u64, u64)>,
}

/// The process runs again when this is dropped, or when plumb64 dies.
pub trait Hold {}

/// The memory of one process. It stays bound to that process if the pid is used again.
pub trait Host {
    fn regions(&self) -> io::Result<Vec<Region>>;

    /// The parts of a region that can hold data, so that a search does not fault in the rest.
    fn touched(&self, span: &Range<u64>) -> Vec<Range<u64>>;

    fn read(&self, at: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// Asked of two stretches that their regions put at the same place of the same shared object.
    fn is_same_memory(&self, _starts: [u64; 2], _length: usize) -> bool {
        true
    }

    /// Writes even to a write-protected page.
    fn write(&self, at: u64, bytes: &[u8]) -> io::Result<()>;

    /// `None` where the system has no hold that ends with its holder.
    fn hold(&self) -> Option<Box<dyn Hold + '_>>;
}

/// Lets a child reach a process that this one can. Here it can by itself.
#[cfg(not(target_os = "linux"))]
pub fn lend(_pid: u32, _child: &mut std::process::Command) -> io::Result<()> {
    Ok(())
}

#[cfg(not(windows))]
pub fn console_ends_with_us() -> bool {
    false
}

/// Adds a range, merging it into the last one if they meet.
fn extend(ranges: &mut Vec<Range<u64>>, next: Range<u64>) {
    match ranges.last_mut() {
        Some(last) if last.end == next.start => last.end = next.end,
        _ => ranges.push(next),
    }
}

/// The lines of standard input, passed on from a thread. A job in the background gets none, instead of being stopped.
/// Bytes that are not UTF-8 are replaced, as a terminal may use another code page.
pub fn forward_lines(mut take: impl FnMut(String) -> bool + Send + 'static) {
    // SAFETY: ignoring a signal installs no handler.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGTTIN, libc::SIG_IGN)
    };
    let text_of = |line: Vec<u8>| String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(&line)).into_owned();
    std::thread::spawn(move || io::stdin().lock().split(b'\n').map_while(Result::ok).map(text_of).all(&mut take));
}

/// Whether this is Linux inside Windows, from where no Windows process can be seen.
pub fn is_wsl() -> bool {
    let kernel = || std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default().to_lowercase();
    cfg!(target_os = "linux") && (std::env::var_os("WSL_DISTRO_NAME").is_some() || kernel().contains("microsoft"))
}
