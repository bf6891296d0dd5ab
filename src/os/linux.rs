//! Linux: `/proc` for regions and writes, `ptrace` for the hold.

use super::{Hold, Host, Region, extend};
use read_process_memory::{CopyAddress, ProcessHandle};
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;

struct Process {
    pid: libc::pid_t,
    /// `None` if the memory was lent, and only that file reaches it.
    reader: Option<ProcessHandle>,
    /// Bound to the address space, not to the pid.
    memory: File,
    pagemap: Option<File>,
}

pub fn open(pid: u32) -> io::Result<Box<dyn Host>> {
    let pid = libc::pid_t::try_from(pid).map_err(|_| io::ErrorKind::NotFound)?;
    let (memory, pagemap) = (open_memory(pid)?, File::open(format!("/proc/{pid}/pagemap")).ok());
    Ok(Box::new(Process { pid, reader: Some(pid.try_into()?), memory, pagemap }))
}

fn open_memory(pid: impl std::fmt::Display) -> io::Result<File> {
    File::options().read(true).write(true).open(format!("/proc/{pid}/mem"))
}

/// Lets a child reach a process that this one can. Yama may allow only this one to open its memory, so the child gets
/// that open, as its standard error. A message written there fails, as nothing is mapped at address 0.
pub fn lend(pid: u32, child: &mut std::process::Command) -> io::Result<()> {
    child.stderr(open_memory(pid)?);
    Ok(())
}

/// In that child.
pub fn open_lent(pid: u32) -> io::Result<Box<dyn Host>> {
    let memory = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    Ok(Box::new(Process { pid: pid as libc::pid_t, reader: None, memory, pagemap: None }))
}

pub fn is_gone(failure: &io::Error) -> bool {
    failure.raw_os_error() == Some(libc::ESRCH) || failure.kind() == io::ErrorKind::NotFound
}

pub fn remedy() -> String {
    let scope = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    // The one in Blender's add-on is not on the path.
    let program = std::env::current_exe().unwrap_or("plumb64".into()).display().to_string().replace('\'', r"'\''");
    let capability = format!("`sudo setcap cap_sys_ptrace=ep '{program}'`");
    match scope.trim() {
        "1" => format!(
            "Yama's ptrace_scope is 1, so only a parent may read it. Start it with `plumb64 run -- EMULATOR...`, or \
             allow plumb64 once with {capability}"
        ),
        "2" => format!("Yama's ptrace_scope is 2. Use sudo, or allow plumb64 once with {capability}"),
        "3" => "Yama's ptrace_scope is 3, which nobody can pass. Use --retroarch or --gdb".into(),
        _ => format!(
            "Run both as the same user and outside any sandbox, start it with `plumb64 run -- EMULATOR...`, or use \
             sudo or {capability}"
        ),
    }
}

/// Lets this user's other processes attach to this one under Yama. Only the stand-in does this.
pub fn allow_attach() {
    // SAFETY: the call takes no pointers. Without Yama it fails, and nothing needs allowing.
    unsafe { libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY, 0, 0, 0) };
}

/// Makes this process one that cannot be held, as none can on Windows 10, by letting its parent trace it.
pub fn refuse_holds() {
    ptrace(libc::PTRACE_TRACEME as _, 0, 0);
}

/// Keeps a child from getting the terminal's signals.
pub fn detach(command: &mut std::process::Command) {
    command.process_group(0);
}

fn parse_maps(maps: &str) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for line in maps.lines() {
        let mut fields = line.split_ascii_whitespace();
        let [span, rights, offset, _, inode, path] = std::array::from_fn(|_| fields.next().unwrap_or_default());
        let hex = |text: &str| u64::from_str_radix(text, 16).unwrap_or(0);
        let Some((start, end)) = span.split_once('-') else { continue };
        let is_device = path.starts_with("/dev/") && !path.starts_with("/dev/shm") && !path.starts_with("/dev/zero");
        let shared = rights.ends_with('s').then(|| (inode.parse().unwrap_or(0), hex(offset)));
        // A read-only mapping of a file is a library or a ROM. Read-only anonymous memory may be guarded RDRAM.
        let is_data =
            rights.starts_with("rw") || (rights.starts_with('r') && (inode == "0" || path.starts_with("/memfd:")));
        if !is_data || is_device || path.starts_with("anon_inode") {
            continue;
        }
        let continues =
            |last: &Region| last.shared.map(|(id, at)| (id, at + last.span.end - last.span.start)) == shared;
        match regions.last_mut() {
            Some(last) if last.span.end == hex(start) && continues(last) => last.span.end = hex(end),
            _ => regions.push(Region { span: hex(start)..hex(end), shared }),
        }
    }
    regions
}

