//! `locum fix`

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use console::style;
use locum_strategies::suggest::Grade;

use super::CommandResult;
use super::signals::{RunArgs, SourceArgs, print};
use crate::Config;
use crate::engine::journal::stacks::Frame;
use crate::engine::store::Store;
use crate::mend::fix::{Change, Plan, Skipped, Weak};
use crate::mend::signals::Signal;
use crate::mend::source::relative;
use crate::text::{counted, visible};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum fix
  locum fix --write
  locum fix --write 3fa9 --at tests/pages.py:12
  locum fix 3fa9 --source tests --from artifacts/locum")]
pub(super) struct Args {
    /// Fix only these signals' locators [default: every heal]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Apply the diff, and move the baselines to the new locators
    #[arg(long)]
    write: bool,
    /// Take weak suggestions too, such as paths of positions; a signal that is named needs no such flag
    #[arg(long)]
    weak: bool,
    /// Write at this line too, though locum is unsure of it or it did not run; may be repeated
    #[arg(long, value_name = "FILE:LINE", requires = "ids", value_parser = approval)]
    at: Vec<String>,
    #[command(flatten)]
    run_args: RunArgs,
    #[command(flatten)]
    source_args: SourceArgs,
}

impl Args {
    /// As for `locum fix --write ID...`.
    pub fn writing(ids: Vec<String>, run_args: RunArgs, source_args: SourceArgs) -> Self {
        Self { ids, write: true, weak: false, at: Vec::new(), run_args, source_args }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} does not hold the locator of a signal that was named; `locum fix` lists the places that may")]
struct UnknownPlace(String);

/// A place, spelled as reports spell it.
fn approval(text: &str) -> Result<String, &'static str> {
    let Frame { file, line } =
        Frame::parse(text).ok_or("write it as FILE:LINE, such as tests/pages.py:12")?;
    let paths = Path::new(&file).canonicalize().ok().zip(Path::new(".").canonicalize().ok());
    let (path, here) = paths.ok_or("there is no such file")?;
    Ok(format!("{}:{line}", relative(&path, &here)))
}

pub(super) fn run(args: &Args) -> CommandResult {
    let config = Config::load()?;
    let run = args.run_args.read(&config)?;
    let named = args.ids.iter().map(|id| run.signal(id)).collect::<Result<Vec<_>, _>>()?;
    let store = Store::new(config.dir());
    let sources = args.source_args.read(&config, &run)?;
    let weak = if args.weak || !named.is_empty() { Weak::Write } else { Weak::Skip };
    let plan = Plan::approving(&args.at, &run, &named, weak, &sources, &store)?;
    if let Some(place) = plan.unused_approval(&args.at) {
        return Err(UnknownPlace(place.clone()).into());
    }
    print_diff(&plan)?;
    for Change { locator, suggestion, place } in &plan.changes {
        let grade = Grade::of(locator, suggestion).to_string();
        eprintln!("{}", visible(&format!("{grade:<7} {suggestion} at {place}")));
    }
    if !plan.already_fixed.is_empty() {
        eprintln!("Fixed already: {}.", counted(plan.already_fixed.len(), "locator"));
    }
    let has_element = |signal: &&Signal| !signal.outcome.is_refusal() || signal.suggestion.is_some();
    let mendable: BTreeSet<_> =
        run.signals.iter().filter(has_element).chain(named).map(|it| &it.key.locator).collect();
    let (by_hand, refused): (Vec<_>, Vec<_>) =
        plan.skipped.iter().partition(|it| mendable.contains(it.locator));
    if !refused.is_empty() {
        eprintln!(
            "Not healed, so nothing to write: {}. `locum report{}` says what to do.",
            counted(refused.len(), "locator"),
            run.flags()
        );
    }
    let extent = format!("{} in {}", counted(plan.fixed, "locator"), counted(plan.patches.len(), "file"));
    if plan.fixed == 0 {
        eprintln!("Nothing to fix{}.", if by_hand.is_empty() { "" } else { " safely" });
    } else if args.write {
        let carried = counted(plan.apply(&store, &config.settings().attributes)?, "baseline");
        eprintln!("Fixed {extent}, and carried over {carried}. Commit `.locum` with the change.");
    } else {
        eprintln!("This would fix {extent}. Add --write to apply it.");
    }
    list("Left for you to do by hand", by_hand);
    list("Left as they are", plan.idle.iter().filter(|it| mendable.contains(it.locator)).collect());
    Ok(ExitCode::SUCCESS)
}

fn list(title: &str, skipped: Vec<&Skipped<'_>>) {
    if !skipped.is_empty() {
        eprintln!("\n{title}:");
    }
    for Skipped { locator, place, reason } in skipped {
        let place = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        eprintln!("{}", visible(&format!("  skipped {locator}{place}: {reason}")));
    }
}

pub(super) fn print_diff(plan: &Plan<'_>) -> std::io::Result<()> {
    print(|out| {
        let diff: Vec<u8> = plan.patches.iter().flat_map(|patch| patch.diff()).collect();
        // A line that is not UTF-8 goes out as it is, so that the diff still applies.
        diff.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| match (line, str::from_utf8(line)) {
            ([b'+', ..], Ok(text)) => write!(out, "{}", style(text).green()),
            ([b'-', ..], Ok(text)) => write!(out, "{}", style(text).red()),
            _ => out.write_all(line),
        })
    })
}
