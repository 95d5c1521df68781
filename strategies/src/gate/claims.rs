//! What the locator asserts must hold. A miss may be the answer that a wait is waiting out.

use crate::model::description::{Describer, ElementDescription};
use crate::model::locator::{Claims, Comparison, Compound, Locator, Test};
use crate::model::scene::RAW;
use crate::model::scene::{Node, Platform, Role, States, Tree};
use crate::model::settings::AttributeKind;
use crate::model::text::{is_state_word, normalise, tokens};
use crate::parse::native;

/// Attributes that hold words for people, and so are compared as text.
const LABELS: [&str; 6] = ["aria-label", "title", "placeholder", "alt", "value", "label"];
/// Attributes whose very presence is a state.
const FLAGS: [&str; 8] =
    ["disabled", "checked", "selected", "open", "hidden", "readonly", "required", "inert"];

/// A locator's assertions, held against a scene.
pub(super) struct Asserted<'a> {
    alternatives: Vec<Claims>,
    recorded: &'a ElementDescription,
    describer: &'a Describer<'a>,
    tree: &'a Tree<'a>,
}

impl<'a> Asserted<'a> {
    pub fn new(locator: &Locator, recorded: &'a ElementDescription, describer: &'a Describer<'a>) -> Self {
        let alternatives = match describer.tree.scene.platform {
            Platform::Web => crate::parse::claims(locator),
            platform => native::claims(locator, platform, recorded),
        };
        Self { alternatives, recorded, describer, tree: &describer.tree }
    }

    /// Whether the locator picks its element by a key, a text or a place, and so never meant a list.
    pub fn names_one_element(&self) -> bool {
        let subjects = self.alternatives.iter().filter_map(|claims| claims.steps.last());
        subjects.flat_map(|subject| &subject.tests).any(|test| match test {
            Test::Attribute(name, ..) => self.kind(name) == AttributeKind::Id,
            test => matches!(test, Test::Text(..) | Test::Position),
        })
    }

    /// Whether healing to this element keeps the locator's meaning, and if not, why not.
    pub fn holds_for(&self, node: usize) -> Result<(), String> {
        let verdicts: Vec<_> =
            self.alternatives.iter().map(|claims| self.check(&claims.steps, node)).collect();
        if verdicts.contains(&Ok(())) { Ok(()) } else { verdicts.into_iter().collect() }
    }

    fn check(&self, steps: &[Compound], node: usize) -> Result<(), String> {
        let Some((subject, leading)) = steps.split_last() else { return Ok(()) };
        if let Some(test) =
            subject.tests.iter().find(|test| self.is_condition(test, node) && !self.meets(test, node))
        {
            return Err(format!("it does not meet {}", describe(test)));
        }
        if let Some(lost) = self.lost_condition(subject, node) {
            return Err(format!(
                "it only lacks {}, which may be a state that is yet to come",
                describe(lost)
            ));
        }
        for (index, step) in leading.iter().enumerate() {
            self.check_leading(step, leading[index..].iter().all(|step| step.holds_next), node)?;
        }
        let fits = |step: &Compound, node| {
            self.has_tag(step, node) && step.tests.iter().all(|test| self.meets(test, node))
        };
        let chain = || std::iter::once(node).chain(self.tree.ancestors(node));
        let only_out_of_place = steps.iter().all(|step| chain().any(|up| fits(step, up)));
        let counts_items = |step: &Compound| {
            step.tests.contains(&Test::Position)
                && chain().any(|up| fits(step, up) && self.tree.is_record(up))
        };
        match only_out_of_place && steps.iter().any(counts_items) {
            true => Err("the locator counts rows, and there is none at that place".to_owned()),
            false => Ok(()),
        }
    }