impl Process {
    /// Asks with `PAGEMAP_SCAN` (Linux 6.7), which skips untouched stretches whole.
    fn scan_pages(&self, span: &Range<u64>) -> Option<Vec<Range<u64>>> {
        const PAGEMAP_SCAN: u32 = 0xC060_6610;
        const PRESENT_OR_SWAPPED: u64 = 8 | 16;
        const ZERO_PAGE: u64 = 32;
        let (mut touched, mut from) = (Vec::new(), span.start);
        let mut found = [[0u64; 3]; 256];
        while from < span.end {
            let (out, room) = (found.as_mut_ptr() as u64, found.len() as u64);
            // `struct pm_scan_arg`; the kernel puts where it stopped in the fifth field.
            let mut request = [96, 0, from, span.end, 0, out, room, 0, ZERO_PAGE, ZERO_PAGE, PRESENT_OR_SWAPPED, 8];
            // SAFETY: `request` has the kernel's layout, and points to `found`, which has the room that it states.
            let count =
                unsafe { libc::ioctl(self.pagemap.as_ref()?.as_raw_fd(), PAGEMAP_SCAN as _, request.as_mut_ptr()) };
            found.get(..usize::try_from(count).ok()?)?.iter().for_each(|run| extend(&mut touched, run[0]..run[1]));
            from = Some(request[4]).filter(|&end| end > from)?;
        }
        Some(touched)
    }

    fn list_pages(&self, span: &Range<u64>) -> Option<Vec<Range<u64>>> {
        const BATCH: u64 = 1 << 14;
        // SAFETY: the call takes no pointers.
        let page = u64::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).ok()?;
        let (mut touched, mut entries) = (Vec::new(), vec![0; 8 * BATCH as usize]);
        for first in (span.start / page..span.end / page).step_by(BATCH as usize) {
            let entries = &mut entries[..8 * BATCH.min(span.end / page - first) as usize];
            self.pagemap.as_ref()?.read_exact_at(entries, 8 * first).ok()?;
            // Bit 63 is present, 62 swapped.
            let used = (first..).zip(entries.as_chunks().0).filter(|(_, entry)| u64::from_ne_bytes(**entry) >> 62 != 0);
            used.for_each(|(number, _)| extend(&mut touched, number * page..(number + 1) * page));
        }
        Some(touched)
    }

    /// A read through the open file gives no bytes once the address space is gone.
    fn is_alive(&self) -> bool {
        !matches!(self.memory.read_at(&mut [0], 0), Ok(0))
    }
}

impl Host for Process {
    fn regions(&self) -> io::Result<Vec<Region>> {
        Ok(parse_maps(&String::from_utf8_lossy(&fs::read(format!("/proc/{}/maps", self.pid))?)))
    }

    fn touched(&self, span: &Range<u64>) -> Vec<Range<u64>> {
        self.scan_pages(span).or_else(|| self.list_pages(span)).unwrap_or_else(|| vec![span.clone()])
    }

    fn read(&self, at: u64, buffer: &mut [u8]) -> io::Result<()> {
        let Some(reader) = &self.reader else { return self.memory.read_exact_at(buffer, at) };
        reader.copy_address(at as usize, buffer)?;
        if self.is_alive() { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::ESRCH)) }
    }

    fn write(&self, at: u64, bytes: &[u8]) -> io::Result<()> {
        self.memory.write_all_at(bytes, at)
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        let tasks = fs::read_dir(format!("/proc/{}/task", self.pid)).ok().filter(|_| self.is_alive())?;
        let mut threads: Vec<libc::pid_t> =
            tasks.filter_map(|task| task.ok()?.file_name().to_str()?.parse().ok()).collect();
        // If the process dies now, its first thread can be waited for only after the others.
        threads.sort_by_key(|&thread| thread == self.pid);
        let mut has_all = true;
        threads.retain(|&thread| {
            let is_seized = ptrace(libc::PTRACE_SEIZE as _, thread, 0);
            has_all &= is_seized || is_gone(&io::Error::last_os_error());
            is_seized
        });
        for &thread in &threads {
            ptrace(libc::PTRACE_INTERRUPT as _, thread, 0);
        }
        let stopped = wait_for_stops(threads);
        // A thread that a debugger or another plumb64 has may run on, and may be the very one that runs the game.
        let is_held = has_all && !stopped.is_empty();
        let seized = Seized(stopped);
        is_held.then(|| Box::new(seized) as Box<dyn Hold>)
    }
}

