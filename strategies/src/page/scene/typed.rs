//! What a test has typed, which a page may repeat.

use std::collections::VecDeque;

const MOST_TEXTS: usize = 64;

/// The latest texts that were typed.
#[derive(Clone, Debug, Default)]
pub struct Typed(VecDeque<String>);

impl Typed {
    /// Adds what one command typed. Keys such as Enter are not a part of it.
    pub fn add(&mut self, keys: &str) {
        let parts = keys.split(|key| key == '\n' || ('\u{e000}'..='\u{f8ff}').contains(&key));
        for part in parts.filter(|part| !part.is_empty()) {
            self.0.retain(|known| known != part);
            self.0.push_front(part.to_owned());
        }
        self.0.truncate(MOST_TEXTS);
    }

    /// The texts, the latest first.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
