//! Getting between a suite and the driver that it starts for itself, so that the suite needs no edit.
//!
//! Selenium asks Selenium Manager for a driver, and WebdriverIO reads a variable. Each is given a small
//! script in the driver's place, which runs `locum stand-in`: the real driver, behind a proxy of its own.

mod manager;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) use manager::Manager;

use crate::adapters::proxy::print_notice;

/// Names the folder of the scripts, to the stand-ins and to the pytest plugin.
const FOLDER: &str = "LOCUM_STAND_INS";
/// Where stand-ins print, as a client discards its driver's output.
const NOTICES: &str = "notices.log";
/// Variables that name a driver. WebdriverIO would download one, so for its variables the `PATH` is tried too.
const DRIVER_VARIABLES: [(&str, Option<&str>); 5] = [
    ("SE_CHROMEDRIVER", None),
    ("SE_GECKODRIVER", None),
    ("SE_EDGEDRIVER", None),
    ("CHROMEDRIVER_PATH", Some("chromedriver")),
    ("GECKODRIVER_PATH", Some("geckodriver")),
];

/// The scripts for one run of a command, which last until it is dropped.
pub(crate) struct StandIns {
    folder: TempDir,
}

impl StandIns {
    /// Makes the drivers that `command` starts go through locum. A fault is a warning.
    pub fn hand_to(command: &mut Command) -> Option<Self> {
        let warn = |error: &_| {
            print_notice(format_args!("warning: only a client of LOCUM_URL goes through locum: {error}"));
        };
        Self::write(command).inspect_err(warn).ok()
    }

    fn write(command: &mut Command) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("locum-drivers-").tempdir()?;
        let named = |variable| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
        for (variable, program) in DRIVER_VARIABLES {
            if let Some(driver) = named(variable).or_else(|| which::which(program?).ok()) {
                command.env(variable, for_driver(folder.path(), &driver)?);
            }
        }
        let suite = PathBuf::from(command.get_program());
        let mut arguments = vec!["stand-in-manager".as_ref(), "--suite".as_ref(), suite.as_path()];
        let theirs = named("SE_MANAGER_PATH");
        arguments.extend(theirs.iter().flat_map(|manager| ["--manager".as_ref(), manager.as_path()]));
        command.env("SE_MANAGER_PATH", script(folder.path(), "selenium-manager", &arguments)?);
        // The pytest plugin gives this one a driver whose path the suite spells out.
        script(folder.path(), "any-driver", &["stand-in".as_ref()])?;
        command.env(FOLDER, folder.path());
        Ok(Self { folder })
    }

    /// Prints each warning of the stand-ins once.
    pub fn pass_on_warnings(&self) {
        let notices = std::fs::read(self.folder.path().join(NOTICES)).unwrap_or_default();
        let notices = String::from_utf8_lossy(&notices);
        let warnings = notices.lines().filter_map(|line| line.strip_prefix("locum: warning: "));
        for warning in warnings.collect::<std::collections::BTreeSet<_>>() {
            print_notice(format_args!("warning: {warning}"));
        }
    }
}

fn folder() -> io::Result<PathBuf> {
    let missing = || io::Error::other("a stand-in runs only under `locum run` or `locum repair`");
    std::env::var_os(FOLDER).map(PathBuf::from).ok_or_else(missing)
}

/// Sends what this process prints on stderr to the `locum run` that it works for.
#[cfg(unix)]
pub(crate) fn redirect_notices() -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let file = std::fs::File::options().create(true).append(true).open(folder()?.join(NOTICES))?;
    // SAFETY: both descriptors are open, and `dup2` takes no pointers.
    if unsafe { libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn redirect_notices() -> io::Result<()> {
    Ok(())
}

/// A script that stands in for `driver`, under the same name.
fn for_driver(folder: &Path, driver: &Path) -> io::Result<PathBuf> {
    let own = tempfile::tempdir_in(folder)?.keep();
    let name = driver.file_stem().unwrap_or_default().to_string_lossy();
    script(&own, &name, &["stand-in".as_ref(), &std::path::absolute(driver)?])
}

/// Writes a program that runs locum with these arguments, and then its own.
fn script(folder: &Path, name: &str, arguments: &[&Path]) -> io::Result<PathBuf> {
    let locum = std::env::current_exe()?;
    let words = std::iter::once(locum.as_path()).chain(arguments.iter().copied());
    let words: Vec<String> = words.map(|word| quoted(&word.to_string_lossy())).collect();
    let (path, text) = if cfg!(windows) {
        (folder.join(format!("{name}.cmd")), format!("@{} %*\r\n", words.join(" ")))
    } else {
        (folder.join(name), format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" ")))
    };
    std::fs::write(&path, text)?;
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(path)
}

fn quoted(word: &str) -> String {
    if cfg!(windows) {
        format!("\"{}\"", word.replace('%', "%%"))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
