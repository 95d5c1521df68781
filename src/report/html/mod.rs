//! The report as one HTML file that needs no network.

mod evidence;
mod pictures;

use std::io::{self, Write};

use locum_strategies::chain;
use minijinja::{Environment, Value, context};

use super::NotReached;
use super::group::{self, Group};
use crate::journal::ProposedLocator;
use crate::signals::Signal;
use crate::text::visible;
use evidence::CardEvidence;

/// How many pieces of work are drawn at a time, which bounds the memory that pictures take.
const BATCH: usize = 64;

pub(super) fn write(signals: &[Signal], not_reached: &NotReached, out: &mut dyn Write) -> io::Result<()> {
    let templates = templates().map_err(io::Error::other)?;
    let render = |name: &str, values: Value| {
        templates.get_template(name).and_then(|template| template.render(values)).map_err(io::Error::other)
    };
    let counts: Vec<_> = group::counts(signals).into_iter().collect();
    let (style, script) = (include_str!("report.css"), include_str!("report.js"));
    let causes = group::shared_causes(signals);
    let page = render(
        "page.html",
        context! { summary => group::summary(signals), not_reached => not_reached.summary(), counts, causes, style, script },
    )?;
    let (head, tail) = page.split_once("<!--cards-->").unwrap_or((&page, ""));
    out.write_all(head.as_bytes())?;
    let mut groups = group::groups(signals);
    // What most needs a look comes first: refusals, drifts, and suspect heals.
    groups.sort_by_key(|group| {
        std::cmp::Reverse((group.first.outcome, group.signals.iter().any(|signal| signal.suspect)))
    });
    for batch in groups.chunks(BATCH) {
        let signals: Vec<&Signal> = batch.iter().flat_map(|group| &group.signals).copied().collect();
        let mut evidence = evidence::gather(&signals).into_iter();
        for group in batch {
            out.write_all(render("card.html", card(group, &mut evidence))?.as_bytes())?;
        }
    }
    out.write_all(tail.as_bytes())
}

/// The `.html` of their names makes every value in them text.
fn templates() -> Result<Environment<'static>, minijinja::Error> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.set_formatter(|out, state, value| match value.as_str().filter(|_| !value.is_safe()) {
        Some(text) => minijinja::escape_formatter(out, state, &Value::from(visible(text))),
        None => minijinja::escape_formatter(out, state, value),
    });
    templates.add_filter("score", |score: f64| format!("{score:.2}"));
    templates.add_template("page.html", include_str!("page.jinja"))?;
    templates.add_template("card.html", include_str!("card.jinja"))?;
    Ok(templates)
}

fn proposal(proposed: &ProposedLocator) -> Value {
    context! { locator => proposed.locator.to_string(), grounds => proposed.grounds() }
}

fn card(group: &Group<'_>, evidence: &mut impl Iterator<Item = Result<CardEvidence, String>>) -> Value {
    let signal = |(signal, evidence): (&&Signal, Result<CardEvidence, String>)| {
        // Each phrase is split at its backticks, so that every other part is code.
        let findings: Vec<Vec<_>> =
            group::findings(signal).map(|phrase| phrase.split('`').collect()).collect();
        context! {
            id => signal.id,
            location => signal.key.location(),
            decided => group::decided(signal),
            strategy => signal.strategy,
            tests => signal.tests,
            findings,
            proposals => signal.proposals().filter(|_| signal.suggestion.is_none()).map(proposal).collect::<Vec<_>>(),
            problem => evidence.as_ref().err(),
            evidence => evidence.as_ref().ok(),
        }
    };
    let first = group.first;
    context! {
        outcome => first.outcome,
        locator => first.name(),
        suggestion => first.suggestion.as_ref().map(ToString::to_string),
        grade => first.grade(),
        copied => first.suggestion.as_ref().and_then(|suggestion| serde_json::to_string(&suggestion.value).ok()),
        sources => first.sources.iter().map(ToString::to_string).collect::<Vec<_>>(),
        suspect => group.signals.iter().any(|signal| signal.suspect),
        links => chain::links().map(|link| link.name).collect::<Vec<_>>(),
        signals => group.signals.iter().zip(evidence).map(signal).collect::<Vec<_>>(),
    }
}
