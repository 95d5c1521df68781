//! What can be scored: locum's own gate, and two yardsticks that show what the ground does to a careless one.

use std::collections::BTreeSet;

use locum_strategies::case::Case;
use locum_strategies::decision::{Outcome, Rule};
use locum_strategies::fit::{Balance, Example, fit};
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{States, Tree};
use locum_strategies::page::text::words;
use locum_strategies::page_reader::PageReader;
use locum_strategies::settings::Settings;
use locum_strategies::{PreparedScene, chain};

use crate::pack::Pack;
use crate::replay::{Answer, replay};

/// Decides which element a locator means.
pub trait Gate: Sync {
    /// The settings that its cases are recorded and decided under.
    fn settings(&self) -> Settings {
        Settings::default()
    }

    /// `scene` is the case's own.
    fn decide(&self, scene: &PreparedScene<'_>, case: &Case, page: &mut dyn PageReader) -> Answer;
}

/// Makes a gate from what some applications teach, so that it can be scored on one that taught it nothing.
pub trait Fit: Sync {
    /// What one application teaches.
    type Lesson: Send + Sync;

    /// Each application is studied once, however many fits it takes part in.
    fn study(&self, pack: &Pack) -> Self::Lesson;

    /// The gate that these lessons give.
    fn gate(&self, lessons: &[&Self::Lesson]) -> impl Gate;
}

/// The gate that users get, with these settings.
#[derive(Clone, Default)]
pub struct Product(pub Settings);

impl Gate for Product {
    fn settings(&self) -> Settings {
        self.0.clone()
    }

    fn decide(&self, scene: &PreparedScene<'_>, case: &Case, page: &mut dyn PageReader) -> Answer {
        let decision = chain::decide_in(scene, case, page);
        let proposed = decision.proposal.as_ref().filter(|_| decision.nodes.is_empty());
        Answer {
            suggestion: None,
            outcome: decision.outcome,
            rule: decision.rule,
            nodes: proposed.map_or(&decision.nodes, |it| &it.nodes).clone(),
            confidence: decision.confidence,
            reason: decision.reason.clone(),
            decision: Some(decision),
        }
    }
}

/// Fits the weights of the doubts.
pub struct Weights;

impl Weights {
    /// A weight that few applications speak of must stay near its start, or the next application gets wrong heals.
    const BALANCE: Balance = Balance { wrong_cost: 20.0, pull: 10.0 };

    /// The fit starts from no application's answers: each doubt alone stops a heal.
    fn start() -> Settings {
        let mut settings = Settings::default();
        settings.doubts.values_mut().for_each(|weight| *weight = 0.9);
        settings
    }

    /// The settings that these lessons give.
    pub fn settings(lessons: &[&Vec<Example>]) -> Settings {
        let (examples, mut settings) = (lessons.iter().copied().flatten().collect::<Vec<_>>(), Self::start());
        settings.doubts = fit(&examples, &settings, Self::BALANCE);
        settings
    }
}

impl Fit for Weights {
    type Lesson = Vec<Example>;

    fn study(&self, pack: &Pack) -> Self::Lesson {
        // With slight doubts the gate reads the screen and the scripts for every candidate that any fit could heal.
        let mut lenient = Self::start();
        lenient.doubts.values_mut().for_each(|weight| *weight = 0.25);
        lenient.strategies.ocr.weight = 0.0;
        let mut examples = Vec::new();
        for suite in &pack.suites {
            let mut seen: Vec<(&Locator, Example)> = Vec::new();
            let all = replay(pack, suite, &Product(lenient.clone()));
            for asked in &all {
                let decision = asked.answer.as_ref().and_then(|answer| answer.decision.as_ref());
                let example = decision.and_then(|it| Example::of(it, |nodes| asked.truth.accepts(nodes)));
                // A row that only asks for a proposal says nothing for a heal.
                let example = example.filter(|it| !it.is_right || suite.expect != "offered");
                let example = example.map(|it| (&asked.question.locator, it)).filter(|it| !seen.contains(it));
                seen.extend(example);
            }
            let shared = |(locator, example): &(&Locator, Example)| {
                let count = seen
                    .iter()
                    .filter(|(other, it)| other == locator && it.is_right == example.is_right)
                    .count();
                Example { share: (count as f32).sqrt().recip(), ..example.clone() }
            };
            examples.extend(seen.iter().map(shared));
        }
        examples
    }

