//! Look, decide, act, until the goal is reached.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::browser::{Browser, PATIENCE, Pulse, is_too_early};
use super::control::{Control, Kind, Place, quoted};
use super::look::View;
use super::read::{Move, Reader, Ruling, Seen};
use super::step::{Action, Check, DecidedBy, Step, Target};
use super::{OperateError, Operation, Record, checks};

/// A page that has not changed for this long is not about to.
const STILL: Duration = Duration::from_secs(4);
/// Where something else can be tried, it is given less time.
const BRIEFLY: Duration = Duration::from_secs(1);
/// Coming to one state of the page more often than this is a loop.
const MOST_VISITS: usize = 3;
/// The most controls that an error lists.
const MOST_LISTED: usize = 30;

pub(super) struct Explorer<'a> {
    operation: &'a Operation,
    browser: &'a Browser,
    record: &'a mut Record,
    reader: Reader,
    steps: Vec<Step>,
    /// The view before the last of `steps`, and the control of that step.
    before: Option<(View, Option<Control>)>,
    /// What is to be typed into the browser's own dialog.
    reply: Option<String>,
    visits: HashMap<Pulse, usize>,
    /// When the latest step was taken.
    progressed: Instant,
}

impl<'a> Explorer<'a> {
    pub fn new(operation: &'a Operation, browser: &'a Browser, record: &'a mut Record) -> Self {
        let (steps, before, reply, visits) = Default::default();
        let (reader, progressed) = (Reader::new(operation.goal.clone()), Instant::now());
        Self { operation, browser, record, reader, steps, before, reply, visits, progressed }
    }

    /// Gives the steps, and the check for `--until`.
    pub async fn run(mut self) -> Result<(Vec<Step>, Option<Check>), OperateError> {
        loop {
            match self.advance().await {
                Ok(Some(until)) => return Ok((self.steps, until)),
                // The page moved on under a command.
                Err(OperateError::Driver(fault)) if self.is_patient() && is_too_early(&fault) => {}
                other => drop(other?),
            }
        }
    }

    fn is_patient(&self) -> bool {
        self.progressed.elapsed() < PATIENCE
    }

    async fn may_change(&self, view: &View, time: Duration) -> Result<bool, OperateError> {
        Ok(self.is_patient() && self.browser.changes_from(&view.pulse, time).await?)
    }

    /// Looks at the page, and notes what the latest step has changed.
    async fn look(&mut self) -> Result<View, OperateError> {
        let Self { operation, browser, .. } = *self;
        let mut view = View::of(operation, browser, browser.settled(async || {}).await?).await?;
        let address = view.documents.first().and_then(|top| top.capture.address.as_deref());
        if browser.wire().get::<Vec<Value>>("window/handles").await?.len() > 1
            || address.is_some_and(|it| operation.is_elsewhere(it))
        {
            let step = self.steps.last().map(|step| format!("the step '{}'", step.description));
            return Err(OperateError::Leaves(step.unwrap_or("the page itself".into())));
        }
        if let (Some((before, control)), Some(step)) = (&self.before, self.steps.last_mut()) {
            view.compare_with(before);
            if !view.documents.is_empty() {
                step.changes =
                    checks::changes(operation, browser, (before, &view), step, control.as_ref()).await?;
            }
        }
        self.record.see(operation, &view);
        Ok(view)
    }

