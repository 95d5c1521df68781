//! One decision, laid open.

use std::io::{self, Write};

use locum_strategies::chain;
use locum_strategies::decision::{Candidate, Decision, Outcome, Rule};
use serde_json::{Value, json};

use super::replay::DecisionSummary;
use super::sensitivity::{DecisiveChange, decisive_changes};
use crate::engine::journal::saved::SavedCase;
use crate::text::visible;

/// A saved decision, with the settings that would change it.
pub(crate) struct Explanation {
    saved: SavedCase,
    decisive_changes: Vec<DecisiveChange>,
}

impl Explanation {
    pub fn new(saved: SavedCase) -> Self {
        Self { decisive_changes: decisive_changes(&saved), saved }
    }

    /// For scripts. A `to` of null stands for no limit.
    pub fn json(&self) -> Value {
        let change = |change: &DecisiveChange| {
            let answer = DecisionSummary::new(&self.saved.case, &change.decision);
            json!({ "key": change.key, "from": change.from, "to": change.to, "answer": answer })
        };
        json!({
            "id": self.saved.key.id(),
            "key": self.saved.key,
            "decision": self.saved.decision,
            "would_change": self.decisive_changes.iter().map(change).collect::<Vec<_>>(),
        })
    }

    /// For a terminal.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let SavedCase { key, case, decision, .. } = &self.saved;
        let mut lines = vec![format!("{}  {}  on {}", key.id(), key.locator, key.location())];
        let recorded = case.baseline.variants.get(decision.variant);
        lines.extend(recorded.map(|variant| format!("  recorded  {}", variant.element)));
        lines.push(format!("  outcome   {}", DecisionSummary::new(case, decision)));
        lines.push(format!("  rule      {}: {}", decision.rule, decision.reason));
        lines.extend(decision.skipped.iter().map(|(link, cause)| format!("  skipped   {link}: {cause}")));
        for section in [self.candidates(), self.proposals(), self.table(), self.what_would_change()] {
            lines.extend((!section.is_empty()).then(String::new).into_iter().chain(section));
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", visible(line.trim_end())))
    }

    fn candidates(&self) -> Vec<String> {
        let line = |(at, one): (usize, &Candidate)| {
            let veto = one.veto.as_ref().map(|veto| format!(": {}", veto.reason)).unwrap_or_default();
            let evidence = one.evidence.iter().flat_map(|evidence| {
                let agreed = evidence.agreed.iter().map(|witness| format!("        agrees    {witness}"));
                let vetoes = evidence
                    .vetoes
                    .iter()
                    .map(|veto| format!("        {:<10}{}", veto.rule.to_string(), veto.reason));
                let doubts =
                    evidence.doubts.weighted(&self.saved.settings).into_iter().map(|(doubt, cost)| {
                        format!(
                            "        doubt     {} (doubts.{} costs {cost:.2})",
                            doubt.objection().reason,
                            doubt.name()
                        )
                    });
                agreed.chain(vetoes).chain(doubts)
            });
            // Of those that are nothing like it, one line is enough.
            let is_plausible = one.veto.as_ref().is_none_or(|veto| veto.rule != Rule::Likeness);
            let head = format!("  #{}  {}{veto}", at + 1, one.summary);
            std::iter::once(head).chain(evidence.filter(|_| is_plausible)).collect::<Vec<_>>()
        };
        self.saved.decision.candidates.iter().enumerate().flat_map(line).collect()
    }

    fn proposals(&self) -> Vec<String> {
        let Decision { proposal, runners_up, .. } = &self.saved.decision;
        let best = proposal.iter().map(|one| format!("  proposed  {}", one.summary));
        best.chain(runners_up.iter().map(|one| format!("  or        {}", one.summary))).collect()
    }

    /// The candidates side by side, with a row for each link.
    fn table(&self) -> Vec<String> {
        let SavedCase { settings, decision, .. } = &self.saved;
        if decision.candidates.is_empty() {
            return Vec::new();
        }
        let row = |name: &str, weight: &str, bar: &str, cell: &dyn Fn(usize, &Candidate) -> String| {
            let cells =
                decision.candidates.iter().enumerate().map(|(at, one)| format!("{:>11}", cell(at, one)));
            format!("  {name:<11}{weight:>6}{bar:>7}{}", cells.collect::<String>())
        };
        let number = |value: f32| format!("{value:.2}");
        let mut rows = vec![
            row("", "weight", "needs", &|at, _| format!("#{}", at + 1)),
            row("likeness", "", &number(settings.gate.likeness), &|_, one| number(one.likeness)),
        ];
        for strategy in chain::links().map(|link| link.name) {
            let link = settings.strategies.link(strategy);
            let weight = if link.weight > 0.0 { number(link.weight) } else { "off".to_owned() };
            let score =
                |_, one: &Candidate| one.scores.get(&strategy).map_or("-".to_owned(), |&it| number(it));
            rows.push(row(&strategy.to_string(), &weight, &number(link.threshold), &score));
        }
        rows.push(row("confidence", "", &number(settings.gate.confidence), &|_, one| number(one.confidence)));
        rows.push(row("gate", "", "", &|_, one| match &one.veto {
            _ if decision.nodes.contains(&one.node) => "chosen".to_owned(),
            Some(veto) => veto.rule.to_string(),
            None => "stands".to_owned(),
        }));
        rows
    }

    fn what_would_change(&self) -> Vec<String> {
        let SavedCase { case, decision, .. } = &self.saved;
        let line = |DecisiveChange { key, from, to, decision }: &DecisiveChange| {
            let to = if to.is_finite() { format!("{to:?}") } else { "more".to_owned() };
            format!("  {key} = {to} (was {from}): {}", DecisionSummary::new(case, decision))
        };
        let mut lines: Vec<_> = self.decisive_changes.iter().map(line).collect();
        lines.insert(0, heading(decision, &self.decisive_changes).to_owned());
        lines
    }
}

fn heading(decision: &Decision, decisive_changes: &[DecisiveChange]) -> &'static str {
    match (decisive_changes.is_empty(), decision.outcome) {
        (false, _) => {
            "Any one of these would change it. See what else it changes with `locum replay --set KEY=VALUE`."
        }
        (true, Outcome::Healed | Outcome::Drifted) => "No one weight or threshold would change it.",
        (true, _) => "No one weight or threshold would change it. Change the locator, or record again.",
    }
}
