//! One run, read from the folders of all its shards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::signal::Signal;
use super::tally::Tally;
use crate::journal::results::{self, TestOutcome};
use crate::journal::{self, runs};
use crate::key::Key;
use crate::{Error, files};

/// How far below a named folder its shards are looked for.
const SHARD_DEPTH: usize = 3;

/// Why a run, or a signal in it, could not be had.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error(transparent)]
    Stored(#[from] Error),
    #[error("{0} holds no run; name a locum folder such as .locum, or a folder of them")]
    NoRun(PathBuf),
    #[error("{0} holds no run named {1:?}; leave the name out for the latest")]
    NoSuchRun(PathBuf, String),
    #[error("the run has no signal {0:?}; `locum report` lists its ids")]
    UnknownId(String),
    #[error("more than one signal's id starts with {0:?}; give more of it")]
    AmbiguousId(String),
    #[error("signal {0} has no saved scene; raise runs.scenes_megabytes and run the tests again")]
    NoCase(String),
}

/// All that the journals of one run say.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// Its folder on each shard. There are none if no test has run yet.
    pub folders: Vec<PathBuf>,
    /// One for each key that needs attention: heals first, then by locator and page.
    pub signals: Vec<Signal>,
    /// Every key that a test used, and whether the driver ever matched it.
    pub used: BTreeMap<Key, bool>,
    /// How many lines of its journals could not be read, and why the first could not.
    pub damage: Option<(usize, Error)>,
}

impl Run {
    /// The latest run in locum's folder `dir`, as far as it has come. It is empty if there is none.
    pub fn latest(dir: &Path) -> Result<Self, RunError> {
        Self::read(runs::all(dir).into_iter().take(1).collect())
    }

    /// The latest run of each shard in `dirs`, or the run with this name, as one.
    pub fn merged(dirs: &[PathBuf], name: Option<&str>) -> Result<Self, RunError> {
        let mut folders = Vec::new();
        for dir in dirs {
            let found = shards(dir, name, SHARD_DEPTH);
            if found.is_empty() {
                return Err(match name {
                    Some(name) => RunError::NoSuchRun(dir.clone(), name.to_owned()),
                    None => RunError::NoRun(dir.clone()),
                });
            }
            for folder in found {
                folders.push(folder.canonicalize().map_err(Error::file(&folder))?);
            }
        }
        folders.sort();
        folders.dedup();
        Self::read(folders)
    }

    fn read(folders: Vec<PathBuf>) -> Result<Self, RunError> {
        let mut tallies: BTreeMap<Key, Tally> = BTreeMap::new();
        let mut damage: Option<(usize, Error)> = None;
        for (shard, folder) in folders.iter().enumerate() {
            let lost = journal::emptied(folder).map(|path| Err(Error::damaged(&path, "it is empty")));
            for entry in lost.into_iter().chain(journal::read(folder)) {
                match entry {
                    Ok(entry) => tallies.entry(entry.key).or_default().add(
                        entry.event,
                        entry.test,
                        entry.caller,
                        entry.at,
                        shard,
                    ),
                    Err(error @ Error::Damaged { .. }) => damage.get_or_insert((0, error)).0 += 1,
                    Err(error) => return Err(error.into()),
                }
            }
        }
        let (mut signals, mut used) = (Vec::new(), Vec::new());
        for (key, tally) in tallies {
            let matched = tally.matched;
            signals.extend(tally.signal(&key, &folders));
            used.push((key, matched));
        }
        signals.sort_by(|one, other| {
            (one.outcome, &one.key.locator, &one.key).cmp(&(other.outcome, &other.key.locator, &other.key))
        });
        Ok(Self { folders, signals, used: used.into_iter().collect(), damage })
    }

    /// Whether a test failed. Where the runner gave no results, a refusal is taken to have failed one.
    pub fn has_failure(&self) -> bool {
        let results = self.folders.iter().flat_map(|run| results::read(&results::folder(run)).into_values());
        match results.max() {
            Some(worst) => worst == TestOutcome::Failed,
            None => {
                self.signals.iter().any(|signal| signal.outcome.is_refusal() && signal.decided_by.is_none())
            }
        }
    }

    /// The signal whose id is, or starts with, `id`.
    pub fn signal(&self, id: &str) -> Result<&Signal, RunError> {
        let mut found = self.signals.iter().filter(|signal| !id.is_empty() && signal.id.starts_with(id));
        match (found.next(), found.next()) {
            (Some(signal), None) => Ok(signal),
            (None, _) => Err(RunError::UnknownId(id.to_owned())),
            _ => Err(RunError::AmbiguousId(id.to_owned())),
        }
    }
}

/// `dir` may be a run's folder, a locum folder, or hold those, as downloaded artifacts do.
fn shards(dir: &Path, name: Option<&str>, depth: usize) -> Vec<PathBuf> {
    let own = runs::all(dir);
    if !own.is_empty() {
        let is_wanted = |run: &PathBuf| name.is_none_or(|name| *run == runs::folder(dir, name));
        return own.into_iter().filter(is_wanted).take(1).collect();
    }
    let entries = files::list(dir);
    if entries.iter().any(|path| path.extension().is_some_and(|extension| extension == "jsonl")) {
        return vec![dir.to_owned()];
    }
    let below = entries.iter().filter(|path| depth > 0 && path.is_dir());
    below.flat_map(|folder| shards(folder, name, depth - 1)).collect()
}
