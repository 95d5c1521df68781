//! A list heals whole, at its new length, or not at all.

use super::rules::Effect;
use super::{Contender, Gate};
use crate::evidence::pictures::Score;
use crate::evidence::{Observer, ScriptSearch};
use crate::model::decision::{Decision, Descriptor, Outcome, Rule, Veto};

/// Holds the recorded members that are still there against the rules, and then takes all of their kind.
///
/// `link` is the one that sees the tree, whose weight and threshold a list is held to.
pub(crate) fn list(observer: &Observer<'_>, link: Descriptor, scripts: ScriptSearch<'_>) -> Decision {
    let members = observer.members();
    let threshold = observer.describer.settings.strategies.link(link.name).threshold;
    let contenders = members.known.iter().map(|seen| {
        let mut one = Contender::new(observer, seen, scripts);
        let value = seen.likeness.whole;
        one.scores.insert(link.name, Score { sees: link.sees, value, agrees: value >= threshold });
        one
    });
    let gate = Gate { observer, contenders: contenders.collect() };
    let refusal = |outcome, rule, reason: &str| Decision {
        candidates: gate.listed(),
        ..Decision::new(outcome, rule, format!("it was a list, and {reason}"))
    };
    let Some(best) = gate.ranked().into_iter().next() else {
        return refusal(Outcome::Gone, Rule::List, "none of its recorded members is here");
    };
    let nodes = match members.whole {
        Ok(nodes) => nodes,
        Err(reason) => return refusal(Outcome::Ambiguous, Rule::List, reason),
    };
    let confidence = gate.confidence(best).min(1.0);
    // A list may span sections, so one member in the recorded view is enough. One that is out stops them all.
    let blocker = gate
        .contenders
        .iter()
        .find(|one| one.effect == Some(Effect::Waiting) || one.evidence.rejected.is_some());
    let judged = blocker.unwrap_or(best);
    let unmet = || {
        nodes.iter().find_map(|&node| observer.unmet(node)).map(|reason| Veto { rule: Rule::Claim, reason })
    };
    let is_unsure = confidence < observer.describer.settings.gate.confidence;
    let unsure = || {
        is_unsure
            .then(|| Veto { rule: Rule::Confidence, reason: "too little of it is as recorded".to_owned() })
    };
    let Some(veto) = judged.veto().or_else(unmet).or_else(unsure) else {
        let reason =
            format!("{} recorded members are among these {} of one kind", members.known.len(), nodes.len());
        let healed = Decision::new(Outcome::Healed, Rule::List, reason);
        return Decision {
            nodes,
            strategy: Some(link.name),
            confidence,
            candidates: gate.listed(),
            ..healed
        };
    };
    let proposal = (judged.effect != Some(Effect::Excluded))
        .then(|| gate.proposal(judged, nodes, judged.seen.prepared.description.to_string(), Some(&veto)));
    Decision {
        proposal,
        confidence,
        ..refusal(
            Outcome::Gone,
            veto.rule,
            &format!("one of those that may be its members is in doubt: {}", veto.reason),
        )
    }
}
