//! The command line. Each subcommand has a file of its own.

mod proxy;
mod stop;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit code of a command that could not do its work.
const FAILED: u8 = 2;

/// What a subcommand gives back: its exit code, or an error to print.
type CommandResult = Result<ExitCode, Box<dyn std::error::Error + Send + Sync>>;

/// Self-healing locators for WebDriver tests that refuse rather than guess.
#[derive(Parser)]
#[command(name = "locum", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Proxy(proxy::Args),
}

impl Command {
    fn run(self) -> CommandResult {
        match self {
            Self::Proxy(args) => args.run(),
        }
    }
}

/// Runs the command named by the process's arguments.
pub fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        eprintln!("locum: {error}");
        ExitCode::from(FAILED)
    })
}
