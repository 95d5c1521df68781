//! How alike two labels are, and whether they can mean the same.

use unicode_normalization::char::is_combining_mark;

use super::lexicon::{self, are_opposites};
use super::normalise::{normalise, words};

/// Stands for a number or a date.
const DATA: &str = "0";
/// In a shorter word one letter makes another word, as in "filing" and "filling".
const SHORTEST_RESPELLED: usize = 7;

/// A label, prepared for comparison.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Wording {
    words: Vec<String>,
    /// The marks that carry meaning: `+` in "Zoom +", or all of a label without words.
    signs: String,
}

/// How a new label stands to an old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Relation {
    /// It reads the same.
    Same,
    /// It says the same in other words: "Sign in" and "Log in".
    Synonym,
    /// One adds words to the other: "Email" and "Email address".
    Extended,
    /// They share no word.
    Unrelated,
    /// One word took another's place: "Export CSV" and "Export PDF".
    Substituted,
    /// They cannot mean the same, for this reason.
    Contradicts(&'static str),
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

    /// Whether it has all of these words of an identifier, or words that mean the same. `signin` is in "Log in".
    pub fn has_words(&self, words: &[&str]) -> bool {
        let concepts = self.concepts();
        let has = |word: &str| {
            let mut joined = (1..=3).flat_map(|length| self.words.windows(length)).map(<[String]>::concat);
            joined.any(|own| own == word)
                || lexicon::action(word).is_some_and(|action| concepts.iter().any(|own| own == action))
        };
        words.iter().all(|word| has(word))
            || has(&words.concat())
            || lexicon::action(&words.join(" ")).is_some_and(has)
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

    /// Its words, with no digits.
    pub fn only_words(&self) -> Self {
        let words = self.words.iter().map(|word| word.replace(char::is_numeric, ""));
        Self { words: words.filter(|word| !word.is_empty()).collect(), signs: String::new() }
    }

    /// Whether a number in it says how far along a flow is, as in "Step 2 of 4".
    pub fn counts_steps(&self) -> bool {
        self.words.windows(2).any(|pair| lexicon::is_step_word(&pair[0]) && has_digit(&pair[1]))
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

    /// Whether it is a number or a date and nothing more.
    pub fn is_bare_value(&self) -> bool {
        self.without_data().words == [DATA]
    }

    /// Whether all of `part` stands in it, word for word.
    pub fn contains(&self, part: &Self) -> bool {
        if part.words.is_empty() {
            return self.signs.contains(&part.signs);
        }
        self.words.windows(part.words.len()).any(|window| window == part.words)
    }

    /// From 0 for nothing shared to 1 for the same reading.
    pub fn similarity(&self, other: &Self) -> f32 {
        if self.words == other.words {
            return match (self.signs == other.signs, self.words.is_empty()) {
                (true, _) => 1.0,
                (false, false) => 0.9,
                (false, true) => 0.0,
            };
        }
        if self.joins_words(other) {
            return 0.9;
        }
        // Short of 1, so that an element with the very same label always fits better.
        0.85 * overlap(&self.words, &other.words)
    }

    /// How `new` stands to this label. `pressed` says that both label actions.
    pub fn relation(&self, new: &Self, pressed: bool) -> Relation {
        if self == new {
            return Relation::Same;
        }
        if !self.signs.is_empty() && !new.signs.is_empty() && self.signs != new.signs {
            return Relation::Contradicts("another sign");
        }
        if self.words.is_empty() || new.words.is_empty() {
            return Relation::Unrelated;
        }
        let (ours, theirs) = (self.concepts(), new.concepts());
        if ours == theirs || self.joins_words(new) || self.is_respelled(new) {
            return Relation::Synonym;
        }
        if let Some(reason) = self.contradiction(new) {
            return Relation::Contradicts(reason);
        }
        let (lost, gained) = (missing(&ours, &theirs), missing(&theirs, &ours));
        if pressed && actions_conflict(&lost, &gained) {
            return Relation::Contradicts("another action");
        }
        match (lost.is_empty() || gained.is_empty(), lost.len() == ours.len()) {
            (_, true) => Relation::Unrelated,
            (true, false)
                if !pressed
                    && lost.len() != gained.len()
                    && lost.iter().chain(&gained).all(|word| lexicon::is_padding(word)) =>
            {
                Relation::Synonym
            }
            (true, false) if lost.len() != gained.len() => Relation::Extended,
            _ => Relation::Substituted,
        }
    }

    /// Whether only spaces differ, as in "Data tables" and "DataTables".
    fn joins_words(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.words.iter(), other.words.iter());
        ours.flat_map(|word| word.bytes()).eq(theirs.flat_map(|word| word.bytes()))
            && self.numbers().eq(other.numbers())
    }

    /// Whether only the spelling of long words differs: a doubled letter, or British for American.
    fn is_respelled(&self, other: &Self) -> bool {
        let spelling = |word: &String| {
            let mut letters: Vec<char> = word.replace("our", "or").replace('z', "s").chars().collect();
            letters.dedup();
            letters
        };
        let is_long = |word: &String| word.len() >= SHORTEST_RESPELLED && !has_digit(word);
        let is_same = |(ours, theirs): (&String, &String)| {
            ours == theirs || (is_long(ours) && is_long(theirs) && spelling(ours) == spelling(theirs))
        };
        self.words.len() == other.words.len() && self.words.iter().zip(&other.words).all(is_same)
    }

    fn contradiction(&self, new: &Self) -> Option<&'static str> {
        let (lost, gained) = (missing(&self.words, &new.words), missing(&new.words, &self.words));
        let on_both = |test: fn(&str) -> bool| lost.iter().any(|w| test(w)) && gained.iter().any(|w| test(w));
        let on_one = |test: fn(&str) -> bool| lost.iter().any(|w| test(w)) != gained.iter().any(|w| test(w));
        let numbered = self.numbers().next().is_some() && new.numbers().next().is_some();
        // Once numbers are taken for data, it does not matter how many there are.
        let are_data = self.numbers().chain(new.numbers()).all(|number| number == DATA);
        if numbered && !are_data && !self.numbers().eq(new.numbers()) {
            Some("a number")
        } else if on_both(|word| word.chars().count() == 1 && word != DATA && !word.contains(is_unspaced)) {
            Some("a letter")
        } else if on_one(lexicon::is_negation) {
            Some("a negation")
        } else if on_one(lexicon::is_quantifier) {
            Some("a word such as \"all\"")
        } else if lost.iter().any(|old| gained.iter().any(|new| are_opposites(old, new))) {
            Some("an opposite word")
        } else {
            None
        }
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

fn missing<'a>(ours: &'a [String], theirs: &[String]) -> Vec<&'a str> {
    ours.iter().filter(|word| !theirs.contains(word)).map(String::as_str).collect()
}

