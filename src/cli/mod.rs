//! The command line. Each subcommand has a file of its own.

mod completions;
mod config;
mod detect;
mod doctor;
mod explain;
mod fix;
mod help;
mod image_file;
mod init;
mod judge;
mod locate;
mod operate;
mod playwright;
mod proxy;
mod prune;
mod read;
mod repair;
mod replay;
mod report;
mod review;
mod round;
mod run;
mod runs;
mod settings;
mod signals;
mod stand_in;
mod stop;
mod suite;
mod tune;
mod verdict;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// The exit code of a command that could not do its work.
const FAILED: u8 = 2;

/// What a subcommand gives back: its exit code, or an error to print.
type CommandResult = Result<ExitCode, Box<dyn std::error::Error + Send + Sync>>;

/// Self-healing locators for WebDriver tests that refuse rather than guess.
#[derive(Parser)]
#[command(name = "locum", version)]
#[command(after_help = "Examples:
  locum doctor             check that all is installed
  locum run -- pytest      run a suite in any language, and heal it
  locum report             see what was healed, and why
  locum fix                put the suggested locators in the source
  locum repair -- pytest   mend a suite after a redesign")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Run(run::Args),
    Repair(repair::Args),
    Proxy(proxy::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
    /// Show which tests failed or healed, and what to do; it can also fail a build
    Report(report::Args),
    Runs(runs::Args),
    /// Judge the latest run's heals and proposals one by one, in the terminal
    Review(review::Args),
    /// Say that heals or proposals were right, and update their baselines
    Accept(verdict::Args),
    /// Say that heals or proposals were wrong, so that they are never made again
    Reject(verdict::Args),
    Judge(judge::Args),
    /// Replace healed locators in the tests' sources
    Fix(fix::Args),
    /// List the baselines that the latest run did not use, and remove them
    Prune(prune::Args),
    Explain(explain::Args),
    Replay(replay::Args),
    Tune(tune::Args),
    Config(config::Args),
    Read(read::Args),
    Detect(detect::Args),
    Locate(locate::Args),
    Operate(operate::Args),
    #[command(hide = true)]
    Playwright(playwright::Args),
    #[command(hide = true)]
    StandIn(stand_in::Args),
    #[command(hide = true)]
    StandInManager(crate::drivers::webdriver::stand_in::Manager),
}

impl Command {
    fn run(self) -> CommandResult {
        match self {
            Self::Run(args) => args.run(),
            Self::Repair(args) => args.run(),
            Self::Init(args) => args.run(),
            Self::Proxy(args) => args.run(),
            Self::Doctor(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Read(args) => read::run(args),
            Self::Detect(args) => args.run(),
            Self::Locate(args) => args.run(),
            Self::Operate(args) => args.run(),
            Self::Report(args) => report::run(args),
            Self::Runs(args) => args.run(),
            Self::Review(args) => review::run(&args),
            Self::Accept(args) => verdict::run(&args, crate::mend::signals::Verdict::Accepted),
            Self::Reject(args) => verdict::run(&args, crate::mend::signals::Verdict::Rejected),
            Self::Judge(args) => args.run(),
            Self::Fix(args) => fix::run(&args),
            Self::Prune(args) => prune::run(&args),
            Self::Explain(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Config(args) => args.run(),
            Self::Playwright(args) => args.run(),
            Self::StandIn(args) => args.run(),
            Self::StandInManager(manager) => Ok(manager.answer()?.into()),
        }
    }
}

/// Runs the command named by the process's arguments.
pub fn main() -> ExitCode {
    use_bundled_languages();
    let cli = Cli::from_arg_matches(&help::grouped(Cli::command()).get_matches())
        .unwrap_or_else(|error| error.exit());
    cli.command.run().unwrap_or_else(|error| {
        eprintln!("locum: {error}");
        ExitCode::from(FAILED)
    })
}

/// A self-contained build has Tesseract's data in `share/`, beside its `bin/`.
fn use_bundled_languages() {
    let program = std::env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default();
    let folder = program.ancestors().nth(2).map(|prefix| prefix.join("share/locum/tessdata"));
    if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
        locum_strategies::vision::prefer_languages_in(&folder.to_string_lossy());
    }
}
