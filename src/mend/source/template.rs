//! A value that is put together of fixed texts and arguments. There is one more text than there are arguments.

use std::cmp::Reverse;

/// The most ways to find the arguments in a new value that are tried.
const MOST_PLACINGS: usize = 256;

/// The arguments with which these texts give `value`, if any do. None is empty, or ends the quotes around it.
pub(super) fn arguments<'a>(texts: &[String], value: &'a str) -> Option<Vec<&'a str>> {
    let (first, later) = texts.split_first()?;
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

/// The ways to cut `value` into texts around these arguments, those most like the `old` texts first.
pub(super) fn placings<'a>(old: &[String], arguments: &[String], value: &'a str) -> Vec<Vec<&'a str>> {
    let mut placings = vec![vec![value]];
    for argument in arguments {
        let cuts = |texts: &Vec<&'a str>| {
            let (rest, done) = (texts[texts.len() - 1], &texts[..texts.len() - 1]);
            let cut = |(at, _)| [done, &[&rest[..at], &rest[at + argument.len()..]]].concat();
            rest.match_indices(argument.as_str()).map(cut).collect::<Vec<_>>()
        };
        placings = placings.iter().flat_map(cuts).take(MOST_PLACINGS).collect();
    }
    let likeness =
        |(was, is): (&String, &&str)| <[usize; 2]>::from(shared_ends(was, is)).iter().sum::<usize>();
    placings.sort_by_key(|texts| Reverse(old.iter().zip(texts).map(likeness).sum::<usize>()));
    placings
}

/// Whether each argument stands between the `new` texts as it did before, and not where its letters
/// happen to be: the `1` of `'Row 1'` is not that of `td[1]`.
pub(super) fn keeps_roles(old: &[String], new: &[&str]) -> bool {
    let is_letter = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
    let is_position = |last| matches!(last, Some('[' | '('));
    (1..old.len()).all(|after| {
        let (was_last, is_last) = (old[after - 1].chars().last(), new[after - 1].chars().last());
        let keeps_quoting = match open_quote(&old[..after].concat()) {
            Some(_) => open_quote(&new[..after].concat()).is_some(),
            // The whole value of `By.ID` may move into quotes. A position stays one.
            None => was_last == is_last || !is_position(was_last),
        };
        keeps_quoting
            && (is_position(was_last) || !is_position(is_last))
            && is_letter(was_last) == is_letter(is_last)
            && is_letter(old[after].chars().next()) == is_letter(new[after].chars().next())
    })
}

/// Whether a new argument, after the text `before`, is a word as the old one was, and brings no syntax of its own.
pub(super) fn stays_a_word(before: &str, old: &str, new: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_".contains(letter) || old.contains(letter);
    !new.is_empty()
        && open_quote(before).map_or_else(|| new.chars().all(is_allowed), |quote| !new.contains(quote))
}

/// Shares a new text out among the strings that the old one was split into, and changes as few as it can.
pub(super) fn shares(old: &[&str], new: &str) -> Vec<String> {
    let whole = old.concat();
    let (start, end) = shared_ends(&whole, new);
    let (changed, mut replacement, mut at) =
        (start..whole.len() - end, Some(&new[start..new.len() - end]), 0);
    let share = |(index, text): (usize, &&str)| {
        let within = |offset: usize| offset.clamp(at, at + text.len()) - at;
        let (before, after) = (&text[..within(changed.start)], &text[within(changed.end)..]);
        at += text.len();
        let own = replacement.take_if(|_| changed.start < at || index + 1 == old.len());
        [before, own.unwrap_or_default(), after].concat()
    };
    old.iter().enumerate().map(share).collect()
}

/// How many bytes two texts share at their starts, and then at their ends.
fn shared_ends(one: &str, other: &str) -> (usize, usize) {
    let length = |(one, other): (char, char)| (one == other).then_some(one.len_utf8());
    let start = one.chars().zip(other.chars()).map_while(length).sum();
    (start, one[start..].chars().rev().zip(other[start..].chars().rev()).map_while(length).sum())
}

/// The quote of the selector's string that is open at the end of `text`.
fn open_quote(text: &str) -> Option<char> {
    text.chars().fold(None, |open, letter| match (open, letter) {
        (None, '\'' | '"') => Some(letter),
        _ => open.filter(|&open| open != letter),
    })
}
