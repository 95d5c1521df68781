//! Deciding all the misses of one page, which share its scene and its screenshot.

use std::collections::HashMap;
use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::case::Case;
use locum_strategies::locator::Locator;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::Scene;
use locum_strategies::page_reader::PageReader;
use locum_strategies::settings::Settings;
use locum_strategies::suggest::{Purpose, Request, suggestions};

use super::recording::Recording;
use super::{Answer, Miss};
use crate::gates::Gate;
use crate::pack::Pack;

/// Answers what a decision asks of the page, as the browser would, with no limit of time.
struct PackedPage<'a> {
    pack: &'a Pack,
    page: usize,
    scene: &'a Scene,
    screen: Option<Arc<Screenshot>>,
}

impl PageReader for PackedPage<'_> {
    fn screen(&mut self) -> Option<Arc<Screenshot>> {
        let take = || Arc::new(Screenshot::new(self.pack.picture(self.page), self.scene));
        Some(Arc::clone(self.screen.get_or_insert_with(take)))
    }

    fn has_time(&mut self) -> bool {
        true
    }

    fn scripts_hold(&mut self, value: &str) -> Option<bool> {
        self.pack.scripts_hold(self.page, value)
    }
}

/// The answer to each miss, with its number. They are all in one element of one page.
pub(super) fn decide(
    pack: &Pack,
    recording: &Recording,
    settings: &Settings,
    gate: &dyn Gate,
    mut misses: Vec<(usize, Miss)>,
    is_of_test: impl Fn(usize) -> bool,
) -> Vec<(usize, Answer)> {
    let mut answers = Vec::new();
    while let Some(sight) = misses.first().map(|(_, miss)| miss.sight.clone()) {
        let scene = Arc::new(sight.scene(pack));
        let prepared = PreparedScene::new(&scene, settings);
        let mut page = PackedPage { pack, page: sight.page, scene: &scene, screen: None };
        let mut likest = HashMap::new();
        for (number, miss) in misses.extract_if(.., |(_, miss)| miss.sight == sight) {
            let views = recording.views.get(&miss.key.page);
            let likest_view =
                likest.entry(miss.key.page.clone()).or_insert_with(|| prepared.likest(views?)).clone();
            let case = Case { likest_view, ..case_of(&miss, recording, &scene) };
            let answer = gate.decide(&prepared, &case, &mut page);
            let suggestion = is_of_test(number).then(|| suggestion(&prepared, &case, &answer)).flatten();
            answers.push((number, Answer { suggestion, ..answer }));
        }
    }
    answers
}

fn suggestion(scene: &PreparedScene<'_>, case: &Case, answer: &Answer) -> Option<Locator> {
    let (variant, scoped) = (answer.decision.as_ref()?.variant, case.scene.root > 0);
    let purpose = if answer.outcome.is_refusal() { Purpose::Proposal } else { Purpose::Heal };
    let request = Request { case, variant, nodes: &answer.nodes, scoped, purpose };
    suggestions(&scene.describer, &request).into_iter().next().map(|best| best.locator)
}

fn case_of(miss: &Miss, recording: &Recording, scene: &Arc<Scene>) -> Case {
    let Miss { key, sight, plural, borrowed, worked_here, matched } = miss;
    let mut baseline = recording.baselines[key].clone();
    baseline.redact(&sight.secrets);
    Case {
        locator: key.locator.clone(),
        plural: *plural,
        baseline,
        borrowed: *borrowed,
        scene: Arc::clone(scene),
        matched: *matched,
        worked_here: *worked_here,
        likest_view: None,
        nominates: false,
    }
}
