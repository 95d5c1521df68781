//! A test as a row of steps. Each begins where it clicks or types, and holds all that follows until the next.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use locum_strategies::key::Key;
use locum_strategies::page::scene::{Secrets, Typed};
use locum_strategies::trace::{Observation, Request, Step};

use super::event::Element;
use super::look::Look;

/// A test that holds more elements than this has moved on from the first.
const MOST_ELEMENTS: usize = 10_000;
/// How many of the latest typings a request is searched for.
const MOST_TYPINGS: usize = 32;
/// A request that goes out this often in one step is the page's own polling.
const POLLED: usize = 3;

/// The key that found an element, and then those of the boxes that it was found in.
pub(super) type Keys = Arc<[Key]>;

/// The steps of one test in one browser.
#[derive(Default)]
pub(super) struct Steps {
    finders: HashMap<Element, Keys>,
    pub current: Option<OpenStep>,
    /// The requests that the page sends by itself, as far as they have been seen.
    pub background: BTreeSet<String>,
    typings: Vec<(Key, String)>,
    /// The fields that were filled in since a step last did something. The steps are described off the test's path.
    filled: Arc<Mutex<Vec<Key>>>,
}

pub(super) struct OpenStep {
    pub keys: Keys,
    pub is_typing: bool,
    pub before: Option<Arc<Look>>,
    pub sees_requests: bool,
    /// The keys that the test has found since.
    pub found: BTreeSet<Key>,
    pub opened_dialog: bool,
}

/// A step that is over, and is yet to be described.
pub(super) struct EndedStep {
    open: OpenStep,
    after: Option<Arc<Look>>,
    requests: Vec<(String, Request)>,
    sent_as: Vec<(Key, String)>,
    filled: Arc<Mutex<Vec<Key>>>,
}

impl Steps {
    /// Notes which key found these elements under `root`.
    pub fn found(&mut self, key: &Key, root: Option<&Element>, elements: &[Element]) {
        if self.finders.len() >= MOST_ELEMENTS {
            self.finders.clear();
        }
        let outer = root.map(|root| self.keys_of(root)).unwrap_or_default();
        let keys: Keys = std::iter::once(key).chain(outer.iter()).cloned().collect();
        self.finders.extend(elements.iter().map(|element| (element.clone(), Arc::clone(&keys))));
        self.current.iter_mut().for_each(|step| step.found.extend([key.clone()]));
    }

    pub fn entered(&mut self, host: &Element, root: &Element) {
        self.finders.insert(root.clone(), self.keys_of(host));
    }

    pub fn keys_of(&self, element: &Element) -> Keys {
        self.finders.get(element).cloned().unwrap_or_default()
    }

    pub fn typed(&mut self, field: &Element, keys: &str) {
        let (mut typed, finders) = (Typed::default(), self.keys_of(field));
        typed.add(keys);
        self.typings
            .extend(typed.iter().filter_map(|text| Some((finders.first()?.clone(), text.to_owned()))));
        self.typings.drain(..self.typings.len().saturating_sub(MOST_TYPINGS));
    }

    /// Forgets the test that has ended. The next may go on with its elements.
    pub fn begin_test(&mut self) {
        (self.current, self.typings, self.filled) = Default::default();
    }

    /// Ends the open step, which sent these requests. With no step open, they are the page's own.
    pub fn end(
        &mut self,
        mut requests: Vec<(String, Request)>,
        after: Option<Arc<Look>>,
        secrets: &Secrets,
    ) -> Option<EndedStep> {
        let is_polled = |name: &String| requests.iter().filter(|(other, _)| other == name).count() >= POLLED;
        let is_own = |(name, request): &&(String, Request)| match &self.current {
            Some(step) => !step.is_typing && !request.is_write() && is_polled(name),
            None => true,
        };
        let own: Vec<String> = requests.iter().filter(is_own).map(|(name, _)| name.clone()).collect();
        self.background.extend(own);
        let open = self.current.take()?;
        let carried = |(key, text): &(Key, String)| {
            let names = requests.iter().flat_map(|(_, request)| request.carriers_of(text));
            names.map(|name| (key.clone(), secrets.scrub(&name))).collect::<Vec<_>>()
        };
        let sent_as = self.typings.iter().flat_map(carried).collect();
        requests.retain(|(name, _)| !self.background.contains(name));
        requests.iter_mut().for_each(|(name, _)| *name = secrets.scrub(name));
        Some(EndedStep { open, after, requests, sent_as, filled: Arc::clone(&self.filled) })
    }
}

impl EndedStep {
    /// What it shows of each key. Call it for each step in turn.
    pub fn observations(self) -> Vec<(Key, Observation)> {
        let Self { open, after, requests, sent_as, filled } = self;
        let mut all: Vec<_> =
            sent_as.into_iter().map(|(key, name)| (key, Observation::SentAs(name))).collect();
        let looks = open.before.zip(after);
        let led_to = looks.as_ref().filter(|(before, after)| before.page != after.page);
        let led_to = led_to.map(|(_, after)| after.page.clone());
        let step = Step::new(open.sees_requests.then_some(&requests), led_to, open.opened_dialog);
        let step = match looks {
            Some((before, after)) => step.between(before.shown(), after.shown()),
            // With no look at the page, that it did nothing is not known.
            None if step.writes().next().is_none() => return all,
            None => step,
        };
        let did = if open.is_typing { Observation::Typed } else { Observation::Clicked };
        all.extend(open.keys.iter().map(|key| (key.clone(), did(step.clone()))));
        let mut filled = filled.lock().unwrap_or_else(PoisonError::into_inner);
        let is_sent = !open.is_typing || step.writes().next().is_some();
        if !step.is_empty() {
            let fields = if is_sent { std::mem::take(&mut *filled) } else { Vec::new() };
            all.extend(fields.into_iter().map(|key| (key, Observation::Followed(step.clone()))));
            all.extend(open.found.into_iter().map(|key| (key, Observation::Awaited(step.clone()))));
        }
        if !is_sent || step.is_empty() {
            filled.extend(open.keys.iter().cloned());
        }
        all
    }
}
