//! What a test's steps did with an element while recording, and whether a later step does the same.

mod request;
mod shown;
mod step;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use request::{Request, RequestKind};
pub use shown::Shown;
pub(crate) use shown::fingerprint;
pub use step::Step;

use self::step::Agreement;
use crate::is_default;
use crate::page::scene::{REDACTED, Secrets};

/// The most steps, and the most answers, that one locator keeps.
const MOST_STEPS: usize = 12;
const MOST_ANSWERS: usize = 24;

/// What came of one locator's element, in all the tests that were recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// What followed when it, or something in it, was operated.
    #[serde(skip_serializing_if = "is_default")]
    did: Vec<Step>,
    /// The steps that a test waited for by it. For a field, the steps that followed the typing.
    #[serde(skip_serializing_if = "is_default")]
    around: Vec<Step>,
    /// The names under which requests carried what was typed into it.
    #[serde(skip_serializing_if = "is_default")]
    sent_as: BTreeSet<String>,
    /// A fingerprint of each thing that was read from it.
    #[serde(skip_serializing_if = "is_default")]
    said: BTreeSet<String>,
}

/// One thing that came of an element.
#[derive(Clone, Debug, PartialEq)]
pub enum Observation {
    /// It was clicked, and this followed.
    Clicked(Step),
    /// It was typed into, and this followed at once.
    Typed(Step),
    /// This was the first step to do anything after it was filled in.
    Followed(Step),
    /// The test looked for it after this step.
    Awaited(Step),
    /// A request carried what was typed into it, under this name.
    SentAs(String),
    /// A read answered this, once it was masked.
    Said(String),
    /// The test counted this many.
    Counted(usize),
}

/// What an observation says of a guess.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bearing {
    /// Nothing. Of several bearings, the last in this list counts.
    #[default]
    Nothing,
    /// It agrees, as it might with another element too.
    Slight(String),
    /// It differs, as it may while the page is still at work.
    Unlike(String),
    /// It did or said what it did before.
    Same(String),
    /// It did something else.
    Other(String),
}

/// What is known of a guess, besides what it did.
#[derive(Clone, Copy)]
pub struct Standing<'a> {
    /// Whether it has the recorded label, key or contents.
    pub keeps_name: bool,
    /// Whether the locator may be asking for a state that it is not in.
    pub may_lack_state: bool,
    /// Whether it plainly asks for one.
    pub asks_for_state: bool,
    /// The writes that several controls make, and that so tell nothing of one.
    pub shared: &'a BTreeSet<String>,
}

/// What a baseline knows of the element that is observed.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    /// Whether this run is the first to record it. Data is kept only then, so that other rows change no file.
    pub is_new: bool,
    pub shows_data: bool,
    pub is_field: bool,
    pub is_only_found: bool,
}

fn counted(count: usize) -> String {
    format!("{count} found")
}

fn add(steps: &mut Vec<Step>, step: Step) {
    let is_known = |known: &Step| {
        let agrees = known.agreement(&step, &BTreeSet::new()).is_some();
        step.writes().all(|write| known.writes().any(|other| other == write))
            && if step.is_empty() { known.is_empty() } else { agrees }
    };
    if steps.len() < MOST_STEPS && !steps.iter().any(is_known) {
        steps.push(step.abridged());
    }
}

impl Trace {
    /// Adds an observation that is not known yet.
    pub(crate) fn learn(&mut self, observation: Observation, subject: Subject) {
        let mut say = |answer: String, is_data: bool| {
            if self.said.len() < MOST_ANSWERS && (subject.is_new || !is_data || self.said.is_empty()) {
                self.said.insert(answer);
            }
        };
        match observation {
            Observation::Said(answer) if !answer.trim().is_empty() => {
                say(fingerprint(&answer), subject.shows_data || !answer.contains(char::is_alphabetic));
            }
            Observation::Counted(count) => say(counted(count), true),
            Observation::Clicked(step) | Observation::Typed(step) => add(&mut self.did, step),
            Observation::Followed(step) if subject.is_field => add(&mut self.around, step),
            Observation::Awaited(step) if subject.is_only_found => add(&mut self.around, step),
            Observation::SentAs(name) if self.sent_as.len() < MOST_ANSWERS => drop(self.sent_as.insert(name)),
            _ => {}
        }
    }

    /// Whether nothing was recorded, as in a baseline of an earlier format.
    pub fn is_empty(&self) -> bool {
        is_default(self)
    }

    /// What followed when its element was operated.
    pub fn steps(&self) -> &[Step] {
        &self.did
    }

    /// Whether one of its reads answered this.
    pub(crate) fn has_said(&self, text: &str) -> bool {
        self.said.contains(&fingerprint(text))
    }

