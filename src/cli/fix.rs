//! `locum fix`

use std::collections::BTreeSet;
use std::process::ExitCode;

use console::style;
use locum_strategies::suggest::Grade;

use super::CommandResult;
use super::signals::{RunArgs, SourceArgs, print};
use crate::Config;
use crate::engine::store::Store;
use crate::mend::fix::{Change, Plan, Skipped, Weak};
use crate::mend::signals::Signal;
use crate::text::{counted, visible};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum fix
  locum fix --write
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
    #[command(flatten)]
    run_args: RunArgs,
    #[command(flatten)]
    source_args: SourceArgs,
}

pub(super) fn run(args: &Args) -> CommandResult {
    let config = Config::load()?;
    let run = args.run_args.read(&config)?;
    let named = args.ids.iter().map(|id| run.signal(id)).collect::<Result<Vec<_>, _>>()?;
    let store = Store::new(config.dir());
    let sources = args.source_args.run(&config, &run.signals)?;
    let weak = if args.weak || !named.is_empty() { Weak::Write } else { Weak::Skip };
    let plan = Plan::new(&run, &named, weak, &sources, &store)?;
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
        eprintln!(
            "Fixed {extent}, and carried over {carried}. Run the tests, `git add` the new baselines, and commit."
        );
    } else {
        eprintln!("This would fix {extent}. Add --write to apply it.");
    }
    if !by_hand.is_empty() {
        eprintln!("\nLeft for you to do by hand:");
    }
    for Skipped { locator, place, reason } in by_hand {
        let place = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        eprintln!("{}", visible(&format!("  skipped {locator}{place}: {reason}")));
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn print_diff(plan: &Plan<'_>) -> std::io::Result<()> {
    print(|out| {
        let diff: String = plan.patches.iter().map(|patch| patch.diff()).collect();
        diff.split_inclusive('\n').try_for_each(|line| match line.as_bytes() {
            [b'+', ..] => write!(out, "{}", style(line).green()),
            [b'-', ..] => write!(out, "{}", style(line).red()),
            _ => out.write_all(line.as_bytes()),
        })
    })
}
