//! Reading a string literal: its quotes, its escapes, and the holes that are filled at run time.

use std::ops::Range;

use super::language::Language;

#[derive(Clone, Debug)]
pub(super) struct Literal {
    pub language: Language,
    /// What opens and closes its body. YAML, `.properties` and Robot may have none.
    pub quotes: Option<[char; 2]>,
    /// How many `#` must follow the quote to end a raw string of Rust.
    pub fence: usize,
    pub escapes: Escapes,
    pub holes: Holes,
    /// The stretches of its body before, between and after its holes.
    pub fragments: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escapes {
    None,
    Backslash,
    /// Only a quote or a backslash can follow a backslash.
    QuotesOnly,
    /// A quote is written twice.
    Doubled,
}

/// How a literal marks the code that goes into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holes {
    None,
    /// `{name}`
    Braces,
    /// `${name}`
    Dollar,
    /// `${name}` or `$name`
    DollarName,
    /// `#{name}`
    Hash,
}

/// One character of a value, and where it is written.
pub(super) type Letter = (char, Range<usize>);

impl Literal {
    /// The literal that is written at `span`, unless it holds bytes or is not closed.
    pub fn read(code: &str, span: Range<usize>, language: Language) -> Option<Self> {
        let token = code.get(span.clone())?;
        let is_bare = matches!(language, Language::Robot | Language::Properties)
            || (language == Language::Yaml && !token.starts_with(['"', '\'']));
        let (prefix, rest) = token.split_at(if is_bare {
            0
        } else {
            token.find(|letter: char| !letter.is_ascii_alphabetic() && !"@$%#".contains(letter))?
        });
        let quotes = if is_bare {
            None
        } else {
            Some([rest.chars().next()?, rest.trim_end_matches('#').chars().last()?])
        };
        let is_triple =
            !is_bare && rest.len() >= 6 && (rest.starts_with("\"\"\"") || rest.starts_with("'''"));
        let (width, fence) = (if is_triple { 3 } else { usize::from(!is_bare) }, prefix.matches('#').count());
        let body = span.start + prefix.len() + width..span.end.checked_sub(width + fence)?;
        code.get(body.clone())?;
        let is_tagged_raw = code[..span.start].ends_with("String.raw");
        let (escapes, holes) =
            style(language, &prefix.to_lowercase(), quotes.map(|[open, _]| open), is_triple)?;
        let escapes = if is_tagged_raw { Escapes::None } else { escapes };
        let mut literal = Self { language, quotes, fence, escapes, holes, fragments: Vec::new() };
        literal.fragments = literal.split(code, body)?;
        Some(literal)
    }

