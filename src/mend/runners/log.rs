//! A runner's output. It may hold secrets, so it is kept aside while the runner writes it, and stored without them.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

use super::Hooks;
use crate::{Error, files};

/// The output as the runner writes it, in a temporary file that only this user can read.
pub(crate) struct RawLog(NamedTempFile);

impl RawLog {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("locum-log-").tempfile().map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// A handle for one of the runner's streams.
    pub fn writer(&self) -> io::Result<File> {
        self.0.as_file().try_clone()
    }

    /// Writes it to `path`, without the parameters of pytest's tests, and then as `scrub` leaves it.
    pub fn store(
        &self,
        path: &Path,
        plugin: &Hooks,
        scrub: impl FnOnce(&str) -> String,
    ) -> Result<(), Error> {
        let raw = std::fs::read(self.path()).map_err(Error::file(self.path()))?;
        let mut text = String::from_utf8_lossy(&raw).into_owned();
        let mut parameters = plugin.parameters();
        parameters.sort_by_key(|(spelled, _)| std::cmp::Reverse(spelled.len()));
        for (spelled, stored) in parameters {
            if text.contains(&spelled) {
                text = text.replace(&spelled, &stored);
            }
        }
        files::write(path, scrub(&text).as_bytes())
    }
}