    /// Takes one step, or waits for the page to change. At the end, it gives the check for `--until`.
    async fn advance(&mut self) -> Result<Option<Option<Check>>, OperateError> {
        let (operation, browser, view) = (self.operation, self.browser, self.look().await?);
        let showing = async |text| checks::showing(operation, browser, &view, text).await;
        let until = if let Some(text) = &operation.request.until { Some(showing(text).await?) } else { None };
        self.reader.until = until.as_ref().map(Option::is_none);
        let controls = view.controls.clone();
        let seen = Seen::new(&controls);
        let (ruling, clause) = (self.reader.rule(&seen), self.reader.clause().to_owned());
        let choices = |is_wanted: fn(Kind) -> bool| listed(controls.iter().filter(|one| is_wanted(one.kind)));
        let no_match = |remedy| OperateError::NoMatch {
            clause: clause.clone(),
            remedy,
            choices: choices(|kind| kind != Kind::Text),
        };
        let failure = match ruling {
            Ruling::Do(one) => return self.take(one, None, view).await.map(|()| None),
            Ruling::Wait(text) => match checks::showing(operation, browser, &view, &text).await? {
                Some(check) => {
                    self.reader.next_clause();
                    return self.take(Move::waiting(check), None, view).await.map(|()| None);
                }
                None if self.may_change(&view, PATIENCE).await? => return Ok(None),
                None => return Err(OperateError::NotShown(text)),
            },
            Ruling::Done if view.documents.is_empty() => {
                return Err(OperateError::Dialog(quoted(controls[0].name())));
            }
            Ruling::Done if !matches!(until, Some(None)) => return self.finish(&view, until.flatten()).await,
            Ruling::NoMatch(Some(_)) if self.may_change(&view, BRIEFLY).await? => return Ok(None),
            Ruling::NoMatch(Some(way)) => return self.take(way, None, view).await.map(|()| None),
            _ if self
                .may_change(&view, if operation.model.is_some() { 2 * BRIEFLY } else { STILL })
                .await? =>
            {
                return Ok(None);
            }
            Ruling::NotSignedIn => return Err(OperateError::NotSignedIn),
            Ruling::Unsure => {
                return Err(OperateError::Unsure { clause, choices: choices(Kind::takes_text) });
            }
            Ruling::Ambiguous(controls) => {
                return Err(OperateError::Ambiguous { clause, choices: listed(controls.into_iter()) });
            }
            Ruling::Done => OperateError::NotShown(operation.request.until.clone().unwrap_or_default()),
            Ruling::NoMatch(None) => no_match(match (&operation.model, &until) {
                (None, _) => "Use one of the labels below, or name a [model] in locum.toml",
                (_, None) => "The model was not sure either. Use one of the labels below, or give --until",
                _ => "The model was not sure either. Use one of the labels below",
            }),
        };
        let (one, by) = self.ask_the_model(&clause, &seen).await?.ok_or(failure)?;
        self.take(one, Some(by), view).await.map(|()| None)
    }

    async fn finish(&self, view: &View, until: Option<Check>) -> Result<Option<Option<Check>>, OperateError> {
        let (Some((before, _)), Some(step)) = (&self.before, self.steps.last()) else {
            return Err(OperateError::NothingToAssert("there was no step to take"));
        };
        // That a field holds what was typed says nothing of words that only a model has read.
        if until.is_none()
            && matches!((&step.action, &step.decided_by), (Action::Type(_), DecidedBy::Model(_)))
        {
            return Err(OperateError::NothingToAssert(
                "the model only typed a text, and there is no --until",
            ));
        }
        // With no word from the user on how it ends, the page gets time to have its own.
        if until.is_none()
            && self.may_change(view, if step.changes.is_empty() { STILL } else { BRIEFLY }).await?
        {
            return Ok(None);
        }
        match checks::complaint(before, view).filter(|_| until.is_none()) {
            Some(complaint) => Err(OperateError::Rejected(quoted(&complaint))),
            None => Ok(Some(until)),
        }
    }

