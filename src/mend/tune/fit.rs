//! Fitting the settings to a project's verdicts.

use locum_strategies::fit::{self, Balance};
use locum_strategies::settings::Settings;

use super::example::{Example, Grade};
use super::tunable::{TunableSetting, rounded};

/// Weak, so that a few verdicts can move a weight.
const PULL: f32 = 0.6;

/// The settings that differ from `start` once the doubts are fitted to `examples`, with their new values.
///
/// The fit begins at the defaults, which many upgrades stand behind, so a few verdicts move only what they speak of.
/// A link that is turned off stays off, unless the verdicts need it: that is a choice about time.
pub(super) fn fit(examples: &[Example], start: &Settings, wrong_cost: u32) -> Vec<(TunableSetting, f64)> {
    let balance = Balance { wrong_cost: wrong_cost as f32, pull: PULL };
    let fitted = |keeps_links_off: bool| {
        let is_off = |setting: TunableSetting| {
            keeps_links_off && setting.is_link_weight() && setting.get(start) == 0.0
        };
        let reset =
            |setting: TunableSetting| (setting, if is_off(setting) { 0.0 } else { setting.default() });
        let mut values: Vec<_> = TunableSetting::all().into_iter().map(reset).collect();
        let observed: Vec<_> = examples.iter().filter_map(|example| example.observed(&values)).collect();
        let weights = fit::fit(&observed.iter().collect::<Vec<_>>(), &Settings::default(), balance);
        for (setting, value) in &mut values {
            let weight = setting.0.strip_prefix("doubts.").and_then(|name| weights.get(name));
            *value = weight.map_or(*value, |&weight| rounded(weight.into()));
        }
        values.retain(|&(setting, value)| setting.get(start) != value);
        values
    };
    let cost = |values: &Vec<(TunableSetting, f64)>| {
        grades(examples, values).iter().map(|grade| grade.cost(wrong_cost)).sum::<i64>()
    };
    [Vec::new(), fitted(true), fitted(false)].into_iter().min_by_key(cost).unwrap_or_default()
}

pub(super) fn grades(examples: &[Example], values: &[(TunableSetting, f64)]) -> Vec<Grade> {
    examples.iter().map(|example| example.grade(values)).collect()
}
