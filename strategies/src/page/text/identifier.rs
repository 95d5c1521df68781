//! Ids, classes and their like, as the words and numbers that they are made of.

use std::sync::LazyLock;

use regex::Regex;

/// An identifier, taken apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Identifier {
    /// Its words in order, in lower case. A hash is none.
    pub words: Vec<String>,
    /// The numbers that stand in it by themselves, or end a word.
    pub numbers: Vec<String>,
    /// Its parts that mix letters and digits: a build's hash, or a record's id.
    pub codes: Vec<String>,
}

/// What React's `useId` gives, which counts components and is often set inside a longer id.
static REACT_ID: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new("[:«][rR][0-9a-zA-Z]+[:»]|_[rR]_[0-9a-zA-Z]+_").ok());

impl Identifier {
    pub fn new(value: &str) -> Self {
        let mut identifier = Self::default();
        let value = REACT_ID.as_ref().map_or(value.into(), |counter| counter.replace_all(value, "-"));
        for part in value.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty()) {
            let stem = part.trim_end_matches(char::is_numeric);
            if stem.contains(char::is_numeric) {
                identifier.codes.push(part.to_owned());
                continue;
            }
            identifier
                .numbers
                .extend(Some(part[stem.len()..].to_owned()).filter(|number| !number.is_empty()));
            let mut after_lower = false;
            for (at, letter) in stem.char_indices() {
                if at == 0 || (after_lower && letter.is_uppercase()) {
                    identifier.words.push(String::new());
                }
                identifier.words.last_mut().into_iter().for_each(|word| word.extend(letter.to_lowercase()));
                after_lower = letter.is_lowercase();
            }
        }
        identifier
    }

    /// Its words run together, but for lone letters.
    pub fn spelt(&self) -> String {
        self.words.iter().filter(|word| word.chars().count() > 1).map(String::as_str).collect()
    }

    /// What counts its element among others: its numbers, its codes and its lone letters.
    pub fn counts(&self) -> Vec<&String> {
        self.words
            .iter()
            .filter(|word| word.chars().count() == 1)
            .chain(&self.numbers)
            .chain(&self.codes)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Identifier;

    #[test]
    fn a_name_is_taken_apart_into_words_numbers_and_codes() {
        let Identifier { words, numbers, codes } = Identifier::new("saveDraft-row12_a1b2c-:r5:");
        assert_eq!([words.join(" "), numbers.join(" "), codes.join(" ")], ["save draft row", "12", "a1b2c"]);
    }
}
