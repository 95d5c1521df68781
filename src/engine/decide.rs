//! Running the chain on the live page, off the async runtime.

use std::sync::Arc;
use std::time::{Duration, Instant};

use locum_strategies::PreparedScene;
use locum_strategies::baseline::Baseline;
use locum_strategies::case::Case;
use locum_strategies::chain;
use locum_strategies::changes;
use locum_strategies::decision::Decision;
use locum_strategies::locator::Locator;
use locum_strategies::page::description::Describer;
use locum_strategies::settings::{Mode, Settings};
use locum_strategies::suggest::{Purpose, Request, Suggestion, suggestions};
use tokio::sync::mpsc;

use super::event::Element;
use super::fault::Fault;
use super::find::Find;
use super::journal::saved::SavedCase;
use super::journal::{Event, Finding, ProposedLocator};
use super::live_page::{LivePage, Need};
use super::page::{Capture, ChosenNodes, Extent, IfChanged, Resolution, Scripts};
use super::screenshot::SceneScreenshot;
use super::state::SessionState;
use super::worker::blocking;

/// A decision, with what follows from it.
pub(super) struct DecidedCase {
    pub capture: Capture,
    pub saved: SavedCase,
    suggestions: Vec<Suggestion>,
    /// The same for the proposal and each of its runners-up.
    for_proposals: Vec<Vec<Suggestion>>,
    changes: Vec<String>,
    /// The row that the chosen element is in.
    row: Option<usize>,
}

impl DecidedCase {
    pub fn decision(&self) -> &Decision {
        &self.saved.decision
    }

    fn likeness_of_proposal(&self) -> f32 {
        let Decision { proposal, candidates, .. } = self.decision();
        let is_proposed = |node| proposal.as_ref().is_some_and(|proposal| proposal.nodes.contains(node));
        candidates.iter().find(|one| is_proposed(&one.node)).map_or(0.0, |one| one.likeness)
    }
}

