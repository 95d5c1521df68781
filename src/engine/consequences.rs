//! What comes of each step: recording keeps it, a repair judges its guesses by it, and a heal is checked against it.

use std::sync::Arc;
use std::time::Duration;

use locum_strategies::key::Key;
use locum_strategies::trace::{Observation, Request, RequestKind, Step, Trace};

use super::asker::Asker;
use super::event::{Element, Intent};
use super::fault::Fault;
use super::journal::Event;
use super::look::{Look, wait_for_answers};
use super::page::{Page, Watch};
use super::state::SessionState;
use super::steps::{Keys, OpenStep};
use super::traffic::{Guard, Traffic};
use super::worker::blocking;

/// How long a step that is in doubt is given to finish, before it is judged.
const LONGEST_FINISH: Duration = Duration::from_secs(2);

/// Follows the steps of one test.
pub(super) struct Consequences<'a> {
    pub asker: Asker<'a>,
    pub traffic: &'a Arc<Traffic>,
    /// There is none while locum is paused, or once the browser has closed.
    pub page: Option<&'a dyn Page>,
}

impl Consequences<'_> {
    /// Ends the open step, and begins the one that `intent` tells of.
    pub async fn prepare(&self, state: &mut SessionState, intent: &Intent) -> Result<(), Fault> {
        let (element, is_typing) = match intent {
            Intent::Operate { element, is_typing } => {
                (element.as_ref().or(state.focused.as_ref()), *is_typing)
            }
            Intent::Leave => (None, false),
        };
        let keys = element.map(|element| state.steps.keys_of(element)).unwrap_or_default();
        state.healed_step = None;
        if !self.asker.follows_steps() {
            return self.watch_heal(state, &keys, false).await;
        }
        let is_leaving = *intent == Intent::Leave;
        let sees_requests = self.watch().await;
        if is_leaving && state.trial.is_guarded() {
            wait_for_answers(self.traffic, LONGEST_FINISH).await;
        }
        let look = if is_leaving && state.steps.current.is_none() { None } else { self.look(state).await };
        state.steps.current.iter_mut().for_each(|step| step.found.retain(|key| !keys.contains(key)));
        self.end_step(state, look.clone()).await?;
        if is_leaving {
            state.trial.disarm();
        } else {
            state.trial.arm(&keys);
            let (keys, (found, opened_dialog)) = (Arc::clone(&keys), Default::default());
            state.steps.current =
                Some(OpenStep { keys, is_typing, before: look, sees_requests, found, opened_dialog });
        }
        self.guard(state);
        self.watch_heal(state, &keys, true).await
    }

    /// Whether the page's requests can be seen. All that it has sent so far is then known.
    pub async fn watch(&self) -> bool {
        let watch = if self.asker.orders.is_some() { Watch::Guard } else { Watch::See };
        match self.page {
            Some(page) => page.watch(self.traffic, watch).await,
            None => false,
        }
    }

    /// A fault loses only what the step did to the page.
    async fn look(&self, state: &mut SessionState) -> Option<Arc<Look>> {
        let recent = state.capture.as_ref().filter(|_| std::mem::take(&mut state.is_capture_recent));
        let look = Look::take(self.asker.participant, self.page?, &state.typed, recent).await;
        look.inspect_err(|fault| tracing::debug!("a step was not looked at: {fault}")).ok()?
    }

    pub async fn end_step(&self, state: &mut SessionState, after: Option<Arc<Look>>) -> Result<(), Fault> {
        let participant = self.asker.participant;
        let secrets =
            participant.shared.secrets(participant.config.settings()).with_typed(state.typed.iter());
        let (requests, held_back) = self.traffic.take();
        let innermost = state.steps.current.as_ref().map(|step| Arc::clone(&step.keys)).unwrap_or_default();
        if let Some(name) = held_back.first() {
            state.trial.held_back(&secrets.scrub(name));
        }
        let Some(step) = state.steps.end(requests, after, &secrets) else { return Ok(()) };
        if self.asker.orders.is_none() {
            self.record(move || step.observations()).await;
        } else {
            let observations = blocking(move || step.observations()).await?;
            state.trial.judge(&observations, &innermost);
        }
        Ok(())
    }

    /// Takes in what a read of these elements answered.
    pub async fn read(&self, state: &mut SessionState, elements: &[Element], answer: &str) {
        if !self.asker.follows_steps() {
            return;
        }
        let participant = self.asker.participant;
        let secrets =
            participant.shared.secrets(participant.config.settings()).with_typed(state.typed.iter());
        let (said, keys) = (secrets.scrub(answer), elements.first().map(|one| state.steps.keys_of(one)));
        let keys = keys.unwrap_or_default();
        let observations = keys.iter().map(|key| (key.clone(), Observation::Said(said.clone()))).collect();
        self.observe(state, observations, &keys).await;
    }

    /// Takes in how many elements a find of all gave.
    pub async fn counted(&self, state: &mut SessionState, elements: &[Element]) {
        let Some(first) = elements.first().filter(|_| self.asker.follows_steps()) else { return };
        let keys = state.steps.keys_of(first);
        let observations = keys.first().map(|key| (key.clone(), Observation::Counted(elements.len())));
        self.observe(state, observations.into_iter().collect(), &keys).await;
    }

    async fn observe(&self, state: &mut SessionState, observations: Vec<(Key, Observation)>, keys: &Keys) {
        if self.asker.orders.is_some() {
            state.trial.judge(&observations, keys);
        } else if !observations.is_empty() {
            self.record(move || observations).await;
        }
    }

    async fn record(&self, observations: impl FnOnce() -> Vec<(Key, Observation)> + Send + 'static) {
        let participant = Arc::clone(self.asker.participant);
        let write = move || {
            let (shared, config) = (&participant.shared, &participant.config);
            for (key, observation) in observations() {
                let (is_new, secrets) = (shared.new_keys.has(&key), shared.secrets(config.settings()));
                if let Err(error) = shared.store.observe(&key, observation, is_new, &secrets) {
                    participant.warn_of(&error);
                }
            }
        };
        self.asker.participant.shared.recorder.run(write).await;
    }

    /// Lets only recorded requests out, for as long as a guess that may be operated is unconfirmed.
    pub fn guard(&self, state: &SessionState) {
        let guard = state.trial.is_guarded().then(|| {
            let running = state.steps.current.iter().filter_map(|step| step.keys.first());
            let traces = running.chain(state.trial.awaiting_use()).map(|key| self.trace_of(key)).collect();
            Guard {
                traces,
                background: state.steps.background.clone(),
                may_navigate: state.trial.keeps_names(),
            }
        });
        self.traffic.guard(guard);
    }

    fn trace_of(&self, key: &Key) -> Trace {
        self.asker.participant.shared.store.peek(key).ok().flatten().unwrap_or_default().trace
    }

    /// Starts to check a step on an element that was healed.
    async fn watch_heal(
        &self,
        state: &mut SessionState,
        keys: &Keys,
        is_watching: bool,
    ) -> Result<(), Fault> {
        let is_healed = |key: &&Key| state.history(key).heal().is_some_and(|heal| heal.strategy.is_some());
        let Some(key) = keys.iter().take(1).find(is_healed) else { return Ok(()) };
        let trace = self.trace_of(key);
        if !trace.steps().is_empty() && self.watch().await {
            if !is_watching {
                self.traffic.take();
            }
            state.healed_step = Some((key.clone(), trace));
        }
        Ok(())
    }

    /// Why the open step, which was healed, has plainly done something else.
    pub async fn misled(&self, state: &mut SessionState) -> Result<Option<String>, Fault> {
        let Some((key, trace)) = state.healed_step.clone().filter(|_| state.misled.is_none()) else {
            return Ok(state.misled.clone());
        };
        let sent = |state: &SessionState| {
            let mut sent = self.traffic.so_far();
            sent.retain(|(name, _)| !state.steps.background.contains(name));
            sent
        };
        let is_news = |(name, request): &(String, Request)| {
            (request.is_write() || request.kind == RequestKind::Page) && !trace.has_sent(name)
        };
        if !self.watch().await || !sent(state).iter().any(is_news) {
            return Ok(None);
        }
        wait_for_answers(self.traffic, LONGEST_FINISH).await;
        let Some(look) = self.look(state).await else { return Ok(None) };
        let step =
            Step::new(Some(&sent(state)), Some(look.page.clone()).filter(|page| *page != key.page), false);
        let contradiction = blocking(move || trace.contradiction(&step, look.shown())).await?;
        state.healed_step = None;
        let Some(what) = contradiction else { return Ok(None) };
        let reason = self
            .asker
            .participant
            .scrub(&format!("{} was healed to another element: it {what}", key.locator));
        self.asker.note(&key, Event::Misled(reason.clone()))?;
        if let Some(caller) = self.asker.caller {
            self.asker.participant.reasons.note(&caller.test, &key, reason.clone());
        }
        Ok(Some(state.misled.insert(reason).clone()))
    }
}
