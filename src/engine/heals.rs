//! The heals that one browser has been given, and whether one may be given again.

use std::collections::HashMap;

use locum_strategies::locator::Locator;

use super::event::{Element, FindRequest};
use super::page::{Fingerprint, QuickCheck};

/// A test that makes up its locators could have any number of heals.
const MOST_HEALS: usize = 1000;
/// These change with no trace in the markup.
const FLEETING_STATES: [&str; 3] = [":focus", ":hover", ":active"];

/// The latest heal of each locator under each root.
#[derive(Default)]
pub(super) struct Heals {
    given: HashMap<(Option<Element>, Locator), Heal>,
    pins: u64,
}

pub(super) struct Heal {
    pub elements: Vec<Element>,
    /// The number under which the page keeps the first.
    pub pin: u64,
    pub document: String,
    /// There is none where the driver cannot tell quickly whether an element has changed.
    pub fingerprint: Option<Fingerprint>,
    /// For a list, how often its document had changed.
    pub changes: Option<u64>,
}

fn search(request: &FindRequest) -> (Option<Element>, Locator) {
    (request.root.clone(), request.locator.clone())
}

impl Heals {
    /// The pin of this find's heal, if it has had one.
    pub fn pin_of(&self, request: &FindRequest) -> Option<u64> {
        self.given.get(&search(request)).map(|heal| heal.pin)
    }

    /// The pin for this find's next heal.
    pub fn next_pin(&mut self, request: &FindRequest) -> u64 {
        self.pins += 1;
        self.pin_of(request).unwrap_or(self.pins)
    }

    pub fn remember(&mut self, request: &FindRequest, heal: Heal) {
        if self.given.len() >= MOST_HEALS {
            self.given.clear();
        }
        self.given.insert(search(request), heal);
    }

    /// The elements that a find was healed to, if nothing has changed that could make them the wrong ones.
    pub fn reusable(&self, request: &FindRequest, check: &QuickCheck) -> Option<&[Element]> {
        let heal = self
            .given
            .get(&search(request))
            .filter(|heal| check.document.as_ref() == Some(&heal.document))?;
        let (then, now) = (heal.fingerprint.as_ref()?, check.pinned.as_ref()?);
        // A key follows its element through any change of state.
        let is_same = (&then.route, &then.keys) == (&now.route, &now.keys)
            && ((request.keyed && !then.keys.is_empty()) || then.rest == now.rest);
        // Any change may add a member to a list.
        let is_whole = heal.changes.map_or(!request.plural, |changes| changes == now.changes);
        let is_fleeting = FLEETING_STATES.iter().any(|state| request.locator.value.contains(state));
        (is_same && is_whole && !is_fleeting).then_some(&heal.elements)
    }

    /// Ends a find's heal, as the driver has a match of its own. Gives its elements, unless the document is another.
    pub fn end(&mut self, request: &FindRequest, check: &QuickCheck) -> Option<Vec<Element>> {
        let heal = self.given.remove(&search(request))?;
        (heal.fingerprint.is_none() || check.document == Some(heal.document)).then_some(heal.elements)
    }
}
