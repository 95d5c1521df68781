//! OpenCV's template matching, reduced to its peaks.

use image::GrayImage;
use opencv::boxed_ref::BoxedRef;
use opencv::core::{BORDER_REPLICATE, Mat, MatTraitConst, MatTraitConstManual, Point, Size, no_array};
use opencv::imgproc;

use super::ReadError;
use crate::page::geometry::{Rect, suppress_overlaps};

/// A repeating pattern peaks everywhere, and suppression compares each peak with every other.
const MOST_PEAKS: usize = 2000;
/// Boxes that overlap by more than this are one match.
pub(super) const SAME_PLACE: f32 = 0.3;

/// The places where `needle` correlates with `haystack` by at least `threshold`, best first.
///
/// A score is the normalised correlation coefficient: 1 for the same pattern at any brightness and
/// contrast. A needle of one shade, or one larger than the haystack, matches nowhere.
pub fn match_template(
    haystack: &GrayImage,
    needle: &GrayImage,
    threshold: f32,
) -> Result<Vec<(Rect, f32)>, ReadError> {
    let is_flat = needle.windows(2).all(|pair| pair[0] == pair[1]);
    if is_flat || needle.width() > haystack.width() || needle.height() > haystack.height() {
        return Ok(Vec::new());
    }
    let mut peaks = peaks(haystack, needle, threshold).map_err(failed)?;
    peaks.sort_by(|one, other| other.1.total_cmp(&one.1));
    peaks.truncate(MOST_PEAKS);
    Ok(suppress_overlaps(peaks, SAME_PLACE, |&peak| peak))
}

/// Scales an image and blurs it, so that thin lines correlate however they fall on the new pixels.
pub(super) fn softened(image: &GrayImage, factor: f32) -> Result<GrayImage, ReadError> {
    let [width, height] =
        [image.width(), image.height()].map(|side| ((side as f32 * factor).round() as u32).max(1));
    let soften = || {
        let (mut scaled, mut soft) = (Mat::default(), Mat::default());
        let size = Size::new(width as i32, height as i32);
        imgproc::resize(&matrix(image)?, &mut scaled, size, 0.0, 0.0, imgproc::INTER_AREA)?;
        let (kernel, centre) = (Mat::from_slice(&[0.25_f32, 0.5, 0.25])?, Point::new(-1, -1));
        imgproc::sep_filter_2d(&scaled, &mut soft, -1, &kernel, &kernel, centre, 0.0, BORDER_REPLICATE)?;
        Ok(soft.data_bytes()?.to_vec())
    };
    Ok(GrayImage::from_raw(width, height, soften().map_err(failed)?).unwrap_or_default())
}

fn matrix(image: &GrayImage) -> opencv::Result<BoxedRef<'_, Mat>> {
    Mat::new_rows_cols_with_data(image.height() as i32, image.width() as i32, image.as_raw())
}

fn failed(error: opencv::Error) -> ReadError {
    ReadError::Library { library: "OpenCV", cause: error.message }
}

fn peaks(haystack: &GrayImage, needle: &GrayImage, threshold: f32) -> opencv::Result<Vec<(Rect, f32)>> {
    let (screen, picture) = (matrix(haystack)?, matrix(needle)?);
    let mut result = Mat::default();
    imgproc::match_template(&screen, &picture, &mut result, imgproc::TM_CCOEFF_NORMED, &no_array())?;
    let (scores, columns, rows) =
        (result.data_typed::<f32>()?, result.cols() as usize, result.rows() as usize);
    let around = |place: usize, extent: usize| place.saturating_sub(1)..(place + 2).min(extent);
    let mut peaks = Vec::new();
    for (index, &score) in scores.iter().enumerate().filter(|&(_, &score)| score >= threshold) {
        let (x, y) = (index % columns, index / columns);
        if around(y, rows).all(|y| around(x, columns).all(|x| scores[y * columns + x] <= score)) {
            peaks.push((Rect::new(x as f32, y as f32, needle.width() as f32, needle.height() as f32), score));
        }
    }
    Ok(peaks)
}

#[cfg(test)]
mod tests {
    use image::{Luma, imageops};

    use super::*;

    fn cross() -> GrayImage {
        GrayImage::from_fn(12, 12, |x, y| Luma([if x == y || x + y == 11 { 0 } else { 255 }]))
    }

    #[test]
    fn each_copy_is_found_once() {
        let mut screen = GrayImage::from_pixel(100, 60, Luma([255]));
        imageops::replace(&mut screen, &cross(), 0, 0);
        imageops::replace(&mut screen, &cross(), 70, 48);
        let found = match_template(&screen, &cross(), 0.5).unwrap();
        let mut places: Vec<_> = found.iter().map(|(rect, _)| (rect.x as u32, rect.y as u32)).collect();
        places.sort();
        assert_eq!(places, [(0, 0), (70, 48)]);
    }

    #[test]
    fn a_flat_empty_or_oversized_needle_matches_nowhere() {
        let large = GrayImage::from_fn(13, 4, |x, _| Luma([x as u8]));
        for needle in [GrayImage::new(4, 4), GrayImage::new(0, 0), large] {
            assert_eq!(match_template(&cross(), &needle, 0.1), Ok(Vec::new()));
        }
    }
}
