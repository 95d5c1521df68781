//! A person's verdicts on heals: what they do to baselines, and how they are kept as labels.

mod baseline;
mod pointing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use locum_strategies::decision::{Outcome, Rule};
use locum_strategies::digest;
use locum_strategies::locator::{Locator, playwright};
use serde::{Deserialize, Serialize};

pub(crate) use baseline::live_variant;
pub(crate) use pointing::choices;

use crate::Error;
use crate::engine::journal::saved::SavedCase;
use crate::engine::store::Store;
use crate::files::{self, Versioned};
use crate::mend::signals::Verdict;
use crate::mend::signals::{DecidedBy, RunError, Signal};

/// Why a verdict could not be given.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReviewError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Stored(#[from] Error),
    #[error(
        "signal {0} has no proposal; if its element is on the page, name it with `locum accept {0} --use LOCATOR`"
    )]
    Refusal(String),
    #[error("signal {0} is a drift, which made no heal; `locum fix {0}` points the test at its old element")]
    DriftRejected(String),
    #[error("signal {0} has no candidate {1}; `locum review` numbers those that it has")]
    NoSuchCandidate(String, usize),
    #[error("signal {0} has another saved page than the one that was pointed at; make the report again")]
    OtherPage(String),
    #[error(
        "no locator finds only what was pointed at for signal {0}; give one with `locum accept {0} --use LOCATOR`"
    )]
    NoLocator(String),
}

/// A heal that a person judged. The verdict is on the elements in `saved.decision.nodes`.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub verdict: Verdict,
    pub saved: SavedCase,
}

/// The file of one verdict. Its saved case has the same name.
#[derive(Serialize, Deserialize)]
struct StoredVerdict {
    verdict: Verdict,
    outcome: Outcome,
    /// For a refusal, the proposal that was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    candidate: Option<Locator>,
    /// Where the person pointed at the candidate: the name of the saved case, and its elements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pointed: Option<(String, Vec<usize>)>,
}

/// Verdicts outlive the runs that they were given on.
fn folder(dir: &Path) -> PathBuf {
    dir.join("reviews")
}

/// A later heal of the same key to another element is another review.
fn name(signal: &Signal) -> String {
    let locator =
        signal.proposal.as_ref().map(|proposed| &proposed.locator).or(signal.first_suggestion.as_ref());
    let element = locator.map_or_else(|| signal.changes.join(";"), ToString::to_string);
    format!("{}-{}", signal.id, &digest(&[&signal.outcome.to_string(), &element])[..8])
}

fn path(dir: &Path, signal: &Signal) -> PathBuf {
    folder(dir).join(name(signal) + ".json")
}

/// The proposal with this number, from 1. With no number, the one that was confirmed, or else the first.
fn candidate(signal: &Signal, number: Option<usize>) -> Result<Option<&Locator>, ReviewError> {
    let mut locators = signal.proposals().map(|proposed| &proposed.locator);
    let Some(number) = number else {
        let confirmed = signal.suggestion.as_ref().filter(|_| signal.pointed.is_none());
        return Ok(locators.next().map(|first| confirmed.unwrap_or(first)));
    };
    let numbered = number.checked_sub(1).and_then(|index| locators.nth(index));
    numbered.map(Some).ok_or_else(|| ReviewError::NoSuchCandidate(signal.id.clone(), number))
}

/// Whether this verdict can be given on this signal, or on its proposal with this number.
pub(crate) fn check(signal: &Signal, verdict: Verdict, number: Option<usize>) -> Result<(), ReviewError> {
    if candidate(signal, number)?.is_some() {
        return Ok(());
    }
    match (signal.outcome, verdict) {
        (Outcome::Healed, _) | (Outcome::Drifted, Verdict::Accepted) => Ok(()),
        (Outcome::Drifted, Verdict::Rejected) => Err(ReviewError::DriftRejected(signal.id.clone())),
        _ => Err(ReviewError::Refusal(signal.id.clone())),
    }
}

/// Applies a verdict to the signal's baseline in locum's folder `dir`, and keeps it. It undoes an earlier one.
pub(crate) fn judge(
    dir: &Path,
    signal: &Signal,
    verdict: Verdict,
    number: Option<usize>,
) -> Result<(), ReviewError> {
    check(signal, verdict, number)?;
    let candidate = candidate(signal, number)?.cloned();
    let saved = signal.saved_choosing(candidate.as_ref())?;
    keep(dir, signal, saved, StoredVerdict { verdict, outcome: signal.outcome, candidate, pointed: None })
}

fn keep(dir: &Path, signal: &Signal, saved: SavedCase, stored: StoredVerdict) -> Result<(), ReviewError> {
    Store::new(dir).update(&signal.key, |known| {
        baseline::apply(known, &saved, stored.verdict);
        // A later verdict takes the place of a locator that was named.
        known.replacement.take_if(|_| stored.pointed.is_none() && signal.rule != Rule::Named);
    })?;
    saved.write(&folder(dir), &name(signal))?;
    let path = path(dir, signal);
    let json = serde_json::to_vec(&Versioned::new(stored)).map_err(|error| Error::damaged(&path, error))?;
    Ok(files::write(&path, &json)?)
}

/// Rejects all that a signal offers, which may be nothing.
pub(crate) fn reject_all(dir: &Path, signal: &Signal) -> Result<(), ReviewError> {
    match signal.proposals().count() {
        0 if signal.outcome.is_refusal() => {
            let (verdict, outcome) = (Verdict::Rejected, signal.outcome);
            keep(
                dir,
                signal,
                signal.saved()?,
                StoredVerdict { verdict, outcome, candidate: None, pointed: None },
            )
        }
        0 => judge(dir, signal, Verdict::Rejected, None),
        all => (1..=all).rev().try_for_each(|number| judge(dir, signal, Verdict::Rejected, Some(number))),
    }
}

