//! The strings that an expression may come to, each as the literals that it is made of.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use regex::Regex;

use super::flow::{Calls, Flow, Path};
use super::tree::{Kind, Node};

/// A string of more pieces than this counts as unknown.
const MOST_PIECES: usize = 64;

/// A doubled mark, or a hole with its name or number, in the patterns of `format` and of `%`.
static BRACES: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\{\{|\}\}|\{(\w*)([^{}]*)\}").ok());
static PERCENTS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"%%|%\{(\w+)\}|%(?:[(<](\w+)[)>]|(\d+)\$)?[-+ #0-9.]*[a-zA-Z]").ok());

/// A stretch of a literal that goes into a string.
#[derive(Clone)]
pub(super) struct Written<'a> {
    pub literal: Node<'a>,
    pub span: Range<usize>,
    pub text: String,
    /// The characters that are written twice here, as this is a pattern.
    pub doubled: &'static str,
    /// The expressions and definitions between the find and it.
    pub route: Rc<[Node<'a>]>,
}

/// A part of a string, which is `None` if it is known only at run time.
pub(super) type Piece<'a> = Option<Written<'a>>;

#[derive(Clone)]
pub(super) struct Value<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// Two parameters of one function take their arguments from the same call.
    pub calls: Calls<'a>,
}

enum Part<'a> {
    Piece(Piece<'a>),
    Expression(Node<'a>),
}

pub(super) fn is_string(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Text | Kind::Join | Kind::Format)
}

impl<'a> Written<'a> {
    /// The whole expression that it is written in, such as a sum of strings.
    pub fn expression(&self) -> Node<'a> {
        self.literal.ancestors().take_while(|&outer| is_string(outer)).last().unwrap_or(self.literal)
    }
}

/// Each string that an expression may come to, within the steps that `flow` has left.
///
/// One that has holes also counts as a pattern, which code that was not followed may fill.
pub(super) fn strings<'a>(flow: &Flow<'a>, node: Node<'a>) -> Vec<Vec<Piece<'a>>> {
    let mut all = Vec::new();
    for Value { pieces, .. } in values(flow, node, &Path::default()) {
        let unfilled = pieces.iter().map(|piece| piece.as_ref().filter(|written| written.doubled.is_empty()));
        let text: Option<String> = unfilled.map(|written| Some(written?.text.as_str())).collect();
        if let Some(mark) = text.as_deref().and_then(hole_mark) {
            let piece = |part| if let Part::Piece(piece) = part { piece } else { None };
            all.push(filled(mark, Vec::new(), pieces.clone()).into_iter().map(piece).collect());
        }
        all.push(pieces);
    }
    all
}

/// How a text marks its holes, if it seems to be a pattern.
pub(super) fn hole_mark(text: &str) -> Option<&'static str> {
    let has_percent = ["%s", "%d", "%(", "%1$"].iter().any(|hole| text.contains(hole));
    if text.contains('{') && text.contains('}') { Some("{") } else { has_percent.then_some("%") }
}

pub(super) fn values<'a>(flow: &Flow<'a>, node: Node<'a>, path: &Path<'a>) -> Vec<Value<'a>> {
    let mut all = Vec::new();
    for (end, path) in flow.ends(node, path) {
        if !is_string(end) || !flow.may_go_on(end, &path) {
            all.push(Value { pieces: vec![None], calls: path.calls });
            continue;
        }
        let path = &path.through(end);
        match (end.kind(), end.first()) {
            (Kind::Format, Some(pattern)) => {
                for Value { pieces, calls } in values(flow, pattern, path) {
                    all.extend(joined(
                        flow,
                        filled(end.name(), end.children().skip(1).collect(), pieces),
                        &Path { calls, route: path.route.clone() },
                    ));
                }
            }
            (Kind::Text, _) => all.extend(joined(flow, text_parts(end, path), path)),
            _ => all.extend(joined(flow, end.children().map(Part::Expression).collect(), path)),
        }
    }
    all
}