    /// Checks a step before the last: an ancestor, or else an element that the locator starts from.
    fn check_leading(&self, step: &Compound, is_ancestor: bool, node: usize) -> Result<(), String> {
        let near: Vec<usize> = match is_ancestor {
            true => self.tree.ancestors(node).collect(),
            false => {
                self.tree.subtree(self.tree.ancestors(node).take(3).last().unwrap_or_default()).collect()
            }
        };
        let tagged = near.iter().any(|&other| self.has_tag(step, other));
        for test in &step.tests {
            // Every text on the page is inside the root.
            let reach = if tagged || !is_ancestor { near.len() } else { 3 };
            let mut bearers = near.iter().take(reach).filter(|&&other| !tagged || self.has_tag(step, other));
            if self.is_condition(test, 0) && !bearers.any(|&other| self.meets(test, other)) {
                return Err(format!("nothing around it meets {}", describe(test)));
            }
        }
        let is_named = step.tests.iter().any(|test| *test != Test::Position);
        let is_step =
            |other: usize| self.has_tag(step, other) && step.tests.iter().all(|test| self.meets(test, other));
        if is_ancestor && is_named && !near.iter().any(|&up| is_step(up)) {
            if self.tree.elements().any(is_step) {
                return Err("it is outside the box that the locator names".to_owned());
            }
            if let Some(lost) = near.iter().find_map(|&up| self.lost_beside_key(step, up)) {
                return Err(format!(
                    "its box only lacks {}, which may be a state that is yet to come",
                    describe(lost)
                ));
            }
        }
        Ok(())
    }

    /// Whether a test says what state the element is in, or what it says, rather than which it is.
    fn is_condition(&self, test: &Test, node: usize) -> bool {
        let tells_state = |name: &str| tokens(name).iter().any(|word| is_state_word(word));
        match test {
            Test::Position => false,
            Test::Class(class) => tells_state(class),
            Test::Attribute(name, _, value) => match self.kind(name) {
                AttributeKind::Class => tells_state(value),
                AttributeKind::Other if name == "role" => false,
                // The value of a choice is its key.
                AttributeKind::Other
                    if name == "value"
                        && (self.tree.role(node) == Role::Toggle || self.tree.node(node).tag == "option") =>
                {
                    false
                }
                AttributeKind::Other => {
                    let by_name =
                        LABELS.contains(&name.as_str()) || FLAGS.contains(&name.as_str()) || name == "style";
                    // An attribute that is still there, with another value, was not renamed.
                    let differs =
                        self.tree.node(node).attribute(name).is_some() && !self.describer.is_generated(value);
                    by_name
                        || differs
                        || name.starts_with(RAW)
                        || name.starts_with("aria-")
                        || tells_state(name)
                }
                _ => false,
            },
            Test::Any(arms) => arms.iter().all(|arm| arm.iter().any(|test| self.is_condition(test, node))),
            _ => true,
        }
    }

