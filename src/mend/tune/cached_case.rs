//! A case that is to be decided many times, under different weights.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use locum_strategies::case::Case;
use locum_strategies::chain;
use locum_strategies::decision::Decision;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::Scene;
use locum_strategies::page_reader::{LinkQuery, PageReader, SavedPage};
use locum_strategies::settings::Settings;

use crate::files;

/// What each link saw on the screen. No [tunable setting](super::tunable::TunableSetting) changes that.
type Scores = HashMap<LinkQuery, Vec<(usize, f32)>>;

/// A case whose screenshot is looked at once for each question, however often it is decided.
pub(super) struct CachedCase {
    case: Case,
    /// The screenshot as PNG, which takes a twentieth of the memory.
    screenshot: Option<Arc<[u8]>>,
    /// All else that the page answered.
    answers: SavedPage,
    seen: Mutex<Scores>,
}

impl CachedCase {
    pub fn new(case: Case, screenshots: &SavedPage) -> Self {
        let screenshot = screenshots
            .screen
            .as_ref()
            .map(|screen| files::png(screen.image(), files::Compression::Fast).into());
        Self {
            case,
            screenshot,
            answers: SavedPage { screen: None, ..screenshots.clone() },
            seen: Mutex::default(),
        }
    }

    /// The same case, had these elements been removed from the tree and from the screen.
    pub fn without(&self, nodes: &[usize]) -> Self {
        let mut last_first = nodes.to_vec();
        last_first.sort_by(|one, other| other.cmp(one));
        let mut scene = Scene::clone(&self.case.scene);
        scene.private.extend(nodes.iter().filter_map(|&node| Some(self.case.scene.nodes.get(node)?.rect)));
        let scene = last_first.into_iter().fold(scene, |scene, node| scene.without(node));
        Self {
            case: Case { scene: Arc::new(scene), ..self.case.clone() },
            screenshot: self.screenshot.clone(),
            answers: self.answers.clone(),
            seen: Mutex::default(),
        }
    }

    pub fn decide(&self, settings: &Settings) -> Decision {
        let mut screenshots = CachingSource { cached: self, screenshots: self.answers.clone() };
        chain::decide(&self.case, settings, &mut screenshots)
    }

    fn seen(&self) -> MutexGuard<'_, Scores> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct CachingSource<'a> {
    cached: &'a CachedCase,
    screenshots: SavedPage,
}

impl PageReader for CachingSource<'_> {
    fn screen(&mut self) -> Option<Arc<Screenshot>> {
        if self.screenshots.screen.is_none() {
            let image = files::decode(self.cached.screenshot.as_ref()?).ok()?;
            self.screenshots.screen = Some(Arc::new(Screenshot::new(image, &self.cached.case.scene)));
        }
        self.screenshots.screen()
    }

    fn has_time(&mut self) -> bool {
        self.screenshots.has_time()
    }

    fn scripts_hold(&mut self, value: &str) -> Option<bool> {
        self.screenshots.scripts_hold(value)
    }

    fn recall(&mut self, query: &LinkQuery) -> Option<Vec<(usize, f32)>> {
        self.cached.seen().get(query).cloned()
    }

    fn remember(&mut self, query: LinkQuery, scores: &[(usize, f32)]) {
        self.cached.seen().insert(query, scores.to_vec());
    }
}
