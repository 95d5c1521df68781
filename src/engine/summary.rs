//! What a browser tells whoever watches the run, when it closes.

use super::journal::Status;
use super::participant::printable;
use super::state::History;
use locum_strategies::key::Key;

/// The report has the rest.
const MOST_LINES: usize = 5;

/// The counts, a line for each of the first signals, and the next command. A quiet browser has none.
pub(super) fn summary<'a>(
    histories: impl Iterator<Item = (&'a Key, &'a History)>,
    test: Option<&str>,
) -> Option<String> {
    let (mut signals, mut unrecorded) = (Vec::new(), 0);
    for (key, history) in histories {
        match &history.finding {
            // A later match withdraws a refusal.
            Some(finding)
                if finding.is_provisional() || !(finding.outcome.is_refusal() && history.matched) =>
            {
                signals.push((key, finding))
            }
            _ => unrecorded += usize::from(history.lacked_baseline && !history.matched),
        }
    }
    signals.sort_by_key(|(key, _)| *key);
    let count = |status| signals.iter().filter(|(_, finding)| finding.status() == status).count();
    let statuses = [Status::Healed, Status::Healable, Status::Proposed, Status::NotFound, Status::Drifted];
    let counts = statuses.iter().map(|&status| (count(status), status.to_string()));
    let counts: Vec<_> = counts
        .chain([(unrecorded, "missed with no baseline".to_owned())])
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    if counts.is_empty() {
        return None;
    }
    let place = test.map(|test| format!(" in {test}")).unwrap_or_default();
    let mut lines = vec![format!("locum: {}{place}", counts.join(", "))];
    lines.extend(signals.iter().take(MOST_LINES).map(|(key, finding)| {
        let advice =
            finding.suggestion.as_ref().map_or(finding.reason.clone(), |better| format!("use {better}"));
        let proposal = finding.proposal.as_ref().map(|proposed| format!("; maybe {}", proposed.locator));
        format!("  {} {}: {advice}{}", finding.status(), key.locator, proposal.unwrap_or_default())
    }));
    if unrecorded > 0 {
        lines.push("  To heal a locator, first run it with LOCUM_MODE=record where it works.".to_owned());
    }
    lines.push("  Next: locum report".to_owned());
    Some(lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
}
