//! One WebDriver session, between a test and its driver.
//!
//! Whoever carries the commands asks [`Session::before`], forwards the command if that gives no answer, and then
//! asks [`Session::after`]. With no answer from either, the driver's own goes through untouched.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use locum_strategies::locator::Locator;
use locum_strategies::settings::Mode;
use serde::Deserialize;
use serde_json::Value;

use super::dialogs::{self, DialogHandler, ForTheTest};
use super::events::{events, intent};
use super::frame::SelectedFrame;
use super::kind::DriverKind;
use super::page::Web;
use super::postponed::{Effect, PassedFind};
use super::references::{answer_of, find_request, matches_in};
use super::side_channel::SideChannel;
use super::wire::{Answer, Command, Wire};
use crate::drivers::appium::Device;
use crate::engine::{
    self, Caller, Element, Event, Fault, FindRequest, Page, Participant, Verdict, printable,
};
use crate::screen::ScreenCommands;

pub(crate) struct Session {
    engine: engine::Session,
    frame: SelectedFrame,
    web: Web,
    /// For an Appium session, what tells its app from its web views.
    device: Option<Device>,
    side_channel: SideChannel,
    screen: ScreenCommands,
    /// How to close a dialog that a test's command meets, where the driver leaves that to locum.
    dialogs: Option<DialogHandler>,
    is_paused: AtomicBool,
    /// Whether a dialog opened while locum was at work on the test's latest command.
    was_interrupted: AtomicBool,
    postponed: Mutex<Vec<PassedFind>>,
}

impl Session {
    /// Starts to follow one browser. `capabilities` holds the driver's, and the `locum:` ones asked for.
    pub fn new(
        participant: &Arc<Participant>,
        capabilities: &Value,
        test: Option<&str>,
        dialogs: Option<DialogHandler>,
    ) -> Self {
        let mode = capabilities.get("locum:mode").map(|mode| {
            Mode::deserialize(mode).unwrap_or_else(|error| {
                participant.warn(format!(
                    "the capability locum:mode is not valid, so this browser is left alone: {error}"
                ));
                Mode::Off
            })
        });
        let (kind, frame) = (DriverKind::of(capabilities), SelectedFrame::default());
        let closes_dialogs = dialogs.is_none() && dialogs::are_closed_by_driver(capabilities);
        Self {
            engine: engine::Session::new(participant, capabilities["locum:test"].as_str().or(test), mode),
            web: Web::new(kind, frame.clone()),
            device: Device::of(capabilities),
            side_channel: SideChannel::of(capabilities, closes_dialogs, frame.clone()),
            screen: ScreenCommands::new(participant.config.clone(), capabilities),
            frame,
            dialogs,
            is_paused: AtomicBool::default(),
            was_interrupted: AtomicBool::default(),
            postponed: Mutex::default(),
        }
    }

    pub fn is_off(&self) -> bool {
        self.engine.is_off()
    }

    /// Gets the side channel ready, so that the first find does not wait for it.
    pub async fn connect(&self, wire: &dyn Wire) {
        if !self.is_off() && self.device.is_none() {
            self.side_channel.connect(wire).await;
        }
    }

    /// The answer to a command that is meant for locum itself.
    pub async fn before(&self, command: Command<'_>, wire: &dyn Wire) -> Option<Answer> {
        if let Some(met_dialog) = self.catch_up(command, wire).await {
            return Some(met_dialog);
        }
        if let Some(device) = self.device.as_ref().filter(|_| !self.is_off())
            && let Some(secret) = device.watch(command, wire).await
        {
            self.engine.participant().keep_secret(secret);
        }
        if let Some(pauses) = command.pauses() {
            self.is_paused.store(pauses, Relaxed);
            return Some(Answer::success(Value::Null));
        }
        let answer =
            self.screen.answer(command, &ForTheTest { handler: self.dialogs.as_ref(), driver: wire }).await;
        if answer.is_some() || self.is_off() {
            return answer;
        }
        self.check_early(command, wire).await;
        self.prepare(command, wire).await
    }

    /// Lets the engine end a step. If that closed a dialog, gives the error that the command would have got.
    async fn prepare(&self, command: Command<'_>, wire: &dyn Wire) -> Option<Answer> {
        let (intent, beside) = (intent(command)?, self.side_channel.beside(wire));
        let page = if self.engine.follows_steps() {
            self.connect(wire).await;
            self.page(wire, &beside, &Locator::xpath("//*")).await
        } else {
            self.web_page(&beside)
        };
        self.engine.prepare(command.caller, &intent, page.as_deref()).await;
        self.side_channel.take_closed_dialog().await.filter(|_| Effect::of(command) == Effect::Closes)
    }

