//! Finds a text among the words that were read.

use super::layout::{rect_of, text_of};
use super::{Phrase, Reading, Word, reads_as};
use crate::page::geometry::Rect;
use crate::page::text::normalise;

/// Marks that may lead or follow a text without changing it. Signs, units and currencies are not among them.
const OPENING: &[char] = &['"', '\'', '“', '‘', '«', '(', '['];
const CLOSING: &[char] = &['"', '\'', '”', '’', '»', ')', ']', '.', ',', ':', ';', '!', '?', '…', '*'];
/// Below this confidence, a word of one or two letters is more often an icon than text.
const DOUBTFUL: f32 = 0.6;

/// One place where a text was read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occurrence {
    /// The words as they were read.
    pub text: String,
    /// The box around them.
    pub rect: Rect,
    /// The box around those on one line: the longest line, if the text wraps.
    pub core: Rect,
    /// The lowest confidence among them.
    pub confidence: f32,
    /// Whether they are a whole phrase. `Save` is only a part of `Save as`.
    pub whole: bool,
}

impl Occurrence {
    fn of(lines: &[&[Word]], whole: bool) -> Self {
        let words = || lines.iter().copied().flatten();
        let core =
            lines.iter().map(|&line| rect_of(line)).max_by(|one, other| one.width.total_cmp(&other.width));
        Self {
            text: text_of(words()),
            rect: rect_of(words()),
            core: core.unwrap_or_default(),
            confidence: words().map(|word| word.confidence).fold(1.0, f32::min),
            whole,
        }
    }
}

impl Reading {
    /// Every place where whole words read as `wanted`, in reading order. They may wrap onto further lines.
    pub fn find(&self, wanted: &str) -> Vec<Occurrence> {
        let mut found: Vec<Occurrence> = Vec::new();
        for phrase in self.phrases() {
            found.extend((0..phrase.words.len()).filter_map(|start| self.read_from(phrase, start, wanted)));
        }
        // A stray mark before a text is a second start for the same match.
        found.dedup_by(|later, earlier| earlier.rect.contains(later.rect));
        found
    }

    /// The phrase that is most like `wanted`, among those whose box passes `allowed`.
    pub fn nearest(&self, wanted: &str, allowed: impl Fn(Rect) -> bool) -> Option<&Phrase> {
        let wanted = normalise(wanted);
        let likeness = |words: &[Word]| strsim::normalized_levenshtein(&normalise(&text_of(words)), &wanted);
        let score = |phrase: &Phrase| {
            let parts = phrase.words.windows(wanted.split(' ').count());
            likeness(&phrase.words) + parts.map(likeness).fold(likeness(&phrase.words), f64::max)
        };
        let scored =
            self.phrases().filter(|phrase| allowed(phrase.rect())).map(|phrase| (score(phrase), phrase));
        scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, phrase)| phrase)
    }

    fn read_from(&self, first: &Phrase, start: usize, wanted: &str) -> Option<Occurrence> {
        let (mut phrase, mut from, mut lines) = (first, start, Vec::new());
        let (mut seen, length) = (String::new(), letters(wanted));
        loop {
            for (index, word) in phrase.words.iter().enumerate().skip(from) {
                seen.push_str(&word.text);
                // Of the confusions, only `rn` for `m` changes the count of letters.
                if letters(&seen) > 2 * length {
                    return None;
                }
                if 2 * letters(&seen) >= length && is_same(&seen, wanted) {
                    lines.push(&phrase.words[from..=index]);
                    let mut others = first.words[..start].iter().chain(&phrase.words[index + 1..]);
                    let found = Occurrence::of(&lines, others.all(|word| is_ornament(word, wanted)));
                    return (length > 2 || found.confidence >= DOUBTFUL).then_some(found);
                }
                seen.push(' ');
            }
            lines.push(&phrase.words[from..]);
            (phrase, from) = (self.wrapped(phrase)?, 0);
        }
    }

    /// The phrase on the very next line, where `phrase` would go on.
    fn wrapped(&self, phrase: &Phrase) -> Option<&Phrase> {
        let upper = phrase.rect();
        self.phrases().find(|next| {
            let lower = next.rect();
            lower.y > upper.centre().1
                && lower.y - upper.bottom() <= 1.1 * upper.height.max(lower.height)
                && lower.x < upper.right()
                && upper.x < lower.right()
        })
    }
}

fn letters(text: &str) -> usize {
    text.chars().filter(|letter| letter.is_alphanumeric()).count()
}

fn is_same(seen: &str, wanted: &str) -> bool {
    let opened = seen.trim_start_matches(OPENING);
    let unended = seen.trim_end_matches(['.', ',', ':', ';']);
    [seen, unended, opened, seen.trim_end_matches(CLOSING), opened.trim_end_matches(CLOSING)]
        .into_iter()
        .any(|seen| !seen.is_empty() && reads_as(seen, wanted))
}

/// An icon, a bullet or an arrow beside a label. Beside a number, a sign or a unit is part of its meaning.
fn is_ornament(word: &Word, wanted: &str) -> bool {
    let is_numeric = |text: &str| text.chars().any(char::is_numeric);
    match letters(&word.text) {
        0 => {
            !(is_numeric(wanted)
                && word.text.contains(['-', '−', '–', '+', '%', '$', '€', '£', '¥', '<', '>']))
        }
        1 | 2 => word.confidence < DOUBTFUL && !is_numeric(&word.text),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::super::layout::tests::typed;

    fn found(rows: &[&str], wanted: &str) -> Vec<(String, bool)> {
        typed(rows).find(wanted).into_iter().map(|found| (found.text, found.whole)).collect()
    }

    #[test]
    fn a_label_is_whole_only_when_no_word_adjoins_it() {
        let wholes: Vec<bool> = found(&["Save as   Save   Don't save   Saved"], "save")
            .into_iter()
            .map(|found| found.1)
            .collect();
        assert_eq!(wholes, [false, true, false]);
    }

    #[test]
    fn punctuation_and_bullets_are_passed_over() {
        assert_eq!(found(&["» Name:"], "Name"), [("Name:".into(), true)]);
        assert_eq!(found(&["\" Name"], "Name").len(), 1);
        assert_eq!(found(&["Loading..."], "Loading"), [("Loading...".into(), true)]);
        assert_eq!(found(&["+   -"], "+"), [("+".into(), true)]);
    }

    #[test]
    fn a_number_keeps_its_sign_its_point_and_its_unit() {
        assert_eq!(found(&["-5   .5   5%   $5   1.5   55   5,000"], "5"), []);
        assert_eq!(found(&["- 5"], "5"), [("5".into(), false)]);
    }

    #[test]
    fn a_label_may_wrap_but_not_jump() {
        assert_eq!(found(&["Add to   Help", "basket"], "Add to basket"), [("Add to basket".into(), true)]);
        assert_eq!(found(&["Add to", "", "", "basket"], "Add to basket"), []);
        assert_eq!(found(&["Add to    basket"], "Add to basket"), []);
    }

    #[test]
    fn the_nearest_text_is_the_most_alike() {
        let reading = typed(&["Open   Save draft as   Sale   Quit"]);
        let nearest = |wanted| reading.nearest(wanted, |_| true).unwrap().text();
        assert_eq!(nearest("Save drafts"), "Save draft as");
        assert_eq!(nearest("Quite"), "Quit");
    }
}
