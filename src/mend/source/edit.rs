//! A change of a site: its edits, and what each locator that shares them then comes to.

use std::rc::Rc;

use locum_strategies::locator::Locator;

use super::forms::By;
use super::origin::{Origin, is_selector};
use super::sites::Site;
use super::spelling::{Edit, Speller};
use super::template;
use super::tree::{Node, SourceFile};
use super::values::{Written, is_string};
use crate::mend::signals::Respelling;

/// Where `By.ID` may become `By.CSS_SELECTOR`. A helper's kind never changes, as its callers count on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KindChange {
    /// Where the string is written in the find.
    InPlace,
    /// Also where it gets there through a variable that no other find reads.
    ThroughVariables,
}

/// Why a site cannot come to a locator.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unfit {
    #[error("this place takes only {0}, and none singles the element out")]
    OtherKind(&'static str),
    #[error("the file does not import AppiumBy")]
    NoAppium,
    #[error("it is built at run time, and the suggestion does not keep its arguments in their order")]
    LosesArguments,
    #[error("its string cannot hold the new text without other quotes")]
    CannotSpell,
}

/// A change of one expression, and of the kind that goes with it.
#[derive(Clone)]
pub(crate) struct Rewrite<'a> {
    pub expression: Node<'a>,
    /// The other expressions that change with it, as those of a chain may.
    pub(super) others: Vec<Node<'a>>,
    pub edits: Vec<(&'a SourceFile, Edit)>,
    /// The new text of each of its pieces.
    pub(super) texts: Vec<(Written<'a>, String)>,
    /// The pieces of calls, by their places there, whose next piece is left out though it is no literal.
    pub(super) dropped: Vec<(Node<'a>, usize)>,
    /// The head whose kind changes, and to what.
    pub(super) kind: Option<(Node<'a>, By)>,
    pub(super) origin: Rc<Origin<'a>>,
}

impl<'a> Rewrite<'a> {
    pub(super) fn new(expression: Node<'a>, origin: Rc<Origin<'a>>) -> Self {
        Self {
            expression,
            others: Vec::new(),
            edits: Vec::new(),
            texts: Vec::new(),
            dropped: Vec::new(),
            kind: None,
            origin,
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = Node<'a>> {
        [self.expression].into_iter().chain(self.others.iter().copied())
    }

    /// Whether it is of a chain of Playwright's.
    pub fn is_of_chain(&self) -> bool {
        !self.origin.stages.is_empty()
    }

    /// Both changes as one, unless they disagree.
    pub fn merged(mut self, other: &Self) -> Option<Self> {
        other.edits.iter().try_for_each(|edit| add(&mut self.edits, edit.clone())).ok()?;
        self.texts.extend(other.texts.iter().cloned());
        self.dropped.extend(&other.dropped);
        self.others.extend(other.expressions());
        Some(self)
    }

    /// What a site then comes to, which shares its expression. There is none if its value would no longer fit its kind.
    pub fn applied(&self, site: &Site<'a>) -> Option<Locator> {
        let text = |(piece, old): (&Option<Written<'a>>, &String)| {
            let is_it = |own: &Written<'a>| {
                piece.as_ref().is_some_and(|it| it.literal == own.literal && it.span == own.span)
            };
            self.texts.iter().find(|(own, _)| is_it(own)).map_or(old, |(_, new)| new).clone()
        };
        let mut texts: Vec<String> = site.origin.pieces.iter().zip(&site.reading.texts).map(text).collect();
        // What was known only at run time goes with the piece before it.
        for (at, text) in texts.iter_mut().enumerate().skip(1) {
            if let (None, Some(before)) = (&site.origin.pieces[at], &site.origin.pieces[at - 1])
                && self.dropped.contains(&(before.literal, before.span.start))
            {
                text.clear();
            }
        }
        let value = texts.concat();
        let by = match self.kind {
            Some((head, by)) => site.origin.head.as_ref().filter(|own| own.node == head).map(|_| by)?,
            None => site.reading.by,
        };
        let wires = by.wires(&value, site.reading.client);
        // Python sends an id as CSS to a browser, and as it is to Appium.
        let is_native = By::of_strategy(&site.locator.using).is_some_and(By::needs_appium);
        wires
            .iter()
            .find(|wire| (By::of_strategy(&wire.using) == Some(by)) == (is_native || !by.needs_appium()))
            .or(wires.first())
            .cloned()
    }

    /// Its code from the locator's kind to its value, as it is and as it will be, if that is on one line.
    pub fn respelling(&self) -> Option<Respelling> {
        let (file, mut span) = (self.expression.file, self.expression.span());
        let head = self
            .origin
            .head
            .as_ref()
            .filter(|head| head.name.is_some() && is_in_place(&self.origin, self.expression));
        if let Some(head) = head.map(|head| head.node.span()) {
            span = span.start.min(head.start)..span.end.max(head.end);
        }
        // In a chain, it is the calls that change, without what they are made on.
        let calls = self.origin.stages.iter().filter_map(|stage| stage.node);
        let is_edited = |call: &Node<'a>| {
            self.expressions().any(|one| one == *call || call.children().skip(1).any(|it| it.holds(one)))
        };
        let spans = calls.filter(is_edited).filter_map(|call| Some(call.name_span()?.start..call.span().end));
        span = spans.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end)).unwrap_or(span);
        let old = file.code.get(span.clone()).filter(|old| !old.contains('\n'))?;
        let (mut new, mut edits) = (old.to_owned(), self.edits.iter().collect::<Vec<_>>());
        edits.sort_by_key(|(_, (range, _))| std::cmp::Reverse(range.start));
        for (edited, (range, text)) in edits {
            let within = range.start.checked_sub(span.start)?..range.end.checked_sub(span.start)?;
            new.get(within.clone()).filter(|_| std::ptr::eq(*edited, file))?;
            new.replace_range(within, text);
        }
        Some(Respelling { old: old.to_owned(), new })
    }
}

