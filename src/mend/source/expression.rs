//! Reading an expression that builds a string: a format, a template literal, or a concatenation.

use std::collections::HashMap;

use super::Language;
use super::lexer::{Kind, Token};
use super::quoted::{Holes, Quoted};
use super::template::{Fixed, Piece};

/// The most tokens in an expression that is read.
const LONGEST: usize = 120;
/// Methods of Rust that leave a text as it is.
const CONVERSIONS: [&str; 3] = ["as_str", "to_string", "to_owned"];

pub(super) struct Expressions<'a> {
    pub code: &'a str,
    pub tokens: &'a [Token<'a>],
    pub language: Language,
    /// The literal that each of the file's constants is, by its index.
    pub constants: HashMap<&'a str, usize>,
}

impl Expressions<'_> {
    /// The pieces of the expression that starts at `at`, and the index after it.
    pub fn read(&self, at: usize) -> Option<(Vec<Piece>, usize)> {
        self.sum(at, at + LONGEST)
    }

    fn sum(&self, at: usize, limit: usize) -> Option<(Vec<Piece>, usize)> {
        let (mut pieces, mut at) = self.term(at, limit)?;
        while self.source(at) == "+" {
            let (more, end) = self.term(at + 1, limit)?;
            pieces.extend(more);
            at = end;
        }
        Some((pieces, at))
    }

    fn term(&self, at: usize, limit: usize) -> Option<(Vec<Piece>, usize)> {
        let at = at + usize::from(self.source(at) == "&");
        let token = self.tokens.get(at).filter(|_| at < limit)?;
        let (pieces, mut end) = match [0, 1, 2, 3].map(|ahead| self.source(at + ahead)) {
            ["format", "!", "(", _] => (self.literal(at + 3, Some(Holes::Braces))?, self.closed(at + 2)?),
            ["String", ".", "format", "("] => {
                (self.literal(at + 4, Some(Holes::Percent))?, self.closed(at + 3)?)
            }
            ["(", ..] => self
                .sum(at + 1, limit)
                .filter(|&(_, end)| self.source(end) == ")")
                .map(|(all, end)| (all, end + 1))?,
            _ if token.quoted.is_some() => self.literals(at)?,
            _ if token.kind == Kind::Word => self.operand(at)?,
            _ => return None,
        };
        while self.source(end) == "." && CONVERSIONS.contains(&self.source(end + 1)) {
            end = self.closed(end + 2)?;
        }
        Some((pieces, end))
    }

    /// A literal, or several side by side as Python joins them, with what formats them.
    fn literals(&self, at: usize) -> Option<(Vec<Piece>, usize)> {
        let most = if self.language == Language::Python { LONGEST } else { 1 };
        let after =
            at + self.tokens[at..].iter().take(most).take_while(|token| token.quoted.is_some()).count();
        let (holes, end) = self.formatting(after)?;
        let pieces = (at..after).map(|at| self.literal(at, holes)).collect::<Option<Vec<_>>>()?;
        Some((pieces.concat(), end))
    }

    /// The holes that a `.format(…)` or a `% …` at `at` fills, and the index after it.
    fn formatting(&self, at: usize) -> Option<(Option<Holes>, usize)> {
        Some(match (self.language, self.source(at), self.source(at + 1)) {
            (Language::Python, ".", "format") => (Some(Holes::Braces), self.closed(at + 2)?),
            (Language::Java, ".", "formatted") => (Some(Holes::Percent), self.closed(at + 2)?),
            (Language::Python, "%", _) => (Some(Holes::Percent), self.value_end(at + 1)?),
            _ => (None, at),
        })
    }

    fn operand(&self, at: usize) -> Option<(Vec<Piece>, usize)> {
        let name = if matches!(self.source(at), "self" | "this" | "cls") { at + 2 } else { at };
        if self.constants.contains_key(self.source(name)) {
            let (holes, end) = self.formatting(name + 1)?;
            if !matches!(self.source(end), "." | "[") || CONVERSIONS.contains(&self.source(end + 1)) {
                return Some((self.constant(self.source(name), holes)?, end));
            }
        }
        let end = self.value_end(at)?;
        Some((
            vec![Piece::Hole(self.code[self.tokens[at].start..self.tokens[end - 1].span().end].to_owned())],
            end,
        ))
    }

    fn constant(&self, name: &str, holes: Option<Holes>) -> Option<Vec<Piece>> {
        let mut pieces = self.split(*self.constants.get(name)?, holes)?;
        for piece in &mut pieces {
            if let Piece::Fixed(fixed) = piece {
                fixed.written = None;
            }
        }
        Some(pieces)
    }

    /// The pieces of one literal, with the constants that it names filled in.
    fn literal(&self, at: usize, holes: Option<Holes>) -> Option<Vec<Piece>> {
        let resolved = |piece: Piece| match &piece {
            Piece::Hole(name) => {
                self.constant(name.trim_start_matches("self."), None).unwrap_or_else(|| vec![piece])
            }
            Piece::Fixed(_) => vec![piece],
        };
        Some(self.split(at, holes)?.into_iter().flat_map(resolved).collect())
    }

    fn split(&self, at: usize, holes: Option<Holes>) -> Option<Vec<Piece>> {
        let own = self.tokens.get(at)?.quoted.as_ref()?;
        let quoted = Quoted { holes: holes.unwrap_or(own.holes), ..own.clone() };
        let fixed = |span: std::ops::Range<usize>| {
            let text = quoted.read(self.code.get(span.clone())?, self.language)?;
            Some(Piece::Fixed(Fixed { text, written: Some((span, quoted.clone())) }))
        };
        let (mut pieces, mut start) = (Vec::new(), quoted.body.start);
        for hole in quoted.hole_spans(self.code)? {
            let code = self.code[hole.clone()].trim_matches(['$', '{', '}', ' ']);
            pieces.extend([fixed(start..hole.start)?, Piece::Hole(code.to_owned())]);
            start = hole.end;
        }
        pieces.push(fixed(start..quoted.body.end)?);
        Some(pieces)
    }

    /// The index after a value such as `name`, `(a, b)` or `row.cells[0].text()`.
    fn value_end(&self, at: usize) -> Option<usize> {
        let mut end = if matches!(self.source(at), "(" | "{") { self.closed(at)? } else { at + 1 };
        while end < at + LONGEST {
            end = match self.source(end) {
                "." => end + 2,
                "(" | "[" => self.closed(end)?,
                _ => return (end <= self.tokens.len()).then_some(end),
            };
        }
        None
    }

    /// The index after the bracket that closes the one at `at`.
    fn closed(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let last = (at..at + LONGEST).find(|&at| {
            depth += i32::from(matches!(self.source(at), "(" | "[" | "{"));
            depth -= i32::from(matches!(self.source(at), ")" | "]" | "}"));
            depth <= 0
        });
        last.filter(|&last| last > at).map(|last| last + 1)
    }

    fn source(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.source)
    }
}
