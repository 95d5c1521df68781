//! What happened in a run: one line of JSON for each event, in one file for each writer.

pub(crate) mod guess;
pub(crate) mod results;
pub(crate) mod runs;
pub(crate) mod saved;
pub(crate) mod stacks;
mod status;
mod stored_settings;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use locum_strategies::decision::{Outcome, Proposal, Rule, Strategy};
use locum_strategies::locator::Locator;
use serde::{Deserialize, Serialize};

pub(crate) use status::{Offer, Status};

use super::event::Caller;
use crate::Error;
use crate::files::{self, Versioned};
use locum_strategies::key::Key;

/// One line of a journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JournalEntry {
    /// Milliseconds since 1970.
    pub at: u64,
    pub key: Key,
    /// The test's name, where it has one.
    pub test: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<Caller>,
    pub event: Event,
}

/// What happened to a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The driver matched it. Written once for each browser, and again after a provisional finding.
    Matched,
    /// It missed, and there was no baseline to heal from. Written once for each browser.
    NoBaseline,
    /// It missed, and its baseline says that it is optional. Written once for each browser.
    Absent,
    /// The test asserted that it is absent, and it has not matched on this page. Written once for each test.
    AssertedAbsent,
    /// The chain ran. A heal is written each time, and a refusal once for each browser, rule and proposal.
    Decided(Box<Finding>),
    /// It missed, and this fault kept the chain from running. Written once for each test.
    Undecided(String),
    /// It was the last find of its test, and got no element.
    EndedOnMiss,
    /// After a heal, the driver matched another element in the same document.
    Suspect,
    /// A step on its healed element plainly did something else, and its test was failed for this reason.
    Misled(String),
    /// In a repair, its proposals could write what locum cannot see, and so were not tried.
    Unguarded,
    /// In a repair, the test was given a guess. Written again as its steps tell more.
    Guessed(Box<guess::Guess>),
    /// A repair confirmed a guess. It is this refusal's or drift's suggestion.
    #[serde(rename = "borne_out")]
    Confirmed(Box<Finding>),
}

/// What a decision means to a person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub outcome: Outcome,
    /// The link at which the gate was satisfied.
    pub strategy: Option<Strategy>,
    pub confidence: f32,
    /// How alike its proposal is to the recorded element, from 0 to 1. It is 0 with none, and before format 3.
    #[serde(default)]
    pub likeness: f32,
    pub rule: Rule,
    pub reason: String,
    /// A locator that found the chosen elements on the live page.
    pub suggestion: Option<Locator>,
    /// For a refusal, the candidate that a person would probably choose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposal: Option<ProposedLocator>,
    /// The next most plausible.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runners_up: Vec<ProposedLocator>,
    /// What changed, as phrases.
    pub changes: Vec<String>,
    /// The name of its [saved case](saved), unless the bound on disk was reached.
    pub case: Option<String>,
    /// In a repair, the model that put the guess first among the proposals.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ordered_by: Option<crate::language_model::Usage>,
    /// Whether the mode was strict, so that the test was not given a heal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_strict: bool,
}

impl Finding {
    pub fn status(&self) -> Status {
        let status =
            Status::of(self.outcome, if self.proposal.is_some() { Offer::Proposal } else { Offer::Nothing });
        if self.is_strict { status.in_strict_mode() } else { status }
    }

    /// Whether it is a refusal with a better proposal than `other`, as when a menu closed while a wait went on polling.
    pub fn proposes_better_than(&self, other: &Self) -> bool {
        self.outcome.is_refusal() && self.likeness > other.likeness
    }

    /// Whether the element that one of its locators finds has the recorded label or key.
    pub fn keeps_name(&self, locator: &Locator) -> bool {
        // After a drift, a link is named only if the recorded element was proved to be elsewhere.
        self.proposal_of(locator).map_or(self.strategy.is_some(), |proposal| proposal.keeps_name)
    }

    /// Its proposal, and then the runners-up.
    pub fn proposals(&self) -> impl Iterator<Item = &ProposedLocator> {
        self.proposal.iter().chain(&self.runners_up)
    }

