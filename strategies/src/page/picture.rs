//! Screenshots, and the pictures of elements that are cut from them.

use std::sync::Arc;

use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::page::description::ElementDescription;
use crate::page::geometry::Rect;
use crate::page::scene::{Scene, States};

const BLANK: Rgb<u8> = Rgb([200, 200, 200]);
/// The margin of a picture.
pub(crate) const MARGIN: f32 = 6.0;
/// A larger element is a region of the page, which its looks do not identify.
const LARGEST: (f32, f32) = (800.0, 240.0);

/// How an element looked, at one pixel for each unit of its box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Picture {
    /// Tells its file from those of the baseline's other pictures. Format 1 has none.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The element's box in the image. The rest is its surroundings.
    pub element: Rect,
    /// How much its most similar twin looked like it, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub lookalike: f32,
    /// The image. It is stored as a PNG of its own, and is empty where that was lost.
    #[serde(skip)]
    pub image: Arc<RgbImage>,
}

impl Picture {
    /// The room for a caption to the left of a field that has no label, and above it.
    pub(crate) const CAPTION_ROOM: (f32, f32) = (240.0, 32.0);

    /// The part of the screen that an element's picture would show, if it can have one.
    pub fn region(scene: &Scene, node: usize, description: &ElementDescription) -> Option<Rect> {
        let rect = scene.nodes.get(node)?.rect;
        if !scene.shows(node) || rect.width > LARGEST.0 || rect.height > LARGEST.1 {
            return None;
        }
        let mut region = rect.grown(MARGIN);
        if description.is_nameless() && description.role.is_input() && !description.in_record {
            region = region.union(rect.shifted(-Self::CAPTION_ROOM.0, -Self::CAPTION_ROOM.1));
        }
        region.intersection(scene.viewport)
    }

    /// The same with these parts of the screen blank. `region` is the part that it shows.
    pub(crate) fn blanked(mut self, parts: impl Iterator<Item = Rect>, region: Rect) -> Self {
        let corner = snapped(region);
        parts.for_each(|part| blank(Arc::make_mut(&mut self.image), part.shifted(-corner.x, -corner.y)));
        self
    }

    /// The element alone.
    pub(crate) fn face(&self) -> Option<RgbImage> {
        cut(&self.image, self.element)
    }
}

/// A screenshot in which everything private is blank.
#[derive(Clone, Debug)]
pub struct Screenshot {
    image: RgbImage,
    /// Pixels for each unit of the scene's boxes.
    scale: f32,
}

impl Screenshot {
    /// Takes a screenshot of `scene`. It blanks what is private, and what is outside the viewport.
    pub fn new(image: RgbImage, scene: &Scene) -> Self {
        let scale = image.width() as f32 / scene.screen_width.max(1.0);
        Self::blanked(image, scale, scene, (0.0, 0.0), Some(scene.viewport))
    }

    /// Takes a picture of the whole page of `scene`, from its top. It blanks what is private, and what is outside `part`.
    pub fn of_whole_page(image: RgbImage, scale: f32, scene: &Scene, part: Option<Rect>) -> Self {
        Self::blanked(image, scale, scene, scene.scroll, part)
    }

    fn blanked(image: RgbImage, scale: f32, scene: &Scene, shift: (f32, f32), part: Option<Rect>) -> Self {
        let whole =
            Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32).scaled(1.0 / scale.max(0.01));
        let outside = part.into_iter().flat_map(|part| whole.around(part));
        let private = scene.nodes.iter().filter(|node| node.is(States::PRIVATE) && !node.is(States::HIDDEN));
        let private = private.map(|node| node.rect).chain(scene.private.iter().copied());
        let mut screen = Self { image, scale };
        for rect in private.map(|rect| rect.shifted(shift.0, shift.1)).chain(outside) {
            blank(&mut screen.image, rect.scaled(scale));
        }
        screen
    }

    /// The whole screenshot.
    pub fn image(&self) -> &RgbImage {
        &self.image
    }

    /// The image's pixels for each unit of the scene's boxes.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// A part of the screen, at the screen's own resolution.
    pub fn sharp(&self, rect: Rect) -> Option<RgbImage> {
        cut(&self.image, rect.scaled(self.scale))
    }

    /// A part of the screen, at one pixel for each unit.
    pub fn crop(&self, rect: Rect) -> Option<RgbImage> {
        let sharp = self.sharp(snapped(rect))?;
        if (self.scale - 1.0).abs() < 0.01 {
            return Some(sharp);
        }
        let side = |pixels: u32| ((pixels as f32 / self.scale).round() as u32).clamp(1, 4096);
        let (width, height) = (side(sharp.width()), side(sharp.height()));
        Some(match self.scale >= 2.0 {
            true => imageops::thumbnail(&sharp, width, height),
            false => imageops::resize(&sharp, width, height, FilterType::CatmullRom),
        })
    }

    /// The picture of an element's box, with the rest of `region` around it.
    pub fn picture(&self, element: Rect, region: Rect) -> Option<Picture> {
        let region = snapped(region);
        let image = Arc::new(self.crop(region)?);
        Some(Picture { element: snapped(element).shifted(-region.x, -region.y), image, ..Picture::default() })
    }
}

/// The box with each edge on a whole unit, as a browser paints it.
pub(crate) fn snapped(rect: Rect) -> Rect {
    let (x, y) = (rect.x.round(), rect.y.round());
    Rect::new(x, y, rect.right().round() - x, rect.bottom().round() - y)
}

fn blank(image: &mut RgbImage, rect: Rect) {
    let Some((x, y, width, height)) = pixels(image, rect) else { return };
    for row in y..y + height {
        (x..x + width).for_each(|column| image.put_pixel(column, row, BLANK));
    }
}

fn pixels(image: &RgbImage, rect: Rect) -> Option<(u32, u32, u32, u32)> {
    let finite = [rect.x, rect.y, rect.width, rect.height].iter().all(|value| value.is_finite());
    let whole = Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32);
    let inside = snapped(rect).intersection(whole).filter(|_| finite)?;
    Some((inside.x as u32, inside.y as u32, inside.width as u32, inside.height as u32))
}

/// The part of an image inside a box.
pub(crate) fn cut(image: &RgbImage, rect: Rect) -> Option<RgbImage> {
    let (x, y, width, height) = pixels(image, rect)?;
    Some(imageops::crop_imm(image, x, y, width, height).to_image())
}
