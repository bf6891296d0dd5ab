//! Windows: `VirtualQueryEx` for regions, and Windows 11's process state changes for the hold.

#[path = "windows_threads.rs"]
mod threads;

use super::{Hold, Host, Region, extend};
use read_process_memory::{CopyAddress, ProcessHandle};
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{ERROR_INVALID_PARAMETER, HANDLE, STILL_ACTIVE};
use windows_sys::Win32::System::Console::GetConsoleProcessList;
use windows_sys::Win32::System::Diagnostics::Debug::WriteProcessMemory;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Memory::*;
use windows_sys::Win32::System::ProcessStatus::K32QueryWorkingSetEx;
use windows_sys::Win32::System::Threading::*;

const PAGE: u64 = 0x1000;
/// A page that Windows has trimmed from the working set looks untouched, so this much of a region is always read.
const ALWAYS_READ: u64 = 32 << 20;

struct Process {
    pid: u32,
    reader: ProcessHandle,
    /// While this is open, the pid is not used again.
    handle: OwnedHandle,
}

/// One mapping of a section. BizHawk's Ares64 core has two of the section that holds RDRAM.
#[derive(Default)]
struct MappedView {
    end: u64,
    /// Its parts that may hold RDRAM.
    spans: Vec<Range<u64>>,
}

fn open_handle(pid: u32, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call takes no pointers, and a handle that it returns is ours to close.
    unsafe {
        let handle = OpenProcess(rights, 0, pid);
        if handle.is_null() { Err(io::Error::last_os_error()) } else { Ok(OwnedHandle::from_raw_handle(handle)) }
    }
}

pub fn open(pid: u32) -> io::Result<Box<dyn Host>> {
    let handle =
        open_handle(pid, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_VM_WRITE | PROCESS_VM_OPERATION)?;
    Ok(Box::new(Process { pid, reader: pid.try_into()?, handle }))
}

pub fn is_gone(failure: &io::Error) -> bool {
    failure.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) || failure.kind() == io::ErrorKind::NotFound
}

pub fn remedy() -> String {
    "It runs as administrator or as another user. Start it normally, or start plumb64 as administrator too".into()
}

pub fn allow_attach() {}

/// After a double click no shell shares the console, which then closes as the program ends.
pub fn console_ends_with_us() -> bool {
    let mut pids = [0; 2];
    // SAFETY: `pids` has the length that is stated.
    unsafe { GetConsoleProcessList(pids.as_mut_ptr(), pids.len() as u32) == 1 }
}

/// Keeps a child from getting the console's Ctrl-C, or ending with the console.
pub fn detach(command: &mut std::process::Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | DETACHED_PROCESS);
}

impl Process {
    fn raw(&self) -> HANDLE {
        self.handle.as_raw_handle()
    }

    fn query(&self, at: u64) -> Option<MEMORY_BASIC_INFORMATION> {
        let mut about = MEMORY_BASIC_INFORMATION::default();
        // SAFETY: `about` has the size that is stated.
        (unsafe { VirtualQueryEx(self.raw(), at as _, &mut about, size_of_val(&about)) } != 0).then_some(about)
    }

    fn check_alive(&self) -> io::Result<()> {
        let mut code = 0;
        // SAFETY: `code` outlives the call.
        let known = unsafe { GetExitCodeProcess(self.raw(), &mut code) } != 0;
        if known && code != STILL_ACTIVE as u32 { Err(io::ErrorKind::NotFound.into()) } else { Ok(()) }
    }

    fn write_plainly(&self, at: u64, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: `bytes` has the length that is stated; the other address is not in this process.
        let done = unsafe { WriteProcessMemory(self.raw(), at as _, bytes.as_ptr().cast(), bytes.len(), null_mut()) };
        if done == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// Sets the protection of one page, and returns the old one.
    fn protect(&self, at: u64, protection: u32) -> io::Result<u32> {
        let mut old = 0;
        // SAFETY: `old` outlives the call; the other address is not in this process.
        let done = unsafe { VirtualProtectEx(self.raw(), at as _, 1, protection, &mut old) };
        if done == 0 { Err(io::Error::last_os_error()) } else { Ok(old) }
    }
}

impl Host for Process {
    fn regions(&self) -> io::Result<Vec<Region>> {
        const WRITABLE: u32 = PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
        self.check_alive()?;
        let (mut private, mut at) = (Vec::new(), 0);
        let mut views: BTreeMap<u64, MappedView> = BTreeMap::new();
        while let Some(about) = self.query(at).filter(|about| about.RegionSize > 0) {
            let end = about.BaseAddress as u64 + about.RegionSize as u64;
            let spans = if about.Type == MEM_MAPPED {
                let view = views.entry(about.AllocationBase as u64).or_default();
                view.end = end;
                &mut view.spans
            } else {
                &mut private
            };
            // Project64 write-protects pages of RDRAM, and keeps its ROM read-only. Write-combined memory is a GPU's.
            let readable = about.Protect & (PAGE_GUARD | PAGE_NOACCESS | PAGE_WRITECOMBINE) == 0;
            if about.State == MEM_COMMIT && readable && (about.Protect & WRITABLE != 0 || about.Type == MEM_PRIVATE) {
                extend(spans, at..end);
            }
            at = end;
        }
        let mut regions: Vec<Region> = private.into_iter().map(|span| Region { span, shared: None }).collect();
        // Windows does not tell which section a view is of, so its size stands for that.
        for (start, view) in views {
            let shared = |span: &Range<u64>| Some((view.end - start, span.start - start));
            regions.extend(view.spans.iter().map(|span| Region { span: span.clone(), shared: shared(span) }));
        }
        Ok(regions)
    }

