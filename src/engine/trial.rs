//! The guesses that one test has been given, and what their steps say of them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use locum_strategies::decision::Outcome;
use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use locum_strategies::suggest::keeps_state;
use locum_strategies::trace::{Bearing, Observation, Standing, Trace};

use super::event::Element;
use super::journal::Finding;
use super::journal::guess::Guess;
use super::ordering::Preference;

/// One test of a repair, so far.
#[derive(Default)]
pub(super) struct Trial {
    /// What the find that is under way has come to.
    pub looked_up: Option<LookedUp>,
    /// What a model said of each key's proposals, once it has been asked.
    pub preferences: HashMap<Key, Option<Preference>>,
    /// The keys for which the test got an element from the driver or from a heal.
    pub answered: HashSet<Key>,
    guesses: Vec<OpenGuess>,
}

/// What healing made of one find.
pub(super) struct LookedUp {
    pub key: Key,
    /// Whether the page is known to be as it was when it was last captured.
    pub is_page_unchanged: bool,
    /// The signal that it gave, if it gave one.
    pub finding: Option<Finding>,
}

pub(super) struct OpenGuess {
    key: Key,
    guess: Guess,
    trace: Trace,
    shared: Arc<BTreeSet<String>>,
    danger: Danger,
    is_on_disk: bool,
}

/// Whether a guess could make the page write what it should not.
#[derive(Clone, Copy, PartialEq)]
enum Danger {
    None,
    /// The test has it, and is expected to operate it.
    Given,
    Operated,
}

impl OpenGuess {
    pub fn new(key: Key, guess: Guess, trace: Trace, shared: Arc<BTreeSet<String>>) -> Self {
        let danger = if trace.steps().is_empty() { Danger::None } else { Danger::Given };
        Self { key, guess, trace, shared, danger, is_on_disk: false }
    }

    fn note(&mut self, bearing: Bearing) {
        let rank = std::mem::discriminant;
        if bearing > self.guess.bearing && rank(&bearing) != rank(&self.guess.bearing) {
            (self.guess.bearing, self.is_on_disk) = (bearing, false);
        }
    }
}

impl Trial {
    /// Begins a find that may be guessed at.
    pub fn begin_find(&mut self, key: &Key, is_page_unchanged: bool) {
        self.looked_up = Some(LookedUp { key: key.clone(), is_page_unchanged, finding: None });
    }

    /// The guess that this test already has for a key. Only after a drift does it replace what the driver `found`.
    pub fn standing_guess(&self, key: &Key, found: &[Element]) -> Option<&Locator> {
        let guess = &self.guesses.iter().find(|open| open.key == *key)?.guess;
        (found.is_empty() || guess.finding.outcome == Outcome::Drifted).then_some(&guess.locator)
    }

    pub fn give(&mut self, guess: OpenGuess) {
        self.guesses.push(guess);
    }

    /// The test is about to operate an element that these keys found.
    pub fn arm(&mut self, keys: &[Key]) {
        for open in self.guesses.iter_mut().filter(|open| keys.contains(&open.key)) {
            open.danger = Danger::Operated;
        }
    }

    /// The test is leaving the page, and all that a guess did to it.
    pub fn disarm(&mut self) {
        self.guesses.iter_mut().for_each(|open| open.danger = Danger::None);
    }

    pub fn is_guarded(&self) -> bool {
        self.guesses.iter().any(|open| open.danger != Danger::None)
    }

    /// The keys of the guesses that the test holds, and may operate by a script.
    pub fn awaiting_use(&self) -> impl Iterator<Item = &Key> {
        self.guesses.iter().filter(|open| open.danger == Danger::Given).map(|open| &open.key)
    }

    /// Whether each guess that was operated and is unconfirmed has the recorded label or key.
    pub fn keeps_names(&self) -> bool {
        let mut guarded = self.guesses.iter().filter(|open| open.danger != Danger::None);
        guarded.all(|open| open.guess.finding.keeps_name(&open.guess.locator))
    }

    /// A request was held back. The latest guess to be operated is the likeliest cause.
    pub fn held_back(&mut self, request: &str) {
        let cause = self.guesses.iter_mut().filter(|open| open.danger != Danger::None);
        if let Some(open) = cause.max_by_key(|open| open.danger == Danger::Operated) {
            open.note(Bearing::Other(format!(
                "tried to send {request}, which the recording did not; locum held it back"
            )));
        }
    }

    /// Takes in what came of an element that `keys` found.
    pub fn judge(&mut self, observations: &[(Key, Observation)], keys: &[Key]) {
        let innermost = keys.iter().find(|key| self.guesses.iter().any(|open| open.key == **key));
        for (key, observation) in observations {
            let Some(open) = self.guesses.iter_mut().find(|open| open.key == *key) else { continue };
            let Guess { finding, locator, .. } = &open.guess;
            let (may_lack_state, asks_for_state) = finding
                .proposal_of(locator)
                .map(|it| (it.may_lack_state, it.asks_for_state))
                .unwrap_or_default();
            let asks_for_state = asks_for_state && !keeps_state(&key.locator, locator);
            let standing = Standing {
                keeps_name: finding.keeps_name(locator),
                may_lack_state,
                asks_for_state,
                shared: &open.shared,
            };
            match open.trace.bearing(observation, standing) {
                // A box is not to blame for a guess inside it.
                Bearing::Other(_) | Bearing::Unlike(_) if keys.contains(key) && Some(key) != innermost => {}
                bearing => open.note(bearing),
            }
            if matches!(open.guess.bearing, Bearing::Same(_)) && open.danger == Danger::Operated {
                open.danger = Danger::None;
            }
        }
    }

    /// The guesses that have changed since this was last called.
    pub fn take_changed(&mut self) -> Vec<(Key, Guess)> {
        let changed = self.guesses.iter_mut().filter(|open| !open.is_on_disk);
        let take = |open: &mut OpenGuess| {
            open.is_on_disk = true;
            (open.key.clone(), open.guess.clone())
        };
        changed.map(take).collect()
    }
}
