//! The guesses that one test has been given, and what it does with them and after them.

use std::collections::{HashMap, HashSet};

use http::Method;
use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;
use serde_json::Value;

use super::ordering::Preference;
use super::uses::operated_elements;
use crate::drivers::webdriver::wire::{Answer, Command, ELEMENT, SHADOW_ROOT};
use crate::engine::journal::Finding;
use crate::engine::journal::guess::{ElementUse, Guess};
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
    /// The ids of its elements, and of those that were found in them.
    elements: HashSet<String>,
    /// Whether the page has changed since the element was operated, once a find has shown that.
    page_reacted: Option<bool>,
    is_on_disk: bool,
}

/// The ids of the elements and shadow roots anywhere in a value.
fn ids(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(ids).collect(),
        Value::Object(fields) => match fields.get(ELEMENT).or_else(|| fields.get(SHADOW_ROOT)) {
            Some(id) => id.as_str().into_iter().collect(),
            None => fields.values().flat_map(ids).collect(),
        },
        _ => Vec::new(),
    }
}

impl OpenGuess {
    fn add(&mut self, elements: &[Value]) {
        self.elements.extend(elements.iter().flat_map(ids).map(str::to_owned));
    }

    fn holds(&self, ids: &[&str]) -> bool {
        ids.iter().any(|id| self.elements.contains(*id))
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
    pub fn standing_guess(&self, key: &Key, found: &[Value]) -> Option<&Locator> {
        let guess = &self.guesses.iter().find(|open| open.key == *key)?.guess;
        (found.is_empty() || guess.finding.outcome == Outcome::Drifted).then_some(&guess.locator)
    }

    pub fn give(&mut self, key: Key, locator: Locator, finding: Finding, elements: &[Value]) {
        let guess = Guess { locator, finding, used: ElementUse::Found, checked_after: None };
        let mut open =
            OpenGuess { key, guess, elements: HashSet::new(), page_reacted: None, is_on_disk: false };
        open.add(elements);
        self.guesses.push(open);
    }

    pub fn given_again(&mut self, key: &Key, elements: &[Value]) {
        self.guesses.iter_mut().filter(|open| open.key == *key).for_each(|open| open.add(elements));
    }

    pub fn was_answered(&self, key: &Key) -> bool {
        self.answered.contains(key)
    }

    /// Notes a find under `root` that got no guess. A miss checks something only if its locator is known to work.
    pub fn answered(&mut self, key: &Key, root: &Value, found: &[Value], has_matched: bool) {
        if !found.is_empty() {
            self.answered.insert(key.clone());
        }
        let root = ids(root);
        self.guesses.iter_mut().filter(|open| open.holds(&root)).for_each(|open| open.add(found));
        if has_matched || self.was_answered(key) {
            self.looked_at(&[root, found.iter().flat_map(ids).collect()].concat(), ElementUse::Found);
        }
    }

    /// Notes any command but a find.
    pub fn follow(&mut self, command: Command<'_>, route: &[&str], answer: &Answer) {
        if self.guesses.is_empty() || !answer.is_success() {
            return;
        }
        self.used(&operated_elements(command), ElementUse::Operated);
        let value = || answer.value::<Value>().unwrap_or_default();
        match (command.method == Method::GET, route) {
            // Clients read attributes, and ask whether an element is shown, with scripts of their own.
            (false, ["execute", _]) => match (&ids(&command.body["args"])[..], value()) {
                ([], _) | (_, Value::Null) => {}
                (elements, Value::String(_)) => self.looked_at(elements, ElementUse::Read),
                (elements, _) => self.looked_at(elements, ElementUse::Found),
            },
            (true, ["element", host, "shadow"]) => {
                self.guesses
                    .iter_mut()
                    .filter(|open| open.holds(&[host]))
                    .for_each(|open| open.add(&[value()]));
            }
            (true, ["element", id, "text" | "attribute" | "property", ..]) => {
                self.looked_at(&[id], ElementUse::Read)
            }
            (true, ["element", id, "displayed" | "enabled" | "selected" | "css", ..]) => {
                self.looked_at(&[id], ElementUse::Found);
            }
            (true, ["url" | "title" | "source"] | ["alert", "text"] | ["cookie", ..]) => self.checked(),
            _ => {}
        }
    }

    /// A look at a guess is no check: one guess does not vouch for another.
    fn looked_at(&mut self, elements: &[&str], how: ElementUse) {
        if self.guesses.iter().any(|open| open.holds(elements)) {
            self.used(elements, how);
        } else {
            self.checked();
        }
    }

    fn used(&mut self, elements: &[&str], how: ElementUse) {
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
