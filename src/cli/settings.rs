//! What the commands that work on settings have in common.

use std::io::{self, Write};

use serde::Serialize;

use super::signals::print;
use crate::{Config, Error};

/// Settings to lay over the project's.
#[derive(clap::Args)]
pub(super) struct SettingsArgs {
    /// Use this profile of locum.toml, as LOCUM_PROFILE does
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Give one setting, over all others; repeat it for more
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SettingsArgs {
    pub fn load(&self) -> Result<Config, Error> {
        let project = self.profile.iter().fold(Config::builder().project(), |it, name| it.profile(name));
        self.set.iter().fold(project, |it, argument| it.argument(argument)).build()
    }
}

/// The form of a command's output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum OutputFormat {
    /// For a terminal
    #[default]
    Text,
    /// For scripts
    Json,
}

impl OutputFormat {
    pub fn print(
        self,
        json: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        print(|out| match self {
            Self::Text => text(out),
            Self::Json => writeln!(out, "{}", serde_json::to_string_pretty(json)?),
        })
    }
}
