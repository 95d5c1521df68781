//! Locators that a recording browser asked for and never found.

use std::collections::HashMap;

use super::journal::{self, Event};
use super::shared::SharedRun;
use super::store::Shelf;
use crate::Error;
use locum_strategies::key::Key;

/// Marks these keys optional, and names the tests of this run in which they have matched.
///
/// A test that matches later adds itself, so the order of the tests does not matter.
pub(super) fn record(shared: &SharedRun, keys: Vec<&Key>) -> Result<(), Error> {
    if keys.is_empty() {
        return Ok(());
    }
    let mut tests: HashMap<&Key, Vec<String>> = HashMap::new();
    for key in keys {
        shared.store.update_on(Shelf::Committed, key, |baseline| baseline.optional = true)?;
        tests.insert(key, Vec::new());
    }
    for entry in journal::read(&shared.run).flatten().filter(|entry| entry.event == Event::Matched) {
        if let Some(tests) = tests.get_mut(&entry.key) {
            tests.extend(entry.test);
        }
    }
    tests
        .into_iter()
        .try_for_each(|(key, tests)| shared.store.update(key, |baseline| baseline.matched_in.extend(tests)))
}
