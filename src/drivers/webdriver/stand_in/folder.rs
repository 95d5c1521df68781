//! The folder that one `locum run` shares with its stand-ins. A client may start those with any environment, or none.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::Config;

/// locum's own variables, as the suite was given them.
const VARIABLES: &str = "variables.json";
/// It is locked for as long as the run lasts.
const RUNNING: &str = "running.lock";
/// Where stand-ins print, as a client discards its driver's output.
const NOTICES: &str = "notices.log";
const POLL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct SharedFolder {
    /// The folder of the scripts
    #[arg(long = "folder")]
    pub(super) path: PathBuf,
}

impl SharedFolder {
    /// Keeps what the stand-ins of `command` need. The run lasts until the file that this gives is closed.
    pub(super) fn prepare(&self, command: &Command) -> io::Result<File> {
        let given = command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
        let variables: BTreeMap<String, OsString> = std::env::vars_os()
            .chain(given)
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value)))
            // The upstream may hold credentials, and a stand-in has its own.
            .filter(|(name, _)| name.starts_with("LOCUM_") && name != "LOCUM_UPSTREAM")
            .collect();
        std::fs::write(self.path.join(VARIABLES), serde_json::to_vec(&variables)?)?;
        let running = File::create(self.path.join(RUNNING))?;
        running.lock()?;
        Ok(running)
    }

    /// The run's settings, under any that the client has passed on or set.
    pub fn config(&self) -> Result<Config, Box<dyn std::error::Error + Send + Sync>> {
        let kept = std::fs::read(self.path.join(VARIABLES))?;
        let kept: BTreeMap<String, OsString> = serde_json::from_slice(&kept)?;
        let kept = kept.into_iter().map(|(name, value)| (name.into(), value));
        Ok(Config::builder().project_with(kept.chain(std::env::vars_os())).build()?)
    }

    /// Waits until the run has ended, in whatever way.
    pub async fn run_ended(&self) {
        let Ok(running) = File::open(self.path.join(RUNNING)) else { return };
        while running.try_lock_shared().is_err() {
            tokio::time::sleep(POLL).await;
        }
    }

    pub(super) fn notices(&self) -> PathBuf {
        self.path.join(NOTICES)
    }

    /// Sends what this process prints on stderr to the `locum run` that it works for.
    pub fn redirect_notices(&self) -> io::Result<()> {
        #[cfg(unix)]
        {
            use std::os::fd::AsRawFd;
            let file = File::options().create(true).append(true).open(self.notices())?;
            // SAFETY: both descriptors are open, and `dup2` takes no pointers.
            if unsafe { libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    }

    /// A script that stands in for `driver`, under the same name.
    pub(super) fn script_for(&self, driver: &Path) -> io::Result<PathBuf> {
        let own = tempfile::tempdir_in(&self.path)?.keep();
        let name = driver.file_stem().unwrap_or_default();
        self.script(&own.join(name), "stand-in", &[&std::path::absolute(driver)?])
    }

    /// Writes a program that runs a subcommand of locum with these arguments, and then its own.
    pub(super) fn script(&self, path: &Path, subcommand: &str, arguments: &[&Path]) -> io::Result<PathBuf> {
        let locum = std::env::current_exe()?;
        let first: [&Path; 4] = [&locum, subcommand.as_ref(), "--folder".as_ref(), &self.path];
        let words: Vec<String> =
            first.iter().chain(arguments).map(|word| quoted(&word.to_string_lossy())).collect();
        let (path, text) = if cfg!(windows) {
            (path.with_added_extension("cmd"), format!("@{} %*\r\n", words.join(" ")))
        } else {
            (path.to_owned(), format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" ")))
        };
        std::fs::write(&path, text)?;
        make_runnable(&path).map(|()| path)
    }
}

pub(super) fn make_runnable(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, 0o700);
    std::fs::set_permissions(path, permissions)
}

fn quoted(word: &str) -> String {
    if cfg!(windows) {
        format!("\"{}\"", word.replace('%', "%%"))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
