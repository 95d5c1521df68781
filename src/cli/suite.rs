//! What the commands that run a test suite have in common.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{Command, ExitCode, ExitStatus};

use tokio::process::Child;

use super::stop::{Stop, StopListener};
use crate::Config;
use crate::drivers::webdriver::proxy::{GRID_VARIABLE, print_notice};

/// What shells return for a program that is not there, and for one that cannot be run.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

/// How a suite's command ended.
pub(super) struct Ended {
    pub status: ExitStatus,
    /// Whether locum was asked to stop while it ran.
    pub was_stopped: bool,
}

/// The command, told where the proxy is. Tests that use `wrap` join the same run.
///
/// Clients leave their own browser for any grid, so the proxy is named as one only if its driver `is_chosen` by the user.
pub(super) fn command(
    words: &[OsString],
    proxy: Option<&str>,
    is_chosen: bool,
    config: &Config,
) -> io::Result<Command> {
    let (program, arguments) =
        words.split_first().ok_or_else(|| io::Error::other("name a command to run"))?;
    // On Windows, `npm` is `npm.cmd`, which the system does not look for.
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    command
        .args(arguments)
        .env("LOCUM_RUN", config.run())
        .env("LOCUM_DIR", std::path::absolute(config.dir())?);
    // A stand-in may be started in another folder.
    if let Some(file) = config.file() {
        command.env("LOCUM_CONFIG", std::path::absolute(file)?);
    }
    if let Some(url) = proxy {
        command.env("LOCUM_URL", url).envs(is_chosen.then_some((GRID_VARIABLE, url)));
    }
    // A kill that was meant for the suite cannot be passed on, so the system does that.
    // SAFETY: between fork and exec, this makes one system call, which takes no pointers.
    #[cfg(target_os = "linux")]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
            Ok(())
        });
    }
    Ok(command)
}

/// Starts the command, or says why it cannot and gives the code to exit with.
pub(super) fn start(command: Command) -> Result<Child, ExitCode> {
    let program = command.get_program().to_owned();
    tokio::process::Command::from(command).spawn().map_err(|error| {
        print_notice(format_args!("cannot run {}: {error}; check its name and the PATH", program.display()));
        if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE }.into()
    })
}

/// Waits for the command, and passes on each request to stop. The proxy must outlast its clean-up.
pub(super) async fn wait(mut child: Child, signals: &mut StopListener) -> io::Result<Ended> {
    let mut was_stopped = false;
    loop {
        tokio::select! {
            // Ctrl-C reaches both processes at once, and must not be taken for a test's failure.
            biased;
            stop = signals.next() => {
                was_stopped = true;
                pass_on(stop, &mut child);
            }
            status = child.wait() => return Ok(Ended { status: status?, was_stopped }),
        }
    }
}

#[cfg(unix)]
fn pass_on(stop: Stop, child: &mut Child) {
    let Some(id) = child.id().and_then(|id| i32::try_from(id).ok()) else { return };
    // SAFETY: these calls take no pointers, and the id is that of a child that has not been reaped.
    unsafe {
        let is_in_foreground = (0..=2).any(|stream| libc::tcgetpgrp(stream) == libc::getpgrp());
        match stop {
            // The terminal gave it the same Ctrl-C, and a second would cut its clean-up short.
            Stop::Interrupt if is_in_foreground => 0,
            Stop::Interrupt => libc::kill(id, libc::SIGINT),
            Stop::Terminate => libc::kill(id, libc::SIGTERM),
        };
    }
}

#[cfg(not(unix))]
fn pass_on(stop: Stop, child: &mut Child) {
    if stop == Stop::Terminate {
        let _ = child.start_kill();
    }
}

/// The code with which to end as a command did.
pub(super) fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (128 + signal as u8).into();
    }
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
