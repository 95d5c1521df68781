//! What a web locator asks for.

use super::{Branch, Comparison, Condition, LONGEST, Locator, Test, css, playwright, xpath};
use crate::settings::Attributes;

/// The ways to meet a web locator. One that cannot be read has a single, unknown test.
pub(crate) fn branches(locator: &Locator) -> Vec<Branch> {
    let value = locator.value.as_str();
    let single = |tag, test| vec![Branch::single(tag, vec![test])];
    let read = match locator.using.as_str() {
        _ if value.len() > LONGEST => None,
        "css selector" | "tag name" => css::parse(value),
        "xpath" => xpath::parse(value),
        playwright::USING => playwright::reading::parse(value),
        "link text" => Some(single(Some("a"), Test::shows(Comparison::Equals, value))),
        "partial link text" => Some(single(Some("a"), Test::shows(Comparison::Contains, value))),
        // Appium's Python client sends these unconverted, in a web view too.
        name @ ("id" | "name") => Some(single(None, Test::attribute(name, Comparison::Equals, value))),
        "class name" => Some(single(None, Test::class(value))),
        _ => None,
    };
    read.unwrap_or_else(|| single(None, Test::Unknown(value.to_owned())))
}

fn conditions(locator: &Locator) -> Vec<Condition> {
    branches(locator).iter().flat_map(Branch::tests).flat_map(Test::conditions).cloned().collect()
}

/// Whether a locator is a key alone, and so says nothing of a state or a text.
pub fn is_key_alone(locator: &Locator, attributes: &Attributes) -> bool {
    let is_key = |test: &Test| {
        test.condition()
            .and_then(Condition::attribute_name)
            .is_some_and(|name| attributes.kind(name).is_key())
    };
    let all = branches(locator);
    let steps: Vec<_> = all.iter().flat_map(|branch| &branch.steps).collect();
    matches!(steps[..], [only] if !only.parts.is_empty() && only.tests().all(is_key))
}

/// Whether a locator counts places, and so may slide onto a neighbour.
pub fn counts_places(locator: &Locator) -> bool {
    branches(locator).iter().flat_map(Branch::tests).any(|test| matches!(test, Test::Position(_)))
}

/// The classes and ids that a web locator asks for, as a style sheet writes them: `.active`, `#save`.
pub fn named_in_styles(locator: &Locator) -> Vec<String> {
    conditions(locator).iter().flat_map(Condition::names_in_styles).collect()
}

/// The texts that a web locator asks for.
pub fn named_texts(locator: &Locator) -> Vec<String> {
    conditions(locator).into_iter().filter(Condition::is_text).map(|condition| condition.value).collect()
}

/// Whether a text can be read as a CSS selector of elements.
pub fn is_css(selector: &str) -> bool {
    css::parse(selector).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_find_that_appium_passes_on_unconverted_says_what_its_css_would() {
        for (using, css) in [("id", "#pay"), ("name", "[name=pay]"), ("class name", ".pay")] {
            let conditions =
                |locator| branches(&locator)[0].steps[0].conditions().cloned().collect::<Vec<_>>();
            assert_eq!(conditions(Locator::new(using, "pay")), conditions(Locator::css(css)));
        }
    }
}
