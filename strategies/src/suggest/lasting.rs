//! Which of a page's values may go into a locator: those that will be the same in the next run.

use std::sync::LazyLock;

use regex::Regex;

use super::Request;
use crate::baseline::Variant;
use crate::locator::{Branch, Comparison, Condition, Locator, Reading, Subject, Test, branches, playwright};
use crate::page::description::{Describer, ElementDescription};
use crate::page::scene::REDACTED;
use crate::page::text::{Wording, is_date_word, is_elapsed_word, normalise, tokens, words};

/// A longer value is a sentence or a made-up key, and is edited too often to rely on.
const LONGEST_VALUE: usize = 60;
/// A shorter piece of a phrase says too little to know an element by.
const SHORTEST_PIECE: usize = 6;
/// Attributes that hold words for people.
pub(super) const WORDED: [&str; 5] = ["aria-label", "placeholder", "alt", "title", "value"];

/// Knows what is data for one element and its locator.
#[derive(Clone)]
pub(super) struct Lasting<'a> {
    describer: &'a Describer<'a>,
    /// The elements that the same line of a test has found under other parents, and must go on finding.
    peers: &'a [Variant],
    variants: &'a [Variant],
    /// The words and numbers that the locator has. What a user wrote may be written again.
    named: Vec<String>,
    /// The words of the element's text, if the test only looks at it. A locator that held them would
    /// turn the test's assertion into a wait.
    read: Vec<String>,
    /// The words of each text that names the element's record, unless the locator has them.
    record: Vec<Vec<String>>,
    /// The label of an operated control, if it was the same when recorded. Its number is no data.
    steady: Option<&'a str>,
    /// The texts and values that the locator quotes, which may be the arguments of a function.
    pub arguments: Vec<String>,
}

impl<'a> Lasting<'a> {
    pub fn new(describer: &'a Describer<'a>, request: &Request<'a>, node: usize) -> Self {
        let (tree, case) = (&describer.tree, request.case);
        let named = named_words(&case.locator);
        let arguments = arguments(&case.locator);
        let (text, recorded) =
            (tree.text(node), request.recorded().map_or("", |variant| &variant.element.label));
        let quotes =
            |text: &str| arguments.iter().any(|argument| normalise(text).contains(&normalise(argument)));
        let is_read = !request.is_operated() && !quotes(&text) && !quotes(recorded);
        let owner = tree.owner(node).filter(|&(item, _)| tree.is_record(item));
        let keys = owner.iter().flat_map(|(_, keys)| keys).map(|key| words(key));
        let is_steady = request.is_operated() && owner.is_none() && !Wording::new(recorded).is_dated();
        let serves_rows =
            request.scoped && !crate::locator::is_key_alone(&case.locator, &describer.settings.attributes);
        Self {
            describer,
            peers: if serves_rows { &case.baseline.variants } else { &[] },
            variants: &case.baseline.variants,
            read: if is_read { words(&text) } else { Vec::new() },
            record: keys.filter(|key| !key.iter().all(|word| named.contains(word))).collect(),
            steady: is_steady.then_some(recorded),
            named,
            arguments,
        }
    }

    /// Whether the test may read the element's text.
    pub fn is_read(&self) -> bool {
        !self.read.is_empty()
    }

    /// Whether the locator serves several rows, so that nothing of one row may go into it.
    pub fn serves_rows(&self) -> bool {
        self.peers.len() > 1
    }

    /// Whether the locator has every word of this value.
    pub fn is_named(&self, value: &str) -> bool {
        let words = words(value);
        !words.is_empty() && words.iter().all(|word| self.named.contains(word))
    }

    /// Whether the elements that the locator serves agreed on this subject when they were recorded.
    pub fn is_shared(&self, subject: &Subject) -> bool {
        let agree = |one: &ElementDescription, other: &ElementDescription| match subject {
            Subject::Class => true,
            Subject::Attribute(name) => one.attribute(name) == other.attribute(name),
            Subject::Text(_) => one.label == other.label,
        };
        // A label that was recorded in two wordings, as a switch's, says a state.
        let variants = if matches!(subject, Subject::Text(_)) { self.variants } else { self.peers };
        variants.windows(2).all(|pair| agree(&pair[0].element, &pair[1].element))
    }

    /// Whether an id, a class or the like was chosen by a person, and holds no counter or record.
    pub fn is_identifier(&self, value: &str) -> bool {
        let words = words(value);
        let is_counter = |word: &String| word.chars().all(char::is_numeric) && !self.named.contains(word);
        let has_record = self.record.iter().any(|key| key.iter().all(|word| words.contains(word)));
        let is_short = !words.is_empty() && value.len() <= LONGEST_VALUE && !value.contains(REDACTED);
        is_short && !self.describer.is_generated(value) && !words.iter().any(is_counter) && !has_record
    }

