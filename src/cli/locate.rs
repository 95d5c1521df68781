//! `locum locate`: a search of the screen, for a client that speaks no WebDriver.

use std::process::ExitCode;

use super::CommandResult;
use super::image_file::{ImageArgs, box_json};
use super::signals::print;
use crate::Config;
use crate::drivers::webdriver::proxy::print_notice;
use crate::screen::{ScreenError, locate};

/// Print the box of the one text, icon or control in a screenshot that fits a search
///
/// The exit code is 1 if none fits, or more than one.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  locum locate screen.png '{"control": "field", "below": "Email"}'"#)]
pub(super) struct Args {
    #[command(flatten)]
    image: ImageArgs,
    /// JSON, as the proxy's strategies take it. The image's pixels count as CSS pixels
    search: String,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let image = self.image.open()?;
        match locate(image.clone(), &self.search, Config::load()?) {
            Ok(rect) => {
                self.image.highlight(image, [rect])?;
                print(|out| writeln!(out, "{}", box_json(rect)))?;
                Ok(ExitCode::SUCCESS)
            }
            Err(error @ (ScreenError::NotFound { .. } | ScreenError::Ambiguous { .. })) => {
                print_notice(error);
                Ok(ExitCode::FAILURE)
            }
            Err(error) => Err(error.into()),
        }
    }
}
