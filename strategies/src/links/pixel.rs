//! Is the same picture still in the same place?

use image::buffer::ConvertBuffer;

use super::{Link, Question, Scores};
use crate::decision::{Descriptor, Sees, Strategy};
use crate::page::geometry::Rect;
use crate::page::picture::{cut, snapped};
use crate::vision::compare::{Ink, Pattern};

/// How much a candidate's box must overlap the old one to be in the same place.
const SAME_PLACE: f32 = 0.8;

/// Compares the old picture, margin and all, with what is there now.
pub(super) struct Pixel;

impl Link for Pixel {
    fn descriptor(&self) -> Descriptor {
        Descriptor { name: Strategy("pixel"), sees: Sees::Place, missing_feature: None }
    }

    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        let Some(picture) = question.picture() else { return Ok(Vec::new()) };
        let (scene, variant) = (question.scene(), question.variant);
        let mut scores = Vec::new();
        for candidate in question.on_screen() {
            if scene.place(candidate).iou(variant.place) < SAME_PLACE {
                continue;
            }
            let rect = snapped(scene.nodes[candidate].rect);
            let (width, height) = (picture.image.width() as f32, picture.image.height() as f32);
            let region = Rect::new(rect.x - picture.element.x, rect.y - picture.element.y, width, height);
            let Some(visible) = snapped(scene.viewport).intersection(region) else { continue };
            let screen = question.screen()?;
            let then = cut(&picture.image, visible.shifted(-region.x, -region.y));
            let Some((then, now)) = then.zip(screen.crop(visible)) else { continue };
            let whole = Rect::new(0.0, 0.0, now.width() as f32, now.height() as f32);
            let mut score = Pattern::new(&then.convert(), 1.0).likeness_at(&now, whole);
            // An icon is a small part of its picture, and all of its name.
            if variant.element.is_nameless() && !variant.element.role.is_input() {
                let faces = picture.face().zip(screen.crop(rect));
                score = score.min(faces.map_or(0.0, |(then, now)| Ink::of(&then).likeness(&Ink::of(&now))));
            }
            scores.push((candidate, score));
        }
        Ok(scores)
    }
}
