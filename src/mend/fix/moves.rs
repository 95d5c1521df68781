//! Moving baselines to their new locators, so that a fixed locator can heal in its turn.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::baseline::Baseline;
use locum_strategies::locator::Locator;
use locum_strategies::settings::Attributes;

use crate::Error;
use crate::engine::store::Store;
use crate::mend::review::live_variant;
use crate::mend::signals::{Run, RunError, Signal};
use locum_strategies::key::Key;

/// What becomes of the locators of a run.
pub(super) struct Renames<'a> {
    pub run: &'a Run,
    /// Every key that has a baseline.
    pub recorded: Vec<Key>,
    /// What clients will send in place of each key's locator.
    pub keys: BTreeMap<&'a Key, BTreeSet<Locator>>,
    /// The chains that change with a box, each with what it becomes.
    pub carried: Vec<(Locator, Locator)>,
    /// The replaced locators that are still written somewhere.
    pub staying: BTreeSet<&'a Locator>,
}

/// The baselines of the fixed locators, and of those that are found under them.
pub(super) struct Moves {
    arriving: Vec<(Key, Baseline)>,
    leaving: BTreeSet<Key>,
}

impl Moves {
    pub fn new(plan: &Renames<'_>, store: &Store) -> Result<Self, Error> {
        let signals: BTreeMap<&Key, &Signal> =
            plan.run.signals.iter().map(|signal| (&signal.key, signal)).collect();
        let keys: BTreeSet<&Key> = plan.recorded.iter().chain(signals.keys().copied()).collect();
        let mut moves = Self { arriving: Vec::new(), leaving: BTreeSet::new() };
        let mut by_locator: BTreeMap<&Locator, BTreeSet<Locator>> = BTreeMap::new();
        for (key, new) in &plan.keys {
            by_locator.entry(&key.locator).or_default().extend(new.iter().cloned());
        }
        for (old, new) in &plan.carried {
            by_locator.entry(old).or_default().insert(new.clone());
        }
        let is_carried = |key: &Key| plan.carried.iter().any(|(old, _)| *old == key.locator);
        for key in keys {
            let (same, renamed): (Vec<_>, Vec<_>) =
                renamed(key, plan, &by_locator).into_iter().partition(|new| new == key);
            for new in renamed {
                let healed = signals.get(key).filter(|_| new.locator != key.locator && !is_carried(key));
                let baseline = match healed {
                    Some(signal) => refreshed(store.load(key)?, signal)?,
                    None => store.load(key)?,
                };
                // What a person named is the locator now.
                let is_mended = new.locator != key.locator;
                let settled =
                    |it: Baseline| Baseline { replacement: it.replacement.filter(|_| !is_mended), ..it };
                moves.arriving.extend(baseline.map(|baseline| (new, settled(baseline))));
            }
            moves.leaving.extend(same.is_empty().then(|| key.clone()));
        }
        Ok(moves)
    }

    pub fn write(&self, store: &Store, keys: &Attributes) -> Result<usize, Error> {
        for (key, baseline) in &self.arriving {
            store.update(key, |known| {
                if known.variants.is_empty() || self.leaving.contains(key) {
                    known.clone_from(baseline);
                } else {
                    // Another test already uses the new locator.
                    baseline
                        .variants
                        .iter()
                        .for_each(|variant| known.learn(variant.clone().into(), true, keys));
                }
            })?;
        }
        Ok(self.arriving.len())
    }

    pub fn remove_old(mut self, store: &Store) -> Result<(), Error> {
        for (key, _) in &self.arriving {
            self.leaving.remove(key);
        }
        self.leaving.iter().try_for_each(|key| store.remove(key))
    }
}

/// The keys that take a key's place once the sources are fixed.
fn renamed(key: &Key, plan: &Renames<'_>, by_locator: &BTreeMap<&Locator, BTreeSet<Locator>>) -> Vec<Key> {
    let with_old = |old: &Locator, new: Option<&BTreeSet<Locator>>| -> BTreeSet<Locator> {
        let stays = new.is_none() || plan.staying.contains(old);
        new.into_iter().flatten().chain(stays.then_some(old)).cloned().collect()
    };
    let choices = |old: &Locator| with_old(old, by_locator.get(old));
    // A key that this run did not reach follows its locator, if that is written nowhere else.
    let followed = by_locator.get(&key.locator).filter(|_| !plan.staying.contains(&key.locator));
    let own = with_old(&key.locator, plan.keys.get(key).or(followed));
    let mut keys: Vec<Key> = own.into_iter().map(|locator| Key { locator, ..key.clone() }).collect();
    for (depth, parent) in key.scope.iter().enumerate() {
        let under = |(mut key, parent): (Key, Locator)| {
            key.scope[depth] = parent;
            key
        };
        let pairs =
            keys.iter().flat_map(|key| choices(parent).into_iter().map(|parent| (key.clone(), parent)));
        keys = pairs.map(under).collect();
    }
    keys
}

/// The baseline with the healed element in place of the recorded one, where its scene was saved.
fn refreshed(stored: Option<Baseline>, signal: &Signal) -> Result<Option<Baseline>, Error> {
    let saved = match signal.saved_choosing(signal.suggestion.as_ref()) {
        Ok(saved) => saved,
        Err(RunError::Stored(error @ (Error::Damaged { .. } | Error::Newer { .. }))) => return Err(error),
        Err(_) => return Ok(stored),
    };
    let mut baseline = stored.unwrap_or_else(|| saved.case.baseline.clone());
    if let Some(variant) = live_variant(&saved, &saved.decision.nodes) {
        let old = saved.case.baseline.variants.get(saved.decision.variant);
        baseline.variants.retain(|known| old.is_none_or(|old| old.element != known.element));
        baseline.insert(variant, &saved.settings.attributes);
    }
    Ok(Some(baseline))
}
