//! Does its icon show the same thing, however it is drawn?

use image::RgbImage;

use super::{Link, Question, Scores};
use crate::decision::{Descriptor, Sees, Strategy};
use crate::page::geometry::Rect;
use crate::page::picture::Picture;
use crate::vision::{Detector, ICON};

/// The most candidates that are looked at in one heal.
const MOST_CROPS: usize = 16;
/// A larger element is a picture or a region, and no icon.
const LARGEST: f32 = 96.0;
/// The tree says that an element is here, so the detector need be less sure than for a tap.
const CONFIDENCE: f32 = 0.3;

/// Compares the names of icons. It uses the built-in model alone, so that a decision replays anywhere.
pub(super) struct IconNames;

impl Link for IconNames {
    fn descriptor(&self) -> Descriptor {
        Descriptor {
            name: Strategy("detector"),
            sees: Sees::Icon,
            missing_feature: cfg!(not(feature = "detector")).then_some("detector"),
        }
    }

    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        let Some(picture) = question.picture() else { return Ok(Vec::new()) };
        let Some(old) = name_in(&picture.image, picture.element)? else { return Ok(Vec::new()) };
        let mut scores = Vec::new();
        for candidate in question.on_screen().into_iter().take(MOST_CROPS) {
            let rect = question.scene().nodes[candidate].rect;
            let region =
                Picture::region(question.scene(), candidate, &question.page.describer.describe(candidate));
            let screen = question.screen()?;
            let Some(now) = region.and_then(|region| screen.picture(rect, region)) else { continue };
            scores.extend(name_in(&now.image, now.element)?.map(|new| (candidate, f32::from(new == old))));
        }
        Ok(scores)
    }
}

/// The name of the one icon that an element shows.
fn name_in(image: &RgbImage, element: Rect) -> Result<Option<String>, String> {
    if element.width.max(element.height) > LARGEST {
        return Ok(None);
    }
    let seen = Detector::built_in().and_then(|detector| detector.detect(image, 1.0, CONFIDENCE));
    let mut icons = seen.map_err(|error| error.to_string())?;
    icons.retain(|icon| icon.class == ICON && element.holds(icon.rect.centre()));
    Ok(icons.pop().filter(|_| icons.is_empty()).and_then(|icon| icon.name))
}
