//! What the sessions of one run share: the files, the known secrets and the warnings.

use std::collections::{HashSet, VecDeque};
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use locum_strategies::chain;
use locum_strategies::model::scene::Secrets;
use locum_strategies::model::settings::{Mode, Settings};

use super::worker::Worker;
use crate::journal::saved::SavedCase;
use crate::journal::{Event, Journal, runs};
use crate::key::Key;
use crate::store::Store;
use crate::{Config, Error, files};

const MOST_PASSWORDS: usize = 64;
const MOST_WARNINGS: usize = 100;
const MOST_FRESH_KEYS: usize = 100_000;

/// What the sessions of one run share.
pub(crate) struct Engine {
    pub(super) config: Config,
    pub(super) store: Store,
    /// The run's folder.
    pub(super) run: PathBuf,
    /// Without a journal nothing heals, because no heal may be silent.
    journal: Option<Journal>,
    pub(super) recorder: Worker,
    saver: Worker,
    /// The ids of the keys that had no baseline until this engine recorded one.
    fresh: Mutex<HashSet<String>>,
    passwords: Mutex<VecDeque<String>>,
    warned: Mutex<HashSet<String>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    /// Joins the run. A fault in the files is a warning.
    pub fn start(config: Config) -> Arc<Self> {
        let (recorder, saver, fresh, passwords, warned) = Default::default();
        let (store, run) = (Store::new(config.dir()), runs::folder(config.dir(), &config.run()));
        let mut engine =
            Self { config, store, run, journal: None, recorder, saver, fresh, passwords, warned };
        if engine.config.settings().mode != Mode::Off {
            match files::prepare(engine.config.dir()).and_then(|()| Journal::start(&engine.run)) {
                Ok(journal) => engine.journal = Some(journal),
                Err(error) => engine.warn(format!("nothing is recorded or healed: {error}")),
            }
            runs::drop_old(engine.config.dir(), engine.config.settings().runs.keep);
            engine.name_missing_links();
        }
        Arc::new(engine)
    }

    fn name_missing_links(&self) {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| {
            let strategies = &self.config.settings().strategies;
            for link in chain::links().filter(|link| strategies.link(link.name).weight > 0.0) {
                if let (name, Some(feature)) = (link.name, link.missing_feature) {
                    self.warn(format!(
                        "this build lacks the `{name}` link; it needs the Cargo feature `{feature}`"
                    ));
                }
            }
        });
    }

    pub(super) fn is_off(&self) -> bool {
        self.journal.is_none()
    }

    /// Says something once.
    pub fn warn(&self, warning: impl Display) {
        self.warn_about(&warning.to_string(), warning);
    }

    /// Tells of a fault in the files. A full disk fails every write, and is one fault.
    pub(super) fn warn_of(&self, error: &Error) {
        match error {
            Error::File { source, .. } => self.warn_about(&source.kind().to_string(), error),
            _ => self.warn(error),
        }
    }

    fn warn_about(&self, topic: &str, warning: impl Display) {
        let mut warned = lock(&self.warned);
        if warned.len() < MOST_WARNINGS && warned.insert(topic.to_owned()) {
            let warning = self.secrets(self.config.settings()).scrub(&warning.to_string());
            tracing::warn!("{warning}");
            let _ = writeln!(std::io::stderr(), "locum: warning: {}", printable(&warning));
        }
    }

    pub(super) fn note(&self, key: &Key, test: Option<&str>, event: Event) -> Result<(), Error> {
        self.journal.as_ref().map_or(Ok(()), |journal| journal.write(key, test, event))
    }

    /// Learns what was typed into a password field. Keys such as Enter are not a part of it.
    pub(super) fn keep_secret(&self, typed: &str) {
        let mut passwords = lock(&self.passwords);
        for part in typed.split(|key| key == '\n' || ('\u{e000}'..='\u{f8ff}').contains(&key)) {
            passwords.retain(|known| known != part);
            passwords.push_front(part.to_owned());
        }
        passwords.truncate(MOST_PASSWORDS);
    }

    pub(super) fn secrets(&self, settings: &Settings) -> Secrets {
        let mut secrets = Secrets::new(settings.redact.patterns.clone());
        lock(&self.passwords).iter().for_each(|password| secrets.add(password));
        secrets
    }

    /// Whether a key's baseline is still being learned, as it is in the run that first records it.
    pub(super) fn is_learning(&self, key: &Key, has_baseline: bool) -> bool {
        let mut fresh = lock(&self.fresh);
        if !has_baseline && fresh.len() < MOST_FRESH_KEYS {
            fresh.insert(key.id());
        }
        !has_baseline || fresh.contains(&key.id())
    }

    /// Saves a case off the test's path, and gives its name, unless the bound on disk is reached.
    pub(super) async fn save(self: &Arc<Self>, case: SavedCase) -> Option<String> {
        static BYTES: AtomicU64 = AtomicU64::new(0);
        if BYTES.load(Ordering::Relaxed) >= case.settings.runs.scenes_megabytes.saturating_mul(1_000_000) {
            self.warn(
                "runs.scenes_megabytes is reached, so later signals have no pictures and cannot be replayed",
            );
            return None;
        }
        // The standard library seeds each hasher at random, which keeps machines' names apart.
        let salt = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let name = format!("{}-{:08x}", case.key.id(), salt as u32);
        let (engine, file) = (Arc::clone(self), name.clone());
        let save = move || match case.write(&engine.run, &file) {
            Ok(bytes) => drop(BYTES.fetch_add(bytes as u64, Ordering::Relaxed)),
            Err(error) => engine.warn_of(&error),
        };
        self.saver.run(save).await;
        Some(name)
    }

    /// Blocks until all that was handed to the workers is on disk.
    pub fn flush(&self) {
        self.recorder.flush();
        self.saver.flush();
    }
}

/// A page's text, made safe for a terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
