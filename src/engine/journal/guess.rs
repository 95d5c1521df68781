//! What passes between `locum repair` and the browsers of its run: its orders, and what became of each guess.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::Error;
use crate::files::{self, Versioned};
use locum_strategies::key::Key;

/// What a test did with an element, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ElementUse {
    /// It asked no more than whether the element is there, shown or enabled.
    Found,
    /// It read its text, an attribute or a property.
    Read,
    /// It clicked it, or typed into it.
    Operated,
}

/// An element that a test was given without proof.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Guess {
    /// What was run in place of the test's locator.
    pub locator: Locator,
    /// The refusal or drift that offered it.
    pub finding: Finding,
    pub used: ElementUse,
    /// The most that the test had done with it when it went on to check something else.
    pub checked_after: Option<ElementUse>,
}

/// While a run's folder holds these, its browsers try guesses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RepairOrders {
    /// The guesses that are not to be tried again, by their key's id.
    ruled_out: BTreeMap<String, BTreeSet<Locator>>,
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

    /// What may still be tried for a finding, best first. A destructive candidate never may.
    pub fn untried<'a>(&self, key: &Key, finding: &'a Finding) -> Vec<&'a Locator> {
        let drift = finding.suggestion.as_ref().filter(|_| finding.outcome == Outcome::Drifted);
        let proposed = finding.proposals().filter(|one| !one.proposal.destructive).map(|one| &one.locator);
        let ruled_out = self.ruled_out.get(&key.id());
        drift
            .into_iter()
            .chain(proposed)
            .filter(|guess| ruled_out.is_none_or(|all| !all.contains(guess)))
            .collect()
    }
}
