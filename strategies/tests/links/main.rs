//! Each link, on saved scenes, with real OpenCV and Tesseract and no browser.

mod saved;

use locum_strategies::chain::{decide, links};
use locum_strategies::decision::{Outcome, Strategy};
use locum_strategies::settings::Settings;

/// The link heals it in the whole chain and alone. A build that lacks the link says so.
#[track_caller]
fn heals(link: Strategy, before: &str, after: &str) {
    let (case, mut screenshots, truth) = saved::case(before, after);
    let alone = saved::only(link);
    for settings in [Settings::default(), alone] {
        let decision = decide(&case, &settings, &mut screenshots);
        match links().find(|one| one.name == link).expect("it is a link").missing_feature {
            Some(feature) => assert!(decision.skipped[&link].contains(feature)),
            None => assert_eq!((&decision.nodes, decision.strategy), (&truth, Some(link)), "{decision:#?}"),
        }
    }
}

#[test]
fn pixel_heals_what_has_not_moved() {
    heals(Strategy("pixel"), "label", "label-renamed");
}

#[test]
fn template_heals_an_icon_that_moved_at_any_ratio() {
    heals(Strategy("template"), "icon", "icon-moved");
    heals(Strategy("template"), "icon", "icon-moved-2x");
}

#[test]
fn ocr_heals_a_painted_label_in_another_style() {
    heals(Strategy("ocr"), "painted", "painted-restyled");
}

#[test]
fn ocr_heals_a_field_by_its_painted_caption() {
    heals(Strategy("ocr"), "caption", "caption-reordered");
}

#[test]
fn lcs_heals_what_is_off_the_screen() {
    heals(Strategy("lcs"), "label", "label-below-the-fold");
}

#[test]
fn another_picture_in_the_same_place_is_refused() {
    for (before, after) in [("icon", "icon-replaced"), ("painted", "painted-replaced")] {
        let (case, mut screenshots, _) = saved::case(before, after);
        let decision = decide(&case, &Settings::default(), &mut screenshots);
        assert!(decision.outcome.is_refusal(), "{decision:#?}");
    }
}

#[test]
fn what_only_a_picture_names_is_not_guessed_without_one() {
    for (before, after) in
        [("icon", "icon-moved"), ("painted", "painted-restyled"), ("caption", "caption-reordered")]
    {
        let (case, mut screenshots, _) = saved::case(before, after);
        screenshots.turns = Some(0);
        let decision = decide(&case, &Settings::default(), &mut screenshots);
        assert_ne!(decision.outcome, Outcome::Healed, "{decision:#?}");
        assert!(decision.skipped[&Strategy("pixel")].contains("budget_ms"));
    }
}
