//! Where locum keeps its files, and the settings in force.
//!
//! Settings are a stack of [layers](Layer) over the defaults. The file, the environment and the
//! builder each give layers, and [`schema`] checks every value in them.

mod builder;
mod environment;
mod file;
mod layer;
mod retired;
mod run_name;
pub(crate) mod schema;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use locum_strategies::locator::Locator;
use locum_strategies::settings::{Mode, Settings};

pub use builder::ConfigBuilder;
pub(crate) use file::{NAME as FILE_NAME, defaults, template};
pub use layer::Override;
pub(crate) use layer::{Assignment, Layer, Source};

use crate::Error;

/// Where locum keeps its files, and the settings in force.
///
/// [`Config::load`] reads the project's, and [`Config::builder`] makes one in code.
#[derive(Clone, Debug)]
pub struct Config {
    dir: PathBuf,
    run: Option<String>,
    file: Option<PathBuf>,
    profile: Option<String>,
    settings: Arc<Settings>,
    layers: Arc<[Layer]>,
    /// The settings under each set of overrides that has matched, by their indices in `layers`.
    overridden: Arc<Mutex<HashMap<Vec<usize>, Arc<Settings>>>>,
}

impl Config {
    /// Reads the nearest `locum.toml`, from the working directory upward, and the environment.
    pub fn load() -> Result<Self, Error> {
        Self::builder().project().build()
    }

    /// Starts from the defaults, and reads no file and no setting from the environment unless asked.
    ///
    /// ```
    /// use locum::{Config, Mode, Override};
    ///
    /// let config = Config::builder()
    ///     .dir("tests/locum")
    ///     .mode(Mode::Strict)
    ///     .set("strategies.ocr.weight", 0)
    ///     .with_override(Override::page("/checkout*").set("gate.confidence", 0.8))
    ///     .build()?;
    /// assert_eq!(config.settings().strategies.ocr.weight, 0.0);
    /// # Ok::<(), locum::Error>(())
    /// ```
    pub fn builder() -> ConfigBuilder {
        ConfigBuilder::default()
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
    pub(crate) fn settings_for(&self, page: &str, locator: &Locator) -> Arc<Settings> {
        let overrides = self.layers.iter().enumerate().filter(|(_, layer)| layer.is_override());
        let matching: Vec<usize> =
            overrides.filter(|(_, layer)| layer.applies(page, &locator.value)).map(|(at, _)| at).collect();
        if matching.is_empty() {
            return Arc::clone(&self.settings);
        }
        let mut known = self.overridden.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(known.entry(matching).or_insert_with(|| {
            // Each value was checked when it was read, so this does not fail.
            let in_force = self.in_force(Some((page, &locator.value)));
            let settings = schema::apply(in_force.values().map(|(_, one)| one.pair()));
            settings.map_or_else(|_| Arc::clone(&self.settings), Arc::new)
        }))
    }

    /// What stands in place of a default, by the setting's name: everywhere, or for a page and a selector.
    pub(crate) fn in_force(&self, place: Option<(&str, &str)>) -> BTreeMap<&str, (&Layer, &Assignment)> {
        // A run that records, or is off, does so everywhere.
        let mode_is_fixed = matches!(self.settings.mode, Mode::Record | Mode::Off);
        let layers = self.layers.iter().filter(|layer| {
            place.map_or(!layer.is_override(), |(page, selector)| layer.applies(page, selector))
        });
        layers
            .flat_map(|layer| layer.assignments.iter().map(move |one| (one.key.as_str(), (layer, one))))
            .filter(|(key, (layer, _))| !(*key == "mode" && mode_is_fixed && layer.is_override()))
            .collect()
    }

    /// The name of the run.
    pub(crate) fn run(&self) -> String {
        self.run.clone().unwrap_or_else(run_name::current)
    }

    /// The settings file that was read.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The folder of `locum.toml`, or else the working directory.
    pub(crate) fn project(&self) -> &Path {
        self.file()
            .and_then(Path::parent)
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    }

    /// The name of the profile in force.
    pub(crate) fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }

    /// Every layer over the defaults, the lowest first.
    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }
}
