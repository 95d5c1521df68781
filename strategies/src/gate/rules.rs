//! The rules, in the order in which they are applied to a candidate's [`Evidence`].
//!
//! A candidate heals only if it breaks none. The same table serves single finds, lists and drift.

use crate::model::decision::{Rule, Veto};
use crate::model::evidence::{Evidence, Kind, Label, Likeness, Picture, Place};

/// What breaking a rule leaves of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// It is the same thing, but the locator may be waiting. It can be proposed.
    Waiting,
    /// It is not proved to be the same thing. It can be proposed.
    Unproved,
    /// A witness says that it is another thing. It can be proposed, and only a person can confirm it.
    Contradicted,
    /// No one would take it for the recorded element.
    Excluded,
}

type Check = fn(&Evidence) -> Option<String>;

const RULES: [(Rule, Effect, Check); 20] = [
    (Rule::Likeness, Effect::Excluded, is_implausible),
    (Rule::Rejected, Effect::Excluded, |evidence| evidence.rejected.clone()),
    (Rule::State, Effect::Excluded, |evidence| evidence.hidden.clone()),
    (Rule::Owner, Effect::Excluded, |evidence| evidence.other_record.clone()),
    (Rule::Rival, Effect::Excluded, |evidence| evidence.rival.clone()),
    (Rule::Drift, Effect::Excluded, |evidence| evidence.match_stands.clone()),
    // Proof 1: it is the same thing.
    (Rule::Meaning, Effect::Contradicted, has_opposed_label),
    (Rule::Owner, Effect::Contradicted, |evidence| evidence.changed_record.clone()),
    (Rule::Screen, Effect::Contradicted, |evidence| evidence.other_view.clone()),
    (Rule::Meaning, Effect::Contradicted, |evidence| evidence.other_key.clone()),
    (Rule::Picture, Effect::Contradicted, shows_another_icon),
    (Rule::Role, Effect::Unproved, |evidence| evidence.other_role.clone()),
    (Rule::Reworded, Effect::Unproved, has_unsupported_label),
    (Rule::Picture, Effect::Unproved, has_unsupported_picture),
    (Rule::Witnesses, Effect::Unproved, has_one_witness),
    (Rule::List, Effect::Unproved, |evidence| evidence.one_of_many.clone()),
    // Proof 2: the locator is dead, and not waiting.
    (Rule::State, Effect::Waiting, |evidence| evidence.disabled.clone()),
    (Rule::Claim, Effect::Waiting, |evidence| evidence.unmet.clone()),
    (Rule::Alive, Effect::Waiting, |evidence| evidence.alive.clone().or_else(|| has_lost_a_state(evidence))),
    (Rule::Worked, Effect::Waiting, |evidence| evidence.worked_here.clone()),
];

/// Every rule that a candidate breaks, in order.
pub(crate) fn broken(evidence: &Evidence) -> impl Iterator<Item = (Effect, Veto)> {
    RULES.iter().filter_map(|&(rule, effect, check)| Some((effect, Veto { rule, reason: check(evidence)? })))
}

/// The gravest effect of the rules that a candidate breaks.
pub(super) fn worst(evidence: &Evidence) -> Option<Effect> {
    broken(evidence).map(|(effect, _)| effect).max()
}

fn is_implausible(evidence: &Evidence) -> Option<String> {
    let is_near = evidence.place >= Place::Near;
    let is_alike = evidence.likeness >= Likeness::Fair;
    let by_label = match evidence.label {
        Label::Same | Label::Synonym => is_alike || is_near,
        Label::Adjusted | Label::Reworded => {
            is_alike
                && (is_near
                    || evidence.markup.is_some()
                    || evidence.label == Label::Adjusted && evidence.likeness == Likeness::High)
        }
        Label::Missing => {
            (is_near || evidence.markup.is_some())
                && is_alike
                && (evidence.picture != Picture::Different
                    || evidence.icon == Picture::Same
                    || (evidence.place, evidence.likeness) == (Place::Same, Likeness::High))
        }
        Label::Other | Label::Opposed(_) => {
            is_near && is_alike && (evidence.markup.is_some() || evidence.place == Place::Same)
        }
    };
    let is_plausible =
        by_label || evidence.key.is_some() || evidence.meets_locator || evidence.picture == Picture::Same;
    (!is_plausible).then(|| "it is too unlike the recorded element".to_owned())
}