    /// What was observed of the candidate that this locator was proposed for.
    pub fn proposal_of(&self, locator: &Locator) -> Option<&Proposal> {
        self.proposals().find(|one| one.locator == *locator).map(|one| &one.proposal)
    }

    /// Whether a later match, in view, shows that there was nothing to tell.
    pub fn is_provisional(&self) -> bool {
        self.rule == Rule::Worked || (self.outcome, self.rule) == (Outcome::Drifted, Rule::State)
    }
}

/// A candidate that was not proved, with a locator that matched it alone on the live page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProposedLocator {
    #[serde(flatten)]
    pub locator: Locator,
    #[serde(flatten)]
    pub proposal: Proposal,
}

impl ProposedLocator {
    /// What speaks for it, as a clause.
    pub fn support(&self) -> String {
        match self.proposal.agreed.as_slice() {
            [] => "it is the most alike".to_owned(),
            agreed => format!("it has {}", agreed.join(", ")),
        }
    }

    /// What it is, what speaks for it, and what does not.
    pub fn grounds(&self) -> String {
        let against: Vec<&str> = self.proposal.unproved.iter().map(|veto| veto.reason.as_str()).collect();
        format!("{}; {}; but {}", self.proposal.summary, self.support(), against.join(", and "))
    }
}

/// How a journal's name ends. Those of format 1 have the extension alone, and may be empty.
const ENDING: &str = ".v2.jsonl";

/// One writer's file in a run.
pub(crate) struct Journal {
    path: PathBuf,
    file: Mutex<File>,
}

impl Journal {
    /// Starts a file in a run's folder. Its name begins with the time, which orders the runs.
    pub fn start(run: &Path) -> Result<Self, Error> {
        let create = || {
            std::fs::create_dir_all(run)?;
            let mut builder = tempfile::Builder::new();
            let prefix = format!("{}-", now());
            let mut file =
                builder.prefix(&prefix).suffix(ENDING).make_in(run, |path| File::create_new(path))?;
            // JSON allows it, and it tells a journal with nothing to say from one that was lost.
            file.write_all(b" ")?;
            file.keep().map_err(|error| error.error)
        };
        let (file, path) = create().map_err(Error::file(run))?;
        Ok(Self { path, file: Mutex::new(file) })
    }

    /// Appends one entry in one write.
    pub fn write(
        &self,
        key: &Key,
        test: Option<&str>,
        caller: Option<&Caller>,
        event: Event,
    ) -> Result<(), Error> {
        let entry = JournalEntry {
            at: now(),
            key: key.clone(),
            test: test.map(str::to_owned),
            caller: caller.cloned(),
            event,
        };
        let line = serde_json::to_string(&Versioned::new(entry))
            .map_err(|error| Error::damaged(&self.path, error))?;
        let mut file = self.file.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        file.write_all((line + "\n").as_bytes()).map_err(Error::file(&self.path))
    }
}

/// Every entry in a run's folder. A last line that is still being written is left out.
pub(crate) fn read(run: &Path) -> impl Iterator<Item = Result<JournalEntry, Error>> + use<> {
    journals(run).flat_map(|path| {
        let mut reader = File::open(&path).map(BufReader::new).map_err(Some);
        std::iter::from_fn(move || {
            let mut line = Vec::new();
            match reader
                .as_mut()
                .map_err(Option::take)
                .and_then(|file| file.read_until(b'\n', &mut line).map_err(Some))
            {
                Ok(_) => line.ends_with(b"\n").then(|| files::parse(&String::from_utf8_lossy(&line), &path)),
                Err(error) => {
                    reader = Err(None);
                    error.map(|error| Err(Error::file(&path)(error)))
                }
            }
        })
    })
}

/// A journal of a run's folder that has lost all its content, if there is one.
pub(crate) fn emptied(run: &Path) -> Option<PathBuf> {
    journals(run).find(|path| {
        path.to_string_lossy().ends_with(ENDING) && path.metadata().is_ok_and(|file| file.len() == 0)
    })
}

fn journals(run: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::list(run).into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "jsonl"))
}

/// Milliseconds since 1970.
pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}
