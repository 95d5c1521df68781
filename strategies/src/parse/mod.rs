//! Reading locators and page source.

mod css;
pub mod native;
mod scripts;
mod xpath;

pub use scripts::script_holds;

use crate::model::locator::{Claims, Comparison, Locator, Test};
use crate::model::settings::Attributes;

/// The ways to meet a web locator. One that cannot be read has a single, unknown test.
pub(crate) fn claims(locator: &Locator) -> Vec<Claims> {
    let value = locator.value.as_str();
    let text = |comparison| Claims::single(Some("a"), Test::Text(comparison, value.to_owned()));
    let read = match locator.using.as_str() {
        _ if value.len() > Claims::LONGEST => None,
        "css selector" | "tag name" => css::parse(value),
        "xpath" => xpath::parse(value),
        "link text" => Some(vec![text(Comparison::Equals)]),
        "partial link text" => Some(vec![text(Comparison::Contains)]),
        // Appium's Python client sends these unconverted, in a web view too.
        name @ ("id" | "name") => {
            Some(vec![Claims::single(None, Test::Attribute(name.into(), Comparison::Equals, value.into()))])
        }
        "class name" => Some(vec![Claims::single(None, Test::Class(value.into()))]),
        _ => None,
    };
    read.unwrap_or_else(|| vec![Claims::single(None, Test::Unknown(value.to_owned()))])
}

/// Whether a locator is a key alone, and so says nothing of a state or a text.
pub fn is_key_alone(locator: &Locator, attributes: &Attributes) -> bool {
    let is_key = |test: &Test| matches!(test, Test::Attribute(name, ..) if attributes.kind(name).is_key());
    let all = claims(locator);
    let steps: Vec<_> = all.iter().flat_map(|claims| &claims.steps).collect();
    matches!(steps[..], [only] if !only.tests.is_empty() && only.tests.iter().all(is_key))
}

/// Whether a locator counts places, and so may slide onto a neighbour.
pub fn counts_places(locator: &Locator) -> bool {
    claims(locator).iter().flat_map(|claims| &claims.steps).any(|step| step.tests.contains(&Test::Position))
}

/// The classes that a web locator asks for.
pub fn named_classes(locator: &Locator) -> Vec<String> {
    fn of(test: &Test) -> Vec<String> {
        match test {
            Test::Class(class) => vec![class.clone()],
            Test::Attribute(name, _, classes) if name == "class" => {
                classes.split_whitespace().map(str::to_owned).collect()
            }
            Test::Any(arms) => arms.iter().flatten().flat_map(of).collect(),
            _ => Vec::new(),
        }
    }
    claims(locator)
        .iter()
        .flat_map(|claims| &claims.steps)
        .flat_map(|step| &step.tests)
        .flat_map(of)
        .collect()
}

/// The texts that a web locator asks for.
pub fn named_texts(locator: &Locator) -> Vec<String> {
    fn of(test: &Test) -> Vec<String> {
        match test {
            Test::Text(_, text) => vec![text.clone()],
            Test::Has(tests) => tests.iter().flat_map(of).collect(),
            Test::Any(arms) => arms.iter().flatten().flat_map(of).collect(),
            _ => Vec::new(),
        }
    }
    claims(locator)
        .iter()
        .flat_map(|claims| &claims.steps)
        .flat_map(|step| &step.tests)
        .flat_map(of)
        .collect()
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
            assert_eq!(claims(&Locator::new(using, "pay")), claims(&Locator::css(css)));
        }
    }
}
