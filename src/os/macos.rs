//! macOS: a Mach task port for everything.

use super::{Hold, Host, Region, extend};
use mach2::kern_return::{KERN_SUCCESS, kern_return_t};
use mach2::port::mach_port_t;
use mach2::task::{task_resume2, task_suspend2};
use mach2::traps::{mach_task_self, task_for_pid};
use mach2::vm::{mach_vm_protect, mach_vm_region, mach_vm_write};
use mach2::vm_prot::{VM_PROT_READ, VM_PROT_WRITE};
use mach2::vm_region::{VM_REGION_EXTENDED_INFO, vm_region_extended_info};
use read_process_memory::{CopyAddress, ProcessHandle};
use std::io;
use std::ops::Range;
use std::os::unix::process::CommandExt;

/// The port names the task, not the pid.
struct Task {
    port: mach_port_t,
    reader: ProcessHandle,
}

fn checked(code: kern_return_t) -> io::Result<()> {
    if code == KERN_SUCCESS { Ok(()) } else { Err(io::Error::other(format!("Mach error {code}"))) }
}

pub fn open(pid: u32) -> io::Result<Box<dyn Host>> {
    let mut port = 0;
    // SAFETY: `port` outlives the call.
    checked(unsafe { task_for_pid(mach_task_self(), pid as i32, &mut port) })
        .map_err(|_| io::ErrorKind::PermissionDenied)?;
    // The reader takes a `u32` as a port.
    Ok(Box::new(Task { port, reader: port.try_into()? }))
}

pub fn is_gone(failure: &io::Error) -> bool {
    failure.kind() == io::ErrorKind::NotFound
}

pub fn remedy() -> String {
    "Use sudo, or sign plumb64 with the com.apple.security.cs.debugger entitlement. A hardened emulator refuses even \
     root until it is signed again with com.apple.security.get-task-allow; --retroarch and --gdb need neither"
        .into()
}

pub fn allow_attach() {}

/// Keeps a child from getting the terminal's signals.
pub fn detach(command: &mut std::process::Command) {
    command.process_group(0);
}

impl Task {
    /// The mappings at and after `from`.
    fn mappings(&self, mut from: u64) -> impl Iterator<Item = (Range<u64>, vm_region_extended_info)> {
        std::iter::from_fn(move || {
            let (mut size, mut object, mut about) = (0, 0, vm_region_extended_info::default());
            let (info, mut count) = ((&raw mut about).cast(), vm_region_extended_info::count());
            // SAFETY: every pointer is to a local that outlives the call, and `count` is the size of `about`.
            let code = unsafe {
                mach_vm_region(self.port, &mut from, &mut size, VM_REGION_EXTENDED_INFO, info, &mut count, &mut object)
            };
            checked(code).ok()?;
            from += size;
            Some((from - size..from, about))
        })
    }

    fn check_alive(&self) -> io::Result<()> {
        self.mappings(0).next().map(drop).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Host for Task {
    fn regions(&self) -> io::Result<Vec<Region>> {
        self.check_alive()?;
        let mut spans = Vec::new();
        let data = self.mappings(0).filter(|(_, about)| about.protection & VM_PROT_WRITE != 0);
        data.for_each(|(span, _)| extend(&mut spans, span));
        Ok(spans.into_iter().map(|span| Region { span, shared: None }).collect())
    }

    fn touched(&self, span: &Range<u64>) -> Vec<Range<u64>> {
        let mut touched = Vec::new();
        let within = self.mappings(span.start).take_while(|(mapping, _)| mapping.start < span.end);
        let used = within.filter(|(_, about)| about.pages_resident > 0 || about.pages_swapped_out > 0);
        used.for_each(|(mapping, _)| extend(&mut touched, mapping));
        touched
    }

    fn read(&self, at: u64, buffer: &mut [u8]) -> io::Result<()> {
        // The reader reports a stale errno, which says nothing.
        let unreadable = || Err(io::Error::other("the memory is not readable"));
        self.reader.copy_address(at as usize, buffer).or_else(|_| self.check_alive().and_then(|()| unreadable()))
    }

    fn write(&self, at: u64, bytes: &[u8]) -> io::Result<()> {
        // SAFETY: `bytes` has the length that is stated; the other address is not in this process.
        let write = || checked(unsafe { mach_vm_write(self.port, at, bytes.as_ptr() as usize, bytes.len() as u32) });
        // SAFETY: the call takes no pointers.
        let protect = |rights| checked(unsafe { mach_vm_protect(self.port, at, bytes.len() as u64, 0, rights) });
        write().or_else(|failure| {
            let (_, about) = self.mappings(at).next().ok_or(failure)?;
            protect(VM_PROT_READ | VM_PROT_WRITE)?;
            let written = write();
            protect(about.protection).and(written)
        })
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        let mut token = 0;
        // SAFETY: `token` outlives the call.
        checked(unsafe { task_suspend2(self.port, &mut token) }).ok()?;
        Some(Box::new(Suspension(token)))
    }
}

/// The task resumes when this token is used, or dies with plumb64.
struct Suspension(mach_port_t);

impl Hold for Suspension {}

impl Drop for Suspension {
    fn drop(&mut self) {
        // SAFETY: the token came from `task_suspend2` and is used once.
        unsafe { task_resume2(self.0) };
    }
}
