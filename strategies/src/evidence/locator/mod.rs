//! The second proof: whether the locator is dead, or only waiting for another state of the page.
//!
//! Each part that a candidate fails is either a condition, such as a text, or a name, such as an id.
//! A condition must hold. A name must have left the release, which [`names`] looks into.

mod meets;
mod names;
mod structure;

pub use self::meets::meets_locator;
use self::meets::{describe, has_tag, is_label, meets, meets_all};
use self::names::LostName;
use super::Observer;
use super::likeness::Lookalike;
use crate::model::evidence::Evidence;
use crate::model::locator::{Compound, Test};
use crate::model::scene::Role;
use crate::model::settings::AttributeKind;
use crate::model::text::{Identifier, is_state_word, tokens};

/// Asks whether the page's scripts hold a value. There is no answer where they cannot be read.
pub(crate) type ScriptSearch<'a> = &'a mut dyn FnMut(&str) -> Option<bool>;

/// Attributes whose very presence is a state.
const FLAGS: [&str; 9] =
    ["disabled", "checked", "selected", "open", "hidden", "readonly", "required", "inert", "style"];
/// Tags that mark a text as found, struck out or added.
const STATE_TAGS: [&str; 5] = ["mark", "del", "ins", "s", "strike"];
/// How far above an element a step that names no ancestor of it is looked for.
const NEARBY: usize = 3;

/// What a candidate fails of one way to meet the locator.
#[derive(Default)]
struct Failures<'t> {
    unmet: Option<String>,
    lost: Vec<LostName<'t>>,
}

