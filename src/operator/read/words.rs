//! The words of a goal or a label. The lists here say which words name nothing; a control's role says what to do.

use std::ops::Range;
use std::sync::LazyLock;

use locum_strategies::page::text::{mean_the_same, words};
use regex::Regex;

use crate::operator::variables::has_variable;

const GRAMMAR: &str = "a an the i i'd i'm me my we us our you your it its itself them they this that these those \
    there and then so also too to into in on onto of for from at by with as under per beside is are be was been has \
    have should would can could what which when please now first finally just again all only up down out back";
/// Verbs that fit any control.
const VERBS: &str = "click tap press hit open go navigate visit follow expand show see view list look display choose \
    select pick set put make use give fill complete type enter write turn switch toggle tick check want like need let \
    get take try sort order scroll wait ask asks called named titled";
/// Words that say what sort of thing is meant, and not which.
const SORTS: &str = "button link tab menu item icon field box input checkbox dropdown option page section row form \
    dialog details key changes";
/// Words that a label may have in place of one another, besides those that healing knows.
const ALIKE: [&str; 7] = [
    "add create new plus",
    "edit change update rename pencil",
    "search find filter",
    "name title called named titled rename",
    "more actions",
    "2 second",
    "3 third",
];
const ENDINGS: [&str; 11] = ["ments", "ment", "ers", "ing", "ies", "ed", "es", "er", "s", "e", "y"];

/// How closely one word says another.
pub(super) const SAME: i32 = 10;
const INFLECTED: i32 = 8;
const SYNONYM: i32 = 7;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Word {
    /// In small letters, without its punctuation.
    pub key: String,
    /// Where it is written. The words of a quotation share all that is inside the quotes.
    pub span: Range<usize>,
    /// In quotes, or a `{NAME}`: a text to be taken as it is.
    pub is_literal: bool,
    /// That, or written with a capital or a digit: a name, which a step must account for.
    pub is_name: bool,
    /// The punctuation after it.
    pub stop: Option<char>,
}

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

impl Word {
    /// Whether it is one of these words, and not part of a quotation.
    pub fn is(&self, list: &str) -> bool {
        !self.is_literal && lists(list, &self.key)
    }

    pub fn is_grammar(&self) -> bool {
        !self.is_name && self.is(GRAMMAR)
    }

    pub fn is_verb(&self) -> bool {
        self.is(VERBS)
    }

    /// Whether it asks for a form or a question to be answered with yes, whatever the button says.
    pub fn sends(&self) -> bool {
        self.is("save submit send confirm accept apply ok yes")
    }

    /// Whether it asks for the opposite.
    pub fn declines(&self) -> bool {
        self.is("cancel close dismiss no keep back decline")
    }

    /// Whether a step may leave it unexplained. It can still be a label, as "Open" is.
    pub fn is_plain(&self) -> bool {
        !self.is_name && (self.is(GRAMMAR) || self.is(VERBS) || self.is(SORTS))
    }
}

pub(super) fn split(text: &str) -> Vec<Word> {
    static PIECE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#""([^"]*)"|“([^”]*)”|‘([^’]*)’|\B'([^']+)'\B|\n|[^\s"“=]+"#).ok());
    let mut all: Vec<Word> = Vec::new();
    for piece in PIECE.iter().flat_map(|piece| piece.captures_iter(text)) {
        let mut groups = piece.iter().flatten();
        let (Some(whole), quoted) = (groups.next(), groups.next()) else { continue };
        if let Some(quoted) = quoted {
            let keys = split(&quoted.as_str().replace(['"', '“', '‘'], " ")).into_iter().map(|word| word.key);
            let keys =
                Some(keys.collect::<Vec<_>>()).filter(|keys| !keys.is_empty()).unwrap_or(vec![String::new()]);
            let word = |key| Word { key, span: quoted.range(), is_literal: true, is_name: true, stop: None };
            all.extend(keys.into_iter().map(word));
            continue;
        }
        let bare = whole.as_str().trim_end_matches([',', '.', ';', ':', '!', '?', '\n']);
        let stop = whole.as_str()[bare.len()..].chars().next();
        let bare = ["'s", "’s"].iter().find_map(|owns| bare.strip_suffix(owns)).unwrap_or(bare);
        let key =
            Some(words(bare).join(" ")).filter(|key| !key.is_empty()).unwrap_or_else(|| bare.to_owned());
        let span = whole.start()..whole.start() + bare.len();
        match all.last_mut() {
            Some(last) if bare.is_empty() => last.stop = stop.or(last.stop),
            None if bare.is_empty() => {}
            // "Log in" is one word, as "Login" is.
            Some(last)
                if last.is("log sign look") && last.stop.is_none() && lists("in on out off up for", &key) =>
            {
                let pair = format!("{} {key}", last.key)
                    .replace("look for", "look up")
                    .replace("sign on", "sign in");
                (last.key, last.span.end, last.stop) = (pair.replace(" off", " out"), span.end, stop);
            }
            last => {
                let starts = last.is_none_or(|last| last.stop.is_some_and(|stop| !",:".contains(stop)));
                let mut letters = bare.chars().skip(usize::from(starts));
                let is_name = (letters.any(char::is_uppercase) && !lists("i i'd i'm", &key))
                    || bare.contains(|letter: char| letter.is_numeric() || "@_".contains(letter));
                let is_literal = has_variable(bare);
                all.push(Word { key, span, is_literal, is_name: is_name || is_literal, stop });
            }
        }
    }
    all
}

/// "Reordering" and "reorder" come to the same.
pub(super) fn stem(word: &str) -> &str {
    ENDINGS
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2))
        .map_or(word, stem)
}

/// How closely a goal's word says a label's, or 0.
pub(super) fn closeness(said: &str, shown: &str) -> i32 {
    let plain = |word| if mean_the_same(word, "search") { "search" } else { word };
    match () {
        () if said == shown => SAME,
        () if stem(said) == stem(shown) => INFLECTED,
        () if ALIKE.iter().any(|alike| lists(alike, plain(said)) && lists(alike, shown)) => SYNONYM,
        () if mean_the_same(said, shown) => SYNONYM,
        () => 0,
    }
}
