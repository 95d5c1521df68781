//! Whether a locator may be replaced.
//!
//! Nothing says which place in the sources a find came from, so every use of a locator must agree.

use std::collections::BTreeMap;

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;
use locum_strategies::suggest::Weakness;

use super::Weak;
use crate::mend::signals::Verdict;
use crate::mend::signals::{Run, Signal};
use locum_strategies::key::Key;

/// A locator, and the suggestion that replaces it.
pub(super) type Pair<'a> = (&'a Locator, &'a Locator);

/// Every key in which each locator has meant an element, in this run or when it was recorded.
pub(super) struct Uses<'a, 'b> {
    run: &'a Run,
    keys: BTreeMap<&'b Locator, BTreeMap<&'b Key, Option<&'a Signal>>>,
    named: BTreeMap<&'a str, &'a Locator>,
    weak: Weak,
}

impl<'a: 'b, 'b> Uses<'a, 'b> {
    pub fn new(run: &'a Run, recorded: &'b [(Key, bool)], named: &[&'a Signal], weak: Weak) -> Self {
        let recorded = recorded.iter().filter(|(_, has_element)| *has_element).map(|(key, _)| (key, None));
        let matched = run.used.iter().filter(|(_, matched)| **matched).map(|(key, _)| (key, None));
        let signalled = run.signals.iter().map(|signal| (&signal.key, Some(signal)));
        let mut keys: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for (key, signal) in recorded.chain(matched).chain(signalled) {
            keys.entry(&key.locator).or_default().insert(key, signal);
        }
        Self {
            run,
            keys,
            named: named.iter().map(|signal| (&*signal.id, &signal.key.locator)).collect(),
            weak,
        }
    }

    pub fn has(&self, locator: &Locator) -> bool {
        self.keys.contains_key(locator)
    }

    pub fn locators(&self) -> impl Iterator<Item = &'b Locator> {
        self.keys.keys().copied()
    }

    /// What its signals suggest.
    pub fn suggestions(&self, locator: &Locator) -> impl Iterator<Item = &'a Locator> {
        let signals = self.keys.get(locator).into_iter().flat_map(BTreeMap::values).flatten();
        signals.filter_map(|signal| signal.suggestion.as_ref())
    }

    /// Whether the fix was asked for this locator.
    pub fn is_chosen(&self, locator: &Locator) -> bool {
        self.named.is_empty() || self.named.values().any(|&named| named == locator)
    }

    /// The locator that serves all of this one's uses, or why there is none.
    pub fn replacement(&self, locator: &Locator) -> Result<Pair<'a>, String> {
        let mut suggestions = BTreeMap::new();
        for (key, signal) in self.keys.get(locator).into_iter().flatten() {
            suggestions.insert(self.of_use(key, *signal)?, *signal);
        }
        let &[(suggestion, Some(signal))] = Vec::from_iter(suggestions.clone()).as_slice() else {
            let listed: Vec<_> = suggestions.keys().take(3).map(ToString::to_string).collect();
            return Err(format!("its uses need different locators, such as {}", listed.join(" and ")));
        };
        match Weakness::of(locator, suggestion).filter(|_| self.weak == Weak::Skip) {
            Some(weakness) => Err(format!(
                "its suggestion {suggestion} is weak, as {weakness}; write a better one, or run `locum fix --write {}{}`",
                signal.id,
                self.run.flags()
            )),
            None => Ok((&signal.key.locator, suggestion)),
        }
    }

    fn of_use(&self, key: &Key, signal: Option<&'a Signal>) -> Result<&'a Locator, String> {
        let page = key.location();
        let drifted = signal.is_some_and(|signal| signal.outcome == Outcome::Drifted);
        if self.run.used.get(key) == Some(&true) && !drifted {
            return Err(format!("it still works on {page}"));
        }
        let Some(signal) = signal else {
            return Err(format!(
                "it is also recorded on {page}, where this run did not heal it; \
                 run the whole suite, and `locum prune` if no test uses it there"
            ));
        };
        let (Signal { id, outcome, verdict, .. }, flags) = (signal, self.run.flags());
        if outcome.is_refusal() && signal.decided_by.is_none() {
            Err(format!("it was not healed on {page}: {}", signal.reason))
        } else if *verdict == Some(Verdict::Rejected) {
            Err(format!("its heal on {page} was rejected"))
        } else if drifted && *verdict == Some(Verdict::Accepted) {
            Err(format!("what it now matches on {page} was accepted"))
        } else if drifted && signal.decided_by.is_none() && !self.named.contains_key(&**id) {
            Err(format!("it drifted on {page}; `locum fix {id}{flags}` points it at its old element"))
        } else if signal.suspect && verdict.is_none() {
            Err(format!(
                "its heal on {page} is suspect; if the heal was right, run `locum accept {id}{flags}` first"
            ))
        } else if let Some(other) = signal.other_suggestions.first() {
            Err(format!("its heals on {page} suggested different locators, such as {other}"))
        } else {
            signal.suggestion.as_ref().ok_or_else(|| format!("no locator singles its element out on {page}"))
        }
    }
}
