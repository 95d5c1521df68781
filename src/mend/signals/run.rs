//! One run, read from the folders of all its shards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::error::RunError;
use super::repair::RepairRecord;
use super::signal::Signal;
use super::suite_command;
use super::tally::{Tally, Undecided};
use crate::engine::journal::results::{self, TestOutcome};
use crate::engine::journal::{self, Event, JournalEntry, runs};
use crate::{Error, files};
use locum_strategies::key::Key;

/// How far below a named folder its shards are looked for.
const SHARD_DEPTH: usize = 3;

/// All that the journals of one run say.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// Its folder on each shard. There are none if no test has run yet.
    pub folders: Vec<PathBuf>,
    /// One for each key that needs attention: heals first, then by locator and page.
    pub signals: Vec<Signal>,
    /// Every key that a test used, and whether the driver ever matched it.
    pub used: BTreeMap<Key, bool>,
    /// The keys that had no baseline and never matched, each with the named tests that asked for it.
    pub unrecorded: BTreeMap<Key, BTreeSet<String>>,
    /// The keys that never matched, and have no signal because of a fault.
    pub undecided: BTreeMap<Key, Undecided>,
    /// Each test, named or not, whose last find got no element, with that find's key.
    pub last_misses: BTreeSet<(Option<String>, Key)>,
    /// Every named test, and how it ended where its runner said.
    pub tests: BTreeMap<String, Option<TestOutcome>>,
    /// Whether its tests were given guesses.
    pub is_repair: bool,
    /// What it came to, if it is a repair that ran to its end.
    pub repair: Option<RepairRecord>,
    /// The command that ran its tests, where that was kept.
    pub suite_command: Option<String>,
    /// When its last event was, in milliseconds since 1970.
    pub ended: u64,
    /// How many lines of its journals could not be read, and why the first could not.
    pub damage: Option<(usize, Error)>,
    /// The folders that the user named for it, such as a build's artifacts.
    pub taken_from: BTreeSet<PathBuf>,
    /// Whether the user asked for it by name.
    pub is_named: bool,
    /// Where the user said that its tests' sources are.
    pub sources: Vec<PathBuf>,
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
        let mut absences = Vec::new();
        let mut tallies: BTreeMap<Key, Tally> = BTreeMap::new();
        let mut damage: Option<(usize, Error)> = None;
        let (mut tests, mut last_misses, mut is_repair) = (BTreeMap::new(), BTreeSet::new(), false);
        let (mut repair, mut ended) = (None, 0);
        for (shard, folder) in folders.iter().enumerate() {
            match RepairRecord::read(folder) {
                Ok(record) => repair = repair.or(record),
                Err(error @ Error::Damaged { .. }) => damage.get_or_insert((0, error)).0 += 1,
                Err(error) => return Err(error.into()),
            }
            let lost = journal::emptied(folder).map(|path| Err(Error::damaged(&path, "it is empty")));
            for entry in lost.into_iter().chain(journal::read(folder)) {
                match entry {
                    Ok(JournalEntry { key, test, event: Event::EndedOnMiss, .. }) => {
                        last_misses.insert((test, key));
                    }
                    Ok(JournalEntry { key, test, caller, event: Event::AssertedAbsent, .. }) => {
                        absences.push((key, caller.and_then(|caller| caller.site).or(test)));
                    }
                    Ok(JournalEntry { at, key, test, caller, event }) => {
                        tests.extend(test.iter().map(|test| (test.clone(), None)));
                        is_repair |= matches!(event, Event::Guessed(_));
                        ended = ended.max(at);
                        tallies.entry(key).or_default().add(event, test, caller, at, shard);
                    }
                    Err(error @ Error::Damaged { .. }) => damage.get_or_insert((0, error)).0 += 1,
                    Err(error) => return Err(error.into()),
                }
            }
        }
        for (test, outcome) in folders.iter().flat_map(|run| results::read(&results::folder(run))) {
            let known = tests.entry(test).or_default();
            *known = Some(outcome).max(*known);
        }
        let repaired = repair.iter().flat_map(|record: &RepairRecord| &record.tests);
        tests.extend(repaired.filter_map(|test| Some((test.name.clone()?, test.outcome()))));
        let (mut signals, mut used, mut unrecorded) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut undecided = BTreeMap::new();
        for (key, mut tally) in tallies {
            let matched = tally.matched;
            unrecorded.extend(tally.unrecorded.take().filter(|_| !matched).map(|tests| (key.clone(), tests)));
            let (fault, signal) = (tally.undecided.take(), tally.signal(&key, &folders));
            undecided
                .extend(fault.filter(|_| !matched && signal.is_none()).map(|fault| (key.clone(), fault)));
            signals.extend(signal);
            used.push((key, matched));
        }
        super::absence::mark_dead(&mut signals, &absences);
        // A wait may ask for a locator on the page that it is leaving, and find it on the next.
        let found = used
            .iter()
            .filter(|(_, matched)| *matched)
            .map(|(key, _)| key)
            .chain(signals.iter().map(|it| &it.key));
        let found: BTreeSet<_> = found.map(|key| &key.locator).collect();
        unrecorded.retain(|key: &Key, _| !found.contains(&key.locator));
        signals.sort_by(|one, other| {
            (one.outcome, &one.key.locator, &one.key).cmp(&(other.outcome, &other.key.locator, &other.key))
        });
        let used = used.into_iter().collect();
        Ok(Self {
            suite_command: folders.iter().find_map(|folder| suite_command::read(folder)),
            is_repair: is_repair || repair.is_some(),
            repair,
            ended,
            folders,
            signals,
            used,
            unrecorded,
            undecided,
            last_misses,
            tests,
            damage,
            ..Self::default()
        })
    }

    /// Whether a test failed. Where the runner gave no results, a refusal is taken to have failed one.
    pub fn has_failure(&self) -> bool {
        match self.tests.values().flatten().max() {
            Some(&worst) => worst == TestOutcome::Failed,
            None => {
                self.signals.iter().any(|signal| signal.outcome.is_refusal() && signal.decided_by.is_none())
            }
        }
    }

    pub fn has_failed(&self, test: &str) -> bool {
        self.tests.get(test) == Some(&Some(TestOutcome::Failed))
    }

    /// Whether a test failed, or its runner did not say.
    pub fn may_have_failed(&self, test: &str) -> bool {
        self.tests.get(test).copied().flatten().is_none_or(|outcome| outcome == TestOutcome::Failed)
    }

    /// Whether a signal is a refusal, and all its tests are known to have passed.
    pub fn passed_without(&self, signal: &Signal) -> bool {
        let is_open = signal.outcome.is_refusal() && signal.suggestion.is_none();
        is_open && !signal.tests.is_empty() && !signal.tests.iter().any(|test| self.may_have_failed(test))
    }

    /// How many different locators its tests used.
    pub fn locators_checked(&self) -> usize {
        self.used.keys().map(|key| &key.locator).collect::<BTreeSet<_>>().len()
    }

    /// The name of its folder, if all its shards have the same.
    pub fn name(&self) -> Option<&str> {
        let name = self.folders.first()?.file_name()?;
        self.folders.iter().all(|folder| folder.file_name() == Some(name)).then(|| name.to_str())?
    }

    /// What makes another command work on this run, such as ` --from shards`. It is empty for the project's latest.
    pub fn flags(&self) -> String {
        let name = self.name().filter(|_| self.is_named).map(Path::new);
        flags("from", self.taken_from.iter().map(PathBuf::as_path)) + flags("run", name).as_str()
    }

    /// What makes another command search the same sources.
    pub fn source_flags(&self) -> String {
        flags("source", self.sources.iter().map(PathBuf::as_path))
    }

    /// The latest earlier run in locum's folder `dir` that `counts`, and of whose tests this one repeated only some.
    pub fn fuller(&self, dir: &Path, counts: impl Fn(&Self) -> bool) -> Option<Self> {
        let earlier = runs::all(dir)
            .into_iter()
            .skip_while(|run| run.file_name().and_then(|it| it.to_str()) != self.name());
        let is_fuller = |other: &Self| {
            counts(other)
                && other.tests.len() > self.tests.len()
                && self.tests.keys().all(|test| other.tests.contains_key(test))
        };
        earlier.skip(1).filter_map(|run| Self::read(vec![run]).ok()).find(is_fuller)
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

fn flags<'a>(flag: &str, values: impl IntoIterator<Item = &'a Path>) -> String {
    let spell =
        |value: &Path| Some(format!(" --{flag} {}", shlex::try_quote(&value.to_string_lossy()).ok()?));
    values.into_iter().filter_map(spell).collect()
}