/// Accepts an element of the signal's saved page, which has the name `page`, and gives its locator.
pub(crate) fn point_at(dir: &Path, signal: &Signal, page: &str, node: usize) -> Result<Locator, ReviewError> {
    let mut saved = signal.saved()?;
    if signal.case.as_ref().is_none_or(|(_, name)| name != page) {
        return Err(ReviewError::OtherPage(signal.id.clone()));
    } else if signal.outcome == Outcome::Drifted {
        return Err(ReviewError::DriftRejected(signal.id.clone()));
    }
    let nodes = pointing::chosen_with(&saved, node);
    let locator =
        pointing::locator_of(&saved, &nodes).ok_or_else(|| ReviewError::NoLocator(signal.id.clone()))?;
    if saved.decision.nodes != nodes {
        point(dir, signal, &locator)?;
    }
    saved.decision.nodes.clone_from(&nodes);
    let (candidate, pointed) = (Some(locator.clone()), Some((page.to_owned(), nodes)));
    keep(
        dir,
        signal,
        saved,
        StoredVerdict { verdict: Verdict::Accepted, outcome: signal.outcome, candidate, pointed },
    )?;
    Ok(locator)
}

/// Has a signal's key use a person's own locator from now on. A heal that it had is rejected.
pub(crate) fn point(dir: &Path, signal: &Signal, locator: &Locator) -> Result<(), ReviewError> {
    let locator = &if signal.key.locator.using == playwright::USING {
        playwright::adopted(locator)
    } else {
        locator.clone()
    };
    if signal.outcome == Outcome::Healed
        && signal.rule != Rule::Named
        && signal.suggestion.as_ref() != Some(locator)
    {
        judge(dir, signal, Verdict::Rejected, None)?;
    }
    Ok(Store::new(dir).update(&signal.key, |baseline| baseline.replacement = Some(locator.clone()))?)
}

/// The proposal that was last accepted for each key, by its id.
pub(crate) fn accepted_proposals(dir: &Path) -> BTreeMap<String, Locator> {
    let mut paths = files::list(&folder(dir));
    paths.sort_by_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    let accepted = |path: PathBuf| {
        let (id, _) = path.file_name()?.to_str()?.strip_suffix(".json")?.split_once('-')?;
        let stored = files::read::<StoredVerdict>(&path).ok().filter(|it| it.verdict == Verdict::Accepted)?;
        Some((id.to_owned(), stored.candidate?))
    };
    paths.into_iter().filter_map(accepted).collect()
}

/// Gives each signal the verdict that locum's folder `dir` holds on it, and returns why any could not be read.
pub(crate) fn attach_verdicts(dir: &Path, signals: &mut [Signal]) -> Vec<Error> {
    let attached = signals.iter_mut().map(|signal| {
        let path = path(dir, signal);
        if path.exists() {
            attach(signal, files::read(&path)?);
        }
        signal.named = unchecked_name(dir, signal);
        Ok(())
    });
    attached.filter_map(Result::err).collect()
}

/// The locator that a person has named for a signal, if its run did not know of that.
fn unchecked_name(dir: &Path, signal: &Signal) -> Option<Locator> {
    let named = Store::new(dir).peek(&signal.key).ok()??.replacement?;
    let was_known =
        || signal.saved().is_ok_and(|saved| saved.case.baseline.replacement.as_ref() == Some(&named));
    let is_new = signal.suggestion.as_ref() != Some(&named) || signal.outcome == Outcome::Drifted;
    (is_new && !was_known()).then_some(named)
}

fn attach(signal: &mut Signal, stored: StoredVerdict) {
    let StoredVerdict { verdict, candidate, pointed, .. } = stored;
    let is_accepted = verdict == Verdict::Accepted;
    if let Some((page, nodes)) = pointed {
        if signal.case.as_ref().is_none_or(|(_, name)| *name != page) {
            return;
        }
        (signal.suggestion, signal.pointed, signal.other_suggestions) = (candidate, Some(nodes), Vec::new());
    } else if signal.outcome.is_refusal() {
        // The verdict was given on another run, whose runners-up were others.
        if candidate.as_ref().is_some_and(|judged| signal.proposals().all(|one| one.locator != *judged)) {
            return;
        }
        signal.suggestion = candidate.filter(|_| is_accepted);
    }
    // To accept a drift is to keep the locator.
    signal.decided_by = (is_accepted && signal.outcome != Outcome::Drifted).then_some(DecidedBy::Person);
    signal.verdict = Some(verdict);
}

/// Every judged heal in locum's folder `dir`, in a stable order, each read when it is asked for.
pub(crate) fn labels(dir: &Path) -> impl Iterator<Item = Result<Label, Error>> + use<> {
    let folder = folder(dir);
    files::list(&folder).into_iter().filter_map(move |path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".json")?;
        match files::read::<StoredVerdict>(&path) {
            Ok(StoredVerdict { outcome: Outcome::Drifted, .. }) => None,
            // No element was judged.
            Ok(StoredVerdict { outcome, candidate: None, .. }) if outcome.is_refusal() => None,
            Ok(StoredVerdict { verdict, .. }) => {
                Some(SavedCase::read(&folder, name).map(|saved| Label { verdict, saved }))
            }
            Err(error) => Some(Err(error)),
        }
    })
}
