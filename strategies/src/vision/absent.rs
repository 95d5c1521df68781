//! What a build without Tesseract or OpenCV answers in their place.

use image::RgbImage;

use super::ReadError;

/// Fails, since reading needs the `tesseract` feature.
#[cfg(not(feature = "tesseract"))]
pub fn read_screen(_: &RgbImage, _: &[String]) -> Result<super::Reading, ReadError> {
    Err(ReadError::NotBuilt("tesseract"))
}

/// Has nothing to remember without the `tesseract` feature.
#[cfg(not(feature = "tesseract"))]
#[derive(Debug, Default)]
pub struct Memory {}

#[cfg(not(feature = "tesseract"))]
impl Memory {
    /// As [`read_screen`].
    pub fn read_screen(&self, image: &RgbImage, languages: &[String]) -> Result<super::Reading, ReadError> {
        read_screen(image, languages)
    }
}

/// Fails, since finding a picture needs the `opencv` feature.
#[cfg(not(feature = "opencv"))]
pub fn find_picture(
    _: &RgbImage,
    _: &image::RgbaImage,
    _: &[f32],
) -> Result<Vec<(crate::page::geometry::Rect, f32)>, ReadError> {
    Err(ReadError::NotBuilt("opencv"))
}

/// Fails, since reading needs the `tesseract` feature.
#[cfg(not(feature = "tesseract"))]
pub fn read_crop(_: &RgbImage, _: &[String]) -> Result<Vec<super::Word>, ReadError> {
    Err(ReadError::NotBuilt("tesseract"))
}

/// Fails, since matching needs the `opencv` feature.
#[cfg(not(feature = "opencv"))]
pub fn match_template(
    _: &image::GrayImage,
    _: &image::GrayImage,
    _: f32,
) -> Result<Vec<(crate::page::geometry::Rect, f32)>, ReadError> {
    Err(ReadError::NotBuilt("opencv"))
}
