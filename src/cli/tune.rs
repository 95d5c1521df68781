//! `locum tune`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::CommandResult;
use super::settings::OutputFormat;
use crate::config::{FILE_NAME, Source};
use crate::mend::review;
use crate::mend::tune::{Example, FitResult, WRONG_COST, hold_out, too_few, write_values};
use crate::{Config, Error};

/// The exit code where there is too little to learn from.
const TOO_LITTLE: u8 = 1;
/// The most verdicts read from one folder. Each keeps its scene in memory.
const MOST_VERDICTS: usize = 1000;

/// Fit the weights to the heals and proposals that you accepted and rejected
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum tune
  locum tune --write

It holds a third of the verdicts out of the fit, and judges the result on those.
It exits with 1 where there are too few verdicts.")]
pub(super) struct Args {
    /// Put the new values in locum.toml, if they do better on the held-out verdicts
    #[arg(long)]
    write: bool,
    /// Start from this profile of locum.toml, and write to it
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Fit on all of this project's verdicts, and judge on those in this other locum folder
    #[arg(long, value_name = "DIR")]
    held_out: Option<PathBuf>,
    /// How many missed heals one wrong element is as bad as
    #[arg(long, value_name = "N", default_value_t = WRONG_COST, value_parser = clap::value_parser!(u32).range(2..))]
    wrong_cost: u32,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let config =
            self.profile.iter().fold(Config::builder().project(), |it, name| it.profile(name)).build()?;
        let examples = read(config.dir(), &config)?;
        if let Some(reason) = too_few(&examples) {
            eprintln!("locum: {reason}");
            return Ok(ExitCode::from(TOO_LITTLE));
        }
        let (fitted, held_out) = match &self.held_out {
            Some(dir) => (examples, read(dir, &config)?),
            None => hold_out(examples),
        };
        if held_out.is_empty() {
            let dir = self.held_out.as_deref().unwrap_or(config.dir());
            eprintln!("locum: too little to learn from: {} has no verdict to hold out", dir.display());
            return Ok(ExitCode::from(TOO_LITTLE));
        }
        let result = FitResult::run((&fitted, &held_out), config.settings(), self.wrong_cost);
        self.format.print(&result, |out| result.write(out))?;
        match (result.better, self.write) {
            (true, true) => save(&result, &config)?,
            (true, false) => eprintln!("locum: `locum tune --write` puts them in {FILE_NAME}"),
            (false, true) => eprintln!("locum: {FILE_NAME} is left as it is"),
            (false, false) => {}
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The examples from the verdicts in locum's folder `dir`.
fn read(dir: &Path, config: &Config) -> Result<Vec<Example>, Error> {
    let (mut labels, mut examples) = (review::labels(dir), Vec::new());
    for label in labels.by_ref().take(MOST_VERDICTS) {
        match label {
            Ok(label) => examples.extend(Example::from_label(label, config)),
            Err(error @ Error::Newer { .. }) => return Err(error),
            Err(error) => eprintln!("locum: warning: left out one verdict: {error}"),
        }
    }
    if labels.next().is_some() {
        eprintln!("locum: warning: read only {MOST_VERDICTS} of the verdicts in {}", dir.display());
    }
    Ok(examples)
}

fn save(result: &FitResult, config: &Config) -> Result<(), Error> {
    let path = config.file().unwrap_or(Path::new(FILE_NAME));
    let values: Vec<_> = result.changes.iter().map(|change| (change.key, change.to)).collect();
    write_values(path, config.profile(), &values)?;
    eprintln!("locum: wrote them to {}", path.display());
    let in_force = config.in_force(None);
    for (_, one) in values.iter().filter_map(|(key, _)| in_force.get(key)) {
        if let Source::Variable(name) = &one.source {
            eprintln!("locum: warning: {name} beats the new value; unset it");
        }
    }
    Ok(())
}
