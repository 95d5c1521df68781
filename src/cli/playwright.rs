//! `locum playwright`, which the tap in Playwright's process runs.

use std::process::ExitCode;

use super::CommandResult;
use super::stop::StopListener;
use crate::drivers::playwright;
use crate::drivers::webdriver::stand_in::SharedFolder;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    folder: SharedFolder,
    /// The version of Playwright
    release: String,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let runtime = tokio::runtime::Runtime::new()?;
        // After Ctrl-C the tests still clean up, and this ends when they do.
        let _signals = runtime.block_on(async { StopListener::catch() })?;
        self.folder.redirect_notices()?;
        playwright::serve(self.folder.config()?, &self.release, &runtime);
        runtime.shutdown_background();
        Ok(ExitCode::SUCCESS)
    }
}
