//! Keeping dialogs where the driver still closes them: after `wrap`, or with BiDi on, and with no DevTools socket.
//!
//! There a passing find gets no command of locum's own, as the test may be about to wait for a dialog. The find is
//! followed up just before the test's next command, which would close that dialog anyway.

use std::sync::atomic::Ordering;

use http::Method;
use locum_strategies::key::Key;
use locum_strategies::settings::Mode;
use serde_json::Value;

use super::decide::blocking;
use super::{PAUSE, RESUME, Session, find};
use crate::drivers::webdriver::wire::{Answer, Caller, Command, Wire};
use crate::engine::journal::Event;

/// The finds that passed, and are yet to be followed up.
#[derive(Default)]
pub(super) struct Postponed {
    finds: Vec<PassedFind>,
    /// The keys that have a baseline, once they were needed.
    recorded: Option<Vec<Key>>,
}

struct PassedFind {
    path: String,
    body: Value,
    caller: Option<Caller>,
    answer: Answer,
    /// Those that it may have. Only a command could tell the page.
    keys: Vec<Key>,
}

/// What a test's command does to an open dialog.
#[derive(PartialEq)]
enum Effect {
    Closes,
    /// Nothing, and the page stays in reach.
    Keeps,
    /// Nothing, but after it the page is out of reach, or locum is paused.
    Leaves,
}

fn effect_of(command: Command<'_>) -> Effect {
    let is_for_locum =
        command.body["script"].as_str().is_some_and(|script| [PAUSE, RESUME].contains(&script.trim()));
    match command.path.split('/').collect::<Vec<_>>()[..] {
        [""] => Effect::Leaves,
        ["window"] if command.method == Method::POST => Effect::Leaves,
        ["window"] if command.method == Method::GET => Effect::Keeps,
        ["alert" | "timeouts" | "se" | "log", ..] | ["window", "handles"] => Effect::Keeps,
        _ if is_for_locum => Effect::Leaves,
        _ => Effect::Closes,
    }
}

impl Session {
    /// Puts a find off if it passed, has a baseline, and could cost a dialog now. Says whether it did.
    pub(super) async fn postpone(&self, command: Command<'_>, answer: &Answer) -> bool {
        let settings = self.participant.config.settings();
        let is_checking = self.mode.unwrap_or(settings.mode) != Mode::Record && self.orders.is_none();
        if !is_checking || self.device.is_some() || !self.side_channel.may_close_dialog().await {
            return false;
        }
        let route: Vec<&str> = command.path.split('/').collect();
        let Some(request) = find::parse(command, &route, settings) else { return false };
        if find::matches(&request, answer).is_none_or(|matches| matches.is_empty()) {
            return false;
        }
        let mut state = self.state.lock().await;
        if state.paused {
            return false;
        }
        if state.postponed.recorded.is_none() {
            let store = self.participant.engine.store.clone();
            let stored = blocking(move || store.keys().unwrap_or_default()).await.unwrap_or_default();
            state.postponed.recorded = Some(stored.into_iter().map(|(key, _)| key).collect());
        }
        let scope = state.scopes.of(&request.root);
        let is_it = |key: &&Key| key.locator == request.locator && key.scope == scope;
        let keys: Vec<Key> = state.postponed.recorded.iter().flatten().filter(is_it).cloned().collect();
        if keys.is_empty() {
            return false;
        }
        let (path, body, caller) = (command.path.to_owned(), command.body.clone(), command.caller.cloned());
        state.postponed.finds.push(PassedFind { path, body, caller, answer: answer.clone(), keys });
        true
    }

    /// Follows up the finds that were put off. If that closed a dialog, gives the error that `next` would have got.
    pub(super) async fn catch_up(&self, next: Command<'_>, wire: &dyn Wire) -> Option<Answer> {
        let effect = effect_of(next);
        if effect == Effect::Keeps || !self.side_channel.driver_closes_dialogs() {
            return None;
        }
        let finds = std::mem::take(&mut self.state.lock().await.postponed.finds);
        for PassedFind { path, body, caller, answer, .. } in &finds {
            let command = Command { method: &Method::POST, path, body, caller: caller.as_ref() };
            self.work_on(command, answer, wire).await;
            // A dialog that is open by now would have met the test without locum too.
            self.was_interrupted.store(false, Ordering::Relaxed);
        }
        if effect == Effect::Closes {
            return self.side_channel.take_closed_dialog().await;
        }
        self.warn_of_closed_dialog().await;
        None
    }

    /// Says so if a command of locum's own has closed a dialog.
    pub(super) async fn warn_of_closed_dialog(&self) {
        if self.side_channel.take_closed_dialog().await.is_some() {
            self.participant.warn(
                "a dialog opened while locum was at work, and the driver closed it, so a test that waits for it fails; \
                 start the browser with `locum::start`, or set the capability `unhandledPromptBehavior` to \"ignore\"",
            );
        }
    }

    /// Notes the finds of a browser that has ended before they were followed up, so that they count as used.
    pub(super) fn note_postponed(&self, postponed: &Postponed) {
        for PassedFind { keys, caller, .. } in &postponed.finds {
            let test = self.name_of_test(caller.as_ref());
            let noted = keys
                .iter()
                .try_for_each(|key| self.participant.note(key, test, caller.as_ref(), Event::Matched));
            if let Err(error) = noted {
                self.participant.warn_of(&error);
            }
        }
    }
}
