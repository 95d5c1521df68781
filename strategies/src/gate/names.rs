//! What it means that an element has lost a name which the locator asks for: a rename, or news of another state.

use super::succession::Succession;
use super::{Contender, Subject};
use crate::align::CLOSE;
use crate::baseline::Use;
use crate::decision::Rule;
use crate::doubts::Doubt;
use crate::locator::Condition;
use crate::page::scene::States;
use crate::page::text::{numbers, tokens};
use crate::settings::AttributeKind;

/// A class, an id or the like, which the element of a step no longer has.
struct Loss<'a> {
    name: &'a str,
    condition: &'a Condition,
    /// The element that the step was laid on, unless none fits it.
    node: Option<usize>,
    /// Whether that is the candidate itself, and no box around it.
    is_subject: bool,
    /// The elements that may have taken the name over.
    bearers: Vec<usize>,
}

impl Subject<'_> {
    pub(super) fn judge_name(
        &self,
        one: &mut Contender<'_>,
        condition: &Condition,
        name: &str,
        (node, is_subject): (Option<usize>, bool),
    ) {
        let tree = self.page.tree();
        let bearers: Vec<usize> =
            if is_subject { vec![one.node] } else { tree.ancestors(one.node).chain(node).collect() };
        let is_still_there = match condition.is_class() {
            true => node.is_some_and(|node| tree.node(node).classes().any(|class| class == name)),
            false => !is_subject && bearers.iter().any(|&up| tree.node(up).attribute("id") == Some(name)),
        };
        if is_still_there || self.settings().gate.waive.contains(&Rule::Alive) {
            return;
        }
        one.lost_names.push(name.to_owned());
        let loss = Loss { name, condition, node, is_subject, bearers };
        let gained = self.gained_names(&loss.bearers, is_subject);
        let succession = self.succession((name, condition.is_class()), &gained, one.node, is_subject);
        one.is_respelled &= succession == Succession::Respelled;
        let is_sole = |&(new, is_class): &(&str, bool)| !is_class && self.page.bearers_of(new) == 1;
        one.keeps_key |= succession == Succession::Respelled
            && is_subject
            && !condition.is_class()
            && gained.iter().any(is_sole)
            && numbers(name).is_empty();
        self.judge_life(one, &loss);
        let ends_alike = gained.iter().any(|(new, _)| tokens(new).last() == tokens(name).last());
        if succession > Succession::Extended && !ends_alike {
            one.doubts.raise(Doubt::StateLost, self.state_loss(one, &loss));
        }
        self.judge_succession(one, &loss, succession, &gained, ends_alike);
    }

    /// Notes whether the name is still in use, so that the element may only be in another state.
    fn judge_life(&self, one: &mut Contender<'_>, loss: &Loss<'_>) {
        let (tree, is_class) = (self.page.tree(), loss.condition.is_class());
        let (styles, selector) =
            (&tree.scene.styles, format!("{}{}", if is_class { "." } else { "#" }, loss.name));
        let rule =
            styles.rules.get(&selector).filter(|_| is_class || loss.condition.attribute_name() == Some("id"));
        let would_be_styled = rule.is_some_and(|styled| {
            styled.as_ref().is_none_or(|styled| loss.bearers.iter().any(|up| styled.contains(up)))
        });
        let has_it = |other: usize| tree.node(other).classes().any(|class| class == loss.name);
        let holder = match () {
            () if is_class && loss.node.is_some_and(|node| tree.like_siblings(node).any(has_it)) => {
                Some("an element beside it still has")
            }
            // Where the page has lost its names, a rule that was left behind says little.
            () if would_be_styled && one.calm > 0.5 => Some("a style sheet still has a rule for"),
            () => None,
        };
        if let Some(holder) = holder {
            one.veto(
                Rule::Alive,
                &format!("{holder} `{selector}`, so that may be a state which this element is not in"),
            );
        }
        let is_unknown = rule.is_some() || (styles.has_unread && is_class);
        one.doubts.raise(
            Doubt::StillStyled,
            if would_be_styled { 1.0 } else { f32::from(is_unknown) * 0.5 * one.calm },
        );
        let heirs = self.heirs(loss.name);
        let is_with_it = |&heir: &usize| tree.nested(heir, one.node) || loss.bearers.contains(&heir);
        one.doubts.raise(Doubt::HeirElsewhere, !heirs.is_empty() && !heirs.iter().any(is_with_it));
    }

    /// How far the name marked a state, and nothing shows that its element is in it.
    fn state_loss(&self, one: &Contender<'_>, loss: &Loss<'_>) -> f32 {
        let tree = self.page.tree();
        let is_noted = |names: &[String]| names.iter().any(|name| name == loss.name);
        let stands_out = loss.node.is_some_and(|node| {
            let is_rare = |class: &str| {
                tree.like_siblings(node).any(|other| tree.node(other).classes().all(|own| own != class))
            };
            tree.node(node).is(States::CHECKED)
                || tree.node(node).classes().any(|class| !self.had_name(class, true) && is_rare(class))
        });
        // Where the element meets the rest of its step, a class only says which state it must be in.
        let mut rest =
            self.aligned.branches[one.branch].steps.last().into_iter().flat_map(|step| step.conditions());
        let is_qualifier = loss.is_subject
            && loss.condition.is_class()
            && rest.any(|other| !other.is_text() && other.holds(tree, one.node) == Some(true));
        match () {
            () if loss.node.is_some_and(|node| tree.is_chosen(node)) => 0.0,
            () if is_qualifier && self.used == Use::Waited => 1.0,
            () if is_noted(&self.variant.gained) => {
                if stands_out {
                    0.4 + 0.6 * one.calm
                } else {
                    1.0
                }
            }
            () if is_noted(&self.variant.stood_out) && !stands_out => 0.5 + 0.5 * one.calm,
            () => f32::from(is_qualifier) * one.calm,
        }
    }

    fn judge_succession(
        &self,
        one: &mut Contender<'_>,
        loss: &Loss<'_>,
        succession: Succession,
        gained: &[(&str, bool)],
        ends_alike: bool,
    ) {
        let calm = one.calm;
        // A class that stands beside others which stayed is a modifier of them.
        let is_modifier = loss.condition.is_class()
            && self.page.tree().node(one.node).classes().any(|class| self.had_name(class, true));
        let is_assertion =
            self.used == Use::Waited || (self.used == Use::Read && (is_modifier || !loss.is_subject));
        let has_own_key = one.keeps_key && !self.variant.element.role.is_input();
        let (doubt, strength) = match succession {
            Succession::Respelled | Succession::Kept => return,
            Succession::Renumbered => (Doubt::RecordId, self.record_change(one, loss, gained)),
            Succession::Extended | Succession::Swapped | Succession::Changed
                if self.is_renamed_elsewhere(loss.name) && !is_modifier && calm * one.text_change < 0.3 =>
            {
                (Doubt::Renamed, calm)
            }
            // A state comes last in a name. Another first word tells one only where the page kept its names.
            Succession::Swapped if ends_alike && !(loss.is_subject && self.used == Use::Waited) => {
                (Doubt::NameChanged, calm)
            }
            Succession::Swapped if is_assertion => (
                Doubt::NameUnchecked,
                if self.used == Use::Waited || !loss.is_subject { 1.0 } else { calm.max(0.3) },
            ),
            Succession::Swapped => (Doubt::NameChanged, calm.max(if loss.is_subject { 0.2 } else { 0.6 })),
            Succession::Extended | Succession::Changed => (Doubt::NameChanged, calm),
            Succession::Anonymous if self.is_test_id(loss) && !numbers(loss.name).is_empty() => {
                (Doubt::RecordId, calm)
            }
            Succession::Anonymous => (Doubt::Renamed, 0.5 * calm),
            _ if !loss.is_subject && has_own_key && self.used != Use::Waited => (Doubt::Renamed, calm),
            Succession::Dropped if !loss.is_subject => (Doubt::BoxGone, calm),
            _ if is_assertion && loss.is_subject && has_own_key && !is_modifier => {
                (Doubt::NameUnchecked, 0.3 * calm)
            }
            // A field's id names the field, and no state of it.
            Succession::Dropped if self.variant.element.role.is_input() && !loss.condition.is_class() => {
                (Doubt::Renamed, calm)
            }
            _ if self.used == Use::Waited => (Doubt::NameUnchecked, calm.max(0.5)),
            _ if is_assertion || (succession == Succession::Dropped && self.used == Use::Read) => {
                (Doubt::NameUnchecked, calm)
            }
            _ => (Doubt::Renamed, calm),
        };
        let may_be_plain =
            matches!(succession, Succession::Extended | Succession::Unrelated | Succession::Dropped);
        let is_plain_rename = may_be_plain
            && self.variant.element.role.is_pressed()
            && !(is_modifier && succession != Succession::Extended);
        if is_plain_rename && loss.is_subject && doubt != Doubt::Renamed && strength == calm {
            one.unless_it_looks_the_same = Some(doubt);
            one.doubts.raise(Doubt::Renamed, calm);
        } else {
            one.doubts.raise(doubt, strength);
        }
        one.doubts.raise(Doubt::NameLost, if succession >= Succession::Unrelated { 1.0 - calm } else { 0.0 });
    }

    fn is_test_id(&self, loss: &Loss<'_>) -> bool {
        loss.condition
            .attribute_name()
            .is_some_and(|name| self.settings().attributes.kind(name) == AttributeKind::TestId)
    }

    /// How far another number in a name means another record.
    fn record_change(&self, one: &Contender<'_>, loss: &Loss<'_>, gained: &[(&str, bool)]) -> f32 {
        let live = &self.page.live;
        let shown: Vec<&str> = live
            .view
            .near(&live.spots[one.node], CLOSE)
            .take(100)
            .flat_map(|atom| numbers(live.words(atom)))
            .collect();
        let is_shown = gained
            .iter()
            .flat_map(|(name, _)| numbers(name))
            .any(|number| number.len() > 1 && shown.contains(&number));
        // Nothing hashes a test id, so another code in one means other data.
        let is_test_id = self.is_test_id(loss);
        let is_counter = self.page.describer.is_generated(loss.name) && !is_test_id;
        match () {
            () if is_shown => 1.0,
            () if loss.condition.is_class() => one.calm.max(0.5),
            () if one.keeps_key && (loss.is_subject || is_counter) => 0.0,
            () if is_test_id || self.variant.element.in_record || !loss.is_subject => 1.0,
            () if is_counter => 0.3,
            () => one.calm.max(0.3),
        }
    }
}
