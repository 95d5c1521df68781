//! How one string literal is written: its quotes, its escapes, and the holes that are filled at run time.

use std::ops::Range;

use super::{Language, literal};

#[derive(Clone, Debug)]
pub(super) struct Quoted {
    /// What stands between the quotes.
    pub body: Range<usize>,
    pub quote: &'static str,
    pub is_raw: bool,
    /// The `#` that must follow the quote to end a raw string of Rust.
    pub fence: usize,
    pub holes: Holes,
}

/// How a literal marks the values that go into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holes {
    None,
    /// `{name}`, in an f-string, `str.format` and `format!`
    Braces,
    /// `%s`, in Python's `%` and Java's `String.format`
    Percent,
    /// `${name}`
    Dollar,
}

impl Quoted {
    /// The stretches of its body that are holes.
    pub fn hole_spans(&self, code: &str) -> Option<Vec<Range<usize>>> {
        let (body, mut at, mut spans) = (&code.as_bytes()[self.body.clone()], 0, Vec::new());
        while at < body.len() {
            let rest = &body[at..];
            let (length, is_hole) = match (self.holes, rest) {
                (_, [b'\\', b'u' | b'N', b'{', ..]) if !self.is_raw => (braces(rest)?, false),
                (Holes::Dollar, [b'\\', _, ..]) | (_, [b'\\', b'\\', ..]) => (2, false),
                (Holes::Braces, [b'{', b'{', ..]) | (Holes::Percent, [b'%', b'%', ..]) => (2, false),
                (Holes::Braces, [b'{', ..]) | (Holes::Dollar, [b'$', b'{', ..]) => (braces(rest)?, true),
                (Holes::Percent, [b'%', ..]) => (conversion(rest)?, true),
                _ => (1, false),
            };
            spans.extend(is_hole.then(|| self.body.start + at..self.body.start + at + length));
            at += length;
        }
        Some(spans)
    }

    /// The value of a stretch of its body that has no hole.
    pub fn read(&self, written: &str, language: Language) -> Option<String> {
        let written = written.replace("\r\n", "\n");
        let text = match self.holes {
            Holes::Braces => written.replace("{{", "{").replace("}}", "}"),
            Holes::Percent => written.replace("%%", "%"),
            Holes::None | Holes::Dollar => written,
        };
        if self.is_raw { Some(text) } else { literal::unescape(&text, language) }
    }

    /// What to put in its body so that it reads as `text`. A raw literal cannot hold every text.
    pub fn spell(&self, text: &str, language: Language) -> Option<String> {
        let doubled = match self.holes {
            Holes::Braces => text.replace('{', "{{").replace('}', "}}"),
            Holes::Percent => text.replace('%', "%%"),
            Holes::None | Holes::Dollar => text.to_owned(),
        };
        let quote = self.quote.chars().next()?;
        if self.is_raw {
            let end = format!("{quote}{}", "#".repeat(self.fence));
            let fits =
                !text.contains(&end) && !text.ends_with('\\') && !text.contains(crate::text::is_unprintable);
            return fits.then_some(doubled);
        }
        let escaped = literal::escape(&doubled, quote, language);
        Some(if self.holes == Holes::Dollar { escaped.replace("${", "\\${") } else { escaped })
    }
}

/// The length up to the brace that closes the first one.
fn braces(rest: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'}' && depth == 0
    };
    rest.iter().position(closes).map(|at| at + 1)
}

/// The length of `%s`, `%02d`, `%1$s` or `%(name)s`.
fn conversion(rest: &[u8]) -> Option<usize> {
    let name = if rest.get(1) == Some(&b'(') { rest.iter().position(|&byte| byte == b')')? } else { 0 };
    rest[name..].iter().position(u8::is_ascii_alphabetic).map(|at| name + at + 1)
}
