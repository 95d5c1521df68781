//! What locum does between a test and its driver. Both adapters call it in the same way.
//!
//! An adapter asks [`Session::before`], forwards the command if that gives no answer, and then
//! asks [`Session::after`]. With no answer from either, the driver's own goes through untouched.

mod decide;
mod engine;
mod find;
mod guessing;
mod hit;
mod illustrate;
pub(crate) mod journal;
mod live_page;
mod miss;
mod misses;
mod optional;
mod ordering;
mod participant;
mod postponed;
mod reasons;
mod scopes;
mod state;
pub(crate) mod store;
mod summary;
pub(crate) mod test_name;
mod trial;
mod uses;
mod worker;

use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use http::Method;
use locum_strategies::settings::Mode;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;

use guessing::RepairFind;
pub(crate) use participant::{Participant, without_secrets};
use state::SessionState;

use crate::capture::{Device, FindRequest, Surface, Web};
use crate::drivers::webdriver::dialogs::{self, DialogHandler, ForTheTest};
use crate::drivers::webdriver::side_channel::SideChannel;
pub(crate) use crate::drivers::webdriver::wire::{Answer, Command, Wire};
use crate::drivers::webdriver::wire::{Caller, Fault};
use crate::engine::journal::guess::RepairOrders;
use crate::screen::ScreenCommands;

/// The script that turns locum off for the steps that follow.
pub(crate) const PAUSE: &str = "locum:pause";
/// The script that turns it on again.
pub(crate) const RESUME: &str = "locum:resume";

/// One browser or device.
pub(crate) struct Session {
    participant: Arc<Participant>,
    test: Option<String>,
    /// The mode that this browser asked for, in place of the settings'.
    mode: Option<Mode>,
    /// In a repair, what may be guessed.
    orders: Option<RepairOrders>,
    web: Web,
    side_channel: SideChannel,
    /// How to close a dialog that a test's command meets, where the driver leaves that to locum.
    dialogs: Option<DialogHandler>,
    /// Whether a dialog opened while locum was at work on the test's latest command.
    was_interrupted: AtomicBool,
    /// For an Appium session, what tells its app from its web views.
    device: Option<Device>,
    /// Held for the whole of a heal, so that finds sent together take turns.
    state: Mutex<SessionState>,
    screen: ScreenCommands,
}

impl Participant {
    /// Starts to follow one browser. `capabilities` holds the driver's, and the `locum:` ones asked for.
    pub fn session(
        self: &Arc<Self>,
        capabilities: &Value,
        test: Option<String>,
        dialogs: Option<DialogHandler>,
    ) -> Session {
        let mode = capabilities.get("locum:mode").map(|mode| {
            Mode::deserialize(mode).unwrap_or_else(|error| {
                self.warn(format!(
                    "the capability locum:mode is not valid, so this browser is left alone: {error}"
                ));
                Mode::Off
            })
        });
        let named = capabilities.get("locum:test").and_then(Value::as_str).map(str::to_owned);
        let device = Device::of(capabilities);
        let screen = ScreenCommands::new(self.config.clone(), capabilities);
        Session {
            participant: Arc::clone(self),
            test: named.or(test).map(|name| test_name::without_parameters(&name)),
            mode,
            orders: RepairOrders::read(&self.engine.run)
                .inspect_err(|error| self.warn_of(error))
                .unwrap_or_default(),
            web: Web::new(capabilities),
            side_channel: SideChannel::of(
                capabilities,
                dialogs.is_none() && dialogs::are_closed_by_driver(capabilities),
            ),
            dialogs,
            was_interrupted: AtomicBool::default(),
            device,
            state: Mutex::default(),
            screen,
        }
    }
}

