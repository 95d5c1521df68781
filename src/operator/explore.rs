//! Look, decide, act, until the goal is reached.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use url::Url;

use super::act::{self, Aim, Aimed};
use super::browser::{Browser, PATIENCE, PageState};
use super::control::{Control, Kind, Place};
use super::goal::{Clause, Intent};
use super::look::View;
use super::offers::{describe, offers, question};
use super::rules::{Ruling, Situation, allows};
use super::step::{Action, DecidedBy, Key, Reached, Step, Target};
use super::{OperateError, Operation, Record, checks};

/// A page that has not changed for this long is not about to.
const STILL: Duration = Duration::from_secs(4);
/// A step that may have nothing to do is given less time.
const BRIEFLY: Duration = Duration::from_secs(1);
/// Coming to one state of the page more often than this is a loop.
const MOST_VISITS: usize = 3;
/// The most controls that an error lists.
const MOST_LISTED: usize = 30;

/// An action that has been decided on.
struct Decision {
    action: Action,
    control: Option<Control>,
    description: String,
    decided_by: DecidedBy,
}

pub(super) struct Explorer<'a> {
    operation: &'a Operation,
    browser: &'a Browser,
    record: &'a mut Record,
    queue: VecDeque<Clause>,
    steps: Vec<Step>,
    /// The view before the last of `steps`, and the control of that step.
    before: Option<(View, Option<Control>)>,
    filled: Option<Control>,
    visits: HashMap<PageState, usize>,
    /// What a model has picked, with the page's text at the time.
    tried: HashSet<(String, String)>,
    /// Whether a model has acted for the first clause of the queue.
    is_helped: bool,
    /// When the latest step or clause was done.
    progressed: Instant,
}

impl<'a> Explorer<'a> {
    pub fn new(operation: &'a Operation, browser: &'a Browser, record: &'a mut Record) -> Self {
        let (steps, before, filled, visits, tried, is_helped) = Default::default();
        let (queue, progressed) = (operation.clauses.iter().cloned().collect(), Instant::now());
        Self {
            operation,
            browser,
            record,
            queue,
            steps,
            before,
            filled,
            visits,
            tried,
            is_helped,
            progressed,
        }
    }

    pub async fn run(mut self) -> Result<Reached, OperateError> {
        loop {
            let view = match self.look().await {
                Err(OperateError::Driver(fault))
                    if self.is_patient() && (fault.is_transient() || fault.is("javascript error")) =>
                {
                    continue;
                }
                view => view?,
            };
            self.record.see(self.operation, &view);
            let until = self
                .operation
                .request
                .until
                .as_ref()
                .map(|until| checks::showing(self.operation, &view, until));
            let is_shown = matches!(until, Some(Some(_)));
            self.queue
                .retain(|clause| clause.intent != Intent::SubmitIfNeeded || (until.is_some() && !is_shown));
            if is_shown && self.is_helped && self.queue.len() == 1 {
                self.queue.clear();
            }
            if !self.queue.is_empty() || matches!(until, Some(None)) {
                self.advance(view).await?;
                continue;
            }
            let (Some((before, control)), Some(step)) = (&self.before, self.steps.last()) else {
                return Err(OperateError::NothingToAssert("there was no step to take"));
            };
            let changes = checks::changes(self.operation, (before, &view), step, control.as_ref());
            // With no word from the user on how it ends, the page gets time to have its own.
            if !is_shown
                && self.is_patient()
                && self
                    .browser
                    .changes_from(&view.state, if changes.is_empty() { STILL } else { BRIEFLY })
                    .await?
            {
                continue;
            }
            let complaint = view.state.complaints.iter().find(|text| !before.state.complaints.contains(text));
            return match complaint.filter(|_| !is_shown) {
                Some(complaint) => {
                    Err(OperateError::Rejected(super::control::quoted(&view.masking.text(complaint))))
                }
                None => Ok(Reached { steps: self.steps, until: until.flatten(), changes }),
            };
        }
    }

    fn is_patient(&self) -> bool {
        self.progressed.elapsed() < PATIENCE
    }

    async fn look(&self) -> Result<View, OperateError> {
        let state = self.browser.settled().await?;
        let windows: Vec<Value> = self.browser.wire().get("window/handles").await?;
        let origin = |url: &Url| {
            (url.scheme().to_owned(), url.host_str().map(str::to_owned), url.port_or_known_default())
        };
        if windows.len() > 1
            || Url::parse(&state.address).is_ok_and(|now| origin(&now) != origin(&self.operation.start))
        {
            let cause = self
                .steps
                .last()
                .map_or("the page itself".into(), |step| format!("the step '{}'", step.description));
            return Err(OperateError::Leaves(cause));
        }
        let mut view = View::of(self.operation, self.browser, state).await?;
        if let Some((before, _)) = &self.before {
            view.compare_with(before);
        }
        Ok(view)
    }

