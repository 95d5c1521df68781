//! Just enough of four languages to tell code from comments, and to read their string literals.

use std::ops::Range;

use super::Language;
use super::quoted::{Holes, Quoted};

/// A word, a string literal, or one other character.
#[derive(Debug)]
pub(super) struct Token<'a> {
    /// As it is written.
    pub source: &'a str,
    pub start: usize,
    pub line: usize,
    pub kind: Kind,
    /// How it is written, if it is a string literal.
    pub quoted: Option<Quoted>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    /// A string literal with a fixed value.
    Text(String),
    /// Punctuation, or a literal that is no fixed string.
    Other,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.source.len()
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }
}

pub(super) fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let (mut start, mut line) = (0, 1);
    while let Some(first) = code[start..].chars().next() {
        let rest = &code[start..];
        let mut quoted = None;
        let (length, kind) = if first.is_whitespace() || first == '\u{feff}' {
            (first.len_utf8(), None)
        } else if let Some(length) = comment(rest, language) {
            (length, None)
        } else if let Some((length, written)) = string(rest, start, language) {
            let value = written.as_ref().and_then(|written| fixed_value(written, code, language));
            quoted = written;
            (length, Some(value.map_or(Kind::Other, Kind::Text)))
        } else if is_in_word(first) {
            (rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()), Some(Kind::Word))
        } else {
            let length = match (language, first) {
                (Language::Rust, '\'') => character(rest),
                (Language::JavaScript, '/') => regular_expression(rest, tokens.last()),
                _ => None,
            };
            (length.unwrap_or(first.len_utf8()), Some(Kind::Other))
        };
        let source = &rest[..length];
        tokens.extend(kind.map(|kind| Token { source, start, line, kind, quoted }));
        line += source.bytes().filter(|&byte| byte == b'\n').count();
        start += length;
    }
    tokens
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The length of the comment that starts here, if one does.
fn comment(rest: &str, language: Language) -> Option<usize> {
    if rest.starts_with(if language == Language::Python { "#" } else { "//" }) {
        return Some(rest.find('\n').unwrap_or(rest.len()));
    }
    if language == Language::Python || !rest.starts_with("/*") {
        return None;
    }
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < rest.len() {
        match rest.as_bytes().get(at..at + 2) {
            Some(b"*/") => (at, depth) = (at + 2, depth - 1),
            Some(b"/*") if language == Language::Rust => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    Some(at)
}

/// The length of the string literal that starts here, at `start` of its file, and how it is written.
fn string(rest: &str, start: usize, language: Language) -> Option<(usize, Option<Quoted>)> {
    let (letters, quotes): (&[u8], &[&'static str]) = match language {
        Language::Rust => (b"rbc", &["\""]),
        Language::Python => (b"rbfutRBFUT", &["\"\"\"", "'''", "\"", "'"]),
        Language::Java => (b"", &["\"\"\"", "\"", "'"]),
        Language::JavaScript => (b"", &["\"", "'", "`"]),
        Language::Robot => return None,
    };
    let (prefix, after) =
        rest.split_at(rest.bytes().take(2).take_while(|byte| letters.contains(byte)).count());
    let is_raw = prefix.contains(['r', 'R']);
    let is_fenced = is_raw && language == Language::Rust;
    let fence = if is_fenced { &after[..after.len() - after.trim_start_matches('#').len()] } else { "" };
    let quote = *quotes.iter().find(|quote| after[fence.len()..].starts_with(**quote))?;
    let open = prefix.len() + fence.len() + quote.len();
    let inside = &rest[open..];
    let spans_lines = language == Language::Rust || quote.len() == 3 || quote == "`";
    let end =
        if is_fenced { inside.find(&format!("\"{fence}")) } else { closing(inside, quote, spans_lines) };
    // An apostrophe in JSX opens nothing, and nothing after an unclosed long literal is code.
    let Some(end) = end else { return spans_lines.then_some((rest.len(), None)) };
    let holes = match quote {
        "`" => Holes::Dollar,
        _ if prefix.contains(['f', 'F']) => Holes::Braces,
        _ => Holes::None,
    };
    let is_text =
        !(prefix.contains(['b', 'B', 'c', 't', 'T']) || (language == Language::Java && quote != "\""));
    let quoted = Quoted { body: start + open..start + open + end, quote, is_raw, fence: fence.len(), holes };
    Some((open + end + quote.len() + fence.len(), is_text.then_some(quoted)))
}

/// A literal's value, if it has no hole.
fn fixed_value(quoted: &Quoted, code: &str, language: Language) -> Option<String> {
    quoted.hole_spans(code).filter(Vec::is_empty)?;
    quoted.read(&code[quoted.body.clone()], language)
}

fn closing(inside: &str, quote: &str, spans_lines: bool) -> Option<usize> {
    let mut at = 0;
    loop {
        match inside.as_bytes().get(at..)? {
            rest if rest.starts_with(quote.as_bytes()) => return Some(at),
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if !spans_lines => return None,
            _ => at += 1,
        }
    }
}

/// The length of a Rust character literal. A lifetime is none.
fn character(rest: &str) -> Option<usize> {
    let first = rest[1..].chars().next()?;
    match first {
        '\\' => rest.bytes().skip(3).take(9).position(|byte| byte == b'\'').map(|at| at + 4),
        _ => rest[1 + first.len_utf8()..].starts_with('\'').then_some(2 + first.len_utf8()),
    }
}

/// The length of a JavaScript regular expression, which can only start where a value can.
fn regular_expression(rest: &str, before: Option<&Token<'_>>) -> Option<usize> {
    /// A longer one is taken for code, so that a line of divisions is not read again and again.
    const LONGEST: usize = 1_000;
    before.filter(|token| "(,=:[!&|?{};>".contains(token.source) || token.source == "return")?;
    let (mut in_class, mut escaped) = (false, false);
    for (at, byte) in rest.bytes().enumerate().skip(1).take(LONGEST) {
        match byte {
            b'\n' => return None,
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'[' | b']' => in_class = byte == b'[',
            b'/' if !in_class => return Some(at + 1),
            _ => {}
        }
    }
    None
}
