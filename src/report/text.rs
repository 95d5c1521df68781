//! The report for a terminal.

use std::io::{self, Write};

use console::Style;

use super::Report;
use super::advice::advice;
use super::group::{self, Group};
use super::overview::Overview;
use crate::engine::journal::Status;
use crate::mend::signals::{Signal, Verdict};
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

    fn plain(self) -> Style {
        Style::new().force_styling(self == Self::On)
    }
}

pub(super) fn write_opening(overview: &Overview, colours: Colours, out: &mut dyn Write) -> io::Result<()> {
    let bold = colours.plain().bold();
    writeln!(out, "{}", bold.apply_to(&overview.headline))?;
    for failed in &overview.failed_tests {
        writeln!(out, "  {}", visible(&failed.line(str::to_owned, str::to_owned)))?;
    }
    overview.notes.iter().try_for_each(|note| writeln!(out, "{}", visible(note)))?;
    let mut next = overview.next.iter();
    next.try_for_each(|next| {
        writeln!(out, "Next: {}\n  {}", bold.apply_to(visible(&next.command)), next.purpose)
    })
}

pub(super) fn write(report: &Report<'_>, colours: Colours, out: &mut dyn Write) -> io::Result<()> {
    let (overview, signals, bold) = (Overview::of(report), &report.run.signals, colours.plain().bold());
    write_opening(&overview, colours, out)?;
    if signals.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{}.", group::summary(signals))?;
    for (cause, count) in group::shared_causes(signals) {
        writeln!(out, "{count} locators: {}.", visible(&cause))?;
    }
    for (title, groups) in group::sections(report) {
        title.iter().try_for_each(|title| writeln!(out, "\n== {}", bold.apply_to(visible(title))))?;
        groups.iter().try_for_each(|group| write!(out, "\n{}", entry(group, Some(report), colours)))?;
    }
    // The opening has scrolled away by now.
    let next = overview.next.map(|next| format!(" Next: {}", visible(&next.command)));
    writeln!(out, "\n{}{}", overview.headline, next.unwrap_or_default())
}

/// One signal as the report shows it, for a person who is being asked about it.
pub(crate) fn describe(signal: &Signal, colours: Colours) -> String {
    entry(&Group { first: signal, signals: vec![signal] }, None, colours)
}

/// With a report, it says what to do.
pub(super) fn entry(group: &Group<'_>, report: Option<&Report<'_>>, colours: Colours) -> String {
    let first = group.first;
    let colour = match first.status() {
        _ if first.verdict == Some(Verdict::Rejected) => colours.plain().red(),
        Status::Healed | Status::Confirmed => colours.plain().green(),
        Status::Healable | Status::Drifted | Status::Proposed => colours.plain().yellow(),
        Status::NotFound => colours.plain().red(),
    };
    let mut text =
        format!("{} {}\n", colour.bold().apply_to(format!("{:<9}", first.label())), visible(&first.name()));
    let mut row = |label: &str, value: &str| {
        text += &format!("  {} {}\n", colours.plain().dim().apply_to(format!("{label:<7}")), visible(value));
    };
    first.sources.iter().for_each(|place| row("at", &place.to_string()));
    if first.sources.is_empty() {
        row("at", group::nowhere(first));
    }
    row(&group.findings_label().to_lowercase(), &group.findings().join("; "));
    if let Some((offer, grade)) = first.offer().zip(first.grade()) {
        let (code, kind) = group::replacement(first, offer);
        let kind = kind.map(|kind| format!("{kind}, ")).unwrap_or_default();
        row(
            if first.suggestion.is_some() { "use" } else { "maybe" },
            &format!("{code}  ({kind}{grade} locator)"),
        );
    }
    if let Some(proposed) = first.proposal.as_ref().filter(|_| first.suggestion.is_none()) {
        row("since", &proposed.support());
        for (other, number) in first.runners_up.iter().zip(2..) {
            let (code, _) = group::replacement(first, &other.locator);
            row("or", &format!("{code}  ({}; accept {}:{number})", other.proposal.summary, first.id));
        }
    }
    first.obstacle.iter().filter(|_| !first.sources.is_empty()).for_each(|obstacle| row("but", obstacle));
    for signal in &group.signals {
        let (tests, more) = group::some_tests(signal);
        if !tests.is_empty() {
            row("tests", &format!("{}{more}", tests.join(", ")));
        }
        let is_elsewhere = |site: &&String| signal.sources.iter().all(|place| place.to_string() != **site);
        if let [first, rest @ ..] = &signal.call_sites.iter().filter(is_elsewhere).collect::<Vec<_>>()[..] {
            let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            row("from", &format!("{first}{more}"));
        }
        row("id", &format!("{} on {}; {}", signal.id, signal.key.location(), group::decided(signal)));
        report.iter().for_each(|report| row("to do", &advice(report.run, signal)));
    }
    text
}
