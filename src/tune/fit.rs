//! Fitting the knobs to examples, one knob at a time.
//!
//! Decisions are steps, not slopes, so there is no gradient to follow. Each knob is tried at a few
//! round values, and stays where it is unless another value lowers the cost.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

use locum_strategies::model::settings::Settings;

use super::example::{Example, Mark};
use super::knob::{Knob, rounded};

const MOST_PASSES: usize = 4;
/// How many examples a trial decides between two looks at whether it can still win.
const BATCH: usize = 16;

/// How far a fit has come.
pub(crate) struct Step {
    /// From 1.
    pub pass: usize,
    /// How many knobs this pass has tried, `of` how many.
    pub done: usize,
    pub of: usize,
    /// The setting that it tries next.
    pub key: &'static str,
    pub cost: i64,
}

/// The knobs that lower the cost on `examples`, with their new values.
///
/// A bad weight can be masked on these examples and pick a wrong element on the next page. So where
/// anything must change, a weight stays off its default only if the examples show that it should.
pub(super) fn fit(
    examples: &[Example],
    start: &Settings,
    wrong_cost: u32,
    progress: &dyn Fn(Step),
) -> Vec<(Knob, f64)> {
    let descend = |from: Vec<(Knob, f64)>| {
        let mut search = Search {
            marks: marks(examples.iter(), &from),
            upsets: vec![0; examples.len()],
            turned: from.clone(),
            examples,
            wrong_cost,
        };
        search.descend(start, progress);
        search.simplify(&from);
        search
    };
    let mut best = descend(Vec::new());
    // A link that is turned off stays off: that is a choice about time.
    let is_unusual = |knob: &Knob| {
        let value = knob.get(start);
        knob.is_weight() && value != knob.default() && !(knob.is_link_weight() && value == 0.0)
    };
    let reset: Vec<_> =
        Knob::all().into_iter().filter(is_unusual).map(|knob| (knob, knob.default())).collect();
    if !reset.is_empty() && (!best.turned.is_empty() || best.cost() > 0) {
        let afresh = descend(reset);
        if afresh.cost() < best.cost() || (afresh.cost() == best.cost() && !best.turned.is_empty()) {
            best = afresh;
        }
    }
    best.turned.retain(|&(knob, value)| value != knob.get(start));
    best.turned.sort_by_key(|&(knob, _)| knob);
    best.turned
}

/// Nearest the default first, so that of two equally good values the more usual one stays.
fn values_to_try(knob: Knob) -> impl Iterator<Item = f64> {
    let default = knob.default();
    let values: Vec<f64> = if knob.is_link_weight() {
        // Never 0: a link that these examples do not need may be needed by the next heal.
        [1.0, 0.75, 1.25, 0.5].map(|factor| factor * default).into()
    } else if knob.is_weight() {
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

struct Search<'a> {
    examples: &'a [Example],
    wrong_cost: u32,
    turned: Vec<(Knob, f64)>,
    /// Each example's mark under `turned`.
    marks: Vec<Mark>,
    /// How often each example has sunk a trial. Those go first, to sink the next one early.
    upsets: Vec<u32>,
}

impl Search<'_> {
    fn cost(&self) -> i64 {
        self.marks.iter().map(|mark| mark.cost(self.wrong_cost)).sum()
    }

    /// Tries each knob in turn, until none moves.
    fn descend(&mut self, start: &Settings, progress: &dyn Fn(Step)) {
        let knobs: Vec<_> =
            Knob::all().into_iter().filter(|knob| knob.is_weight() || knob.is_bar()).collect();
        // A knob need not be tried again until another has moved.
        let mut unmoved = 0;
        for (step, &knob) in knobs.iter().cycle().take(MOST_PASSES * knobs.len()).enumerate() {
            if unmoved == knobs.len() {
                break;
            }
            let (pass, done, of) = (1 + step / knobs.len(), step % knobs.len(), knobs.len());
            progress(Step { pass, done, of, key: knob.0, cost: self.cost() });
            unmoved += 1;
            let first = knob.get(start);
            for value in values_to_try(knob).chain([first]) {
                let now = self.turned.iter().find(|(other, _)| *other == knob).map(|&(_, value)| value);
                if value != now.unwrap_or(first) && self.try_turning(knob, Some(value), 1) {
                    unmoved = 1;
                }
            }
        }
    }

    /// A later change may have made an earlier one needless, or let it be nearer the default.
    fn simplify(&mut self, from: &[(Knob, f64)]) {
        for (knob, value) in self.turned.clone().into_iter().rev() {
            let first = from.iter().find(|(other, _)| *other == knob).map(|&(_, first)| first);
            if first != Some(value) && !self.try_turning(knob, first, 0) {
                self.try_turning(knob, Some(knob.default()), 0);
            }
        }
    }

    /// Turns a knob, or with no value turns it back, if that lowers the cost by `least_gain`.
    fn try_turning(&mut self, knob: Knob, value: Option<f64>, least_gain: i64) -> bool {
        let others = self.turned.iter().copied().filter(|&(other, _)| other != knob);
        let trial: Vec<_> = others.chain(value.map(|value| (knob, value))).collect();
        let cost = |mark: Mark| mark.cost(self.wrong_cost);
        // Only an example that costs something can gain, so most trials end with the few that do.
        let mut order: Vec<usize> = (0..self.examples.len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse((cost(self.marks[at]), self.upsets[at])));
        let failing = order.partition_point(|&at| cost(self.marks[at]) > 0);
        let mut best_gain = self.cost();
        let mut new_marks = self.marks.clone();
        for batch in order[..failing].chunks(BATCH).chain(order[failing..].chunks(BATCH)) {
            if best_gain < least_gain {
                return false;
            }
            for (&at, mark) in batch.iter().zip(marks(batch.iter().map(|&at| &self.examples[at]), &trial)) {
                best_gain -= cost(mark);
                self.upsets[at] += u32::from(cost(mark) > cost(self.marks[at]));
                new_marks[at] = mark;
            }
        }
        if best_gain >= least_gain {
            (self.turned, self.marks) = (trial, new_marks);
        }
        best_gain >= least_gain
    }
}

/// Decides each example with these knobs turned, on all cores.
pub(super) fn marks<'a>(examples: impl Iterator<Item = &'a Example>, turned: &[(Knob, f64)]) -> Vec<Mark> {
    let examples: Vec<_> = examples.collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        taken.map_while(|at| Some((at, examples.get(at)?.mark(turned)))).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(examples.len());
    let mut all: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined.flat_map(|marks| marks.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    all.sort_by_key(|&(at, _)| at);
    all.into_iter().map(|(_, mark)| mark).collect()
}
