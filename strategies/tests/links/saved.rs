//! Cases made of the scenes that Chromium saved in `fixtures/scenes`.

use std::path::Path;
use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::baseline::Baseline;
use locum_strategies::case::Case;
use locum_strategies::decision::Strategy;
use locum_strategies::locator::Locator;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::Scene;
use locum_strategies::page_reader::SavedPage;
use locum_strategies::record::{self, Found};
use locum_strategies::settings::Settings;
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
pub fn case(before: &str, after: &str) -> (Case, SavedPage, Vec<usize>) {
    let ((old, found, picture), (new, truth, screen)) = (load(before), load(after));
    let (locator, settings) = (Locator::css("#lost"), Settings::default());
    let hit = Found { locator: &locator, nodes: &found, screen: Some(&picture), earlier: None };
    let variants =
        record::variant(&PreparedScene::new(&old, &settings), hit).map(|it| it.variant).into_iter().collect();
    let case =
        Case::new(locator, Baseline { variants, operated: true, ..Baseline::default() }, Arc::new(new));
    (case, SavedPage { screen: Some(Arc::new(screen)), ..SavedPage::default() }, truth)
}

/// The default settings, with every other link turned off.
pub fn only(link: Strategy) -> Settings {
    let mut settings = serde_json::to_value(Settings::default()).expect("settings are JSON");
    for other in locum_strategies::chain::links().filter(|other| other.name != link) {
        settings["strategies"][other.name.0]["weight"] = 0.0.into();
    }
    Settings::deserialize(settings).expect("only weights changed")
}