fn joined<'a>(flow: &Flow<'a>, parts: Vec<Part<'a>>, path: &Path<'a>) -> Vec<Value<'a>> {
    let unknown = || Value { pieces: vec![None], calls: path.calls.clone() };
    if parts.len() > MOST_PIECES {
        return vec![unknown()];
    }
    let mut all = vec![Value { pieces: Vec::new(), calls: path.calls.clone() }];
    for part in parts {
        match part {
            Part::Piece(piece) => all.iter_mut().for_each(|value| value.pieces.push(piece.clone())),
            Part::Expression(node) => {
                let longer = |Value { pieces, calls }: Value<'a>| {
                    let ends = values(flow, node, &Path { calls, route: path.route.clone() }).into_iter();
                    ends.map(move |end| Value { pieces: [pieces.clone(), end.pieces].concat(), ..end })
                };
                all = all.into_iter().flat_map(longer).collect();
            }
        }
    }
    all.into_iter().map(|value| if value.pieces.len() > MOST_PIECES { unknown() } else { value }).collect()
}

fn text_parts<'a>(text: Node<'a>, path: &Path<'a>) -> Vec<Part<'a>> {
    let Some(literal) = text.literal() else { return vec![Part::Piece(None)] };
    let (route, mut holes, mut parts) = (Rc::from(&path.route[..]), text.children(), Vec::new());
    for span in &literal.fragments {
        let written = literal.letters(&text.file.code, span.clone()).map(|letters| Written {
            literal: text,
            span: span.clone(),
            text: letters.into_iter().map(|(letter, _)| letter).collect(),
            doubled: "",
            route: Rc::clone(&route),
        });
        parts.push(Part::Piece(written));
        parts.extend(holes.next().map(Part::Expression));
    }
    parts
}

/// A pattern's pieces, with arguments in its holes.
fn filled<'a>(mark: &str, arguments: Vec<Node<'a>>, pattern: Vec<Piece<'a>>) -> Vec<Part<'a>> {
    let (marks, doubled) = if mark == "{" { (&BRACES, "{}") } else { (&PERCENTS, "%") };
    let (named, placed): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|one| one.is(Kind::Named));
    let (mut parts, mut unnumbered) = (Vec::new(), placed.iter());
    for piece in pattern {
        let letters = piece
            .as_ref()
            .and_then(|it| it.literal.literal()?.letters(&it.literal.file.code, it.span.clone()));
        let (Some(written), Some(letters), Some(marks)) = (piece, letters, marks.as_ref()) else {
            return vec![Part::Piece(None)];
        };
        let text: String = letters.iter().map(|(letter, _)| letter).collect();
        let offset = |at: usize| {
            letters.get(text[..at].chars().count()).map_or(written.span.end, |(_, span)| span.start)
        };
        let between = |range: Range<usize>| {
            let single = |text: String, mark: char| text.replace(&format!("{mark}{mark}"), &mark.to_string());
            let (span, text) = (offset(range.start)..offset(range.end), text[range].to_owned());
            Part::Piece(Some(Written {
                span,
                text: doubled.chars().fold(text, single),
                doubled,
                ..written.clone()
            }))
        };
        let mut start = 0;
        for hole in marks.captures_iter(&text).filter(|hole| !["{{", "}}", "%%"].contains(&&hole[0])) {
            let group = |index| hole.get(index).map(|it| it.as_str()).filter(|it| !it.is_empty());
            // `{row.name}` and `{number:02}` give something other than their argument.
            let (key, is_changed) = match doubled {
                "%" => (group(1).or(group(2)).or(group(3)), false),
                _ => (group(1), group(2).is_some()),
            };
            let argument = match key.map(str::parse::<usize>) {
                None => unnumbered.next().copied(),
                Some(Ok(number)) => placed.get(number.saturating_sub(usize::from(doubled == "%"))).copied(),
                Some(Err(_)) => named.iter().find(|one| Some(one.name()) == key).map(|one| one.unnamed()),
            };
            let whole = hole.get_match().range();
            parts.push(between(start..whole.start));
            parts.push(argument.filter(|_| !is_changed).map_or(Part::Piece(None), Part::Expression));
            start = whole.end;
        }
        parts.push(between(start..text.len()));
    }
    parts
}
