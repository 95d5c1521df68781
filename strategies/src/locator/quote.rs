//! Putting text into a selector so that it stays text.

use std::fmt::Write;

/// `text` as a CSS identifier, escaped as CSSOM says.
pub fn css_identifier(text: &str) -> String {
    let mut escaped = String::new();
    for (index, letter) in text.chars().enumerate() {
        let leads = index == 0 || (index == 1 && text.starts_with('-'));
        if letter.is_ascii_control() || (leads && letter.is_ascii_digit()) {
            let _ = write!(escaped, "\\{:x} ", u32::from(letter));
        } else if text != "-" && (!letter.is_ascii() || letter.is_alphanumeric() || "-_".contains(letter)) {
            escaped.push(letter);
        } else {
            escaped.extend(['\\', letter]);
        }
    }
    escaped
}

/// `text` as a quoted CSS string.
pub fn css_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            _ if letter.is_ascii_control() => drop(write!(quoted, "\\{:x} ", u32::from(letter))),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// `text` as an XPath 1.0 expression, which has no escapes.
pub fn xpath_string(text: &str) -> String {
    if !text.contains('\'') {
        format!("'{text}'")
    } else if !text.contains('"') {
        format!("\"{text}\"")
    } else {
        format!("concat('{}')", text.replace('\'', "', \"'\", '"))
    }
}
