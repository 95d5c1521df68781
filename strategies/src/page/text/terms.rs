//! A text and some names, as numbers that are quick to compare.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::normalise::normalise;
use super::wording::{is_unspaced, tokens};

/// Stands for a word, a number, a name or a whole text.
pub(crate) type Term = u64;

pub(crate) fn term(text: impl Hash) -> Term {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// What one atom says and is called. Each list is sorted, and has no term twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    /// Its words, and its numbers.
    pub words: Vec<Term>,
    /// Its text with any numbers as one word, unless it has none.
    pub reading: Option<Term>,
    pub shape: Option<Term>,
    /// Its names, and the words in them.
    pub names: Vec<Term>,
}

impl Terms {
    /// `names` are parted by spaces, and each starts with a mark of its kind.
    pub fn new(text: &str, shape: &str, names: &str) -> Self {
        let folded = folded(text);
        let words = folded.split(' ').chain(numbers(text)).filter(|word| !word.is_empty()).map(term);
        Self {
            words: sorted(words),
            reading: (!folded.is_empty()).then(|| term((&folded, "reading"))),
            shape: (!shape.is_empty()).then(|| term((shape, "shape"))),
            names: Self::of_names(names),
        }
    }

    pub fn of_names(names: &str) -> Vec<Term> {
        let keys = names.split(' ').filter(|name| !name.is_empty() && !name.starts_with('.'));
        let words = tokens(names).into_iter().map(|word| term((word, "name")));
        sorted(keys.map(|key| term((&key[key.ceil_char_boundary(1)..], "key"))).chain(words))
    }
}

fn sorted(terms: impl Iterator<Item = Term>) -> Vec<Term> {
    let mut terms: Vec<Term> = terms.collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// A text's words in one spelling, parted by spaces, with `0` for each run of numbers.
///
/// Punctuation goes, unless there is nothing else. A letter of a script without spaces is a word.
pub(crate) fn folded(text: &str) -> String {
    let plain = if text.is_ascii() { text.to_ascii_lowercase() } else { normalise(text) };
    let mut words: Vec<&str> = Vec::new();
    let mut start = None;
    for (at, letter) in plain.char_indices().chain([(plain.len(), ' ')]) {
        let is_word = !letter.is_numeric() && (letter.is_alphabetic() || is_mark(letter));
        if !is_word || is_unspaced(letter) {
            words.extend(start.take().map(|start| &plain[start..at]));
        }
        if is_word {
            start.get_or_insert(at);
        } else if letter.is_numeric() && words.last() != Some(&"0") {
            words.push("0");
        } else if "×✕✖✗⨯".contains(letter) {
            // A cross is written in many ways.
            words.push("x");
        } else if letter == '-'
            && words.last() != Some(&"0")
            && plain[at + 1..].starts_with(|next: char| next.is_numeric() || "$€£¥".contains(next))
            && !plain[..at].ends_with(char::is_alphanumeric)
        {
            words.push("-");
        } else if "+$€£¥%".contains(letter) {
            words.push(&plain[at..at + letter.len_utf8()]);
        }
    }
    if words.is_empty() { plain.trim().to_owned() } else { words.join(" ") }
}

/// The runs of digits in a text.
pub(crate) fn numbers(text: &str) -> Vec<&str> {
    text.split(|letter: char| !letter.is_numeric()).filter(|number| !number.is_empty()).collect()
}

fn is_mark(letter: char) -> bool {
    !letter.is_ascii() && unicode_normalization::char::is_combining_mark(letter)
}

#[cfg(test)]
mod tests {
    use super::folded;

    #[test]
    fn a_text_folds_to_its_words_with_its_numbers_as_one() {
        for (text, words) in [
            ("  Save  Changes… ", "save changes"),
            ("Due 12/03/2026, 14:05", "due 0"),
            ("Zoom +", "zoom +"),
            ("29 €", "0 €"),
            ("-$20", "- $ 0"),
            ("× Stock", "x stock"),
            ("保存3件", "保 存 0 件"),
        ] {
            assert_eq!(folded(text), words);
        }
    }
}
