//! Getting between a suite and the driver that it starts for itself, so that the suite needs no edit.
//!
//! Selenium asks Selenium Manager for a driver, and WebdriverIO reads a variable. Each is given a small
//! script in the driver's place, which runs `locum stand-in`: the real driver, behind a proxy of its own.

mod folder;
mod manager;
mod shipped;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub(crate) use folder::SharedFolder;
pub(crate) use manager::Manager;

use crate::drivers::webdriver::proxy::print_notice;

/// Names the folder of the scripts to the hooks in Python.
const FOLDER: &str = "LOCUM_STAND_INS";
/// Variables that name a driver. WebdriverIO would download one, so for its variables the `PATH` is tried too.
const DRIVER_VARIABLES: [(&str, Option<&str>); 5] = [
    ("SE_CHROMEDRIVER", None),
    ("SE_GECKODRIVER", None),
    ("SE_EDGEDRIVER", None),
    ("CHROMEDRIVER_PATH", Some("chromedriver")),
    ("GECKODRIVER_PATH", Some("geckodriver")),
];

/// The scripts for one run of a command. They, and the drivers that they start, last until it is dropped.
pub(crate) struct StandIns {
    folder: SharedFolder,
    _running: File,
    _temporary: TempDir,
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
        let temporary = tempfile::Builder::new().prefix("locum-drivers-").tempdir()?;
        let folder = SharedFolder { path: temporary.path().to_owned() };
        let running = folder.prepare(command)?;
        let named = |variable| std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
        for (variable, program) in DRIVER_VARIABLES {
            if let Some(driver) = named(variable).or_else(|| which::which(program?).ok()) {
                command.env(variable, folder.script_for(&driver)?);
            }
        }
        let suite = PathBuf::from(command.get_program());
        let mut arguments = vec![Path::new("--suite"), &suite];
        let theirs = named("SE_MANAGER_PATH");
        arguments.extend(theirs.iter().flat_map(|manager| ["--manager".as_ref(), manager.as_path()]));
        let manager = folder.script(&folder.path.join("selenium-manager"), "stand-in-manager", &arguments)?;
        // The hooks in Python give this one a driver whose path the suite spells out.
        folder.script(&folder.path.join("any-driver"), "stand-in", &[])?;
        command.env("SE_MANAGER_PATH", manager).env(FOLDER, &folder.path);
        Ok(Self { folder, _running: running, _temporary: temporary })
    }

    /// Prints each warning of the stand-ins once.
    pub fn pass_on_warnings(&self) {
        let notices = std::fs::read(self.folder.notices()).unwrap_or_default();
        let notices = String::from_utf8_lossy(&notices);
        let warnings = notices.lines().filter_map(|line| line.strip_prefix("locum: warning: "));
        for warning in warnings.collect::<std::collections::BTreeSet<_>>() {
            print_notice(format_args!("warning: {warning}"));
        }
    }
}
