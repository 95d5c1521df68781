//! What Appium's locators assert.
//!
//! Each language is first read in the driver's own attribute names. These are then put in the
//! scene's terms, which tell an id, that may be renamed, from words or a state, that must hold.

mod class_chain;
mod predicate;
mod scrolling;
mod tokens;
mod ui_selector;

pub use self::scrolling::{scrolling_like, scrolls};
use crate::locator::{Branch, Comparison, LONGEST, Locator, Part, Position, Step, Subject, Test};
use crate::page::description::{self, ElementDescription};
use crate::page::native::{android, ios, is_identifier};
use crate::page::scene::{ACCESSIBILITY_ID, RAW};
use crate::page::scene::{Platform, Role, States};
use crate::page::text::normalise;

/// The strategies that find a view by what the page source says of it.
const STRATEGIES: [&str; 9] = [
    "accessibility id",
    "id",
    "name",
    "class name",
    "xpath",
    "css selector",
    "-ios predicate string",
    "-ios class chain",
    "-android uiautomator",
];

/// Whether a locator is of a strategy that can heal. Appium's `-image`, for one, cannot.
pub fn is_followed(locator: &Locator) -> bool {
    STRATEGIES.contains(&locator.using.as_str())
}

/// The ways to meet a locator in an app. One that cannot be read has a single, unknown test.
///
/// An accessibility id can be an identifier or a label, and only the `recorded` view says which.
pub(crate) fn branches(locator: &Locator, platform: Platform, recorded: &ElementDescription) -> Vec<Branch> {
    let (value, is_ios) = (locator.value.as_str(), platform == Platform::Ios);
    let single = |tag, tests| vec![Branch::single(tag, tests)];
    let equals = |name: &str| Some(single(None, vec![Test::attribute(name, Comparison::Equals, value)]));
    let read = match locator.using.as_str() {
        _ if value.len() > LONGEST => None,
        "accessibility id" | "id" | "name" if is_ios => equals("name"),
        "accessibility id" => equals("content-desc"),
        "id" => equals("resource-id"),
        "class name" => Some(single(Some(value), Vec::new())),
        "-ios predicate string" => predicate::parse(value).map(|tests| single(None, tests)),
        "-ios class chain" => class_chain::parse(value).map(|branch| vec![branch]),
        "-android uiautomator" => ui_selector::parse(value),
        "xpath" | "css selector" => Some(crate::locator::branches(locator)),
        _ => None,
    };
    let mut all = read.unwrap_or_else(|| single(None, vec![Test::Unknown(value.to_owned())]));
    for branch in &mut all {
        let last = branch.steps.len().saturating_sub(1);
        for (index, step) in branch.steps.iter_mut().enumerate() {
            Terms { is_ios, recorded, is_subject: index == last }.put_step(step);
        }
    }
    all
}

/// That some view inside another meets these tests.
fn inside(tests: Vec<Test>) -> Test {
    Test::Has(vec![Branch { is_relative: true, ..Branch::single(None, tests) }])
}

/// A pattern that is plain text between wildcards, as a comparison. `any` matches any text.
fn wildcards(name: &str, pattern: &str, any: &str, special: &str) -> Option<Test> {
    let (open_start, rest) = pattern.strip_prefix(any).map_or((false, pattern), |rest| (true, rest));
    let (open_end, text) = rest.strip_suffix(any).map_or((false, rest), |text| (true, text));
    let comparison = match (open_start, open_end) {
        (false, false) => Comparison::Equals,
        (true, true) => Comparison::Contains,
        (false, true) => Comparison::Starts,
        (true, false) => Comparison::Ends,
    };
    // An id may be renamed, so it matters little what the pattern allows.
    let is_plain = name == "resource-id" || !text.contains(|letter| special.contains(letter));
    is_plain.then(|| Test::attribute(name, comparison, text))
}

fn regular(name: &str, pattern: &str) -> Option<Test> {
    let pattern = pattern.trim_start_matches("(?i)").trim_start_matches('^').trim_end_matches('$');
    wildcards(name, pattern, ".*", r"\.^$*+?()[]{}|")
}

/// Puts the driver's attributes in the scene's terms.
struct Terms<'a> {
    is_ios: bool,
    recorded: &'a ElementDescription,
    /// Whether the step is the one that finds the recorded view.
    is_subject: bool,
}