impl Find<'_> {
    /// Decides on the page as it is now. With a match, the question is whether it has drifted,
    /// and there is no decision if that match is not in the scene.
    pub async fn decide(
        &self,
        mut baseline: Baseline,
        matches: &[Element],
    ) -> Result<Option<DecidedCase>, Fault> {
        let started = Instant::now();
        // It may be from before these secrets were known, and must be compared with the scene like with like.
        baseline.redact(&self.secrets);
        let capture = self.capture(self.request, matches).await?;
        if capture.nodes.len() != matches.len() {
            return Ok(None);
        }
        let captured = capture.clone();
        let case = Case {
            plural: self.request.plural,
            borrowed: self.borrowed,
            matched: capture.nodes.first().copied(),
            worked_here: self.worked_here,
            nominates: self.is_repair,
            ..Case::new(self.key.locator.clone(), baseline, Arc::clone(&capture.scene))
        };
        let (needs, mut needed) = mpsc::unbounded_channel();
        let deadline = started.checked_add(Duration::from_millis(self.settings.gate.budget_ms));
        let mut page = LivePage::new(needs, (!capture.has_scripts).then(Scripts::none), deadline);
        let (key, settings) = (self.key.clone(), Settings::clone(&self.settings));
        let (store, scene) = (self.shared.store.clone(), Arc::clone(&capture.scene));
        let decided = blocking(move || {
            let (case, decision) = {
                let prepared = PreparedScene::new(&scene, &settings);
                let case = Case { likest_view: prepared.likest(&store.views_of_page(&key)), ..case };
                let decision = chain::decide_in(&prepared, &case, &mut page);
                (case, decision)
            };
            with_advice(
                capture,
                SavedCase { key, case, settings, screenshots: page.seen, page: None, decision },
            )
        });
        while let Some(need) = needed.recv().await {
            match need {
                Need::Screenshot(give) => {
                    drop(give.send(SceneScreenshot::take(self.page, Extent::Viewport, &captured).await?))
                }
                Need::Scripts(give) => drop(give.send(self.page.scripts().await?)),
            }
        }
        let decided = decided.await?;
        // The links that a build lacks were named when the run began.
        for (_, cause) in decided.decision().skipped.iter().filter(|(name, _)| {
            chain::links().any(|link| link.name == **name && link.missing_feature.is_none())
        }) {
            self.participant.warn(format!("a heal could not look at the screen: {cause}"));
        }
        Ok(Some(decided))
    }

    /// The live elements that a decision chose. Those of a heal have a `pin`.
    pub async fn resolve(
        &self,
        decided: &DecidedCase,
        if_changed: IfChanged,
        pin: Option<u64>,
    ) -> Result<Resolution, Fault> {
        let DecidedCase { capture, suggestions, row, .. } = decided;
        let chosen = ChosenNodes {
            capture,
            nodes: &decided.decision().nodes,
            suggestions,
            row: *row,
            pin,
            if_changed,
        };
        self.page.resolve(self.request, chosen).await
    }

    /// The proposal and its runners-up, each with a locator that matches it alone on the live page.
    pub async fn proposals(&self, decided: &DecidedCase) -> Result<Vec<ProposedLocator>, Fault> {
        let Decision { proposal, runners_up, .. } = decided.decision();
        let mut proposed = Vec::new();
        for (proposal, suggestions) in proposal.iter().chain(runners_up).zip(&decided.for_proposals) {
            let (capture, nodes) = (&decided.capture, &proposal.nodes[..]);
            let chosen = ChosenNodes {
                capture,
                nodes,
                suggestions,
                row: None,
                pin: None,
                if_changed: IfChanged::Proceed,
            };
            match self.page.resolve(self.request, chosen).await? {
                Resolution::Found { suggestion: Some(locator), .. } => {
                    proposed.push(ProposedLocator { locator, proposal: proposal.clone() });
                }
                // A runner-up never takes the place of a better candidate.
                _ => break,
            }
            // Each command is slow on a device.
            if self.page.is_slow() {
                break;
            }
        }
        Ok(proposed)
    }

    /// Saves a decided case, and signals it: to the journal first, and then to `tracing`.
    pub async fn signal(
        &self,
        state: &mut SessionState,
        decided: DecidedCase,
        suggestion: Option<Locator>,
    ) -> Result<Finding, Fault> {
        let Decision { outcome, strategy, confidence, rule, reason, .. } = decided.decision().clone();
        let mut proposed = self.proposals(&decided).await?.into_iter();
        let (proposal, runners_up) = (proposed.next(), proposed.collect());
        let likeness = if proposal.is_some() { decided.likeness_of_proposal() } else { 0.0 };
        let (case, changes) = (self.participant.save(decided.saved).await, decided.changes);
        let finding = Finding {
            ordered_by: None,
            is_strict: self.mode == Mode::Strict,
            outcome,
            strategy,
            confidence,
            likeness,
            rule,
            reason,
            suggestion,
            proposal,
            runners_up,
            changes,
            case,
        };
        self.note(Event::Decided(Box::new(finding.clone())))?;
        tracing::warn!(
            target: "locum::signal",
            id = self.key.id(),
            %outcome,
            locator = %self.key.locator,
            page = self.key.page,
            test = self.test,
            strategy = strategy.map(tracing::field::display),
            confidence,
            suggestion = finding.suggestion.as_ref().map(tracing::field::display),
            proposal = finding.proposal.as_ref().map(|proposed| tracing::field::display(&proposed.locator)),
            "{}",
            finding.reason
        );
        if let Some(looked_up) = &mut state.trial.looked_up {
            looked_up.finding = Some(finding.clone());
        }
        let latest = &mut state.history(&self.key).finding;
        let gives_way =
            |earlier: &Finding| earlier.outcome.is_refusal() && !earlier.proposes_better_than(&finding);
        if !outcome.is_refusal() || latest.as_ref().is_none_or(gives_way) {
            *latest = Some(finding.clone());
        }
        Ok(finding)
    }
}

pub(super) fn with_advice(capture: Capture, saved: SavedCase) -> DecidedCase {
    let SavedCase { key, case, settings, decision, .. } = &saved;
    let describer = Describer::new(&case.scene, settings);
    let (variant, scoped) = (decision.variant, !key.scope.is_empty());
    let suggest = |nodes: &[usize], purpose| {
        suggestions(&describer, &Request { case, variant, nodes, scoped, purpose })
    };
    let proposals = || decision.proposal.iter().chain(&decision.runners_up);
    let best = decision.nodes.first();
    let changes = best
        .zip(case.baseline.variants.get(decision.variant))
        .map(|(&node, variant)| changes(&key.locator, variant, &describer, node));
    let (suggestions, for_proposals) = (
        suggest(&decision.nodes, Purpose::Heal),
        proposals().map(|one| suggest(&one.nodes, Purpose::Proposal)).collect(),
    );
    let row = best.and_then(|&node| describer.row_of(node));
    DecidedCase { capture, suggestions, for_proposals, changes: changes.unwrap_or_default(), row, saved }
}