/// Whether an expression is the value that stands in the find.
pub(super) fn is_in_place(origin: &Origin<'_>, expression: Node<'_>) -> bool {
    origin.written().any(|written| {
        written
            .route
            .first()
            .is_some_and(|first| first.span() == expression.span() && first.holds(expression))
    })
}

/// Whether an expression goes into a longer string that is written elsewhere.
pub(super) fn is_argument<'a>(origin: &Origin<'a>, expression: Node<'a>) -> bool {
    let mut own = origin.written().filter(|written| written.expression() == expression);
    own.any(|written| written.route.iter().any(|&node| is_string(node) && !expression.holds(node)))
}

pub(super) fn speller<'a>(written: &Written<'a>) -> Option<Speller<'a>> {
    let file = written.literal.file;
    Some(Speller { literal: written.literal.literal()?, code: &file.code, is_utf8: file.is_utf8 })
}

/// The texts for the pieces of one expression with which an origin comes to `value`, while its other pieces stay.
pub(super) fn new_texts<'a>(
    origin: &Origin<'a>,
    texts: &[String],
    expression: Node<'a>,
    value: &str,
) -> Option<Vec<(Written<'a>, String)>> {
    let (mut segments, mut arguments) = (vec![Vec::<&Written<'a>>::new()], Vec::<String>::new());
    for (piece, text) in origin.pieces.iter().zip(texts) {
        match (piece.as_ref().filter(|written| written.expression() == expression), arguments.last_mut()) {
            (Some(written), _) => segments.last_mut()?.push(written),
            (None, Some(argument)) if segments.last()?.is_empty() => argument.push_str(text),
            (None, _) => {
                arguments.push(text.clone());
                segments.push(Vec::new());
            }
        }
    }
    let parts =
        |segment: &[&Written<'_>]| segment.iter().map(|written| written.text.clone()).collect::<Vec<_>>();
    let old: Vec<String> = segments.iter().map(|segment| parts(segment).concat()).collect();
    let is_whole_argument = is_argument(origin, expression) && expression.first().is_none();
    let fits = |new: &Vec<&str>| {
        let has_room = segments.iter().zip(new).all(|(segment, text)| !segment.is_empty() || text.is_empty());
        let stays_a_word = |index: usize| {
            old[index] == new[index]
                || is_selector(&old[index])
                || template::stays_a_word(&arguments[..index].concat(), &old[index], new[index])
        };
        has_room
            && if is_whole_argument {
                (0..old.len()).all(stays_a_word)
            } else {
                template::keeps_roles(&old, new)
            }
    };
    let new = template::placings(&old, &arguments, value).into_iter().find(fits)?;
    let shared = |(segment, text): (&Vec<&Written<'a>>, &str)| {
        let old: Vec<&str> = segment.iter().map(|written| written.text.as_str()).collect();
        segment.iter().map(|&written| written.clone()).zip(template::shares(&old, text)).collect::<Vec<_>>()
    };
    Some(segments.iter().zip(new).flat_map(shared).collect())
}

/// Adds the edits that give each piece its text.
pub(super) fn spelling<'a>(
    texts: &[(Written<'a>, String)],
    edits: &mut Vec<(&'a SourceFile, Edit)>,
) -> Result<(), Unfit> {
    for (written, text) in texts.iter().filter(|(written, text)| written.text != *text) {
        let doubled = |text: String, mark: char| text.replace(mark, &format!("{mark}{mark}"));
        let text = written.doubled.chars().fold(text.clone(), doubled);
        let edit = speller(written).and_then(|speller| speller.edit(written.span.clone(), &text));
        add(edits, (written.literal.file, edit.ok_or(Unfit::CannotSpell)?))?;
    }
    Ok(())
}

/// One constant may stand twice in a locator, and then gets one edit.
fn add<'a>(
    edits: &mut Vec<(&'a SourceFile, Edit)>,
    (file, edit): (&'a SourceFile, Edit),
) -> Result<(), Unfit> {
    let touches = |(other, (span, _)): &&(&SourceFile, Edit)| {
        std::ptr::eq(*other, file) && span.start <= edit.0.end && edit.0.start <= span.end
    };
    match edits.iter().find(touches) {
        Some((_, same)) if *same == edit => {}
        Some(_) => return Err(Unfit::CannotSpell),
        None => edits.push((file, edit)),
    }
    Ok(())
}