impl Observer<'_> {
    /// Adds what the candidate fails of the locator, and whether that may be yet to come.
    pub fn observe_locator(&self, seen: &Lookalike, evidence: &mut Evidence, scripts: ScriptSearch<'_>) {
        // A locator that still matches has not lost a condition.
        if self.case.matched.is_some() {
            return;
        }
        let pair = self.pair(seen);
        let all: Vec<_> = self.claims.iter().map(|claims| self.failures(&claims.steps, seen.node)).collect();
        let lost = || all.iter().filter(|one| one.unmet.is_none()).flat_map(|one| &one.lost);
        evidence.unmet = self.unmet(seen.node).or_else(|| {
            let all: Option<Vec<_>> = self
                .claims
                .iter()
                .map(|claims| self.unmet_structure(&claims.steps, seen.node, evidence))
                .collect();
            all?.into_iter().next()
        });
        evidence.alive = lost().find_map(|name| self.sign_of_life(name, &pair, evidence, scripts));
        evidence.lost_class = lost().find_map(|name| self.only_lost_class(name, seen));
    }

    /// The condition that an element fails, unless it meets one of the locator's alternatives.
    pub fn unmet(&self, node: usize) -> Option<String> {
        let all: Option<Vec<String>> =
            self.claims.iter().map(|claims| self.failures(&claims.steps, node).unmet).collect();
        all?.into_iter().next()
    }

    /// Whether the locator picks its element by a key, a text or a place, and so never meant a list.
    pub(super) fn locator_names_one_element(&self) -> bool {
        let subjects = self.claims.iter().filter_map(|claims| claims.steps.last());
        subjects.flat_map(|subject| &subject.tests).any(|test| match test {
            Test::Attribute(name, ..) => self.attribute_kind(name) == AttributeKind::Id,
            test => matches!(test, Test::Text(..) | Test::Position),
        })
    }

    /// Whether only tags or nesting keep the locator from matching this element and no other.
    pub(super) fn alone_meets_locator(&self, node: usize) -> bool {
        let ([claims], None) = (&self.claims[..], self.case.matched) else { return false };
        let Some((subject, leading)) = claims.steps.split_last() else { return false };
        // Among twins, the place was what said which.
        if self.variant.twins > 0 && claims.steps.iter().any(|step| step.tests.contains(&Test::Position)) {
            return false;
        }
        let has_parts = |step: &Compound, at: usize| {
            step.tests.iter().all(|test| meets(self.tree, test, at) || self.has_it_respelled(test, at))
        };
        let is_step = |step: &Compound, up: usize, node: usize| {
            // A tag that stands alone, such as `main` or `table`, is all that its step names.
            let is_named = step.tests.iter().any(|test| *test != Test::Position);
            let is_wrapper = matches!(step.tag.as_deref(), Some("div" | "span"));
            (has_tag(self.tree, step, up) || ((is_named || is_wrapper) && self.may_stand_for(step, up, node)))
                && has_parts(step, up)
        };
        let fits = |node: usize| {
            has_parts(subject, node)
                && leading.iter().all(|step| self.tree.ancestors(node).any(|up| is_step(step, up, node)))
        };
        let is_other =
            |other: &&Lookalike| !other.prepared.description.hidden && !self.tree.nested(other.node, node);
        let names_it = |test: &Test| match test {
            Test::Attribute(name, _, value) => !value.is_empty() && name != "role" && name != "type",
            test => matches!(test, Test::Class(_) | Test::Text(..)),
        };
        subject.tests.iter().any(names_it)
            && fits(node)
            && !self.lookalikes.iter().filter(is_other).any(|other| fits(other.node))
    }

    /// Whether an element has a test id under another attribute, or the second spelling that a class had.
    fn has_it_respelled(&self, test: &Test, node: usize) -> bool {
        let element = self.tree.node(node);
        match test {
            Test::Attribute(name, comparison, wanted)
                if self.attribute_kind(name) == AttributeKind::TestId =>
            {
                let is_it = |(name, value): (&String, &String)| {
                    self.attribute_kind(name) == AttributeKind::TestId && comparison.holds(value, wanted)
                };
                element.attribute(name).is_none() && element.attributes.iter().any(is_it)
            }
            Test::Class(class) => {
                let is_alias = |other: &&str| Identifier::new(class).has_same_ending(&Identifier::new(other));
                self.target
                    .description
                    .classes()
                    .filter(is_alias)
                    .any(|alias| element.classes().any(|has| has == alias))
            }
            _ => false,
        }
    }

    /// Whether an ancestor with another tag may be the box that a step names by what it holds.
    ///
    /// Every text on the page is inside the root, so it must be close by, and hold that text in no other row.
    fn may_stand_for(&self, step: &Compound, up: usize, node: usize) -> bool {
        let tree = self.tree;
        if !step.tests.iter().any(|test| matches!(test, Test::Text(..) | Test::Has(_))) {
            return true;
        }
        let own = tree.children(up).find(|&child| tree.subtree(child).contains(&node)).unwrap_or(node);
        let is_other_row = |row: usize| {
            row != own
                && own != node
                && tree.subtree(own).len() > 2
                && (&tree.node(row).tag, tree.shape(row)) == (&tree.node(own).tag, tree.shape(own))
                && meets_all(tree, &step.tests, row)
        };
        let is_close = tree.ancestors(node).take(NEARBY + 1).any(|close| close == up);
        let is_smallest = own == node || !meets_all(tree, &step.tests, own);
        is_close && is_smallest && !tree.children(up).any(is_other_row)
    }

    fn failures<'t>(&self, steps: &'t [Compound], node: usize) -> Failures<'t> {
        let mut failures = Failures::default();
        let Some((subject, leading)) = steps.split_last() else { return failures };
        let around = || std::iter::once(node).chain(self.tree.ancestors(node));
        let mut marks =
            steps.iter().filter_map(|step| step.tag.as_deref()).filter(|tag| STATE_TAGS.contains(tag));
        let lost_mark = marks.find(|&tag| around().all(|up| self.tree.node(up).tag != tag));
        failures.unmet = lost_mark.map(|tag| format!("it is not marked with <{tag}>"));
        for test in subject.tests.iter().filter(|test| !meets(self.tree, test, node)) {
            if self.is_condition(test, node) {
                failures.unmet.get_or_insert_with(|| format!("it does not have {}", describe(test)));
            } else {
                failures.lost.extend(LostName::all_in(test, subject, vec![node]));
            }
        }
        for (index, step) in leading.iter().enumerate() {
            let is_ancestor = leading[index..].iter().all(|step| step.holds_next);
            self.check_leading(step, node, is_ancestor, &mut failures);
        }
        if failures.lost.is_empty() && self.is_at_another_row(steps, node) {
            failures
                .unmet
                .get_or_insert_with(|| "the locator counts rows, and there is none at that place".to_owned());
        }
        failures
    }

    /// Checks a step before the last: an ancestor, or else an element that the locator starts from.
    fn check_leading<'t>(
        &self,
        step: &'t Compound,
        node: usize,
        is_ancestor: bool,
        failures: &mut Failures<'t>,
    ) {
        let tree = self.tree;
        let nearby = tree.ancestors(node).take(NEARBY).last().unwrap_or_default();
        let near: Vec<usize> =
            if is_ancestor { tree.ancestors(node).collect() } else { tree.subtree(nearby).collect() };
        let is_step = |other: usize| has_tag(tree, step, other) && meets_all(tree, &step.tests, other);
        let could_be = |&other: &usize| {
            !is_ancestor || has_tag(tree, step, other) || self.may_stand_for(step, other, node)
        };
        let bearers: Vec<usize> = near.into_iter().filter(could_be).collect();
        // The one that meets most of the step is taken for it.
        let met = |other: usize| {
            step.tests.iter().filter(|test| **test != Test::Position && meets(tree, test, other)).count()
        };
        let most = bearers.iter().map(|&other| met(other)).max().unwrap_or_default();
        let bearers: Vec<usize> = bearers.into_iter().filter(|&other| met(other) == most).collect();
        let Some(&first) = bearers.first() else { return };
        let failed: Vec<&Test> = step.tests.iter().filter(|test| !meets(tree, test, first)).collect();
        // A box that only holds the named one meets its texts too.
        let holds_it = |up: usize| {
            !is_step(up) && tree.subtree(up).any(|inner| is_step(inner) && !tree.nested(inner, node))
        };
        let is_outside = if failed.is_empty() {
            most > 0 && bearers.iter().all(|&up| holds_it(up))
        } else {
            tree.elements().any(is_step)
        };
        if is_ancestor && is_outside {
            failures.unmet.get_or_insert_with(|| "it is outside the box that the locator names".to_owned());
        }
        for test in failed {
            if self.is_condition(test, first) {
                failures.unmet.get_or_insert_with(|| format!("nothing around it has {}", describe(test)));
            } else {
                failures.lost.extend(LostName::all_in(test, step, bearers.clone()));
            }
        }
    }

    /// Whether the locator counts records, and this element's record is not at the recorded place.
    fn is_at_another_row(&self, steps: &[Compound], node: usize) -> bool {
        let then = &self.target.description;
        let counts = |step: &&Compound| step.tests.contains(&Test::Position);
        steps.iter().filter(counts).any(|step| {
            let fits = |&up: &usize| has_tag(self.tree, step, up) && meets_all(self.tree, &step.tests, up);
            let Some(row) = std::iter::once(node).chain(self.tree.ancestors(node)).find(fits) else {
                return false;
            };
            let tag = &self.tree.node(row).tag;
            let recorded = if row == node {
                Some(then.position)
            } else {
                then.path.0.iter().rfind(|step| step.tag == *tag).map(|step| step.position)
            };
            self.tree.is_record(row) && recorded != Some(self.tree.position(row))
        })
    }

    /// Whether a test says what state the element is in, or what it says, rather than which it is.
    fn is_condition(&self, test: &Test, node: usize) -> bool {
        match test {
            Test::Position | Test::Class(_) => false,
            Test::Attribute(name, _, value) if self.attribute_kind(name) == AttributeKind::Other => {
                // The value of a choice is its key.
                let is_choice = self.tree.role(node) == Role::Toggle || self.tree.node(node).tag == "option";
                let is_flag =
                    FLAGS.contains(&name.as_str()) || matches!(value.as_str(), "" | "true" | "false");
                match name.as_str() {
                    "value" => !is_choice,
                    "aria-label" | "title" | "placeholder" | "alt" => {
                        self.tree.node(node).attribute(name).is_none()
                    }
                    _ => {
                        is_flag
                            || is_label(name)
                            || name.starts_with("aria-")
                            || tokens(name).iter().any(|word| is_state_word(word))
                    }
                }
            }
            Test::Attribute(..) => false,
            Test::Any(arms) => arms.iter().all(|arm| arm.iter().any(|test| self.is_condition(test, node))),
            _ => true,
        }
    }
}