/// Whether locum named this folder: the name of a run ends in a digest.
fn is_named_as_run(folder: &Path) -> bool {
    let digest = folder.file_name().and_then(|name| name.to_str()?.rsplit_once('-'));
    digest
        .is_some_and(|(_, digest)| digest.len() == 8 && digest.chars().all(|digit| digit.is_ascii_hexdigit()))
}

/// `dir` may be a run's folder, a locum folder, or hold those, as downloaded artifacts do.
fn shards(dir: &Path, name: Option<&str>, depth: usize) -> Vec<PathBuf> {
    let mut own = runs::all(dir);
    if own.is_empty() {
        // An artifact of `.locum/runs` holds all the runs of one machine, such as a recording too.
        own =
            runs::in_folder(dir).into_iter().map(|(_, run)| run).filter(|run| is_named_as_run(run)).collect();
    }
    if !own.is_empty() {
        let is_called = |run: &PathBuf, name| {
            run.file_name() == runs::folder(dir, name).file_name() || run.ends_with(name)
        };
        let is_wanted = |run: &PathBuf| name.is_none_or(|name| is_called(run, name));
        return own.into_iter().filter(is_wanted).take(1).collect();
    }
    let entries = files::list(dir);
    if entries.iter().any(|path| path.extension().is_some_and(|extension| extension == "jsonl")) {
        return vec![dir.to_owned()];
    }
    let below = entries.iter().filter(|path| depth > 0 && path.is_dir());
    below.flat_map(|folder| shards(folder, name, depth - 1)).collect()
}
