//! Finding where each step and part of a locator is written.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::condition::{Condition, Reading, Subject};
use super::outline::{Axis, Kind, Named, Outline, Part, Step, Syntax};
use crate::model::locator::{Comparison, Locator, Test};
use crate::parse::claims;

/// `subject = 'value'`, `contains(subject, 'value')` and `starts-with(subject, 'value')`.
static COMPARISON: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let subject = r"@[a-zA-Z0-9_:-]+|\.|text\(\)|normalize-space\(\.?\)|concat\([^@]*@class[^@]*\)";
    Regex::new(&format!(r#"^(?:(contains|starts-with) *\( *)?({subject}) *[=,] *('[^']*'|"[^"]*") *\)?$"#))
        .ok()
});

pub(super) fn css(text: &str) -> Option<Outline<'_>> {
    let marks = outermost(text, 0..text.len(), Syntax::Css)?;
    if marks.iter().any(|&(_, mark)| mark == ',') {
        return None;
    }
    let is_between = |mark: char| mark.is_ascii_whitespace() || ">+~".contains(mark);
    let (mut steps, mut previous_end, mut seen) = (Vec::new(), 0, 0);
    for run in marks.chunk_by(|one, other| is_between(one.1) == is_between(other.1)) {
        seen += run.len();
        let (start, end) = (run[0].0, marks.get(seen).map_or(text.len(), |&(at, _)| at));
        if is_between(run[0].1) {
            continue;
        }
        let axis = match text[previous_end..start].trim() {
            "" => Axis::Descendant,
            ">" => Axis::Child,
            _ => Axis::LaterSibling,
        };
        let starts = run.iter().filter(|(_, mark)| ".#[:".contains(*mark)).map(|&(at, _)| at);
        let starts: Vec<usize> = starts.chain([end]).collect();
        let tag = Some(start..starts[0]).filter(|span| !matches!(&text[span.clone()], "" | "*"));
        let parts = starts.windows(2).map(|pair| css_part(text, pair[0]..pair[1])).collect();
        steps.push(Step { axis, axis_span: previous_end..start, tag, parts });
        previous_end = end;
    }
    Some(Outline { text, syntax: Syntax::Css, steps, pick: None })
}

fn css_part(text: &str, span: Range<usize>) -> Part {
    let read = claims(&Locator::css(&text[span.clone()]));
    let kind = match read.first().and_then(|claims| claims.steps.first()?.tests.first()) {
        Some(Test::Position) => Some(Kind::Position),
        Some(Test::Class(class)) => css_named(text, &span, Condition::class(class)),
        Some(Test::Attribute(name, comparison, value)) => {
            css_named(text, &span, Condition::attribute(name, *comparison, value))
        }
        _ => None,
    };
    Part { removal: span.clone(), span, kind: kind.unwrap_or(Kind::Other) }
}

fn css_named(text: &str, span: &Range<usize>, condition: Condition) -> Option<Kind> {
    let written = &text[span.clone()];
    if written.starts_with(['.', '#']) {
        let value = span.start + 1..span.end;
        return Some(Kind::Named(Named { condition, subject: None, value, quote: None }));
    }
    let inside = written.strip_prefix('[')?.strip_suffix(']')?;
    let (name, value) = inside.split_once('=').unwrap_or((inside, ""));
    let subject = span.start + 1..span.start + 1 + name.trim_end_matches(['*', '~', '^', '|', '$']).len();
    let value = trimmed(text, span.end - 1 - value.len()..span.end - 1);
    let quote = text[value.clone()].chars().next().filter(|mark| "'\"".contains(*mark));
    let value = match quote {
        // A flag follows, such as the `i` that ignores letter case.
        Some(quote) if !text[value.clone()].ends_with(quote) => return None,
        Some(_) => value.start + 1..value.end - 1,
        None => value,
    };
    Some(Kind::Named(Named { condition, subject: Some(trimmed(text, subject)), value, quote }))
}

pub(super) fn xpath(text: &str) -> Option<Outline<'_>> {
    let (mut path, mut pick) = (0..text.len(), None);
    if text.starts_with('(') {
        let (inner, place) = text.strip_suffix(']')?.rsplit_once(")[")?;
        (path, pick) = (1..inner.len(), Some(place.parse().ok()?));
    }
    let marks = outermost(text, path.clone(), Syntax::XPath)?;
    if marks.iter().any(|&(_, mark)| mark == '|') {
        return None;
    }
    let slashes = marks.iter().filter(|&&(_, mark)| mark == '/').map(|&(at, _)| at);
    let (mut steps, mut start, mut previous_end) = (Vec::new(), path.start, path.start);
    for end in slashes.chain([path.end]) {
        if !matches!(&text[start..end], "" | ".") {
            steps.push(xpath_step(text, previous_end..start, start..end)?);
            previous_end = end;
        }
        start = end + 1;
    }
    Some(Outline { text, syntax: Syntax::XPath, steps, pick })
}

