//! The misses that leave no signal. Without them, a report would call a run clear in which a locator failed a test.

use std::collections::HashSet;

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;
use serde_json::Value;

use super::Session;
use super::find::matches;
use crate::capture::FindRequest;
use crate::drivers::webdriver::wire::{Answer, Caller, Command, Fault};
use crate::engine::journal::Event;

/// A test that makes up its locators could use any number of them.
const MOST_KEYS: usize = 1000;

/// What one test has missed.
#[derive(Default)]
pub(super) struct Misses {
    /// The key of the find that is under way, once locum knows it.
    pub current: Option<Key>,
    /// The test's latest find, if that got no element.
    last: Option<(Key, Option<Caller>)>,
    /// The keys that a fault kept from being decided, and that are in the journal.
    undecided: HashSet<Key>,
}

/// Selenium runs a relative locator as a script. This names it by what it looks for, and how.
fn relative_locator(command: Command<'_>) -> Option<Locator> {
    let relative = command.body["args"].get(0)?.get("relative").filter(|_| command.path == "execute/sync")?;
    let sought = relative.get("root")?.as_object()?.values().find_map(Value::as_str)?;
    let filters = relative.get("filters")?.as_array()?.iter().filter_map(|filter| filter["kind"].as_str());
    Some(Locator::new("relative", &format!("{sought} ({})", filters.collect::<Vec<_>>().join(", "))))
}

impl Session {
    /// Notes how a find ended. `drivers` is the driver's answer, and `own` what locum made of it.
    pub(super) fn note_find(
        &self,
        misses: &mut Misses,
        command: Command<'_>,
        request: &FindRequest,
        drivers: &Answer,
        own: &Result<Option<Answer>, Fault>,
    ) {
        let key = misses.current.take();
        let given = own.as_ref().ok().and_then(Option::as_ref).unwrap_or(drivers);
        let Some(found) = matches(request, given) else { return };
        // A find with no key and no fault is one that locum was told to leave alone.
        let key =
            key.or_else(|| own.as_ref().err().and_then(|_| self.on_unknown_page(request.locator.clone())));
        let missed = key.filter(|_| found.is_empty());
        if let (Some(key), Err(fault)) = (&missed, own)
            && !fault.is_passing()
            && misses.undecided.len() < MOST_KEYS
            && misses.undecided.insert(key.clone())
        {
            let cause = self.participant.scrub(&fault.to_string());
            self.note_miss(key, command.caller, Event::Undecided(cause));
        }
        misses.set_last(missed, command.caller);
    }

    /// Notes how a relative locator's find ended, if the command is one.
    pub(super) fn note_relative_find(&self, misses: &mut Misses, command: Command<'_>, answer: &Answer) {
        let Some(locator) = relative_locator(command) else { return };
        let Ok(found) = answer.value::<Vec<Value>>() else { return };
        misses.set_last(self.on_unknown_page(locator).filter(|_| found.is_empty()), command.caller);
    }

    /// Writes down the miss on which a test ended, if it did.
    pub(super) fn end_test(&self, misses: &mut Misses) {
        if let Some((key, caller)) = std::mem::take(misses).last {
            self.note_miss(&key, caller.as_ref(), Event::EndedOnMiss);
        }
    }

    /// A locator that holds a secret has no key.
    fn on_unknown_page(&self, locator: Locator) -> Option<Key> {
        let is_public = self.participant.scrub(&locator.value) == locator.value;
        is_public.then(|| Key { page: "unknown".to_owned(), frame: None, scope: Vec::new(), locator })
    }

    fn note_miss(&self, key: &Key, caller: Option<&Caller>, event: Event) {
        if let Err(error) = self.participant.note(key, self.name_of_test(caller), caller, event) {
            self.participant.warn_of(&error);
        }
    }
}

impl Misses {
    fn set_last(&mut self, missed: Option<Key>, caller: Option<&Caller>) {
        // A test's clean-up runs after a failure too.
        if !caller.is_some_and(|caller| caller.is_teardown) {
            self.last = missed.map(|key| (key, caller.cloned()));
        }
    }
}
