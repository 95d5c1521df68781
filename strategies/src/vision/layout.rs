//! Joins words into phrases, and phrases into lines.

use super::Word;
use crate::page::geometry::Rect;

/// Words one space apart: a label, a cell, or one line of a paragraph.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Phrase {
    /// From left to right. Never empty.
    pub words: Vec<Word>,
}

/// Phrases at one height on the screen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// From left to right. Never empty.
    pub phrases: Vec<Phrase>,
}

/// All that was read on a screen, in reading order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// From the top down.
    pub lines: Vec<Line>,
}

impl Phrase {
    /// The words, with a space between them.
    pub fn text(&self) -> String {
        text_of(&self.words)
    }

    /// The box around the words.
    pub fn rect(&self) -> Rect {
        rect_of(&self.words)
    }

    /// Whether `word` comes one space after this phrase.
    fn leads_to(&self, word: &Word) -> bool {
        let rect = self.rect();
        let letter_width = |word: &Word| word.rect.width / word.text.chars().count().max(1) as f32;
        // A mark or a lone letter is narrower than the room that it takes.
        let longer = self.words.iter().chain([word]).filter(|word| word.text.chars().nth(1).is_some());
        let letter = longer.map(letter_width).reduce(f32::max).unwrap_or(letter_width(word));
        let height = rect.height.max(word.rect.height);
        // The widest space is a fixed-width font's: one letter, and the bearings of two.
        let space = (1.7 * letter).clamp(0.7 * height, 1.4 * height);
        word.rect.x - rect.right() <= space && level(rect, word.rect)
    }
}

impl Reading {
    /// Arranges words that come in any order.
    pub fn new(mut words: Vec<Word>) -> Self {
        words.sort_by(|one, other| one.rect.x.total_cmp(&other.rect.x));
        let mut phrases: Vec<Phrase> = Vec::new();
        for word in words {
            let is_near =
                |last: &Word| (last.rect.y - word.rect.y).abs() < last.rect.height + word.rect.height;
            let mut nearby = phrases.iter_mut().filter(|phrase| phrase.words.last().is_some_and(is_near));
            match nearby.rfind(|phrase| phrase.leads_to(&word)) {
                Some(phrase) => phrase.words.push(word),
                None => phrases.push(Phrase { words: vec![word] }),
            }
        }
        phrases.sort_by(|one, other| one.rect().centre().1.total_cmp(&other.rect().centre().1));
        let mut lines: Vec<Line> = Vec::new();
        for phrase in phrases {
            match lines.last_mut().filter(|line| level(line.phrases[0].rect(), phrase.rect())) {
                Some(line) => line.phrases.push(phrase),
                None => lines.push(Line { phrases: vec![phrase] }),
            }
        }
        for line in &mut lines {
            line.phrases.sort_by(|one, other| one.rect().x.total_cmp(&other.rect().x));
        }
        Self { lines }
    }

    /// Every phrase, in reading order.
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.lines.iter().flat_map(|line| &line.phrases)
    }

    /// Every word, in reading order.
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.phrases().flat_map(|phrase| &phrase.words)
    }
}

/// Whether two boxes share half the height of the lower one.
pub(super) fn level(one: Rect, other: Rect) -> bool {
    one.bottom().min(other.bottom()) - one.y.max(other.y) >= one.height.min(other.height) / 2.0
}

pub(super) fn text_of<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    words.into_iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

pub(super) fn rect_of<'a>(words: impl IntoIterator<Item = &'a Word>) -> Rect {
    words.into_iter().map(|word| word.rect).reduce(Rect::union).unwrap_or_default()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A screen typed in a fixed-width font, 8 by 16 pixels a letter.
    pub fn typed(rows: &[&str]) -> Reading {
        let mut words = Vec::new();
        for (row, text) in rows.iter().enumerate().rev() {
            let mut column = 0;
            for text in text.split(' ') {
                let letters = text.chars().count();
                let rect = Rect::new(8.0 * column as f32, 16.0 * row as f32, 8.0 * letters as f32, 12.0);
                words.extend((letters > 0).then(|| Word { text: text.into(), rect, confidence: 0.9 }));
                column += letters + 1;
            }
        }
        Reading::new(words)
    }

    #[test]
    fn a_space_joins_words_and_a_gap_parts_them() {
        let reading = typed(&["Save as   Cancel", "  Help"]);
        let lines: Vec<Vec<String>> =
            reading.lines.iter().map(|line| line.phrases.iter().map(Phrase::text).collect()).collect();
        assert_eq!(lines, [vec!["Save as", "Cancel"], vec!["Help"]]);
    }

    #[test]
    fn a_fixed_width_phrase_holds_together_past_its_narrow_marks() {
        let boxes = [
            ("Don", 480.0, 22.0, 9.0),
            ("'", 506.0, 2.0, 9.0),
            ("t", 511.0, 6.0, 9.0),
            ("save", 528.0, 29.0, 7.0),
        ];
        let words = boxes.map(|(text, x, width, height)| Word {
            text: text.into(),
            rect: Rect::new(x, 96.0 - height, width, height),
            confidence: 0.9,
        });
        let found = Reading::new(words.into()).find("Save");
        assert!(matches!(&found[..], [part] if !part.whole), "{found:?}");
    }
}
