//! One browser or device, from its first find to its end.

use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures_util::FutureExt;
use locum_strategies::baseline::Use;
use locum_strategies::key::Key;
use locum_strategies::settings::{Mode, Settings};
use tokio::sync::Mutex;

use super::asker::Asker;
use super::consequences::Consequences;
use super::event::{Caller, Element, Event, FindRequest, Intent, Verdict};
use super::fault::Fault;
use super::guessing::{RepairFind, note_guesses};
use super::journal::guess::RepairOrders;
use super::lookup::{look_up, note_unseen};
use super::page::Page;
use super::participant::Participant;
use super::state::SessionState;
use super::traffic::Traffic;
use super::worker::blocking;
use super::{journal, optional, summary, test_name, uses};

pub(crate) struct Session {
    participant: Arc<Participant>,
    test: Option<String>,
    mode: Option<Mode>,
    orders: Option<RepairOrders>,
    /// Held for the whole of a heal, so that finds sent together take turns.
    state: Mutex<SessionState>,
    traffic: Arc<Traffic>,
}

impl Session {
    /// `test` and `mode` are what the browser was started with, if anything.
    pub fn new(participant: &Arc<Participant>, test: Option<&str>, mode: Option<Mode>) -> Self {
        let orders =
            RepairOrders::read(&participant.shared.run).inspect_err(|error| participant.warn_of(error));
        Self {
            participant: Arc::clone(participant),
            test: test.map(test_name::without_parameters),
            mode,
            orders: orders.unwrap_or_default(),
            state: Mutex::default(),
            traffic: Arc::new(Traffic::new(participant.config.settings().pages.clone())),
        }
    }

    pub fn participant(&self) -> &Participant {
        &self.participant
    }

    pub fn settings(&self) -> &Settings {
        self.participant.config.settings()
    }

    /// Whether locum leaves this browser alone.
    pub fn is_off(&self) -> bool {
        self.participant.is_off() || self.mode == Some(Mode::Off)
    }

    /// Answers a find, for which the driver has `matches`. With no page, locum is to leave this one alone.
    ///
    /// After a fault, which has had its warning, the driver's answer stands.
    pub async fn find(
        &self,
        caller: Option<&Caller>,
        request: &FindRequest,
        matches: &[Element],
        page: Option<&dyn Page>,
    ) -> Result<Verdict, Fault> {
        let (asker, mut state) = (self.asker(caller), self.state.lock().await);
        let consequences = Consequences { asker, traffic: &self.traffic, page };
        let answer = async {
            self.follow_test(&mut state, caller, page, false).await?;
            if let Some(reason) = consequences.misled(&mut state).await?.filter(|_| !asker.is_tearing_down())
            {
                return Ok(Verdict::Refuse(reason));
            }
            let verdict = match asker.orders.zip(page).filter(|_| !request.expects_none) {
                Some((orders, page)) => {
                    RepairFind { consequences: &consequences, orders, request, page }
                        .answer(&mut state, matches)
                        .await?
                }
                None => look_up(asker, &mut state, request, matches, page).await?,
            };
            if request.plural {
                consequences.counted(&mut state, verdict.elements(matches)).await;
            }
            note_guesses(asker, &mut state.trial).map(|()| verdict)
        };
        let verdict = AssertUnwindSafe(answer).catch_unwind().await.unwrap_or(Err(Fault::Bug));
        state.misses.note_find(asker, request, matches, &verdict);
        // What is found in a box is a check of the box.
        if let Some(root) = request.root.as_ref().filter(|_| request.plural || !matches.is_empty()) {
            uses::record(&self.participant, &mut state, root, Use::Read).await;
        }
        verdict.inspect_err(|fault| self.warn_of(fault))
    }

    /// Takes in a find that matched with no look at its page, while the window was at these `addresses`.
    pub async fn found_unseen(&self, caller: Option<&Caller>, request: &FindRequest, addresses: &[String]) {
        let (asker, mut state) = (self.asker(caller), self.state.lock().await);
        let followed = self.follow_test(&mut state, caller, None, false).await;
        let verdict = followed.and_then(|()| note_unseen(asker, &mut state, request, addresses));
        state.misses.note_find(asker, request, &[Element::new("")], &verdict);
        if let Err(fault) = &verdict {
            self.warn_of(fault);
        }
    }

    /// Whether it is one of a repair's.
    pub fn is_repair(&self) -> bool {
        self.orders.is_some()
    }

    /// Whether it looks at the page before each step, as it does while recording or repairing.
    pub fn follows_steps(&self) -> bool {
        self.asker(None).follows_steps()
    }

    /// Call it before the driver gets a command that begins a step or leaves the page.
    pub async fn prepare(&self, caller: Option<&Caller>, intent: &Intent, page: Option<&dyn Page>) {
        let (asker, mut state) = (self.asker(caller), self.state.lock().await);
        let prepare = async {
            self.follow_test(&mut state, caller, page, *intent == Intent::Leave).await?;
            Consequences { asker, traffic: &self.traffic, page }.prepare(&mut state, intent).await?;
            note_guesses(asker, &mut state.trial)
        };
        if let Err(fault) = AssertUnwindSafe(prepare).catch_unwind().await.unwrap_or(Err(Fault::Bug)) {
            self.warn_of(&fault);
        }
    }