fn actions_conflict(lost: &[&str], gained: &[&str]) -> bool {
    let actions = |words: &[&str]| words.iter().filter_map(|word| lexicon::action(word)).collect::<Vec<_>>();
    let (lost, gained) = (actions(lost), actions(gained));
    let agree = lost.iter().any(|old| gained.iter().any(|new| lexicon::actions_agree(old, new)));
    !lost.is_empty() && !gained.is_empty() && !agree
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

#[cfg(test)]
mod tests {
    use super::Relation::*;
    use super::*;

    #[test]
    fn labels_are_related_by_what_they_mean() {
        for (old, new, relation) in [
            ("Name:", "NAME", Same),
            ("Sign in", "Log in", Synonym),
            ("Save changes", "Save", Synonym),
            ("E-mail", "Email", Synonym),
            ("Add", "+ Add", Synonym),
            ("Favourite organisations", "Favorite organizations", Synonym),
            ("Shipping addresses", "Shipping adresses", Synonym),
            ("Contacts", "Contracts", Unrelated),
            ("Filing", "Filling", Unrelated),
            ("Email", "Email address", Extended),
            ("Submit", "Send", Unrelated),
            ("Export CSV", "Export PDF", Substituted),
            ("Euros to pounds", "Pounds to euros", Substituted),
            ("Plan A", "Plan B", Contradicts("a letter")),
            ("Page 1", "Page 11", Contradicts("a number")),
            ("1.5 kg", "15 kg", Contradicts("a number")),
            ("Zoom +", "Zoom −", Contradicts("another sign")),
            ("Save", "Don’t save", Contradicts("a negation")),
            ("Delete", "Delete all", Contradicts("a word such as \"all\"")),
            ("Follow", "Unfollow", Contradicts("an opposite word")),
            ("Turn on", "Turn off", Contradicts("an opposite word")),
            ("Sign in", "Sign up", Contradicts("another action")),
            ("Confirm", "Cancel", Contradicts("another action")),
        ] {
            assert_eq!(Wording::new(old).relation(&Wording::new(new), true), relation, "{old} / {new}");
        }
    }

    #[test]
    fn numbers_and_dates_can_be_set_aside() {
        let plain = |text| Wording::new(text).without_data();
        assert_eq!(plain("Due 3 March 2024"), plain("Due 17 Oct 2025"));
        assert_ne!(plain("Due 3 March"), plain("Paid 3 March"));
        assert!(Wording::new("$1,200.50").is_bare_value());
    }

    #[test]
    fn identifiers_split_into_words() {
        assert_eq!(tokens("saveAll_btn-2 x"), ["save", "all", "btn"]);
    }
}
