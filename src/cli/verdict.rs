//! `locum accept` and `locum reject`

use std::process::ExitCode;

use locum_strategies::model::decision::Outcome;

use super::CommandResult;
use super::signals::RunArgs;
use crate::Config;
use crate::review;
use crate::signals::Signal;
use crate::signals::Verdict;
use crate::text::visible;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum accept 3fa9 b071
  locum accept 3fa9 --candidate 2
  locum accept --all --from artifacts/locum
  locum reject 3fa9")]
pub(super) struct Args {
    /// The signals' ids, or their first few digits
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Every heal that has no verdict yet; accepting leaves out suspect ones
    #[arg(long)]
    all: bool,
    /// For a refusal, which candidate is meant, as `locum review` numbers them [default: the proposal]
    #[arg(long, value_name = "NUMBER", conflicts_with = "all")]
    candidate: Option<usize>,
    #[command(flatten)]
    run_args: RunArgs,
}

pub(super) fn run(args: &Args, verdict: Verdict) -> CommandResult {
    let config = Config::load()?;
    let run = args.run_args.read(&config)?;
    // Every id is checked before any baseline changes.
    let mut chosen = args.ids.iter().map(|id| run.signal(id)).collect::<Result<Vec<_>, _>>()?;
    chosen.iter().try_for_each(|signal| review::check(signal, verdict, args.candidate))?;
    let is_open =
        |signal: &&Signal| args.all && signal.outcome == Outcome::Healed && signal.verdict.is_none();
    for signal in run.signals.iter().filter(is_open) {
        if signal.suspect && verdict == Verdict::Accepted {
            eprintln!("skipped {}: the heal is suspect; name its id to accept it", signal.id)
        } else {
            chosen.push(signal)
        }
    }
    if chosen.is_empty() {
        eprintln!("No heal is waiting for a verdict.");
    }
    let mut code = ExitCode::SUCCESS;
    for signal in chosen {
        match review::judge(config.dir(), signal, verdict, args.candidate) {
            Ok(()) => {
                let what = format!("{} on {}", signal.key.locator, signal.key.location());
                eprintln!("{verdict} {}: {}", signal.id, visible(&what));
                if signal.outcome.is_refusal() && verdict == Verdict::Accepted {
                    eprintln!("`locum fix {} --write` puts it in the source.", signal.id);
                }
            }
            Err(error) => {
                eprintln!("locum: {error}");
                code = ExitCode::from(super::FAILED);
            }
        }
    }
    Ok(code)
}
