//! The links of the chain. Each only scores the candidates: the gate decides.

mod detector;
mod lcs;
mod ocr;
mod pixel;
mod template;

use std::sync::{Arc, LazyLock};

use crate::align::PreparedScene;
use crate::baseline::Variant;
use crate::decision::Descriptor;
use crate::page::picture::{Picture, Screenshot};
use crate::page::scene::Scene;
use crate::page_reader::PageReader;
use crate::settings::Settings;

/// Every link, cheapest first. Each is made once, and so can keep what is dear to load.
pub(crate) static CHAIN: LazyLock<Vec<Box<dyn Link>>> = LazyLock::new(|| {
    vec![
        // One line for each link.
        Box::new(pixel::Pixel),
        Box::new(template::Template),
        Box::new(ocr::Ocr),
        Box::new(lcs::Lcs),
        Box::new(detector::IconNames),
    ]
});

/// A score from 0 to 1 for each candidate that a link looked at, by its index in the scene.
pub(crate) type Scores = Vec<(usize, f32)>;

/// One way to find an element again.
pub(crate) trait Link: Send + Sync {
    fn descriptor(&self) -> Descriptor;

    /// Scores the candidates that it can judge, or says why it could not run.
    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String>;
}

/// What a link is given.
pub(crate) struct Question<'a> {
    pub variant: &'a Variant,
    pub page: &'a PreparedScene<'a>,
    /// Those that the gate has not ruled out, each with its likeness in the tree, the likest first.
    pub candidates: &'a [(usize, f32)],
    pub settings: &'a Settings,
    pub screenshots: &'a mut dyn PageReader,
}

impl<'a> Question<'a> {
    /// The screenshot. The first link to ask pays for it.
    fn screen(&mut self) -> Result<Arc<Screenshot>, String> {
        self.screenshots.screen().ok_or_else(|| "no screenshot could be taken".to_owned())
    }

    fn picture(&self) -> Option<&'a Picture> {
        self.variant.picture.as_ref().filter(|picture| !picture.image.is_empty())
    }

    fn scene(&self) -> &'a Scene {
        self.page.tree().scene
    }

    fn on_screen(&self) -> Vec<usize> {
        self.candidates.iter().map(|&(node, _)| node).filter(|&node| self.scene().shows(node)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::CHAIN;
    use crate::settings::Strategies;

    #[test]
    fn each_link_has_its_table_of_defaults_and_each_table_its_link() {
        let registered: BTreeSet<_> = CHAIN.iter().map(|link| link.descriptor().name.0).collect();
        assert_eq!(registered, Strategies::names().collect());
        assert_eq!(registered.len(), CHAIN.len(), "two links have one name");
    }
}
