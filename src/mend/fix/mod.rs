//! Paying a heal off: rewriting its locator in the sources, and moving its baseline along.

mod moves;
mod patch;
mod planner;
pub(crate) mod prune;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::locator::Locator;
use locum_strategies::settings::Attributes;

pub(crate) use patch::Patch;
use planner::Planner;
use uses::Uses;

use crate::Error;
use crate::engine::store::Store;
use crate::mend::signals::{Place, Run, Signal};
use crate::mend::source::Sources;
use crate::mend::user_file::Uninterrupted;
use locum_strategies::key::Key;

/// What `locum fix` would do.
pub(crate) struct Plan<'a> {
    /// One for each file that changes.
    pub patches: Vec<Patch>,
    /// How many places change.
    pub fixed: usize,
    pub changes: Vec<Change<'a>>,
    pub skipped: Vec<Skipped<'a>>,
    /// The locators whose suggestions are in the sources already.
    pub already_fixed: Vec<&'a Locator>,
    run: &'a Run,
    /// Every key that has a baseline.
    recorded: Vec<Key>,
    /// What clients will send in place of each locator. One that is still written somewhere is among its own.
    renames: BTreeMap<&'a Locator, BTreeSet<Locator>>,
}

/// A locator, or one place where it is written, that is left as it is.
pub(crate) struct Skipped<'a> {
    pub locator: &'a Locator,
    pub place: Option<Place>,
    pub reason: String,
}

/// One locator that a plan replaces, at one place.
pub(crate) struct Change<'a> {
    pub locator: &'a Locator,
    pub suggestion: &'a Locator,
    pub place: Place,
}

/// Whether a plan writes suggestions that are graded weak.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weak {
    Skip,
    Write,
}

impl<'a> Plan<'a> {
    /// Plans the fix of the signals that are `named`, or of all if none is.
    pub fn new(
        run: &'a Run,
        named: &[&'a Signal],
        weak: Weak,
        sources: &Sources,
        store: &Store,
    ) -> Result<Self, Error> {
        let recorded = store.keys()?;
        let mut planner = Planner::new(Uses::new(run, &recorded, named, weak), sources);
        let chosen = if named.is_empty() { run.signals.iter().collect() } else { named.to_vec() };
        let locators: BTreeSet<&Locator> = chosen.iter().map(|signal| &signal.key.locator).collect();
        locators.into_iter().for_each(|locator| planner.add(locator));
        let Planner { patches, changes, skipped, already_fixed, renames, .. } = planner;
        let fixed = changes.iter().map(|change| &change.place).collect::<BTreeSet<_>>().len();
        let recorded = recorded.into_iter().map(|(key, _)| key).collect();
        Ok(Self {
            patches: patches.into_values().collect(),
            fixed,
            changes,
            skipped,
            already_fixed,
            run,
            recorded,
            renames,
        })
    }

    /// Rewrites the sources and moves the baselines. Gives the number of baselines written.
    ///
    /// The new baselines come first and the old ones go last, so that stopping half way loses none.
    pub fn apply(
        &self,
        store: &Store,
        keys: &Attributes,
    ) -> Result<usize, Box<dyn std::error::Error + Send + Sync>> {
        let moves = moves::Moves::new(self, store)?;
        self.patches.iter().try_for_each(Patch::check)?;
        let _whole = Uninterrupted::begin();
        let written = moves.write(store, keys)?;
        self.patches.iter().try_for_each(Patch::write)?;
        moves.remove_old(store)?;
        Ok(written)
    }
}
