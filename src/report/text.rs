//! The report for a terminal.

use std::io::{self, Write};

use console::Style;
use locum_strategies::model::decision::Outcome;

use super::NotReached;
use super::group::{self, Group};
use crate::signals::Signal;
use crate::text::visible;

/// Whether text is written with a terminal's colours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colours {
    On,
    Off,
}

impl Colours {
    /// What standard output can show.
    pub fn of_stdout() -> Self {
        if console::colors_enabled() { Self::On } else { Self::Off }
    }
}

pub(super) fn write(
    signals: &[Signal],
    not_reached: &NotReached,
    colours: Colours,
    out: &mut dyn Write,
) -> io::Result<()> {
    for group in group::groups(signals) {
        writeln!(out, "{}", entry(&group, colours))?;
    }
    for (cause, count) in group::shared_causes(signals) {
        writeln!(out, "{count} locators: {}.", visible(&cause))?;
    }
    writeln!(out, "{}.", group::summary(signals))?;
    not_reached.summary().map_or(Ok(()), |line| writeln!(out, "{line}"))?;
    if signals.iter().any(|signal| signal.outcome == Outcome::Healed) {
        writeln!(out, "Check the heals with `locum review`, then update the tests with `locum fix`.")?;
    }
    if signals.iter().any(|signal| signal.proposal.is_some() && signal.decided_by.is_none()) {
        writeln!(out, "Try the proposals with `locum repair -- COMMAND`, or take one with `locum review`.")?;
    }
    Ok(())
}

/// One signal, as the report shows it.
pub(crate) fn describe(signal: &Signal, colours: Colours) -> String {
    entry(&Group { first: signal, signals: vec![signal] }, colours)
}

pub(super) fn entry(group: &Group<'_>, colours: Colours) -> String {
    let first = group.first;
    let plain = Style::new().force_styling(colours == Colours::On);
    let colour = match first.outcome {
        Outcome::Healed => plain.clone().green(),
        Outcome::Drifted | Outcome::Ambiguous => plain.clone().yellow(),
        Outcome::Gone => plain.clone().red(),
    };
    let outcome = colour.bold().apply_to(format!("{:<9}", first.outcome.to_string()));
    let mut text = format!("{outcome} {}\n", visible(&first.name()));
    let mut row = |label: &str, value: &str| {
        text += &format!("  {} {}\n", plain.clone().dim().apply_to(format!("{label:<7}")), visible(value));
    };
    if let Some(suggestion) = &first.suggestion {
        row("use", &suggestion.to_string());
    }
    if let Some(proposed) = first.proposal.as_ref().filter(|_| first.suggestion.is_none()) {
        row("maybe", &proposed.locator.to_string());
        row("since", &proposed.grounds());
    }
    if let Some(grade) = first.grade() {
        row("grade", &grade.to_string());
    }
    first.causes().iter().for_each(|cause| row("cause", cause));
    first.sources.iter().for_each(|place| row("at", &place.to_string()));
    if first.sources.is_empty() {
        row("at", "not found in the sources");
    }
    row(&group.findings_label().to_lowercase(), &group.findings().join("; "));
    for signal in &group.signals {
        row("signal", &format!("{} on {}, {}", signal.id, signal.key.location(), group::decided(signal)));
        let (tests, more) = group::some_tests(signal);
        if !tests.is_empty() {
            row("tests", &format!("{}{more}", tests.join(", ")));
        }
        if let [first, rest @ ..] = &signal.call_sites[..] {
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            row("from", &format!("{first}{more}"));
        }
    }
    text
}
