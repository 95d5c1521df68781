//! Is the same picture still in the same place?

use image::RgbImage;

use super::{Link, Scores, Question};
use crate::model::geometry::Rect;
use crate::model::picture::{Ink, cut, distance, snapped};

/// How much a candidate's box must overlap the old one to be in the same place.
const SAME_PLACE: f32 = 0.8;
/// A smaller difference between two pixels is smoothing.
const TOLERANCE: u8 = 56;

/// Compares the old picture, margin and all, with what is there now.
pub(super) struct Pixel;

impl Link for Pixel {
    fn propose(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        let Some(picture) = question.picture() else { return Ok(Vec::new()) };
        let (scene, variant) = (question.scene, question.variant);
        let mut proposals = Vec::new();
        for candidate in question.on_screen() {
            if scene.place(candidate.node).iou(variant.place) < SAME_PLACE {
                continue;
            }
            let rect = snapped(scene.nodes[candidate.node].rect);
            let (width, height) = (picture.image.width() as f32, picture.image.height() as f32);
            let region = Rect::new(rect.x - picture.element.x, rect.y - picture.element.y, width, height);
            let Some(visible) = snapped(scene.viewport).intersection(region) else { continue };
            let screen = question.screen()?;
            let then = cut(&picture.image, visible.shifted(-region.x, -region.y));
            let Some((then, now)) = then.zip(screen.crop(visible)) else { continue };
            let mut score = agreement(&then, &now);
            // An icon is a small part of its picture, and all of its name.
            if variant.element.is_nameless() && !variant.element.role.is_input() {
                let faces = picture.face().zip(screen.crop(rect));
                score = score.min(faces.map_or(0.0, |(then, now)| Ink::of(&then).likeness(&Ink::of(&now))));
            }
            proposals.push((candidate.node, score));
        }
        Ok(proposals)
    }
}

/// The share of the drawn pixels that agree. Blank space counts for nothing, as it always agrees.
fn agreement(then: &RgbImage, now: &RgbImage) -> f32 {
    let (mut drawn, mut differing) = (0_u32, 0_u32);
    for (ours, theirs) in [(then, now), (now, then)] {
        for (x, y, &pixel) in ours.enumerate_pixels() {
            let near = |at: u32| at.saturating_sub(1)..=at + 1;
            let mut around =
                near(x).flat_map(|x| near(y).filter_map(move |y| theirs.get_pixel_checked(x, y)));
            let differs = !around.any(|&other| distance(pixel, other) <= TOLERANCE);
            let edge =
                ours.get_pixel_checked(x + 1, y).is_some_and(|&next| distance(pixel, next) > TOLERANCE / 2);
            drawn += u32::from(edge || differs);
            differing += u32::from(differs);
        }
    }
    (1.0 - 2.0 * differing as f32 / drawn.max(1) as f32).max(0.0)
}
