//! A process group that ends when locum does, even if locum is killed.

use std::io;
use std::process::{Child, Command};

/// Dropping it ends every process in the group.
pub(super) struct ProcessGroup {
    /// A shell that leads the group. It waits for its input to close, which the system sees to when locum ends.
    watcher: Option<Child>,
}

impl ProcessGroup {
    /// Makes `command` start in a new group. Ctrl-C then reaches the tests alone, and they can still quit their browsers.
    #[cfg(unix)]
    pub fn around(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s TERM 0"]).env_clear().process_group(0);
        let watcher = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(i32::try_from(watcher.id()).map_err(io::Error::other)?);
        Ok(Self { watcher: Some(watcher) })
    }

    #[cfg(not(unix))]
    pub fn around(_: &mut Command) -> io::Result<Self> {
        Ok(Self { watcher: None })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            // This closes its input first.
            let _ = watcher.wait();
        }
    }
}
