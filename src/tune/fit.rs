//! Fitting the settings to examples, one setting at a time.
//!
//! Decisions are steps, not slopes, so there is no gradient to follow. Each setting is tried at a few
//! round values, and stays where it is unless another value lowers the cost.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use locum_strategies::model::settings::Settings;

use super::example::{Example, Grade};
use super::tunable::{TunableSetting, rounded};

const MOST_PASSES: usize = 4;
/// How many examples a trial decides between two looks at whether it can still win.
const BATCH: usize = 16;

/// How far a fit has come.
pub(crate) struct FitProgress {
    /// From 1.
    pub pass: usize,
    /// How many settings this pass has tried, `of` how many.
    pub done: usize,
    pub of: usize,
    /// The setting that it tries next.
    pub key: &'static str,
    pub cost: i64,
}

/// The settings that lower the cost on `examples`, with their new values.
///
/// A bad weight can be masked on these examples and pick a wrong element on the next page. So where
/// anything must change, a weight stays off its default only if the examples show that it should.
pub(super) fn fit(
    examples: &[Example],
    start: &Settings,
    wrong_cost: u32,
    progress: &dyn Fn(FitProgress),
) -> Vec<(TunableSetting, f64)> {
    let descend = |from: Vec<(TunableSetting, f64)>| {
        let mut descent = Descent {
            grades: grades(examples.iter(), &from),
            failed_trials: vec![0; examples.len()],
            values: from.clone(),
            examples,
            wrong_cost,
        };
        descent.descend(start, progress);
        descent.simplify(&from);
        descent
    };
    let mut best = descend(Vec::new());
    // A link that is turned off stays off: that is a choice about time.
    let is_unusual = |setting: &TunableSetting| {
        let value = setting.get(start);
        setting.is_weight() && value != setting.default() && !(setting.is_link_weight() && value == 0.0)
    };
    let reset: Vec<_> = TunableSetting::all()
        .into_iter()
        .filter(is_unusual)
        .map(|setting| (setting, setting.default()))
        .collect();
    if !reset.is_empty() && (!best.values.is_empty() || best.cost() > 0) {
        let afresh = descend(reset.clone());
        if afresh.cost() < best.cost() || (afresh.cost() == best.cost() && !best.values.is_empty()) {
            best = afresh;
        }
    }
    // A weight that is raised only to make up for a raised bar hides that the bar no longer holds.
    if best.values.iter().any(|&(setting, value)| setting.is_weight() && value > setting.default()) {
        let raised = |setting: &TunableSetting| setting.is_bar() && setting.get(start) > setting.default();
        let bars: Vec<_> =
            TunableSetting::all().into_iter().filter(raised).map(|bar| (bar, bar.default())).collect();
        if !bars.is_empty() {
            let lowered = descend([reset, bars].concat());
            if lowered.cost() <= best.cost() {
                best = lowered;
            }
        }
    }
    best.values.retain(|&(setting, value)| value != setting.get(start));
    best.values.sort_by_key(|&(setting, _)| setting);
    best.values
}

/// Nearest the default first, so that of two equally good values the more usual one stays.
fn values_to_try(setting: TunableSetting) -> impl Iterator<Item = f64> {
    let default = setting.default();
    let values: Vec<f64> = if setting.is_link_weight() {
        // Never 0: a link that these examples do not need may be needed by the next heal.
        [1.0, 0.75, 1.25, 0.5].map(|factor| factor * default).into()
    } else if setting.is_weight() {
        [1.0, 0.5, 2.0, 0.0, 4.0].map(|factor| factor * default).into()
    } else {
        // Never under the default: a few examples can show that a bar is too low, never that it is safe to lower.
        [0.0, 0.03, 0.08, 0.15, 0.25]
            .map(|rise| default + rise)
            .into_iter()
            .filter(|&bar| bar < 1.0)
            .collect()
    };
    values.into_iter().map(rounded)
}

