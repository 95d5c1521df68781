//! What all the sessions of one run share in a process, whichever adapter they came through.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Secrets, Typed};
use locum_strategies::settings::Settings;

use super::worker::Worker;
use crate::Config;
use crate::engine::journal::runs;
use crate::engine::store::{NewKeys, Store};
use locum_strategies::key::Key;

const MOST_WARNINGS: usize = 100;
/// Each engine holds two threads, and a process could name any number of runs.
const MOST_ENGINES: usize = 64;

/// The one that was last asked for comes last. An engine outlives its sessions, as tests take turns.
static ENGINES: Mutex<Vec<Arc<Engine>>> = Mutex::new(Vec::new());

/// The files of one run, and what it has learned so far. It holds no settings.
pub(super) struct Engine {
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

impl Engine {
    /// The engine of the folder and the run that `config` names.
    pub fn of(config: &Config) -> Arc<Self> {
        let run = runs::folder(config.dir(), &config.run());
        let mut engines = lock(&ENGINES);
        let engine = match engines.iter().position(|engine| engine.run == run) {
            Some(known) => engines.remove(known),
            None => Arc::new(Self::new(Store::new(config.dir()), run)),
        };
        if engines.len() >= MOST_ENGINES
            && let Some(idle) = engines.iter().position(|engine| Arc::strong_count(engine) == 1)
        {
            engines.remove(idle);
        }
        engines.push(Arc::clone(&engine));
        engine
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
