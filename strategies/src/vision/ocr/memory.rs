//! Lines that were read before. Recognising one takes milliseconds, and looking it up microseconds.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use image::{GrayImage, RgbImage};
use sha2::{Digest, Sha256};

use crate::vision::{ReadError, Reading, Word};

/// About fifty full screens. When there are more, all are forgotten.
const MOST_LINES: usize = 10_000;

/// Makes a second look at a screen quick, by recognising only the lines that changed.
///
/// What is read is the same with it as without.
#[derive(Debug, Default)]
pub struct Memory {
    lines: Mutex<HashMap<[u8; 32], Vec<Word>>>,
}

impl Memory {
    /// As [`read_screen`](super::read_screen).
    pub fn read_screen(&self, image: &RgbImage, languages: &[String]) -> Result<Reading, ReadError> {
        super::read(image, languages, self, super::all_threads())
    }

    /// The words of a redrawn line, from `recognise` if it is new.
    pub(super) fn recall(
        &self,
        line: &GrayImage,
        languages: &[String],
        recognise: impl FnOnce() -> Result<Vec<Word>, ReadError>,
    ) -> Result<Vec<Word>, ReadError> {
        let lines = || self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let key =
            Sha256::new().chain_update(languages.join("+")).chain_update(line.as_raw()).finalize().into();
        if let Some(words) = lines().get::<[u8; 32]>(&key) {
            return Ok(words.clone());
        }
        let words = recognise()?;
        let mut lines = lines();
        if lines.len() >= MOST_LINES {
            lines.clear();
        }
        lines.insert(key, words.clone());
        Ok(words)
    }
}
