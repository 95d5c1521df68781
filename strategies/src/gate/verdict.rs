//! Choosing among one subject's candidates as the links report, and saying why.

use super::label::SAME;
use super::{Contender, Score, Subject};
use crate::baseline::Use;
use crate::decision::{Candidate, Decision, Descriptor, Outcome, Proposal, Rule, Sees, Strategy, Veto};
use crate::doubts::{Doubt, Doubts, Evidence};
use crate::locator::is_key_alone;
use crate::page::description::ElementDescription;
use crate::page::picture::Picture;
use crate::page::scene::States;
use crate::page::text::{is_state_word, tokens};
use crate::page_reader::PageReader;
use crate::vision::compare::is_recoloured;

/// How many candidates a decision lists, and how many it proposes.
const LISTED: usize = 6;
const PROPOSED: usize = 3;
/// A doubt that costs less than this is not worth a word.
const SLIGHT: f32 = 0.15;
/// A candidate that is less alike than this is not proposed.
pub(super) const PLAUSIBLE: f32 = 0.42;

/// The state of one decision, for one subject.
pub(crate) struct Gate<'a> {
    pub(super) subject: &'a Subject<'a>,
    /// The likest first.
    pub(super) contenders: Vec<Contender<'a>>,
}

impl<'a> Gate<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        let mut contenders = subject.candidates();
        for one in &mut contenders {
            let is_alike = one.likeness >= subject.settings().gate.likeness;
            if is_alike {
                subject.judge(one);
            }
            // With other words and of another kind, it has only taken the place.
            let is_full = |doubt| one.doubts.0.get(&doubt) == Some(&1.0);
            if !is_alike || (is_full(Doubt::Reworded) && is_full(Doubt::OtherRole)) {
                one.veto(Rule::Likeness, "it is too unlike the recorded element");
            }
        }
        // Of two that say the same, one that cannot be used is not the one to offer.
        let is_unusable = |one: &Contender<'_>| one.vetoes.iter().any(|veto| veto.rule == Rule::State);
        if let [first, second, ..] = &contenders[..]
            && is_unusable(first)
            && second.vetoes.is_empty()
            && !second.doubts.0.contains_key(&Doubt::Taken)
            && [first.label, second.label] == [Some(1.0); 2]
        {
            contenders.swap(0, 1);
        }
        Self { subject, contenders }
    }

    /// The candidates that a link could take over the bar, with their rivals. There are none if no link could.
    pub fn standing(&self) -> Vec<(usize, f32)> {
        let (settings, is_unlabelled) = (self.subject.settings(), self.subject.label.is_none());
        let may_heal = |one: &Contender<'_>| {
            one.vetoes.is_empty()
                && (is_unlabelled || one.doubts.factor(settings) >= settings.gate.confidence)
        };
        let all = self.contenders.iter().filter(|one| !one.is_out());
        let leads =
            if is_unlabelled { all.clone().any(may_heal) } else { all.clone().next().is_some_and(may_heal) };
        all.filter(|_| leads)
            .take(if is_unlabelled { usize::MAX } else { 1 })
            .map(|one| (one.node, one.likeness))
            .collect()
    }

    /// Whether an icon with no name is not known to look as it did.
    pub fn asks_what_icons_show(&self) -> bool {
        let subject = self.subject;
        let is_icon = subject.label.is_none()
            && subject.spot.atoms.len() == 1
            && !subject.variant.element.role.is_input();
        is_icon
            && self
                .leader()
                .is_some_and(|one| one.label != Some(1.0) && !one.agrees(|sees| sees != Sees::Tree))
    }

    /// Takes in one link's scores. One that has looked at the screen also shows whether the colours have changed.
    pub fn take_scores(&mut self, link: Descriptor, scores: &[(usize, f32)], page: &mut dyn PageReader) {
        let threshold = self.subject.settings().strategies.link(link.name).threshold;
        let face =
            self.subject.variant.picture.as_ref().filter(|_| link.sees != Sees::Tree).and_then(Picture::face);
        for one in &mut self.contenders {
            let Some(&(_, value)) = scores.iter().find(|(node, _)| *node == one.node) else { continue };
            one.scores.insert(link.name, Score { sees: link.sees, value, agrees: value >= threshold });
            let rect = self.subject.page.tree().node(one.node).rect;
            if let Some((then, now)) = face.as_ref().and_then(|then| Some((then, page.screen()?.crop(rect)?)))
            {
                one.is_recoloured = is_recoloured(then, &now);
            }
        }
    }

    /// Asks whether the page's scripts hold a name that the leader has lost. That is dear, so it is asked last.
    pub fn read_scripts(&mut self, page: &mut dyn PageReader) {
        let Some(node) = self.leader().map(|one| one.node) else { return };
        for one in self.contenders.iter_mut().filter(|one| one.node == node) {
            for name in &one.lost_names {
                // Any large script holds any one word.
                let strength = one.calm.max(if tokens(name).len() > 1 { 0.3 } else { 0.0 });
                if strength > 0.0 && name.len() > 3 {
                    // A script that cannot be read may hold it.
                    let held = page.scripts_hold(name).map_or(0.2, f32::from);
                    one.doubts.raise(Doubt::StillScripted, held * strength);
                }
            }
        }
    }

    pub(super) fn doubts(&self, one: &Contender<'_>) -> Doubts {
        self.subject.doubts_of(one, &self.contenders)
    }

    pub(super) fn confidence(&self, one: &Contender<'_>) -> f32 {
        let settings = self.subject.settings();
        let agreeing = one.scores.iter().filter(|(_, score)| score.agrees);
        let unsupported = agreeing
            .map(|(&link, score)| (1.0 - settings.strategies.link(link).weight * score.value).max(0.0));
        (1.0 - unsupported.product::<f32>()) * self.doubts(one).factor(settings)
    }

    /// The likest candidate that may be the element, unless a picture has singled another out.
    pub(super) fn leader(&self) -> Option<&Contender<'a>> {
        let mut all = self.contenders.iter().filter(|one| !one.is_out());
        let is_drawn =
            |one: &&Contender<'_>| one.agrees(|sees| matches!(sees, Sees::Picture | Sees::Text | Sees::Icon));
        all.clone().find(is_drawn).or_else(|| all.next())
    }

    /// The heal, if the evidence up to this link is enough.
    pub fn accept(&self, strategy: Strategy) -> Option<Decision> {
        let winner = self.leader().filter(|one| one.vetoes.is_empty())?;
        let confidence = self.confidence(winner);
        if confidence < self.subject.settings().gate.confidence || !winner.agrees(|_| true) {
            return None;
        }
        let (then, now) = (&self.subject.variant.element, self.describe(winner));
        let recorded =
            if then.to_string() == now.to_string() { "element".to_owned() } else { then.to_string() };
        let agreed = self.agreed(winner);
        let grounds = if agreed.is_empty() {
            "it is where the rest of the page suggests".to_owned()
        } else {
            format!("it has {}", agreed.join(", "))
        };
        Some(Decision {
            nodes: vec![winner.node],
            strategy: Some(strategy),
            confidence,
            candidates: self.listed(),
            ..Decision::new(
                Outcome::Healed,
                Rule::Confidence,
                format!("{now} is the recorded {recorded}: {grounds}"),
            )
        })
    }

    /// Why no candidate was accepted, and which a person might choose.
    pub fn refuse(&self) -> Decision {
        let then = &self.subject.variant.element;
        let best = self.leader().or(self.contenders.first());
        let objection = best.and_then(|best| Some((best, self.objections(best).into_iter().next()?)));
        let (rule, reason) = match objection {
            Some((best, Veto { rule, reason }))
                if rule != Rule::Likeness && (best.likeness >= PLAUSIBLE || !best.vetoes.is_empty()) =>
            {
                let now = self.describe(best);
                let recorded = then.told_from(&[&now]).unwrap_or_else(|| then.to_string());
                let nearest = now.told_from(&[then]).unwrap_or_else(|| "one with the same text".to_owned());
                (rule, format!("it was {recorded}; the closest match is {nearest}, but {reason}"))
            }
            _ => (Rule::Likeness, format!("it was {then}; locum recognised no element as that one")),
        };
        let has_twin = best.is_some_and(|best| {
            best.vetoes.is_empty()
                && self.doubts(best).0.get(&Doubt::Twin) == Some(&1.0)
                && best.label == Some(1.0)
        });
        let outcome = if rule == Rule::Margin || has_twin { Outcome::Ambiguous } else { Outcome::Gone };
        let mut proposals = self.proposals().into_iter();
        Decision {
            confidence: best.filter(|best| best.vetoes.is_empty()).map_or(0.0, |best| self.confidence(best)),
            candidates: self.listed(),
            proposal: proposals.next(),
            runners_up: proposals.collect(),
            ..Decision::new(outcome, rule, reason)
        }
    }

    /// Its vetoes, and then its doubts, the heaviest first.
    fn objections(&self, one: &Contender<'_>) -> Vec<Veto> {
        let doubts = self.doubts(one).weighted(self.subject.settings()).into_iter();
        let mut all = one.vetoes.clone();
        all.extend(doubts.filter(|&(_, cost)| cost >= SLIGHT).map(|(doubt, _)| doubt.objection()));
        if all.is_empty() {
            all.push(Veto {
                rule: Rule::Confidence,
                reason: "there is too little evidence for it".to_owned(),
            });
        }
        all
    }

    fn ranked(&self) -> Vec<&Contender<'a>> {
        let leader = self.leader().map(|one| one.node);
        let mut all: Vec<_> = self.contenders.iter().collect();
        all.sort_by_key(|one| (Some(one.node) != leader, one.is_out()));
        all
    }

    fn proposals(&self) -> Vec<Proposal> {
        let is_plausible = |one: &&Contender<'_>| {
            !one.is_out()
                && (self.subject.variant.element.hidden
                    || !self.subject.page.tree().node(one.node).is(States::HIDDEN))
                && one.likeness >= PLAUSIBLE
                && (!one.doubts.0.contains_key(&Doubt::Taken)
                    || one.keeps_key
                    || one.contents.0 > 0.0
                    || (one.label == Some(1.0) && self.subject.variant.element.in_record))
                && !self.subject.is_another_entry(one)
        };
        let offered: Vec<_> = self.ranked().into_iter().filter(is_plausible).take(PROPOSED).collect();
        let propose = |(one, summary): (&&Contender<'_>, String)| {
            let unproved = self.objections(one);
            let reads_the_same =
                one.label.map_or(one.contents.0 >= 0.75 && self.subject.spot.atoms.len() > 1, |it| it > SAME);
            Proposal {
                nodes: vec![one.node],
                summary,
                agreed: self.agreed(one),
                contradicted: unproved.iter().any(|veto| {
                    matches!(veto.rule, Rule::Meaning | Rule::Rival | Rule::Owner | Rule::Screen)
                }),
                destructive: self.describe(one).looks_destructive()
                    && !self.subject.variant.element.looks_destructive(),
                keeps_name: one.keeps_key
                    || (reads_the_same && !one.doubts.0.contains_key(&Doubt::MembersGone)),
                may_lack_state: self.may_lack_state(one),
                asks_for_state: self.may_lack_state(one) && asks_for_state(one),
                unproved,
            }
        };
        let mut all: Vec<Proposal> = offered.iter().zip(self.summaries(&offered)).map(propose).collect();
        let is_open = |node: usize| {
            let is_it = |other: usize| self.subject.page.tree().nested(other, node);
            !all.iter().flat_map(|one| &one.nodes).any(|&other| is_it(other))
                && !self
                    .contenders
                    .iter()
                    .any(|one| is_it(one.node) && one.vetoes.iter().any(|veto| veto.rule != Rule::Likeness))
        };
        if let Some((node, why)) = self.subject.nominee().filter(|&(node, _)| is_open(node)) {
            let unproved = vec![Veto {
                rule: Rule::Likeness,
                reason: "little else about it matches the recording".to_owned(),
            }];
            let summary = self.subject.page.describer.describe(node).to_string();
            let may_lack_state =
                !is_key_alone(&self.subject.case.locator, &self.subject.settings().attributes)
                    && (!(self.subject.variant.gained.is_empty()
                        && self.subject.variant.stood_out.is_empty())
                        || tokens(&self.subject.case.locator.value).iter().any(|word| is_state_word(word)));
            all.push(Proposal {
                nodes: vec![node],
                summary,
                agreed: vec![why.to_owned()],
                unproved,
                may_lack_state,
                asks_for_state: may_lack_state,
                ..Proposal::default()
            });
        }
        all
    }

    /// Whether what the locator lacks may be a state. Where the page has lost its names, it is most likely a name.
    fn may_lack_state(&self, one: &Contender<'_>) -> bool {
        let strength = |doubt| one.doubts.0.get(&doubt).copied().unwrap_or_default();
        let news = [
            Doubt::NameUnchecked,
            Doubt::NameChanged,
            Doubt::StillScripted,
            Doubt::AttributeUnmet,
            Doubt::BoxGone,
        ];
        let Subject { case, used, .. } = self.subject;
        // An id that the test reads a text from names a thing, and no state.
        let is_named =
            *used != Use::Waited && is_key_alone(&case.locator, &self.subject.settings().attributes);
        let is_news = one.calm > 0.5 && !is_named && news.into_iter().any(|doubt| strength(doubt) > 0.5);
        is_news || strength(Doubt::StateLost) > 0.0 || one.vetoes.iter().any(|veto| veto.rule != Rule::List)
    }

    fn agreed(&self, one: &Contender<'_>) -> Vec<String> {
        let picture =
            one.agrees(|sees| matches!(sees, Sees::Place | Sees::Picture)).then_some("the same picture");
        let icon = one.agrees(|sees| sees == Sees::Icon).then_some("an icon that shows the same thing");
        let painted = (self.subject.label.is_none() && one.agrees(|sees| sees == Sees::Text))
            .then_some("the same painted words");
        one.agreed
            .iter()
            .cloned()
            .chain([picture, icon, painted].into_iter().flatten().map(str::to_owned))
            .collect()
    }

    fn listed(&self) -> Vec<Candidate> {
        let listed: Vec<_> = self.ranked().into_iter().take(LISTED).collect();
        let candidate = |(one, summary): (&&Contender<'_>, String)| Candidate {
            node: one.node,
            summary,
            likeness: one.likeness,
            scores: one.scores.iter().map(|(&link, score)| (link, score.value)).collect(),
            confidence: self.confidence(one),
            veto: one.vetoes.first().cloned(),
            evidence: Some(Evidence {
                agreed: self.agreed(one),
                doubts: self.doubts(one),
                vetoes: one.vetoes.clone(),
            }),
        };
        listed.iter().zip(self.summaries(&listed)).map(candidate).collect()
    }

    fn describe(&self, one: &Contender<'_>) -> ElementDescription {
        self.subject.page.describer.describe(one.node)
    }

    /// Each candidate in words that fit no other.
    fn summaries(&self, all: &[&Contender<'_>]) -> Vec<String> {
        let descriptions: Vec<_> = all.iter().map(|one| self.describe(one)).collect();
        ElementDescription::all_told_apart(&descriptions.iter().collect::<Vec<_>>())
    }
}

/// Whether what the locator lacks is more than a name that could say anything.
fn asks_for_state(one: &Contender<'_>) -> bool {
    [Doubt::StateLost, Doubt::AttributeUnmet].iter().any(|doubt| one.doubts.0.contains_key(doubt))
        || one.vetoes.iter().any(|veto| veto.rule != Rule::List)
        || one.lost_names.iter().flat_map(|name| tokens(name)).any(|word| is_state_word(&word))
}