    /// A condition on as much of a phrase as lasts: "Parameters" of "Parameters (2)".
    pub fn phrase(&self, subject: Subject, text: &str) -> Option<Condition> {
        self.phrase_without(subject, text, &[self.read.clone(), self.record.concat()].concat())
    }

    /// The same for the text of a caption, which may well name the element's row.
    pub fn caption(&self, text: &str) -> Option<Condition> {
        self.phrase_without(Subject::Text(Reading::Trimmed), text, &[])
    }

    fn phrase_without(&self, subject: Subject, text: &str, data: &[String]) -> Option<Condition> {
        let pieces: Vec<&str> = text.split(' ').collect();
        let has_number = self.steady != Some(text) && pieces.iter().any(|piece| self.is_number(piece));
        let is_data = |piece: &&str| {
            let is_dated = has_number && (self.is_number(piece) || is_date(piece));
            is_dated || piece.contains(REDACTED) || words(piece).iter().any(|word| data.contains(word))
        };
        let runs = pieces.split(is_data).map(|run| run.join(" "));
        let longest = runs.rev().max_by_key(String::len).filter(|run| run.len() <= LONGEST_VALUE)?;
        if longest == text {
            return (!text.trim().is_empty()).then(|| Condition::new(subject, Comparison::Equals, text));
        }
        let piece = longest.trim_matches(|letter: char| !letter.is_alphanumeric());
        let comparison = if text.starts_with(piece) { Comparison::Starts } else { Comparison::Contains };
        (piece.len() >= SHORTEST_PIECE).then(|| Condition::new(subject, comparison, piece))
    }

    /// Conditions on a link's address: all of it, or else the parts that are no record's id.
    pub fn address(&self, href: &str) -> Vec<Condition> {
        let by = |comparison, value: &str| Condition::attribute("href", comparison, value);
        let path = href.split('?').next().unwrap_or_default();
        let is_lasting =
            |part: &str| self.is_identifier(part) && !part.split('/').any(|piece| self.is_number(piece));
        if is_lasting(path) {
            return vec![by(if path == href { Comparison::Equals } else { Comparison::Starts }, path)];
        }
        let segments: Vec<&str> = path.split('/').collect();
        let kinds = segments.windows(2).rev().filter(|pair| is_lasting(pair[0]) && !is_lasting(pair[1]));
        kinds.map(|pair| by(Comparison::Contains, &format!("/{}/", pair[0]))).collect()
    }

    /// A word with one digit in it, such as "S3", is a name.
    fn is_number(&self, piece: &str) -> bool {
        let leads = piece.chars().find(|letter| letter.is_alphanumeric()).is_some_and(char::is_numeric);
        (leads || piece.matches(char::is_numeric).count() > 1) && !self.is_named(piece)
    }
}

/// Whether a word beside a number makes it a date.
fn is_date(piece: &str) -> bool {
    words(piece).iter().any(|word| is_date_word(word) || is_elapsed_word(word))
}

fn named_words(locator: &Locator) -> Vec<String> {
    static POSITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"\[[0-9]+\]|:nth-[a-z-]+\([^)]*\)|\bnth=-?[0-9]+|\binternal:[a-z-]+").ok()
    });
    let said =
        POSITION.as_ref().map(|position| position.replace_all(&locator.value, " ")).unwrap_or_default();
    [words(&said), tokens(&said)].concat()
}

/// What a locator quotes, but for the values that say how a page is built.
fn arguments(locator: &Locator) -> Vec<String> {
    static QUOTED: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"([\[@](?:id|class|role|type)\)? *[~*^$|]?[=,] *)?(?:'([^']*)'|"([^"]*)")"#).ok()
    });
    if locator.using == playwright::USING {
        let all = branches(locator);
        let is_structure =
            |one: &&Condition| one.is_class() || matches!(one.attribute_name(), Some("id" | "role" | "type"));
        let conditions = all.iter().flat_map(Branch::tests).flat_map(Test::conditions);
        return conditions
            .filter(|one| !is_structure(one) && !one.asks_presence())
            .map(|one| one.value.clone())
            .collect();
    }
    if !matches!(locator.using.as_str(), "css selector" | "xpath") && !locator.value.contains(['"', '\'']) {
        return vec![locator.value.clone()];
    }
    let found = QUOTED.iter().flat_map(|quoted| quoted.captures_iter(&locator.value));
    let values =
        found.filter(|found| found.get(1).is_none()).filter_map(|found| found.get(2).or(found.get(3)));
    values.map(|value| value.as_str().to_owned()).filter(|value| !value.trim().is_empty()).collect()
}
