//! Making a [`Config`] from files, the environment and code.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use locum_strategies::settings::{Mode, Settings};
use toml::Value;

use super::environment::Environment;
use super::{Assignment, Config, Layer, Override, Source, file, retired, schema};
use crate::Error;

/// Makes a [`Config`]. Each call lays its values over those of the calls before it.
///
/// [`build`](Self::build) reports the first fault.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ConfigBuilder {
    dir: Option<PathBuf>,
    run: Option<String>,
    file: Option<PathBuf>,
    profile: Option<String>,
    layers: Vec<Layer>,
    fault: Option<String>,
}

impl ConfigBuilder {
    /// Reads what [`Config::load`] reads: the nearest `locum.toml`, then the environment.
    pub fn project(self) -> Self {
        self.project_in(&std::env::current_dir().unwrap_or_default(), &Environment::new(std::env::vars_os()))
    }

    /// Like [`project`](Self::project), with other variables than this process's. The last of a name counts.
    pub(crate) fn project_with(self, variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let environment = Environment::new(variables);
        let builder = Self { run: environment.text("RUN"), ..self };
        builder.project_in(&std::env::current_dir().unwrap_or_default(), &environment)
    }

    pub(super) fn project_in(mut self, folder: &Path, environment: &Environment) -> Self {
        if let Some(path) = environment.path("CONFIG").or_else(|| file::find(folder)) {
            self = self.file(path);
        }
        self.dir = environment.path("DIR").or(self.dir);
        self.profile = environment.text("PROFILE").or(self.profile);
        self.add(environment.layer().map(|layer| [layer]))
    }

    /// Reads a settings file. Unless it is given, locum's folder is `.locum` beside that file.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.file = Some(absolute(path.as_ref()));
        self.add(file::read(path.as_ref()))
    }

    /// Reads settings that are written as in `locum.toml`.
    pub fn toml(self, text: &str) -> Self {
        self.add(file::parse(text, "ConfigBuilder::toml"))
    }

    /// Chooses one of the file's `[profiles.NAME]`, as `LOCUM_PROFILE` does.
    pub fn profile(self, name: impl Into<String>) -> Self {
        Self { profile: Some(name.into()), ..self }
    }

    /// Gives locum's folder, as `LOCUM_DIR` does.
    pub fn dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { dir: Some(dir.into()), ..self }
    }

    /// Names the run. Without this, `LOCUM_RUN`, the CI job or the test runner names it.
    pub fn run(self, name: impl Into<String>) -> Self {
        Self { run: Some(name.into()), ..self }
    }

    /// Says what happens when a locator misses, as `LOCUM_MODE` does.
    pub fn mode(self, mode: Mode) -> Self {
        self.assign([("mode", Value::try_from(mode).unwrap_or_else(|_| "".into()))], &Source::Code)
    }

    /// Gives one setting by its full name: `set("gate.margin", 0.1)`,
    /// `set("attributes.test_ids", vec!["data-e2e"])`.
    pub fn set(self, key: &str, value: impl Into<Value>) -> Self {
        let is_gone = retired::passes_over(key, &Source::Code);
        self.assign((!is_gone).then(|| (key, value.into())), &Source::Code)
    }

    /// Gives every setting at once.
    ///
    /// ```
    /// let mut settings = locum::Settings::default();
    /// settings.gate.margin = 0.1;
    /// let config = locum::Config::builder().settings(&settings).build()?;
    /// assert_eq!(config.settings(), &settings);
    /// # Ok::<(), locum::Error>(())
    /// ```
    pub fn settings(self, settings: &Settings) -> Self {
        let values = schema::values(settings);
        self.assign(values.iter().map(|(key, value)| (key.as_str(), value.clone())), &Source::Code)
    }

    /// Gives settings for some pages or locators only.
    pub fn with_override(self, values: Override) -> Self {
        self.add(values.into_layer().map(|layer| [layer]))
    }

    /// Gives one setting as the command line does: `KEY=VALUE`.
    pub(crate) fn argument(self, argument: &str) -> Self {
        match argument.split_once('=').map(|(key, text)| (key.trim(), text)) {
            Some((key, _)) if retired::passes_over(key, &Source::Argument) => self,
            Some((key, text)) => self.assign([(key, schema::typed(key, text))], &Source::Argument),
            None => self.add::<[Layer; 0]>(Err(format!(
                "--set takes KEY=VALUE, such as gate.margin=0.1, not `{argument}`"
            ))),
        }
    }

    fn assign<'a>(self, values: impl IntoIterator<Item = (&'a str, Value)>, source: &Source) -> Self {
        let checked = values.into_iter().map(|(key, value)| Assignment::new(key, value, source.clone()));
        self.add(checked.collect::<Result<_, _>>().map(|assignments| [Layer::of(assignments)]))
    }

    fn add<Layers: IntoIterator<Item = Layer>>(mut self, layers: Result<Layers, String>) -> Self {
        match layers {
            Ok(layers) => self.layers.extend(layers),
            Err(fault) => self.fault = self.fault.or(Some(fault)),
        }
        self
    }

    /// The configuration, or an [`Error::Settings`] that says where a bad value is.
    pub fn build(self) -> Result<Config, Error> {
        if let Some(fault) = self.fault.clone().or_else(|| self.missing_profile()) {
            return Err(Error::Settings(fault));
        }
        let Self { dir, run, file, profile, mut layers, .. } = self;
        layers.retain(|layer| layer.profile.is_none() || layer.profile == profile);
        let everywhere = layers.iter().filter(|layer| !layer.is_override());
        let settings = schema::apply(everywhere.flat_map(|layer| &layer.assignments).map(Assignment::pair));
        let beside_file = || file.as_deref().unwrap_or(Path::new("")).with_file_name(".locum");
        Ok(Config {
            dir: absolute(&dir.unwrap_or_else(beside_file)),
            settings: Arc::new(settings.map_err(Error::Settings)?),
            layers: layers.into(),
            overridden: Arc::default(),
            run,
            file,
            profile,
        })
    }

    fn missing_profile(&self) -> Option<String> {
        let known: BTreeSet<&str> = self.layers.iter().filter_map(|layer| layer.profile.as_deref()).collect();
        let name = self.profile.as_deref().filter(|name| !known.contains(name))?;
        let file = self.file.as_deref().unwrap_or(Path::new(file::NAME)).display();
        Some(match schema::nearest(name, known.into_iter()) {
            Some(nearest) => format!("{file} has no profile `{name}`; did you mean `{nearest}`?"),
            None => format!("there is no profile `{name}`; add `[profiles.{name}]` to {file}"),
        })
    }
}

/// A test may change the working directory after locum has started.
fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
