//! One shape for the code of every language. It keeps only what says where a value goes.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use super::language::Language;
use super::literal::Literal;
use crate::mend::signals::Place;

/// What a node is. Its name and children are as each variant says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A string literal. Its children fill its holes. If it has none, its name is its value.
    Text,
    /// A number, or a symbol of Ruby.
    Symbol,
    Name,
    /// `owner.name`, or `owner["name"]`.
    Member,
    /// `owner[key]`, where the key is worked out at run time.
    Index,
    /// Its first child is the receiver, which is empty if there is none. The arguments follow.
    Call,
    /// A named argument, or an entry of a map.
    Named,
    /// A tuple, a list or a map.
    List,
    Spread,
    /// Its children, one after the other.
    Join,
    /// A pattern and its arguments. Its name is `{` or `%`, as the pattern marks its holes.
    Format,
    /// Any one of its children.
    Either,
    Compare,
    /// A target, and a value if there is one, that make a new variable.
    Declare,
    /// A target and a value, for a variable that may be declared further out.
    Assign,
    /// A target that takes each member of a value in turn.
    Each,
    /// Its parameters, and then its body. Every constructor is named `new`.
    Function,
    /// Its child is its default.
    Parameter,
    /// A parameter that takes all further arguments.
    Rest,
    Return,
    /// Its bases, and then its body.
    Class,
    /// Statements that run in order.
    Block,
    Other,
}

/// A node while its file is being read.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub kind: Kind,
    pub name: String,
    /// Where its name is written.
    pub name_at: usize,
    pub span: Range<usize>,
    pub children: Vec<Draft>,
    pub literal: Option<Box<Literal>>,
}

impl Draft {
    pub fn new(kind: Kind, span: Range<usize>, children: Vec<Self>) -> Self {
        Self { kind, name: String::new(), name_at: span.start, span, children, literal: None }
    }

    pub fn named(self, name: &str, name_at: usize) -> Self {
        Self { name: name.to_owned(), name_at, ..self }
    }

    /// A literal, with what `hole` makes of each of its holes.
    pub fn text(
        code: &str,
        span: Range<usize>,
        language: Language,
        hole: impl FnMut(Range<usize>) -> Self,
    ) -> Self {
        let Some(literal) = Literal::read(code, span.clone(), language) else {
            return Self::new(Kind::Other, span, Vec::new());
        };
        let mut draft = Self::new(Kind::Text, span, literal.hole_spans().map(hole).collect());
        if let [only] = &literal.fragments[..] {
            let letters = literal.letters(code, only.clone()).into_iter().flatten();
            (draft.name, draft.name_at) = (letters.map(|(letter, _)| letter).collect(), only.start);
        }
        Self { literal: Some(Box::new(literal)), ..draft }
    }
}

/// Offsets and indices fit in 32 bits, as larger files are not read.
#[derive(Debug)]
struct Entry {
    kind: Kind,
    name: Box<str>,
    name_at: u32,
    span: Range<u32>,
    parent: u32,
    /// The index after its last descendant.
    end: u32,
    literal: Option<Box<Literal>>,
}

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Test,
    /// It does not look like a test, and only tests import it.
    Imported,
    /// Tests import it, and so does the application.
    Shared,
}

/// A file that may hold locators.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    /// Its path from the working directory, with forward slashes.
    pub name: String,
    /// If the file is not UTF-8, each byte is one character here, so that it can be written back as it was.
    pub code: String,
    pub is_utf8: bool,
    pub(super) language: Language,
    pub(super) standing: Standing,
    /// The words of its imports.
    pub(super) imports: HashSet<String>,
    /// Whether its `$` is WebdriverIO's, and not jQuery's.
    pub(super) is_wdio: bool,
    pub(super) tree: Tree,
}

/// A file's nodes, each before its descendants.
#[derive(Debug, Default)]
pub(super) struct Tree {
    entries: Vec<Entry>,
    line_starts: Vec<usize>,
}