impl Session {
    /// The answer to a command that is meant for locum itself.
    pub async fn before(&self, command: Command<'_>, wire: &dyn Wire) -> Option<Answer> {
        if let Some(met_dialog) = self.catch_up(command, wire).await {
            return Some(met_dialog);
        }
        if let Some(device) = self.device.as_ref().filter(|_| !self.is_off())
            && let Some(secret) = device.watch(command, wire).await
        {
            self.participant.engine.keep_secret(secret);
        }
        if command.method == Method::POST && command.path.starts_with("execute/") {
            let script = command.body["script"].as_str()?.trim();
            if script == PAUSE || script == RESUME {
                self.state.lock().await.paused = script == PAUSE;
                return Some(Answer::success(Value::Null));
            }
        }
        let answer =
            self.screen.answer(command, &ForTheTest { handler: self.dialogs.as_ref(), driver: wire }).await;
        if answer.is_none() {
            self.check_early(command, wire).await;
        }
        answer
    }

    /// Gets the side channel ready, so that the first find does not wait for it.
    pub async fn connect(&self, wire: &dyn Wire) {
        if !self.is_off() && self.device.is_none() {
            self.side_channel.connect(wire).await;
        }
    }

    /// Starts the check of a find, to run while the driver works on the find itself.
    async fn check_early(&self, command: Command<'_>, wire: &dyn Wire) {
        let route: Vec<&str> = command.path.split('/').collect();
        let Some(request) = find::parse(command, &route, self.participant.config.settings()) else { return };
        if self.is_off() || self.state.lock().await.paused {
            return;
        }
        self.connect(wire).await;
        if let Some(check) = self.web.check_of_a_match(&request) {
            self.side_channel.send_early(check).await;
        }
    }

    /// The answer to give in place of the driver's.
    pub async fn after(&self, command: Command<'_>, answer: &Answer, wire: &dyn Wire) -> Option<Answer> {
        if self.is_off() {
            return None;
        }
        self.side_channel.follow(command, answer).await;
        if self.was_interrupted.swap(false, Ordering::Relaxed) && answer.has_met_dialog() {
            self.participant.warn(
                "a dialog opened while locum was at work on a find, and the test's next command met it; \
                 the test races its page, so have it wait for the dialog first",
            );
        }
        if self.postpone(command, answer).await {
            return None;
        }
        let own = self.work_on(command, answer, wire).await;
        self.warn_of_closed_dialog().await;
        own
    }

    /// Follows a command. A fault is a warning.
    async fn work_on(&self, command: Command<'_>, answer: &Answer, wire: &dyn Wire) -> Option<Answer> {
        let beside = self.side_channel.beside(wire);
        // Appium leaves a dialog open, and each command is slow there.
        let wire: &dyn Wire = if self.device.is_some() { wire } else { &beside };
        match AssertUnwindSafe(self.follow(command, answer, wire)).catch_unwind().await {
            Ok(Ok(answer)) => return answer,
            Ok(Err(Fault::Dialog)) => self.was_interrupted.store(true, Ordering::Relaxed),
            Ok(Err(fault)) if fault.is_passing() => tracing::debug!("the page changed under locum: {fault}"),
            Ok(Err(Fault::Files(error))) => self.participant.warn_of(&error),
            Ok(Err(fault)) => {
                self.participant.warn(format!("a find was neither recorded nor healed: {fault}"))
            }
            Err(_) => {
                self.participant.warn("a find was neither recorded nor healed, because of a bug in locum")
            }
        }
        None
    }

    async fn follow(
        &self,
        command: Command<'_>,
        answer: &Answer,
        wire: &dyn Wire,
    ) -> Result<Option<Answer>, Fault> {
        let mut state = self.state.lock().await;
        let route: Vec<&str> = command.path.split('/').collect();
        self.follow_test(&mut state, command);
        if let Some(request) = find::parse(command, &route, self.participant.config.settings()) {
            let own = match &self.orders {
                None => self.found(&mut state, command, request.clone(), answer, wire).await,
                Some(orders) => {
                    let find = RepairFind { session: self, orders, command, request: request.clone(), wire };
                    let own = find.answer(&mut state, answer).await;
                    own.and_then(|own| self.note_guesses(&mut state.trial, command).map(|()| Some(own)))
                }
            };
            self.note_find(&mut state.misses, command, &request, answer, &own);
            self.note_actions(&mut state, command, answer.is_success()).await;
            return own;
        }
        if !state.paused {
            self.note_relative_find(&mut state.misses, command, answer);
        }
        state.trial.follow(command, &route, answer);
        match route[..] {
            ["frame", ..] => self.web.changed_frame(),
            ["url"] if command.method == Method::POST && answer.is_success() => self.web.navigated(),
            ["element", host, "shadow"] => state.scopes.opened(host, answer),
            _ => {}
        }
        self.note_actions(&mut state, command, answer.is_success()).await;
        if command.method != Method::GET {
            state.refusal = None;
        }
        self.note_guesses(&mut state.trial, command).map(|()| None)
    }

