//! Finds a picture on a screen.
//!
//! Correlation proposes places on a reduced, grey screen. It scores a plus and a minus in the same
//! frame nearly alike, and is blind to colour, so each place is then compared pixel by pixel.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use image::{RgbImage, RgbaImage, imageops};

use super::compare::Pattern;
use super::template::{SAME_PLACE, softened};
use super::{ReadError, flatten, match_template};
use crate::page::geometry::{Rect, suppress_overlaps};

/// Scaled to fewer pixels a side than this, a picture is like too many things.
const SMALLEST_SIDE: f32 = 10.0;
/// The screen is reduced by the largest of these that leaves the picture `SMALLEST_SIDE`.
const REDUCTIONS: [u32; 6] = [1, 2, 3, 4, 6, 8];
/// Softened lines that are half a pixel out of step still correlate better than this.
const PROPOSED: f32 = 0.55;
/// Scores come best first, but look-alikes that are in step come before a copy that is not. The
/// search ends once this many pixels in a row have been compared in vain: about 1,000 small icons.
const PATIENCE: f32 = 600_000.0;

/// The places where `screen` shows `picture`, with their likeness from 0 to 1, best first.
///
/// Each of `zooms` is a size to try, in the screen's pixels for one of the picture's. Transparent
/// parts of the picture stand for any plain background.
pub fn find_picture(
    screen: &RgbImage,
    picture: &RgbaImage,
    zooms: &[f32],
) -> Result<Vec<(Rect, f32)>, ReadError> {
    let (grey_screen, grey_picture) = (imageops::grayscale(screen), imageops::grayscale(&flatten(picture)));
    let mut reduced_screens = BTreeMap::new();
    let mut found = Vec::new();
    for &zoom in zooms {
        let (width, height) = (picture.width() as f32 * zoom, picture.height() as f32 * zoom);
        let fits = width < screen.width() as f32 + 1.0 && height < screen.height() as f32 + 1.0;
        if !fits || picture.is_empty() || (width.min(height) < SMALLEST_SIDE && zoom < 1.0) {
            continue;
        }
        let leaves_enough = |&reduction: &u32| width.min(height) / reduction as f32 >= SMALLEST_SIDE;
        let reduction = REDUCTIONS.into_iter().rfind(leaves_enough).unwrap_or(1);
        let step = reduction as f32;
        let haystack = match reduced_screens.entry(reduction) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(softened(&grey_screen, 1.0 / step)?),
        };
        let proposals = match_template(haystack, &softened(&grey_picture, zoom / step)?, PROPOSED)?;
        let across = screen.width() as f32 / haystack.width() as f32;
        let down = screen.height() as f32 / haystack.height() as f32;
        let pattern = Pattern::new(picture, zoom);
        let mut failures = 0;
        for (proposal, _) in proposals {
            let (x, y) = proposal.centre();
            let place = Rect::new(x * across - width / 2.0, y * down - height / 2.0, width, height);
            if !pattern.has_the_colours_at(screen, place) {
                continue;
            }
            let confirmed = pattern.confirm(screen, place, step);
            failures = if confirmed.is_some() { 0 } else { failures + 1 };
            found.extend(confirmed);
            if failures > 20 && failures as f32 * width * height / zoom.max(1.0).powi(2) > PATIENCE {
                break;
            }
        }
    }
    Ok(suppress_overlaps(found, SAME_PLACE, |&place| place))
}

#[cfg(test)]
mod tests {
    use image::buffer::ConvertBuffer;
    use image::{Rgb, Rgba};

    use super::*;

    const BLUE: [u8; 3] = [20, 80, 200];

    /// A framed minus, or plus, 24 units a side.
    fn icon(ratio: u32, colour: [u8; 3], plus: bool) -> RgbImage {
        RgbImage::from_fn(24 * ratio, 24 * ratio, |x, y| {
            let (x, y) = (x / ratio, y / ratio);
            let inside = |from, to| (from..to).contains(&x) && (from..to).contains(&y);
            let bar = inside(7, 17) && ((11..13).contains(&y) || plus && (11..13).contains(&x));
            Rgb(if bar || inside(2, 22) && !inside(4, 20) { colour } else { [255; 3] })
        })
    }

    fn screen(ratio: u32, icons: &[([u8; 3], bool)]) -> RgbImage {
        let mut screen = RgbImage::from_pixel(200 * ratio, 70 * ratio, Rgb([255; 3]));
        for (index, &(colour, plus)) in (0..).zip(icons) {
            imageops::replace(
                &mut screen,
                &icon(ratio, colour, plus),
                (11 + 40 * index) * i64::from(ratio),
                21,
            );
        }
        screen
    }

    fn lefts(screen: &RgbImage, picture: &RgbaImage, zoom: f32) -> Vec<f32> {
        let mut found: Vec<f32> =
            find_picture(screen, picture, &[zoom]).unwrap().iter().map(|(rect, _)| rect.x.round()).collect();
        found.sort_by(f32::total_cmp);
        found
    }

    #[test]
    fn only_the_same_shape_in_the_same_colour_is_found_at_any_ratio() {
        for (shown, taken) in [(1, 1), (1, 2), (2, 1), (3, 2), (1, 3)] {
            let screen = screen(shown, &[(BLUE, false), (BLUE, true), ([200, 40, 40], true), (BLUE, true)]);
            let found = lefts(&screen, &icon(taken, BLUE, true).convert(), shown as f32 / taken as f32);
            assert_eq!(found, [51.0 * shown as f32, 131.0 * shown as f32], "{shown} from {taken}");
        }
    }

    #[test]
    fn a_look_alike_does_not_stand_in_for_a_missing_picture() {
        let screen = screen(1, &[(BLUE, false), ([150, 175, 230], true)]);
        assert_eq!(lefts(&screen, &icon(1, BLUE, true).convert(), 1.0), [0.0; 0]);
    }

    #[test]
    fn a_copy_is_found_among_many_look_alikes_however_it_falls_on_the_grid() {
        for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let mut screen = RgbImage::from_pixel(400, 400, Rgb([255; 3]));
            for (x, y) in (0..100).map(|index| (index % 10 * 36, index / 10 * 36)) {
                imageops::replace(&mut screen, &icon(1, BLUE, false), x, y);
            }
            imageops::replace(&mut screen, &icon(1, BLUE, true), 370 + right, 100 + down);
            assert_eq!(lefts(&screen, &icon(1, BLUE, true).convert(), 1.0), [370.0 + right as f32]);
        }
    }

    #[test]
    fn transparency_stands_for_the_background() {
        let mut picture: RgbaImage = icon(1, BLUE, true).convert();
        picture.pixels_mut().filter(|pixel| pixel.0 == [255; 4]).for_each(|pixel| *pixel = Rgba([0; 4]));
        let mut screen = screen(1, &[(BLUE, false), (BLUE, true)]);
        screen
            .pixels_mut()
            .filter(|pixel| pixel.0 == [255; 3])
            .for_each(|pixel| *pixel = Rgb([250, 220, 120]));
        assert_eq!(lefts(&screen, &picture, 1.0), [51.0]);
    }
}
