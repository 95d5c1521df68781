//! Reads one run of text, and tries other ways with each word that Tesseract is unsure of.

use image::{GrayImage, RgbImage};

use super::area::Area;
use super::badge;
use super::ink::{Ink, Size};
use super::runs::InkRun;
use crate::vision::{ReadError, Word};

/// Tesseract's time grows with a line's width, and it reads narrowed words as well.
const QUICK: Size = Size { ascent: 20.0, stretch: 0.8 };
const CAREFUL: Size = Size { ascent: 19.0, stretch: 1.2 };
/// A word with less confidence is read again.
const SURE: f32 = 0.7;
/// No dictionary backs up a number, and a wrong one is costly.
const SURE_OF_DIGITS: f32 = 0.93;

/// Gives the words of one line of dark text on white.
type Recognise<'a> = &'a mut dyn FnMut(&GrayImage) -> Result<Vec<Word>, ReadError>;

pub fn read(recognise: Recognise<'_>, image: &RgbImage, run: &InkRun) -> Result<Vec<Word>, ReadError> {
    let ink = Ink::lift(image, run);
    let mut words = Vec::new();
    for word in read_ink(recognise, &ink, QUICK)? {
        if word.confidence >= if has_digits(&word) { SURE_OF_DIGITS } else { SURE } {
            words.push(word);
        } else {
            words.extend(reconsider(recognise, image, &ink, word)?);
        }
    }
    Ok(words)
}

/// The surest of three readings of a word: as it was, as the text of a badge, and on its own.
fn reconsider(
    recognise: Recognise<'_>,
    image: &RgbImage,
    ink: &Ink,
    word: Word,
) -> Result<Vec<Word>, ReadError> {
    let area = Area::of_rect(word.rect);
    let pieces = match badge::inscription(image, area) {
        Some(inscription) => vec![Ink::lift(image, &inscription)],
        // What is square is mostly an icon, and would never become sure.
        None if 4 * area.width().max(area.height()) < 5 * area.width().min(area.height())
            && area.height() > 12 =>
        {
            Vec::new()
        }
        None => ink.part(area.left, area.right).map_or(Vec::new(), |part| part.pieces()),
    };
    let mut again = Vec::new();
    for piece in &pieces {
        let words = read_ink(recognise, piece, CAREFUL)?;
        if words.is_empty() {
            return Ok(vec![word]);
        }
        again.extend(words);
    }
    let to_beat = if has_digits(&word) { word.confidence - 0.05 } else { word.confidence + 0.1 };
    Ok(if confidence(&again) > to_beat.max(0.6) { again } else { vec![word] })
}

fn has_digits(word: &Word) -> bool {
    word.text.contains(char::is_numeric)
}

fn read_ink(recognise: Recognise<'_>, ink: &Ink, size: Size) -> Result<Vec<Word>, ReadError> {
    let drawing = ink.draw(size);
    let words = recognise(&drawing.image)?;
    let areas = ink.locate(&drawing, words.iter().map(|word| word.rect.x));
    Ok(words.into_iter().zip(areas).filter_map(|(word, area)| Some(corrected(word, ink, area?))).collect())
}

/// The mean over the width of the words.
fn confidence(words: &[Word]) -> f32 {
    let width: f32 = words.iter().map(|word| word.rect.width).sum();
    words.iter().map(|word| word.confidence * word.rect.width).sum::<f32>() / width.max(1.0)
}

fn corrected(mut word: Word, ink: &Ink, area: Area) -> Word {
    word.rect = area.rect();
    // Tesseract sometimes takes a minus sign for dirt.
    if word.text.starts_with(char::is_numeric) && ink.starts_with_dash(area) {
        word.text.insert(0, '-');
    }
    let letters: Vec<char> = word.text.chars().collect();
    // Unsure whether a lone `C` is a capital, Tesseract gives both.
    if let [first, second] = letters[..]
        && first != second
        && first.eq_ignore_ascii_case(&second)
        && word.rect.width < 1.2 * word.rect.height
    {
        word.text = first.into();
    }
    // Many fonts draw `I` and `l` alike. Alone among capitals, as in `APl`, it is the capital.
    if letters.iter().filter(|letter| letter.is_lowercase()).eq(&['l'])
        && letters.iter().any(|letter| letter.is_uppercase())
    {
        word.text = word.text.replace('l', "I");
    }
    word
}
