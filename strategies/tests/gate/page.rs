//! Scenes from XHTML, and decisions on them.

use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::baseline::Baseline;
use locum_strategies::case::Case;
use locum_strategies::chain::decide;
use locum_strategies::decision::{Decision, Rule};
use locum_strategies::locator::Locator;
use locum_strategies::locator::named_in_styles;
use locum_strategies::page::scene::{Node, Scene, States};
use locum_strategies::page_reader::SavedPage;
use locum_strategies::record::{self, Found};
use locum_strategies::settings::Settings;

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
    let locator = match locator {
        _ if locator.starts_with(['/', '(']) => Locator::xpath(locator),
        _ if locator.contains("internal:") => Locator::new("playwright", locator),
        _ => Locator::css(locator),
    };
    let (mut baseline, settings) = (Baseline::default(), Settings::default());
    let hit = Found { locator: &locator, nodes: &found, screen: None, earlier: None };
    let recorded = record::variant(&PreparedScene::new(&old, &settings), hit).expect("something is marked");
    baseline.learn(recorded, true, &settings.attributes);
    let plural = found.len() > 1;
    (Case { plural, ..Case::new(locator, baseline, Arc::new(new)) }, truth)
}

pub fn decision(case: &Case) -> Decision {
    // The pages have no scripts.
    let scripts =
        named_in_styles(&case.locator).into_iter().map(|name| (name[1..].to_owned(), false)).collect();
    decide(case, &Settings::default(), &mut SavedPage { scripts, ..SavedPage::default() })
}

/// The rule that accepts a single element.
pub const HEALED: Rule = Rule::Confidence;

/// Holds each row of locator, page before, page after and deciding rule to its marks.
/// The test clicked a control, and read anything else.
#[track_caller]
pub fn check<Page: AsRef<str>>(rows: &[(&str, Page, Page, Rule)]) {
    check_used(rows, true);
}

/// The same for a test that only waited for its element.
#[track_caller]
pub fn check_waits<Page: AsRef<str>>(rows: &[(&str, Page, Page, Rule)]) {
    check_used(rows, false);
}

#[track_caller]
fn check_used<Page: AsRef<str>>(rows: &[(&str, Page, Page, Rule)], is_used: bool) {
    let fault = |(locator, before, after, expected): &(&str, Page, Page, Rule)| {
        let (mut case, truth) = case(locator, before.as_ref(), after.as_ref());
        case.baseline.operated = is_used && case.baseline.variants[0].element.role.is_control();
        case.baseline.read = is_used;
        let Decision { nodes, outcome, rule, reason, .. } = decision(&case);
        let is_right = nodes == truth && rule == *expected;
        (!is_right).then(|| {
            format!("{locator} on {}\n    {outcome} by {rule}, not {expected}: {reason}", after.as_ref())
        })
    };
    let faults: Vec<_> = rows.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
