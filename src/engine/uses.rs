//! What a test does with the elements that it found, which recording keeps.

use std::sync::Arc;

use http::Method;
use locum_strategies::baseline::Use;
use locum_strategies::settings::Mode;
use serde_json::Value;

use super::Session;
use super::find::Find;
use super::state::SessionState;
use crate::drivers::webdriver::wire::{Command, ELEMENT};

/// A test that finds more elements than this and uses none has moved on from the first.
const MOST_ELEMENTS: usize = 10_000;

/// What one command does.
pub(super) enum Action<'a> {
    /// It operates or reads the element with this id.
    Used(&'a str, Use),
    /// It types into the element with this id, or else into the one that has the focus.
    Typed(Option<&'a str>, String),
    /// It opens an address, or the same one again.
    Navigated,
}

/// All that a command does, but for finding elements.
pub(super) fn actions(command: Command<'_>) -> Vec<Action<'_>> {
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list["actions"].as_array().into_iter().flatten()
    }
    let (route, body) = (command.path.split('/').collect::<Vec<_>>(), command.body);
    match (command.method == Method::POST, &route[..]) {
        (true, &["element", id, "value"]) => {
            let text = body["text"].as_str().unwrap_or_default().to_owned();
            vec![Action::Used(id, Use::Operated), Action::Typed(Some(id), text)]
        }
        (true, &["element", id, "click" | "clear"]) => vec![Action::Used(id, Use::Operated)],
        // What is found in a box is a check of the box.
        (true, &["element", id, "element" | "elements"]) => vec![Action::Used(id, Use::Read)],
        (true, ["actions"]) => {
            let all = || items(body).flat_map(items);
            let pointed = all().filter_map(|action| action["origin"][ELEMENT].as_str());
            let keys = all()
                .filter(|action| action["type"] == "keyDown")
                .filter_map(|action| action["value"].as_str());
            pointed
                .map(|id| Action::Used(id, Use::Operated))
                .chain([Action::Typed(None, keys.collect())])
                .collect()
        }
        (true, ["url" | "refresh" | "back" | "forward"]) => vec![Action::Navigated],
        // Selenium reads an attribute with a script of its own.
        (true, ["execute", _])
            if body["script"].as_str().is_some_and(|script| script.starts_with("/* getAttribute */")) =>
        {
            body["args"][0][ELEMENT].as_str().map(|id| Action::Used(id, Use::Read)).into_iter().collect()
        }
        (false, &["element", id, "text" | "attribute" | "property", ..]) => vec![Action::Used(id, Use::Read)],
        _ => Vec::new(),
    }
}

/// The ids of the elements that a command clicks, types into or moves the pointer to.
pub(super) fn operated_elements(command: Command<'_>) -> Vec<&str> {
    let operated = |action| if let Action::Used(id, Use::Operated) = action { Some(id) } else { None };
    actions(command).into_iter().filter_map(operated).collect()
}

impl Find<'_> {
    /// Remembers which key found an element that is being recorded.
    pub(super) fn expect_use(&self, state: &mut SessionState, matches: &[Value]) {
        let [only] = matches else { return };
        if let Some(id) =
            only[ELEMENT].as_str().filter(|_| self.mode == Mode::Record || state.history(&self.key).is_new)
        {
            if state.learning.len() >= MOST_ELEMENTS {
                state.learning.clear();
            }
            state.learning.insert(id.to_owned(), (self.key.clone(), Use::Waited));
        }
    }
}

impl Session {
    /// Takes in what a command did. What was typed counts even if the command then failed.
    pub(super) async fn note_actions(
        &self,
        state: &mut SessionState,
        command: Command<'_>,
        has_worked: bool,
    ) {
        for action in actions(command) {
            match action {
                Action::Navigated => state.begin_page(),
                Action::Typed(field, text) => match field.or(state.focused.as_deref()) {
                    Some(field) if state.scopes.is_password(field) => {
                        self.participant.engine.keep_secret(&text)
                    }
                    _ => state.typed.add(&text),
                },
                Action::Used(id, used) => {
                    if used == Use::Operated {
                        state.focused = Some(id.to_owned());
                    }
                    let Some((key, most)) =
                        state.learning.get_mut(id).filter(|(_, most)| has_worked && *most < used)
                    else {
                        continue;
                    };
                    *most = used;
                    let (participant, key) = (Arc::clone(&self.participant), key.clone());
                    let note = move || {
                        if let Err(error) =
                            participant.engine.store.update(&key, |baseline| baseline.note_use(used))
                        {
                            participant.warn_of(&error);
                        }
                    };
                    self.participant.engine.recorder.run(note).await;
                }
            }
        }
    }
}
