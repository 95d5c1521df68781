//! Text for people to read: counts in words, and a page's text kept from acting on whatever shows it.

use std::borrow::Cow;

/// Whether a character acts instead of showing: it controls a terminal, breaks a line, turns
/// the direction of writing, or is not allowed in XML.
pub(crate) fn is_unprintable(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with each [unprintable](is_unprintable) character spelled out.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let spell = |letter: char| {
        if is_unprintable(letter) { letter.escape_default().to_string() } else { letter.to_string() }
    };
    text.chars().map(spell).collect()
}

/// Such as "1 signal" or "2 signals".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
