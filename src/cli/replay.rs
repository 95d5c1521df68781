//! `locum replay`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use super::CommandResult;
use super::settings::{OutputFormat, SettingsArgs};
use super::signals::RunArgs;
use crate::engine::journal::saved::SavedCase;
use crate::engine::journal::{self, Event};
use crate::mend::signals::Run;
use crate::mend::tune::Replay;
use crate::text::counted;

/// Decide a run's signals again under today's settings, and list what changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum replay --set strategies.ocr.weight=0
  locum replay --profile careful --from ci-artifact

It needs no browser, and changes no file.")]
pub(super) struct Args {
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    run_args: RunArgs,
    /// Replay every saved decision, not only the one that each signal shows
    #[arg(long)]
    all: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let config = self.settings.load()?;
        let run = self.run_args.read(&config)?;
        if run.folders.is_empty() {
            return Err(format!("{} holds no run yet; run the tests first", config.dir().display()).into());
        }
        let mut cases: Vec<_> = run.signals.iter().filter_map(|signal| signal.case.clone()).collect();
        if cases.len() < run.signals.len() {
            let unsaved = counted(run.signals.len() - cases.len(), "signal");
            eprintln!("locum: warning: left out {unsaved} with no saved scene; raise runs.scenes_megabytes");
        }
        if self.all {
            cases = every_case(&run).into_iter().collect();
        }
        let mut replay = Replay::default();
        for (folder, name) in cases {
            match SavedCase::read(&folder, &name) {
                Ok(saved) => replay.add(saved, &config),
                Err(error) => eprintln!("locum: warning: left out one decision: {error}"),
            }
        }
        self.format.print(&replay, |out| replay.write(out))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn every_case(run: &Run) -> BTreeSet<(PathBuf, String)> {
    let in_folder = |folder: PathBuf| {
        journal::read(&folder).flatten().filter_map(move |entry| match entry.event {
            Event::Decided(finding) => Some((folder.clone(), finding.case?)),
            _ => None,
        })
    };
    run.folders.iter().cloned().flat_map(in_folder).collect()
}
