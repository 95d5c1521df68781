//! A label as its words, and an identifier as its tokens.

use unicode_normalization::char::is_combining_mark;

use super::lexicon;
use super::normalise::{normalise, words};

/// Stands for a number or a date.
const DATA: &str = "0";

/// A label, prepared for comparison.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Wording {
    words: Vec<String>,
    /// The marks that carry meaning: `+` in "Zoom +", or all of a label without words.
    signs: String,
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let mut wording = Self::of_spaced_words(text);
        if text.contains(|letter| is_unspaced(letter) || is_combining_mark(letter)) {
            let text = normalise(text);
            let words = text.split(|letter: char| {
                !letter.is_alphanumeric() && !is_combining_mark(letter) && letter != '\''
            });
            wording.words = words.flat_map(split_unspaced).collect();
        }
        wording
    }

    /// The same, split only at spaces and marks. Stored digests are made of this, so it must not change.
    pub fn of_spaced_words(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let words = words(text);
        let signs = if words.is_empty() { normalise(text) } else { signs(text) };
        Self { words, signs }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.signs.is_empty()
    }

    /// Whether it names an action that loses something.
    pub fn is_destructive(&self) -> bool {
        self.concepts().iter().any(|concept| lexicon::is_destructive(concept))
    }

    /// Whether it tells a date or a time, which changes by itself.
    pub fn is_dated(&self) -> bool {
        let numbers: Vec<&str> = self.numbers().collect();
        let is_year = |number: &&str| number.len() == 4 && number.starts_with("20");
        let is_clock = numbers.len() > 2
            && (numbers.iter().any(is_year) || numbers.iter().all(|number| number.len() <= 2));
        let is_worded =
            self.words.iter().any(|word| lexicon::is_date_word(word) || lexicon::is_elapsed_word(word));
        is_clock || (is_worded && !numbers.is_empty())
    }

    /// The words that hold a digit.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(String::as_str).filter(|word| has_digit(word))
    }

    /// The same label, with one placeholder for each run of numbers and dates.
    pub fn without_data(&self) -> Self {
        if self.numbers().next().is_none() {
            return self.clone();
        }
        let is_data = |word: &str| has_digit(word) || lexicon::is_date_word(word);
        let mut words: Vec<String> =
            self.words.iter().map(|word| if is_data(word) { DATA } else { word }.to_owned()).collect();
        words.dedup_by(|one, other| one == DATA && other == DATA);
        Self { words, signs: String::new() }
    }

    /// The words without fillers, each action under one name.
    pub(super) fn concepts(&self) -> Vec<String> {
        let mut concepts = Vec::new();
        let mut rest = self.words.as_slice();
        while let [word, tail @ ..] = rest {
            rest = tail;
            if let Some(action) = tail.first().and_then(|next| lexicon::action(&format!("{word} {next}"))) {
                concepts.push(action.to_owned());
                rest = &tail[1..];
            } else if !lexicon::is_filler(word) || (word.len() == 1 && tail.is_empty()) {
                // A last "a" is a name, as in "Plan A".
                concepts.push(lexicon::action(word).unwrap_or(word).to_owned());
            }
        }
        if concepts.is_empty() { self.words.clone() } else { concepts }
    }
}

impl std::fmt::Display for Wording {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.words.join(" "), self.signs)
    }
}

/// Whether a letter is of a script that is written without spaces: Han, kana, Thai, Lao, Burmese or Khmer.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{2ffff}')
}

/// Makes a word of each such letter, so that one digit does not turn a whole sentence into a number.
fn split_unspaced(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    letters.chunk_by(|&one, &next| !is_unspaced(one) && !is_unspaced(next)).map(String::from_iter).collect()
}

fn has_digit(word: &str) -> bool {
    word.contains(char::is_numeric)
}

fn signs(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let is_word = |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|c| c.is_alphanumeric());
    let sign = |(at, &letter): (usize, &char)| match letter {
        '+' | '#' | '$' | '€' | '£' | '¥' | '%' | '<' | '>' | '←' | '→' | '↑' | '↓' | '▲' | '▼' => {
            Some(letter)
        }
        // A hyphen or a dash stands between words, and a minus does not.
        '-' | '−' | '–' if !is_word(at.checked_sub(1)) => {
            let edge = at == 0 || at + 1 == letters.len();
            (edge || letters.get(at + 1).is_some_and(|next| next.is_numeric())).then_some('-')
        }
        _ => None,
    };
    letters.iter().enumerate().filter_map(sign).collect()
}

/// The share of their words that two lists have in common. A misspelt word counts in part.
pub(crate) fn overlap(ours: &[String], theirs: &[String]) -> f32 {
    let near = |one: &String, other: &String| {
        let comparable = one.len().min(other.len()) > 4 && one.as_bytes()[..2] == other.as_bytes()[..2];
        comparable && !has_digit(one) && strsim::normalized_levenshtein(one, other) >= 0.75
    };
    let found = |word: &String, among: &[String]| match among.contains(word) {
        true => 1.0,
        false if among.iter().any(|other| near(word, other)) => 0.7,
        false => 0.0,
    };
    let shared = |one: &[String], other: &[String]| one.iter().map(|word| found(word, other)).sum::<f32>();
    (shared(ours, theirs) + shared(theirs, ours)) / (ours.len() + theirs.len()).max(1) as f32
}

/// The words of an identifier, such as `saveAll` or `btn-primary`. Digits and lone letters are none.
pub(crate) fn tokens(identifier: &str) -> Vec<String> {
    let mut tokens = vec![String::new()];
    let mut after_lower = false;
    for letter in identifier.chars() {
        if !letter.is_alphabetic() || (after_lower && letter.is_uppercase()) {
            tokens.push(String::new());
        }
        if let Some(token) = tokens.last_mut().filter(|_| letter.is_alphabetic()) {
            token.extend(letter.to_lowercase());
        }
        after_lower = letter.is_lowercase();
    }
    tokens.retain(|token| token.len() > 1);
    tokens
}
