mod releases;

use std::collections::BTreeSet;
use std::iter::once;
use std::ops::Range;

use locum_strategies::chain::decide;
use locum_strategies::model::decision::Outcome;
use locum_strategies::model::page_reader::SavedPage;
use locum_strategies::model::settings::Settings;

use super::example::Grade;
use super::sensitivity::{decisive_changes, same_answer};
use super::tunable::TunableSetting;
use super::*;
use crate::journal::saved::SavedCase;
use crate::review::Label;
use crate::signals::Verdict;
use crate::{Config, Override};

fn labels(seeds: Range<u64>) -> impl Iterator<Item = Label> {
    seeds.flat_map(|seed| releases::pair(seed, 2 + seed as usize % 4))
}

fn examples(labels: impl Iterator<Item = Label>, config: &Config) -> Vec<Example> {
    labels.flat_map(|label| Example::from_label(label, config)).collect()
}

fn result(config: &Config, fitted: &[Example], held_out: &[Example]) -> FitResult {
    FitResult::run((fitted, held_out), config.settings(), WRONG_COST, &drop)
}

/// The links that look at the screen have their turn in the browser tests.
#[test]
fn each_weight_in_the_tree_changes_some_decision() {
    let cases: Vec<_> = labels(0..80).map(|label| label.saved.case).collect();
    let defaults = Settings::default();
    for setting in TunableSetting::all()
        .into_iter()
        .filter(|setting| setting.is_weight() && setting.0.starts_with("strategies.lcs."))
    {
        let values = [0.0, 4.0, 20.0]
            .map(|factor| factor * setting.default())
            .map(|value| TunableSetting::set_all(&defaults, once((setting, value))));
        let changes = |case| {
            let under = |settings| decide(case, settings, &mut SavedPage::default());
            values.iter().any(|settings| !same_answer(&under(settings), &under(&defaults)))
        };
        assert!(cases.iter().any(changes), "{setting} changes no decision");
    }
}

#[test]
fn bad_weights_recover_the_defaults_accuracy_on_releases_held_out() {
    for bad in [
        "strategies.lcs.weight = 0.1",
        "gate.confidence = 0.95\nstrategies.lcs.threshold = 0.95",
        "gate.confidence = 0.8\nstrategies.lcs.parts = { name = 0.1, attributes = 20, context = 0.1, path = 0.1 }",
    ] {
        let config = Config::builder().toml(bad).build().unwrap();
        let result = result(&config, &examples(labels(0..12), &config), &examples(labels(12..20), &config));
        let evaluate::Scores { before, after, defaults, .. } = result.held_out;
        assert!(before.healed * 10 < defaults.healed * 9, "not bad enough: {bad}\n{result:#?}");
        assert!(result.better && after.healed >= defaults.healed, "{bad}\n{result:#?}");
        assert!(after.wrong <= defaults.wrong, "{bad}\n{result:#?}");
    }
}

#[test]
fn a_weight_that_no_verdict_supports_returns_to_its_default_and_a_link_stays_off() {
    let bad = "[strategies]\nlcs.weight = 0.1\nlcs.attributes.position = 0.6\nocr.weight = 0";
    let config = Config::builder().toml(bad).build().unwrap();
    let result = result(&config, &examples(labels(0..4), &config), &examples(labels(4..6), &config));
    let to = |key| result.changes.iter().find(|change| change.key == key).map(|change| change.to);
    assert_eq!(to("strategies.lcs.attributes.position"), Some(0.4), "{result:#?}");
    assert_eq!(to("strategies.ocr.weight"), None);
}

#[test]
fn rejections_teach_what_the_defaults_do_not_know() {
    // This team rejects every heal of which locum was not very sure.
    let judged = |seeds| {
        labels(seeds).filter(|label| label.saved.decision.outcome == Outcome::Healed).map(|label| {
            let is_unsure = label.saved.decision.confidence < Settings::default().gate.confidence + 0.15;
            Label { verdict: if is_unsure { Verdict::Rejected } else { Verdict::Accepted }, ..label }
        })
    };
    let config = Config::builder().build().unwrap();
    let result = result(&config, &examples(judged(0..24), &config), &examples(judged(24..40), &config));
    let evaluate::Scores { before, after, .. } = result.held_out;
    assert!(result.better && before.wrong >= 4 && after.wrong * 4 <= before.wrong, "{result:#?}");
    assert!(after.healed * 3 >= before.healed * 2, "{result:#?}");
}

#[test]
fn a_fit_that_does_worse_on_the_held_out_is_not_advised() {
    let config = Config::builder().set("strategies.lcs.weight", 0.1).build().unwrap();
    let rejected = labels(4..8).map(|label| Label { verdict: Verdict::Rejected, ..label });
    let result = result(&config, &examples(labels(0..4), &config), &examples(rejected, &config));
    assert!(!result.changes.is_empty() && !result.better, "{result:#?}");
}

#[test]
fn a_fitted_value_does_not_reach_past_an_override() {
    let config =
        Config::builder().with_override(Override::page("/1").set("gate.confidence", 2)).build().unwrap();
    let grades = |seed| {
        let examples = examples(releases::pair(seed, 0).into_iter(), &config);
        fit::grades(
            examples.iter().filter(|one| one.wants_heal()),
            &[(TunableSetting("gate.confidence"), 0.5)],
        )
    };
    assert_eq!((grades(0), grades(1)), (vec![Grade::Healed; 8], vec![Grade::Missed; 8]));
}

#[test]
fn whole_pages_are_held_out_or_else_whole_locators() {
    let config = Config::builder().build().unwrap();
    let (fitted, held_out) = hold_out(examples(labels(0..6), &config));
    let pages = |part: &[Example]| part.iter().map(|one| one.key.page.clone()).collect::<BTreeSet<_>>();
    assert_eq!((pages(&fitted).len(), pages(&held_out).len()), (4, 2));

    let (fitted, held_out) = hold_out(examples(labels(0..1), &config));
    let keys = |part: &[Example]| part.iter().map(|one| one.key.id()).collect::<BTreeSet<_>>();
    assert_eq!((keys(&fitted).len(), keys(&held_out).len()), (5, 3));
}

#[test]
fn a_lever_is_the_nearest_value_that_changes_the_answer() {
    let heal = labels(3..4).find(|label| label.saved.decision.outcome == Outcome::Healed).unwrap();
    let saved @ SavedCase { case, settings, decision, .. } = &heal.saved;
    let decisive_changes = decisive_changes(saved);
    let bar = decisive_changes.iter().find(|change| change.key == "gate.confidence").unwrap();
    let lead = bar.to - f64::from(decision.candidates[0].confidence);
    assert!(lead > 0.0 && lead <= 0.011, "{bar:?}");
    for change in decisive_changes {
        let settings = Config::builder().settings(settings).set(change.key, change.to).build().unwrap();
        let decided = decide(case, settings.settings(), &mut SavedPage::default());
        assert!(decided == change.decision && !same_answer(&decided, decision), "{change:?}");
    }
}
