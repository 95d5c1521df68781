//! The recorded locators that a run never got to, as a test stops at its first failure.

use std::collections::BTreeSet;

use locum_strategies::locator::Locator;

use crate::mend::signals::Run;
use locum_strategies::key::Key;

/// The locators of which a run that failed can say nothing.
#[derive(Default)]
pub(crate) struct NotReached {
    pub locators: BTreeSet<Locator>,
}

impl NotReached {
    /// `unused` holds the recorded keys that the run did not use. A locator that it used anywhere was reached.
    pub fn new(run: &Run, unused: Vec<Key>) -> Self {
        let reached: BTreeSet<&Locator> = run.used.keys().map(|key| &key.locator).collect();
        Self {
            locators: unused.into_iter().map(|key| key.locator).filter(|it| !reached.contains(it)).collect(),
        }
    }

    /// A sentence for a report, if any locator was not reached.
    pub fn summary(&self) -> Option<String> {
        let count = match self.locators.len() {
            0 => return None,
            1 => "1 recorded locator was".to_owned(),
            count => format!("{count} recorded locators were"),
        };
        Some(format!("{count} not reached, as a test stops where it fails. More may be broken."))
    }
}
