//! Images on their way in and out of the reader.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Rgb, RgbImage, RgbaImage};

use super::ReadError;
use crate::page::geometry::Rect;

/// The most pixels in an image: twice an 8K screen.
pub const MOST_PIXELS: u64 = 70_000_000;

/// Decodes a PNG, a JPEG or a WebP, turned as its camera says. Its size is checked before its pixels are touched.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, ReadError> {
    if bytes.is_empty() {
        return Err(ReadError::Image("it is empty".into()));
    }
    let unreadable = |error: ImageError| {
        ReadError::Image(match error {
            ImageError::Unsupported(_) => "it is not a PNG, a JPEG or a WebP".into(),
            other => format!("it is damaged or cut short ({other})"),
        })
    };
    let reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|error| unreadable(error.into()))?;
    // The JPEG decoder paints what is missing grey, and reports nothing.
    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    if reader.format() == Some(image::ImageFormat::Jpeg) && last([0xff, 0xd9]) <= last([0xff, 0xda]) {
        return Err(ReadError::Image("it is cut short".into()));
    }
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        let most = MOST_PIXELS / 1_000_000;
        return Err(ReadError::Image(format!(
            "it is {width} by {height}, over {most} million pixels: crop it"
        )));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

/// Lays an image over white, or over black if all that it shows is light.
pub fn flatten(image: &RgbaImage) -> RgbImage {
    let is_dark = |[red, green, blue, alpha]: [u8; 4]| alpha > 127 && red.min(green).min(blue) < 160;
    let behind = if image.pixels().any(|pixel| is_dark(pixel.0)) { 255 } else { 0 };
    let mut flat = RgbImage::new(image.width(), image.height());
    for (flat, pixel) in flat.pixels_mut().zip(image.pixels()) {
        let [red, green, blue, alpha] = pixel.0.map(u32::from);
        flat.0 = [red, green, blue].map(|value| ((value * alpha + behind * (255 - alpha)) / 255) as u8);
    }
    flat
}

/// Draws a frame just outside each box, in magenta with a white rim, which shows on any background.
pub fn mark(image: &mut RgbImage, boxes: impl IntoIterator<Item = Rect>) {
    let (width, height) = (image.width() as i32, image.height() as i32);
    for rect in boxes {
        for (margin, colour) in [(2.0, [230, 0, 160]), (3.0, [230, 0, 160]), (4.0, [255; 3])] {
            let frame = rect.grown(margin);
            let [left, top, right, bottom] =
                [frame.x, frame.y, frame.right() - 1.0, frame.bottom() - 1.0].map(|edge| edge.round() as i32);
            let rows = (left.max(0)..=right.min(width)).flat_map(|x| [(x, top), (x, bottom)]);
            for (x, y) in rows.chain((top.max(0)..=bottom.min(height)).flat_map(|y| [(left, y), (right, y)]))
            {
                if let Some(pixel) = image.get_pixel_mut_checked(x as u32, y as u32) {
                    *pixel = Rgb(colour);
                }
            }
        }
    }
}
