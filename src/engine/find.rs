//! Telling a find from other commands, and which key it is about.

use std::sync::Arc;

use http::Method;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::Secrets;
use locum_strategies::settings::{Mode, Settings};
use serde::Deserialize;
use serde_json::{Value, json};

use super::engine::Engine;
use super::state::SessionState;
use super::{Participant, Session};
use crate::capture::{Capture, FindRequest, QuickCheck, Surface};
use crate::drivers::webdriver::wire::{Answer, Caller, Command, ELEMENT, Fault, SHADOW_ROOT, Wire};
use crate::engine::journal::Event;
use locum_strategies::key::{Key, page_of};
use locum_strategies::pattern::Pattern;

/// One find that locum follows, with all that is known of it.
pub(super) struct Find<'a> {
    pub participant: &'a Arc<Participant>,
    pub engine: &'a Arc<Engine>,
    pub test: Option<&'a str>,
    pub caller: Option<&'a Caller>,
    /// Whether a repair may give the test a guess for it.
    pub is_repair: bool,
    pub surface: &'a dyn Surface,
    pub wire: &'a dyn Wire,
    pub request: FindRequest,
    pub key: Key,
    /// Whether the key has a hash route that the address lacks.
    pub borrowed: bool,
    /// Whether it missed, though it has matched since the page was opened.
    pub worked_here: bool,
    pub settings: Arc<Settings>,
    pub mode: Mode,
    pub check: QuickCheck,
    pub secrets: Secrets,
}

/// What a command asks for, if it is one of WebDriver's six finds.
pub(super) fn parse(command: Command<'_>, route: &[&str], settings: &Settings) -> Option<FindRequest> {
    let (root, last) = match *route {
        [last] => (Value::Null, last),
        ["element", id, last] => (json!({ ELEMENT: id }), last),
        ["shadow", id, last] => (json!({ SHADOW_ROOT: id }), last),
        _ => return None,
    };
    if command.method != Method::POST || !matches!(last, "element" | "elements") {
        return None;
    }
    let locator = Locator::deserialize(command.body).ok()?;
    Some(FindRequest {
        keyed: locum_strategies::locator::is_key_alone(&locator, &settings.attributes),
        counts_places: locum_strategies::locator::counts_places(&locator),
        test_ids: settings.attributes.test_ids.clone(),
        plural: last == "elements",
        locator,
        root,
    })
}

/// What the driver found. Any error but a miss is none of locum's business.
pub(super) fn matches(request: &FindRequest, answer: &Answer) -> Option<Vec<Value>> {
    if request.plural {
        answer.value().ok()
    } else {
        answer.value().map_or_else(|fault| fault.is("no such element").then(Vec::new), |one| Some(vec![one]))
    }
}

fn is_among(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| Pattern::new(pattern).matches(text))
}

impl Session {
    pub(super) async fn found(
        &self,
        state: &mut SessionState,
        command: Command<'_>,
        request: FindRequest,
        answer: &Answer,
        wire: &dyn Wire,
    ) -> Result<Option<Answer>, Fault> {
        let Some(matches) = matches(&request, answer) else { return Ok(None) };
        let scope = state.scopes.of(&request.root);
        let lineage = [&scope[..], std::slice::from_ref(&request.locator)].concat();
        state.scopes.found(&matches, lineage.clone(), &[]);
        let config = &self.participant.config;
        if state.paused || is_among(&config.settings().ignore.locators, &request.locator.value) {
            return Ok(None);
        }
        let Some(surface) = self.surface(&request, wire).await else { return Ok(None) };
        let check = surface.check(wire, &request, &matches).await?;
        if !check.passwords.is_empty() {
            state.scopes.found(&matches, lineage.clone(), &check.passwords);
        }
        let page = |address: &str| page_of(address, &config.settings().pages);
        let settings = config.settings_for(&page(&check.address), &request.locator);
        let secrets = self.participant.engine.secrets(&settings);
        // A page's name has no ids or tokens, and must not change with what else is masked.
        let named = |address: &str| {
            let page = page(address);
            if secrets.are_in(&page) { secrets.scrub(&page) } else { page }
        };
        let key = Key {
            page: named(&check.address),
            frame: check.frame.as_deref().map(named),
            scope,
            locator: request.locator.clone(),
        };
        let mode = self.mode.unwrap_or(settings.mode);
        let ignored = is_among(&settings.ignore.locators, &key.locator.value)
            || key.frame.iter().chain([&key.page]).any(|page| {
                settings.ignore.pages.iter().any(|pattern| Pattern::of_page(pattern).matches(page))
            });
        // A locator is stored as it is written, so one that holds a secret cannot be.
        if mode == Mode::Off || ignored || lineage.iter().any(|locator| secrets.are_in(&locator.value)) {
            return Ok(None);
        }
        let (participant, test) = (&self.participant, self.test_name(command));
        let secrets = key.secrets(secrets, &state.typed);
        let find = Find {
            participant,
            engine: &participant.engine,
            test,
            caller: command.caller,
            is_repair: self.orders.is_some() && mode == Mode::Heal,
            surface,
            wire,
            request,
            key,
            borrowed: false,
            worked_here: false,
            settings,
            mode,
            check,
            secrets,
        };
        let find = if matches.is_empty() {
            Find { worked_here: state.history(&find.key).matched_here, ..find }
                .on_recorded_route(state)
                .await?
        } else {
            find
        };
        state.misses.current = Some(find.key.clone());
        if find.is_repair {
            state.trial.observe(&find.key, find.check.revision.is_some());
            if state.trial.standing_guess(&find.key, &matches).is_some() {
                return Ok(None);
            }
        }
        if !matches.is_empty() {
            state.history(&find.key).is_outside_scene = find.check.is_outside_scene;
            find.withdraw_reason();
            return find.hit(state, &matches).await.map(|()| None);
        }
        let answer = find.miss(state, answer).await?;
        if let Some(healed) = answer.as_ref().and_then(|answer| self::matches(&find.request, answer)) {
            state.scopes.found(&healed, lineage, &[]);
            if !healed.is_empty() {
                find.withdraw_reason();
            }
        }
        Ok(answer)
    }
}

impl Find<'_> {
    pub fn note(&self, event: Event) -> Result<(), Fault> {
        Ok(self.participant.note(&self.key, self.test, self.caller, event)?)
    }

    fn withdraw_reason(&self) {
        if let Some(caller) = self.caller {
            self.participant.reasons.withdraw(&caller.test, &self.key);
        }
    }

    /// The scene, with its secrets taken out before anything else sees it.
    pub async fn capture(&self, matches: &[Value]) -> Result<Capture, Fault> {
        let mut capture =
            self.surface.capture(self.wire, &self.request, matches, &self.settings.redact.selectors).await?;
        let page = |address| page_of(address, &self.settings.pages);
        let asked_on = self.check.frame.as_deref().unwrap_or(&self.check.address);
        if capture.address.as_deref().is_some_and(|address| page(address) != page(asked_on)) {
            return Err(Fault::Navigated);
        }
        let mut secrets = self.secrets.clone();
        std::mem::take(&mut capture.secrets).iter().for_each(|secret| secrets.add(secret));
        Arc::make_mut(&mut capture.scene).redact(&secrets);
        capture.masked_by = self.secrets.clone();
        Ok(capture)
    }
}