fn xpath_step(text: &str, axis_span: Range<usize>, span: Range<usize>) -> Option<Step> {
    let marks = outermost(text, span.clone(), Syntax::XPath)?;
    let opens = marks.iter().filter(|&&(_, mark)| mark == '[').map(|&(at, _)| at);
    let opens: Vec<usize> = opens.chain([span.end]).collect();
    let head = trimmed(text, span.start..opens[0]);
    let (axis, name) = match text[head.clone()].split_once("::") {
        Some(("following-sibling", name)) => (Axis::LaterSibling, name),
        Some((_, name)) => (Axis::Other, name),
        None if &text[head.clone()] == ".." => (Axis::Other, "*"),
        None if text[axis_span.clone()].ends_with("//") => (Axis::Descendant, &text[head.clone()]),
        None => (Axis::Child, &text[head.clone()]),
    };
    if name.is_empty() || name.contains(['(', '@']) {
        return None;
    }
    let mut parts = Vec::new();
    for pair in opens.windows(2) {
        parts.extend(xpath_parts(text, trimmed(text, pair[0]..pair[1]))?);
    }
    Some(Step { axis, axis_span, tag: (name != "*").then(|| head.end - name.len()..head.end), parts })
}

/// The parts that one pair of brackets joins with `and`.
fn xpath_parts(text: &str, brackets: Range<usize>) -> Option<Vec<Part>> {
    const AND: &str = " and ";
    text[brackets.clone()].strip_suffix(']')?;
    let inside = brackets.start + 1..brackets.end - 1;
    let marks = outermost(text, inside.clone(), Syntax::XPath)?;
    let places = |word: &'static str| {
        marks.iter().map(|&(at, _)| at).filter(move |&at| text[at..inside.end].starts_with(word))
    };
    let has_or = places(" or ").next().is_some();
    let (mut spans, mut start) = (Vec::new(), inside.start);
    for end in places(AND).filter(|_| !has_or).chain([inside.end]) {
        spans.push(trimmed(text, start.min(end)..end));
        start = end + AND.len();
    }
    let part = |(index, span): (usize, &Range<usize>)| {
        let removal = match (index, spans.get(1)) {
            (_, None) => brackets.clone(),
            (0, Some(next)) => span.start..next.start,
            _ => spans[index - 1].end..span.end,
        };
        let written = &text[span.clone()];
        let counts = written.parse::<u32>().is_ok()
            || written.starts_with("last()")
            || written.starts_with("position()");
        let kind =
            if counts { Kind::Position } else { xpath_named(text, span).map_or(Kind::Other, Kind::Named) };
        Part { span: span.clone(), removal, kind }
    };
    Some(spans.iter().enumerate().map(part).collect())
}

fn xpath_named(text: &str, span: &Range<usize>) -> Option<Named> {
    let found = COMPARISON.as_ref()?.captures(&text[span.clone()])?;
    let (subject, literal) = (found.get(2)?, found.get(3)?);
    let value = span.start + literal.start() + 1..span.start + literal.end() - 1;
    let quote = literal.as_str().chars().next();
    let comparison = match found.get(1).map(|function| function.as_str()) {
        Some("contains") => Comparison::Contains,
        Some(_) => Comparison::Starts,
        None => Comparison::Equals,
    };
    let read = match subject.as_str() {
        "." => Subject::Text(Reading::Whole),
        "text()" => Subject::Text(Reading::Own),
        name if name.starts_with('@') => Subject::Attribute(name[1..].to_owned()),
        padded if padded.starts_with("concat") => {
            let value = trimmed(text, value);
            return Some(Named {
                condition: Condition::class(&text[value.clone()]),
                subject: None,
                value,
                quote,
            });
        }
        _ => Subject::Text(Reading::Trimmed),
    };
    let name = span.start + subject.start() + usize::from(subject.as_str().starts_with('@'));
    let condition = Condition::new(read, comparison, &text[value.clone()]);
    Some(Named { condition, subject: Some(name..span.start + subject.end()), value, quote })
}

fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let start = span.end - text[span.clone()].trim_start().len();
    start..start + text[start..span.end].trim_end().len()
}

/// The characters of a span that are in no bracket, string or escape, with each bracket or backslash that
/// opens one. None if they do not pair.
fn outermost(text: &str, span: Range<usize>, syntax: Syntax) -> Option<Vec<(usize, char)>> {
    /// The most digits of a CSS escape.
    const HEX_DIGITS: usize = 6;
    let (mut marks, mut depth, mut quote) = (Vec::new(), 0_usize, None);
    let mut letters = text.get(span.clone())?.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        if depth == 0 && quote.is_none() {
            marks.push((span.start + at, letter));
        }
        match (quote, letter) {
            (_, '\\') if syntax == Syntax::Css => {
                let is_number = letters.next()?.1.is_ascii_hexdigit();
                let goes_on = |&(next, digit): &(usize, char)| {
                    is_number && digit.is_ascii_hexdigit() && next <= at + HEX_DIGITS
                };
                while letters.next_if(goes_on).is_some() {}
                letters.next_if(|&(_, space)| is_number && space == ' ');
            }
            (Some(open), _) => quote = quote.filter(|_| open != letter),
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    (depth == 0 && quote.is_none()).then_some(marks)
}
