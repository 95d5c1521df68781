//! Every application's score, each by a gate that was fitted without it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result, ensure};

use crate::gates::Fit;
use crate::pack::{Kind, Pack, Source};
use crate::replay::{Asked, Occasion, replay};
use crate::score::{Fate, Score, fates, mark};
use crate::{in_repository, parallel};

/// The scores that no change may fall below.
const SAVED: &str = "ground/scoreboard.json";

/// The scores of some applications.
pub struct Scoreboard(pub Vec<Line>);

/// One application's results.
pub struct Line {
    /// Which it is.
    pub source: Source,
    /// Its counts.
    pub score: Score,
    /// Each locator that was not rightly healed, with the reason. A sealed application has none to show.
    pub details: Vec<String>,
}

impl Scoreboard {
    /// Scores the applications with these names, or all. No fit sees the one that it is scored on, or a sealed one.
    pub fn play(names: &[String], fit: &impl Fit) -> Result<Self> {
        let sources = Source::all()?;
        for name in names {
            let known: Vec<&str> = sources.iter().map(|source| source.name.as_str()).collect();
            ensure!(
                known.contains(&name.as_str()),
                "there is no application `{name}`; they are {}",
                known.join(", ")
            );
        }
        let packs = parallel::map(&sources, Pack::read).into_iter().collect::<Result<Vec<_>>>()?;
        let all = || sources.iter().zip(&packs);
        let teachers: Vec<_> = all().filter(|(source, _)| source.kind != Kind::Sealed).collect();
        let lessons = parallel::map(&teachers, |&(source, pack)| (source, fit.study(pack)));
        let line = |&(source, pack): &(&Source, &Pack)| {
            let others = lessons.iter().filter(|(teacher, _)| *teacher != source).map(|(_, lesson)| lesson);
            let others: Vec<_> = others.collect();
            let gate = fit.gate(&others);
            let asked: Vec<_> = pack.suites.iter().flat_map(|suite| replay(pack, suite, &gate)).collect();
            let details = if source.kind == Kind::Sealed { Vec::new() } else { details(&asked) };
            Line { source: source.clone(), score: Score::of(&asked), details }
        };
        let is_wanted = |source: &Source| names.is_empty() || names.contains(&source.name);
        let scored: Vec<_> =
            all().filter(|(source, _)| source.kind != Kind::Table && is_wanted(source)).collect();
        Ok(Self(parallel::map(&scored, line)))
    }

    /// Each way in which it is worse than the saved scores.
    pub fn losses(&self) -> Result<Vec<String>> {
        let saved = saved()?;
        let of_line = |Line { source, score, .. }: &Line| {
            let losses = saved
                .get(&source.name)
                .map_or(vec!["no saved score".to_owned()], |it| score.losses_since(it));
            losses.into_iter().map(|loss| format!("{}: {loss}", source.name)).collect::<Vec<_>>()
        };
        Ok(self.0.iter().flat_map(of_line).collect())
    }

    /// Makes these the scores that no later change may fall below.
    pub fn save(&self) -> Result<()> {
        let mut saved = saved()?;
        saved.extend(self.0.iter().map(|line| (line.source.name.clone(), line.score.clone())));
        Ok(std::fs::write(in_repository(SAVED), serde_json::to_string_pretty(&saved)? + "\n")?)
    }
}

fn saved() -> Result<BTreeMap<String, Score>> {
    serde_json::from_slice(&std::fs::read(in_repository(SAVED)).context(SAVED)?).context(SAVED)
}

/// A question's locator and page, with the gate's reason and its leader's doubts.
pub(crate) fn told(asked: &Asked<'_>) -> String {
    let reason = asked.answer.as_ref().map_or("the engine does not ask the gate", |answer| &answer.reason);
    let leader = asked.answer.as_ref().and_then(|answer| answer.decision.as_ref()?.candidates.first());
    let doubts = leader.iter().flat_map(|leader| &leader.evidence).flat_map(|evidence| &evidence.doubts.0);
    let doubts: Vec<_> = doubts.map(|(doubt, strength)| format!("{} {strength}", doubt.name())).collect();
    format!("{}\n    on page {}, {reason} [{}]", asked.question.locator.value, asked.page, doubts.join(", "))
}

fn details(all: &[Asked<'_>]) -> Vec<String> {
    let told = |what: String, asked: &Asked<'_>| format!("{what}: {}", told(asked));
    let unhealed = fates(all).into_values().filter(|(fate, _)| *fate != Fate::Healed);
    let mut marks = BTreeSet::new();
    let probes = all
        .iter()
        .filter(|asked| asked.occasion != Occasion::Test && asked.is_healed() && marks.insert(mark(asked)));
    let release = |asked: &Asked<'_>| if asked.is_new { "new" } else { "old" };
    let probes =
        probes.map(|asked| told(format!("Wrong, {:?}, {} release", asked.occasion, release(asked)), asked));
    let unhealed = unhealed.map(|(fate, asked)| told(format!("{fate:?}"), asked));
    unhealed.chain(probes).chain(suggested(all)).collect()
}

/// The new locators for each one whose element was found. A source can take them only if they are one.
fn suggested(all: &[Asked<'_>]) -> Vec<String> {
    let mut new: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for asked in all.iter().filter(|asked| asked.occasion == Occasion::Test && asked.names_truth()) {
        let suggestion = asked.answer.as_ref().and_then(|answer| answer.suggestion.as_ref());
        new.entry(&asked.question.locator.value)
            .or_default()
            .insert(suggestion.map_or("none", |it| &it.value));
    }
    new.into_iter()
        .map(|(old, new)| format!("Suggested: {old} → {}", Vec::from_iter(new).join(" or ")))
        .collect()
}

impl fmt::Display for Scoreboard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |name: &str, lines: &[&Line]| {
            let sum = |count: fn(&Score) -> usize| lines.iter().map(|line| count(&line.score)).sum::<usize>();
            let broken = sum(Score::broken);
            let share =
                |count: usize| format!("{count} {:3.0}%", 100.0 * count as f32 / broken.max(1) as f32);
            let (healed, proposed) = (share(sum(|it| it.healed)), share(sum(|it| it.proposed)));
            let (wrong, refused) = (sum(|it| it.wrong.len()), sum(|it| it.refused));
            let states =
                format!("{} of {}", sum(|it| it.other_states.wrong.len()), sum(|it| it.other_states.asked));
            let pages =
                format!("{} of {}", sum(|it| it.broken_pages.wrong.len()), sum(|it| it.broken_pages.asked));
            format!(
                "{name:20}{broken:7}{healed:>10}{wrong:7}{proposed:>16}{refused:9}{states:>16}{pages:>15}\n"
            )
        };
        let mut table = format!("{:44}{:>16}{:>25}{:>15}\n", "", "first proposal", "wrong in", "wrong on");
        table += &format!(
            "{:21}broken    healed  wrong           right  refused    other states   broken pages\n",
            ""
        );
        for (kind, name) in [(Kind::Open, "open"), (Kind::Sealed, "sealed"), (Kind::Library, "libraries")] {
            let lines: Vec<&Line> = self.0.iter().filter(|line| line.source.kind == kind).collect();
            if !lines.is_empty() {
                table += &row(name, &lines);
                table.extend(lines.iter().map(|line| row(&format!("  {}", line.source.name), &[line])));
            }
        }
        let paths: usize = self.0.iter().map(|line| line.score.paths).sum();
        writeln!(
            formatter,
            "{table}{}{paths} heals suggest a path from `body`",
            row("all", &self.0.iter().collect::<Vec<_>>())
        )
    }
}
