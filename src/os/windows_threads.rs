//! Windows: waiting for the threads of a suspended process. Suspending only asks them to stop, and one on another
//! processor may run on for a while. Reading a thread's registers returns only once it has stopped.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{HANDLE, STATUS_NO_MORE_ENTRIES, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::{
    CONTEXT, CONTEXT_CONTROL_AMD64, CONTEXT_CONTROL_ARM64, CONTEXT_CONTROL_X86, GetThreadContext,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    THREAD_GET_CONTEXT, THREAD_QUERY_INFORMATION, THREAD_SYNCHRONIZE, WaitForSingleObject,
};

#[derive(Default)]
#[repr(C, align(16))]
struct AlignedContext(CONTEXT);

/// `false` if that cannot be made sure of. A Toolhelp snapshot would list every thread of the system, which takes
/// longer than a whole hold.
pub fn wait_until_stopped(process: &OwnedHandle) -> bool {
    type NextThread = unsafe extern "system" fn(HANDLE, HANDLE, u32, u32, u32, *mut HANDLE) -> i32;
    const RIGHTS: u32 = THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION | THREAD_SYNCHRONIZE;
    // SAFETY: the names end in a zero byte, the function has this signature, and each handle that it gives is ours to close.
    unsafe {
        let ntdll = GetModuleHandleA(c"ntdll.dll".as_ptr().cast());
        let Some(address) = GetProcAddress(ntdll, c"NtGetNextThread".as_ptr().cast()) else { return false };
        let next_thread: NextThread = std::mem::transmute(address);
        let mut thread: Option<OwnedHandle> = None;
        loop {
            let (last, mut next) = (thread.as_ref().map_or(null_mut(), AsRawHandle::as_raw_handle), null_mut());
            let status = next_thread(process.as_raw_handle(), last, RIGHTS, 0, 0, &mut next);
            if status < 0 {
                return status == STATUS_NO_MORE_ENTRIES && thread.is_some();
            }
            if !has_stopped(thread.insert(OwnedHandle::from_raw_handle(next))) {
                return false;
            }
        }
    }
}

/// Or has ended.
fn has_stopped(thread: &OwnedHandle) -> bool {
    let mut context = AlignedContext::default();
    context.0.ContextFlags = match std::env::consts::ARCH {
        "x86" => CONTEXT_CONTROL_X86,
        "aarch64" => CONTEXT_CONTROL_ARM64,
        _ => CONTEXT_CONTROL_AMD64,
    };
    // SAFETY: the handle is open, and `context` is aligned and outlives the call.
    unsafe {
        GetThreadContext(thread.as_raw_handle(), &mut context.0) != 0
            || WaitForSingleObject(thread.as_raw_handle(), 0) == WAIT_OBJECT_0
    }
}
