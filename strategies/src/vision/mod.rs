//! Seeing: comparing pictures, finding one on a screen, and reading the words and controls there.
//!
//! Tesseract is made for pages of black print, and misses much of a screen. So the reader finds
//! each line of text by its edges, redraws it dark on white at the size that Tesseract's network
//! takes, and has Tesseract read that line alone.

#[cfg(not(all(feature = "opencv", feature = "tesseract")))]
mod absent;
pub(crate) mod compare;
mod detector;
mod layout;
mod matching;
#[cfg(feature = "tesseract")]
mod ocr;
#[cfg(feature = "opencv")]
mod picture;
mod pixels;
mod search;
#[cfg(feature = "opencv")]
mod template;

#[cfg(not(feature = "tesseract"))]
pub use absent::{Memory, read_crop, read_screen};
#[cfg(not(feature = "opencv"))]
pub use absent::{find_picture, match_template};
pub use detector::{Control, Detector, ICON};
pub use layout::{Line, Phrase, Reading};
pub(crate) use matching::reads_as;
#[cfg(feature = "tesseract")]
pub use ocr::{Memory, read_crop, read_screen};
#[cfg(feature = "opencv")]
pub use picture::find_picture;
pub use pixels::{MOST_PIXELS, decode, flatten, mark};
pub use search::Occurrence;
#[cfg(feature = "opencv")]
pub use template::match_template;

use crate::page::geometry::Rect;

static LANGUAGE_FOLDER: std::sync::OnceLock<String> = std::sync::OnceLock::new();

/// Has Tesseract look for its data in this folder, before its own. Only the first call counts.
pub fn prefer_languages_in(folder: &str) {
    LANGUAGE_FOLDER.get_or_init(|| folder.to_owned());
}

/// A word that was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// The letters, with any punctuation that touches them.
    pub text: String,
    /// The box around its ink, in the image's pixels.
    pub rect: Rect,
    /// How sure Tesseract is, from 0 to 1.
    pub confidence: f32,
}

/// Why a picture could not be read or searched.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Tesseract did not start.
    #[error("Tesseract has no data for the language `{0}`: {remedy}", remedy = remedy_for(.0))]
    Language(String),
    /// The bytes are no usable image. The text says why.
    #[error("the image cannot be used: {0}")]
    Image(String),
    /// The file is no detector. The text says why.
    #[error(
        "the detector's model cannot be used: {0}. Set detector.model to a file that `training/run tune` wrote, or leave it out"
    )]
    Model(String),
    /// The library that is needed was left out of this build.
    #[error("this locum was built without its `{0}` feature; build it with the default features")]
    NotBuilt(&'static str),
    /// Tesseract or OpenCV gave up.
    #[error("{library} failed: {cause}")]
    Library {
        /// Which of them.
        library: &'static str,
        /// What it said.
        cause: String,
    },
}

fn remedy_for(language: &str) -> String {
    let code = language.split(['-', '_']).next().unwrap_or_default();
    if code.len() == 3 || language.contains(['/', '+']) {
        let package = language.replace('_', "-");
        format!(
            "install it (on Debian, tesseract-ocr-{package}), or set TESSDATA_PREFIX to the folder that holds {language}.traineddata"
        )
    } else {
        "its codes have three letters, such as deu, fra and spa; `tesseract --list-langs` shows those installed".to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_for_a_language_names_only_a_package_that_could_exist() {
        let advice = |language: &str| ReadError::Language(language.into()).to_string();
        assert!(advice("de").contains("three letters") && !advice("de").contains("tesseract-ocr-de"));
        assert!(advice("chi_sim").contains("tesseract-ocr-chi-sim"));
    }
}
