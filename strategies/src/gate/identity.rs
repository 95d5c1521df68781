//! Whether a candidate is the same thing: what it says, what it is, and what it looks like.

use super::binding::Lack;
use super::folded::why_hidden;
use super::label::SAME;
use super::{Contender, Subject};
use crate::baseline::Use;
use crate::decision::{Rule, Sees};
use crate::doubts::{Doubt, Doubts};
use crate::page::scene::{REDACTED, Role, States};
use crate::page::text::{Identifier, folded};
use crate::settings::AttributeKind;

/// A twin that looked more alike than this while recording cannot be told from the element by its picture.
const TOO_ALIKE: f32 = 0.75;

impl Subject<'_> {
    /// Observes all that the tree says of a candidate.
    pub(super) fn judge(&self, one: &mut Contender<'_>) {
        let (tree, element, spot) =
            (self.page.tree(), &self.variant.element, &self.page.live.spots[one.node]);
        let key = self.kept_key(one.node);
        one.keeps_key = key.is_some();
        one.agreed.extend(key.map(|(name, value)| match value.contains(REDACTED) {
            true => format!("the same {name}"),
            false => format!("the same {name} `{value}`"),
        }));
        let has_other_prose = self.has_other_prose();
        one.doubts.raise(Doubt::OtherProse, has_other_prose && self.case.matched.is_none());
        let change = if has_other_prose { 1.0 } else { self.text_change(one) };
        let news = if !has_other_prose && self.has_only_lost_controls(spot) { 0.0 } else { change };
        (one.calm, one.text_change) = (self.calm(spot, news), change);
        if self.case.matched.is_none() {
            self.judge_locator(one);
            // A key that the locator names beside a tag vouches for nothing, where the tag is all that has changed.
            let is_retagged =
                self.used != Use::Operated && one.binding.unmet.iter().all(|unmet| unmet.lack.is_of_kind());
            let is_vouched = (one.keeps_key || one.is_respelled) && !is_retagged;
            // An element that was only wrapped or unwrapped has all the names that the locator asks for.
            let is_rewrapped = self.used != Use::Waited
                && one.binding.unmet.iter().all(|unmet| matches!(unmet.lack, Lack::Nesting));
            let doubt = if is_vouched { Doubt::OtherTextWithKey } else { Doubt::OtherText };
            one.doubts.raise(doubt, one.calm * change * if is_rewrapped && is_vouched { 0.5 } else { 1.0 });
        }
        self.judge_label(one);
        self.judge_pairing(one);
        self.judge_place(one);
        one.doubts.raise(Doubt::OtherRole, self.role_change(one));
        one.doubts.raise(
            Doubt::OtherNames,
            if one.keeps_key || self.names.is_empty() {
                0.0
            } else {
                (1.0 - one.names).powi(2) * (1.0 - one.calm)
            },
        );
        one.doubts
            .raise(Doubt::OtherKey, f32::from(!one.keeps_key && self.has_other_purpose(one.node)) * one.calm);
        one.doubts.raise(Doubt::OtherKey, !one.keeps_key && self.has_lost_a_living_hook(one.node));

        if tree.is_loading(one.node) {
            one.veto(Rule::State, "the page is still loading");
        }
        if self.page.describer.is_disabled(one.node) && !element.disabled {
            one.veto(Rule::State, "it is disabled, and was not");
        }
        if self.case.baseline.rejected.iter().any(|rejected| self.is_described_by(one.node, rejected)) {
            one.veto(Rule::Rejected, "a person has rejected it");
        }
        // A link's text matches only while it shows.
        if tree.node(one.node).is(States::HIDDEN) && (!element.hidden || one.binding.unmet.is_empty()) {
            one.veto(Rule::State, &why_hidden(tree, one.node));
        }
        one.vetoes
            .retain(|veto| !self.settings().gate.waive.contains(&veto.rule) || !veto.rule.may_be_waived());
    }

    fn role_change(&self, one: &Contender<'_>) -> f32 {
        let ((then, now), live) = (self.roles(one.node), &self.page.live);
        let inside = &live.view.atoms[live.spots[one.node].atoms.clone()];
        let opens_a_list = |one: Role, other: Role| one == Role::Select && other.is_pressed();
        let is_same_wrapper =
            self.variant.element.tag == self.page.tree().node(one.node).tag && one.contents.0 > 0.6;
        // A click on a wrapper reaches what it wraps, and a plain element may have become a proper control.
        let wraps = (then.is_pressed() || is_same_wrapper) && inside.iter().any(|atom| atom.role == then);
        match () {
            () if then.may_become(now) || opens_a_list(then, now) || opens_a_list(now, then) => 0.0,
            () if wraps || (!then.is_control() && !now.is_input() && self.used == Use::Operated) => 0.2,
            () => {
                0.4 + 0.6
                    * one.calm.max(f32::from(
                        self.variant.element.role.is_input() != self.page.tree().role(one.node).is_input(),
                    ))
            }
        }
    }

    /// Whether another element now has the recorded id or test id, and this one does not.
    fn has_lost_a_living_hook(&self, node: usize) -> bool {
        let tree = self.page.tree();
        let family = || tree.subtree(node).take(40).chain(tree.ancestors(node).take(4));
        let is_elsewhere = |hook: &str| {
            tree.elements().any(|other| {
                self.has_hook(other, hook) && tree.is_on_page(other) && Some(other) != self.case.matched
            })
        };
        self.hooks().any(|hook| {
            self.page.bearers_of(hook) > 0
                && !family().any(|other| self.has_hook(other, hook))
                && is_elsewhere(hook)
        })
    }

    /// Whether a field has a name, or a link an address, that shares no word with the recorded one's.
    fn has_other_purpose(&self, node: usize) -> bool {
        self.variant.element.attributes.iter().any(|(name, then)| {
            let is_purpose = matches!(
                self.settings().attributes.kind(name),
                AttributeKind::Name | AttributeKind::Destination | AttributeKind::Type
            );
            let Some(now) =
                self.page.tree().node(node).attribute(name).filter(|now| is_purpose && now != then)
            else {
                return false;
            };
            let (ours, theirs) = (Identifier::new(then).words, Identifier::new(now).words);
            let is_bare_address = name == "href" && !then.contains(['/', '.']);
            name != "for"
                && !is_bare_address
                && ours.iter().any(|word| {
                    word.len() > 2
                        && !theirs.contains(word)
                        && !folded(&self.variant.element.label).contains(word.as_str())
                })
        })
    }

    /// A candidate's doubts, with what the links have seen of it so far.
    pub(super) fn doubts_of(&self, one: &Contender<'_>, all: &[Contender<'_>]) -> Doubts {
        let (element, mut doubts) = (&self.variant.element, one.doubts.clone());
        let is_drawn = |sees| matches!(sees, Sees::Picture | Sees::Text);
        let is_unlabelled = self.label.is_none() && self.spot.atoms.len() <= 1;
        let others = || all.iter().filter(|other| !other.is_out() && other.node != one.node);
        let was_distinct = self.variant.picture.as_ref().is_some_and(|picture| picture.lookalike < TOO_ALIKE);
        let tree = self.page.tree();
        let is_sole = others().all(|other| {
            let may_look_alike = tree.name(other.node) == tree.name(one.node)
                && other.scores.is_empty()
                && tree.scene.shows(other.node);
            !other.agrees(is_drawn)
                && !may_look_alike
                && (tree.name(other.node) != tree.name(one.node)
                    || other.best_score(is_drawn) < tree.least_likeness(one.node, other.node))
        });
        // Where the markup has no words for an element, its picture is its name, wherever it has moved.
        let is_named = |it: &Contender<'_>| it.agrees(|sees| sees == Sees::Icon);
        let is_known_by_picture = element.glyph.is_empty()
            && one.agrees(is_drawn)
            && is_sole
            && (was_distinct || one.agrees(|sees| sees == Sees::Text));
        // A redrawn icon is known only by what it shows, and many share that, so it must have stayed in its place.
        let is_known_by_icon = was_distinct
            && is_named(one)
            && !others().any(is_named)
            && one.neighbours.is_some_and(|kept| kept >= 0.5)
            && !one.doubts.0.contains_key(&Doubt::OtherHeading);
        if is_unlabelled && (is_known_by_picture || is_known_by_icon) {
            for doubt in [
                Doubt::Unaligned,
                Doubt::Taken,
                Doubt::TwinGone,
                Doubt::OtherText,
                Doubt::OtherTextWithKey,
                Doubt::NeighboursGone,
                Doubt::Strangers,
                Doubt::OtherNames,
                Doubt::NameLost,
            ] {
                doubts.0.remove(&doubt);
            }
            return doubts;
        }
        let rival = others().filter(|other| {
            let is_told_apart =
                other.vetoes.iter().any(|veto| matches!(veto.rule, Rule::Order | Rule::Claim))
                    || (other.doubts.0.get(&Doubt::OtherHeading) == Some(&1.0)
                        && !one.doubts.0.contains_key(&Doubt::OtherHeading));
            let spots = &self.page.live.spots;
            let is_one_thing =
                !spots[one.node].atoms.is_empty() && spots[other.node].atoms == spots[one.node].atoms;
            !tree.nested(other.node, one.node)
                && !is_one_thing
                && !is_told_apart
                && other.doubts.0.get(&Doubt::Taken).is_none_or(|_| self.label.is_none())
        });
        // A match that says something else is what is in doubt, whatever id it has.
        let is_in_doubt = |it: &Contender<'_>| self.case.matched == Some(it.node) && it.label == Some(0.0);
        let rival = rival.filter(|other| (other.keeps_key || !one.keeps_key) && !is_in_doubt(other));
        let lead = one.distinction - rival.map(|other| other.distinction).fold(0.0, f32::max);
        let margin = self.settings().gate.margin;
        doubts.raise(Doubt::Twin, 1.0 - lead / (3.0 * margin).max(f32::EPSILON));
        if let Some(doubt) = one
            .unless_it_looks_the_same
            .filter(|_| !one.agrees(|sees| matches!(sees, Sees::Place | Sees::Picture)) || one.is_recoloured)
        {
            doubts.raise(doubt, one.calm);
        }
        let is_seen = one.agrees(|sees| sees != Sees::Tree);
        let differs = one.differs(|sees| sees == Sees::Picture) && !is_seen;
        let is_icon = is_unlabelled && !element.role.is_input() && !self.spot.atoms.is_empty();
        let has_other_glyph = one.label == Some(0.0) && !is_seen;
        doubts.raise(
            Doubt::OtherIcon,
            match () {
                () if !is_icon => 0.0,
                () if one.differs(|sees| sees == Sees::Icon) => 1.0,
                () if tree.name(one.node).is_shown && tree.name(one.node).glyph.is_empty() && !is_seen => 1.0,
                () if one.label.is_some_and(|icon| icon > 0.0 && icon < SAME) && !is_seen => one.calm,
                () if has_other_glyph || (differs && one.label.is_none()) => {
                    if one.keeps_key && self.used != Use::Waited { 0.3 } else { 0.5 + 0.5 * one.calm }
                }
                () => 0.0,
            },
        );
        doubts
            .raise(Doubt::Nameless, is_icon && one.label.is_none() && !one.keeps_key && !is_seen && !differs);
        let is_asserted =
            self.used == Use::Waited && !one.is_respelled && !one.keeps_key && !element.role.is_control();
        doubts.raise(Doubt::OtherLook, f32::from(is_asserted && one.is_recoloured) * one.calm);
        doubts
    }
}
