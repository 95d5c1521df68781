//! `locum accept` and `locum reject`

use std::process::ExitCode;

use locum_strategies::decision::Outcome;
use locum_strategies::locator::{Locator, is_css};

use super::CommandResult;
use super::signals::RunArgs;
use crate::Config;
use crate::mend::review;
use crate::mend::signals::Signal;
use crate::mend::signals::Verdict;
use crate::mend::source::chain_in;
use crate::text::visible;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum accept 3fa9 b071
  locum accept 3fa9:2
  locum accept 3fa9 --use '#save-button'
  locum accept --all --from artifacts/locum
  locum reject 3fa9")]
pub(super) struct Args {
    /// The signals' ids, or their first few digits. `ID:2` means the second candidate
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    ids: Vec<String>,
    /// Every heal that has no verdict yet; accepting leaves out suspect ones
    #[arg(long)]
    all: bool,
    /// Which candidate is meant, as `locum review` numbers them [default: the proposal]
    #[arg(long, value_name = "NUMBER", conflicts_with = "all")]
    candidate: Option<usize>,
    /// Name the element yourself, by CSS, XPath, Playwright's code or STRATEGY=VALUE. The next run checks it
    #[arg(long = "use", value_name = "LOCATOR", value_parser = locator, conflicts_with_all = ["all", "candidate"])]
    replacement: Option<Locator>,
    #[command(flatten)]
    run_args: RunArgs,
}

const STRATEGIES: [&str; 12] = [
    "css selector",
    "xpath",
    "link text",
    "partial link text",
    "tag name",
    "id",
    "class name",
    "accessibility id",
    "-android uiautomator",
    "-ios predicate string",
    "-ios class chain",
    "playwright",
];

/// The id and the candidate's number in `ID` or `ID:2`.
pub(super) fn numbered(word: &str) -> (&str, Option<usize>) {
    word.split_once(':')
        .and_then(|(id, number)| Some((id, Some(number.parse().ok()?))))
        .unwrap_or((word, None))
}

pub(super) fn locator(text: &str) -> Result<Locator, String> {
    match text.trim().split_once('=') {
        Some((using, value)) if STRATEGIES.contains(&using) && !value.is_empty() => {
            Ok(Locator::new(using, value))
        }
        _ if ["/", "./", "("].iter().any(|start| text.trim().starts_with(start)) => {
            Ok(Locator::xpath(text.trim()))
        }
        _ if let Some(chain) = chain_in(text) => Ok(chain),
        _ if is_css(text) => Ok(Locator::css(text.trim())),
        _ => Err(format!(
            "give CSS, XPath, a locator of Playwright's, or STRATEGY=VALUE with one of: {}",
            STRATEGIES.join(", ")
        )),
    }
}

pub(super) fn run(args: &Args, verdict: Verdict) -> CommandResult {
    let config = Config::load()?;
    let run = args.run_args.read(&config)?;
    if let Some(locator) = &args.replacement {
        let ([id], Verdict::Accepted) = (&args.ids[..], verdict) else {
            return Err("--use names the element of one signal: `locum accept ID --use LOCATOR`".into());
        };
        let signal = run.signal(id)?;
        review::point(config.dir(), signal, locator)?;
        eprintln!(
            "{}",
            visible(&format!("{} on {} now means {locator}.", signal.key.locator, signal.key.location()))
        );
        eprintln!(
            "Run `locum repair --write` with your test command: it checks that, and writes it where it can."
        );
        return Ok(ExitCode::SUCCESS);
    }
    // Every id is checked before any baseline changes.
    let mut chosen = Vec::new();
    for word in &args.ids {
        let (id, candidate) = numbered(word);
        let candidate = candidate.or(args.candidate);
        let signal = run.signal(id)?;
        review::check(signal, verdict, candidate)?;
        chosen.push((signal, candidate));
    }
    let is_open =
        |signal: &&Signal| args.all && signal.outcome == Outcome::Healed && signal.verdict.is_none();
    for signal in run.signals.iter().filter(is_open) {
        if signal.suspect && verdict == Verdict::Accepted {
            eprintln!("skipped {}: the heal is suspect; name its id to accept it", signal.id)
        } else {
            chosen.push((signal, None))
        }
    }
    if chosen.is_empty() {
        eprintln!("No heal is waiting for a verdict.");
    }
    let mut code = ExitCode::SUCCESS;
    for (signal, candidate) in chosen {
        match review::judge(config.dir(), signal, verdict, candidate) {
            Ok(()) => {
                let what = format!("{} on {}", signal.key.locator, signal.key.location());
                eprintln!("{verdict} {}: {}", signal.id, visible(&what));
                if signal.outcome.is_refusal() && verdict == Verdict::Accepted {
                    eprintln!("`locum fix {} --write{}` puts it in the source.", signal.id, run.flags());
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
