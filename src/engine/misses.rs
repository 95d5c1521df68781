//! The misses that leave no signal. Without them, a report would call a run clear in which a locator failed a test.

use std::collections::HashSet;

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;

use super::asker::Asker;
use super::call_stack::NotedStacks;
use super::event::{Caller, Element, FindRequest, Verdict};
use super::fault::Fault;
use super::journal::Event;

/// A test that makes up its locators could use any number of them.
const MOST_KEYS: usize = 1000;

/// What one test has missed.
#[derive(Default)]
pub(super) struct Misses {
    /// The key of the find that is under way, once locum knows it.
    pub current: Option<Key>,
    /// The test's latest find, if that got no element.
    pub last: Option<(Key, Option<Caller>)>,
    /// The keys that a fault kept from being decided, and that are in the journal.
    undecided: HashSet<Key>,
    stacks: NotedStacks,
}

/// A locator that holds a secret has no key.
fn on_unknown_page(asker: Asker<'_>, locator: &Locator) -> Option<Key> {
    let is_public = asker.participant.scrub(&locator.value) == locator.value;
    is_public.then(|| Key {
        page: "unknown".to_owned(),
        frame: None,
        scope: Vec::new(),
        locator: locator.clone(),
    })
}

impl Misses {
    /// Notes how a find ended.
    pub fn note_find(
        &mut self,
        asker: Asker<'_>,
        request: &FindRequest,
        matches: &[Element],
        verdict: &Result<Verdict, Fault>,
    ) {
        let found = verdict.as_ref().map_or(matches, |verdict| verdict.elements(matches));
        if let Some(key) = &self.current {
            let is_broken = matches!(verdict, Ok(Verdict::Give(_) | Verdict::Refuse(_)));
            self.stacks.note(asker.participant, key, &request.stack, is_broken);
        }
        // A find with no key and no fault is one that locum was told to leave alone.
        let unkeyed = || verdict.as_ref().err().and_then(|_| on_unknown_page(asker, &request.locator));
        let missed = self.current.take().or_else(unkeyed).filter(|_| found.is_empty());
        if let (Some(key), Err(fault)) = (&missed, verdict)
            && !fault.is_transient()
            && self.undecided.len() < MOST_KEYS
            && self.undecided.insert(key.clone())
        {
            asker.note_or_warn(key, Event::Undecided(asker.participant.scrub(&fault.to_string())));
        }
        self.set_last(missed.filter(|_| !request.expects_none), asker.caller);
    }

    /// Notes how a search ended that locum cannot follow.
    pub fn note_search(&mut self, asker: Asker<'_>, locator: &Locator, is_found: bool) {
        self.set_last(on_unknown_page(asker, locator).filter(|_| !is_found), asker.caller);
    }

    fn set_last(&mut self, missed: Option<Key>, caller: Option<&Caller>) {
        // A test's clean-up runs after a failure too.
        if !caller.is_some_and(|caller| caller.is_teardown) {
            self.last = missed.map(|key| (key, caller.cloned()));
        }
    }
}
