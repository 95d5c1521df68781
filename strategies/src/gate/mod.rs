//! The gate: it holds each candidate's evidence against the [rules](rules), and chooses among those that pass.

mod choice;
mod drift;
mod list;
mod proposals;
mod rules;

use std::collections::BTreeMap;

pub(crate) use drift::drift;
pub(crate) use list::list;
pub(crate) use rules::broken;

use self::rules::Effect;
use crate::evidence::likeness::Lookalike;
use crate::evidence::pictures::Score;
use crate::evidence::{Observer, ScriptSearch};
use crate::model::decision::{Candidate, Decision, Descriptor, Outcome, Rule, Strategy, Veto};
use crate::model::description::ElementDescription;
use crate::model::evidence::{Evidence, Picture};

/// How many candidates a decision lists.
const LISTED: usize = 6;

/// The state of one decision, for one variant.
pub(crate) struct Gate<'a> {
    observer: &'a Observer<'a>,
    contenders: Vec<Contender<'a>>,
}

/// A candidate, with all that is known of it.
struct Contender<'a> {
    seen: &'a Lookalike,
    evidence: Evidence,
    /// The gravest effect of the rules that it breaks.
    effect: Option<Effect>,
    /// Whether it could be the same thing, were its picture to agree.
    is_open: bool,
    scores: BTreeMap<Strategy, Score>,
}

impl<'a> Contender<'a> {
    fn new(observer: &Observer<'_>, seen: &'a Lookalike, scripts: ScriptSearch<'_>) -> Self {
        let mut evidence = observer.observe(seen);
        let picture = if observer.is_known_by_looks(seen.node) { Picture::Same } else { evidence.picture };
        let at_best = rules::worst(&Evidence { picture, ..evidence.clone() });
        let is_open = at_best <= Some(Effect::Waiting);
        if is_open {
            observer.observe_locator(seen, &mut evidence, scripts);
        } else if at_best < Some(Effect::Excluded) {
            // Reading the scripts is dear, and cannot make this one heal.
            observer.observe_locator(seen, &mut evidence, &mut |_| None);
        }
        Self { seen, effect: rules::worst(&evidence), evidence, is_open, scores: BTreeMap::new() }
    }

    fn veto(&self) -> Option<Veto> {
        rules::broken(&self.evidence).map(|(_, veto)| veto).next()
    }
}

impl<'a> Gate<'a> {
    pub fn new(observer: &'a Observer<'a>, scripts: ScriptSearch<'_>) -> Self {
        let contenders = observer.shortlist().into_iter().map(|seen| Contender::new(observer, seen, scripts));
        Self { contenders: contenders.collect(), observer }
    }

    /// The candidates that are worth a link's look, the most alike first.
    pub fn standing(&self) -> Vec<&'a Lookalike> {
        self.contenders.iter().filter(|one| one.is_open).map(|one| one.seen).collect()
    }

    /// Whether the winner, or with none any candidate that stands, may be a redrawn icon.
    pub fn asks_what_icons_show(&self) -> bool {
        match self.choose() {
            Ok(winner) => winner.evidence.may_be_redrawn(),
            Err(_) => self.contenders.iter().any(|one| one.is_open && one.evidence.may_be_redrawn()),
        }
    }

    /// Takes in one link's scores.
    pub fn take_scores(&mut self, link: Descriptor, scores: &[(usize, f32)]) {
        let threshold = self.observer.describer.settings.strategies.link(link.name).threshold;
        for one in &mut self.contenders {
            let Some(&(_, value)) = scores.iter().find(|(node, _)| *node == one.seen.node) else { continue };
            one.scores.insert(link.name, Score { sees: link.sees, value, agrees: value >= threshold });
            let all: Vec<Score> = one.scores.values().copied().collect();
            self.observer.observe_scores(one.seen, &all, &mut one.evidence);
            one.effect = rules::worst(&one.evidence);
        }
    }

    /// The heal, if the evidence up to this link is enough.
    pub fn accept(&self, strategy: Strategy) -> Option<Decision> {
        let winner = self.choose().ok()?;
        let (then, now) = (&self.observer.target.description, &winner.seen.prepared.description);
        let recorded =
            if then.to_string() == now.to_string() { "element".to_owned() } else { then.to_string() };
        let reason =
            format!("{now} is the recorded {recorded}: it has {}", winner.evidence.agreed().join(", "));
        Some(Decision {
            nodes: vec![winner.seen.node],
            strategy: Some(strategy),
            confidence: self.confidence(winner).min(1.0),
            candidates: self.listed(),
            ..Decision::new(Outcome::Healed, Rule::Confidence, reason)
        })
    }

    /// Why no candidate was accepted, and which a person might choose.
    pub fn refuse(&self) -> Decision {
        let doubt = self.choose().err().flatten();
        let best = self.ranked().into_iter().next();
        let doubted = doubt.clone().map(|(outcome, Veto { rule, reason })| {
            (outcome, Veto { rule, reason: self.after_recorded(&reason) })
        });
        let (outcome, why) = doubted.unwrap_or_else(|| {
            let why = match best.and_then(|best| Some((best, best.veto()?))) {
                Some((best, Veto { rule, reason })) if rule != Rule::Likeness => {
                    Veto { rule, reason: format!("{}, but {reason}", self.then_and_now(best)) }
                }
                _ => Veto {
                    rule: Rule::Likeness,
                    reason: self.after_recorded("nothing on the page is like it now"),
                },
            };
            (Outcome::Gone, why)
        });
        let mut proposals = self.proposals(doubt.map(|(_, veto)| veto).as_ref()).into_iter();
        Decision {
            confidence: best
                .filter(|best| best.effect.is_none())
                .map_or(0.0, |best| self.confidence(best).min(1.0)),
            candidates: self.listed(),
            proposal: proposals.next(),
            runners_up: proposals.collect(),
            ..Decision::new(outcome, why.rule, why.reason)
        }
    }

    /// A reason opens with what was recorded.
    fn after_recorded(&self, now: &str) -> String {
        format!("it was {}; {now}", self.observer.target.description)
    }

    /// The recorded element and a candidate, never in the same words.
    fn then_and_now(&self, one: &Contender<'_>) -> String {
        let (then, now) = (&self.observer.target.description, &one.seen.prepared.description);
        let recorded = then.told_from(&[now]).unwrap_or_else(|| then.to_string());
        let nearest = now.told_from(&[then]).unwrap_or_else(|| "one that reads the same".to_owned());
        format!("it was {recorded}; the nearest now is {nearest}")
    }

    fn listed(&self) -> Vec<Candidate> {
        let listed: Vec<_> = self.ranked().into_iter().take(LISTED).collect();
        listed.iter().zip(summaries(&listed)).map(|(one, summary)| self.describe(one, summary)).collect()
    }

    fn describe(&self, one: &Contender<'_>, summary: String) -> Candidate {
        Candidate {
            node: one.seen.node,
            summary,
            likeness: one.seen.likeness.whole,
            scores: one.scores.iter().map(|(&link, score)| (link, score.value)).collect(),
            confidence: self.confidence(one),
            veto: one.veto(),
            evidence: Some(one.evidence.clone()),
        }
    }
}

/// Each candidate in words that fit no other.
fn summaries(all: &[&Contender<'_>]) -> Vec<String> {
    ElementDescription::all_told_apart(
        &all.iter().map(|one| &one.seen.prepared.description).collect::<Vec<_>>(),
    )
}