    /// The step that a model reads in the clause. It must pick it from the list in both orders, since a small one that
    /// has not understood leans to a place in the list.
    async fn ask_the_model<'v>(
        &mut self,
        clause: &str,
        seen: &Seen<'v>,
    ) -> Result<Option<(Move<'v>, DecidedBy)>, OperateError> {
        let (request, mut offers) = (&self.operation.request, self.reader.offers(seen));
        let Some(model) = self.operation.model.as_ref().filter(|_| !offers.is_empty()) else {
            return Ok(None);
        };
        let done: String = self.steps.iter().map(|step| format!("\n- {}", step.description)).collect();
        let until = request.until.iter().map(|text| format!("\nIt is reached when the page shows: {text}"));
        let question = format!(
            "A tester is using a web page.\nGoal: {}{}\nDone so far:{}\nWhich action comes next, to do this: {clause}",
            request.goal,
            until.collect::<String>(),
            if done.is_empty() { " nothing" } else { &done }
        );
        let mut first = None;
        loop {
            if self.record.dollars() >= request.most_dollars {
                return Err(OperateError::Limit(format!("${}", request.most_dollars), "--max-cost"));
            }
            let (picked, usage) =
                model.pick(&question, &Vec::from_iter(offers.iter().map(|offer| &*offer.0))).await?;
            self.record.calls.push(usage.clone());
            let Some((description, one)) = picked.and_then(|at| offers.get(at)).cloned() else {
                return Ok(None);
            };
            match first.replace(description.clone()) {
                None => offers.reverse(),
                Some(first) => return Ok((first == description).then_some((one, DecidedBy::Model(usage)))),
            }
        }
    }

    /// Acts, unless the page has changed since the view. A step that may do nothing, and does, is left out of the test.
    async fn take(&mut self, one: Move<'_>, by: Option<DecidedBy>, view: View) -> Result<(), OperateError> {
        let (operation, browser, control) = (self.operation, self.browser, one.control);
        let action = match (&one.action, control.filter(|it| it.is_browsers())) {
            (Some(Action::Type(text)), Some(_)) => {
                self.reply = Some(text.clone());
                None
            }
            (Some(_), Some(button)) if button.label == "OK" => Some(Action::Accept(self.reply.take())),
            (Some(_), Some(_)) => Some(Action::Dismiss),
            (action, _) => action.clone(),
        };
        let Some(action) = action else {
            self.reader.made(&one);
            return Ok(());
        };
        self.check_allowed(&one, &view)?;
        let name = control.map(Control::to_string).unwrap_or_default();
        let target = match control.map(|control| (&control.place, &control.label)) {
            Some((&Place::Node(document, node), label)) => {
                match view.documents[document].target(operation, browser, node, label).await? {
                    None if self.is_patient() => return Ok(()),
                    found => Some(found.ok_or_else(|| OperateError::Covered(name.clone()))?.0),
                }
            }
            Some((Place::Screen(locator), _)) => {
                Some(Target { locator: locator.clone(), role: None, frames: Vec::new() })
            }
            _ => None,
        };
        match browser.act(&operation.variables, &action, target.as_ref()).await {
            Err(fault) if is_too_early(&fault) && !self.is_patient() => {
                return Err(OperateError::Covered(name));
            }
            done => done?,
        }
        *self.visits.entry(view.pulse.clone()).or_default() += 1;
        let (description, decided_by) = (action.described(&name), by.unwrap_or(DecidedBy::Rule(one.rule)));
        let step = Step { action, target, description, decided_by, changes: Vec::new() };
        self.record.add(&step, control.map(|control| control.rect));
        self.reader.made(&one);
        self.progressed = Instant::now();

        // A field may hold its text already, and a list its choice.
        let is_optional = one.may_do_nothing || one.rule == "model";
        let needs_effect = matches!(step.action, Action::Click | Action::Press(_) | Action::Scroll);
        if needs_effect
            && !browser.changes_from(&view.pulse, if is_optional { 2 * BRIEFLY } else { STILL }).await?
        {
            self.record.leave_out(0);
            return if is_optional { Ok(()) } else { Err(OperateError::NoEffect(step.description)) };
        }
        // Where typing has filtered a list already, Enter shows nothing more.
        let is_idle = one.rule == "Enter"
            && View::of(operation, browser, browser.settled(async || {}).await?).await?.reads_as(&view);
        let looks = |step: &Step| matches!(step.decided_by, DecidedBy::Rule("behind a tab"));
        if self.steps.pop_if(|last| one.rule == "back out" || (looks(&step) && looks(last))).is_some() {
            self.record.leave_out(1);
        }
        if is_idle || one.rule == "back out" {
            self.record.leave_out(0);
            self.before.take_if(|_| !is_idle);
            return Ok(());
        }
        if !step.action.follows_on() || self.before.is_none() {
            self.before = Some((view, control.cloned()));
        }
        self.steps.push(step);
        Ok(())
    }

    /// Refuses a step that is past a limit, leaves the origin, looks destructive or goes round in a loop.
    fn check_allowed(&self, one: &Move<'_>, view: &View) -> Result<(), OperateError> {
        let most_steps = self.operation.request.most_steps;
        if self.record.steps.len() >= most_steps {
            return Err(OperateError::Limit(crate::text::counted(most_steps, "step"), "--max-steps"));
        }
        // Enter sends the form of the field that has the focus.
        let focused = view
            .controls
            .iter()
            .find(|it| it.is_focused && one.action == Some(Action::Press(super::step::Key::Enter)));
        let sent_by =
            focused.and_then(|field| view.controls.iter().find(|it| it.submits && it.form == field.form));
        match one.control.or(sent_by) {
            Some(control) if control.leaves => Err(OperateError::Leaves(control.to_string())),
            Some(control) if control.is_destructive && !one.is_asked_for => {
                Err(OperateError::Destructive(control.to_string()))
            }
            _ if self.visits.get(&view.pulse).is_some_and(|&visits| visits >= MOST_VISITS)
                && view.pulse != Pulse::Moving =>
            {
                Err(OperateError::Loop)
            }
            _ => Ok(()),
        }
    }
}

fn listed<'a>(controls: impl Iterator<Item = &'a Control>) -> Vec<String> {
    controls.filter(|one| !one.name().is_empty()).take(MOST_LISTED).map(Control::in_full).collect()
}