fn ptrace(request: u32, thread: libc::pid_t, data: libc::c_int) -> bool {
    // SAFETY: the requests used here take a number as their data, and no pointer.
    unsafe { libc::ptrace(request as _, thread, 0usize, data as usize) == 0 }
}

enum ThreadChange {
    None,
    /// With the signal that it was about to get, or 0.
    Stopped(libc::c_int),
    Ended,
}

fn change_of(thread: libc::pid_t, options: libc::c_int) -> ThreadChange {
    let mut status = 0;
    loop {
        // SAFETY: `status` outlives the call.
        return match unsafe { libc::waitpid(thread, &mut status, libc::__WALL | options) } {
            0 => ThreadChange::None,
            ..0 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => continue,
            1.. if libc::WIFSTOPPED(status) && status >> 16 == 0 => ThreadChange::Stopped(libc::WSTOPSIG(status)),
            1.. if libc::WIFSTOPPED(status) => ThreadChange::Stopped(0),
            _ => ThreadChange::Ended,
        };
    }
}

/// The threads that have stopped, once each has stopped or ended. It never blocks on one: if the process is killed, its
/// first thread is not reported until those that had already stopped have been waited for again.
fn wait_for_stops(threads: Vec<libc::pid_t>) -> Vec<(libc::pid_t, libc::c_int)> {
    let mut threads: Vec<_> = threads.into_iter().map(|thread| (thread, None)).collect();
    while threads.iter().any(|(_, signal)| signal.is_none()) {
        // A thread that yields may lose its core for a whole time slice, while one that wakes gets it back at once.
        std::thread::sleep(std::time::Duration::from_micros(10));
        threads.retain_mut(|(thread, signal)| match change_of(*thread, libc::WNOHANG) {
            ThreadChange::None => true,
            ThreadChange::Stopped(pending) => {
                *signal = Some(pending);
                true
            }
            ThreadChange::Ended => false,
        });
    }
    threads.into_iter().filter_map(|(thread, signal)| Some((thread, signal?))).collect()
}

/// Stopped threads, each with the signal to pass on.
struct Seized(Vec<(libc::pid_t, libc::c_int)>);

impl Hold for Seized {}

impl Drop for Seized {
    fn drop(&mut self) {
        for &(thread, signal) in &self.0 {
            // A thread that was killed meanwhile stays a zombie until its tracer has waited for it.
            if !ptrace(libc::PTRACE_DETACH as _, thread, signal) {
                change_of(thread, 0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_join_guarded_pages_and_leave_out_code_and_devices() {
        let maps = "1000-2000 r-xp 00000000 08:01 7 /usr/lib/libc.so\n2000-3000 rw-p 00000000 00:00 0\n\
            3000-4000 r--p 00000000 00:00 0\n4000-5000 rw-p 00000000 00:00 0\n5000-6000 rw-s 00000000 00:05 9 /dev/dri/card0\n\
            6000-7000 rw-s 00002000 00:01 44 /memfd:ram (deleted)\n7000-8000 ---p 00000000 00:00 0\n";
        let expected = [
            Region { span: 0x2000..0x5000, shared: None },
            Region { span: 0x6000..0x7000, shared: Some((44, 0x2000)) },
        ];
        assert_eq!(parse_maps(maps), expected);
    }

    #[test]
    fn old_kernels_list_the_touched_pages_too() {
        let pages = crate::os::Pages::private(64 << 20).unwrap();
        pages.words()[8 << 20].store(1, std::sync::atomic::Ordering::Relaxed);
        let (pid, start) = (std::process::id() as libc::pid_t, pages.address() as u64);
        let own = |name: &str| File::open(format!("/proc/self/{name}")).unwrap();
        let process = Process { pid, reader: None, memory: own("mem"), pagemap: Some(own("pagemap")) };
        let span = start..start + (64 << 20);
        let listed = process.list_pages(&span).unwrap();
        assert!(listed.len() == 1 && listed[0].contains(&(start + (32 << 20))), "{listed:?}");
        assert_eq!(process.touched(&span), listed);
    }
}
