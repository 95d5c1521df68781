//! The report as one HTML file that needs no network.

mod card;
mod pictures;

use std::collections::BTreeSet;
use std::io::{self, Write};

use minijinja::{Environment, Value, context};

use super::overview::Overview;
use super::{Report, group};
use crate::engine::store::Store;
use crate::mend::signals::{Signal, Standing};
use crate::text::visible;
use card::Card;

/// How many cards are drawn at a time, which bounds the memory that pictures take.
const BATCH: usize = 32;
/// How many cards hold their whole screen, which bounds the size of the page.
const MOST_WHOLE: usize = 200;

/// Each part of the page: its id, its title, what it says of its cards, and which those are.
const PARTS: [(&str, &str, &str, &[Standing]); 5] = [
    (
        "review",
        "Needs your review",
        "locum is not sure of these. For each, say whether the element outlined under “Now” is the one that the test means.",
        &[Standing::Open],
    ),
    (
        "by-hand",
        "To change by hand",
        "locum cannot make these changes for you.",
        &[Standing::Rejected, Standing::ByHand],
    ),
    (
        "ready",
        "Ready to write",
        "locum or you found these elements. The tests still have the old locators.",
        &[Standing::Named, Standing::Ready],
    ),
    (
        "unneeded",
        "Missing, but the tests passed",
        "The tests may be checking that these are absent.",
        &[Standing::Unneeded],
    ),
    (
        "done",
        "Done",
        "These need nothing more. To undo a change, edit the test or use git.",
        &[Standing::Kept, Standing::Written],
    ),
];

pub(super) fn write(report: &Report<'_>, store: &Store, out: &mut dyn Write) -> io::Result<()> {
    let templates = templates().map_err(io::Error::other)?;
    let render = |name: &str, values: Value| {
        templates.get_template(name).and_then(|template| template.render(values)).map_err(io::Error::other)
    };
    let (values, signals) = page(report);
    let page = render("page.html", values)?;
    let mut between_cards = page.split("<!--card-->");
    let mut drawn = BTreeSet::new();
    for (number, batch) in signals.chunks(BATCH).enumerate() {
        for Card { values, mut screens } in cards(report, store, batch, number * BATCH < MOST_WHOLE) {
            screens.retain(|screen| drawn.insert(screen.id.clone()));
            out.write_all(between_cards.next().unwrap_or_default().as_bytes())?;
            out.write_all(render("card.html", context! { card => values })?.as_bytes())?;
            out.write_all(render("screens.html", context! { screens })?.as_bytes())?;
        }
    }
    between_cards.try_for_each(|rest| out.write_all(rest.as_bytes()))
}

/// Decoding screenshots is slow, so all cores share it.
fn cards(report: &Report<'_>, store: &Store, signals: &[&Signal], is_whole: bool) -> Vec<Card> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let draw = |signal: &&Signal| card::card(report, signal, store.dir(), is_whole);
    std::thread::scope(|scope| {
        let shares = signals.chunks(signals.len().div_ceil(cores).max(1));
        let threads: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().map(draw).collect::<Vec<_>>())).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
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
    templates.add_filter("px", |length: Option<f64>| length.unwrap_or_default().round() as i32);
    templates.add_template("parts.html", include_str!("parts.jinja"))?;
    templates.add_template("page.html", include_str!("page.jinja"))?;
    templates.add_template("card.html", include_str!("card.jinja"))?;
    templates.add_template("screens.html", include_str!("screens.jinja"))?;
    Ok(templates)
}

/// The page without its cards, and the signals whose cards go into it, in their order.
fn page<'a>(report: &Report<'a>) -> (Value, Vec<&'a Signal>) {
    let (run, mut signals, mut parts) = (report.run, Vec::new(), Vec::new());
    for (id, title, note, standings) in PARTS {
        let own: Vec<&Signal> = standings.iter().flat_map(|&standing| run.standing_at(standing)).collect();
        let bundles = group::bundles(&own);
        let shown = bundles.iter().map(|(reason, signals)| context! { reason, count => signals.len() });
        parts.extend(
            (!own.is_empty()).then(
                || context! { id, title, note, count => own.len(), bundles => shown.collect::<Vec<_>>() },
            ),
        );
        signals.extend(bundles.into_iter().flat_map(|(_, signals)| signals));
    }
    let (overview, project) = (Overview::of(report), report.project.canonicalize().unwrap_or_default());
    let values = context! {
        next_is_review => overview.next.as_ref().is_some_and(|next| next.is_review),
        overview,
        parts,
        project => project.file_name().map(|name| name.to_string_lossy()),
        run => run.name(),
        ended => run.ended,
        flags => run.flags() + run.source_flags().as_str(),
        style => include_str!("report.css"),
        script => [include_str!("verdicts.js"), include_str!("viewer.js"), include_str!("report.js")].join("\n"),
    };
    (values, signals)
}
