//! Choosing among the candidates that pass the rules: confidence, margin and twins.

use super::rules::Effect;
use super::{Contender, Gate, summaries};
use crate::evidence::pictures::Score;
use crate::model::decision::{Outcome, Rule, Sees, Strategy, Veto};
use crate::model::evidence::{Picture, Place};

/// Why none was chosen. There is no such reason where every candidate broke a rule.
type Doubt = Option<(Outcome, Veto)>;

impl<'a> Gate<'a> {
    pub(super) fn choose(&self) -> Result<&Contender<'a>, Doubt> {
        let bars = &self.observer.describer.settings.gate;
        let passing = || self.contenders.iter().filter(|one| one.effect.is_none());
        let field: Vec<_> = passing().filter(|one| !passing().any(|other| outranks(other, one))).collect();
        let best = field
            .iter()
            .copied()
            .reduce(|best, other| if self.confidence(best) >= self.confidence(other) { best } else { other })
            .ok_or(None)?;
        let doubt = |outcome, rule, reason| Err(Some((outcome, Veto { rule, reason })));
        // An element that is awaited, or ruled out, must not be passed over for its wrapper or for a lesser likeness.
        let is_awaited = |other: &&Contender<'_>| {
            let is_waiting = other.effect == Some(Effect::Waiting) && other.evidence.disabled.is_none();
            let is_its_part =
                other.effect.is_some() && other.evidence.hidden.is_none() && self.are_one_thing(best, other);
            (is_waiting || is_its_part) && other.seen.likeness.whole > best.seen.likeness.whole
        };
        if let Some(Veto { rule, reason }) = self.contenders.iter().find(is_awaited).and_then(Contender::veto)
        {
            return doubt(
                Outcome::Gone,
                rule,
                format!("one candidate is more like it than any that could be taken, but {reason}"),
            );
        }
        if self.confidence(best) < bars.confidence || !best.scores.values().any(|score| score.agrees) {
            let reason = "nothing speaks against the nearest candidate, but too little of it is as recorded"
                .to_owned();
            return doubt(Outcome::Gone, Rule::Confidence, reason);
        }
        if let Some(reason) = self.twin_trouble(best, &field) {
            return doubt(Outcome::Ambiguous, Rule::Twins, reason);
        }
        let mut others =
            field.iter().filter(|other| !self.are_one_thing(best, other) && !is_twin(best, other));
        match others.find(|other| !self.leads(best, other)) {
            Some(other) => {
                let reason =
                    format!("two fit about equally now: {}", summaries(&[best, other]).join(" and "));
                doubt(Outcome::Ambiguous, Rule::Margin, reason)
            }
            None => Ok(best),
        }
    }

    /// A box and the box around it, with one label, are one thing to a test.
    pub(super) fn are_one_thing(&self, one: &Contender<'_>, other: &Contender<'_>) -> bool {
        self.observer.tree.nested(one.seen.node, other.seen.node)
            && one.seen.prepared.label == other.seen.prepared.label
    }

    /// What one link adds for a candidate.
    fn weighted_score(&self, one: &Contender<'_>, link: Strategy) -> f32 {
        let weight = self.observer.describer.settings.strategies.link(link).weight;
        one.scores.get(&link).filter(|score| score.agrees).map_or(0.0, |score| weight * score.value)
    }

    pub(super) fn confidence(&self, one: &Contender<'_>) -> f32 {
        let by_links: f32 = one.scores.keys().map(|&link| self.weighted_score(one, link)).sum();
        (one.seen.likeness.whole + by_links) / 2.0
    }

    /// Whether `best` is ahead by the margin, on the links that looked at both.
    fn leads(&self, best: &Contender<'_>, other: &Contender<'_>) -> bool {
        let in_tree = best.seen.likeness.whole - other.seen.likeness.whole;
        let both = best.scores.keys().filter(|link| other.scores.contains_key(link));
        let by_links: f32 =
            both.map(|&link| self.weighted_score(best, link) - self.weighted_score(other, link)).sum();
        let bars = &self.observer.describer.settings.gate;
        let is_overruled = in_tree < -bars.overrule && !self.observer.target.description.is_nameless();
        !is_overruled && (in_tree + by_links) / 2.0 >= bars.margin
    }

    /// Why the winner's twins make it unsafe, if they do.
    fn twin_trouble(&self, best: &Contender<'_>, field: &[&Contender<'_>]) -> Option<String> {
        let observer = self.observer;
        let live = observer.lookalikes.iter().filter(|other| other.node != best.seen.node);
        let (then, now) = (
            observer.variant.twins,
            live.filter(|other| best.seen.prepared.is_twin(&other.prepared)).count(),
        );
        let (name, target) = (&best.seen.prepared.description, &observer.target.description);
        let undecided = self.contenders.iter().filter(|other| self.is_undecided(best, other));
        let open: Vec<_> = (field.iter().copied().chain(undecided))
            .filter(|other| is_twin(best, other) || self.passes_for(best, other))
            .collect();
        let is_seen = best.scores.values().any(|score| is_drawing(score) && observer.singles_out(*score));
        let is_seen_alone =
            target.is_nameless() && is_seen && open.iter().all(|other| self.looks_differ(best, other));
        let is_in_place = if target.is_nameless() {
            best.scores.values().any(|score| score.sees == Sees::Place && score.agrees)
        } else {
            best.evidence.place == Place::Same
        };
        // Twins that are all still there, in an unchanged box, are known by their order.
        let is_in_order = then == now
            && name.position == target.position
            && is_in_place
            && open.iter().all(|other| best.seen.likeness.whole > other.seen.likeness.whole);
        let is_alone =
            open.is_empty() && (now >= then || best.evidence.keeps_own_key() || best.evidence.meets_locator);
        if is_alone || is_in_order || is_seen_alone {
            return None;
        }
        Some(match open.len() {
            0 => "it had a twin, and nothing tells which of the two is left".to_owned(),
            twins => format!("{} elements fit it now, and nothing tells which is meant", twins + 1),
        })
    }

    /// Whether `other` is out only for its picture, and no key or picture has told it from `best`.
    fn is_undecided(&self, best: &Contender<'_>, other: &Contender<'_>) -> bool {
        let is_out_for_picture = other.is_open && other.effect > Some(Effect::Waiting);
        let is_picture_silent = match other.evidence.picture {
            Picture::Different => !self.looks_differ(best, other),
            picture => picture == Picture::Unseen,
        };
        is_out_for_picture && is_picture_silent && !best.evidence.keeps_own_key() && !outranks(best, other)
    }

    /// Whether a link knows `best` by what it shows, and finds `other` more unlike than chance would make it.
    /// Twins with a name or an icon have the same one, so their pictures differ only by chance, as under the pointer.
    fn looks_differ(&self, best: &Contender<'_>, other: &Contender<'_>) -> bool {
        let least = self.observer.tree.least_likeness(best.seen.node, other.seen.node);
        let tells = |(link, ours): (&Strategy, &Score)| {
            let is_unlike = |theirs: &Score| !theirs.agrees && theirs.value < least;
            is_drawing(ours) && ours.agrees && other.scores.get(link).is_some_and(is_unlike)
        };
        self.observer.target.description.is_nameless() && best.scores.iter().any(tells)
    }

    /// Whether `other` is a namesake beside `best`, whose markup differs only in what is new to both.
    /// Then `best` is ahead by its order alone, as a twin would be.
    fn passes_for(&self, best: &Contender<'_>, other: &Contender<'_>) -> bool {
        let (ours, theirs) = (&best.seen.prepared.description, &other.seen.prepared.description);
        let lead = best.seen.likeness.structure - other.seen.likeness.structure;
        !ours.label.is_empty()
            && !best.seen.prepared.label.is_bare_value()
            && best.seen.prepared.is_namesake(&other.seen.prepared)
            && (&ours.tag, &ours.owner, &ours.heading) == (&theirs.tag, &theirs.owner, &theirs.heading)
            && !self.observer.tree.nested(best.seen.node, other.seen.node)
            && lead / 2.0 < self.observer.describer.settings.gate.margin
            && !best.evidence.keeps_own_key()
    }
}

/// One that meets the rest of the locator outranks any that only looks the part.
fn outranks(one: &Contender<'_>, other: &Contender<'_>) -> bool {
    one.evidence.meets_locator && !other.evidence.meets_locator
}

fn is_twin(one: &Contender<'_>, other: &Contender<'_>) -> bool {
    one.seen.node != other.seen.node && one.seen.prepared.is_twin(&other.seen.prepared)
}

/// Whether a score is of what an element shows, wherever it stands.
fn is_drawing(score: &Score) -> bool {
    matches!(score.sees, Sees::Picture | Sees::Text)
}