fn has_opposed_label(evidence: &Evidence) -> Option<String> {
    let is_contents =
        evidence.kind == Kind::Container || (evidence.kind == Kind::Text && evidence.meets_locator);
    match &evidence.label {
        Label::Opposed(how) if !is_contents => {
            Some(format!("its label means something else, as it differs by {how}"))
        }
        _ => None,
    }
}

/// Another label needs a kept key to vouch for it. Sharing most words is not enough.
fn has_unsupported_label(evidence: &Evidence) -> Option<String> {
    let is_near = evidence.place >= Place::Near;
    let keeps_key = evidence.key.is_some() && is_near;
    let keeps_purpose = evidence.key.as_ref().is_some_and(|key| key.is_purpose && (is_near || !key.is_local));
    // Of an icon button, the label is only the tooltip.
    let keeps_icon = evidence.picture == Picture::Same
        && (evidence.key.is_some() || (evidence.markup.is_some() && is_near));
    let is_supported = match (evidence.kind, &evidence.label) {
        (_, Label::Same | Label::Synonym) | (Kind::Icon | Kind::Blank, Label::Missing) => true,
        (Kind::Container, label) => {
            let is_mostly_the_same =
                *label <= Label::Reworded && is_near && evidence.likeness == Likeness::High;
            evidence.key.is_some() || evidence.meets_locator || is_mostly_the_same
        }
        (Kind::Text | Kind::Icon, _) => evidence.meets_locator,
        (Kind::Control, Label::Adjusted | Label::Missing) => {
            keeps_key || keeps_purpose || (evidence.picture == Picture::Same && is_near)
        }
        (Kind::Control, Label::Reworded) => keeps_purpose || keeps_icon,
        _ => keeps_purpose,
    };
    (!is_supported).then(|| "its label differs, and nothing proves that it means the same".to_owned())
}

/// What has no label is known by its looks, by a key, or as the only such thing in its place.
fn has_unsupported_picture(evidence: &Evidence) -> Option<String> {
    if !matches!(evidence.kind, Kind::Icon | Kind::Blank) || evidence.meets_locator {
        return None;
    }
    let is_placed = match evidence.likeness {
        Likeness::High => {
            evidence.markup.is_some() || evidence.place >= Place::Near && evidence.kind == Kind::Blank
        }
        Likeness::Fair => evidence.place == Place::Same && evidence.kind == Kind::Blank,
        Likeness::Low => false,
    };
    let reason = match evidence.picture {
        Picture::Same => return None,
        _ if evidence.key.is_some() => return None,
        _ if evidence.icon == Picture::Same && stands_where_it_did(evidence) => return None,
        Picture::Unseen if is_placed => return None,
        Picture::Unseen => "it has no label, and its picture could not be compared",
        Picture::Different if evidence.kind == Kind::Blank => "it stands beside another caption",
        Picture::Different => "it has no label, and looks different",
    };
    Some(reason.to_owned())
}

/// Every page has more than one cross or arrow, so what an icon shows needs a second witness.
fn stands_where_it_did(evidence: &Evidence) -> bool {
    evidence.place == Place::Same || (evidence.place == Place::Near && evidence.markup.is_some())
}

fn shows_another_icon(evidence: &Evidence) -> Option<String> {
    (evidence.icon == Picture::Different).then(|| "its icon shows something else".to_owned())
}

/// A label alone proves nothing: every view has its "Save".
fn has_one_witness(evidence: &Evidence) -> Option<String> {
    // A field's name is often its label once more.
    let has_second = evidence.keeps_own_key()
        || evidence.meets_locator
        || evidence.picture == Picture::Same
        || evidence.place >= Place::Near
        || evidence.markup.is_some()
        || evidence.kind == Kind::Member;
    let rests_on_label = evidence.label <= Label::Synonym;
    (rests_on_label && !has_second)
        .then(|| "only its label is as recorded, and the same label can stand anywhere".to_owned())
}

fn has_lost_a_state(evidence: &Evidence) -> Option<String> {
    let class = evidence.lost_class.as_ref().filter(|_| evidence.looks_changed)?;
    Some(format!("it lost the class `{class}` and looks different, as after a change of state"))
}
