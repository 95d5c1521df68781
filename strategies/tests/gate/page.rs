//! Scenes from XHTML, and decisions on them.

use std::sync::Arc;

use locum_strategies::chain::decide;
use locum_strategies::model::baseline::Baseline;
use locum_strategies::model::case::Case;
use locum_strategies::model::decision::{Decision, Rule};
use locum_strategies::model::locator::Locator;
use locum_strategies::model::page_reader::SavedPage;
use locum_strategies::model::scene::{Node, Scene, States};
use locum_strategies::model::settings::Settings;
use locum_strategies::record;

/// The scene of a page's body, and its marked elements.
pub fn scene(body: &str) -> (Scene, Vec<usize>) {
    let xml = format!("<html><body><header><a href='/'>Home</a></header><main>{body}</main></body></html>");
    let document = roxmltree::Document::parse(&xml).unwrap_or_else(|error| panic!("{error}: {body}"));
    let elements: Vec<_> = document.descendants().filter(roxmltree::Node::is_element).collect();
    let node = |element: &roxmltree::Node<'_, '_>| {
        let has = |name| element.has_attribute(name);
        let hidden = element.ancestors().any(|up| up.has_attribute("hidden"));
        let states = [
            (hidden, States::HIDDEN),
            (has("disabled"), States::DISABLED),
            (has("checked"), States::CHECKED),
        ];
        let attributes = element.attributes().filter(|attribute| attribute.name() != "it");
        Node {
            parent: elements.iter().position(|other| Some(*other) == element.parent()).unwrap_or_default(),
            tag: element.tag_name().name().to_owned(),
            attributes: attributes.map(|one| (one.name().to_owned(), one.value().to_owned())).collect(),
            text: element.text().unwrap_or_default().to_owned(),
            tail: element.tail().unwrap_or_default().to_owned(),
            states: states.iter().filter(|(is, _)| *is).fold(States::default(), |all, (_, one)| all | *one),
            ..Node::default()
        }
    };
    let marked = (0..elements.len()).filter(|&index| elements[index].has_attribute("it")).collect();
    (Scene { nodes: elements.iter().map(node).collect(), ..Scene::default() }, marked)
}

/// The case of a locator that was recorded on one page and used on another, and the right answer.
pub fn case(locator: &str, before: &str, after: &str) -> (Case, Vec<usize>) {
    let ((old, found), (new, truth)) = (scene(before), scene(after));
    let mut baseline = Baseline::default();
    let variant = record::variant(&old, &found, None, &Settings::default()).expect("something is marked");
    baseline.learn(variant, found.len() > 1, &Settings::default().attributes);
    let locator = if locator.starts_with('/') { Locator::xpath(locator) } else { Locator::css(locator) };
    let plural = found.len() > 1;
    (Case { plural, ..Case::new(locator, baseline, Arc::new(new)) }, truth)
}

pub fn decision(case: &Case) -> Decision {
    decide(case, &Settings::default(), &mut SavedPage::default())
}

/// The rule that accepts a single element.
pub const HEALED: Rule = Rule::Confidence;

/// Holds each row of locator, page before, page after and deciding rule to its marks.
#[track_caller]
pub fn check<Page: AsRef<str>>(rows: &[(&str, Page, Page, Rule)]) {
    let fault = |(locator, before, after, expected): &(&str, Page, Page, Rule)| {
        let (case, truth) = case(locator, before.as_ref(), after.as_ref());
        let Decision { nodes, outcome, rule, reason, .. } = decision(&case);
        (nodes != truth || rule != *expected).then(|| {
            format!(
                "{locator} on {}
    {outcome} by {rule}, not {expected}: {reason}",
                after.as_ref()
            )
        })
    };
    let faults: Vec<_> = rows.iter().filter_map(fault).collect();
    assert!(
        faults.is_empty(),
        "{}",
        faults.join(
            "
"
        )
    );
}
