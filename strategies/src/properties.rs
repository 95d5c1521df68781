//! Seeded property tests of selectors and paths.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::locator::playwright::{self, Call};
use crate::locator::{Comparison, Condition, Locator, css_identifier, css_string, xpath_string};
use crate::page::description::{Path, Step};
use crate::page::scene::Platform;

/// The pieces that mean something in a selector, and some that do not.
const PIECES: [&str; 40] = [
    "a",
    "div",
    "é",
    "😀",
    "1",
    "-",
    " ",
    "\n",
    "\t",
    "\\",
    "'",
    "\"",
    "#",
    ".",
    ",",
    "(",
    ")",
    "[",
    "]",
    "=",
    "*",
    ">",
    "+",
    ":",
    "::",
    "/",
    "//",
    "@",
    "|",
    "!",
    ":not(",
    ":nth-child(",
    "not(",
    "contains(",
    "concat(",
    "text()",
    " or ",
    " and ",
    "\\31 ",
    "\u{a0}",
];

/// The same for predicates, class chains and UiSelector.
#[rustfmt::skip]
const APP_PIECES: [&str; 28] = [
    "`", "$", "**/", "XCUIElementTypeButton", "name", " == ", " != ", " AND ", " OR ", "NOT ", " CONTAINS[c] ", " MATCHES ",
    " LIKE ", " IN ", "{", "}", "'a'", "\"b\"", "-1", ";", "new UiSelector()", "new UiScrollable(", ".text(",
    ".textMatches(", ".childSelector(", ".scrollIntoView(", ".getChildByText(", ".instance(0)",
];

#[rustfmt::skip]
const CHAIN_PIECES: [&str; 16] = [
    " >> ", "internal:role=tab", "[name=", "[checked=true]", "[level=", "\"a\"i", "/a/i", "internal:text=", "internal:has=",
    "internal:or=", "\"b\"", "nth=", "-1", "text=", "internal:attr=[alt=", "visible=",
];

fn text() -> impl Strategy<Value = String> {
    vec(select(&PIECES[..]), 1..14).prop_map(|pieces| pieces.concat())
}

fn only_tests(locator: &Locator) -> Vec<Option<Condition>> {
    let branches = crate::locator::branches(locator);
    assert!(branches.len() == 1 && branches[0].steps.len() == 1, "{locator} reads as {branches:?}");
    branches[0].tests().map(|test| test.condition().cloned()).collect()
}

fn path() -> impl Strategy<Value = Path> {
    let classes = proptest::sample::subsequence(&["row", "card", "main"][..], 0..3);
    let step = (select(&["div", "form", "li"][..]), select(&["", "cart", "menu"][..]), classes, 1..4_usize);
    let step = step.prop_map(|(tag, id, classes, at)| Arc::new(Step::new(tag, id, classes.into_iter(), at)));
    vec(step, 0..8).prop_map(Path)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_read_as_some_branch(text in text()) {
        for locator in [Locator::css(&text), Locator::xpath(&text), Locator::xpath(format!("//a[{text}]"))] {
            let branches = crate::locator::branches(&locator);
            prop_assert!(!branches.is_empty() && branches.iter().all(|one| !one.steps.is_empty()));
        }
    }

    #[test]
    fn any_text_is_read_as_some_branch_of_an_app(pieces in vec(select([&PIECES[..], &APP_PIECES].concat()), 1..20)) {
        for (using, start, platform) in [
            ("-ios predicate string", "", Platform::Ios),
            ("-ios predicate string", "label ", Platform::Ios),
            ("-ios class chain", "", Platform::Ios),
            ("-ios class chain", "**/XCUIElementTypeCell[", Platform::Ios),
            ("-android uiautomator", "", Platform::Android),
            ("-android uiautomator", "new UiSelector()", Platform::Android),
        ] {
            let locator = Locator::new(using, start.to_owned() + &pieces.concat());
            let branches = crate::locator::native::branches(&locator, platform, &Default::default());
            prop_assert!(!branches.is_empty() && branches.iter().all(|one| !one.steps.is_empty()), "{locator}");
        }
    }

    #[test]
    fn any_chain_is_read_as_some_branch_and_can_be_shown(pieces in vec(select([&PIECES[..], &CHAIN_PIECES].concat()), 1..14)) {
        let locator = Locator::new(playwright::USING, pieces.concat());
        let branches = crate::locator::branches(&locator);
        prop_assert!(!branches.is_empty() && branches.iter().all(|one| !one.steps.is_empty()), "{locator}");
        prop_assert!(crate::suggest::causes(&locator, &locator).is_empty(), "{}", locator.to_string());
    }

    #[test]
    fn a_text_in_a_chain_reads_back_as_that_text_and_nothing_more(text in text()) {
        for call in [Call::new("getByRole", "tab").with("name", &text), Call::new("getByText", &text), Call::new("getByTitle", &text)] {
            let link = call.link();
            prop_assert_eq!(playwright::links(&link).into_iter().map(Call::read).collect::<Vec<_>>(), [call]);
        }
    }

    #[test]
    fn escaped_text_reads_back_as_that_text_and_nothing_more(text in text()) {
        let equals = |name: &str| vec![Some(Condition::attribute(name, Comparison::Equals, text.clone()))];
        prop_assert_eq!(only_tests(&Locator::css(format!("#{}", css_identifier(&text)))), equals("id"));
        prop_assert_eq!(only_tests(&Locator::css(format!("a[title={}]", css_string(&text)))), equals("title"));
        prop_assert_eq!(only_tests(&Locator::xpath(format!("//a[@title={}]", xpath_string(&text)))), equals("title"));
    }

    #[test]
    fn a_path_survives_being_stored(id in text(), class in text(), at in 1..99_usize, mut path in path()) {
        path.0.push(Arc::new(Step::new("div", &id, [&*class].into_iter(), at)));
        prop_assert_eq!(Path::from(String::from(path.clone())), path);
    }
}
