//! The report as one HTML file that needs no network.

mod evidence;
mod pictures;

use std::io::{self, Write};

use locum_strategies::chain;
use locum_strategies::locator::Locator;
use locum_strategies::suggest::Grade;
use minijinja::{Environment, Value, context};

use super::Report;
use super::advice::advice;
use super::group::{self, Group};
use super::overview::{self, Overview};
use crate::engine::journal::{ProposedLocator, Status};
use crate::mend::signals::Signal;
use crate::text::visible;
use evidence::CardEvidence;

/// How many pieces of work are drawn at a time, which bounds the memory that pictures take.
const BATCH: usize = 64;

pub(super) fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let templates = templates().map_err(io::Error::other)?;
    let render = |name: &str, values: Value| {
        templates.get_template(name).and_then(|template| template.render(values)).map_err(io::Error::other)
    };
    let page = render("page.html", page(report))?;
    let (head, tail) = page.split_once("<!--cards-->").unwrap_or((&page, ""));
    out.write_all(head.as_bytes())?;
    for batch in group::groups(&report.run.signals).chunks(BATCH) {
        let signals: Vec<&Signal> = batch.iter().flat_map(|group| &group.signals).copied().collect();
        let mut evidence = evidence::gather(&signals).into_iter();
        for group in batch {
            out.write_all(render("card.html", card(report, group, &mut evidence))?.as_bytes())?;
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
    templates.add_template("parts.html", include_str!("parts.jinja"))?;
    templates.add_template("page.html", include_str!("page.jinja"))?;
    templates.add_template("card.html", include_str!("card.jinja"))?;
    Ok(templates)
}

fn status(status: Status) -> Value {
    context! { name => status.to_string(), class => status.to_string().replace(' ', "-"), meaning => status.meaning() }
}

fn page(report: &Report<'_>) -> Value {
    let signals = &report.run.signals;
    let count = |(one, count): (Status, usize)| context! { status => status(one), count };
    let link = |signal: &&Signal| context! { id => signal.id, locator => signal.name(), status => status(signal.status()) };
    let test = |(name, signals): (Option<&str>, Vec<&Signal>)| {
        let ending = name.map(|name| overview::ending(report.run, name));
        context! { name, ending, signals => signals.iter().map(link).collect::<Vec<_>>() }
    };
    context! {
        overview => Overview::of(report),
        summary => group::summary(signals),
        counts => group::counts(signals).into_iter().map(count).collect::<Vec<_>>(),
        causes => group::shared_causes(signals),
        tests => group::by_test(signals).into_iter().map(test).collect::<Vec<_>>(),
        // The page outlives its run's being the latest, and another run has other candidates.
        run_flags => report.run.lasting_flags(),
        style => include_str!("report.css"),
        script => include_str!("report.js"),
    }
}

/// A locator that may take the broken one's place. `accept` is what `locum accept` takes for it.
fn offer(
    signal: &Signal,
    locator: &Locator,
    accept: Option<String>,
    proposed: Option<&ProposedLocator>,
) -> Value {
    let (code, kind) = group::replacement(signal, locator);
    let respelling = signal.respellings.get(locator);
    context! {
        code,
        kind,
        accept,
        // As JSON, since the page spells out what cannot be printed.
        copied => serde_json::to_string(respelling.map_or(&locator.value, |it| &it.new)).ok(),
        replaces => respelling.map(|it| &it.old),
        grade => Grade::of(&signal.key.locator, locator),
        proposal => proposed.map(|proposed| &proposed.proposal),
    }
}

/// The suggestion, or else the proposal and its runners-up.
fn offers(signal: &Signal) -> Vec<Value> {
    let can_be_judged = signal.case.is_some() && signal.verdict.is_none() && !signal.is_fixed;
    if let Some(suggestion) = &signal.suggestion {
        // To accept a drift is to keep the old locator.
        let accept = (can_be_judged && signal.status() != Status::Drifted).then(|| signal.id.clone());
        return vec![offer(signal, suggestion, accept, None)];
    }
    let numbered = |(proposed, number): (&ProposedLocator, usize)| {
        let accept = can_be_judged.then(|| format!("{}:{number}", signal.id));
        offer(signal, &proposed.locator, accept, Some(proposed))
    };
    signal.proposals().zip(1..).map(numbered).collect()
}

fn card(
    report: &Report<'_>,
    group: &Group<'_>,
    evidence: &mut impl Iterator<Item = Result<CardEvidence, String>>,
) -> Value {
    let signal = |(signal, evidence): (&&Signal, Result<CardEvidence, String>)| {
        context! {
            id => signal.id,
            location => signal.key.location(),
            decided => group::decided(signal),
            tests => signal.tests,
            findings => group::findings(signal),
            changes => signal.changes,
            advice => advice(report, signal),
            offers => offers(signal),
            problem => evidence.as_ref().err(),
            evidence => evidence.as_ref().ok(),
        }
    };
    let first = group.first;
    context! {
        status => status(first.status()),
        locator => first.name(),
        label => group.findings_label(),
        sources => first.sources.iter().map(ToString::to_string).collect::<Vec<_>>(),
        nowhere => group::nowhere(first),
        suspect => group.signals.iter().any(|signal| signal.suspect),
        links => chain::links().map(|link| link.name).collect::<Vec<_>>(),
        signals => group.signals.iter().zip(evidence).map(signal).collect::<Vec<_>>(),
    }
}