struct Descent<'a> {
    examples: &'a [Example],
    wrong_cost: u32,
    values: Vec<(TunableSetting, f64)>,
    /// Each example's grade under `values`.
    grades: Vec<Grade>,
    /// How often each example has made a trial fail. Those go first, to end the next one early.
    failed_trials: Vec<u32>,
}

impl Descent<'_> {
    fn cost(&self) -> i64 {
        self.grades.iter().map(|grade| grade.cost(self.wrong_cost)).sum()
    }

    /// Tries each setting in turn, until none moves.
    fn descend(&mut self, start: &Settings, progress: &dyn Fn(FitProgress)) {
        let tunables: Vec<_> = TunableSetting::all()
            .into_iter()
            .filter(|setting| setting.is_weight() || setting.is_bar())
            .collect();
        // A setting need not be tried again until another has moved.
        let mut unmoved = 0;
        for (step, &setting) in tunables.iter().cycle().take(MOST_PASSES * tunables.len()).enumerate() {
            if unmoved == tunables.len() {
                break;
            }
            let (pass, done, of) = (1 + step / tunables.len(), step % tunables.len(), tunables.len());
            progress(FitProgress { pass, done, of, key: setting.0, cost: self.cost() });
            unmoved += 1;
            let first = setting.get(start);
            for value in values_to_try(setting).chain([first]) {
                let now = self.values.iter().find(|(other, _)| *other == setting).map(|&(_, value)| value);
                if value != now.unwrap_or(first) && self.try_value(setting, Some(value), 1) {
                    unmoved = 1;
                }
            }
        }
    }

    /// A later change may have made an earlier one needless, or let it be nearer the default.
    fn simplify(&mut self, from: &[(TunableSetting, f64)]) {
        for (setting, value) in self.values.clone().into_iter().rev() {
            let first = from.iter().find(|(other, _)| *other == setting).map(|&(_, first)| first);
            if first != Some(value) && !self.try_value(setting, first, 0) {
                self.try_value(setting, Some(setting.default()), 0);
            }
        }
    }

    /// Sets a setting, or with no value resets it, if that lowers the cost by `least_gain`.
    fn try_value(&mut self, setting: TunableSetting, value: Option<f64>, least_gain: i64) -> bool {
        let others = self.values.iter().copied().filter(|&(other, _)| other != setting);
        let trial: Vec<_> = others.chain(value.map(|value| (setting, value))).collect();
        let cost = |grade: Grade| grade.cost(self.wrong_cost);
        // Only an example that costs something can gain, so most trials end with the few that do.
        let mut order: Vec<usize> = (0..self.examples.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse((cost(self.grades[at]), self.failed_trials[at])));
        let failing = order.partition_point(|&at| cost(self.grades[at]) > 0);
        let mut best_gain = self.cost();
        let mut new_grades = self.grades.clone();
        for batch in order[..failing].chunks(BATCH).chain(order[failing..].chunks(BATCH)) {
            if best_gain < least_gain {
                return false;
            }
            for (&at, grade) in batch.iter().zip(grades(batch.iter().map(|&at| &self.examples[at]), &trial)) {
                best_gain -= cost(grade);
                self.failed_trials[at] += u32::from(cost(grade) > cost(self.grades[at]));
                new_grades[at] = grade;
            }
        }
        if best_gain >= least_gain {
            (self.values, self.grades) = (trial, new_grades);
        }
        best_gain >= least_gain
    }
}

/// Decides each example with these settings changed, on all cores.
pub(super) fn grades<'a>(
    examples: impl Iterator<Item = &'a Example>,
    values: &[(TunableSetting, f64)],
) -> Vec<Grade> {
    let examples: Vec<_> = examples.collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        taken.map_while(|at| Some((at, examples.get(at)?.grade(values)))).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(examples.len());
    let mut all: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.flat_map(|grades| grades.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    all.sort_by_key(|&(at, _)| at);
    all.into_iter().map(|(_, grade)| grade).collect()
}
