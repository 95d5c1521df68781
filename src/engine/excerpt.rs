//! A part of a page for a person to look at: its pixels where a screenshot has them, and a sketch of the rest.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::{Role, Scene, States};
use serde::{Deserialize, Serialize};

use crate::files::{self, Compression};

/// Of a picture whose PNG is larger than this, a JPEG is tried too.
const LARGEST_PNG: usize = 24_000;
const MOST_SKETCHED: usize = 1_500;
/// The mean width of a letter in a sketch.
const LETTER: f32 = 6.0;

/// Boxes are in the scene's units, whatever the screenshot's resolution. It holds only what was masked already.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub area: Rect,
    /// Each lies over the sketch, and over those before it.
    pub photos: Vec<Photo>,
    pub sketch: Vec<SketchedElement>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Photo {
    pub area: Rect,
    pub is_jpeg: bool,
    pub base64: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SketchedElement {
    pub area: Rect,
    pub text: String,
    pub is_control: bool,
}

impl Excerpt {
    /// This area of a scene, whose viewport `screen` shows.
    pub fn new(scene: &Scene, screen: Option<&Screenshot>, area: Rect, compression: Compression) -> Self {
        let photo = screen.and_then(|screen| {
            Photo::of(screen, area.intersection(scene.viewport)?, (0.0, 0.0), compression)
        });
        let is_missing = |rect: Rect| {
            rect.intersection(area)
                .is_some_and(|part| photo.as_ref().is_none_or(|it| !it.area.contains(part)))
        };
        // A label that follows an icon is the icon's tail.
        let with_tails = scene.nodes.iter().rev().filter(|node| !node.tail.trim().is_empty());
        let tails: HashMap<usize, &str> = with_tails.map(|node| (node.parent, node.tail.trim())).collect();
        let shown = scene
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| !node.is(States::HIDDEN) && is_missing(node.rect));
        let sketched = shown.map(|(index, node)| {
            let is_control = Role::of(node).is_control();
            let own = node.attribute("value").filter(|_| node.tag == "input").unwrap_or(node.text.trim());
            let caption = if own.is_empty() { tails.get(&index).copied().unwrap_or_default() } else { own };
            let room = if node.is(States::PRIVATE) { 0 } else { (node.rect.width / LETTER) as usize + 1 };
            SketchedElement { area: node.rect, text: caption.chars().take(room).collect(), is_control }
        });
        let sketch = sketched.filter(|it| it.is_control || !it.text.is_empty()).take(MOST_SKETCHED).collect();
        Self { area, photos: photo.into_iter().collect(), sketch }
    }
}

impl Photo {
    /// This area of a scene. `shift` takes the scene's boxes to their place in `screen`.
    pub fn of(
        screen: &Screenshot,
        area: Rect,
        (right, down): (f32, f32),
        compression: Compression,
    ) -> Option<Self> {
        let whole = Rect::new(0.0, 0.0, screen.image().width() as f32, screen.image().height() as f32);
        let part = area.shifted(right, down).intersection(whole.scaled(1.0 / screen.scale()))?;
        Self::encoded(&screen.crop(part)?, part.shifted(-right, -down), compression)
    }

    pub fn encoded(image: &image::RgbImage, area: Rect, compression: Compression) -> Option<Self> {
        let (png, mut jpeg) = (files::png(image, Compression::Fast), Vec::new());
        let is_jpeg = matches!(compression, Compression::Small)
            && png.len() > LARGEST_PNG
            && image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 80)).is_ok()
            && jpeg.len() < png.len();
        let base64 = BASE64_STANDARD.encode(if is_jpeg { jpeg } else { png });
        (!image.is_empty()).then_some(Self { area, is_jpeg, base64 })
    }
}

/// The boxes of those of these elements that are drawn.
pub(crate) fn boxes(scene: &Scene, nodes: &[usize]) -> Vec<Rect> {
    let drawn =
        nodes.iter().filter_map(|&node| scene.nodes.get(node)).filter(|node| !node.is(States::HIDDEN));
    drawn.map(|node| node.rect).filter(|rect| rect.area() > 0.0).collect()
}

/// Whether these are one element that is no field, and that a screenshot has blanked for some private text in it or beside it.
pub(crate) fn is_covered(scene: &Scene, nodes: &[usize]) -> bool {
    let [node] = *nodes else { return false };
    let parent = |&at: &usize| scene.nodes.get(at).map(|it| it.parent).filter(|&parent| parent < at);
    let mut lineage = std::iter::successors(Some(node), parent).filter_map(|at| scene.nodes.get(at));
    scene.nodes.get(node).is_some_and(|it| !Role::of(it).is_input())
        && lineage.any(|it| it.is(States::PRIVATE))
}

/// A box of this size around `focus`, moved to lie in `within` as far as that has room. A larger focus shows its start.
pub(crate) fn window(focus: Rect, (width, height): (f32, f32), within: Rect) -> Rect {
    let along = |start: f32, length: f32, size: f32, least: f32, most: f32| {
        (start + (length.min(size) - size) / 2.0).min(most - size).max(least).round()
    };
    let x = along(focus.x, focus.width, width, within.x, within.right());
    Rect::new(x, along(focus.y, focus.height, height, within.y, within.bottom()), width, height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_centred_as_far_as_the_screen_allows() {
        let screen = Rect::new(0.0, 0.0, 1000.0, 800.0);
        for (focus, corner) in [
            (Rect::new(480.0, 390.0, 40.0, 20.0), (300.0, 300.0)),
            (Rect::new(0.0, 0.0, 40.0, 20.0), (0.0, 0.0)),
            (Rect::new(960.0, 780.0, 40.0, 20.0), (600.0, 600.0)),
            (Rect::new(100.0, 100.0, 800.0, 600.0), (100.0, 100.0)),
        ] {
            assert_eq!(window(focus, (400.0, 200.0), screen), Rect::new(corner.0, corner.1, 400.0, 200.0));
        }
    }
}
