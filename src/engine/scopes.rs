//! Which locators found each element that the test holds.

use std::collections::HashMap;
use std::sync::Arc;

use locum_strategies::locator::Locator;
use serde_json::Value;

use crate::drivers::webdriver::wire::{Answer, ELEMENT, SHADOW_ROOT};

/// Elements are forgotten after between this many and twice as many later ones.
const GENERATION: usize = 10_000;

/// The elements and shadow roots that one session's finds have returned, by id.
#[derive(Default)]
pub(super) struct Scopes {
    recent: HashMap<String, Origin>,
    older: HashMap<String, Origin>,
}

#[derive(Clone)]
struct Origin {
    locators: Arc<[Locator]>,
    is_password: bool,
}

fn id_of(reference: &Value) -> Option<&str> {
    reference.get(ELEMENT).or_else(|| reference.get(SHADOW_ROOT))?.as_str()
}

impl Scopes {
    /// The locators that lead to a reference. Null, the page itself, has none.
    pub fn of(&self, reference: &Value) -> Vec<Locator> {
        id_of(reference).map(|id| self.leading_to(id)).unwrap_or_default()
    }

    fn leading_to(&self, id: &str) -> Vec<Locator> {
        // A script, or the focus, can hand the test an element too.
        self.origin(id).map_or_else(|| vec![Locator::new("element", "")], |origin| origin.locators.to_vec())
    }

    fn origin(&self, id: &str) -> Option<&Origin> {
        self.recent.get(id).or_else(|| self.older.get(id))
    }

    pub fn is_password(&self, id: &str) -> bool {
        self.origin(id).is_some_and(|origin| origin.is_password)
    }

    /// Notes what a find returned. `passwords` holds indices of `references`.
    pub fn found(&mut self, references: &[Value], locators: Vec<Locator>, passwords: &[usize]) {
        let locators: Arc<[Locator]> = locators.into();
        for (index, id) in references.iter().filter_map(id_of).enumerate() {
            if self.recent.len() >= GENERATION {
                self.older = std::mem::take(&mut self.recent);
            }
            // A field stays one when a button makes it show its text.
            let is_password = passwords.contains(&index) || self.is_password(id);
            self.recent.insert(id.to_owned(), Origin { locators: Arc::clone(&locators), is_password });
        }
    }

    /// Notes the answer to Get Element Shadow Root.
    pub fn opened(&mut self, host: &str, answer: &Answer) {
        let mut locators = self.leading_to(host);
        locators.push(Locator::new("shadow root", ""));
        self.found(answer.value().ok().as_slice(), locators, &[]);
    }
}
