//! Reads one run of text, and tries again where Tesseract is unsure.

use image::RgbImage;

use super::area::Area;
use super::badge;
use super::engine::Engine;
use super::ink::Ink;
use super::runs::Run;
use crate::reader::{ReadError, Word};

pub fn read(engine: &mut Engine, image: &RgbImage, run: &Run) -> Result<Vec<Word>, ReadError> {
    let mut words = Vec::new();
    for word in read_at_best_size(engine, image, run)? {
        let badge = (word.confidence < 0.8).then(|| badge::inscription(image, Area::of_rect(word.rect)));
        let inscribed =
            badge.flatten().map_or(Ok(Vec::new()), |run| read_at_best_size(engine, image, &run))?;
        if confidence(&inscribed) > word.confidence.max(0.6) {
            words.extend(inscribed);
        } else {
            words.push(word);
        }
    }
    Ok(words)
}

fn read_at_best_size(engine: &mut Engine, image: &RgbImage, run: &Run) -> Result<Vec<Word>, ReadError> {
    let ink = Ink::lift(image, run);
    let mut best = Vec::new();
    let sizes = [(21.0, 1.0), (18.0, 1.3), (24.0, 1.1)];
    for (ascent, stretch) in sizes.into_iter().take(2.0 as usize) {
        let drawing = ink.draw(ascent, stretch);
        let on_screen = |word: Word| {
            Some(Word { rect: ink.locate(&drawing, word.rect)?, text: with_capital_i(word.text), ..word })
        };
        let words: Vec<Word> = engine.read_line(&drawing.image)?.into_iter().filter_map(on_screen).collect();
        if confidence(&words) >= confidence(&best) {
            best = words;
        }
        // What is no wider than a letter is mostly an icon, and would never become sure.
        if confidence(&best) >= 0.8
            || run.area.width() < run.area.height() * 5 / 4 && run.area.width() > run.area.height() * 4 / 5
        {
            break;
        }
    }
    Ok(best)
}

/// The mean over the width of the words.
fn confidence(words: &[Word]) -> f32 {
    let width: f32 = words.iter().map(|word| word.rect.width).sum();
    words.iter().map(|word| word.confidence * word.rect.width).sum::<f32>() / width.max(1.0)
}

/// Many fonts draw `I` and `l` alike. Alone among capitals, as in `APl`, it is the capital.
fn with_capital_i(word: String) -> String {
    let among_capitals =
        word.chars().filter(|letter| letter.is_lowercase()).eq(['l']) && word.chars().any(char::is_uppercase);
    if among_capitals { word.replace('l', "I") } else { word }
}
