//! Where is its label, or the caption that it stood beside?

use image::RgbImage;

use super::{Link, Question, Scores};
use crate::decision::{Descriptor, Sees, Strategy};
use crate::page::geometry::Rect;
use crate::page::picture::{Picture, cut};
use crate::vision::{read_crop, reads_as};

/// The most crops read in one heal, where the tree's text has shortlisted them, and where it has none.
const MOST_CROPS: (usize, usize) = (3, 16);
/// A longer label wraps or is cut short on the screen.
const LONGEST_LABEL: usize = 60;
/// What Tesseract reads with less confidence than this, it has read into an icon.
const SURE: f32 = 0.7;

/// Reads small crops with Tesseract, never the whole screen.
pub(super) struct Ocr;

impl Link for Ocr {
    fn descriptor(&self) -> Descriptor {
        Descriptor {
            name: Strategy("ocr"),
            sees: Sees::Text,
            missing_feature: cfg!(not(feature = "tesseract")).then_some("tesseract"),
        }
    }

    fn score(&self, question: &mut Question<'_>) -> Result<Scores, String> {
        let element = &question.variant.element;
        let mut candidates = question.on_screen();
        let anchor = if element.is_nameless() {
            candidates.truncate(MOST_CROPS.1);
            match question.picture().filter(|_| !candidates.is_empty()) {
                Some(picture) => painted_anchor(picture, question)?,
                None => None,
            }
        } else {
            // A field's label is outside its box, where the tree has already found it.
            let readable = !element.role.is_input() && element.label.len() <= LONGEST_LABEL;
            candidates.retain(|candidate| {
                readable && reads_as(&question.page.tree().name(*candidate).label, &element.label)
            });
            candidates.truncate(MOST_CROPS.0);
            (!element.label.is_empty()).then(|| (element.label.clone(), Side::Inside))
        };
        let Some((wanted, side)) = anchor else { return Ok(Vec::new()) };
        let mut scores = Vec::new();
        for candidate in candidates {
            let area = side.of(question.scene().nodes[candidate].rect);
            let Some(crop) = question.screen()?.sharp(area) else { continue };
            let (seen, _) = read(&crop, question)?;
            // The tree vouches for a label, so an icon beside it may read as anything.
            let found = reads_as(&seen, &wanted) || (!element.is_nameless() && holds(&seen, &wanted));
            scores.push((candidate, f32::from(found)));
        }
        Ok(scores)
    }
}

/// Where the words that name an element stand.
#[derive(Clone, Copy)]
enum Side {
    Inside,
    Left,
    Above,
}

impl Side {
    fn of(self, element: Rect) -> Rect {
        let (left, up) = Picture::CAPTION_ROOM;
        match self {
            Self::Inside => element,
            Self::Left => Rect::new(element.x - left, element.y, left - 1.0, element.height),
            Self::Above => Rect::new(element.x - 4.0, element.y - up, element.width + 4.0, up - 1.0),
        }
    }
}

/// The words that were painted on an element with no name in the tree, or beside such a field.
fn painted_anchor(picture: &Picture, question: &Question<'_>) -> Result<Option<(String, Side)>, String> {
    let sides: &[Side] =
        if question.variant.element.role.is_input() { &[Side::Left, Side::Above] } else { &[Side::Inside] };
    for &side in sides {
        let Some(crop) = cut(&picture.image, side.of(picture.element)) else { continue };
        let (text, confidence) = read(&crop, question)?;
        if confidence >= SURE && text.chars().filter(|letter| letter.is_alphanumeric()).count() >= 2 {
            return Ok(Some((text, side)));
        }
    }
    Ok(None)
}

/// The text in a crop, and the mean confidence of its words.
fn read(crop: &RgbImage, question: &Question<'_>) -> Result<(String, f32), String> {
    let words =
        read_crop(crop, &question.settings.strategies.ocr.languages).map_err(|error| error.to_string())?;
    let confidence = words.iter().map(|word| word.confidence).sum::<f32>() / words.len().max(1) as f32;
    Ok((words.into_iter().map(|word| word.text).collect::<Vec<_>>().join(" "), confidence))
}

fn holds(seen: &str, wanted: &str) -> bool {
    let words: Vec<&str> = seen.split(' ').collect();
    words.windows(wanted.split(' ').count()).any(|window| reads_as(&window.join(" "), wanted))
}
