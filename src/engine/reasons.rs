//! Why each test's finds have failed, for a test runner that shows it with the failure.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use locum_strategies::key::Key;

/// A runner asks as soon as a test has failed, so only those of the running tests are needed.
const MOST_KEPT: usize = 256;

struct Reason {
    test: String,
    key: Key,
    text: String,
}

/// The latest reason for each test and key, oldest first.
#[derive(Default)]
pub(super) struct Reasons(Mutex<VecDeque<Reason>>);

impl Reasons {
    fn lock(&self) -> MutexGuard<'_, VecDeque<Reason>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, test: &str, key: &Key, text: String) {
        self.withdraw(test, key);
        let mut all = self.lock();
        if all.len() >= MOST_KEPT {
            all.pop_front();
        }
        all.push_back(Reason { test: test.to_owned(), key: key.clone(), text });
    }

    /// The test has got an element for this locator after all, perhaps once the next page had loaded.
    pub fn withdraw(&self, test: &str, key: &Key) {
        self.lock().retain(|reason| reason.test != test || reason.key.locator != key.locator);
    }

    pub fn of(&self, test: &str) -> Vec<String> {
        self.lock().iter().filter(|reason| reason.test == test).map(|reason| reason.text.clone()).collect()
    }
}
