//! `locum explain`.

use std::process::ExitCode;

use locum_strategies::page::scene::Secrets;

use super::CommandResult;
use super::settings::OutputFormat;
use super::signals::{RunArgs, SourceArgs};
use crate::Config;
use crate::mend::repair::Brief;
use crate::mend::tune::Explanation;

/// Show how one signal was decided, and which setting would change it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum explain 3fa9
  locum explain 3fa9 --from ci-artifact --format json")]
pub(super) struct Args {
    /// The signal's id from `locum report`, or the start of it
    id: String,
    #[command(flatten)]
    run_args: RunArgs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let config = Config::load()?;
        let mut run = self.run_args.read(&config)?;
        SourceArgs::default().annotate(&config, &mut run)?;
        let signal = run.signal(&self.id)?;
        let explanation = Explanation::new(signal.saved()?);
        let mut json = explanation.json();
        let secrets = Secrets::new(config.settings());
        json["item"] = serde_json::to_value(Brief::new(signal, signal.offer(), &run.flags(), &secrets))?;
        self.format.print(&json, |out| explanation.write(out))?;
        Ok(ExitCode::SUCCESS)
    }
}
