//! Which baselines a run no longer uses, and whether that run can be trusted to say so.

use std::collections::HashSet;

use super::target::Target;
use crate::Error;
use crate::engine::journal::results::TestOutcome;
use crate::engine::store::Store;
use crate::mend::signals::Run;
use crate::mend::source::successors;
use crate::text::counted;
use locum_strategies::key::Key;

/// The baselines that a run did not use.
pub(crate) struct Unused {
    pub keys: Vec<Key>,
    /// Why the run may have been only a part of the suite.
    pub why_partial: Option<String>,
}

pub(crate) fn unused(run: &Run, store: &Store) -> Result<Unused, Error> {
    // `locum fix` may have moved baselines to these since the run.
    let suggestions = run.signals.iter().filter_map(|signal| signal.suggestion.as_ref());
    let mut coming: HashSet<_> = suggestions.flat_map(successors).collect();
    let all = store.keys()?;
    // It may also have written a locator of another kind.
    let stored: HashSet<&Key> = all.iter().map(|(key, _)| key).collect();
    for signal in run.signals.iter().filter(|signal| !stored.contains(&signal.key)) {
        let target = signal.suggestion.as_ref().map(|suggestion| Target::new(signal, suggestion));
        coming.extend(target.iter().flat_map(Target::alternatives).flat_map(successors));
    }
    let is_used = |key: &Key| {
        run.used.contains_key(key) || key.scope.iter().chain([&key.locator]).any(|one| coming.contains(one))
    };
    let total = all.len();
    let mut keys: Vec<Key> = all.into_iter().map(|(key, _)| key).filter(|key| !is_used(key)).collect();
    keys.sort();
    let refusals = run.signals.iter().filter(|signal| signal.outcome.is_refusal()).count();
    let cut_short = run.tests.values().flatten().filter(|&&outcome| outcome != TestOutcome::Passed).count();
    let why_partial = if run.damage.is_some() {
        Some("its journals are damaged".to_owned())
    } else if refusals > 0 {
        Some(format!("it has {}, so a test may have stopped early", counted(refusals, "refusal")))
    } else if cut_short > 0 {
        Some(format!("{} failed or did not run", counted(cut_short, "test")))
    } else if !run.undecided.is_empty() || !run.unrecorded.is_empty() {
        Some("a locator missed, so a test may have stopped early".to_owned())
    } else {
        (keys.len() * 2 > total).then(|| format!("it used only {} of {total} baselines", total - keys.len()))
    };
    Ok(Unused { keys, why_partial })
}
