//! What the commands that work on a run's signals have in common.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use locum_strategies::page::scene::Secrets;

use super::CommandResult;
use crate::engine::store::Store;
use crate::mend::fix::{annotate, prune};
use crate::mend::review;
use crate::mend::signals::{Run, RunError};
use crate::mend::source::TestFiles;
use crate::report::{Grouping, Next, NotReached, Report};
use crate::text::{counted, visible};
use crate::{Config, Error};

/// Which run to work on.
#[derive(clap::Args, Clone)]
pub(super) struct RunArgs {
    /// Take the run from this folder, such as a CI artifact; repeat it to merge shards
    #[arg(long, value_name = "DIR")]
    pub from: Vec<PathBuf>,
    /// Take the run with this name, as `locum runs` lists it, not the latest
    #[arg(long, value_name = "NAME")]
    pub run: Option<String>,
}

impl RunArgs {
    /// Reads the run, with the verdicts given so far, and warns of any damage.
    pub fn read(&self, config: &Config) -> Result<Run, RunError> {
        let mut run = match (self.from.as_slice(), self.run.as_deref()) {
            ([], None) => Run::latest(config.dir())?,
            ([], name) => Run::merged(&[config.dir().to_owned()], name)?,
            (dirs, name) => Run::merged(dirs, name)?,
        };
        (run.taken_from, run.is_named) = (self.from.iter().cloned().collect(), self.run.is_some());
        with_verdicts(run, config)
    }
}

/// Reads the run that this command has just made, which is the latest, so that no other need name it.
pub(super) fn own_run(config: &Config, name: &str) -> Result<Run, RunError> {
    with_verdicts(Run::merged(&[config.dir().to_owned()], Some(name))?, config)
}

fn with_verdicts(mut run: Run, config: &Config) -> Result<Run, RunError> {
    if let Some((lines, first)) = &run.damage {
        let first = visible(&first.to_string()).into_owned();
        eprintln!("locum: warning: left out {} of the run: {first}", counted(*lines, "journal line"));
    }
    for error in review::attach_verdicts(config.dir(), &mut run.signals) {
        if let Error::Newer { .. } = error {
            return Err(error.into());
        }
        eprintln!("locum: warning: left out one verdict: {}", visible(&error.to_string()));
    }
    Ok(run)
}

/// Where to look for the places where locators are written.
#[derive(clap::Args, Clone, Default)]
pub(super) struct SourceArgs {
    /// Search this folder or file for locators; may be repeated [default: the folder of locum.toml, or this one]
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
}

impl SourceArgs {
    /// Reads the tests, and tells each signal of a run where it is written.
    pub fn annotate(&self, config: &Config, run: &mut Run) -> io::Result<TestFiles> {
        run.sources.clone_from(&self.source);
        let files = self.read(config, run)?;
        annotate(run, &files, &Store::new(config.dir()));
        Ok(files)
    }

    pub fn read(&self, config: &Config, run: &Run) -> io::Result<TestFiles> {
        let project = [config.project().to_owned()];
        TestFiles::read(if self.source.is_empty() { &project } else { &self.source }, run)
    }
}

/// The report of a run, by locator.
pub(super) fn report_of<'a>(run: &'a Run, config: &Config) -> Report<'a> {
    Report {
        run,
        not_reached: not_reached(run, &Store::new(config.dir())),
        fuller_run: run
            .fuller(config.dir(), |other| !other.signals.is_empty())
            .and_then(|fuller| fuller.name().map(str::to_owned)),
        grouping: Grouping::Locator,
        project: config.project().to_owned(),
        secrets: Secrets::new(config.settings()),
    }
}

/// Reads a run anew after a command has changed something, and says what to do next.
pub(super) fn print_next(config: &Config, run_args: &RunArgs, source_args: &SourceArgs) -> CommandResult {
    let mut run = run_args.read(config)?;
    source_args.annotate(config, &mut run)?;
    match Next::of(&run) {
        Some(next) => eprintln!("\nNext: {}\n  {}", visible(&next.command), next.purpose),
        None => eprintln!(
            "\nlocum has nothing more to do. `locum report{}` lists anything left for you.",
            run.flags()
        ),
    }
    Ok(ExitCode::SUCCESS)
}

/// What a run with a failure never got to. A baseline that cannot be read is a warning.
pub(super) fn not_reached(run: &Run, store: &Store) -> NotReached {
    match run.has_failure().then(|| prune::unused(run, store)) {
        Some(Ok(unused)) => NotReached::new(run, unused.keys),
        Some(Err(error)) => {
            eprintln!("locum: warning: cannot tell what was not reached: {}", visible(&error.to_string()));
            NotReached::default()
        }
        None => NotReached::default(),
    }
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
