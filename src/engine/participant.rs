//! One proxy or one wrapped driver, as a part of a run.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use locum_strategies::chain;
use locum_strategies::locator::Locator;
use locum_strategies::settings::{Mode, Settings};

use super::event::Caller;
use super::journal::saved::SavedCase;
use super::journal::{Event, Journal, runs};
use super::reasons::Reasons;
use super::shared::SharedRun;
use crate::{Config, Error, files};
use locum_strategies::key::Key;

/// One proxy or one wrapped driver. It has its own settings and journal file, and shares the rest with its run.
pub(crate) struct Participant {
    pub config: Config,
    pub(super) shared: Arc<SharedRun>,
    /// Without a journal nothing heals, because no heal may be silent.
    journal: Option<Journal>,
    pub(super) reasons: Reasons,
    /// Whether a file could not be used, which has had its warning.
    pub(super) has_file_fault: AtomicBool,
}

impl Participant {
    /// Joins the run that `config` names. A fault in the files is a warning.
    pub fn join(config: Config) -> Arc<Self> {
        let mut joined = Self {
            shared: SharedRun::of(&config),
            config,
            journal: None,
            reasons: Reasons::default(),
            has_file_fault: AtomicBool::default(),
        };
        if joined.config.settings().mode != Mode::Off {
            match files::prepare(joined.config.dir()).and_then(|()| Journal::start(&joined.shared.run)) {
                Ok(journal) => joined.journal = Some(journal),
                Err(error) => joined.warn(format!("nothing is recorded or healed: {error}")),
            }
            runs::drop_old(joined.config.dir(), joined.config.settings().runs.keep);
            joined.name_missing_links();
        }
        Arc::new(joined)
    }

    fn name_missing_links(&self) {
        let strategies = &self.config.settings().strategies;
        for link in chain::links().filter(|link| strategies.link(link.name).weight > 0.0) {
            if let (name, Some(feature)) = (link.name, link.missing_feature) {
                self.warn(format!(
                    "this build lacks the `{name}` link; it needs the Cargo feature `{feature}`"
                ));
            }
        }
    }

    pub fn is_off(&self) -> bool {
        self.journal.is_none()
    }

    /// Why the finds of the test with this name have failed.
    pub fn reasons_of(&self, test: &str) -> Vec<String> {
        self.reasons.of(test)
    }

    /// Each locator that has found an element while it was recorded, and whether that was a password field.
    pub fn recorded(&self) -> HashMap<Locator, bool> {
        let mut all = HashMap::new();
        // A file that cannot be read gets its warning when a test asks for it.
        for (_, key, baseline) in self.shared.store.all().flatten() {
            for variant in &baseline.variants {
                *all.entry(key.locator.clone()).or_default() |=
                    variant.element.attribute("type") == Some("password");
            }
        }
        all
    }

    /// Learns what was typed into a password field.
    pub fn keep_secret(&self, typed: &str) {
        self.shared.keep_secret(typed);
    }

    /// Says something once in the run.
    pub fn warn(&self, warning: impl Display) {
        self.warn_about(&warning.to_string(), warning);
    }

    /// Tells of a fault in the files. A full disk fails every write, and is one fault.
    pub(super) fn warn_of(&self, error: &Error) {
        self.has_file_fault.store(true, Ordering::Relaxed);
        match error {
            Error::File { source, .. } => self.warn_about(&source.kind().to_string(), error),
            _ => self.warn(error),
        }
    }

    fn warn_about(&self, topic: &str, warning: impl Display) {
        if self.shared.is_first_warning(topic) {
            let warning = self.scrub(&warning.to_string());
            tracing::warn!("{warning}");
            let _ = writeln!(std::io::stderr(), "locum: warning: {}", printable(&warning));
        }
    }

    /// A text without the run's secrets.
    pub(super) fn scrub(&self, text: &str) -> String {
        self.shared.secrets(self.config.settings()).scrub(text)
    }

    pub(super) fn note(
        &self,
        key: &Key,
        test: Option<&str>,
        caller: Option<&Caller>,
        event: Event,
    ) -> Result<(), Error> {
        self.journal.as_ref().map_or(Ok(()), |journal| journal.write(key, test, caller, event))
    }

    /// Whether the run is still within its bound on disk.
    pub(super) fn can_save(&self, settings: &Settings) -> bool {
        self.shared.saved_bytes.load(Ordering::Relaxed)
            < settings.runs.scenes_megabytes.saturating_mul(1_000_000)
    }

    /// Saves a case off the test's path, and gives its name, unless the bound on disk is reached.
    pub(super) async fn save(self: &Arc<Self>, case: SavedCase) -> Option<String> {
        if !self.can_save(&case.settings) {
            self.warn(
                "runs.scenes_megabytes is reached, so later signals have no pictures and cannot be replayed",
            );
            return None;
        }
        // The standard library seeds each hasher at random, which keeps machines' names apart.
        let salt = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let name = format!("{}-{:08x}", case.key.id(), salt as u32);
        let (participant, file) = (Arc::clone(self), name.clone());
        let save = move || {
            let SharedRun { store, run, saved_bytes, .. } = &*participant.shared;
            for written in [store.copy_surroundings(&case.key, run), case.write(run, &file)] {
                match written {
                    Ok(bytes) => drop(saved_bytes.fetch_add(bytes as u64, Ordering::Relaxed)),
                    Err(error) => participant.warn_of(&error),
                }
            }
        };
        self.shared.saver.run(save).await;
        Some(name)
    }
}

/// A text without the secrets that this process has learned in the run that `config` names.
pub(crate) fn without_secrets(config: &Config, text: &str) -> String {
    SharedRun::of(config).secrets(config.settings()).scrub(text)
}

/// A page's text, made safe for a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