    /// Takes in what one command did. Gives a reason to fail it, if it was on a healed element and did something else.
    pub async fn follow(
        &self,
        caller: Option<&Caller>,
        events: &[Event],
        page: Option<&dyn Page>,
    ) -> Option<String> {
        let (asker, mut state) = (self.asker(caller), self.state.lock().await);
        let consequences = Consequences { asker, traffic: &self.traffic, page };
        let follow = async {
            self.follow_test(&mut state, caller, page, false).await?;
            for event in events {
                uses::note(&self.participant, &mut state, event).await;
                match event {
                    Event::Navigated => state.begin_page(),
                    Event::EnteredShadow { host, root } => {
                        state.scopes.entered(host, root);
                        state.steps.entered(host, root);
                    }
                    Event::Read { elements, answer } if !asker.is_tearing_down() => {
                        consequences.read(&mut state, elements, answer).await;
                    }
                    Event::ClosedDialog => {
                        state.steps.current.iter_mut().for_each(|step| step.opened_dialog = true)
                    }
                    Event::Sought { locator, is_found } => {
                        state.misses.note_search(asker, locator, *is_found)
                    }
                    Event::Acted => state.refusal = None,
                    _ => {}
                }
            }
            note_guesses(asker, &mut state.trial)?;
            let has_operated = events.iter().any(|event| matches!(event, Event::Operated(_)));
            if has_operated && !asker.is_tearing_down() {
                consequences.misled(&mut state).await
            } else {
                Ok(None)
            }
        };
        let misled = AssertUnwindSafe(follow).catch_unwind().await.unwrap_or(Err(Fault::Bug));
        misled.inspect_err(|fault| self.warn_of(fault)).ok()?
    }

    /// The keys with a baseline that a find may have, where its look at the page can wait until after it has passed.
    pub async fn recorded_keys(&self, request: &FindRequest) -> Vec<Key> {
        if self.follows_steps() {
            return Vec::new();
        }
        let mut state = self.state.lock().await;
        if state.recorded.is_none() {
            let store = self.participant.shared.store.clone();
            let stored = blocking(move || store.keys().unwrap_or_default()).await.unwrap_or_default();
            state.recorded = Some(stored.into_iter().map(|(key, _)| key).collect());
        }
        let scope = state.scopes.of(request.root.as_ref());
        let is_it = |key: &&Key| key.locator == request.locator && key.scope == scope;
        state.recorded.iter().flatten().filter(is_it).cloned().collect()
    }

    /// Counts keys as used, though their page was never looked at.
    pub fn note_matched(&self, caller: Option<&Caller>, keys: &[Key]) {
        keys.iter().for_each(|key| self.asker(caller).note_or_warn(key, journal::Event::Matched));
    }

    fn asker<'a>(&'a self, caller: Option<&'a Caller>) -> Asker<'a> {
        // The name that a test gave its browser comes first, as baselines may hold it, unless other tests share it.
        let given = self.test.as_deref().filter(|name| caller.is_none() || !test_name::is_shared(name));
        let test = given.or(caller.map(|caller| caller.test.as_str()));
        Asker { participant: &self.participant, test, caller, mode: self.mode, orders: self.orders.as_ref() }
    }

    fn warn_of(&self, fault: &Fault) {
        match fault {
            _ if fault.is_transient() => tracing::debug!("the page changed under locum: {fault}"),
            Fault::Files(error) => self.participant.warn_of(error),
            _ => self.participant.warn(format!("a find was neither recorded nor healed: {fault}")),
        }
    }

    /// Notices when a browser that serves several tests passes to the next.
    async fn follow_test(
        &self,
        state: &mut SessionState,
        caller: Option<&Caller>,
        page: Option<&dyn Page>,
        is_leaving: bool,
    ) -> Result<(), Fault> {
        let earlier = state.caller.clone();
        // Where nothing names the tests, a new page may be a new test.
        let may_be_next = is_leaving && self.orders.is_some() && self.asker(caller).test.is_none();
        if caller.map(|it| &it.test) == earlier.as_ref().map(|it| &it.test) && !may_be_next {
            return Ok(());
        }
        let asker = self.asker(earlier.as_ref());
        if state.steps.current.is_some() {
            Consequences { asker, traffic: &self.traffic, page }.prepare(state, &Intent::Leave).await?;
            note_guesses(asker, &mut state.trial)?;
        }
        self.traffic.guard(None);
        self.end_test(state);
        state.caller = caller.cloned();
        state.begin_test();
        Ok(())
    }

    /// Writes down the miss on which a test ended, if it did.
    fn end_test(&self, state: &mut SessionState) {
        if let Some((key, caller)) = std::mem::take(&mut state.misses).last {
            self.asker(caller.as_ref()).note_or_warn(&key, journal::Event::EndedOnMiss);
        }
    }

    /// Names each locator that matched and still has no baseline, as its later break would leave no signal.
    fn warn_of_unrecorded(&self, state: &SessionState) {
        if self.participant.has_file_fault.load(Ordering::Relaxed) {
            return;
        }
        let store = &self.participant.shared.store;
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
        let shared = &self.participant.shared;
        if let Err(error) = shared.new_keys.drop_learnt(&shared.store, |test| test == self.test.as_deref()) {
            self.participant.warn_of(&error);
        }
    }

    /// Waits for the finds that are under way.
    pub async fn rest(&self) {
        drop(self.state.lock().await);
    }

    /// Blocks until all that this session learned is on disk. Call it before the test hears that its
    /// browser has closed, and when the process stops.
    pub fn close(&self) {
        // A find that is still under way belongs to a test that was cut short.
        let mut state =
            self.state.try_lock().map(|mut state| std::mem::take(&mut *state)).unwrap_or_default();
        self.end_test(&mut state);
        self.participant.shared.flush();
        self.warn_of_unrecorded(&state);
        if let Err(error) = optional::record(&self.participant.shared, state.never_found()) {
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
