//! `locum runs`

use std::process::ExitCode;
use std::time::Duration;

use indicatif::HumanDuration;

use super::CommandResult;
use super::signals::{RunArgs, print};
use crate::engine::journal::{self, runs};
use crate::text::{counted, visible};
use crate::{Config, report};

/// List the runs that are kept, the latest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum runs
  locum report --run NAME")]
pub(super) struct Args {}

impl Args {
    pub fn run(self) -> CommandResult {
        let config = Config::load()?;
        let mut lines = Vec::new();
        for (joined, folder) in runs::with_times(config.dir()) {
            let run = RunArgs { from: vec![folder], run: None }.read(&config)?;
            let age = HumanDuration(Duration::from_millis(journal::now().saturating_sub(joined)));
            let tests =
                Some(run.tests.len()).filter(|&count| count > 0).map(|count| counted(count, "test") + ", ");
            lines.push(format!(
                "{}  {age} ago  {}{}. {}.",
                run.name().unwrap_or_default(),
                tests.unwrap_or_default(),
                counted(run.locators_checked(), "locator"),
                report::summary(&run.signals)
            ));
        }
        if lines.is_empty() {
            eprintln!("locum: {} holds no run yet", config.dir().display());
        }
        print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line))))?;
        Ok(ExitCode::SUCCESS)
    }
}
