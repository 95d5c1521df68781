//! Deciding saved cases again under other settings, and what comes out differently.

use std::fmt;
use std::io::{self, Write};

use locum_strategies::case::Case;
use locum_strategies::chain::decide;
use locum_strategies::decision::{Decision, Outcome, Rule, Strategy};
use locum_strategies::page::description::Describer;
use locum_strategies::settings::Settings;
use serde::Serialize;

use super::sensitivity::same_answer;
use crate::Config;
use crate::engine::journal::saved::SavedCase;
use crate::text::{counted, visible};
use locum_strategies::key::Key;

/// What a decision gives a test, in a form that can be read without its scene.
#[derive(Debug, Serialize)]
pub(super) struct DecisionSummary {
    /// There is none where a locator that still matches has not drifted.
    outcome: Option<Outcome>,
    strategy: Option<Strategy>,
    rule: Rule,
    /// The chosen elements, by their index in the scene.
    nodes: Vec<usize>,
    /// The first of them, in a few words.
    element: Option<String>,
}

impl DecisionSummary {
    pub fn new(case: &Case, decision: &Decision) -> Self {
        let describe = |&node: &usize| {
            let listed =
                decision.candidates.iter().find(|one| one.node == node).map(|one| one.summary.clone());
            listed.unwrap_or_else(|| {
                Describer::new(&case.scene, &Settings::default()).describe(node).to_string()
            })
        };
        Self {
            outcome: Some(decision.outcome).filter(|outcome| case.matched.is_none() || !outcome.is_refusal()),
            strategy: decision.strategy,
            rule: decision.rule,
            nodes: decision.nodes.clone(),
            element: decision.nodes.first().map(describe),
        }
    }
}

impl fmt::Display for DecisionSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(outcome) = self.outcome else { return formatter.write_str("no drift") };
        let Some(element) = &self.element else { return write!(formatter, "{outcome} ({})", self.rule) };
        let by = self.strategy.map(|link| format!(" by {link}")).unwrap_or_default();
        write!(formatter, "{outcome}{by} to {element}")?;
        match self.nodes.len() {
            0 | 1 => Ok(()),
            members => write!(formatter, " and {} more", members - 1),
        }
    }
}

/// A decision whose outcome, element or deciding link is now another.
#[derive(Debug, Serialize)]
struct ChangedDecision {
    id: String,
    #[serde(flatten)]
    key: Key,
    /// The gravest difference: `outcome`, `element` or `link`.
    changed: &'static str,
    before: DecisionSummary,
    after: DecisionSummary,
}

/// The result of deciding some saved cases again.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Replay {
    replayed: usize,
    /// How many came out the same in every score and word.
    identical: usize,
    /// How many now ask for a screenshot that the live decision never took.
    unseen: usize,
    changes: Vec<ChangedDecision>,
}

impl Replay {
    /// Decides one case under the settings that `config` gives its key.
    pub fn add(&mut self, saved: SavedCase, config: &Config) {
        let SavedCase { key, case, mut screenshots, decision: before, .. } = saved;
        let after = decide(&case, &config.settings_for(&key.page, &key.locator), &mut screenshots);
        let newly_skipped = |link: &Strategy| !before.skipped.contains_key(link);
        self.replayed += 1;
        self.identical += usize::from(after == before);
        self.unseen += usize::from(screenshots.screen.is_none() && after.skipped.keys().any(newly_skipped));
        let changed = if before.outcome != after.outcome {
            "outcome"
        } else if !same_answer(&before, &after) {
            "element"
        } else if before.strategy != after.strategy {
            "link"
        } else {
            return;
        };
        let [before, after] = [before, after].map(|decision| DecisionSummary::new(&case, &decision));
        self.changes.push(ChangedDecision { id: key.id(), key, changed, before, after });
    }

    /// Writes it for a terminal.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts = Vec::new();
        for kind in ["element", "outcome", "link"] {
            let changes: Vec<_> = self.changes.iter().filter(|change| change.changed == kind).collect();
            counts.extend((!changes.is_empty()).then(|| format!("{} in {kind}", changes.len())));
            for ChangedDecision { id, key, before, after, .. } in changes {
                let another = if kind == "element" { ", another element" } else { "" };
                let head = format!("{id}  {}  on {}", key.locator, key.location());
                let lines = [head, format!("  was  {before}"), format!("  now  {after}{another}")];
                lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line)))?;
                writeln!(out)?;
            }
        }
        let changed = match self.changes.len() {
            0 => "none changed".to_owned(),
            count => format!("{count} changed ({})", counts.join(", ")),
        };
        writeln!(out, "Replayed {}: {changed}.", counted(self.replayed, "decision"))?;
        if self.unseen > 0 {
            let unseen = self.unseen;
            writeln!(
                out,
                "For {unseen}, a link wants a screenshot that the run never took. Run the tests to be sure."
            )?;
        }
        Ok(())
    }
}
