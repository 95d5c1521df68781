//! Ids, classes and their like, as the words and numbers that they are made of.

use std::sync::LazyLock;

use regex::Regex;

use super::lexicon;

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

    /// The words that say which element it is: no lone letter, and no `btn` or `input`.
    pub fn meaning(&self) -> Vec<&str> {
        let says_which = |&(at, word): &(usize, &str)| {
            word.chars().count() > 1
                && !lexicon::is_widget_word(word)
                && (at > 0 || !lexicon::is_hook_prefix(word))
        };
        self.words.iter().map(String::as_str).enumerate().filter(says_which).map(|(_, word)| word).collect()
    }

    /// Whether the two differ only in a letter that counts, as `zone-a` and `zone-b` do.
    pub fn has_another_letter(&self, other: &Self) -> bool {
        let is_letter = |word: &String| word.chars().count() == 1;
        let mut differing = self.words.iter().zip(&other.words).filter(|(ours, theirs)| ours != theirs);
        self.words.len() == other.words.len()
            && self.words.first() == other.words.first()
            && differing.next().is_some_and(|(ours, theirs)| is_letter(ours) && is_letter(theirs))
    }

    /// Whether the other has a different word where this one names a kind of control.
    pub fn names_another_control(&self, other: &Self) -> bool {
        let is_replaced =
            |(ours, theirs): (&String, &String)| ours != theirs && lexicon::is_control_word(ours);
        self.words.len() == other.words.len() && self.words.iter().zip(&other.words).any(is_replaced)
    }

    /// Whether the two differ at most in their first word, as `p-Tab` and `lm-Tab` do.
    pub fn has_same_ending(&self, other: &Self) -> bool {
        self.words.len() > 1 && self.words.get(1..) == other.words.get(1..) && self.numbers == other.numbers
    }

    /// The words of its meaning that another lacks. `signin` and `sign-in` lack nothing.
    pub fn lacking_in<'a>(&'a self, other: &Self) -> Vec<&'a str> {
        let (ours, theirs) = (self.meaning(), other.meaning());
        if ours.concat() == theirs.concat() {
            return Vec::new();
        }
        ours.into_iter().filter(|word| !theirs.contains(word)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_identifier_is_words_and_numbers_and_no_hash() {
        for (value, meaning, numbers) in [
            ("saveAll_btn-2", "save all", "2"),
            ("Team_invite__a1B2c", "team invite", ""),
            ("order1042", "order", "1042"),
            ("2026-03-15", "", "2026 03 15"),
            ("radix-:rcs:-trigger", "radix trigger", ""),
            ("qa-deploy-test", "deploy test", ""),
            ("w4", "", "4"),
            ("отправить-заказ", "отправить заказ", ""),
        ] {
            let identifier = Identifier::new(value);
            assert_eq!(identifier.meaning().join(" "), meaning);
            assert_eq!(identifier.numbers.join(" "), numbers);
        }
    }
}
