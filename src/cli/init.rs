//! `locum init`.

use std::path::Path;
use std::process::ExitCode;

use super::CommandResult;
use super::signals::print;
use crate::config::{FILE_NAME, defaults, template};
use crate::{Config, files};

const NEXT: &str = "
Next:
  1. In Rust, wrap the driver:  let driver = locum::wrap(driver).await?;
     In any other language, start the tests with `locum run -- COMMAND`.
  2. Run them with LOCUM_MODE=record while they pass, and commit locum.toml and the baselines.
  3. When a locator breaks, run them again and read `locum report`.";

/// Write a locum.toml here, with every setting and its default as a comment
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum init
  locum init --print > defaults.toml

It never changes a locum.toml that is already here.")]
pub(super) struct Args {
    /// Print every setting at its default, and write nothing
    #[arg(long)]
    print: bool,
}

impl Args {
    pub fn run(self) -> CommandResult {
        if self.print {
            print(|out| write!(out, "{}", defaults()))?;
            return Ok(ExitCode::SUCCESS);
        }
        let (path, before) = (Path::new(FILE_NAME), Config::load()?);
        let mut said = if path.symlink_metadata().is_ok() {
            format!(
                "{FILE_NAME} is already here, and is left as it is. `locum init --print` shows the defaults."
            )
        } else {
            files::write(path, template().as_bytes())?;
            format!("Wrote {FILE_NAME}.")
        };
        let config = Config::load()?;
        if let Some(above) = before.file().filter(|&file| Some(file) != config.file()) {
            said += &format!("\nIn this folder it takes the place of {}.", above.display());
        }
        files::prepare(config.dir())?;
        print(|out| {
            writeln!(out, "{said}\nBaselines go in {}.\n{NEXT}", config.dir().join("baselines").display())
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