    /// The code of each hole, with its marks.
    pub fn hole_spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.fragments.windows(2).map(|pair| pair[0].end..pair[1].start)
    }

    fn split(&self, code: &str, body: Range<usize>) -> Option<Vec<Range<usize>>> {
        let (mut fragments, mut start, mut at) = (Vec::new(), body.start, body.start);
        while at < body.end && self.holes != Holes::None {
            let rest = &code.as_bytes()[at..body.end];
            let is_escape = rest[0] == b'\\' && self.escapes == Escapes::Backslash;
            let hole = match (self.holes, rest) {
                (Holes::Braces, [b'{', b'{', ..] | [b'\\', b'\\', ..]) => Err(2),
                (Holes::Braces, [b'{', ..]) => Ok(braces(rest)?),
                (Holes::Braces, _) => Err(1),
                _ if is_escape => Err(2),
                (Holes::Dollar | Holes::DollarName, [b'$', b'{', ..]) | (Holes::Hash, [b'#', b'{', ..]) => {
                    Ok(braces(rest)?)
                }
                (Holes::DollarName, [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) => {
                    Ok(1 + self.name(&rest[1..]))
                }
                (Holes::Hash, [b'#', b'@' | b'$', b'a'..=b'z' | b'_', ..]) => Ok(2 + self.name(&rest[2..])),
                _ => Err(1),
            };
            if let Ok(length) = hole {
                fragments.push(start..at);
                start = at + length;
            }
            at += hole.unwrap_or_else(|skipped| skipped);
        }
        fragments.push(start..body.end);
        Some(fragments)
    }

    /// The length of the name in `$name`. Groovy's may go on with `.member`.
    fn name(&self, rest: &[u8]) -> usize {
        let goes_on = |at: usize| match rest[at] {
            b'.' => {
                self.language == Language::Groovy && rest.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
            }
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        (0..rest.len()).take_while(|&at| goes_on(at)).count()
    }

    /// The value of a stretch that has no hole, unless it has an escape that no locator would hold.
    pub fn letters(&self, code: &str, span: Range<usize>) -> Option<Vec<Letter>> {
        let (mut letters, mut at) = (Vec::new(), span.start);
        while let Some(first) = code.get(at..span.end)?.chars().next() {
            let rest = &code[at + first.len_utf8()..span.end];
            let is_quote = |letter: char| self.quotes.is_some_and(|quotes| quotes.contains(&letter));
            let is_doubled = rest.starts_with(first)
                && ((self.holes == Holes::Braces && "{}".contains(first))
                    || (self.escapes == Escapes::Doubled && is_quote(first)));
            let (letter, more) = match (first, self.escapes, rest.chars().next()) {
                _ if is_doubled => (Some(first), 1),
                ('\r', _, Some('\n')) => (Some('\n'), 1),
                ('\\', Escapes::Backslash, _) => self.escape(rest)?,
                ('\\', Escapes::QuotesOnly, Some(next)) if next == '\\' || is_quote(next) => {
                    (Some(next), next.len_utf8())
                }
                _ => (Some(first), 0),
            };
            let end = at + first.len_utf8() + more;
            letters.extend(letter.map(|letter| (letter, at..end)));
            at = end;
        }
        Some(letters)
    }

    /// What the text after a backslash stands for, and its length. A line that goes on stands for nothing.
    fn escape(&self, rest: &str) -> Option<(Option<char>, usize)> {
        let is_python = self.language == Language::Python;
        let Some(mark) = rest.chars().next() else { return is_python.then_some((Some('\\'), 0)) };
        let number = |digits: Range<usize>, radix| u32::from_str_radix(rest.get(digits)?, radix).ok();
        let (code, length) = match mark {
            'n' => (0xa, 1),
            'r' => (0xd, 1),
            't' => (0x9, 1),
            '\n' | '\r' => {
                let skips_indent =
                    matches!(self.language, Language::Rust | Language::Properties | Language::Yaml);
                let line_break = if rest.starts_with("\r\n") { 2 } else { 1 };
                return Some((
                    None,
                    if skips_indent { rest.len() - rest.trim_start().len() } else { line_break },
                ));
            }
            'u' if rest.starts_with("u{") => {
                let end = rest.bytes().take(9).position(|byte| byte == b'}')?;
                (number(2..end, 16)?, end + 1)
            }
            // A character beyond U+FFFF may be written as two halves.
            'u' => match number(1..5, 16)? {
                high @ 0xd800..0xdc00 => {
                    (0x10000 + ((high - 0xd800) << 10) + number(7..11, 16)?.checked_sub(0xdc00)?, 11)
                }
                code => (code, 5),
            },
            'U' => (number(1..9, 16)?, 9),
            'x' if self.language != Language::CSharp => (number(1..3, 16)?, 3),
            '0'..='7' => (number(0..3, 8)?, 3),
            'a' | 'b' | 'e' | 'f' | 's' | 'v' | 'x' | 'N' => return None,
            _ if is_python && !"\\'\"".contains(mark) => (u32::from('\\'), 0),
            _ => (u32::from(mark), mark.len_utf8()),
        };
        Some((Some(char::from_u32(code)?), length))
    }
}

/// What the prefix and the opening quote of a literal say of its body.
fn style(language: Language, prefix: &str, quote: Option<char>, is_triple: bool) -> Option<(Escapes, Holes)> {
    let raw_if = |is_raw: bool| if is_raw { Escapes::None } else { Escapes::Backslash };
    let braces_if = |mark: char| if prefix.contains(mark) { Holes::Braces } else { Holes::None };
    Some(match (language, quote) {
        (Language::Python | Language::Rust, _) if prefix.contains(['b', 'c']) => return None,
        (Language::Python | Language::Rust, _) => (raw_if(prefix.contains('r')), braces_if('f')),
        (Language::CSharp, _) if prefix.contains("$$") => return None,
        (Language::CSharp, _) if prefix.contains('@') => (Escapes::Doubled, braces_if('$')),
        (Language::CSharp, _) => (raw_if(is_triple), braces_if('$')),
        (Language::Kotlin, _) => (raw_if(is_triple), Holes::DollarName),
        (Language::Groovy, Some('"' | '/')) => (raw_if(quote == Some('/')), Holes::DollarName),
        (Language::Ruby, _) if prefix == "%q" || (prefix.is_empty() && quote == Some('\'')) => {
            (Escapes::QuotesOnly, Holes::None)
        }
        (Language::Ruby, _) => (Escapes::Backslash, Holes::Hash),
        (Language::Yaml, None) => (Escapes::None, Holes::None),
        (Language::Yaml, Some('\'')) => (Escapes::Doubled, Holes::None),
        (Language::Robot, _) | (_, Some('`')) => (Escapes::Backslash, Holes::Dollar),
        _ => (Escapes::Backslash, Holes::None),
    })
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
