//! Whether a locator may be replaced at one place. Every use that the place may serve must agree.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use locum_strategies::decision::Outcome;
use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::suggest::Weakness;

use super::obstacle::Obstacle;
use super::target::Target;
use crate::mend::signals::{Run, Signal, Verdict};
use crate::mend::source::Known;

/// Whether a plan writes suggestions that are graded weak.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weak {
    Skip,
    Write,
}

/// What a person has said, or is taken to say.
#[derive(Clone, Copy)]
pub(super) struct Consent<'a, 'b> {
    pub weak: Weak,
    /// Whether a signal was named on the command line.
    pub is_named: &'b dyn Fn(&Signal) -> bool,
    /// The offer of a signal that is to count as accepted, to see what a fix would then do.
    pub assumed: &'b dyn Fn(&'a Signal) -> Option<&'a Locator>,
}

/// Every key in which each locator has meant an element, in this run or when it was recorded.
pub(super) struct Uses<'a, 'b> {
    pub run: &'a Run,
    keys: BTreeMap<&'b Locator, BTreeMap<&'b Key, Option<&'a Signal>>>,
    pub known: Known<'b>,
    targets: RefCell<HashMap<(&'a Key, &'a Locator), Rc<Target<'a>>>>,
}

impl<'a: 'b, 'b> Uses<'a, 'b> {
    pub fn new(run: &'a Run, recorded: &'b [(Key, bool)]) -> Self {
        let recorded = recorded.iter().filter(|(_, has_element)| *has_element).map(|(key, _)| (key, None));
        let matched = run.used.iter().filter(|(_, matched)| **matched).map(|(key, _)| (key, None));
        let signalled = run.signals.iter().map(|signal| (&signal.key, Some(signal)));
        let mut keys: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for (key, signal) in recorded.chain(matched).chain(signalled) {
            keys.entry(&key.locator).or_default().insert(key, signal);
        }
        Self { run, known: keys.keys().copied().collect(), keys, targets: RefCell::default() }
    }

    pub fn of(&self, locator: &Locator) -> impl Iterator<Item = (&'b Key, Option<&'a Signal>)> {
        self.keys.get(locator).into_iter().flatten().map(|(key, signal)| (*key, *signal))
    }

    pub fn signals(&self, locator: &Locator) -> impl Iterator<Item = &'a Signal> {
        self.of(locator).filter_map(|(_, signal)| signal)
    }

    pub fn has_signal(&self, key: &Key) -> bool {
        self.keys.get(&key.locator).and_then(|keys| keys.get(key)).is_some_and(Option::is_some)
    }

    pub fn target(&self, signal: &'a Signal, suggestion: &'a Locator) -> Rc<Target<'a>> {
        let mut targets = self.targets.borrow_mut();
        Rc::clone(
            targets
                .entry((&signal.key, suggestion))
                .or_insert_with(|| Rc::new(Target::new(signal, suggestion))),
        )
    }

    /// Lets go of the saved pages, which are large.
    pub fn forget_targets(&self) {
        self.targets.borrow_mut().clear();
    }

    /// What one use is to find from now on, or why it must stay as it is.
    pub fn target_of(
        &self,
        key: &Key,
        signal: Option<&'a Signal>,
        consent: Consent<'a, '_>,
    ) -> Result<Rc<Target<'a>>, Obstacle> {
        let page = key.location();
        let drifted = signal.is_some_and(|signal| signal.outcome == Outcome::Drifted);
        if self.run.used.get(key) == Some(&true) && !drifted {
            return Err(Obstacle::StillWorks(page));
        }
        let signal = signal.ok_or_else(|| Obstacle::NotReached(page.clone()))?;
        let Signal { id, outcome, verdict, .. } = signal;
        let (assumed, command) = ((consent.assumed)(signal), format!("{id}{}", self.run.flags()));
        let is_decided = signal.decided_by.is_some() || assumed.is_some();
        if outcome.is_refusal() && !is_decided {
            return Err(Obstacle::NotHealed(page, signal.reason.clone()));
        } else if *verdict == Some(Verdict::Rejected) {
            return Err(Obstacle::Rejected(page));
        } else if drifted && *verdict == Some(Verdict::Accepted) {
            return Err(Obstacle::DriftAccepted(page));
        } else if drifted && !is_decided && !(consent.is_named)(signal) {
            return Err(Obstacle::Drifted(page, command));
        } else if signal.suspect && verdict.is_none() && assumed.is_none() {
            return Err(Obstacle::Suspect(page, command));
        } else if let Some(other) = signal.other_suggestions.first() {
            return Err(Obstacle::HealsDiffer(page, other.clone()));
        }
        let suggestion = assumed.or(signal.suggestion.as_ref()).ok_or(Obstacle::NoLocator(page))?;
        match Weakness::of(&key.locator, suggestion).filter(|_| consent.weak == Weak::Skip) {
            Some(weakness) => Err(Obstacle::Weak(suggestion.clone(), weakness, command)),
            None => Ok(self.target(signal, suggestion)),
        }
    }
}