    /// Takes one step, finishes one clause, or waits for the page to change.
    async fn advance(&mut self, view: View) -> Result<(), OperateError> {
        let request = &self.operation.request;
        let rest = || Clause { text: request.goal.clone(), intent: Intent::Free };
        let Clause { text, intent } = self.queue.front().cloned().unwrap_or_else(rest);
        let is_new_page =
            self.before.as_ref().is_none_or(|(before, _)| before.state.address != view.state.address);
        let situation = Situation {
            controls: &view.controls,
            text: &view.state.text,
            filled: self.filled.as_ref(),
            is_new_page,
        };
        let shown = if let Intent::Wait(text) = &intent {
            checks::showing(self.operation, &view, text)
        } else {
            None
        };
        let ruling = match shown {
            Some(check) => {
                Ruling::Do { rule: "wait", action: Some((Action::Wait(check), None)), then: Vec::new() }
            }
            None => situation.rule(&intent),
        };
        match ruling {
            Ruling::Do { rule, action, then } => {
                if let Some((action, control)) = action {
                    let description = describe(&action, control.map(Control::to_string).as_deref());
                    let decision = Decision {
                        action,
                        control: control.cloned(),
                        description,
                        decided_by: DecidedBy::Rule(rule),
                    };
                    if !self.take(decision, &text, view, intent == Intent::EnterIfNeeded).await? {
                        return Ok(());
                    }
                }
                self.next_clause();
                then.into_iter()
                    .rev()
                    .for_each(|intent| self.queue.push_front(Clause { text: text.clone(), intent }));
                Ok(())
            }
            Ruling::NoMatch
                if self.is_helped
                    && self
                        .queue
                        .get(1)
                        .is_some_and(|next| matches!(situation.rule(&next.intent), Ruling::Do { .. })) =>
            {
                self.next_clause();
                Ok(())
            }
            _ if self.may_yet_come(&intent, &view).await? => Ok(()),
            Ruling::Ambiguous(controls) => {
                Err(OperateError::Ambiguous { clause: text, choices: listed(controls.into_iter()) })
            }
            Ruling::NoMatch => match intent {
                Intent::SignedIn => Err(OperateError::NotSignedIn),
                Intent::Wait(text) => Err(OperateError::NotShown(text)),
                _ => self.ask_the_model(text, view).await,
            },
        }
    }

    fn next_clause(&mut self) {
        self.queue.pop_front();
        (self.is_helped, self.progressed) = (false, Instant::now());
    }

    /// Waits for the page to change, where that could bring what an intent needs.
    async fn may_yet_come(&self, intent: &Intent, view: &View) -> Result<bool, OperateError> {
        let time = match intent {
            Intent::Wait(_) => PATIENCE,
            _ if self.is_helped || (*intent == Intent::Free && !self.queue.is_empty()) => BRIEFLY,
            _ => STILL,
        };
        Ok(self.is_patient() && self.browser.changes_from(&view.state, time).await?)
    }

    async fn ask_the_model(&mut self, clause: String, view: View) -> Result<(), OperateError> {
        let request = &self.operation.request;
        let stuck = |remedy| match &request.until {
            Some(until) if self.queue.is_empty() => OperateError::NotShown(until.clone()),
            _ => {
                let controls =
                    view.controls.iter().filter(|one| one.kind != Kind::Text && !one.name().is_empty());
                OperateError::NoMatch { clause: clause.clone(), remedy, choices: listed(controls) }
            }
        };
        let (model, until) = match (&self.operation.model, &request.until) {
            (Some(model), Some(until)) => (model, until),
            (None, _) => return Err(stuck("Use one of the labels below, or name a [model] in locum.toml")),
            (_, None) => {
                return Err(stuck(
                    "Use one of the labels below, or give --until: a model is not asked whether it has arrived",
                ));
            }
        };
        let offers = offers(&clause, until, &view.controls, |offer| {
            self.tried.contains(&(view.state.text.clone(), offer.into()))
                || self.tried.iter().filter(|(_, picked)| picked == offer).count() >= MOST_VISITS
        });
        if self.record.dollars() >= request.most_dollars {
            return Err(OperateError::Limit(format!("${}", request.most_dollars), "--max-cost"));
        }
        let choices: Vec<&str> = offers.iter().map(|offer| offer.description.as_str()).collect();
        let (picked, usage) = model.pick(&question(&request.goal, until, &self.steps), &choices).await?;
        self.record.calls.push(usage.clone());
        let offer = picked
            .and_then(|picked| offers.get(picked))
            .ok_or_else(|| stuck("The model found none that does"))?;
        self.tried.insert((view.state.text.clone(), offer.description.clone()));
        let decision = Decision {
            action: offer.action.clone(),
            control: Some(offer.control.clone()),
            description: offer.description.clone(),
            decided_by: DecidedBy::Model(usage),
        };
        self.is_helped |= self.take(decision, &clause, view, true).await?;
        if self.queue.is_empty() {
            self.queue.push_back(Clause { text: clause, intent: Intent::Free });
        }
        Ok(())
    }

