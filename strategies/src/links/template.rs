//! Is that picture somewhere else?

use image::GrayImage;
use image::imageops::{self, FilterType};

use super::{Link, Question, Scores};
use crate::decision::{Descriptor, Sees, Strategy};
use crate::page::geometry::Rect;
use crate::page::picture::Screenshot;
use crate::vision::compare::Ink;
use crate::vision::match_template;

/// A weaker peak is not worth a closer look.
const FAINTEST_PEAK: f32 = 0.3;
/// A smaller difference in scale is rounding.
const SAME_SCALE: f32 = 0.08;
/// How far around a candidate its picture is sought.
const SLACK: f32 = 3.0;

/// Seeks the old picture at each candidate, rather than over the whole screen.
pub(super) struct Template;

impl Link for Template {
    fn descriptor(&self) -> Descriptor {
        Descriptor {
            name: Strategy("template"),
            sees: Sees::Picture,
            missing_feature: cfg!(not(feature = "opencv")).then_some("opencv"),
        }
    }

    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        // A field's picture is blank, so it would match any field of its size.
        let picture = question.picture().filter(|_| !question.variant.element.role.is_input());
        let Some(face) = picture.and_then(|picture| picture.face()) else { return Ok(Vec::new()) };
        let old = Ink::of(&face);
        let mut scores = Vec::new();
        for candidate in question.on_screen() {
            let (screen, rect) = (question.screen()?, question.scene().nodes[candidate].rect);
            let Some(new) = screen.crop(rect).map(|face| Ink::of(&face)) else { continue };
            // Correlation forgives one changed stroke, and the comparison of drawings does not.
            let mut score = old.likeness(&new);
            if let Some(drawing) = old.drawing.as_ref().filter(|_| score > FAINTEST_PEAK) {
                score = score.min(best_peak(drawing, &new, &screen, rect)?);
            }
            scores.push((candidate, score));
        }
        Ok(scores)
    }
}

/// The correlation of the best match whose middle lies inside `rect`.
fn best_peak(drawing: &GrayImage, ink: &Ink, screen: &Screenshot, rect: Rect) -> Result<f32, String> {
    // A zoomed page, or a larger icon, shows the same drawing at another scale.
    let longest = |image: &GrayImage| image.width().max(image.height()) as f32;
    let scale = ink.drawing.as_ref().map_or(1.0, |now| longest(now) / longest(drawing));
    let side = |length: u32| ((length as f32 * scale).round() as u32).max(1);
    let drawing = &match (scale - 1.0).abs() > SAME_SCALE {
        true => {
            imageops::resize(drawing, side(drawing.width()), side(drawing.height()), FilterType::Triangle)
        }
        false => drawing.clone(),
    };
    // A solid bar has no variance, and so no correlation, without some paper around it.
    let mut needle = GrayImage::new(drawing.width() + 2, drawing.height() + 2);
    imageops::replace(&mut needle, drawing, 1, 1);
    let Some(around) = screen.crop(rect.grown(SLACK)) else { return Ok(0.0) };
    if around.width() < needle.width() || around.height() < needle.height() {
        return Ok(0.0);
    }
    let peaks =
        match_template(&ink.map_of(&around), &needle, FAINTEST_PEAK).map_err(|error| error.to_string())?;
    let inside = Rect::new(SLACK, SLACK, rect.width, rect.height);
    let centred = |peak: &Rect| inside.holds(peak.centre());
    Ok(peaks.iter().filter(|(peak, _)| centred(peak)).map(|&(_, score)| score).fold(0.0, f32::max))
}
