mod releases;

use std::collections::BTreeSet;
use std::iter::once;
use std::ops::Range;

use locum_strategies::chain::decide;
use locum_strategies::model::decision::Outcome;
use locum_strategies::model::screenshots::SavedScreenshot;
use locum_strategies::model::settings::Settings;

use super::example::Mark;
use super::knob::Knob;
use super::lever::{levers, same_answer};
use super::*;
use crate::journal::saved::SavedCase;
use crate::review::{Label, Verdict};
use crate::{Config, Override};

fn labels(seeds: Range<u64>) -> impl Iterator<Item = Label> {
    seeds.flat_map(|seed| releases::pair(seed, 2 + seed as usize % 4))
}

fn examples(labels: impl Iterator<Item = Label>, config: &Config) -> Vec<Example> {
    labels.flat_map(|label| Example::from_label(label, config)).collect()
}

fn study(config: &Config, fitted: &[Example], held_out: &[Example]) -> Study {
    Study::run((fitted, held_out), config.settings(), WRONG_COST, &drop)
}

/// The links that look at the screen have their turn in the browser tests.
#[test]
fn each_weight_in_the_tree_changes_some_decision() {
    let cases: Vec<_> = labels(0..80).map(|label| label.saved.case).collect();
    let defaults = Settings::default();
    for knob in
        Knob::all().into_iter().filter(|knob| knob.is_weight() && knob.0.starts_with("strategies.lcs."))
    {
        let turned = [0.0, 4.0, 20.0]
            .map(|factor| factor * knob.default())
            .map(|value| Knob::set_all(&defaults, once((knob, value))));
        let changes = |case| {
            let under = |settings| decide(case, settings, &mut SavedScreenshot::default());
            turned.iter().any(|settings| !same_answer(&under(settings), &under(&defaults)))
        };
        assert!(cases.iter().any(changes), "{knob} changes no decision");
    }
}

#[test]
fn bad_weights_recover_the_defaults_accuracy_on_releases_held_out() {
    for bad in [
        "strategies.lcs.weight = 0.1",
        "gate.confidence = 0.95\nstrategies.lcs.threshold = 0.95",
        "strategies.lcs.parts = { name = 0.1, attributes = 0.1, context = 20, path = 0.1 }",
    ] {
        let config = Config::builder().toml(bad).build().unwrap();
        let study = study(&config, &examples(labels(0..12), &config), &examples(labels(12..20), &config));
        let study::Scores { before, after, defaults, .. } = study.held_out;
        assert!(before.healed * 10 < defaults.healed * 9, "not bad enough: {bad}\n{study:#?}");
        assert!(study.better && after.healed >= defaults.healed, "{bad}\n{study:#?}");
        assert!(after.wrong <= defaults.wrong, "{bad}\n{study:#?}");
    }
}

#[test]
fn a_weight_that_no_verdict_supports_returns_to_its_default_and_a_link_stays_off() {
    let bad = "[strategies]\nlcs.weight = 0.1\nlcs.attributes.position = 0.6\nocr.weight = 0";
    let config = Config::builder().toml(bad).build().unwrap();
    let study = study(&config, &examples(labels(0..4), &config), &examples(labels(4..6), &config));
    let to = |key| study.changes.iter().find(|change| change.key == key).map(|change| change.to);
    assert_eq!(to("strategies.lcs.attributes.position"), Some(0.4), "{study:#?}");
    assert_eq!(to("strategies.ocr.weight"), None);
}

#[test]
fn rejections_teach_what_the_defaults_do_not_know() {
    // This team rejects every heal of which locum was not very sure.
    let judged = |seeds| {
        labels(seeds).filter(|label| label.saved.decision.outcome == Outcome::Healed).map(|label| {
            let doubtful = label.saved.decision.confidence < Settings::default().gate.confidence + 0.15;
            Label { verdict: if doubtful { Verdict::Rejected } else { Verdict::Accepted }, ..label }
        })
    };
    let config = Config::builder().build().unwrap();
    let study = study(&config, &examples(judged(0..12), &config), &examples(judged(12..20), &config));
    let study::Scores { before, after, .. } = study.held_out;
    assert!(study.better && before.wrong >= 4 && after.wrong * 4 <= before.wrong, "{study:#?}");
    assert!(after.healed * 3 >= before.healed * 2, "{study:#?}");
}

#[test]
fn a_fit_that_does_worse_on_the_held_out_is_not_advised() {
    let config = Config::builder().set("strategies.lcs.weight", 0.1).build().unwrap();
    let rejected = labels(4..8).map(|label| Label { verdict: Verdict::Rejected, ..label });
    let study = study(&config, &examples(labels(0..4), &config), &examples(rejected, &config));
    assert!(!study.changes.is_empty() && !study.better, "{study:#?}");
}

#[test]
fn a_fitted_value_does_not_reach_past_an_override() {
    let config =
        Config::builder().with_override(Override::page("/1").set("gate.confidence", 2)).build().unwrap();
    let marks = |seed| {
        let examples = examples(releases::pair(seed, 0).into_iter(), &config);
        fit::marks(examples.iter().filter(|one| one.wants_heal()), &[(Knob("gate.confidence"), 0.5)])
    };
    assert_eq!((marks(0), marks(1)), (vec![Mark::Healed; 8], vec![Mark::Missed; 8]));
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
    let levers = levers(saved);
    let bar = levers.iter().find(|lever| lever.key == "gate.confidence").unwrap();
    let lead = bar.to - f64::from(decision.candidates[0].confidence);
    assert!(lead > 0.0 && lead <= 0.011, "{bar:?}");
    for lever in levers {
        let settings = Config::builder().settings(settings).set(lever.key, lever.to).build().unwrap();
        let decided = decide(case, settings.settings(), &mut SavedScreenshot::default());
        assert!(decided == lever.decision && !same_answer(&decided, decision), "{lever:?}");
    }
}