impl Tree {
    pub fn new(root: Draft, code: &str) -> Self {
        let line_starts = [0].into_iter().chain(code.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut tree = Self { entries: Vec::new(), line_starts };
        tree.add(root, 0);
        tree
    }

    fn add(&mut self, Draft { kind, name, name_at, span, children, literal }: Draft, parent: u32) {
        let (index, span) = (self.entries.len(), span.start as u32..span.end as u32);
        self.entries.push(Entry {
            kind,
            name: name.into(),
            name_at: name_at as u32,
            span,
            parent,
            end: 0,
            literal,
        });
        children.into_iter().for_each(|child| self.add(child, index as u32));
        self.entries[index].end = self.entries.len() as u32;
    }
}

impl SourceFile {
    /// Some of its code, in its encoding.
    pub fn encoded(&self, code: &str) -> Vec<u8> {
        if self.is_utf8 {
            code.into()
        } else {
            code.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect()
        }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.tree.entries.len() as u32).map(|index| Node { file: self, index })
    }

    /// The name by which other files import it.
    pub(super) fn stem(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    fn line_of(&self, offset: usize) -> usize {
        self.tree.line_starts.partition_point(|&start| start <= offset)
    }
}

/// One node of one file.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub file: &'a SourceFile,
    index: u32,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.file.tree.entries[self.index as usize]
    }

    fn identity(self) -> (*const SourceFile, u32) {
        (self.file, self.index)
    }

    pub(super) fn kind(self) -> Kind {
        self.entry().kind
    }

    pub(super) fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub(super) fn name(self) -> &'a str {
        &self.entry().name
    }

    /// Where its name is written, unless that is in another spelling.
    pub(super) fn name_span(self) -> Option<Range<usize>> {
        let span = self.entry().name_at as usize..self.entry().name_at as usize + self.name().len();
        (self.file.code.get(span.clone()) == Some(self.name())).then_some(span)
    }

    pub(super) fn span(self) -> Range<usize> {
        self.entry().span.start as usize..self.entry().span.end as usize
    }

    pub(super) fn literal(self) -> Option<&'a Literal> {
        self.entry().literal.as_deref()
    }

    pub(super) fn language(self) -> Language {
        self.file.language
    }

    pub(super) fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self { index: self.entry().parent, ..self })
    }

    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// The nearest ancestor of a kind.
    pub(super) fn enclosing(self, kind: Kind) -> Option<Self> {
        self.ancestors().find(|node| node.is(kind))
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let at = move |index| (index < self.entry().end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.entry().end))
    }

    pub(super) fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub(super) fn root(self) -> Self {
        Self { index: 0, ..self }
    }

    /// The value of a named argument or of an entry, and any other node itself.
    pub(super) fn unnamed(self) -> Self {
        self.first().filter(|_| self.is(Kind::Named)).unwrap_or(self)
    }

    /// Those of a function or a class of Python.
    pub(super) fn decorators(self) -> impl Iterator<Item = Self> {
        let is_decorated = |outer: &Self| self.language() == Language::Python && outer.is(Kind::Other);
        self.parent()
            .filter(is_decorated)
            .into_iter()
            .flat_map(Self::children)
            .take_while(move |&one| one != self)
    }

    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.entry().end).map(move |index| Self { index, ..self })
    }

    /// Whether it is the other node, or an ancestor of it.
    pub(super) fn holds(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file) && (self.index..self.entry().end).contains(&other.index)
    }

    /// What it is a member or a method of.
    pub(super) fn owner(self) -> Option<Self> {
        let has_one = matches!(self.kind(), Kind::Member | Kind::Call);
        self.first().filter(|owner| has_one && !owner.span().is_empty())
    }

    pub(super) fn lines(self) -> RangeInclusive<usize> {
        self.file.line_of(self.span().start)..=self.file.line_of(self.span().end.saturating_sub(1))
    }

    pub fn place(self) -> Place {
        let before = self
            .file
            .code
            .get(..self.span().start)
            .and_then(|code| code.rsplit('\n').next())
            .unwrap_or_default();
        let column = before.trim_start_matches('\u{feff}').chars().count() + 1;
        Place { file: self.file.name.clone(), line: *self.lines().start(), column }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Node<'_> {}

impl PartialOrd for Node<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// All files are in one list, so this is the order of the files and then of the code.
impl Ord for Node<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl std::hash::Hash for Node<'_> {
    fn hash<Hasher: std::hash::Hasher>(&self, hasher: &mut Hasher) {
        self.identity().hash(hasher);
    }
}
