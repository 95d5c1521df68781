mod releases;

use std::collections::BTreeSet;
use std::ops::Range;

use locum_strategies::chain::decide;
use locum_strategies::decision::Outcome;
use locum_strategies::page_reader::SavedPage;
use locum_strategies::settings::Settings;

use super::example::Grade;
use super::sensitivity::{decisive_changes, same_answer};
use super::tunable::TunableSetting;
use super::*;
use crate::engine::journal::saved::SavedCase;
use crate::mend::review::Label;
use crate::mend::signals::Verdict;
use crate::{Config, Override};

fn labels(seeds: Range<u64>) -> impl Iterator<Item = Label> {
    seeds.flat_map(|seed| releases::pair(seed, 2 + seed as usize % 4))
}

fn examples(labels: impl Iterator<Item = Label>, config: &Config) -> Vec<Example> {
    labels.flat_map(|label| Example::from_label(label, config)).collect()
}

fn result(config: &Config, fitted: &[Example], held_out: &[Example]) -> FitResult {
    FitResult::run((fitted, held_out), config.settings(), WRONG_COST)
}

/// The links that look at the screen have their turn in the browser tests.
#[test]
fn the_bars_and_the_weights_of_the_tree_change_decisions_either_way() {
    let (defaults, all) = (Settings::default(), labels(0..20).collect::<Vec<_>>());
    let changes_some = |values: &[(TunableSetting, f64)]| {
        let changed = TunableSetting::set_all(&defaults, values.iter().copied());
        let under = |case, settings| decide(case, settings, &mut SavedPage::default());
        all.iter()
            .map(|label| &label.saved.case)
            .any(|it| !same_answer(&under(it, &changed), &under(it, &defaults)))
    };
    for (key, value) in [
        ("gate.confidence", 0.05),
        ("gate.confidence", 0.99),
        ("gate.likeness", 0.99),
        ("strategies.lcs.weight", 0.0),
    ] {
        assert!(changes_some(&[(TunableSetting(key), value)]), "{key} = {value} changes no decision");
    }
    let doubts = TunableSetting::all().into_iter().filter(|setting| setting.0.starts_with("doubts."));
    for weight in [0.0, Settings::HEAVIEST_DOUBT.into()] {
        assert!(changes_some(&doubts.clone().map(|doubt| (doubt, weight)).collect::<Vec<_>>()), "{weight}");
    }
}

#[test]
fn bad_weights_recover_the_defaults_accuracy_on_releases_held_out() {
    for bad in [
        "strategies.lcs.weight = 0.1",
        "gate.confidence = 0.95\nstrategies.lcs.threshold = 0.95",
        "gate.confidence = 0.8\ndoubts = { reworded = 5, other_role = 5, other_key = 5, other_heading = 5 }",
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
    let bad = "doubts.members_gone = 4.5\n[strategies]\nlcs.weight = 0.1\nocr.weight = 0";
    let config = Config::builder().toml(bad).build().unwrap();
    let result = result(&config, &examples(labels(0..4), &config), &examples(labels(4..6), &config));
    let to = |key| result.changes.iter().find(|change| change.key == key).map(|change| change.to);
    assert_eq!(
        to("doubts.members_gone"),
        Some(TunableSetting("doubts.members_gone").default()),
        "{result:#?}"
    );
    assert_eq!(to("strategies.ocr.weight"), None);
}

#[test]
fn rejections_raise_a_weight_that_is_too_low() {
    let config = Config::builder().set("doubts.still_scripted", 0).build().unwrap();
    // On every other page the scripts still hold the lost id, and there this team rejects each heal.
    let judge = |seed: u64, mut label: Label| {
        let SavedCase { case, screenshots, .. } = &mut label.saved;
        let is_scripted = seed.is_multiple_of(2);
        screenshots.scripts.insert(case.locator.value[1..].to_owned(), is_scripted);
        let is_healed = decide(case, config.settings(), screenshots).outcome == Outcome::Healed;
        is_healed.then_some(if is_scripted { Label { verdict: Verdict::Rejected, ..label } } else { label })
    };
    let judged = |seeds: Range<u64>| {
        seeds.flat_map(move |seed| {
            releases::pair(seed, 0).into_iter().filter_map(move |label| judge(seed, label))
        })
    };
    let result = result(&config, &examples(judged(0..8), &config), &examples(judged(8..14), &config));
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
        let mut examples = examples(releases::pair(seed, 0).into_iter(), &config);
        examples.retain(Example::wants_heal);
        fit::grades(&examples, &[(TunableSetting("gate.confidence"), 0.05)])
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
    let heal = labels(0..20).find(|label| label.saved.decision.outcome == Outcome::Healed).unwrap();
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
