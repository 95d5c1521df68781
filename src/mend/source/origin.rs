//! One string of the tests that may be a locator, and whether it is a given one.

use locum_strategies::locator::Locator;
use locum_strategies::locator::playwright::links;

use super::chains::{Chain, Stage};
use super::forms::{By, Form, split_prefix};
use super::heads::Head;
use super::language::Language;
use super::template;
use super::tree::Node;
use super::values::{Piece, Written};

/// The kinds that a helper may make a CSS selector of.
const SHORT_KINDS: [By; 4] = [By::Id, By::Name, By::Class, By::TestId];

pub(super) struct Origin<'a> {
    /// What says its kind. A string that goes to code outside the suite has none.
    pub head: Option<Head<'a>>,
    /// Whether it was followed all the way from a find.
    pub is_traced: bool,
    pub pieces: Vec<Piece<'a>>,
    /// The calls that it is made by, if it is a chain of Playwright's.
    pub stages: Vec<Stage<'a>>,
}

/// How an origin comes to one locator.
#[derive(Clone)]
pub(super) struct Reading {
    pub by: By,
    /// The language of the client that sends it.
    pub client: Language,
    /// The text of each piece.
    pub texts: Vec<String>,
}

/// Whether a text could be nothing but a selector.
pub(super) fn is_selector(text: &str) -> bool {
    text.starts_with(['#', '.'])
        || text.contains(['[', '/', '>'])
        || (text.contains(['#', '.']) && !text.ends_with('.'))
}

impl<'a> Origin<'a> {
    /// There is none for a string with no letter of its own, such as `#{id}`, which would fit any locator.
    pub fn new(mut head: Option<Head<'a>>, mut pieces: Vec<Piece<'a>>) -> Option<Self> {
        pieces.dedup_by(|one, other| one.is_none() && other.is_none());
        let is_whole = pieces.iter().all(Option::is_some);
        pieces.iter().flatten().find(|it| is_whole || it.text.contains(char::is_alphabetic))?;
        let mut is_traced = head.is_some();
        let is_robots = head.as_ref().is_none_or(|head| head.form == Form::Robot);
        let first = pieces.iter_mut().map_while(Option::as_mut).find(|first| !first.text.is_empty());
        match first.filter(|_| is_robots).and_then(|first| Some((split_prefix(&first.text)?, first))) {
            Some(((by, length), first))
                if length > 0 || first.literal.language() == Language::Robot || is_traced =>
            {
                let name = first.span.start..first.span.start + length;
                (first.literal.file.code.get(name.clone()) == first.text.get(..length)).then_some(())?;
                is_traced |= first.literal.language() == Language::Robot;
                head = Some(Head { node: first.expression(), form: Form::Robot, by, name: Some(name) });
                (first.span.start, first.text) = (first.span.start + length, first.text.split_off(length));
            }
            _ if is_robots => head.iter_mut().for_each(|head| head.by = By::Bare),
            _ => {}
        }
        Some(Self { head, is_traced, pieces, stages: Vec::new() })
    }

    /// That of a chain which ends at `node`, unless all of it is known only at run time.
    pub fn of_chain(node: Node<'a>, Chain { pieces, stages, .. }: Chain<'a>) -> Option<Self> {
        pieces.iter().flatten().find(|it| it.text.contains(char::is_alphanumeric))?;
        let head = Some(Head { node, form: Form::Chain, by: By::Playwright, name: None });
        Some(Self { head, is_traced: true, pieces, stages })
    }

    /// A part of another.
    pub fn of_pieces(pieces: Vec<Piece<'a>>) -> Self {
        Self { head: None, is_traced: true, pieces, stages: Vec::new() }
    }

    pub fn written(&self) -> impl Iterator<Item = &Written<'a>> {
        self.pieces.iter().flatten()
    }

    /// The expressions that it is written in, each once.
    pub fn expressions(&self) -> Vec<Node<'a>> {
        let mut all: Vec<_> = self.written().map(Written::expression).collect();
        all.sort();
        all.dedup();
        all
    }

    /// Its value, if that is wholly known.
    pub fn text(&self) -> Option<String> {
        self.pieces.iter().map(|piece| Some(piece.as_ref()?.text.as_str())).collect()
    }

    fn kinds(&self) -> Vec<By> {
        match &self.head {
            Some(Head { form: Form::Wdio, .. }) => vec![By::Css, By::XPath],
            Some(head) => vec![head.by],
            None => By::ALL
                .into_iter()
                .filter(|by| !SHORT_KINDS.contains(by))
                .chain(SHORT_KINDS)
                .chain([By::Bare])
                .collect(),
        }
    }

    fn clients(&self) -> Vec<Language> {
        match &self.head {
            Some(Head { form: Form::Robot, .. }) => vec![Language::Python],
            Some(head) => head.node.language().client().into_iter().collect(),
            None => {
                let own = self.written().find_map(|written| written.literal.language().client());
                own.into_iter().chain(Language::CLIENTS).collect()
            }
        }
    }

    /// What may be sent for it, unless that is open-ended.
    pub fn wires(&self) -> Option<Vec<Locator>> {
        let (text, clients) = (self.text()?, self.clients());
        let of_kind = |by: By| clients.iter().flat_map(|&client| by.wires(&text, client)).collect::<Vec<_>>();
        (self.kinds() != [By::Bare]).then(|| self.kinds().into_iter().flat_map(of_kind).collect())
    }

    /// How it comes to a locator, if it can. `values` are those of [`By::values`].
    pub fn read(&self, sent: &Locator, values: &[(By, String)]) -> Option<Reading> {
        let is_open = self.head.is_none() && self.pieces.iter().any(Option::is_none);
        let first = self.pieces.first()?.as_ref().map_or("", |first| &first.text);
        // A message such as `f"{a} to {b}"` would fit too many.
        if (is_open && first.is_empty()) || !values.iter().any(|(_, value)| value.starts_with(first)) {
            return None;
        }
        self.kinds().into_iter().find_map(|by| {
            values.iter().filter(|(kind, _)| *kind == by).find_map(|(_, value)| {
                let texts = self.fit(value)?;
                let sends = |&client: &Language| by == By::Bare || by.wires(value, client).contains(sent);
                let client =
                    if by == By::Bare { Language::Python } else { self.clients().into_iter().find(sends)? };
                Some(Reading { by, client, texts })
            })
        })
    }

    fn fit(&self, value: &str) -> Option<Vec<String>> {
        let known = |run: &[Piece<'_>]| run.iter().flatten().map(|it| it.text.as_str()).collect::<String>();
        let texts: Vec<_> = self.pieces.split(Option::is_none).map(known).collect();
        let mut arguments = template::arguments(&texts, value)?.into_iter();
        let text = |piece: &Piece<'_>| {
            piece.as_ref().map(|it| it.text.clone()).or_else(|| arguments.next().map(str::to_owned))
        };
        let texts: Vec<String> = self.pieces.iter().map(text).collect::<Option<_>>()?;
        // An argument is no more than one link, and only what a chain starts from can be more.
        let is_several = |(piece, text): (&Piece<'_>, &String)| piece.is_none() && links(text).len() > 1;
        (self.stages.is_empty() || !self.pieces.iter().zip(&texts).skip(1).any(is_several)).then_some(texts)
    }
}
