//! An image as the network takes it. `sharpened` in `training/dataset.py` makes the same.

use std::borrow::Cow;

use image::RgbImage;
use image::imageops::{self, FilterType};

/// The network halves an image five times, so each side must be a multiple of this.
const SIDE_STEP: u32 = 32;
/// The greatest step from two neighbours together, in either direction.
const STEEPEST: usize = 2 * 255;

/// The shape, and one plane for each colour, in which every edge is strong and every fill faint.
///
/// The image is scaled to this size, and its last row and column are repeated up to the network's step.
pub(super) fn planes(image: &RgbImage, width: u32, height: u32) -> ([usize; 4], Vec<f32>) {
    let image = resized(image, width, height);
    let edges: [f32; 2 * STEEPEST + 1] =
        std::array::from_fn(|step| (4.0 * (step as f32 - STEEPEST as f32) / 255.0).tanh());
    let rows: Vec<&[u8]> = image.as_raw().chunks_exact(3 * width as usize).collect();
    let [width, height] = [width, height].map(|side| side.next_multiple_of(SIDE_STEP) as usize);
    let mut planes = Vec::with_capacity(3 * width * height);
    for (colour, y) in (0..3).flat_map(|colour| (0..height).map(move |y| (colour, y))) {
        let [row, above] = [y, y.saturating_sub(1)].map(|y| rows[y.min(rows.len() - 1)]);
        let mut left = row[colour];
        planes.extend((0..width).map(|x| {
            let at = (3 * x).min(row.len() - 3) + colour;
            let step = STEEPEST + 2 * usize::from(row[at]) - usize::from(left) - usize::from(above[at]);
            left = row[at];
            edges[step] + f32::from(row[at]) * (0.3 / 255.0) - 0.15
        }));
    }
    ([1, 3, height, width], planes)
}

fn resized(image: &RgbImage, width: u32, height: u32) -> Cow<'_, RgbImage> {
    if image.dimensions() == (width, height) {
        Cow::Borrowed(image)
    } else if image.width() >= 2 * width {
        Cow::Owned(imageops::thumbnail(image, width, height))
    } else {
        Cow::Owned(imageops::resize(image, width, height, FilterType::CatmullRom))
    }
}