    /// Whether recording saw all that its steps sent, so that any other write can be held back.
    pub fn knows_its_writes(&self, shared: &BTreeSet<String>) -> bool {
        let is_plain =
            |step: &Step| step.sees_requests() && step.writes().all(|it| request::is_distinct(it, shared));
        !self.did.is_empty() && self.did.iter().all(is_plain)
    }

    /// Whether one of its steps sent a request of this name.
    pub fn has_sent(&self, name: &str) -> bool {
        // A masked part of an address stands for any.
        let fits = |known: &str| match known.split_once(REDACTED).zip(known.rsplit_once(REDACTED)) {
            Some(((start, _), (_, end))) => name.starts_with(start) && name.ends_with(end),
            None => known == name,
        };
        self.did.iter().flat_map(Step::requests).any(fits)
    }

    /// What an observation says of a guess at this locator's element.
    pub fn bearing(&self, observation: &Observation, standing: Standing<'_>) -> Bearing {
        let best = |steps: &[Step], now: &Step| {
            steps.iter().filter_map(|it| it.agreement(now, standing.shared)).max()
        };
        let slight =
            |what: String| if standing.keeps_name { Bearing::Same(what) } else { Bearing::Slight(what) };
        let looked = |bearing: Bearing| match bearing {
            // The same words in another state would pass a test that is about the state.
            Bearing::Same(what) if standing.may_lack_state => Bearing::Slight(what),
            bearing => bearing,
        };
        match observation {
            Observation::Clicked(now) | Observation::Typed(now) => match best(&self.did, now) {
                Some(Agreement::Plain(what)) => Bearing::Same(what),
                Some(Agreement::Slight(what)) => slight(what),
                None => self.mismatch(now, matches!(observation, Observation::Typed(_))),
            },
            Observation::Followed(now) => best(&self.around, now)
                .map_or(Bearing::Nothing, |it| slight(format!("was followed by a step that {}", it.what()))),
            Observation::Awaited(now) if self.did.is_empty() && self.said.is_empty() => {
                best(&self.around, now).map_or(Bearing::Nothing, |it| {
                    looked(slight(format!("came after a step that {}", it.what())))
                })
            }
            Observation::SentAs(name) if self.sent_as.contains(name) => {
                Bearing::Same(format!("sent what was typed as `{name}`"))
            }
            Observation::SentAs(name) if !self.sent_as.is_empty() => {
                Bearing::Unlike(format!("sent what was typed as `{name}`, which is another name"))
            }
            Observation::Said(answer) if answer.trim().is_empty() || self.said.is_empty() => Bearing::Nothing,
            Observation::Said(answer) if self.has_said(answer) => {
                let is_common =
                    answer.trim().chars().count() < 3 || ["true", "false"].contains(&answer.as_str());
                let what = "gave the recorded answer".to_owned();
                match () {
                    () if is_common => looked(slight(what)),
                    () if standing.asks_for_state => Bearing::Slight(what),
                    () => Bearing::Same(what),
                }
            }
            Observation::Said(_) if self.said.len() < MOST_ANSWERS => {
                Bearing::Unlike("gave the test another text or value than before".to_owned())
            }
            Observation::Counted(count) if self.said.contains(&counted(*count)) => {
                looked(slight("found as many elements as before".to_owned()))
            }
            _ => Bearing::Nothing,
        }
    }

    /// What it means that a step is like none of the recorded ones.
    fn mismatch(&self, now: &Step, is_typing: bool) -> Bearing {
        let is_explained =
            self.did.len() >= MOST_STEPS || (now.is_empty() && self.did.iter().any(Step::is_empty));
        let Some(then) = self.did.iter().find(|step| !step.is_empty()).filter(|_| !is_explained) else {
            return Bearing::Nothing;
        };
        let what = format!("{now}; while recording it {then}");
        if is_typing { Bearing::Unlike(what) } else { Bearing::Other(what) }
    }

    /// Why a healed step plainly did something else. `shown` is the page after it.
    pub fn contradiction(&self, now: &Step, shown: &Shown) -> Option<String> {
        let then = self.did.first().filter(|_| self.did.len() < MOST_STEPS)?;
        let is_other = self.did.iter().all(|step| step.is_contradicted_by(now, shown));
        is_other.then(|| format!("{now}; while recording it {then}"))
    }

    /// Drops the steps that a test waited for, once it is known to do more with the element.
    pub(crate) fn forget_waits(&mut self) {
        self.around.clear();
    }

    /// Masks what was recorded before it was known to be secret.
    pub fn redact(&mut self, secrets: &Secrets) {
        self.did.iter_mut().chain(&mut self.around).for_each(|step| step.redact(secrets));
    }
}
