//! `locum doctor`.

use std::process::ExitCode;

use console::style;

use super::CommandResult;
use super::signals::print;
use super::stop::StopListener;
use crate::doctor::{self, Health};
use crate::drivers::webdriver::proxy::DriverArgs;

/// Check the settings, the store, OpenCV, Tesseract and the driver, and say how to mend what fails
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum doctor
  locum doctor --driver geckodriver
  locum doctor --upstream http://grid:4444/wd/hub

It exits with 1 if a check fails.")]
pub(super) struct Args {
    #[command(flatten)]
    driver: DriverArgs,
}

impl Args {
    #[tokio::main]
    pub async fn run(self) -> CommandResult {
        let mut signals = StopListener::catch()?;
        let mut is_well = true;
        let mut tell = |(name, health): (&str, Health)| {
            is_well &= !matches!(health, Health::Failed(_));
            let (mark, text) = match health {
                Health::Fine(text) => (style("ok").green(), text),
                Health::Lacking(text) => (style("note").yellow(), text),
                Health::Failed(text) => (style("FAIL").red().bold(), text),
            };
            let text = text.trim_end().replace('\n', &format!("\n{:17}", ""));
            print(|out| writeln!(out, "{mark:<5} {name:<10} {text}"))
        };
        doctor::examine_project().into_iter().try_for_each(&mut tell)?;
        // Leaving this way stops a driver that was started.
        tokio::select! {
            health = doctor::examine_driver(&self.driver) => tell(("driver", health))?,
            _ = signals.next() => return Err("interrupted".into()),
        }
        Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