    /// Two sections may have one size. In a running game the bytes differ between the reads, and then its frames tell.
    fn is_same_memory(&self, starts: [u64; 2], length: usize) -> bool {
        let [one, other] = starts.map(|start| {
            let mut bytes = vec![0; length];
            self.read(start, &mut bytes).ok().map(|()| bytes)
        });
        one.is_some() && one == other
    }

    fn touched(&self, span: &Range<u64>) -> Vec<Range<u64>> {
        const BATCH: u64 = 16384 * PAGE;
        let sure = span.end.min(span.start + ALWAYS_READ);
        let mut touched = Vec::new();
        extend(&mut touched, span.start..sure);
        for first in (sure..span.end).step_by(BATCH as usize) {
            // `PSAPI_WORKING_SET_EX_INFORMATION`: an address, and attributes whose low bit means resident.
            let addresses = (first..span.end.min(first + BATCH)).step_by(PAGE as usize);
            let mut pages: Vec<[usize; 2]> = addresses.map(|at| [at as usize, 0]).collect();
            // SAFETY: `pages` has the size that is stated.
            let known =
                unsafe { K32QueryWorkingSetEx(self.raw(), pages.as_mut_ptr().cast(), size_of_val(&pages[..]) as u32) };
            for [at, _] in pages.into_iter().filter(|page| known == 0 || page[1] & 1 != 0) {
                extend(&mut touched, at as u64..at as u64 + PAGE);
            }
        }
        touched
    }

    fn read(&self, at: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.reader.copy_address(at as usize, buffer).or_else(|failure| self.check_alive().and(Err(failure)))
    }

    fn write(&self, mut at: u64, mut bytes: &[u8]) -> io::Result<()> {
        if self.write_plainly(at, bytes).is_ok() {
            return Ok(());
        }
        while !bytes.is_empty() {
            let (page, rest) = bytes.split_at(bytes.len().min((PAGE - at % PAGE) as usize));
            let old = self.protect(at, PAGE_READWRITE)?;
            let written = self.write_plainly(at, page);
            self.protect(at, old).and(written)?;
            (at, bytes) = (at + page.len() as u64, rest);
        }
        Ok(())
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        type Create = unsafe extern "system" fn(*mut HANDLE, u32, *mut u8, HANDLE, u64) -> i32;
        type ChangeState = unsafe extern "system" fn(HANDLE, HANDLE, u32, *mut u8, usize, u64) -> i32;
        const CHANGE_STATE: u32 = 0x001F_0001;
        const SUSPEND: u32 = 0;
        // SAFETY: the names end in a zero byte, the functions have these signatures where they exist, and the
        // handle that the first one returns is ours to close.
        unsafe {
            let ntdll = GetModuleHandleA(c"ntdll.dll".as_ptr().cast());
            let create: Create =
                std::mem::transmute(GetProcAddress(ntdll, c"NtCreateProcessStateChange".as_ptr().cast())?);
            let change: ChangeState =
                std::mem::transmute(GetProcAddress(ntdll, c"NtChangeProcessState".as_ptr().cast())?);
            let process = open_handle(self.pid, PROCESS_SUSPEND_RESUME | PROCESS_SET_INFORMATION).ok()?;
            let mut state = null_mut();
            if create(&mut state, CHANGE_STATE, null_mut(), process.as_raw_handle(), 0) < 0 {
                return None;
            }
            let state = OwnedHandle::from_raw_handle(state);
            let suspended = change(state.as_raw_handle(), process.as_raw_handle(), SUSPEND, null_mut(), 0, 0) >= 0;
            (suspended && threads::wait_until_stopped(&self.handle)).then(|| Box::new(state) as Box<dyn Hold>)
        }
    }
}

/// Closing the state change's handle resumes the process.
impl Hold for OwnedHandle {}
