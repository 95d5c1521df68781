//! Noticing, while recording, which elements the test clicks or types into. Nothing checks a mere look.

use std::sync::Arc;

use http::Method;
use locum_strategies::model::baseline::Baseline;
use locum_strategies::model::settings::Mode;
use serde_json::Value;

use super::Session;
use super::find::Find;
use super::state::SessionState;
use crate::wire::{Command, ELEMENT};

/// A test that finds more elements than this and operates none has moved on from the first.
const MOST_ELEMENTS: usize = 10_000;

/// The ids of the elements that a command clicks, types into or moves the pointer to.
pub(super) fn operated_elements<'a>(command: Command<'a>) -> Vec<&'a str> {
    let items = |list: &'a Value| list["actions"].as_array().into_iter().flatten();
    match command.path.split('/').collect::<Vec<_>>()[..] {
        _ if command.method != Method::POST => Vec::new(),
        ["element", id, "click" | "value" | "clear"] => vec![id],
        ["actions"] => items(command.body)
            .flat_map(items)
            .filter_map(|action| action["origin"][ELEMENT].as_str())
            .collect(),
        _ => Vec::new(),
    }
}

impl Find<'_> {
    /// Remembers which key found an element, if that key is being recorded.
    pub(super) fn expect_operation(&self, state: &mut SessionState, matches: &[Value]) {
        let [only] = matches else { return };
        let is_recorded = self.mode == Mode::Record || self.engine.is_learning(&self.key, true);
        if let Some(id) = only[ELEMENT].as_str().filter(|_| is_recorded) {
            if state.learning.len() >= MOST_ELEMENTS {
                state.learning.clear();
            }
            state.learning.insert(id.to_owned(), self.key.clone());
        }
    }
}

impl Session {
    /// Marks the baselines of the elements that a command has operated.
    pub(super) async fn record_operation(&self, state: &mut SessionState, command: Command<'_>) {
        for key in operated_elements(command)
            .into_iter()
            .filter_map(|id| state.learning.remove(id))
            .collect::<Vec<_>>()
        {
            let participant = Arc::clone(&self.participant);
            let mark = move || {
                let mark = |baseline: &mut Baseline| baseline.operated |= !baseline.variants.is_empty();
                if let Err(error) = participant.engine.store.update(&key, mark) {
                    participant.warn_of(&error);
                }
            };
            self.participant.engine.recorder.run(mark).await;
        }
    }
}
