//! What passes between `locum repair` and the browsers of its run: its orders, and what became of each guess.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use locum_strategies::decision::Outcome;
use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::trace::Bearing;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::Error;
use crate::files::{self, Versioned};

/// An element that a test was given without proof.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Guess {
    /// What was run in place of the test's locator.
    pub locator: Locator,
    /// The refusal or drift that offered it.
    pub finding: Finding,
    /// What its steps and reads have said of it. Format 2 has none.
    #[serde(default)]
    pub bearing: Bearing,
}

/// While a run's folder holds these, its browsers try guesses. A key is named by its id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RepairOrders {
    /// The guesses that are not to be tried again.
    ruled_out: BTreeMap<String, BTreeSet<Locator>>,
    /// The proposals that a person has accepted.
    pub accepted: BTreeMap<String, Locator>,
    /// The writes that several controls made while recording.
    pub shared: Arc<BTreeSet<String>>,
    /// The key for which a test gets no guess, to see whether it needs one.
    pub withheld: BTreeMap<String, String>,
    /// Whether the tests that are not named in `withheld` get none at all.
    pub withholds_all: bool,
}

fn path(run: &Path) -> PathBuf {
    run.join("repair.json")
}

impl RepairOrders {
    /// The orders in a run's folder, if it is a repair that is under way.
    pub fn read(run: &Path) -> Result<Option<Self>, Error> {
        path(run).exists().then(|| files::read(&path(run))).transpose()
    }

    pub fn write(&self, run: &Path) -> Result<(), Error> {
        let json =
            serde_json::to_vec(&Versioned::new(self)).map_err(|error| Error::damaged(&path(run), error))?;
        files::write(&path(run), &json)
    }

    /// Ends the repair, so that no later test that joins this run is given a guess.
    pub fn withdraw(run: &Path) -> Result<(), Error> {
        std::fs::remove_file(path(run)).map_err(Error::file(&path(run)))
    }

    pub fn rule_out(&mut self, key: &Key, guess: &Locator) {
        self.ruled_out.entry(key.id()).or_default().insert(guess.clone());
    }

    pub fn withholds(&self, test: Option<&str>, key: &Key) -> bool {
        test.and_then(|test| self.withheld.get(test))
            .map_or(self.withholds_all, |withheld| *withheld == key.id())
    }

    /// What may still be tried for a finding, best first.
    pub fn untried<'a>(&self, key: &Key, finding: &'a Finding) -> Vec<&'a Locator> {
        let drift = finding.suggestion.as_ref().filter(|_| finding.outcome == Outcome::Drifted);
        let ruled_out = self.ruled_out.get(&key.id());
        let all = drift.into_iter().chain(finding.proposals().map(|one| &one.locator));
        all.filter(|guess| ruled_out.is_none_or(|all| !all.contains(guess))).collect()
    }
}