    /// The part of the last step that the element lacks, where that looks like a condition.
    fn lost_condition<'t>(&self, step: &'t Compound, node: usize) -> Option<&'t Test> {
        let lost = step.tests.iter().find(|test| !self.meets(test, node) && self.could_come_and_go(test))?;
        let kept: Vec<_> =
            step.tests.iter().filter(|test| **test != Test::Position && self.meets(test, node)).collect();
        let has_rest =
            |other: usize| self.has_tag(step, other) && kept.iter().all(|test| self.meets(test, other));
        let singled_out =
            !kept.is_empty() && self.tree.elements().filter(|&other| has_rest(other)).eq([node]);
        // A renamed class leaves another in its place.
        let live = self.describer.describe(node);
        let gained = live.attributes.keys().any(|name| self.recorded.attribute(name).is_none())
            || self
                .tree
                .node(node)
                .classes()
                .any(|class| !self.recorded.classes().any(|known| known == class));
        let kept_the_rest = live
            .attributes
            .keys()
            .any(|name| matches!(self.kind(name), AttributeKind::Class | AttributeKind::Id));
        let only_lost =
            !gained && kept_the_rest && live.path == self.recorded.path && matches!(lost, Test::Class(_));
        (singled_out || only_lost).then_some(lost)
    }

    /// The class or attribute that an ancestor lacks, though it has the key that the step names.
    fn lost_beside_key<'t>(&self, step: &'t Compound, node: usize) -> Option<&'t Test> {
        let is_kept_key = |test: &Test| {
            matches!(test, Test::Attribute(name, ..) if self.kind(name).is_hook()) && self.meets(test, node)
        };
        let lost = step.tests.iter().find(|test| !self.meets(test, node) && self.could_come_and_go(test));
        lost.filter(|_| step.tests.iter().any(is_kept_key))
    }

    fn could_come_and_go(&self, test: &Test) -> bool {
        match test {
            Test::Class(class) => !self.describer.is_generated(class),
            Test::Attribute(name, ..) => !self.kind(name).is_hook(),
            _ => false,
        }
    }

    fn kind(&self, attribute: &str) -> AttributeKind {
        self.describer.settings.attributes.kind(attribute)
    }

    fn has_tag(&self, step: &Compound, node: usize) -> bool {
        step.tag.as_ref().is_none_or(|tag| tag.eq_ignore_ascii_case(&self.tree.node(node).tag))
    }

    fn meets(&self, test: &Test, node: usize) -> bool {
        let element = self.tree.node(node);
        match test {
            Test::Class(class) => has_class(element, class),
            Test::Attribute(name, comparison, wanted) => element.attribute(name).is_some_and(|found| {
                match LABELS.contains(&name.as_str()) || name.starts_with(RAW) {
                    true => comparison.holds(&normalise(found), &normalise(wanted)),
                    false => comparison.holds(found, wanted),
                }
            }),
            Test::Text(comparison, wanted) => self.says(node, *comparison, &normalise(wanted)),
            Test::State(states) => element.is(*states),
            Test::Position => true,
            // What cannot be checked cannot be denied either.
            Test::Not(tests) => {
                !tests.iter().any(is_unknown) && !tests.iter().all(|test| self.meets(test, node))
            }
            Test::Any(arms) => arms.iter().any(|arm| arm.iter().all(|test| self.meets(test, node))),
            Test::Unknown(_) => false,
        }
    }

    /// Whether an element, or one inside it, has this text.
    fn says(&self, node: usize, comparison: Comparison, wanted: &str) -> bool {
        let inside = self
            .tree
            .subtree(node)
            .take(200)
            .filter(|&inner| inner == node || !self.tree.node(inner).is(States::HIDDEN));
        let texts = |inner: usize| [self.tree.text(inner), self.tree.node(inner).text.clone()];
        inside.flat_map(texts).any(|text| comparison.holds(&normalise(&text), wanted))
    }
}

/// Whether an element has a class. A state survives a new prefix, as from `error` to `is-error`.
fn has_class(element: &Node, class: &str) -> bool {
    let states: Vec<String> =
        tokens(class).into_iter().filter(|word| word.len() > 3 && is_state_word(word)).collect();
    let tells_the_same = |other: &str| {
        let words = tokens(other);
        !states.is_empty()
            && states.iter().all(|state| words.contains(state))
            && !words.iter().any(|word| matches!(word.as_str(), "not" | "no" | "non" | "un"))
    };
    element.classes().any(|other| other == class || tells_the_same(other))
}

fn is_unknown(test: &Test) -> bool {
    match test {
        Test::Not(tests) => tests.iter().any(is_unknown),
        Test::Any(arms) => arms.iter().flatten().any(is_unknown),
        test => matches!(test, Test::Unknown(_)),
    }
}

fn describe(test: &Test) -> String {
    match test {
        Test::Class(class) => format!("the class \"{class}\""),
        Test::Attribute(name, _, value) if value.is_empty() => format!("the attribute {name}"),
        Test::Attribute(name, _, value) => format!("{} \"{value}\"", name.trim_start_matches(RAW)),
        Test::Text(_, text) => format!("the text \"{text}\""),
        Test::Unknown(text) => format!("`{text}`, as far as locum can check"),
        _ => "the state that the locator asks for".to_owned(),
    }
}
