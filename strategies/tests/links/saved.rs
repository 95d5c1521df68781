//! Cases made of the scenes that Chromium saved in `fixtures/scenes`.

use std::path::Path;
use std::sync::Arc;

use locum_strategies::model::baseline::Baseline;
use locum_strategies::model::case::Case;
use locum_strategies::chain::SavedScreenshot;
use locum_strategies::model::decision::Strategy;
use locum_strategies::model::locator::Locator;
use locum_strategies::model::picture::Screenshot;
use locum_strategies::record;
use locum_strategies::model::scene::Scene;
use locum_strategies::model::settings::Settings;
use serde::Deserialize;

fn load(name: &str) -> (Scene, Vec<usize>, Screenshot) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/scenes").join(name);
    let json = std::fs::read(path.with_extension("json")).expect("the scene is saved");
    let saved: serde_json::Value = serde_json::from_slice(&json).expect("the scene is JSON");
    let scene = Scene::deserialize(&saved["whole"]["scene"]).expect("the scene is whole");
    let nodes = Vec::deserialize(&saved["whole"]["nodes"]).expect("the target is named");
    let image = image::open(path.with_extension("png")).expect("the screenshot is saved");
    let screen = Screenshot::new(image.into_rgb8(), &scene);
    (scene, nodes, screen)
}

/// What was recorded on one page and is sought on another, its screenshot, and the right answer.
pub fn case(before: &str, after: &str) -> (Case, SavedScreenshot, Vec<usize>) {
    let ((old, found, picture), (new, truth, screen)) = (load(before), load(after));
    let variants = record::variant(&old, &found, Some(&picture), &Settings::default()).into_iter().collect();
    let case = Case {
        locator: Locator::css("#lost"),
        plural: false,
        baseline: Baseline { variants, ..Baseline::default() },
        borrowed: false,
        neighbours: Vec::new(),
        scene: Arc::new(new),
        matched: None,
    };
    (case, SavedScreenshot { screen: Some(Arc::new(screen)), turns: None }, truth)
}

/// The default settings, with these links turned off.
pub fn without(links: impl IntoIterator<Item = Strategy>) -> Settings {
    let mut settings = Settings::default();
    for link in links {
        *match link {
            Strategy::Pixel => &mut settings.strategies.pixel.weight,
            Strategy::Template => &mut settings.strategies.template.weight,
            Strategy::Ocr => &mut settings.strategies.ocr.weight,
            Strategy::Lcs => &mut settings.strategies.lcs.weight,
        } = 0.0;
    }
    settings
}
