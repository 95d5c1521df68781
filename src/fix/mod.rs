//! Paying a heal off: rewriting its locator in the sources, and moving its baseline along.

mod moves;
mod patch;
pub(crate) mod prune;
mod uses;

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::model::locator::Locator;
use locum_strategies::model::settings::Attributes;

pub(crate) use patch::Patch;
use uses::Uses;

use crate::Error;
use crate::key::Key;
use crate::signals::{Place, Run, Signal};
use crate::source::Sources;
use crate::store::Store;

/// What `locum fix` would do.
pub(crate) struct Plan<'a> {
    /// One for each file that changes.
    pub patches: Vec<Patch>,
    /// How many places change.
    pub fixed: usize,
    pub skipped: Vec<Skipped<'a>>,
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

impl<'a> Plan<'a> {
    /// Plans the fix of the signals that are `named`, or of all if none is.
    pub fn new(run: &'a Run, named: &[&'a Signal], sources: &Sources, store: &Store) -> Result<Self, Error> {
        let recorded = store.keys()?;
        let uses = Uses::new(run, &recorded, named);
        let chosen = if named.is_empty() { run.signals.iter().collect() } else { named.to_vec() };
        let locators: BTreeSet<&Locator> = chosen.iter().map(|signal| &signal.key.locator).collect();
        let (mut skipped, mut fixed) = (Vec::new(), 0);
        let mut patches: BTreeMap<String, Patch> = BTreeMap::new();
        let mut renames: BTreeMap<&Locator, BTreeSet<Locator>> = BTreeMap::new();
        for locator in locators {
            let sites = sources.of(locator);
            let found = |suggestion| {
                if sites.is_empty() {
                    Err(format!("it was not found in the sources; change it to {suggestion}"))
                } else {
                    Ok(suggestion)
                }
            };
            let suggestion = match uses.suggestion(locator).and_then(found) {
                Ok(suggestion) => suggestion,
                Err(reason) => {
                    skipped.push(Skipped { locator, place: None, reason });
                    continue;
                }
            };
            for site in sites {
                let rewrite = match site.wires.iter().find(|&wire| wire != locator && uses.has(wire)) {
                    Some(other) => Err(format!("it may also be the source of {other}")),
                    None => site.rewrite(locator, suggestion),
                };
                let sent = match rewrite {
                    Ok(rewrite) => {
                        let patch =
                            patches.entry(site.file.name.clone()).or_insert_with(|| Patch::new(&site.file));
                        patch.edits.extend(rewrite.edits);
                        fixed += 1;
                        rewrite.wire
                    }
                    Err(reason) => {
                        let reason = format!("{reason}; the suggestion is {suggestion}");
                        skipped.push(Skipped { locator, place: Some(site.place.clone()), reason });
                        locator.clone()
                    }
                };
                renames.entry(locator).or_default().insert(sent);
            }
        }
        let recorded = recorded.into_iter().map(|(key, _)| key).collect();
        Ok(Self { patches: patches.into_values().collect(), fixed, skipped, run, recorded, renames })
    }

    /// Rewrites the sources and moves the baselines. Gives the number of baselines written.
    ///
    /// The new baselines come first and the old ones go last, so that stopping half way loses none.
    pub fn apply(
        &self,
        store: &Store,
        keys: &Attributes,
    ) -> Result<usize, Box<dyn std::error::Error + Send + Sync>> {
        let staged = self.patches.iter().map(Patch::stage).collect::<Result<Vec<_>, _>>()?;
        let moves = moves::Moves::new(self, store)?;
        let written = moves.write(store, keys)?;
        staged.into_iter().try_for_each(patch::Staged::commit)?;
        moves.remove_old(store)?;
        Ok(written)
    }
}
