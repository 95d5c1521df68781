//! What a signal's saved case has to show.

use locum_strategies::decision::{Candidate, Strategy};
use serde::Serialize;

use super::pictures::{self, Figure};
use crate::engine::journal::Status;
use crate::engine::journal::saved::SavedCase;
use crate::mend::signals::Signal;

#[derive(Serialize)]
pub(super) struct CardEvidence {
    /// The recorded element, in a few words.
    was: Option<String>,
    /// The chosen element, or the first of a list.
    now: Option<String>,
    before: Option<Figure>,
    /// One for each locator that the signal offers, or one of the old place if it offers none.
    after: Vec<Option<Figure>>,
    /// The width of the widest picture, to which all are scaled alike.
    widest: u32,
    /// Only where no element was found, as the reader must then look for it.
    screen: Option<Figure>,
    candidates: Vec<Row>,
    skipped: Vec<(Strategy, String)>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    candidate: Candidate,
    chosen: bool,
}

/// Each signal's evidence, or why it has none. Decoding screenshots is slow, so all cores share it.
pub(super) fn gather(signals: &[&Signal]) -> Vec<Result<CardEvidence, String>> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let read = |signal: &&Signal| {
        let saved = signal.saved_choosing(signal.suggestion.as_ref());
        saved.map(|saved| CardEvidence::of(signal, &saved)).map_err(|error| error.to_string())
    };
    std::thread::scope(|scope| {
        let shares = signals.chunks(signals.len().div_ceil(cores).max(1));
        let threads: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().map(read).collect::<Vec<_>>())).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

impl CardEvidence {
    fn of(signal: &Signal, saved: &SavedCase) -> Self {
        let decision = &saved.decision;
        let variant = saved.case.baseline.variants.get(decision.variant);
        let row = |candidate: &Candidate| Row {
            chosen: decision.nodes.contains(&candidate.node),
            candidate: Candidate { confidence: candidate.confidence.min(1.0), ..candidate.clone() },
        };
        let candidates: Vec<Row> = decision.candidates.iter().map(row).collect();
        let now = candidates.iter().find(|row| row.chosen).map(|row| match decision.nodes.len() {
            1 => row.candidate.summary.clone(),
            all => format!("{}, one of {all}", row.candidate.summary),
        });
        let after: Vec<_> = if signal.suggestion.is_some() || signal.proposal.is_none() {
            vec![pictures::after(saved, &decision.nodes)]
        } else {
            signal.proposals().map(|proposed| pictures::after(saved, &proposed.proposal.nodes)).collect()
        };
        let before = variant.and_then(|variant| variant.picture.as_ref()).and_then(pictures::before);
        Self {
            was: variant.map(|variant| variant.element.to_string()),
            now,
            widest: after.iter().chain([&before]).flatten().map(|figure| figure.width).max().unwrap_or(1),
            before,
            after,
            screen: (signal.status() == Status::NotFound).then(|| pictures::whole_screen(saved)).flatten(),
            candidates,
            skipped: decision.skipped.clone().into_iter().collect(),
        }
    }
}
