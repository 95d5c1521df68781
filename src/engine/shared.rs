//! What all the sessions of one run share in a process, whichever driver they came through.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Secrets, Typed};
use locum_strategies::settings::Settings;

use super::journal::runs;
use super::store::{NewKeys, Store};
use super::worker::Worker;
use crate::Config;
use locum_strategies::key::Key;

const MOST_WARNINGS: usize = 100;
/// Each holds two threads, and a process could name any number of runs.
const MOST_RUNS: usize = 64;

/// The one that was last asked for comes last. It outlives its sessions, as tests take turns.
static RUNS: Mutex<Vec<Arc<SharedRun>>> = Mutex::new(Vec::new());

/// The files of one run, and what it has learned so far. It holds no settings.
pub(super) struct SharedRun {
    pub store: Store,
    /// The run's folder.
    pub run: PathBuf,
    pub recorder: Worker,
    pub saver: Worker,
    /// The size of the cases saved so far.
    pub saved_bytes: AtomicU64,
    pub new_keys: NewKeys,
    passwords: Mutex<Typed>,
    warned: Mutex<HashSet<String>>,
    /// The guesses of a repair for which a page has already been given time to settle.
    guessed: Mutex<HashSet<(Key, Locator)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SharedRun {
    /// That of the folder and the run that `config` names.
    pub fn of(config: &Config) -> Arc<Self> {
        let run = runs::folder(config.dir(), &config.run());
        let mut all = lock(&RUNS);
        let shared = match all.iter().position(|shared| shared.run == run) {
            Some(known) => all.remove(known),
            None => Arc::new(Self::new(Store::new(config.dir()), run)),
        };
        if all.len() >= MOST_RUNS
            && let Some(idle) = all.iter().position(|shared| Arc::strong_count(shared) == 1)
        {
            all.remove(idle);
        }
        all.push(Arc::clone(&shared));
        shared
    }

    fn new(store: Store, run: PathBuf) -> Self {
        let (recorder, saver, saved_bytes, passwords, warned, guessed) = Default::default();
        Self {
            new_keys: NewKeys::of(&run),
            store,
            run,
            recorder,
            saver,
            saved_bytes,
            passwords,
            warned,
            guessed,
        }
    }

    /// Whether a warning on this topic is still to be given. Each is given once.
    pub fn is_first_warning(&self, topic: &str) -> bool {
        let mut warned = lock(&self.warned);
        warned.len() < MOST_WARNINGS && warned.insert(topic.to_owned())
    }

    /// Learns what was typed into a password field.
    pub fn keep_secret(&self, typed: &str) {
        lock(&self.passwords).add(typed);
    }

    pub fn secrets(&self, settings: &Settings) -> Secrets {
        let mut secrets = Secrets::new(settings);
        lock(&self.passwords).iter().for_each(|password| secrets.add(password));
        secrets
    }

    pub fn note_guess(&self, key: &Key, guess: &Locator) {
        lock(&self.guessed).insert((key.clone(), guess.clone()));
    }

    pub fn has_guessed(&self, key: &Key, guess: &Locator) -> bool {
        lock(&self.guessed).contains(&(key.clone(), guess.clone()))
    }

    /// Blocks until all that was handed to the workers is on disk.
    pub fn flush(&self) {
        self.recorder.flush();
        self.saver.flush();
    }
}
