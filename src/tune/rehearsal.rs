//! A case that is to be decided many times, under different weights.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use locum_strategies::case::Case;
use locum_strategies::chain::{self, Look, SavedSight, Sight};
use locum_strategies::decision::Decision;
use locum_strategies::picture::Screen;
use locum_strategies::scene::Scene;
use locum_strategies::settings::Settings;

use crate::files;

/// What each link saw on the screen. No [knob](super::knob::Knob) changes that.
type Seen = HashMap<Look, Vec<(usize, f32)>>;

/// A case whose screenshot is looked at once for each question, however often it is decided.
pub(super) struct Rehearsal {
    case: Case,
    /// The screenshot as PNG, which takes a twentieth of the memory.
    screenshot: Option<Arc<[u8]>>,
    turns: Option<usize>,
    seen: Mutex<Seen>,
}

impl Rehearsal {
    pub fn new(case: Case, sight: &SavedSight) -> Self {
        let screenshot = sight.screen.as_ref().map(|screen| files::png(screen.image(), false).into());
        Self { case, screenshot, turns: sight.turns, seen: Mutex::default() }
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
            turns: self.turns,
            seen: Mutex::default(),
        }
    }

    pub fn decide(&self, settings: &Settings) -> Decision {
        let mut sight =
            Remembering { rehearsal: self, sight: SavedSight { screen: None, turns: self.turns } };
        chain::decide(&self.case, settings, &mut sight)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Remembering<'a> {
    rehearsal: &'a Rehearsal,
    sight: SavedSight,
}

impl Sight for Remembering<'_> {
    fn screen(&mut self) -> Option<Arc<Screen>> {
        if self.sight.screen.is_none() {
            let image = files::decode(self.rehearsal.screenshot.as_ref()?).ok()?;
            self.sight.screen = Some(Arc::new(Screen::new(image, &self.rehearsal.case.scene)));
        }
        self.sight.screen()
    }

    fn has_time(&mut self) -> bool {
        self.sight.has_time()
    }

    fn recall(&mut self, look: &Look) -> Option<Vec<(usize, f32)>> {
        self.rehearsal.seen().get(look).cloned()
    }

    fn remember(&mut self, look: Look, proposals: &[(usize, f32)]) {
        self.rehearsal.seen().insert(look, proposals.to_vec());
    }
}
