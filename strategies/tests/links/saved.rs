//! Cases made of the scenes that Chromium saved in `fixtures/scenes`.

use std::path::Path;
use std::sync::Arc;

use locum_strategies::baseline::Baseline;
use locum_strategies::case::Case;
use locum_strategies::chain::SavedSight;
use locum_strategies::decision::Strategy;
use locum_strategies::locator::Locator;
use locum_strategies::picture::Screen;
use locum_strategies::record;
use locum_strategies::scene::Scene;
use locum_strategies::settings::Settings;
use serde::Deserialize;

fn load(name: &str) -> (Scene, Vec<usize>, Screen) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/scenes").join(name);
    let json = std::fs::read(path.with_extension("json")).expect("the scene is saved");
    let saved: serde_json::Value = serde_json::from_slice(&json).expect("the scene is JSON");
    let scene = Scene::deserialize(&saved["whole"]["scene"]).expect("the scene is whole");
    let nodes = Vec::deserialize(&saved["whole"]["nodes"]).expect("the target is named");
    let image = image::open(path.with_extension("png")).expect("the screenshot is saved");
    let screen = Screen::new(image.into_rgb8(), &scene);
    (scene, nodes, screen)
}

/// What was recorded on one page and is sought on another, its screenshot, and the right answer.
pub fn case(before: &str, after: &str) -> (Case, SavedSight, Vec<usize>) {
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
    (case, SavedSight { screen: Some(Arc::new(screen)), turns: None }, truth)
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
