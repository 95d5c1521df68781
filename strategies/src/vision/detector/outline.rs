//! Whether a box is drawn. The network takes a wide blank for the inside of a text area.

use image::RgbImage;

use crate::page::geometry::Rect;

/// The classes that have a border, a fill or an underline, and may be blank inside.
const OUTLINED: [&str; 2] = ["field", "dropdown"];
/// In CSS pixels: how far a box's edge may be from the line that is drawn.
const REACH: f32 = 6.0;
/// The least step of a colour that counts as a line.
const CONTRAST: u8 = 3;
/// The share of a box's width that the line must run along. Its corners may be round.
const LEAST_SHARE: f32 = 0.7;

/// Whether a control that needs one has a line along its bottom, or along its top where the image cuts it off.
pub(super) fn is_drawn(image: &RgbImage, class: &str, rect: Rect, ratio: f32) -> bool {
    let reach = REACH * ratio;
    let edge = if rect.bottom() < image.height() as f32 - reach { rect.bottom() } else { rect.y };
    let columns = rect.x as u32..(rect.right() as u32).min(image.width());
    let is_line = |y: u32| {
        let steps = |&x: &u32| {
            image[(x, y)].0.iter().zip(image[(x, y + 1)].0).any(|(one, next)| one.abs_diff(next) >= CONTRAST)
        };
        columns.clone().filter(steps).count() as f32 >= LEAST_SHARE * columns.len() as f32
    };
    let mut rows = (edge - reach) as u32..((edge + reach) as u32).min(image.height().saturating_sub(1));
    !OUTLINED.contains(&class) || rows.any(is_line)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    #[test]
    fn a_field_needs_a_line_and_an_icon_does_not() {
        let underlined = RgbImage::from_fn(200, 100, |_, y| Rgb([if y == 42 { 240 } else { 255 }; 3]));
        let (over, under) = (Rect::new(10.0, 10.0, 150.0, 30.0), Rect::new(10.0, 55.0, 150.0, 30.0));
        assert!(is_drawn(&underlined, "field", over, 1.0));
        assert!(!is_drawn(&underlined, "field", under, 1.0));
        assert!(is_drawn(&underlined, "icon", under, 1.0));
    }
}
