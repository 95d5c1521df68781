//! What it means that a candidate lacks a part of the locator: a tag, a position, a text or an attribute.

use super::binding::{Lack, Unmet, shows};
use super::label::SAME;
use super::succession::Succession;
use super::{Contender, Subject};
use crate::baseline::Use;
use crate::decision::Rule;
use crate::doubts::Doubt;
use crate::locator::{Among, Axis, Condition, Test};
use crate::page::scene::RAW;
use crate::page::text::{normalise, squash};
use crate::settings::AttributeKind;

/// Attributes that hold words for people.
const LABELS: [&str; 6] = ["aria-label", "title", "alt", "placeholder", "value", "label"];

/// Tags that say something of their text: that it is struck out, new or marked.
const MARKING: [&str; 4] = ["del", "s", "ins", "mark"];

impl Subject<'_> {
    /// Notes what the unmet parts of the locator say.
    pub(super) fn judge_locator(&self, one: &mut Contender<'_>) {
        let (tree, binding, branch) =
            (self.page.tree(), one.binding.clone(), &self.aligned.branches[one.branch]);
        let last = branch.steps.len().saturating_sub(1);
        let is_path = branch.is_path();
        let picks =
            branch.tests().any(|test| matches!(test, Test::Position(at) if at.among == Among::Matches));
        let is_order = |unmet: &Unmet<'_>| matches!(unmet.lack, Lack::Test(Test::Position(_)));
        let is_only_order = binding.unmet.iter().all(is_order) && (picks || !binding.unmet.is_empty());
        let counts_rows = binding
            .unmet
            .iter()
            .any(|unmet| is_order(unmet) && unmet.node.is_some_and(|node| self.page.live.is_record(node)));
        if (is_only_order && (!is_path || counts_rows || one.calm > 0.5)) || (counts_rows && !is_path) {
            one.veto(Rule::Order, "it is not at the position that the locator asks for");
        }
        one.is_respelled = !is_path && !binding.unmet.is_empty();
        for &Unmet { step, node, lack } in &binding.unmet {
            let at = (node, step == last);
            let is_named = matches!(lack, Lack::Test(test) if !test.conditions().is_empty());
            let is_elsewhere = |other: &usize| tree.is_on_page(*other) && !tree.nested(*other, one.node);
            if step != last && is_named && self.reached(one.branch, step).iter().any(is_elsewhere) {
                one.veto(
                    Rule::Order,
                    "the container or sibling that the locator names is still on the page, and this element is not there",
                );
            }
            match lack {
                _ if is_path && !is_named => {}
                Lack::Tag | Lack::Test(Test::Tag(_) | Test::Role(_) | Test::Level(_)) => {
                    one.doubts.raise(Doubt::OtherTag, self.tag_change(one, step))
                }
                Lack::Nesting => one.doubts.raise(Doubt::OtherPosition, self.nesting_change(one, step, node)),
                Lack::Test(Test::Position(_)) => one.doubts.raise(
                    Doubt::OtherPosition,
                    one.calm * if self.used == Use::Operated { 0.3 } else { 1.0 },
                ),
                Lack::Test(Test::Unknown(_)) => one.doubts.raise(Doubt::Unchecked, 1.0_f32),
                Lack::Test(Test::State(_) | Test::Not(_) | Test::Exposed) => {
                    one.veto(Rule::Claim, "it is not in the state that the locator asks for")
                }
                Lack::Test(Test::Is(named)) => self.judge_condition(one, &named.condition, at),
                Lack::Test(test) => self.judge_group(one, test, at),
            }
        }
    }

    /// How far another tag may be what the test is about.
    fn tag_change(&self, one: &Contender<'_>, step: usize) -> f32 {
        let (steps, unmet) = (&self.aligned.branches[one.branch].steps, &one.binding.unmet);
        let is_all = unmet.iter().all(|unmet| unmet.lack.is_of_kind())
            && steps[step].conditions().all(Condition::is_text);
        // A list's own tag says whether it is numbered, and a box around one text says nothing.
        let is_of_subject = unmet.iter().any(|unmet| unmet.step + 1 == steps.len());
        let is_slight = self.used == Use::Read && self.case.baseline.list == is_of_subject;
        match self.used {
            Use::Operated => 0.0,
            _ if steps[step].tag.as_deref().is_some_and(|tag| MARKING.contains(&tag)) => 1.0,
            _ => f32::from(is_all) * one.calm * if is_slight { 0.2 } else { 1.0 },
        }
    }

    /// How far it matters that an element is further from the one before it. A mere wrapper does not.
    fn nesting_change(&self, one: &Contender<'_>, step: usize, node: Option<usize>) -> f32 {
        let (tree, steps) = (self.page.tree(), &self.aligned.branches[one.branch].steps);
        let is_sideways = matches!(steps[step].axis, Axis::NextSibling | Axis::LaterSibling);
        let in_two_records = node.is_some_and(|node| {
            std::iter::once(node).chain(tree.ancestors(node)).filter(|&up| tree.is_record(up)).count() > 1
        });
        let was_in_two =
            self.variant.element.path.tags().filter(|tag| matches!(*tag, "li" | "tr")).count() > 1;
        if is_sideways || (in_two_records && !was_in_two) { 1.0 } else { 0.0 }
    }

    /// A choice of tests, or a test of what is inside.
    fn judge_group(&self, one: &mut Contender<'_>, test: &Test, (node, is_subject): (Option<usize>, bool)) {
        let (tree, conditions) = (self.page.tree(), test.conditions());
        let inside = || node.into_iter().flat_map(|node| tree.subtree(node).take(400));
        let is_shown = |text: &&Condition| inside().any(|inner| shows(tree, inner, text));
        let (texts, others): (Vec<&Condition>, Vec<&Condition>) =
            conditions.iter().partition(|one| one.is_text());
        let is_met = |other: &&Condition| inside().any(|inner| other.holds(tree, inner) == Some(true));
        match (test, texts.first(), others.iter().find(|other| !is_met(other))) {
            (Test::Any(_), Some(text), _) if !texts.iter().any(is_shown) => {
                self.judge_text(one, text, (None, is_subject))
            }
            (Test::Has(_), Some(_), _) if !texts.iter().all(is_shown) => {
                texts
                    .iter()
                    .filter(|text| !is_shown(text))
                    .for_each(|text| self.judge_text(one, text, (None, is_subject)));
            }
            (_, _, Some(other)) => {
                self.judge_condition(one, other, (node, false));
                // What a box must hold is its state.
                one.doubts.raise(Doubt::StateLost, f32::from(matches!(test, Test::Has(_))) * one.calm);
            }
            (_, None, None) if conditions.is_empty() => {
                one.veto(Rule::Claim, "it lacks what the locator asks for inside it or beside it")
            }
            (_, text, None) => text.into_iter().for_each(|text| self.judge_case(one, text, node)),
        }
    }

    fn judge_condition(&self, one: &mut Contender<'_>, condition: &Condition, at: (Option<usize>, bool)) {
        let (tree, attributes) = (self.page.tree(), &self.settings().attributes);
        let Some(name) = condition.attribute_name().filter(|_| !condition.is_class()) else {
            return match condition.is_text() {
                true => self.judge_text(one, condition, at),
                false => condition
                    .value
                    .split_whitespace()
                    .for_each(|class| self.judge_name(one, condition, class, at)),
            };
        };
        let values = at.0.into_iter().flat_map(|node| &tree.node(node).attributes);
        let was_there = |other: &str| at.1 && self.variant.element.attribute(other).is_some();
        let now = at.0.and_then(|node| tree.node(node).attribute(name));
        let has_moved = now.is_none()
            && values.filter(|(other, _)| *other != name && !was_there(other)).any(|(other, value)| {
                condition.comparison.holds(value, &condition.value)
                    && value.contains(char::is_alphabetic)
                    && value != "true"
                    && !LABELS.contains(&other.as_str())
                    && !other.starts_with("aria-")
            });
        let is_flag = name.starts_with("aria-") || matches!(condition.value.as_str(), "true" | "false");
        // A role goes to the real control, once a wrapper holds one.
        let inside = at.0.into_iter().flat_map(|node| tree.subtree(node).take(12));
        let is_inside = name == "role"
            && inside.into_iter().any(|inner| {
                [name, "type"].iter().any(|name| tree.node(inner).attribute(name) == Some(&condition.value))
            });
        match attributes.kind(name) {
            _ if has_moved || is_inside => {}
            _ if LABELS.contains(&name) || (name.starts_with(RAW) && !is_flag) => {
                self.judge_text(one, condition, at)
            }
            AttributeKind::TestId | AttributeKind::Id | AttributeKind::Name => {
                self.judge_name(one, condition, &condition.value, at)
            }
            _ if matches!(name, "for" | "aria-controls" | "aria-labelledby") => {
                self.judge_name(one, condition, &condition.value, at)
            }
            _ if is_flag
                || matches!(name, "disabled" | "checked" | "selected" | "open" | "readonly" | "required") =>
            {
                one.veto(Rule::Claim, &format!("its `{name}` is not what the locator asks for"));
            }
            _ => {
                one.is_respelled = false;
                // Another value on a box names another record or state, whatever else has changed.
                let says_nothing = |value: &str| {
                    self.succession((&condition.value, false), &[(value, false)], one.node, at.1)
                        >= Succession::Anonymous
                        && !value.contains(['/', ' '])
                        && value.contains(char::is_numeric)
                        && value.contains(char::is_alphabetic)
                };
                one.doubts.raise(
                    Doubt::AttributeUnmet,
                    match now {
                        Some(value) if at.1 && says_nothing(value) => 0.2,
                        Some(_) if !at.1 || name == "type" && tree.role(one.node).is_input() => 1.0,
                        None if !at.1
                            && name != "role"
                            && tree.ancestors(one.node).any(|up| tree.node(up).attribute(name).is_some()) =>
                        {
                            1.0
                        }
                        _ => 0.3 + 0.7 * one.calm,
                    },
                );
            }
        }
    }

    fn judge_text(
        &self,
        one: &mut Contender<'_>,
        text: &Condition,
        (node, is_subject): (Option<usize>, bool),
    ) {
        if node.is_some_and(|node| shows(self.page.tree(), node, text)) {
            return self.judge_case(one, text, node);
        }
        one.is_respelled = false;
        if is_subject && self.used == Use::Operated {
            // A changed label is a doubt of its own.
            let is_reworded = self.label.is_some() && one.label.is_some_and(|label| label <= SAME);
            one.doubts.raise(
                Doubt::TextUnmet,
                match () {
                    () if is_reworded => {
                        0.3 * f32::from(text.is_text() && self.page.tree().name(one.node).is_shown)
                    }
                    () if text.is_text() && !self.variant.shows_no_words => 1.0,
                    () if !self.variant.element.role.is_input()
                        && self.has_a_word_swapped(self.page.tree().name(one.node)) =>
                    {
                        1.0
                    }
                    () => 0.3 + 0.7 * one.calm,
                },
            );
        } else {
            one.veto(
                Rule::Claim,
                &format!("it lacks the text \"{}\" that the locator asks for", squash(&text.value)),
            );
        }
    }

    /// A test that only looks for a text may be about its capitals.
    fn judge_case(&self, one: &mut Contender<'_>, text: &Condition, node: Option<usize>) {
        let capitals = |text: &str| text.chars().filter(|letter| letter.is_uppercase()).count();
        let shown = node.map(|node| self.page.tree().text(node)).unwrap_or_default();
        let differs =
            normalise(&shown) == normalise(&text.value) && capitals(&shown) != capitals(&text.value);
        one.doubts.raise(Doubt::OtherCase, if differs && self.used == Use::Waited { one.calm } else { 0.0 });
    }
}
