//! A person's verdicts on heals: what they do to baselines, and how they are kept as labels.

mod baseline;

use std::path::{Path, PathBuf};

use locum_strategies::digest;
use locum_strategies::model::decision::Outcome;
use serde::{Deserialize, Serialize};

pub(crate) use baseline::live_variant;

use crate::Error;
use crate::files::{self, Versioned};
use crate::journal::saved::SavedCase;
use crate::signals::Verdict;
use crate::signals::{RunError, Signal};
use crate::store::Store;

/// Why a verdict could not be given.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReviewError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Stored(#[from] Error),
    #[error("signal {0} is {1}, so the test got no element to judge; change the test or the application")]
    Refusal(String, Outcome),
    #[error("signal {0} is a drift, which made no heal; `locum fix {0}` points the test at its old element")]
    DriftRejected(String),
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
}

/// Verdicts outlive the runs that they were given on.
fn folder(dir: &Path) -> PathBuf {
    dir.join("reviews")
}

/// A later heal of the same key to another element is another review.
fn name(signal: &Signal) -> String {
    let element = signal.suggestion.as_ref().map_or_else(|| signal.changes.join(";"), ToString::to_string);
    format!("{}-{}", signal.id, &digest(&[&signal.outcome.to_string(), &element])[..8])
}

fn path(dir: &Path, signal: &Signal) -> PathBuf {
    folder(dir).join(name(signal) + ".json")
}

/// Whether this verdict can be given on this signal.
pub(crate) fn check(signal: &Signal, verdict: Verdict) -> Result<(), ReviewError> {
    match (signal.outcome, verdict) {
        (Outcome::Healed, _) | (Outcome::Drifted, Verdict::Accepted) => Ok(()),
        (Outcome::Drifted, Verdict::Rejected) => Err(ReviewError::DriftRejected(signal.id.clone())),
        (outcome, _) => Err(ReviewError::Refusal(signal.id.clone(), outcome)),
    }
}

/// Applies a verdict to the signal's baseline in locum's folder `dir`, and keeps it. It undoes an earlier one.
pub(crate) fn judge(dir: &Path, signal: &Signal, verdict: Verdict) -> Result<(), ReviewError> {
    check(signal, verdict)?;
    let saved = signal.saved()?;
    Store::new(dir).update(&signal.key, |known| baseline::apply(known, &saved, verdict))?;
    saved.write(&folder(dir), &name(signal))?;
    let path = path(dir, signal);
    let stored = Versioned::new(StoredVerdict { verdict, outcome: signal.outcome });
    let json = serde_json::to_vec(&stored).map_err(|error| Error::damaged(&path, error))?;
    Ok(files::write(&path, &json)?)
}

/// Gives each signal the verdict that locum's folder `dir` holds on it.
pub(crate) fn attach_verdicts(dir: &Path, signals: &mut [Signal]) -> Result<(), Error> {
    for signal in signals {
        let path = path(dir, signal);
        if path.exists() {
            signal.verdict = Some(files::read::<StoredVerdict>(&path)?.verdict);
        }
    }
    Ok(())
}

/// Every judged heal in locum's folder `dir`, in a stable order, each read when it is asked for.
pub(crate) fn labels(dir: &Path) -> impl Iterator<Item = Result<Label, Error>> + use<> {
    let folder = folder(dir);
    files::list(&folder).into_iter().filter_map(move |path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".json")?;
        match files::read::<StoredVerdict>(&path) {
            Ok(StoredVerdict { verdict, outcome: Outcome::Healed }) => {
                Some(SavedCase::read(&folder, name).map(|saved| Label { verdict, saved }))
            }
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        }
    })
}
