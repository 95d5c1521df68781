//! One run of `locum tune`: fit on some examples, and judge the fit on the others.

use std::collections::BTreeMap;
use std::io::{self, Write};

use locum_strategies::digest;
use locum_strategies::settings::Settings;
use serde::Serialize;

use super::example::{Example, Score};
use super::fit::{fit, grades};
use super::tunable::TunableSetting;
use crate::text::counted;

/// With fewer verdicts, a third of them cannot tell a better fit from luck.
const FEWEST_VERDICTS: usize = 9;
/// With only rejections, refusing everything would be the best fit.
const FEWEST_ACCEPTED: usize = 3;

fn verdicts<'a>(examples: impl IntoIterator<Item = &'a Example>) -> usize {
    examples.into_iter().filter(|example| example.is_verdict()).count()
}

/// Why these examples are too little to learn from, if they are.
pub(crate) fn too_few(examples: &[Example]) -> Option<String> {
    let (all, accepted) = (verdicts(examples), examples.iter().filter(|one| one.wants_heal()).count());
    (all < FEWEST_VERDICTS || accepted < FEWEST_ACCEPTED).then(|| {
        format!(
            "too little to learn from: {}, {accepted} accepted. Fitting needs {FEWEST_VERDICTS}, with \
             {FEWEST_ACCEPTED} accepted. Judge more heals and proposals with `locum review`",
            counted(all, "verdict")
        )
    })
}

/// Parts examples into those to fit on, and about a third to hold out.
///
/// Cases from one page resemble each other, so whole pages are held out where there are enough.
pub(crate) fn hold_out(examples: Vec<Example>) -> (Vec<Example>, Vec<Example>) {
    let total = verdicts(&examples);
    let choose = |group_of: fn(&Example) -> String| {
        let mut sizes: BTreeMap<String, usize> = BTreeMap::new();
        for example in examples.iter().filter(|example| example.is_verdict()) {
            *sizes.entry(group_of(example)).or_default() += 1;
        }
        let mut held = 0;
        sizes.retain(|_, &mut size| {
            let fits = held * 3 < total && (held + size) * 2 <= total;
            held += if fits { size } else { 0 };
            fits
        });
        (held, examples.iter().map(|example| sizes.contains_key(&group_of(example))).collect::<Vec<_>>())
    };
    let (_, is_held) = Some(choose(|example| digest(&[&example.key.page])))
        .filter(|(held, _)| held * 4 >= total)
        .unwrap_or_else(|| choose(|example| example.key.id()));
    let mut is_held = is_held.into_iter();
    examples.into_iter().partition(|_| is_held.next() == Some(false))
}

/// What fitting found, and how it does on examples that it never saw.
#[derive(Debug, Serialize)]
pub(crate) struct FitResult {
    /// Whether the changes do better on the held-out examples, and so are worth making.
    pub better: bool,
    pub changes: Vec<SettingChange>,
    pub(super) fitted: Scores,
    pub(super) held_out: Scores,
    wrong_cost: u32,
}

/// A setting that the fit moved.
#[derive(Debug, Serialize)]
pub(crate) struct SettingChange {
    pub key: &'static str,
    pub from: f64,
    pub to: f64,
}

#[derive(Debug, Serialize)]
pub(super) struct Scores {
    pub verdicts: usize,
    pub before: Score,
    pub after: Score,
    pub defaults: Score,
}

impl FitResult {
    /// Fits on `fitted`, starting from `start`, and judges the result on `held_out`.
    pub fn run((fitted, held_out): (&[Example], &[Example]), start: &Settings, wrong_cost: u32) -> Self {
        let values = fit(fitted, start, wrong_cost);
        let reset =
            TunableSetting::all().into_iter().filter(|setting| setting.get(start) != setting.default());
        let defaults: Vec<_> = reset.map(|setting| (setting, setting.default())).collect();
        let [fitted, held_out] = [fitted, held_out].map(|examples| {
            let score = |values: &[_]| Score::of(examples, &grades(examples, values), wrong_cost);
            let before = score(&[]);
            let [after, defaults] =
                [&values, &defaults].map(|values| if values.is_empty() { before } else { score(values) });
            Scores { verdicts: verdicts(examples), before, after, defaults }
        });
        let Scores { before, after, defaults, .. } = held_out;
        let change = |(setting, to): (TunableSetting, f64)| SettingChange {
            key: setting.0,
            from: setting.get(start),
            to,
        };
        Self {
            // Settings that heal nothing are never wrong, so the defaults set the mark too.
            better: after.cost < before.cost && after.wrong <= before.wrong.max(defaults.wrong),
            changes: values.into_iter().map(change).collect(),
            fitted,
            held_out,
            wrong_cost,
        }
    }

    /// Writes it for a terminal.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (title, scores) in [("Fitted on", &self.fitted), ("Held out:", &self.held_out)] {
            let title = format!("{title} {}", counted(scores.verdicts, "verdict"));
            writeln!(
                out,
                "{title:<26}{:>14}{:>16}{:>7}{:>7}",
                "healed right", "refused right", "wrong", "cost"
            )?;
            for (name, score) in
                [("before", scores.before), ("after", scores.after), ("defaults", scores.defaults)]
            {
                let healed = format!("{} of {}", score.healed, score.to_heal);
                let refused = format!("{} of {}", score.refused, score.to_refuse);
                writeln!(out, "  {name:<24}{healed:>14}{refused:>16}{:>7}{:>7}", score.wrong, score.cost)?;
            }
            writeln!(out)?;
        }
        writeln!(out, "A missed heal costs 1, and a wrong element {}.", self.wrong_cost)?;
        let Scores { before, after, .. } = self.held_out;
        let advice = if self.changes.is_empty() {
            "No change does better on these verdicts. Keep the settings."
        } else if self.better {
            "These changes do better on the held-out verdicts:"
        } else if after.wrong > before.wrong {
            "These changes pick more wrong elements among the held-out verdicts. Keep the settings."
        } else {
            "These changes do no better on the held-out verdicts. Keep the settings."
        };
        writeln!(out, "{advice}")?;
        let width = self.changes.iter().map(|change| change.key.len()).max().unwrap_or_default();
        self.changes.iter().try_for_each(|SettingChange { key, from, to }| {
            writeln!(out, "  {key:<width$}  {from:?} -> {to:?}")
        })
    }
}
