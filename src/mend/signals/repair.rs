//! What a repair came to, kept in its run's folder for the reports that follow it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use locum_strategies::locator::Locator;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::engine::journal::results::TestOutcome;
use crate::files::{self, Versioned};

/// A signal is named by its id.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct RepairRecord {
    /// For each signal, the lines that were changed, as `file:line`, each with its new locator.
    pub written: BTreeMap<String, Vec<(String, Locator)>>,
    /// For each signal, the guesses that were tried, each with how it fared.
    pub tried: BTreeMap<String, Vec<(Locator, String)>>,
    /// The last attempt of each test. Those that gave no name count as one.
    pub tests: Vec<RepairedTest>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RepairedTest {
    pub name: Option<String>,
    /// Why it failed, with all the help that it was given.
    pub failure: Option<String>,
    /// The signals that it cannot pass without.
    pub needs: Vec<String>,
}

fn path(run: &Path) -> PathBuf {
    run.join("repaired.json")
}

impl RepairRecord {
    /// That of a run, if it is a repair that came to its end.
    pub(super) fn read(run: &Path) -> Result<Option<Self>, Error> {
        path(run).exists().then(|| files::read(&path(run))).transpose()
    }

    pub fn write(&self, run: &Path) -> Result<(), Error> {
        let json = serde_json::to_vec(&Versioned::new(self));
        files::write(&path(run), &json.map_err(|error| Error::damaged(&path(run), error))?)
    }
}

impl RepairedTest {
    /// How it ended, unless it passed only with help.
    pub(super) fn outcome(&self) -> Option<TestOutcome> {
        match self.failure {
            Some(_) => Some(TestOutcome::Failed),
            None => self.needs.is_empty().then_some(TestOutcome::Passed),
        }
    }
}
