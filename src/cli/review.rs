//! `locum review`

use std::io::{self, IsTerminal};

use console::{Key, Term};
use locum_strategies::decision::Outcome;
use locum_strategies::locator::Locator;

use super::CommandResult;
use super::signals::{RunArgs, SourceArgs, print_next};
use super::verdict::locator;
use crate::Config;
use crate::mend::review;
use crate::mend::signals::Signal;
use crate::mend::signals::Verdict;
use crate::report;
use crate::text::visible;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum review
  locum review --from artifacts/shard-1 --from artifacts/shard-2")]
pub(super) struct Args {
    #[command(flatten)]
    run_args: RunArgs,
    #[command(flatten)]
    source_args: SourceArgs,
}

enum ReviewInput {
    /// With the number of a refusal's candidate, if one was named.
    Give(Verdict, Option<usize>),
    Name(Locator),
    Skip,
    Quit,
}

pub(super) fn run(args: &Args) -> CommandResult {
    let config = Config::load()?;
    let mut run = args.run_args.read(&config)?;
    args.source_args.annotate(&config, &mut run)?;
    let is_unjudged =
        |signal: &&Signal| signal.verdict.is_none() && signal.named.is_none() && !signal.is_fixed;
    let mut signals: Vec<&Signal> = run.signals.iter().filter(is_unjudged).collect();
    signals.sort_by_key(|signal| (run.standing(signal), std::cmp::Reverse(signal.status())));
    let term = Term::stdout();
    let (mut accepted, mut rejected) = (0, 0);
    for (index, signal) in signals.iter().enumerate() {
        let described = report::describe(signal, report::Colours::of_stdout());
        term.write_line(&format!("[{}/{}]\n{described}{}", index + 1, signals.len(), elements(signal)))?;
        match ask(&term, signal)? {
            ReviewInput::Give(verdict, number) => {
                review::judge(config.dir(), signal, verdict, number)?;
                *if verdict == Verdict::Accepted { &mut accepted } else { &mut rejected } += 1;
            }
            ReviewInput::Name(locator) => {
                review::point(config.dir(), signal, &locator)?;
                accepted += 1;
            }
            ReviewInput::Skip => {}
            ReviewInput::Quit => break,
        }
    }
    let left = signals.len() - accepted - rejected;
    term.write_line(&format!("{accepted} accepted, {rejected} rejected, {left} left."))?;
    print_next(&config, &args.run_args, &args.source_args)
}

/// The recorded element and the candidates, as rows under the signal.
fn elements(signal: &Signal) -> String {
    let saved = match signal.saved() {
        Ok(saved) => saved,
        Err(error) => return format!("  {}\n", visible(&error.to_string())),
    };
    let recorded = saved.case.baseline.variants.get(saved.decision.variant);
    let recorded = recorded.map(|variant| ("was".to_owned(), variant.element.to_string()));
    let is_proposed = |node| signal.proposals().any(|proposed| proposed.proposal.nodes.contains(&node));
    let others = saved.decision.candidates.iter().take(4).filter(|candidate| !is_proposed(candidate.node));
    let proposals = signal.proposals().zip(1..).map(|(proposed, number)| {
        let warning = if proposed.proposal.destructive { "; it looks destructive" } else { "" };
        (format!("[{number}]"), format!("{}: {}{warning}", proposed.locator, proposed.grounds()))
    });
    let candidates = others.map(|candidate| {
        let label = if saved.decision.nodes.contains(&candidate.node) { "now" } else { "not" };
        let veto = candidate.veto.as_ref().map(|veto| format!(": {}", veto.reason));
        (label.to_owned(), format!("{}{}", candidate.summary, veto.unwrap_or_default()))
    });
    recorded
        .into_iter()
        .chain(proposals)
        .chain(candidates)
        .map(|(label, row)| format!("  {label:<7} {}\n", visible(&row)))
        .collect()
}

fn ask(term: &Term, signal: &Signal) -> io::Result<ReviewInput> {
    let allows_on = |verdict, number| signal.case.is_some() && review::check(signal, verdict, number).is_ok();
    let allows = |verdict| allows_on(verdict, None);
    let accept = if signal.outcome == Outcome::Drifted { "[a]ccept what it now matches" } else { "[a]ccept" };
    let offers = [(Verdict::Accepted, accept), (Verdict::Rejected, "[r]eject")];
    let offers = offers.into_iter().filter(|&(verdict, _)| allows(verdict)).map(|(_, offer)| offer);
    let numbered = allows_on(Verdict::Accepted, Some(2)).then_some("accept by [number]");
    let prompt = offers
        .chain(numbered)
        .chain(["[u]se your own locator", "[s]kip", "[q]uit"])
        .collect::<Vec<_>>()
        .join(", ");
    loop {
        term.write_str(&format!("{prompt}? "))?;
        let answer = read(term)?;
        term.write_line(&format!("{}\n", visible(&answer)))?;
        let number = answer.parse().ok();
        return Ok(match answer.to_lowercase().as_str() {
            "a" | "accept" if allows(Verdict::Accepted) => ReviewInput::Give(Verdict::Accepted, None),
            "r" | "reject" if allows(Verdict::Rejected) => ReviewInput::Give(Verdict::Rejected, None),
            _ if number.is_some() && allows_on(Verdict::Accepted, number) => {
                ReviewInput::Give(Verdict::Accepted, number)
            }
            "u" | "use" => {
                term.write_str("Its locator, in CSS or XPath: ")?;
                match locator(&io::stdin().lines().next().transpose()?.unwrap_or_default()) {
                    Ok(locator) => ReviewInput::Name(locator),
                    Err(remedy) => {
                        term.write_line(&remedy)?;
                        continue;
                    }
                }
            }
            "s" | "skip" | "" => ReviewInput::Skip,
            "q" | "quit" => ReviewInput::Quit,
            _ => continue,
        });
    }
}

/// One key from a terminal, or one line from a pipe. The end of the input quits.
fn read(term: &Term) -> io::Result<String> {
    if term.is_term() && io::stdin().is_terminal() {
        return Ok(match term.read_key()? {
            Key::Char('\u{4}') | Key::Escape => "q".to_owned(),
            Key::Char(letter) => letter.to_string(),
            Key::Enter => String::new(),
            _ => "?".to_owned(),
        });
    }
    let line = io::stdin().lines().next().transpose()?;
    Ok(line.map_or_else(|| "q".to_owned(), |line| line.trim().to_owned()))
}
