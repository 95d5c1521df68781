//! Weighing the links' evidence among the candidates that stand: confidence, margin and twins.

use super::support::Support;
use super::{Contender, Gate, veto};
use crate::model::decision::{Outcome, Rule, Sees, Strategy, Veto};

/// A score from which two pictures count as the same.
const IDENTICAL: f32 = 0.97;

impl Gate<'_> {
    /// The winner, or why there is none yet. With no reason, every candidate was ruled out.
    pub(super) fn weigh(&self) -> Result<Contender<'_>, Option<(Outcome, Veto)>> {
        let bars = &self.examiner.describer.settings.gate;
        let field: Vec<_> = self
            .contenders()
            .filter(|&one| one.entry.veto.is_none() && self.objection(one).is_none())
            .collect();
        let first =
            |best: Contender<'_>, other: Contender<'_>| self.confidence(best) >= self.confidence(other);
        let best = field
            .iter()
            .copied()
            .reduce(|best, other| if first(best, other) { best } else { other })
            .ok_or(None)?;
        let (name, confidence) = (&best.seen.prepared.description, self.confidence(best));
        if confidence < bars.confidence
            || best.entry.scores.keys().all(|&link| self.weighted_score(best, link) == 0.0)
        {
            let reason = format!("{name} is the nearest, but its confidence of {confidence:.2} is too low");
            return Err(Some((Outcome::Gone, veto(Rule::Confidence, reason))));
        }
        let ambiguous = |rule, reason| Err(Some((Outcome::Ambiguous, veto(rule, reason))));
        if let Some(reason) = self.twin_trouble(best, &field) {
            return ambiguous(Rule::Twins, reason);
        }
        let tree = &self.examiner.describer.tree;
        // A box and the box around it, with one label, are one thing to a test.
        let is_other = |other: &&Contender<'_>| {
            let same_thing = tree.nested(best.seen.node, other.seen.node)
                && best.seen.prepared.is_namesake(&other.seen.prepared);
            !same_thing && !best.seen.prepared.is_twin(&other.seen.prepared)
        };
        match field.iter().filter(is_other).find(|&&other| !self.leads(best, other)) {
            Some(other) => ambiguous(
                Rule::Margin,
                format!("{name} and {} fit about equally", other.seen.prepared.description),
            ),
            None => Ok(best),
        }
    }

    /// What one link adds for a candidate.
    fn weighted_score(&self, one: Contender<'_>, strategy: Strategy) -> f32 {
        let link = self.examiner.describer.settings.strategies.link(strategy);
        one.entry
            .scores
            .get(&strategy)
            .filter(|&&score| score >= link.threshold)
            .map_or(0.0, |score| link.weight * score)
    }

    /// The best raw score from the links that see this, if one looked.
    fn score(&self, one: Contender<'_>, sees: Sees) -> Option<f32> {
        let links = self.heard.iter().filter(|link| link.sees == sees);
        links.filter_map(|link| one.entry.scores.get(&link.name).copied()).reduce(f32::max)
    }

    /// Whether a link that sees this speaks for a candidate.
    fn agrees(&self, one: Contender<'_>, sees: Sees) -> bool {
        self.heard.iter().any(|link| link.sees == sees && self.weighted_score(one, link.name) > 0.0)
    }

    pub(super) fn confidence(&self, one: Contender<'_>) -> f32 {
        (one.seen.likeness.whole
            + one.entry.scores.keys().map(|&link| self.weighted_score(one, link)).sum::<f32>())
            / 2.0
    }

    /// Whether `best` is ahead by the margin, on the links that looked at both.
    fn leads(&self, best: Contender<'_>, other: Contender<'_>) -> bool {
        let in_tree = best.seen.likeness.whole - other.seen.likeness.whole;
        let both = best.entry.scores.keys().filter(|link| other.entry.scores.contains_key(link));
        let by_links: f32 =
            both.map(|&link| self.weighted_score(best, link) - self.weighted_score(other, link)).sum();
        let bars = &self.examiner.describer.settings.gate;
        let overruled = in_tree < -bars.overrule && !self.examiner.target.description.is_nameless();
        !overruled && (in_tree + by_links) / 2.0 >= bars.margin
    }

    /// Why the tree's twins make the winner unsafe, if they do.
    fn twin_trouble(&self, best: Contender<'_>, field: &[Contender<'_>]) -> Option<String> {
        let is_twin = |other: &Contender<'_>| {
            other.seen.node != best.seen.node && best.seen.prepared.is_twin(&other.seen.prepared)
        };
        let (then, now) = (self.examiner.variant.twins, self.contenders().filter(is_twin).count());
        let open: Vec<_> =
            field.iter().copied().filter(|other| is_twin(other) || self.passes_for(best, *other)).collect();
        let target = &self.examiner.target;
        let (name, nameless) = (&best.seen.prepared.description, target.description.is_nameless());
        let looks_differ = |other: Contender<'_>| {
            let tells = |link| {
                self.agrees(best, link) && self.score(other, link).is_some() && !self.agrees(other, link)
            };
            tells(Sees::Picture) || tells(Sees::Text)
        };
        let seen_alone = self.is_seen(best) && open.iter().all(|&other| looks_differ(other));
        // Twins that are all still there, in an unchanged box, are known by their order.
        let in_order = then == now
            && name.position == target.description.position
            && open.iter().all(|other| best.seen.likeness.whole > other.seen.likeness.whole)
            && if nameless { self.agrees(best, Sees::Place) } else { best.seen.likeness.context > 0.99 };
        let alone = open.is_empty() && (now >= then || self.examiner.support(best.seen) == Support::Strong);
        if alone || in_order || (seen_alone && (nameless || !open.is_empty())) {
            return None;
        }
        Some(match open.len() {
            0 => format!("{name} had a twin, and nothing tells which of them is left"),
            twins => format!("{} elements are {name}, and nothing tells them apart", twins + 1),
        })
    }

    /// Whether `other` is a namesake beside `best`, whose markup differs only in what is new to both.
    /// Then `best` is ahead by its order alone, as a twin would be.
    fn passes_for(&self, best: Contender<'_>, other: Contender<'_>) -> bool {
        let (ours, theirs) = (&best.seen.prepared.description, &other.seen.prepared.description);
        let lead = best.seen.likeness.structure - other.seen.likeness.structure;
        other.seen.node != best.seen.node
            && !ours.label.is_empty()
            && !best.seen.prepared.label.is_bare_value()
            && best.seen.prepared.is_namesake(&other.seen.prepared)
            && (&ours.tag, &ours.owner, &ours.heading) == (&theirs.tag, &theirs.owner, &theirs.heading)
            && !self.examiner.describer.tree.nested(best.seen.node, other.seen.node)
            && lead / 2.0 < self.examiner.describer.settings.gate.margin
            && self.examiner.support(best.seen) != Support::Strong
    }

    /// Whether a link saw this candidate's picture or painted label, and not merely a lookalike's.
    fn is_seen(&self, one: Contender<'_>) -> bool {
        let lookalike = self.examiner.variant.picture.as_ref().map_or(0.0, |picture| picture.lookalike);
        let sees = |link| {
            let score = self.score(one, link).unwrap_or_default();
            self.agrees(one, link) && score > lookalike
        };
        sees(Sees::Picture) || self.agrees(one, Sees::Text)
    }

    /// The veto, or else what the evidence so far holds against a candidate.
    ///
    /// Where the tree does not say which element it is, its looks are its name.
    pub(super) fn objection(&self, one: Contender<'_>) -> Option<Veto> {
        if one.entry.veto.is_some() || !self.examiner.needs_sight(one.seen) {
            return one.entry.veto.clone();
        }
        let looked = |link| self.score(one, link).is_some();
        if self.examiner.target.description.role.is_input() {
            let other_caption = looked(Sees::Text) && !self.agrees(one, Sees::Text);
            return other_caption.then(|| veto(Rule::Picture, "it stands beside another caption"));
        }
        let identical =
            [Sees::Place, Sees::Picture].iter().any(|link| self.score(one, *link) >= Some(IDENTICAL));
        let lookalike = self.examiner.variant.picture.as_ref().map_or(0.0, |picture| picture.lookalike);
        let in_place = self.agrees(one, Sees::Place) && self.score(one, Sees::Place) > Some(lookalike);
        if identical || in_place || self.is_seen(one) {
            None
        } else if looked(Sees::Place) || looked(Sees::Picture) {
            Some(veto(Rule::Picture, "it has no label, and looks different"))
        } else if looked(Sees::Tree) && self.examiner.stands_unseen(one.seen) {
            None
        } else {
            Some(veto(Rule::Picture, "it has no label, and its picture could not be compared"))
        }
    }
}
