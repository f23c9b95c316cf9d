//! What keeps a process's pipes to itself on Windows.

use std::io;
use std::os::windows::io::AsRawHandle;

use interprocess::local_socket::ListenerOptions;
use interprocess::os::windows::local_socket::ListenerOptionsExt;
use interprocess::os::windows::security_descriptor::SecurityDescriptor;
use widestring::u16cstr;
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

/// Closes a named pipe to all but its owner. By default, every user may read from one.
pub(super) fn for_owner_alone(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
    // In SDDL, this is a protected access list whose one entry gives all rights to the owner.
    Ok(options.security_descriptor(SecurityDescriptor::deserialize(u16cstr!("D:P(A;;GA;;;OW)"))?))
}

/// Keeps child processes from inheriting this one's standard streams, as they do even when they are given others.
/// A caller that captures a command's output would otherwise wait for the background session to end.
#[expect(unsafe_code, reason = "the standard library cannot change whether a handle is inherited")]
pub(super) fn keep_standard_streams() {
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call changes one flag of a handle, and only fails for a stream that has none.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}
