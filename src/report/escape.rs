//! Keeping a page's text from acting on whatever shows it.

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
    let spell = |letter: char| match is_unprintable(letter) {
        true => letter.escape_default().to_string(),
        false => letter.to_string(),
    };
    text.chars().map(spell).collect()
}