    fn gate(&self, lessons: &[&Self::Lesson]) -> impl Gate {
        Product(Self::settings(lessons))
    }
}

/// Takes the visible element that shares the most words with the recorded one, if that share reaches a bar.
#[derive(Clone, Copy)]
pub struct Likest {
    /// With 0 it always takes one.
    pub bar: f32,
}

fn words_of<'a>(tag: &'a str, label: &'a str, values: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    [tag, label].into_iter().chain(values.map(String::as_str)).flat_map(words).collect()
}

impl Gate for Likest {
    fn decide(&self, _: &PreparedScene<'_>, case: &Case, _: &mut dyn PageReader) -> Answer {
        let tree = Tree::new(&case.scene);
        let recorded = case.baseline.variants.iter().map(|variant| &variant.element);
        let recorded: Vec<_> =
            recorded.map(|it| words_of(&it.tag, &it.label, it.attributes.values())).collect();
        let likeness = |node: usize| {
            let live = words_of(&tree.node(node).tag, &tree.text(node), tree.node(node).attributes.values());
            let share = |old: &BTreeSet<String>| {
                old.intersection(&live).count() as f32 / old.union(&live).count().max(1) as f32
            };
            (recorded.iter().map(share).fold(0.0, f32::max), node)
        };
        let visible = tree.elements().filter(|&node| !tree.node(node).is(States::HIDDEN));
        let best = visible.map(likeness).max_by(|one, other| one.0.total_cmp(&other.0));
        let is_taken = case.matched.is_none() && best.is_some_and(|(likeness, _)| likeness >= self.bar);
        Answer {
            outcome: if is_taken { Outcome::Healed } else { Outcome::Gone },
            rule: Rule::Likeness,
            nodes: best.iter().map(|&(_, node)| node).collect(),
            confidence: best.map_or(0.0, |(likeness, _)| likeness),
            reason: "it shares the most words with the recorded element".to_owned(),
            suggestion: None,
            decision: None,
        }
    }
}

/// Fits the bar of [`Likest`]: the one at which it heals the most more rightly than wrongly.
pub struct LikestBar;

impl Fit for LikestBar {
    /// The likeness of each element that would be taken, and whether it is right.
    type Lesson = Vec<(f32, bool)>;

    fn study(&self, pack: &Pack) -> Self::Lesson {
        let all = pack.suites.iter().flat_map(|suite| replay(pack, suite, &Likest { bar: 0.0 }));
        all.filter_map(|asked| Some((asked.answer.as_ref()?.confidence, asked.names_truth()))).collect()
    }

    fn gate(&self, lessons: &[&Self::Lesson]) -> impl Gate {
        let gain = |percent: &u8| {
            let taken = lessons
                .iter()
                .copied()
                .flatten()
                .filter(|(likeness, _)| *likeness >= f32::from(*percent) / 100.0);
            taken.map(|&(_, is_right)| if is_right { 1 } else { -1 }).sum::<i32>()
        };
        Likest { bar: f32::from((0..=100).max_by_key(gain).unwrap_or_default()) / 100.0 }
    }
}

/// The fit of a gate that learns nothing.
pub struct Fixed<G>(pub G);

impl<G: Gate + Clone> Fit for Fixed<G> {
    type Lesson = ();

    fn study(&self, _: &Pack) {}

    fn gate(&self, _: &[&()]) -> impl Gate {
        self.0.clone()
    }
}