    /// Acts, unless the page has changed since the view. A step that may do nothing, and does, is left out of the test.
    async fn take(
        &mut self,
        decision: Decision,
        clause: &str,
        view: View,
        may_do_nothing: bool,
    ) -> Result<bool, OperateError> {
        self.check_allowed(&decision, clause, &view)?;
        let (Decision { action, control, description, decided_by }, operation) = (decision, self.operation);
        let aimed = match &control {
            Some(control) => match self.aim(control, &view).await? {
                None if self.is_patient() => return Ok(false),
                None => return Err(OperateError::Covered(control.to_string())),
                aimed => aimed,
            },
            None => None,
        };
        *self.visits.entry(view.state.clone()).or_default() += 1;
        let target = aimed.as_ref().map(|(_, target, _)| target.clone());
        let step = Step { action, target, description, decided_by };
        let mut start = view.state.clone();
        if aimed.as_ref().is_some_and(|(.., aim)| aim.scrolled) {
            let scrolled = self.look().await?;
            self.record.see(operation, &scrolled);
            start = scrolled.state;
        }
        self.record.add(&step, aimed.as_ref().map(|(.., aim)| aim.rect));
        let on = aimed.as_ref().map(|(element, target, aim)| Aimed {
            element,
            target,
            rect: aim.rect,
            viewport: view.viewport(),
        });
        act::act(self.browser, &operation.variables, &step.action, on).await?;

        let is_needed = self.did_something(&step, &start, may_do_nothing).await?;
        self.progressed = Instant::now();
        if !is_needed {
            self.record.leave_out_the_last();
        } else {
            self.filled = control
                .clone()
                .filter(|one| !one.kind.is_pressed() && one.kind != Kind::Text)
                .or(self.filled.take());
            if !matches!(step.action, Action::Wait(_)) || self.before.is_none() {
                self.before = Some((view, control));
            }
            self.steps.push(step);
        }
        Ok(true)
    }

    /// Refuses a step that is past a limit, leaves the origin, looks destructive or goes round in a loop.
    fn check_allowed(&self, decision: &Decision, clause: &str, view: &View) -> Result<(), OperateError> {
        let most_steps = self.operation.request.most_steps;
        if self.record.steps.len() >= most_steps {
            return Err(OperateError::Limit(crate::text::counted(most_steps, "step"), "--max-steps"));
        }
        // Enter sends the form of the field that has the focus.
        let form = view.controls.iter().find(|one| one.is_focused).and_then(|focused| focused.form);
        let sends_a_form = decision.action == Action::Press(Key::Enter) && form.is_some();
        let sent_by = view.controls.iter().find(|one| sends_a_form && one.submits && one.form == form);
        match decision.control.as_ref().or(sent_by) {
            Some(control) if control.leaves => Err(OperateError::Leaves(control.to_string())),
            Some(control) if !allows(clause, control) => Err(OperateError::Destructive(control.to_string())),
            _ if self.visits.get(&view.state).is_some_and(|&visits| visits >= MOST_VISITS) => {
                Err(OperateError::Loop)
            }
            _ => Ok(()),
        }
    }

    /// Whether a step changed the page from `start`. It is an error if it had to, and did not.
    async fn did_something(
        &self,
        step: &Step,
        start: &PageState,
        may_do_nothing: bool,
    ) -> Result<bool, OperateError> {
        // A field may hold its text already, and a list its choice.
        let needs_effect = !matches!(step.action, Action::Type(_) | Action::Choose(_) | Action::Wait(_));
        let time = if may_do_nothing { 2 * BRIEFLY } else { STILL };
        if needs_effect && !self.browser.changes_from(start, time).await? {
            return if may_do_nothing {
                Ok(false)
            } else {
                Err(OperateError::NoEffect(step.description.clone()))
            };
        }
        // Where typing has filtered a list already, Enter shows nothing more.
        let is_idle =
            may_do_nothing && step.target.is_none() && self.browser.settled().await?.text == start.text;
        Ok(!is_idle)
    }

    async fn aim(
        &self,
        control: &Control,
        view: &View,
    ) -> Result<Option<(Value, Target, Aim)>, OperateError> {
        let aimed = async {
            let Some((element, target)) = view.resolve(self.operation, self.browser, control).await? else {
                return Ok(None);
            };
            let aim = match control.place {
                Place::Screen(_) => Some(Aim { rect: control.rect, scrolled: false }),
                _ => self.browser.call("aim", json!([element])).await?,
            };
            Ok::<_, crate::engine::Fault>(aim.map(|aim| (element, target, aim)))
        };
        aimed.await.or_else(|fault| if fault.is_missing_element() { Ok(None) } else { Err(fault.into()) })
    }
}

fn listed<'a>(controls: impl Iterator<Item = &'a Control>) -> Vec<String> {
    controls.take(MOST_LISTED).map(Control::in_full).collect()
}