    /// What the driver shows, unless locum is to leave it alone.
    async fn page<'a>(
        &'a self,
        wire: &'a dyn Wire,
        beside: &'a dyn Wire,
        locator: &Locator,
    ) -> Option<Box<dyn Page + 'a>> {
        match &self.device {
            // Appium leaves a dialog open, and each command is slow there.
            Some(device) if !self.is_paused.load(Relaxed) => device.page(wire, locator).await,
            _ => self.web_page(beside),
        }
    }

    /// The same for a browser, where that takes no command.
    fn web_page<'a>(&'a self, beside: &'a dyn Wire) -> Option<Box<dyn Page + 'a>> {
        let is_followed = self.device.is_none() && !self.is_paused.load(Relaxed);
        is_followed.then(|| Box::new(self.web.beside(beside, &self.side_channel)) as Box<dyn Page>)
    }

    /// Starts the check of a find, to run while the driver works on the find itself.
    async fn check_early(&self, command: Command<'_>, wire: &dyn Wire) {
        let Some(request) = self.request(command).filter(|_| !self.is_paused.load(Relaxed)) else {
            return;
        };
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
        self.frame.follow(command, answer);
        self.side_channel.follow(command, answer).await;
        if self.was_interrupted.swap(false, Relaxed) && answer.has_met_dialog() {
            self.engine.participant().warn(
                "a dialog opened while locum was at work on a find, and the test's next command met it; \
                 the test races its page, so have it wait for the dialog first",
            );
        }
        let Some(request) = self.request(command) else {
            let mut events = events(command, answer);
            events.retain(|event| !(matches!(event, Event::Sought { .. }) && self.is_paused.load(Relaxed)));
            let beside = self.side_channel.beside(wire);
            let reason =
                self.engine.follow(command.caller, &events, self.web_page(&beside).as_deref()).await?;
            return Some(Answer::failure(500, "unknown error", &format!("locum: {}", printable(&reason))));
        };
        // Any error but a miss is none of locum's business.
        let matches = matches_in(answer).ok()?;
        if self.postpone(command.caller, &request, &matches).await {
            return None;
        }
        let verdict = self.ask_engine(command.caller, &request, &matches, wire).await;
        self.was_interrupted.store(matches!(verdict, Err(Fault::Dialog)), Relaxed);
        self.warn_of_closed_dialog().await;
        answer_of(&verdict.ok()?, &request, answer)
    }

    fn request(&self, command: Command<'_>) -> Option<FindRequest> {
        let request = find_request(command, &self.engine.settings().attributes)?;
        Some(FindRequest { stack: command.stack.clone(), ..request })
    }

    async fn ask_engine(
        &self,
        caller: Option<&Caller>,
        request: &FindRequest,
        matches: &[Element],
        wire: &dyn Wire,
    ) -> Result<Verdict, Fault> {
        let beside = self.side_channel.beside(wire);
        let page = self.page(wire, &beside, &request.locator).await;
        self.engine.find(caller, request, matches, page.as_deref()).await
    }

    fn postponed(&self) -> MutexGuard<'_, Vec<PassedFind>> {
        self.postponed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts a find off if it passed, has a baseline, and could cost a dialog now. Says whether it did.
    async fn postpone(&self, caller: Option<&Caller>, request: &FindRequest, matches: &[Element]) -> bool {
        let is_followed = !matches.is_empty() && self.device.is_none() && !self.is_paused.load(Relaxed);
        if !is_followed || !self.side_channel.may_close_dialog().await {
            return false;
        }
        let keys = self.engine.recorded_keys(request).await;
        let is_recorded = !keys.is_empty();
        let passed = || PassedFind {
            request: request.clone(),
            caller: caller.cloned(),
            matches: matches.to_vec(),
            keys,
        };
        self.postponed().extend(is_recorded.then(passed));
        is_recorded
    }

    /// Follows up the finds that were put off. If that closed a dialog, gives the error that `next` would have got.
    async fn catch_up(&self, next: Command<'_>, wire: &dyn Wire) -> Option<Answer> {
        let effect = Effect::of(next);
        if effect == Effect::Keeps || !self.side_channel.driver_closes_dialogs() {
            return None;
        }
        let finds = std::mem::take(&mut *self.postponed());
        for PassedFind { request, caller, matches, .. } in &finds {
            // The test has its element already, and a fault has had its warning.
            let _ = self.ask_engine(caller.as_ref(), request, matches, wire).await;
        }
        if effect == Effect::Closes {
            return self.side_channel.take_closed_dialog().await;
        }
        self.warn_of_closed_dialog().await;
        None
    }

    /// Says so if a command of locum's own has closed a dialog.
    async fn warn_of_closed_dialog(&self) {
        if self.side_channel.take_closed_dialog().await.is_some() {
            self.engine.participant().warn(
                "a dialog opened while locum was at work, and the driver closed it, so a test that waits for it fails; \
                 start the browser with `locum::start`, or set the capability `unhandledPromptBehavior` to \"ignore\"",
            );
        }
    }

    /// Blocks until all that this session learned is on disk. Call it before Delete Session is answered.
    pub fn close(&self) {
        for PassedFind { caller, keys, .. } in std::mem::take(&mut *self.postponed()) {
            self.engine.note_matched(caller.as_ref(), &keys);
        }
        self.engine.close();
    }

    /// Drops what this browser's test has taught, as it has failed. Call it after [`close`](Self::close).
    pub fn forget_lessons(&self) {
        self.engine.forget_lessons();
    }
}
