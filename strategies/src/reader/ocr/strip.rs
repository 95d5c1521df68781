//! Redraws one line of text as Tesseract likes it, and maps what it read back to the screen.

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma, RgbImage};

use super::area::Area;
use super::engine::Engine;
use crate::geometry::Rect;
use crate::reader::{ReadError, Word};

/// The height at which Tesseract's network takes a line. Any other is scaled again, and coarsely.
const HEIGHT: u32 = 36;
/// The least contrast of text, out of 255.
const FAINTEST: u8 = 20;

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

/// A line of text, as its contrast with its own background.
pub struct Strip {
    area: Area,
    ink: GrayImage,
}

impl Strip {
    /// The line in `area`, unless it is too faint to be text.
    pub fn cut(image: &RgbImage, area: Area) -> Option<Self> {
        let paper = background(image, area);
        let ink = GrayImage::from_fn(area.width(), area.height(), |x, y| {
            let pixel = image.get_pixel(area.left + x, area.top + y);
            let [red, green, blue] = [0, 1, 2].map(|channel| u16::from(pixel[channel].abs_diff(paper[channel])));
            Luma([((red + 2 * green + blue) / 4) as u8])
        });
        ink.iter().any(|&value| value >= FAINTEST).then_some(Self { area, ink })
    }

    /// The words of the line, from left to right.
    pub fn read(&self, engine: &mut Engine) -> Result<Vec<Word>, ReadError> {
        let height = self.ink.height() as f32;
        let margin = (height * knob("MARGIN", 0.2)).round() as u32;
        let side = (height * knob("SIDE", 0.3)).round() as u32;
        let strongest = f32::from(self.ink.iter().copied().max().unwrap_or(u8::MAX));
        let mut page =
            GrayImage::from_pixel(self.ink.width() + 2 * side, self.ink.height() + 2 * margin, Luma([u8::MAX]));
        for (x, y, ink) in self.ink.enumerate_pixels() {
            page.put_pixel(x + side, y + margin, Luma([(255.0 - 255.0 * f32::from(ink[0]) / strongest) as u8]));
        }
        let scale = HEIGHT as f32 / page.height() as f32;
        let page = imageops::resize(&page, (page.width() as f32 * scale).ceil() as u32, HEIGHT, FilterType::CatmullRom);
        let line = self.area.rect();
        let mut words = engine.read_line(&page)?;
        for word in &mut words {
            let rect = word.rect.scaled(1.0 / scale).shifted(line.x - side as f32, 0.0);
            word.rect = Rect { y: line.y, height: line.height, ..rect }.intersection(line).unwrap_or(line);
        }
        Ok(words)
    }
}

/// The median colour of the pixels around `area`.
fn background(image: &RgbImage, area: Area) -> [u8; 3] {
    let (left, top) = (area.left.saturating_sub(1), area.top.saturating_sub(1));
    let (right, bottom) = (area.right.min(image.width() - 1), area.bottom.min(image.height() - 1));
    let rows = (left..=right).flat_map(|x| [(x, top), (x, bottom)]);
    let columns = (top..=bottom).flat_map(|y| [(left, y), (right, y)]);
    let mut around: Vec<[u8; 3]> = rows.chain(columns).map(|(x, y)| image.get_pixel(x, y).0).collect();
    let middle = around.len() / 2;
    *around.select_nth_unstable_by_key(middle, |colour| colour.map(u16::from).iter().sum::<u16>()).1
}
