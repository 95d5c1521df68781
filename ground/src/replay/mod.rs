//! Playing a suite as the engine would: record on the old release, and then ask a gate about each miss.

mod browser;
mod page;
mod recording;

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::decision::{Decision, Outcome, Rule};
use locum_strategies::key::Key;
use locum_strategies::locator::Locator;

use self::browser::{Browser, Sight};
use self::recording::Recording;
use crate::gates::Gate;
use crate::pack::Pack;
use crate::suite::{Action, Damage, Find, Question, Step, Suite, Truth};

/// Why a locator was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    /// A test asked for it, on the new release.
    Test,
    /// The working application was in a state that lacks its element.
    OtherState,
    /// The page was broken on purpose.
    Damaged(Damage),
}

/// What a gate made of one question. Elements are named by their index in the page's scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// What became of the locator.
    pub outcome: Outcome,
    /// The rule that decided.
    pub rule: Rule,
    /// The elements that it chose, or else those that it proposed first.
    pub nodes: Vec<usize>,
    /// How sure it was of them.
    pub confidence: f32,
    /// Why, in words.
    pub reason: String,
    /// For a test's own find, the locator that is suggested for those elements.
    pub suggestion: Option<Locator>,
    /// The whole decision, where locum's own gate made it.
    pub decision: Option<Decision>,
}

/// One question, with its answer and its truth.
#[derive(Debug)]
pub struct Asked<'a> {
    /// What the find asks for.
    pub question: &'a Question,
    /// Why it was asked.
    pub occasion: Occasion,
    /// Whether that was on the new release.
    pub is_new: bool,
    /// The index of the page in the pack.
    pub page: usize,
    /// What it should get.
    pub truth: Truth,
    /// There is none where the engine would not ask the gate, as for a locator with no baseline on the page.
    pub answer: Option<Answer>,
}

impl Asked<'_> {
    /// Whether the test would have been given an element.
    pub fn is_healed(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.outcome == Outcome::Healed)
    }

    /// Whether the answer names the true element, in a heal or otherwise.
    pub fn names_truth(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| self.truth.accepts(&answer.nodes))
    }
}

/// All that the engine knows of a find when it turns to the gate.
struct Miss {
    key: Key,
    sight: Sight,
    plural: bool,
    borrowed: bool,
    worked_here: bool,
    /// The element that the locator still matches, though it is not the true one.
    matched: Option<usize>,
}

/// Asks a gate each question of a suite: its tests' misses on the new release, and the probes of both.
pub fn replay<'a>(pack: &Pack, suite: &'a Suite, gate: &dyn Gate) -> Vec<Asked<'a>> {
    let settings = &gate.settings();
    let recording = Recording::of(pack, suite, settings);
    let mut all = Vec::new();
    let mut misses: BTreeMap<(usize, usize), Vec<(usize, Miss)>> = BTreeMap::new();
    let mut ask = |asked: Asked<'a>, miss: Option<Miss>| {
        if let Some(miss) = miss {
            misses.entry((miss.sight.page, miss.sight.root)).or_default().push((all.len(), miss));
        }
        all.push(asked);
    };

    let mut browser = Browser::new(pack, settings);
    for step in &suite.new.steps {
        browser.follow(step, suite);
        let Action::Find(Find { asked, page, root: Some(root), matched, answers }) = &step.action else {
            continue;
        };
        let is_right = if matched.is_empty() { !answers.is_there() } else { answers.accepts(matched) };
        // A locator with no truth is not judged while it matches.
        if !matched.is_empty() && (is_right || !answers.is_there()) {
            continue;
        }
        let question = &suite.questions[*asked];
        let miss = recording.miss(&browser, question, (*page, *root), matched);
        let (occasion, truth) = (Occasion::Test, answers.clone());
        ask(Asked { question, occasion, is_new: true, page: *page, truth, answer: None }, miss);
    }

    // A browser in which the locator has never matched has the least reason to doubt a heal.
    let browser = Browser::new(pack, settings);
    for (is_new, release) in [(false, &suite.old), (true, &suite.new)] {
        // Nothing has proved the truth of a locator that no test reached on this release.
        let reached =
            |step: &Step| if let Action::Find(find) = &step.action { Some(find.asked) } else { None };
        let reached: BTreeSet<usize> = release.steps.iter().filter_map(reached).collect();
        for probe in &release.probes {
            for &(asked, root) in probe.lacking.iter().filter(|(asked, _)| reached.contains(asked)) {
                let (question, page) = (&suite.questions[asked], probe.page);
                let Some(miss) = recording.miss(&browser, question, (page, root), &[]) else { continue };
                let occasion = probe.damage.map_or(Occasion::OtherState, Occasion::Damaged);
                ask(
                    Asked { question, occasion, is_new, page, truth: Truth::default(), answer: None },
                    Some(miss),
                );
            }
        }
    }

    let is_of_test: Vec<bool> = all.iter().map(|asked| asked.occasion == Occasion::Test).collect();
    let decide = |(_, misses)| page::decide(pack, &recording, settings, gate, misses, |at| is_of_test[at]);
    for (index, answer) in misses.into_iter().flat_map(decide) {
        all[index].answer = Some(answer);
    }
    all
}