impl Terms<'_> {
    fn put_step(&self, step: &mut Step) {
        for Part { test, .. } in std::mem::take(&mut step.parts) {
            let Some(condition) = test.condition() else {
                step.parts.push(self.put(test).into());
                continue;
            };
            match (&condition.subject, condition.attribute_name()) {
                (_, Some("type" | "class")) if condition.comparison == Comparison::Equals => {
                    step.tag = Some(condition.value.clone());
                }
                // CSS reads the dots of `android.widget.Button` as classes.
                (Subject::Class, _) => {
                    let parts = step.tag.take().into_iter().chain([condition.value.clone()]);
                    step.tag = Some(parts.collect::<Vec<_>>().join("."));
                }
                _ => step.parts.push(self.put(test).into()),
            }
        }
        step.tag.take_if(|tag| tag == "XCUIElementTypeAny");
    }

    fn put(&self, test: Test) -> Test {
        let put_all = |tests: Vec<Test>| tests.into_iter().map(|test| self.put(test)).collect();
        match test {
            Test::Is(named) => match named.condition.attribute_name() {
                Some(name) => self.attribute(name, named.condition.comparison, named.condition.value.clone()),
                None => Test::Is(named),
            },
            Test::Not(tests) => Test::Not(put_all(tests)),
            Test::Any(arms) => Test::Any(arms.into_iter().map(put_all).collect()),
            Test::Has(mut branches) => {
                let inner = Terms { is_subject: false, ..*self };
                branches
                    .iter_mut()
                    .flat_map(|branch| &mut branch.steps)
                    .for_each(|step| inner.put_step(step));
                Test::Has(branches)
            }
            test => test,
        }
    }

    fn attribute(&self, name: &str, comparison: Comparison, value: String) -> Test {
        let test = |name: &str, value: &str| Test::attribute(name, comparison, value);
        let known: &[&str] = if self.is_ios { &ios::ATTRIBUTES } else { &android::ATTRIBUTES };
        let is_input = self.is_subject && matches!(self.recorded.role, Role::Field | Role::Select);
        let state = |state| match value == "true" {
            true => Test::State(state),
            false => Test::Not(vec![Test::State(state)]),
        };
        match name {
            "index" => Test::Position(Position::ANY),
            "id" | "resource-id" if !self.is_ios => test("id", android::short_id(&value)),
            "id" | "name" if self.is_ios => match self.is_id("id", comparison, &value) {
                true => test("id", &value),
                // A view that gains an identifier keeps its label.
                false => test("@label", &value),
            },
            "content-desc" if self.is_id(ACCESSIBILITY_ID, comparison, &value) => {
                test(ACCESSIBILITY_ID, &value)
            }
            "password" if value == "true" => test("type", "password"),
            "selected" if self.is_ios => state(States::CHECKED),
            "focused" => state(States::FOCUSED),
            // What a field holds is not in the scene, so it can be neither affirmed nor denied.
            "value" | "text" if is_input && self.recorded.attribute("placeholder") != Some(&value) => {
                Test::Unknown(format!("the field's {name}"))
            }
            "value" if value == "true" || value == "false" => {
                test("@value", if value == "true" { "1" } else { "0" })
            }
            _ if known.contains(&name) => test(&format!("{RAW}{name}"), &value),
            _ => Test::Unknown(name.to_owned()),
        }
    }

    /// Whether a name or a description was an identifier, rather than words for people.
    fn is_id(&self, attribute: &str, comparison: Comparison, value: &str) -> bool {
        let recorded = self.recorded;
        let says = |text: &String| comparison.holds(&normalise(text), &normalise(value));
        if !self.is_subject {
            let stored = description::Step::new("", value, std::iter::empty(), 1).id;
            let is_ancestor = recorded.path.0.iter().any(|step| step.id == stored);
            return is_ancestor || (is_identifier(value, false) && !recorded.owner.iter().any(says));
        }
        match recorded.attribute(attribute) {
            Some(id) if comparison.holds(id, value) => true,
            // It was left out of the baseline as generated, or else it is words.
            _ => ![&recorded.label, &recorded.hint].into_iter().any(says) && is_identifier(value, false),
        }
    }
}
