//! `locum prune`

use std::process::ExitCode;

use super::CommandResult;
use super::signals::{RunArgs, print};
use crate::Config;
use crate::engine::store::Store;
use crate::mend::fix::prune::{self, Unused};
use crate::text::{counted, visible};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum prune
  locum prune --write")]
pub(super) struct Args {
    /// Remove the baselines that are listed
    #[arg(long)]
    write: bool,
    /// Remove them even if the run seems to be only a part of the suite
    #[arg(long, requires = "write")]
    force: bool,
    #[command(flatten)]
    run_args: RunArgs,
}

pub(super) fn run(args: &Args) -> CommandResult {
    let config = Config::load()?;
    let run = args.run_args.read(&config)?;
    if run.folders.is_empty() {
        return Err("there is no run to tell which baselines are used; run the whole suite first".into());
    }
    let store = Store::new(config.dir());
    let Unused { keys, why_partial } = prune::unused(&run, &store)?;
    let why_partial = why_partial.or_else(|| {
        let fuller = run.fuller(config.dir(), |other| keys.iter().any(|key| other.used.contains_key(key)))?;
        Some(format!("it lacks {} of an earlier run", counted(fuller.tests.len() - run.tests.len(), "test")))
    });
    let lines = keys.iter().map(|key| format!("{} on {}", key.locator, key.location()));
    print(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{}", visible(&line))))?;
    let count = counted(keys.len(), "unused baseline");
    match why_partial.filter(|_| !args.force) {
        _ if keys.is_empty() => eprintln!("The run used every baseline."),
        Some(why_partial) => {
            let warning = format!(
                "the run seems incomplete: {why_partial}; run the whole suite, or add --write --force"
            );
            if args.write {
                return Err(format!("removed nothing, as {warning}").into());
            }
            eprintln!("Found {count}, but {warning}.");
        }
        None if args.write => {
            keys.iter().try_for_each(|key| store.remove(key))?;
            eprintln!("Removed {count}.");
        }
        None => eprintln!("Found {count}. If the run was the whole suite, add --write to remove them."),
    }
    Ok(ExitCode::SUCCESS)
}
