//! From a file's code to [our tree](super::tree), by way of its grammar.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, Parser};

use super::idioms::{as_named, simplified};
use super::language::Language;
use super::robot;
use super::shapes::{Shape, shapes};
use super::tree::{Draft, Kind};

/// How deep the code of a file may nest.
const DEEPEST: usize = 250;
const LONGEST_PARSE: Duration = Duration::from_secs(10);
const CONSTRUCTORS: [&str; 3] = ["__init__", "constructor", "initialize"];

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum ParseError {
    #[error("it is nested more than {DEEPEST} deep")]
    TooDeep,
    #[error("it could not be parsed in {} seconds", LONGEST_PARSE.as_secs())]
    TooSlow,
}

/// The tree of a file. Code with mistakes gives what can be made of it.
pub(super) fn parse(code: &str, language: Language) -> Result<Draft, ParseError> {
    let Some(grammar) = language.grammar() else { return Ok(robot::parse(code)) };
    // YAML's grammar keeps its open blocks in a buffer of fixed size.
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-', '?', ':']).len();
    if language == Language::Yaml && code.lines().any(|line| (DEEPEST..line.len()).contains(&indent(line))) {
        return Err(ParseError::TooDeep);
    }
    let mut parser = Parser::new();
    parser.set_language(&grammar).map_err(|_| ParseError::TooSlow)?;
    let deadline = Instant::now() + LONGEST_PARSE;
    let shapes = shapes(language);
    let mut reader = Reader { code, language, shapes, parser, deadline, offset: 0, depth: 0, error: None };
    let children = reader.read(code, 0);
    reader.error.map_or_else(|| Ok(Draft::new(Kind::Block, 0..code.len(), children)), Err)
}

struct Reader<'a> {
    code: &'a str,
    language: Language,
    shapes: &'static [Shape],
    parser: Parser,
    deadline: Instant,
    /// Where in the file the text starts that is being read.
    offset: usize,
    depth: usize,
    error: Option<ParseError>,
}

