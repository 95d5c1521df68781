//! The links of the chain. Each only proposes: the gate decides.

mod lcs;
#[cfg(feature = "tesseract")]
mod ocr;
mod pixel;
#[cfg(feature = "opencv")]
mod template;

use std::sync::Arc;

use crate::model::baseline::Variant;
use crate::chain::ScreenshotSource;
use crate::model::decision::Strategy;
use crate::evidence::likeness::Lookalike;
use crate::model::picture::{Picture, Screenshot};
use crate::model::scene::Scene;
use crate::model::settings::Settings;

/// The most candidates that a link looks at on the screen.
const MOST_LOOKED_AT: usize = 64;

/// A score from 0 to 1 for each candidate that a link looked at, by its index in the scene.
pub(crate) type Scores = Vec<(usize, f32)>;

/// One way to find an element again.
pub(crate) trait Link {
    /// Scores the candidates that it can judge, or says why it could not run.
    fn propose(&self, question: &mut Question<'_>) -> Result<Scores, String>;
}

/// What a link is given.
pub(crate) struct Question<'a> {
    pub variant: &'a Variant,
    pub scene: &'a Scene,
    /// Those that the gate has not ruled out, the most alike first.
    pub candidates: &'a [&'a Lookalike],
    pub settings: &'a Settings,
    pub screenshots: &'a mut dyn ScreenshotSource,
}

impl<'a> Question<'a> {
    /// The screenshot. The first link to ask pays for it.
    fn screen(&mut self) -> Result<Arc<Screenshot>, String> {
        self.screenshots.screen().ok_or_else(|| "no screenshot could be taken".to_owned())
    }

    fn picture(&self) -> Option<&'a Picture> {
        self.variant.picture.as_ref().filter(|picture| !picture.image.is_empty())
    }

    fn on_screen(&self) -> Vec<&'a Lookalike> {
        let shown = self.candidates.iter().filter(|candidate| self.scene.shows(candidate.node));
        shown.take(MOST_LOOKED_AT).copied().collect()
    }
}

/// The link that a strategy names, if this build has it.
pub(crate) fn link(strategy: Strategy) -> Option<&'static dyn Link> {
    match strategy {
        Strategy::Pixel => Some(&pixel::Pixel),
        #[cfg(feature = "opencv")]
        Strategy::Template => Some(&template::Template),
        #[cfg(feature = "tesseract")]
        Strategy::Ocr => Some(&ocr::Ocr),
        Strategy::Lcs => Some(&lcs::Lcs),
        #[cfg(not(all(feature = "opencv", feature = "tesseract")))]
        _ => None,
    }
}
