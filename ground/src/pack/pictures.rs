//! Screenshots as strips one pixel high, which stay the same when a page moves up or down.

use std::collections::HashMap;

use image::RgbImage;
use serde::{Deserialize, Serialize};

/// The bytes of a strip: 64 pixels of three colours.
const STRIP: usize = 64 * 3;

/// Every distinct strip of a pack's screenshots, end to end.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Strips {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(skip)]
    numbers: HashMap<[u8; STRIP], i32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedPicture {
    width: u32,
    height: u32,
    /// Column by column from the top, each strip's number less that of the one before, which is mostly 0 or 1.
    steps: Vec<i32>,
}

/// Where each strip of an image lies among its bytes.
fn places(width: u32, height: u32) -> impl Iterator<Item = std::ops::Range<usize>> {
    let line = 3 * width as usize;
    (0..line).step_by(STRIP).flat_map(move |left| {
        (0..height as usize).map(move |row| row * line + left..row * line + (left + STRIP).min(line))
    })
}

impl PackedPicture {
    pub fn new(image: &RgbImage, strips: &mut Strips) -> Self {
        let (width, height) = image.dimensions();
        let mut last = 0;
        let step = |place: std::ops::Range<usize>| {
            let mut strip = [0; STRIP];
            strip[..place.len()].copy_from_slice(&image.as_raw()[place]);
            let number = *strips.numbers.entry(strip).or_insert_with(|| {
                strips.bytes.extend(strip);
                (strips.bytes.len() / STRIP - 1) as i32
            });
            number - std::mem::replace(&mut last, number)
        };
        Self { width, height, steps: places(width, height).map(step).collect() }
    }

    pub fn unpack(&self, strips: &Strips) -> RgbImage {
        let (mut image, mut number) = (RgbImage::new(self.width, self.height), 0);
        for (place, step) in places(self.width, self.height).zip(&self.steps) {
            number += step;
            let strip = &strips.bytes[number as usize * STRIP..][..place.len()];
            (*image)[place].copy_from_slice(strip);
        }
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_comes_back_whole_and_a_scrolled_one_adds_only_its_new_rows() {
        let drawn = |scroll| RgbImage::from_fn(100, 40, |x, y| image::Rgb([x as u8, (y + scroll) as u8, 7]));
        let mut strips = Strips::default();
        let packed = [0, 3].map(|scroll| PackedPicture::new(&drawn(scroll), &mut strips));
        assert_eq!(packed.map(|picture| picture.unpack(&strips)), [0, 3].map(drawn));
        assert_eq!(strips.bytes.len(), 2 * 43 * STRIP);
    }
}
