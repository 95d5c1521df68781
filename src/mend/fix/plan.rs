//! What `locum fix` would do, and doing it.

use std::collections::BTreeSet;

use locum_strategies::locator::Locator;
use locum_strategies::settings::Attributes;

use super::moves::{Moves, Renames};
use super::patch::Patch;
use super::planner::{Approval, Change, Parts, Planner, Skipped};
use super::uses::{Consent, Uses, Weak};
use crate::Error;
use crate::engine::store::Store;
use crate::mend::signals::{Run, Signal};
use crate::mend::source::{Sources, TestFiles};
use crate::mend::user_file::Uninterrupted;

pub(crate) struct Plan<'a> {
    /// One for each file that changes.
    pub patches: Vec<Patch<'a>>,
    /// How many places change.
    pub fixed: usize,
    pub changes: Vec<Change<'a>>,
    pub skipped: Vec<Skipped<'a>>,
    /// The places that hold a broken locator, and did not run.
    pub idle: Vec<Skipped<'a>>,
    /// The locators whose suggestions are in the sources already.
    pub already_fixed: Vec<&'a Locator>,
    approved: BTreeSet<Approval>,
    renames: Renames<'a>,
}

impl<'a> Plan<'a> {
    /// Plans the fix of the signals that are `named`, or of all if none is.
    pub fn new(
        run: &'a Run,
        named: &[&'a Signal],
        weak: Weak,
        files: &'a TestFiles,
        store: &Store,
    ) -> Result<Self, Error> {
        Self::approving(&[], run, named, weak, files, store)
    }

    /// The same, with the places that a person has approved.
    pub fn approving(
        approvals: &[Approval],
        run: &'a Run,
        named: &[&'a Signal],
        weak: Weak,
        files: &'a TestFiles,
        store: &Store,
    ) -> Result<Self, Error> {
        let recorded = store.keys()?;
        let (uses, sources) = (Uses::new(run, &recorded), &Sources::new(files));
        let is_named = |signal: &Signal| named.iter().any(|one| one.id == signal.id);
        let mut planner = Planner::new(
            &uses,
            sources,
            Consent { weak, is_named: &is_named, assumed: &|_| None },
            approvals,
        );
        let chosen = if named.is_empty() { run.signals.iter().collect() } else { named.to_vec() };
        let locators: BTreeSet<&Locator> = chosen.iter().map(|signal| &signal.key.locator).collect();
        locators.into_iter().for_each(|locator| planner.add(locator));
        let Parts { patches, changes, skipped, idle, already_fixed, approved, renames, carried, staying } =
            planner.finish();
        let fixed = changes.iter().map(|change| &change.place).collect::<BTreeSet<_>>().len();
        let recorded = recorded.iter().map(|(key, _)| key.clone()).collect();
        let renames = Renames { run, recorded, keys: renames, carried, staying };
        Ok(Self {
            patches: patches.into_values().collect(),
            fixed,
            changes,
            skipped,
            idle,
            already_fixed,
            approved,
            renames,
        })
    }

    /// An approved place that holds none of its locators.
    pub fn unused_approval<'b>(&self, approvals: &'b [Approval]) -> Option<&'b Approval> {
        approvals.iter().find(|place| !self.approved.contains(*place))
    }

    /// Rewrites the sources and moves the baselines. Gives the number of baselines written.
    ///
    /// The new baselines come first and the old ones go last, so that stopping half way loses none.
    pub fn apply(
        &self,
        store: &Store,
        keys: &Attributes,
    ) -> Result<usize, Box<dyn std::error::Error + Send + Sync>> {
        let moves = Moves::new(&self.renames, store)?;
        self.patches.iter().try_for_each(Patch::check)?;
        let _whole = Uninterrupted::begin();
        let written = moves.write(store, keys)?;
        self.patches.iter().try_for_each(Patch::write)?;
        moves.remove_old(store)?;
        Ok(written)
    }
}
