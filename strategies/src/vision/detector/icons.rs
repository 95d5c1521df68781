//! Naming icons. A second, smaller network sees the ink of each, without its colours.

use std::sync::LazyLock;

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma, RgbImage};

use super::Control;
use super::network::{self, Network};
use crate::page::geometry::Rect;
use crate::page::picture::{cut, snapped};
use crate::vision::ReadError;

/// The side of the network's input, and the share of it that an icon fills, as in training.
const SIDE: usize = 24;
const FILL: f32 = 0.8;
/// The detector's box may cut this much off an icon, as a share of its size.
const SLACK: f32 = 0.1;
/// A name is given only with this confidence, since a wrong one is worse than none.
const SURE: f32 = 0.9;

static NAMER: LazyLock<Result<Network, ReadError>> = LazyLock::new(|| Network::load(network::ICONS.to_vec()));

fn namer() -> Result<&'static Network, ReadError> {
    NAMER.as_ref().map_err(Clone::clone)
}

/// The class with no name stands for every other icon.
pub(super) fn names() -> Result<Vec<&'static str>, ReadError> {
    Ok(namer()?.classes().iter().map(String::as_str).filter(|name| !name.is_empty()).collect())
}

pub(super) fn name(image: &RgbImage, icons: Vec<&mut Control>) -> Result<(), ReadError> {
    if icons.is_empty() {
        return Ok(());
    }
    let namer = namer()?;
    let inks = icons.iter().flat_map(|icon| ink(image, icon.rect).unwrap_or_else(|| vec![0.0; SIDE * SIDE]));
    let (_, scores) = namer.run([icons.len(), 1, SIDE, SIDE], inks.collect())?;
    for (icon, scores) in icons.into_iter().zip(scores.chunks(namer.classes().len())) {
        let sure =
            namer.classes().iter().zip(scores).find(|(name, score)| **score >= SURE && !name.is_empty());
        icon.name = sure.map(|(name, _)| name.clone());
    }
    Ok(())
}

/// How far each pixel is from the background, in a square around the icon, from 0 to 1.
fn ink(image: &RgbImage, icon: Rect) -> Option<Vec<f32>> {
    let longer = icon.width.max(icon.height);
    let whole = Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32);
    let inside = snapped(icon.grown(longer * SLACK)).intersection(whole)?;
    let crop = cut(image, inside)?;
    let paper = rim_colour(&crop);
    let distances = GrayImage::from_fn(crop.width(), crop.height(), |x, y| {
        Luma([crop[(x, y)]
            .0
            .iter()
            .zip(paper)
            .map(|(value, paper)| value.abs_diff(paper))
            .max()
            .unwrap_or(0)])
    });
    let (side, (x, y)) = ((longer / FILL).round().max(1.0), icon.centre());
    let mut square = GrayImage::new(side as u32, side as u32);
    let [left, top] =
        [inside.x - x, inside.y - y].map(|from_centre| (from_centre + side / 2.0).round() as i64);
    imageops::replace(&mut square, &distances, left, top);
    let small = imageops::resize(&square, SIDE as u32, SIDE as u32, FilterType::Triangle).into_raw();
    let strongest = f32::from(small.iter().copied().max()?.max(1));
    Some(small.into_iter().map(|value| f32::from(value) / strongest).collect())
}

/// The median colour of an image's outermost pixels.
fn rim_colour(image: &RgbImage) -> [u8; 3] {
    let is_on_rim = |x, y| x == 0 || y == 0 || x + 1 == image.width() || y + 1 == image.height();
    std::array::from_fn(|colour| {
        let rim = image.enumerate_pixels().filter(|&(x, y, _)| is_on_rim(x, y));
        let mut values: Vec<u8> = rim.map(|(.., pixel)| pixel.0[colour]).collect();
        values.sort_unstable();
        values.get(values.len() / 2).copied().unwrap_or_default()
    })
}
