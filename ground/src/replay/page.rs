//! Deciding all the misses of one page, which share its scene and its screenshot.

use std::collections::HashMap;
use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::case::Case;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::Scene;
use locum_strategies::page_reader::PageReader;
use locum_strategies::settings::Settings;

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
            let answer =
                gate.decide(&prepared, &Case { likest_view, ..case_of(&miss, recording, &scene) }, &mut page);
            answers.push((number, answer));
        }
    }
    answers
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
    }
}
