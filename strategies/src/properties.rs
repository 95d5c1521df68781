//! Seeded property tests of selectors and paths.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::evidence::likeness::align;
use crate::model::description::{Path, Step};
use crate::model::locator::{Comparison, Locator, Test, css_identifier, css_string, xpath_string};
use crate::model::scene::Platform;
use crate::model::settings::Settings;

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

fn text() -> impl Strategy<Value = String> {
    vec(select(&PIECES[..]), 1..14).prop_map(|pieces| pieces.concat())
}

fn only_tests(locator: &Locator) -> Vec<Test> {
    let claims = crate::parse::claims(locator);
    assert!(claims.len() == 1 && claims[0].steps.len() == 1, "{locator} reads as {claims:?}");
    claims[0].steps[0].tests.clone()
}

fn path() -> impl Strategy<Value = Path> {
    let classes = proptest::sample::subsequence(&["row", "card", "main"][..], 0..3);
    let step = (select(&["div", "form", "li"][..]), select(&["", "cart", "menu"][..]), classes, 1..4_usize);
    let step = step.prop_map(|(tag, id, classes, at)| Arc::new(Step::new(tag, id, classes.into_iter(), at)));
    vec(step, 0..8).prop_map(Path)
}

fn likeness(one: &Path, other: &Path) -> f32 {
    static SETTINGS: std::sync::LazyLock<Settings> = std::sync::LazyLock::new(Settings::default);
    let lcs = &SETTINGS.strategies.lcs;
    align(one, other, lcs, lcs.attributes.position)
}

/// The best pairing in order, found by trying them all.
fn best_pairing(one: &[Arc<Step>], other: &[Arc<Step>], (near, far): (f32, f32)) -> f32 {
    let (Some((ours, our_rest)), Some((theirs, their_rest))) = (one.split_last(), other.split_last()) else {
        return 0.0;
    };
    let pair = (near + far) * likeness(&Path(vec![Arc::clone(ours)]), &Path(vec![Arc::clone(theirs)]));
    (pair + best_pairing(our_rest, their_rest, (near * 0.8, far * 0.8)))
        .max(best_pairing(our_rest, other, (near * 0.8, far)))
        .max(best_pairing(one, their_rest, (near, far * 0.8)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_read_as_some_claim(text in text()) {
        for locator in [Locator::css(&text), Locator::xpath(&text), Locator::xpath(format!("//a[{text}]"))] {
            let claims = crate::parse::claims(&locator);
            prop_assert!(!claims.is_empty() && claims.iter().all(|one| !one.steps.is_empty()));
        }
    }

    #[test]
    fn any_text_is_read_as_some_claim_of_an_app(pieces in vec(select([&PIECES[..], &APP_PIECES].concat()), 1..20)) {
        for (using, start, platform) in [
            ("-ios predicate string", "", Platform::Ios),
            ("-ios predicate string", "label ", Platform::Ios),
            ("-ios class chain", "", Platform::Ios),
            ("-ios class chain", "**/XCUIElementTypeCell[", Platform::Ios),
            ("-android uiautomator", "", Platform::Android),
            ("-android uiautomator", "new UiSelector()", Platform::Android),
        ] {
            let locator = Locator::new(using, start.to_owned() + &pieces.concat());
            let claims = crate::parse::native::claims(&locator, platform, &Default::default());
            prop_assert!(!claims.is_empty() && claims.iter().all(|one| !one.steps.is_empty()), "{locator}");
        }
    }

    #[test]
    fn escaped_text_reads_back_as_that_text_and_nothing_more(text in text()) {
        let equals = |name: &str| vec![Test::Attribute(name.into(), Comparison::Equals, text.clone())];
        prop_assert_eq!(only_tests(&Locator::css(format!("#{}", css_identifier(&text)))), equals("id"));
        prop_assert_eq!(only_tests(&Locator::css(format!("a[title={}]", css_string(&text)))), equals("title"));
        prop_assert_eq!(only_tests(&Locator::xpath(format!("//a[@title={}]", xpath_string(&text)))), equals("title"));
    }

    #[test]
    fn a_path_survives_being_stored(id in text(), class in text(), at in 1..99_usize, mut path in path()) {
        path.0.push(Arc::new(Step::new("div", &id, [&*class].into_iter(), at)));
        prop_assert_eq!(Path::from(String::from(path.clone())), path);
    }

    #[test]
    fn lcs_is_symmetric_bounded_and_whole_for_the_same_path(one in path(), other in path()) {
        let score = likeness(&one, &other);
        prop_assert!((0.0..=1.0001).contains(&score));
        prop_assert!((score - likeness(&other, &one)).abs() < 1e-4);
        prop_assert!((likeness(&one, &one) - 1.0).abs() < 1e-4);
    }

    #[test]
    fn lcs_finds_the_best_of_all_pairings(mut one in path(), mut other in path()) {
        one.0.truncate(4);
        other.0.truncate(4);
        let weight = |path: &Path| (0..path.0.len() as i32).map(|depth| 0.8_f32.powi(depth)).sum::<f32>();
        let best = best_pairing(&one.0, &other.0, (1.0, 1.0));
        prop_assert!((likeness(&one, &other) * (weight(&one) + weight(&other)) - best).abs() < 1e-4);
    }
}
