//! String literals: from their escapes to their values, and back.

use super::Language;
use crate::text::is_unprintable;

/// The value of a literal's body, unless it has an escape that no locator would hold.
pub(super) fn unescape(body: &str, language: Language) -> Option<String> {
    // Java and JavaScript spell a character beyond U+FFFF as two escapes.
    let mut units: Vec<u16> = Vec::new();
    let mut rest = body;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let letter = escape.chars().next()?;
        rest = &escape[letter.len_utf8()..];
        let hex = |digits: &str| u32::from_str_radix(digits, 16).ok();
        let (code, length) = match letter {
            'n' => (0xa, 0),
            'r' => (0xd, 0),
            't' => (0x9, 0),
            '\\' | '"' | '\'' => (letter.into(), 0),
            '\n' => {
                rest = if language == Language::Rust { rest.trim_start() } else { rest };
                continue;
            }
            'u' if rest.starts_with('{') => {
                let end = rest.bytes().take(8).position(|byte| byte == b'}')?;
                (hex(&rest[1..end])?, end + 1)
            }
            'x' => (hex(rest.get(..2)?)?, 2),
            'u' => (hex(rest.get(..4)?)?, 4),
            'U' if language == Language::Python => (hex(rest.get(..8)?)?, 8),
            '0'..='7' if language != Language::Rust => {
                let digits = escape.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
                (u32::from_str_radix(&escape[..digits], 8).ok()?, digits - 1)
            }
            _ if letter.is_ascii_alphanumeric() => return None,
            _ => {
                // Python keeps the backslash of an unknown escape, and JavaScript drops it.
                units.extend((language == Language::Python).then_some(u16::from(b'\\')));
                (letter.into(), 0)
            }
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        rest = &rest[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).ok()
}

/// A literal for `value`, in the quotes of the literal `old` where they serve.
pub(super) fn write(value: &str, old: &str, language: Language) -> String {
    let can_be_raw = !value.contains(is_unprintable) && !value.contains("\"#");
    if language == Language::Rust && can_be_raw && value.contains(['"', '\\']) {
        return format!("r#\"{value}\"#");
    }
    let (usual, other) = if old.ends_with('\'') { ('\'', '"') } else { ('"', '\'') };
    let quote = match language {
        Language::Rust | Language::Java => '"',
        _ if value.contains(usual) && !value.contains(other) => other,
        _ => usual,
    };
    format!("{quote}{}{quote}", escape(value, quote, language))
}

/// The body of a literal for `value`, between these quotes.
pub(super) fn escape(value: &str, quote: char, language: Language) -> String {
    let spell = |letter: char| match letter {
        _ if letter == quote || letter == '\\' => format!("\\{letter}"),
        // Java reads a line break that is spelled as a number as the end of the line.
        '\n' | '\r' | '\t' => letter.escape_default().to_string(),
        _ if !is_unprintable(letter) => letter.to_string(),
        _ if language == Language::Rust => letter.escape_unicode().to_string(),
        _ => format!("\\u{:04x}", u32::from(letter)),
    };
    value.chars().map(spell).collect()
}
