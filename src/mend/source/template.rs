//! A locator's value that is put together at run time, of fixed texts and arguments.

use std::ops::Range;

use super::Language;
use super::quoted::Quoted;

/// The most ways to find the arguments in a suggestion that are tried.
const MOST_PLACINGS: usize = 256;

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Fixed(Fixed),
    /// With the code that fills it.
    Hole(String),
}

#[derive(Clone, Debug)]
pub(super) struct Fixed {
    pub text: String,
    /// Where it is written, unless that is a constant, which other code may use too.
    pub written: Option<(Range<usize>, Quoted)>,
}

#[derive(Debug)]
pub(super) struct Template {
    /// What stands before, between and after the holes. There is one more of these than of holes.
    segments: Vec<Vec<Fixed>>,
    texts: Vec<String>,
    pub holes: Vec<String>,
}

/// Why a template cannot give the suggested values.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Unfit {
    #[error("it is built at run time, and the suggestion does not keep its arguments in their order")]
    LosesArguments,
    #[error("it is built at run time, and no one change serves all of its arguments")]
    Disagree,
    #[error("it is built at run time, and the change lies in a constant or in several strings")]
    NotWrittenHere,
    #[error("it is built at run time, and its raw string cannot hold the new quotes")]
    CannotSpell,
}

impl Template {
    pub fn new(pieces: Vec<Piece>) -> Option<Self> {
        let (mut segments, mut holes) = (vec![Vec::new()], Vec::new());
        for piece in pieces {
            match piece {
                Piece::Fixed(fixed) => segments.last_mut()?.push(fixed),
                Piece::Hole(code) => {
                    holes.push(code);
                    segments.push(Vec::new());
                }
            }
        }
        let texts: Vec<String> = segments.iter().map(|segment| joined(segment)).collect();
        // One with no letter of its own, such as `#{id}`, fits locators that it never made.
        let has_letter = texts.iter().any(|text| text.contains(char::is_alphabetic));
        has_letter.then_some(Self { segments, texts, holes })
    }

    /// The arguments with which it gives `value`, if any do. None is empty, or ends the quotes around it.
    pub fn arguments<'a>(&self, value: &'a str) -> Option<Vec<&'a str>> {
        let (first, later) = self.texts.split_first()?;
        let (mut at, mut arguments) = (value.starts_with(first).then_some(first.len())?, Vec::new());
        for (index, text) in later.iter().enumerate() {
            let shortest = at + value[at..].chars().next()?.len_utf8();
            let length = if index + 1 == later.len() {
                value[shortest..].strip_suffix(text.as_str())?.len()
            } else {
                value[shortest..].find(text.as_str())?
            };
            let argument = &value[at..shortest + length];
            if open_quote(&value[..at]).is_some_and(|quote| argument.contains(quote)) {
                return None;
            }
            arguments.push(argument);
            at = shortest + length + text.len();
        }
        (at == value.len()).then_some(arguments)
    }

    /// The edits of its fixed texts after which it gives each second value where it gave the first.
    pub fn edits(
        &self,
        values: &[(String, String)],
        language: Language,
    ) -> Result<Vec<(Range<usize>, String)>, Unfit> {
        let mut wanted = Vec::new();
        for (old, new) in values {
            wanted.push((self.arguments(old).ok_or(Unfit::Disagree)?, new.as_str()));
        }
        let (arguments, new) = wanted.first().ok_or(Unfit::Disagree)?;
        let mut placings = placings(new, arguments);
        placings.retain(|texts| self.keeps_roles(texts));
        if placings.is_empty() {
            return Err(Unfit::LosesArguments);
        }
        placings.retain(|texts| wanted.iter().all(|(arguments, new)| filled(texts, arguments) == *new));
        let texts = placings.into_iter().max_by_key(|texts| self.likeness(texts)).ok_or(Unfit::Disagree)?;
        let changed = self.segments.iter().zip(texts).filter(|(segment, text)| joined(segment) != *text);
        changed.map(|(segment, text)| edit(segment, text, language)).collect()
    }

    /// Whether each argument stands between these texts as it did before, and not where its letters
    /// happen to be: the `1` of `'Row 1'` is not that of `td[1]`.
    fn keeps_roles(&self, texts: &[&str]) -> bool {
        let letter = |letter: Option<char>| letter.filter(|letter| letter.is_alphanumeric());
        (0..self.holes.len()).all(|hole| {
            let (was_before, is_before) = (self.texts[..=hole].concat(), texts[..=hole].concat());
            let (was_last, is_last) = (self.texts[hole].chars().last(), texts[hole].chars().last());
            let keeps_quoting = match (open_quote(&was_before), open_quote(&is_before)) {
                (Some(_), is) => is.is_some(),
                // The whole value of `By.ID` may move into quotes. A position stays one.
                (None, _) => was_last == is_last || !matches!(was_last, Some('[' | '(')),
            };
            let is_position = |last| matches!(last, Some('[' | '('));
            keeps_quoting
                && (is_position(was_last) || !is_position(is_last))
                && letter(was_last).is_some() == letter(is_last).is_some()
                && letter(self.texts[hole + 1].chars().next()).is_some()
                    == letter(texts[hole + 1].chars().next()).is_some()
        })
    }

    /// How many characters beside the holes stay as they were.
    fn likeness(&self, texts: &[&str]) -> usize {
        let shared = |(was, is): (&String, &&str)| {
            let start = was.chars().zip(is.chars()).take_while(|(one, other)| one == other).count();
            start + was.chars().rev().zip(is.chars().rev()).take_while(|(one, other)| one == other).count()
        };
        self.texts.iter().zip(texts).map(shared).sum()
    }
}

/// The ways to cut `value` into the texts around these arguments.
fn placings<'a>(value: &'a str, arguments: &[&str]) -> Vec<Vec<&'a str>> {
    let mut placings = vec![vec![value]];
    for &argument in arguments {
        let cuts = |texts: &Vec<&'a str>| {
            let (rest, done) = (texts[texts.len() - 1], &texts[..texts.len() - 1]);
            let cut = |(at, _)| [done, &[&rest[..at], &rest[at + argument.len()..]]].concat();
            rest.match_indices(argument).map(cut).collect::<Vec<_>>()
        };
        placings = placings.iter().flat_map(cuts).take(MOST_PLACINGS).collect();
    }
    placings
}

/// The edit of one literal after which a segment reads as `text`.
fn edit(segment: &[Fixed], text: &str, language: Language) -> Result<(Range<usize>, String), Unfit> {
    let share = |(index, fixed): (usize, &Fixed)| {
        let rest =
            text.strip_prefix(&joined(&segment[..index]))?.strip_suffix(&joined(&segment[index + 1..]))?;
        Some((fixed.written.clone()?, rest))
    };
    let ((span, quoted), share) = segment.iter().enumerate().find_map(share).ok_or(Unfit::NotWrittenHere)?;
    Ok((span, quoted.spell(share, language).ok_or(Unfit::CannotSpell)?))
}

fn joined(segment: &[Fixed]) -> String {
    segment.iter().map(|fixed| fixed.text.as_str()).collect()
}

fn filled(texts: &[&str], arguments: &[&str]) -> String {
    texts.iter().zip(arguments.iter().chain([&""])).flat_map(|(text, argument)| [*text, *argument]).collect()
}

/// The quote of the selector's string that is open at the end of `text`.
fn open_quote(text: &str) -> Option<char> {
    text.chars().fold(None, |open, letter| match (open, letter) {
        (None, '\'' | '"') => Some(letter),
        _ => open.filter(|&open| open != letter),
    })
}
