//! The guesses that one test has been given, and what it does with them and after them.

use std::collections::{HashMap, HashSet};

use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;

use super::event::{Element, Event};
use super::journal::Finding;
use super::journal::guess::{ElementUse, Guess};
use super::ordering::Preference;
use locum_strategies::key::Key;

/// One test of a repair, so far.
#[derive(Default)]
pub(super) struct Trial {
    /// What the find that is under way has come to.
    pub observation: Option<Observation>,
    /// Whether the commands now come from the test's clean-up, which checks nothing.
    pub is_tearing_down: bool,
    /// What a model said of each key's proposals, once it has been asked.
    pub preferences: HashMap<Key, Option<Preference>>,
    guesses: Vec<OpenGuess>,
    /// The keys for which the test got an element from the driver or from a heal.
    answered: HashSet<Key>,
}

/// What healing made of one find.
pub(super) struct Observation {
    pub key: Key,
    /// Whether the page is known to be as it was when it was last captured.
    pub is_page_unchanged: bool,
    /// The signal that it gave, if it gave one.
    pub finding: Option<Finding>,
}

struct OpenGuess {
    key: Key,
    guess: Guess,
    /// Its elements, and those that were found in them.
    elements: HashSet<Element>,
    /// Whether the page has changed since the element was operated, once a find has shown that.
    page_reacted: Option<bool>,
    is_on_disk: bool,
}

impl OpenGuess {
    fn add(&mut self, elements: &[Element]) {
        self.elements.extend(elements.iter().cloned());
    }

    fn holds(&self, elements: &[Element]) -> bool {
        elements.iter().any(|element| self.elements.contains(element))
    }
}

impl Trial {
    /// Begins a find that may be guessed at.
    pub fn observe(&mut self, key: &Key, is_page_unchanged: bool) {
        self.observation = Some(Observation { key: key.clone(), is_page_unchanged, finding: None });
        for open in self.guesses.iter_mut().filter(|open| open.guess.used == ElementUse::Operated) {
            open.page_reacted = open.page_reacted.max(Some(!is_page_unchanged));
        }
    }

    /// The guess that this test already has for a key. Only after a drift does it replace what the driver `found`.
    pub fn standing_guess(&self, key: &Key, found: &[Element]) -> Option<&Locator> {
        let guess = &self.guesses.iter().find(|open| open.key == *key)?.guess;
        (found.is_empty() || guess.finding.outcome == Outcome::Drifted).then_some(&guess.locator)
    }

    pub fn give(&mut self, key: Key, locator: Locator, finding: Finding, elements: &[Element]) {
        let guess = Guess { locator, finding, used: ElementUse::Found, checked_after: None };
        let mut open =
            OpenGuess { key, guess, elements: HashSet::new(), page_reacted: None, is_on_disk: false };
        open.add(elements);
        self.guesses.push(open);
    }

    pub fn given_again(&mut self, key: &Key, elements: &[Element]) {
        self.guesses.iter_mut().filter(|open| open.key == *key).for_each(|open| open.add(elements));
    }

    pub fn was_answered(&self, key: &Key) -> bool {
        self.answered.contains(key)
    }

    /// Notes a find under `root` that got no guess. A miss checks something only if its locator is known to work.
    pub fn answered(&mut self, key: &Key, root: &[Element], found: &[Element], has_matched: bool) {
        if !found.is_empty() {
            self.answered.insert(key.clone());
        }

        self.guesses.iter_mut().filter(|open| open.holds(root)).for_each(|open| open.add(found));
        if has_matched || self.was_answered(key) {
            self.looked_at(&[root, found].concat(), ElementUse::Found);
        }
    }

    pub fn follow(&mut self, event: &Event) {
        match event {
            Event::Operated(element) => self.used(std::slice::from_ref(element), ElementUse::Operated),
            Event::Read(elements) => self.looked_at(elements, ElementUse::Read),
            Event::Inspected(elements) => self.looked_at(elements, ElementUse::Found),
            Event::ReadPage => self.checked(),
            Event::EnteredShadow { host, root } => {
                for open in self.guesses.iter_mut().filter(|open| open.elements.contains(host)) {
                    open.elements.insert(root.clone());
                }
            }
            _ => {}
        }
    }

    /// A look at a guess is no check: one guess does not vouch for another.
    fn looked_at(&mut self, elements: &[Element], how: ElementUse) {
        if self.guesses.iter().any(|open| open.holds(elements)) {
            self.used(elements, how);
        } else {
            self.checked();
        }
    }

    fn used(&mut self, elements: &[Element], how: ElementUse) {
        for open in self.guesses.iter_mut().filter(|open| open.holds(elements) && open.guess.used < how) {
            (open.guess.used, open.is_on_disk) = (how, false);
        }
    }

    fn checked(&mut self) {
        if self.is_tearing_down {
            return;
        }
        // What was there before a click, on a page that has not changed since, says nothing of that click.
        let telling = self.guesses.iter_mut().filter(|open| open.page_reacted != Some(false));
        for open in telling.filter(|open| open.guess.checked_after < Some(open.guess.used)) {
            (open.guess.checked_after, open.is_on_disk) = (Some(open.guess.used), false);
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
