//! Writing a new text into a literal, with its quotes, its prefix and its escapes kept.

use std::ops::Range;

use super::language::Language;
use super::literal::{Escapes, Holes, Letter, Literal};
use crate::text::is_unprintable;

/// A stretch of a file's code, and what replaces it.
pub(crate) type Edit = (Range<usize>, String);

/// A literal, in its file.
pub(super) struct Speller<'a> {
    pub literal: &'a Literal,
    pub code: &'a str,
    /// The encoding of any other file is not known, so only ASCII is added to it.
    pub is_utf8: bool,
}

impl Speller<'_> {
    /// The least edit after which a stretch with no hole reads as `text`. A raw literal cannot hold every text.
    pub fn edit(&self, span: Range<usize>, text: &str) -> Option<Edit> {
        let Literal { language, quotes, holes, fragments, .. } = self.literal;
        let body = fragments.first()?.start..fragments.last()?.end;
        if (*language, *quotes) == (Language::Yaml, None) {
            return self.plain_scalar(body, span, text);
        }
        let (old, new) = (self.literal.letters(self.code, span.clone())?, text.chars().collect::<Vec<_>>());
        let same = |(old, new): &(&Letter, &char)| old.0 == **new;
        let mut start = old.iter().zip(&new).take_while(same).count();
        let mut end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();
        // How these are spelled depends on what is next to them.
        let is_sensitive = |letter: char| "$#@&%|\\ ".contains(letter);
        start -= new[..start].iter().rev().take_while(|&&letter| is_sensitive(letter)).count();
        end -= new[new.len() - end..].iter().take_while(|&&letter| is_sensitive(letter)).count();
        let from = old[..start].last().map_or(span.start, |(_, at)| at.end);
        let to = old[old.len() - end..].first().map_or(span.end, |(_, at)| at.start);
        let lengthens_a_name = *holes == Holes::DollarName
            && span.start > body.start
            && !self.code[..span.start].ends_with('}')
            && start == 0
            && text.starts_with(|first: char| first.is_alphanumeric() || "_.".contains(first));
        let spell = |at: usize| {
            let is_edge =
                (at == 0 && span.start == body.start) || (at + 1 == new.len() && span.end == body.end);
            self.spell(new[at], new.get(at + 1).copied(), is_edge, &old)
        };
        let spelled = (start..new.len() - end).map(spell).collect::<Option<String>>()?;
        (!lengthens_a_name).then_some((from..to, spelled))
    }

    /// Whether the literal would need a new escape for this quote.
    pub fn avoids(&self, quote: char) -> bool {
        let is_its_own = self.literal.quotes.is_some_and(|quotes| quotes.contains(&quote));
        is_its_own
            && self.literal.fence == 0
            && !self.literal.fragments.iter().any(|span| self.code[span.clone()].contains(quote))
    }

    fn spell(&self, letter: char, next: Option<char>, is_edge: bool, old: &[Letter]) -> Option<String> {
        let Literal { language, quotes, fence, escapes, holes, .. } = *self.literal;
        let written = |(_, span): &Letter| &self.code[span.clone()];
        if let Some(known) = old.iter().find(|known| known.0 == letter && !letter.is_ascii()) {
            return Some(written(known).to_owned());
        }
        let is_quote = quotes.is_some_and(|quotes| quotes.contains(&letter));
        let opens_hole = match (holes, letter) {
            (Holes::Dollar, '$') => next == Some('{'),
            (Holes::Dollar, '@' | '&' | '%') => language == Language::Robot && next == Some('{'),
            (Holes::DollarName, '$') => next.is_none_or(|next| next != '=' || language == Language::Groovy),
            (Holes::Hash, '#') => matches!(next, Some('{' | '@' | '$')),
            _ => false,
        };
        let keeps_to_ascii = !self.is_utf8
            || language == Language::Properties
            || old.iter().any(|known| !known.0.is_ascii() && written(known).is_ascii());
        let needs_number = is_unprintable(letter) || (!letter.is_ascii() && keeps_to_ascii);
        Some(match (escapes, letter) {
            (_, '{' | '}') if holes == Holes::Braces => format!("{letter}{letter}"),
            (Escapes::Backslash, '\n' | '\r' | '\t') => letter.escape_default().to_string(),
            (Escapes::Backslash, _) if needs_number => numbered(letter, language),
            _ if needs_number => return None,
            (Escapes::Doubled, _) if is_quote => format!("{letter}{letter}"),
            (Escapes::None, '"') if fence > 0 && next != Some('#') => letter.to_string(),
            (Escapes::None, '\\') if next.is_none() => return None,
            (Escapes::None, _) if is_quote || opens_hole => return None,
            (Escapes::None | Escapes::Doubled, _) => letter.to_string(),
            _ if is_quote || opens_hole || letter == '\\' => format!("\\{letter}"),
            (_, ' ') if language == Language::Robot && (is_edge || next == Some(' ')) => r"\x20".to_owned(),
            (_, '#') if language == Language::Robot && is_edge => r"\#".to_owned(),
            (_, '|') if language == Language::Robot && (is_edge || next == Some(' ')) => r"\|".to_owned(),
            (_, ' ' | '=' | ':') if language == Language::Properties && is_edge => format!("\\{letter}"),
            _ => letter.to_string(),
        })
    }

    /// A scalar of YAML without quotes gets some if it would otherwise read as something else.
    fn plain_scalar(&self, body: Range<usize>, span: Range<usize>, text: &str) -> Option<Edit> {
        let whole = [&self.code[body.start..span.start], text, &self.code[span.end..body.end]].concat();
        let is_safe = |letter: char| {
            letter.is_ascii_graphic()
                && (!",[]{}".contains(letter) || self.code[body.clone()].contains(letter))
        };
        let is_other_type = ["true", "false", "null", "yes", "no", "on", "off", "y", "n", ".inf", ".nan"]
            .contains(&whole.to_lowercase().as_str())
            || whole.parse::<f64>().is_ok();
        let stays_plain = whole
            .starts_with(|first: char| first.is_ascii_alphabetic() || "./(".contains(first))
            && whole.chars().all(|letter| letter == ' ' || is_safe(letter))
            && !(whole.contains(": ")
                || whole.contains(" #")
                || whole.ends_with([':', ' '])
                || is_other_type);
        if stays_plain {
            return Some((span, text.to_owned()));
        }
        let literal =
            &Literal { quotes: Some(['"'; 2]), escapes: Escapes::Backslash, ..self.literal.clone() };
        let spelled =
            whole.chars().map(|letter| Speller { literal, ..*self }.spell(letter, None, false, &[]));
        Some((body, format!("\"{}\"", spelled.collect::<Option<String>>()?)))
    }
}

/// The escape that gives a character by its number.
fn numbered(letter: char, language: Language) -> String {
    match (language, u32::from(letter)) {
        (Language::Rust, _) | (Language::Ruby, 0x10000..) => letter.escape_unicode().to_string(),
        (Language::Python | Language::Yaml | Language::Robot, code @ 0x10000..) => format!("\\U{code:08x}"),
        _ => letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    }
}
