//! `locum report`

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::CommandResult;
use super::signals::{RunArgs, SourceArgs, print, report_of};
use crate::Config;
use crate::engine::store::Store;
use crate::mend::signals::Run;
use crate::report::{self, BuildLimits, Colours, Format, Grouping, Report};

/// The exit code of a report whose signals fail the gate.
const GATE_FAILED: u8 = 1;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum report
  locum report --format html --output report.html
  locum report artifacts/* --fail-on gone ambiguous --max-heals 10

Exits with 1 if the gate fails, and with 2 if the report cannot be made.")]
pub(super) struct Args {
    /// Locum folders or CI artifacts to merge [default: this project's]
    #[arg(value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// Report the run with this name, as `locum runs` lists it, not the latest
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// What text and Markdown list the broken locators under
    #[arg(long, value_enum, default_value_t)]
    by: Grouping,
    /// Write to this file, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: BuildLimits,
    #[command(flatten)]
    source_args: SourceArgs,
}

pub(super) fn run(args: Args) -> CommandResult {
    let config = Config::load()?;
    let mut run = RunArgs { from: args.dirs, run: args.run }.read(&config)?;
    // A page or a comment outlasts its run's being the latest, and another run has other candidates.
    run.is_named |= matches!(args.format, Format::Html | Format::Markdown);
    args.source_args.annotate(&config, &mut run)?;
    let store = Store::new(config.dir());
    let colours = if args.output.is_none() { report::Colours::of_stdout() } else { report::Colours::Off };
    let report = Report { grouping: args.by, ..report_of(&run, &config) };
    let write = |out: &mut dyn Write| report.write(args.format, &store, colours, out);
    match &args.output {
        Some(path) => {
            save(path, write).map_err(|error| format!("cannot write {}: {error}", path.display()))?
        }
        None => print(write)?,
    }
    if run.folders.is_empty() {
        eprintln!("locum: {} holds no run yet", config.dir().display());
    }
    let failures = args.limits.failures(&run)?;
    failures.iter().for_each(|failure| eprintln!("locum: {failure}"));
    Ok(if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(GATE_FAILED) })
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut out = BufWriter::new(File::create(path)?);
    write(&mut out).and_then(|()| out.flush())
}

/// Where a repair leaves its HTML report.
pub(super) fn repair_page(config: &Config) -> PathBuf {
    config.dir().join("report.html")
}

pub(super) fn save_repair_page(config: &Config, mut run: Run) -> io::Result<()> {
    run.is_named = true;
    let (report, store) = (report_of(&run, config), Store::new(config.dir()));
    save(&repair_page(config), |out| report.write(Format::Html, &store, Colours::Off, out))
}
