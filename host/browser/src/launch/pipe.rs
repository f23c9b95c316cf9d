//! The pipe through which a launched browser is driven.
//!
//! No other process can connect to it, as one could to a port, and Chrome exits when it closes, however this process
//! ends.

use std::io;
use std::process::Command;

use crate::cdp::Transport;

/// Our end of the pipe.
pub(super) struct Pipe {
    #[cfg(unix)]
    socket: std::os::unix::net::UnixStream,
    #[cfg(windows)]
    commands: io::PipeWriter,
}

#[cfg(unix)]
impl Pipe {
    /// Starts `command` with a pipe.
    pub fn spawn(mut command: Command) -> io::Result<(std::process::Child, Self, Transport)> {
        use std::os::unix::process::CommandExt;

        use command_fds::{CommandFdExt, FdMapping};

        // Chrome reads commands from descriptor 3 and writes to descriptor 4.
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        let ends = [(theirs.try_clone()?, 3), (theirs, 4)]
            .map(|(end, child_fd)| FdMapping { parent_fd: end.into(), child_fd });
        command.arg("--remote-debugging-pipe").process_group(0).fd_mappings(ends.into()).map_err(io::Error::other)?;
        let pipe = Self { socket: ours.try_clone()? };
        ours.set_nonblocking(true)?;
        let (reader, writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
        Ok((command.spawn()?, pipe, Transport::pipe(reader, writer)))
    }

    /// Asks the browser to end, without the help of a runtime.
    pub fn hang_up(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
    }
}

#[cfg(windows)]
impl Pipe {
    /// Starts `command` with a pipe in each direction, whose handles it inherits and is told by number.
    pub fn spawn(mut command: Command) -> io::Result<(std::process::Child, Self, Transport)> {
        use std::os::windows::io::OwnedHandle;

        let ((their_input, commands), (replies, their_output)) = (io::pipe()?, io::pipe()?);
        let handles = format!("{},{}", inheritable(&their_input)?, inheritable(&their_output)?);
        command.arg("--remote-debugging-pipe").arg(format!("--remote-debugging-io-pipes={handles}"));
        let pipe = Self { commands: commands.try_clone()? };
        let file = |end: OwnedHandle| tokio::fs::File::from_std(end.into());
        Ok((command.spawn()?, pipe, Transport::pipe(file(replies.into()), file(commands.into()))))
    }

    /// Asks the browser to end, without the help of a runtime. The transport may still hold the pipe open.
    pub fn hang_up(&mut self) {
        let _ = io::Write::write_all(&mut self.commands, b"{\"id\":0,\"method\":\"Browser.close\"}\0");
    }
}

/// Lets child processes inherit a handle, and gives the number under which they find it.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library cannot change whether a handle is inherited")]
fn inheritable(end: &impl std::os::windows::io::AsRawHandle) -> io::Result<usize> {
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    let handle = end.as_raw_handle();
    // SAFETY: the handle is open for as long as `end` is borrowed, and the call changes only one of its flags.
    match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(handle.addr()),
    }
}
