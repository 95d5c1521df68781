//! Where locum keeps its files, and the settings in force.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use locum_strategies::locator::Locator;
use locum_strategies::settings::{DEFAULTS, Settings};

use crate::Error;

/// Where locum keeps its files, and the settings in force.
#[derive(Clone, Debug)]
pub struct Config {
    dir: PathBuf,
    settings: Arc<Settings>,
}

impl Config {
    /// Reads `locum.toml` and the environment.
    pub fn load() -> Result<Self, Error> {
        let invalid = |error: toml::de::Error| Error::Settings(error.to_string());
        let mut table: toml::Table = DEFAULTS.parse().map_err(invalid)?;
        if let Ok(text) = std::fs::read_to_string("locum.toml") {
            merge(&mut table, text.parse().map_err(invalid)?);
        }
        table.extend(std::env::var("LOCUM_MODE").ok().map(|mode| ("mode".to_owned(), mode.into())));
        let dir = std::env::var_os("LOCUM_DIR").map_or_else(|| ".locum".into(), PathBuf::from);
        Ok(Self { dir, settings: Arc::new(table.try_into().map_err(invalid)?) })
    }

    /// locum's folder.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The settings, before any override for a page or a locator.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings for one locator on one page.
    pub(crate) fn settings_for(&self, _page: &str, _locator: &Locator) -> Arc<Settings> {
        Arc::clone(&self.settings)
    }

    /// The name of the run.
    pub(crate) fn run(&self) -> String {
        crate::journal::runs::current()
    }
}

fn merge(base: &mut toml::Table, over: toml::Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(base)), toml::Value::Table(over)) => merge(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