    /// Notices when a browser that serves several tests passes to the next.
    fn follow_test(&self, state: &mut SessionState, command: Command<'_>) {
        let caller = command.caller.map(|caller| &caller.test);
        // Where nothing names the tests, a new page may be a new test, whose checks say nothing of a guess before it.
        let may_be_next = self.orders.is_some()
            && self.test_name(command).is_none()
            && command.method == Method::POST
            && command.path == "url";
        if caller != state.caller.as_ref() || may_be_next {
            self.end_test(&mut state.misses);
            state.caller = caller.cloned();
            state.begin_test();
        }
        state.trial.is_tearing_down = command.caller.is_some_and(|caller| caller.is_teardown);
    }

    fn test_name<'a>(&'a self, command: Command<'a>) -> Option<&'a str> {
        self.name_of_test(command.caller)
    }

    /// The name that a test gave its browser comes first, as baselines may hold it, unless other tests share it.
    fn name_of_test<'a>(&'a self, caller: Option<&'a Caller>) -> Option<&'a str> {
        let given = self.test.as_deref().filter(|name| caller.is_none() || !test_name::is_shared(name));
        given.or(caller.map(|caller| caller.test.as_str()))
    }

    /// Whether locum leaves this browser alone.
    pub fn is_off(&self) -> bool {
        self.participant.is_off() || self.mode == Some(Mode::Off)
    }

    async fn surface(&self, request: &FindRequest, wire: &dyn Wire) -> Option<&dyn Surface> {
        match &self.device {
            Some(device) => device.surface(wire, &request.locator).await,
            None => Some(&self.web),
        }
    }

    /// Names each locator that matched and still has no baseline, as its later break would leave no signal.
    fn warn_of_unrecorded(&self, state: &SessionState) {
        if self.participant.has_file_fault.load(Ordering::Relaxed) {
            return;
        }
        let store = &self.participant.engine.store;
        for (key, _) in
            state.histories().filter(|(_, history)| history.needed_baseline && !history.is_outside_scene)
        {
            if store.peek(key).is_ok_and(|baseline| baseline.is_none_or(|it| it.variants.is_empty())) {
                self.participant.warn(format!(
                    "{} matched on {}, and could not be recorded, as the page moved on or opened a dialog; find it once the page is at rest",
                    key.locator, key.location()
                ));
            }
        }
    }

    /// Drops what this browser's test has taught outside `record` mode, as the test has failed. Call it after [`close`](Self::close).
    pub fn forget_lessons(&self) {
        let engine = &self.participant.engine;
        if let Err(error) = engine.new_keys.drop_learnt(&engine.store, |test| test == self.test.as_deref()) {
            self.participant.warn_of(&error);
        }
    }

    /// Blocks until all that this session learned is on disk. Call it before Delete Session is
    /// answered, and when the process stops.
    pub fn close(&self) {
        // A find that is still under way belongs to a test that was cut short.
        let mut state =
            self.state.try_lock().map(|mut state| std::mem::take(&mut *state)).unwrap_or_default();
        self.note_postponed(&state.postponed);
        self.end_test(&mut state.misses);
        self.participant.engine.flush();
        self.warn_of_unrecorded(&state);
        if let Err(error) = optional::record(&self.participant.engine, state.never_found()) {
            self.participant.warn_of(&error);
        }
        // A repair ends with lists of its own.
        if self.orders.is_none()
            && let Some(summary) = summary::summary(state.histories(), self.test.as_deref())
        {
            // A test runner hides what `eprintln!` writes when the test passes.
            let _ = writeln!(std::io::stderr(), "{summary}");
        }
    }
}