impl Reader<'_> {
    fn read(&mut self, text: &str, offset: usize) -> Vec<Draft> {
        let deadline = self.deadline;
        let mut stop = |_: &_| {
            if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut stop);
        let mut input = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        let Some(tree) = self.parser.parse_with_options(&mut input, None, Some(options)) else {
            self.error = Some(ParseError::TooSlow);
            return Vec::new();
        };
        let outer = std::mem::replace(&mut self.offset, offset);
        let root = tree.root_node();
        let drafts =
            if self.language == Language::Properties { self.all([root]) } else { self.all(self.parts(root)) };
        self.offset = outer;
        drafts
    }

    fn span(&self, node: Node<'_>) -> Range<usize> {
        let within = |at: usize| self.code.floor_char_boundary(at + self.offset);
        within(node.start_byte())..within(node.end_byte())
    }

    fn shape(&self, node: Node<'_>) -> Shape {
        self.shapes.get(usize::from(node.kind_id())).copied().unwrap_or(Shape::Plain(Kind::Other))
    }

    fn parts<'tree>(&self, node: Node<'tree>) -> Vec<Node<'tree>> {
        node.named_children(&mut node.walk()).filter(|&part| self.shape(part) != Shape::Nothing).collect()
    }

    fn all<'tree>(&mut self, nodes: impl IntoIterator<Item = Node<'tree>>) -> Vec<Draft> {
        let mut drafts = Vec::new();
        if self.depth >= DEEPEST {
            self.error = Some(ParseError::TooDeep);
        }
        self.depth += 1;
        for node in nodes {
            if self.error.is_none() {
                self.add(node, &mut drafts);
            }
        }
        self.depth -= 1;
        drafts
    }

    /// The draft of an expression. That of none is empty.
    fn one(&mut self, node: Option<Node<'_>>) -> Draft {
        self.all(node).pop().unwrap_or_else(|| Draft::new(Kind::Other, 0..0, Vec::new()))
    }

    fn add(&mut self, node: Node<'_>, drafts: &mut Vec<Draft>) {
        let (span, parts) = (self.span(node), self.parts(node));
        let (first, last) = (parts.first().copied(), parts.last().copied());
        let draft = match self.shape(node) {
            Shape::Nothing => return,
            Shape::Wrapper | Shape::Pair if parts.len() == 1 => {
                // A stack trace gives the line of an `await`.
                let is_await = node.kind().contains("await");
                let widen =
                    |inner: Draft| if is_await { Draft { span: span.clone(), ..inner } } else { inner };
                return drafts.extend(self.all(parts).into_iter().map(widen));
            }
            // Python's grammar has no node for a tuple that is a whole statement.
            Shape::Wrapper if node.kind() == "expression_statement" => {
                Draft::new(Kind::List, span, self.all(parts))
            }
            Shape::Wrapper => return drafts.extend(self.all(parts)),
            Shape::Import | Shape::Parameters => return drafts.extend(self.aliases(node)),
            Shape::First => self.one(first),
            Shape::Last => self.one(last),
            Shape::Plain(Kind::List) => {
                Draft::new(Kind::List, span, self.all(parts).into_iter().map(as_named).collect())
            }
            Shape::Plain(kind) => Draft::new(kind, span, self.all(parts)),
            Shape::Text => self.text(span, &parts),
            Shape::Name => self.word(Kind::Name, span),
            Shape::Symbol => self.word(Kind::Symbol, span),
            Shape::Field => {
                let owner = Draft::new(Kind::Name, span.clone(), Vec::new()).named("self", span.start);
                Draft { children: vec![owner], ..self.word(Kind::Member, span) }
            }
            Shape::Shorthand => {
                Draft { children: vec![self.word(Kind::Name, span.clone())], ..self.word(Kind::Named, span) }
            }
            Shape::Member => {
                let (owner, name) = (self.one(node.child(0)), self.one(last));
                Draft::new(Kind::Member, span, vec![owner]).named(&name.name, name.name_at)
            }
            Shape::Index => match (self.one(first), self.one(last)) {
                (owner, key) if matches!(key.kind, Kind::Text | Kind::Symbol) && !key.name.is_empty() => {
                    Draft::new(Kind::Member, span, vec![owner]).named(&key.name, key.name_at)
                }
                (owner, key) => Draft::new(Kind::Index, span, vec![owner, key]),
            },
            Shape::Pair => {
                let (key, value) = (self.one(first), self.one(last));
                let named = if is_nameless_function(&value) {
                    value
                } else {
                    Draft::new(Kind::Named, span, vec![value])
                };
                named.named(&key.name, key.name_at)
            }
            Shape::Alias => Draft::new(Kind::Declare, span, vec![self.one(last), self.one(first)]),
            Shape::Call => self.call(node, &parts),
            Shape::Binary => self.binary(node, parts),
            Shape::Choice => {
                let mut children = self.all(parts);
                if let Some(condition) = children.get_mut(usize::from(self.language == Language::Python)) {
                    *condition = Draft::new(
                        Kind::Other,
                        condition.span.clone(),
                        vec![std::mem::replace(condition, self.one(None))],
                    );
                }
                Draft::new(Kind::Either, span, children)
            }
            Shape::Binding(kind) => self.binding(kind, node, &parts),
            Shape::Function | Shape::Class => self.definition(node, parts),
            // The grammar leaves a macro's arguments unread. Most macros take expressions, and those read as a tuple.
            Shape::Tokens => {
                let mut read = self.read(&format!("{};", &self.code[span.clone()]), span.start);
                let is_list = |only: &mut Draft| only.kind == Kind::List && only.span == span;
                return drafts.extend(read.pop_if(is_list).map_or(read, |list| list.children));
            }
        };
        drafts.push(draft);
    }

    fn word(&self, kind: Kind, span: Range<usize>) -> Draft {
        let written = &self.code[span.clone()];
        let name = written.trim_start_matches([':', '@', '`']);
        Draft::new(kind, span.clone(), Vec::new()).named(name.trim_end_matches('`'), span.end - name.len())
    }

    fn aliases(&mut self, import: Node<'_>) -> Vec<Draft> {
        let (mut found, mut open) = (Vec::new(), vec![import]);
        while let Some(node) = open.pop() {
            let parts = self.parts(node);
            if self.shape(node) == Shape::Alias && parts.len() == 2 {
                found.push(node)
            } else {
                open.extend(parts)
            }
        }
        self.all(found)
    }

    fn text(&mut self, span: Range<usize>, parts: &[Node<'_>]) -> Draft {
        let mut code = parts.iter().filter(|&&part| self.shape(part) == Shape::Wrapper).collect::<Vec<_>>();
        Draft::text(self.code, span, self.language, |hole| {
            match code.iter().position(|&&part| self.span(part) == hole) {
                Some(index) => self.one(Some(*code.remove(index))),
                // Not every grammar reads `$name`.
                None => self.word(Kind::Name, hole.start + 1..hole.end),
            }
        })
    }

    fn call(&mut self, node: Node<'_>, parts: &[Node<'_>]) -> Draft {
        let callee =
            field(node, &["method", "name", "function", "type", "constructor"]).or(parts.first().copied());
        let receiver = field(node, &["object", "receiver"]).filter(|&receiver| Some(receiver) != callee);
        let (mut called, mut receiver) = (self.one(callee), self.one(receiver));
        if node.kind() == "enum_constant" {
            called = self.one(node.parent().and_then(|body| body.parent()?.child_by_field_name("name")));
        }
        let (name, name_at) = (std::mem::take(&mut called.name), called.name_at);
        match called.kind {
            Kind::Name => {}
            Kind::Member => receiver = called.children.pop().unwrap_or(receiver),
            _ => receiver = called.named(&name, name_at),
        }
        let arguments = self.all(parts.iter().copied().skip_while(|&part| Some(part) != callee).skip(1));
        let children = [receiver].into_iter().chain(arguments).collect();
        simplified(Draft::new(Kind::Call, self.span(node), children).named(&name, name_at), self.language)
    }

    fn binary(&mut self, node: Node<'_>, parts: Vec<Node<'_>>) -> Draft {
        let (span, mut children) = (self.span(node), self.all(parts));
        let kind = match field(node, &["operator"]).map_or("", |operator| operator.kind()) {
            "+" => Kind::Join,
            "or" | "||" | "??" | "?:" => Kind::Either,
            "==" | "!=" | "===" | "!==" => Kind::Compare,
            "%" => {
                let arguments = children.pop_if(|last| last.kind == Kind::List);
                children.extend(arguments.into_iter().flat_map(|list| list.children));
                return Draft::new(Kind::Format, span, children).named("%", 0);
            }
            _ => Kind::Other,
        };
        Draft::new(kind, span, children)
    }

    fn binding(&mut self, kind: Kind, node: Node<'_>, parts: &[Node<'_>]) -> Draft {
        let span = self.span(node);
        // Kotlin's grammar names no fields here, and C#'s only some.
        let is_declared = |part: &&Node<'_>| {
            self.language == Language::Kotlin && part.kind().ends_with("variable_declaration")
        };
        let named = field(node, &["left", "name", "pattern", "variable"]);
        let Some(target) = named.or(parts.iter().find(is_declared).copied()) else {
            return Draft::new(Kind::Other, span, self.all(parts.iter().copied()));
        };
        let next = parts.iter().skip_while(|&&part| part != target).nth(1).copied();
        let value =
            field(node, &["right", "value"]).or(next.filter(|&next| Some(next) != field(node, &["type"])));
        let others = self.all(parts.iter().copied().filter(|&part| part != target && Some(part) != value));
        let (target, mut value) = (self.one(Some(target)), self.one(value));
        if field(node, &["operator"]).is_some_and(|operator| operator.kind() == "+=") {
            value = Draft::new(Kind::Join, span.clone(), vec![target.clone(), value]);
        }
        if value.kind == Kind::Block && self.language == Language::CSharp {
            value = Draft::new(Kind::Function, span.clone(), vec![value]);
        }
        if is_nameless_function(&value) && !target.name.is_empty() {
            return value.named(&target.name, target.name_at);
        }
        Draft::new(kind, span, [target, value].into_iter().chain(others).collect())
    }

    /// A function or a class.
    fn definition(&mut self, node: Node<'_>, parts: Vec<Node<'_>>) -> Draft {
        let is_class = self.shape(node) == Shape::Class;
        let named = field(node, if is_class { &["name", "type"] } else { &["name"] });
        let lone = field(node, &["parameter", "parameters"]).filter(|&only| self.shape(only) == Shape::Name);
        let (lists, others): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|&part| self.shape(part) == Shape::Parameters);
        let listed: Vec<_> = lists.into_iter().flat_map(|list| self.parts(list)).chain(lone).collect();
        let mut children: Vec<_> = listed.into_iter().filter_map(|one| self.parameter(one)).collect();
        children.extend(self.all(others.into_iter().filter(|&part| ![named, lone].contains(&Some(part)))));
        let name = self.one(named);
        let is_constructor = node.kind() == "constructor_declaration" || CONSTRUCTORS.contains(&&*name.name);
        let draft =
            Draft::new(if is_class { Kind::Class } else { Kind::Function }, self.span(node), children);
        draft.named(if is_constructor { "new" } else { &name.name }, name.name_at)
    }

    fn parameter(&mut self, node: Node<'_>) -> Option<Draft> {
        // Kotlin's defaults stand among its parameters.
        if self.language == Language::Kotlin && !["parameter", "variable_declaration"].contains(&node.kind())
        {
            return None;
        }
        let mut chain = vec![node];
        while let Some(inner) = chain.last().and_then(|&outer| {
            let parts = self.parts(outer);
            let declared = parts.iter().find(|part| part.kind() == "variable_declarator");
            field(outer, &["name", "pattern"]).or(declared.or(parts.first()).copied())
        }) {
            chain.push(inner);
        }
        let name = self.one(chain.last().copied());
        let is_rest = chain
            .iter()
            .any(|part| ["splat", "spread", "rest"].iter().any(|word| part.kind().contains(word)));
        let default = self.all(field(node, &["value", "default"]));
        let draft = Draft::new(if is_rest { Kind::Rest } else { Kind::Parameter }, self.span(node), default);
        (!["self", "cls", "this"].contains(&&*name.name)).then(|| draft.named(&name.name, name.name_at))
    }
}

/// The first of these fields that a node has.
fn field<'tree>(node: Node<'tree>, names: &[&str]) -> Option<Node<'tree>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// Such a function goes by the name that it is stored under.
fn is_nameless_function(draft: &Draft) -> bool {
    draft.kind == Kind::Function && draft.name.is_empty()
}
