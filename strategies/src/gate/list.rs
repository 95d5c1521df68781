//! A list heals whole, at its new length, or not at all.

use std::collections::{BTreeMap, BTreeSet};

use super::vetoes::Examiner;
use crate::evidence::likeness::{Lookalike, PreparedDescription};
use crate::model::baseline::Variant;
use crate::model::case::Case;
use crate::model::decision::{Candidate, Decision, Descriptor, Outcome, Rule, Strategy};
use crate::model::description::{Describer, ElementDescription};
use crate::model::scene::Platform;
use crate::model::settings::AttributeKind;

/// An attribute with its value, or one class.
type Mark<'a> = (&'a str, &'a str);
type Refusal = (Outcome, Rule, String);

/// Finds the recorded members that are still there, and then all that is of their kind.
pub(crate) fn list(
    case: &Case,
    variant: &Variant,
    describer: &Describer<'_>,
    link: Option<Descriptor>,
) -> Decision {
    let link = link.map_or(Strategy(""), |link| link.name);
    let examiner = Examiner::new(case, variant, describer);
    let prepared =
        |description: &ElementDescription| PreparedDescription::new(description.clone(), describer.settings);
    let members: Vec<_> = std::iter::once(&variant.element).chain(&variant.members).map(prepared).collect();
    let known = recognise(&examiner, &members);
    let lcs = describer.settings.strategies.link(link);
    let confidence = |likeness: f32| {
        (likeness + if likeness >= lcs.threshold { lcs.weight * likeness } else { 0.0 }) / 2.0
    };
    let describe = |&(seen, likeness): &(&Lookalike, f32)| Candidate {
        node: seen.node,
        summary: seen.prepared.description.to_string(),
        likeness,
        scores: BTreeMap::from([(link, likeness)]),
        confidence: confidence(likeness),
        veto: None,
    };
    let candidates: Vec<_> = known.iter().map(describe).collect();
    let best = candidates.iter().map(|one| one.confidence).fold(0.0, f32::max);
    let known: Vec<_> = known.into_iter().map(|(seen, _)| seen).collect();
    let found = match best >= describer.settings.gate.confidence && !known.is_empty() {
        true => gather(&examiner, &members, &known),
        false => Err((
            Outcome::Gone,
            Rule::List,
            "it is a list, and none of its recorded members is here".to_owned(),
        )),
    };
    let decision = match found {
        Ok(nodes) => {
            let reason =
                format!("{} recorded members are among these {} of one kind", known.len(), nodes.len());
            Decision { nodes, strategy: Some(link), ..Decision::refusal(Outcome::Healed, Rule::List, reason) }
        }
        Err((outcome, rule, reason)) => Decision::refusal(outcome, rule, reason),
    };
    Decision { confidence: best.min(1.0), candidates, ..decision }
}

/// For each member, the live element with its label and owner that fits it best.
fn recognise<'e>(examiner: &'e Examiner<'_>, members: &[PreparedDescription]) -> Vec<(&'e Lookalike, f32)> {
    let settings = examiner.describer.settings;
    let best_for = |member: &PreparedDescription| {
        let same = examiner.lookalikes.iter().filter(|seen| {
            let (then, now) = (&member.description, &seen.prepared.description);
            let same_words = member.label.without_data() == seen.prepared.label.without_data()
                && (!member.label.is_empty() || then.glyph == now.glyph);
            let same_record = then.role.is_control() || then.owner.is_empty();
            let is_it = if same_record {
                same_words && (then.owner == now.owner || now.owner.is_empty())
            } else {
                same_words || (then.owner == now.owner && then.shape == now.shape)
            };
            is_it
                && then.dialog == now.dialog
                && (then.hidden || !now.hidden)
                && !is_outsider(examiner, members, seen)
        });
        let scored = same.map(|seen| (seen, member.likeness(&seen.prepared, settings).whole));
        scored.reduce(|best, other| if other.1 > best.1 { other } else { best })
    };
    let mut known: Vec<_> = members.iter().filter_map(best_for).collect();
    known.sort_by_key(|(seen, _)| seen.node);
    known.dedup_by_key(|(seen, _)| seen.node);
    known
}

