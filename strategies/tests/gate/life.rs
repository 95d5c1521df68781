//! Whether what the locator names has left the release, or only this state of the page.

use std::sync::Arc;

use locum_strategies::chain::decide;
use locum_strategies::decision::{Outcome, Rule};
use locum_strategies::page_reader::SavedPage;
use locum_strategies::settings::Settings;

use crate::page::{HEALED, case, check_waits, decision};

#[test]
fn another_of_the_same_family_is_a_state_and_the_same_words_are_a_rename() {
    let file = |old: &str, new: &str, rule| {
        let it = if rule == HEALED { "it=''" } else { "" };
        let locator: &str = format!("[data-qa='{old}']").leak();
        (
            locator,
            format!("<p it='' data-qa='{old}'>report.pdf</p>"),
            format!("<p {it} data-qa='{new}'>report.pdf</p>"),
            rule,
        )
    };
    check_waits(&[
        file("lataus-valmis", "lataus-kesken", Rule::Alive),
        file("valmis", "kesken", Rule::Alive),
        file("lataus", "lataus-virhe", Rule::Alive),
        file("file-2041", "file-2044", Rule::Meaning),
        file("file-2041", "w4", Rule::Meaning),
        file("file-name", "fileName", HEALED),
        file("file-name", "w4", HEALED),
        file("old-report", "new-report", Rule::Alive),
    ]);
}

#[test]
fn a_first_word_that_changed_all_over_the_page_is_a_rename() {
    let page = |prefix: &str, mark: &str| {
        let fields = ["name", "street", "town"]
            .map(|name| format!("<label>{name} <input id='{prefix}-{name}'/></label>"));
        format!("{}<button {mark} id='{prefix}-send'>Send</button>", fields.concat())
    };
    check_waits(&[("#shop-send", page("shop", "it=''"), page("store", "it=''"), HEALED)]);
}

#[test]
fn a_class_that_is_still_styled_or_a_name_that_the_scripts_still_hold_is_alive() {
    let (mut case, _) =
        case(".pay-now", "<button it='' class='pay-now'>Pay</button>", "<button class='cta'>Pay</button>");
    case.baseline.operated = true;
    for (is_held, rule) in [(false, HEALED), (true, Rule::Alive)] {
        let mut page =
            SavedPage { scripts: [("pay-now".to_owned(), is_held)].into(), ..SavedPage::default() };
        assert_eq!(decide(&case, &Settings::default(), &mut page).rule, rule);
    }
    Arc::make_mut(&mut case.scene).styles.rules.insert(".pay-now".to_owned(), None);
    assert_eq!(decision(&case).rule, Rule::Alive);
}

#[test]
fn what_the_test_clicks_may_take_a_name_that_what_it_only_looks_at_may_not() {
    let (mut case, _) = case("#inbox", "<p it='' id='inbox'>Mail</p>", "<p id='folder'>Mail</p>");
    assert_eq!(decision(&case).rule, Rule::Alive);
    case.baseline.operated = true;
    assert_eq!(decision(&case).outcome, Outcome::Healed);
}

#[test]
fn a_baseline_of_format_1_heals_a_plain_rename_and_refuses_another_view() {
    for (title, rule) in [("Profile", HEALED), ("Sign in", Rule::Screen)] {
        let page = |title: &str, id: &str| format!("<h1>{title}</h1><button it='' id='{id}'>Save</button>");
        let (mut case, _) = case("#save", &page("Profile", "save"), &page(title, "w4"));
        case.baseline.variants[0].sightings.clear();
        assert_eq!(decision(&case).rule, rule);
    }
}