/// Whether an element is more like one that the locator did not match than like any that it did.
fn is_outsider(examiner: &Examiner<'_>, members: &[PreparedDescription], seen: &Lookalike) -> bool {
    let fit = |recorded: &[PreparedDescription]| {
        let fits = recorded.iter().map(|one| one.likeness(&seen.prepared, examiner.describer.settings));
        fits.fold((0.0_f32, 0.0_f32), |best, fit| (best.0.max(fit.structure), best.1.max(fit.unplaced)))
    };
    let (ours, theirs) = (fit(members), fit(&examiner.rivals));
    theirs.0 >= ours.0 && theirs.1 > ours.1
}

fn gather(
    examiner: &Examiner<'_>,
    members: &[PreparedDescription],
    known: &[&Lookalike],
) -> Result<Vec<usize>, Refusal> {
    let (tree, first) = (&examiner.describer.tree, known[0]);
    let unsure = |reason: &str| (Outcome::Ambiguous, Rule::List, format!("it is a list, and {reason}"));
    let is_member = |node: &usize| tree.node(*node).tag == first.prepared.description.tag;
    let with = |&mark: &Mark<'_>| {
        tree.elements().filter(is_member).filter(|&node| marks(examiner, node).contains(&mark)).collect()
    };
    let is_new = |(name, value): &Mark<'_>| {
        !members.iter().any(|member| {
            member
                .description
                .attribute(name)
                .is_some_and(|old| old == *value || old.split(' ').any(|class| class == *value))
        })
    };
    let mut shared = marks(examiner, first.node);
    shared.retain(|mark| known.iter().all(|seen| marks(examiner, seen.node).contains(mark)));
    let (new, old): (Vec<_>, Vec<_>) = shared.into_iter().partition(is_new);
    let kin: BTreeSet<usize> =
        known.iter().flat_map(|seen| tree.on_same_path(seen.node).chain([seen.node])).collect();
    let by_node: BTreeMap<usize, &Lookalike> =
        examiner.lookalikes.iter().map(|seen| (seen.node, seen)).collect();
    let is_pure = |set: &BTreeSet<usize>| {
        let belongs = |node| by_node.get(node).is_some_and(|seen| !is_outsider(examiner, members, seen));
        known.iter().all(|seen| set.contains(&seen.node)) && set.iter().all(belongs)
    };
    let was_all_kin = examiner.variant.others_on_path == 0;
    let mut sets: BTreeSet<BTreeSet<usize>> = new.iter().map(with).filter(is_pure).collect();
    if sets.is_empty() && was_all_kin {
        // With no new mark, the list is what it was: everything of its kind.
        sets.extend(
            old.iter()
                .map(with)
                .chain([kin.clone()])
                .filter(|set| set.is_subset(&kin) && is_pure(set))
                .min_by_key(BTreeSet::len),
        );
    }
    let whole = match sets.len() {
        0 => return Err(unsure("nothing tells its members from other elements")),
        _ if was_all_kin && sets.contains(&kin) => kin,
        1 if known.len() > 1 || !was_all_kin => sets.pop_first().unwrap_or_default(),
        _ => return Err(unsure("it is not clear where it ends")),
    };
    for seen in known {
        examiner.not_rejected(seen).map_err(|why| (Outcome::Gone, why.rule, why.reason))?;
    }
    for &node in &whole {
        let unmet =
            |reason| (Outcome::Gone, Rule::Claim, format!("it is a list, and of one member: {reason}"));
        examiner.asserted.holds_for(node).map_err(unmet)?;
    }
    Ok(whole.into_iter().collect())
}

fn marks<'a>(examiner: &Examiner<'a>, node: usize) -> Vec<Mark<'a>> {
    let element = examiner.describer.tree.node(node);
    let kind = |name: &str| examiner.describer.settings.attributes.kind(name);
    // The rows of an app share their ids, as those of a page share their classes.
    let in_app = examiner.describer.tree.scene.platform != Platform::Web;
    let attributes = element.attributes.iter().filter(|(name, _)| {
        matches!(kind(name), AttributeKind::TestId | AttributeKind::Name) || (in_app && *name == "id")
    });
    element
        .classes()
        .map(|class| ("class", class))
        .chain(attributes.map(|(name, value)| (name.as_str(), value.as_str())))
        .collect()
}
