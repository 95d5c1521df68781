//! The code that one call stack took its values from.

use std::collections::{HashMap, HashSet};
use std::path::Path as FilePath;

use super::flow::{Flow, Path};
use super::tree::{Kind, Node, SourceFile};
use crate::engine::journal::stacks::Frame;

/// The most steps that are taken from one stack.
const MOST_STEPS: usize = 20_000;

/// The files of a suite, by their names without folders.
pub(super) struct FilesByName<'a>(HashMap<&'a std::ffi::OsStr, Vec<&'a SourceFile>>);

impl<'a> FilesByName<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        files
            .iter()
            .for_each(|file| all.entry(file.path.file_name().unwrap_or_default()).or_default().push(file));
        Self(all)
    }

    pub fn knows(&self, frames: &[Frame]) -> bool {
        frames.iter().any(|frame| self.of(frame).is_some())
    }

    /// A frame's path may start in any folder above the file.
    fn of(&self, frame: &Frame) -> Option<&'a SourceFile> {
        let path = FilePath::new(&frame.file);
        let alike = self.0.get(path.file_name()?)?.iter().filter(|file| file.path.ends_with(path));
        alike.min_by_key(|file| file.path.components().count()).copied()
    }
}

pub(super) struct Ran<'a> {
    /// The expressions on the stack's lines.
    running: Vec<Node<'a>>,
    /// For each frame in the suite, the innermost function around it, or else its file.
    scopes: Vec<Node<'a>>,
    /// Those expressions, and all that their values may come from.
    reached: HashSet<Node<'a>>,
}

impl<'a> Ran<'a> {
    /// There is none if no frame is in the suite's files.
    pub fn new(frames: &[Frame], files: &FilesByName<'a>, flow: &Flow<'a>) -> Option<Self> {
        let (mut running, mut scopes) = (Vec::new(), Vec::new());
        for frame in frames {
            let Some(root) = files.of(frame).and_then(|file| file.nodes().next()) else { continue };
            let (mut open, mut scope) = (vec![root], root);
            while let Some(node) = open.pop() {
                let is_on_line =
                    |node: &Node<'_>| node.lines().contains(&frame.line) && !node.span().is_empty();
                let is_expression =
                    matches!(node.kind(), Kind::Call | Kind::Member | Kind::Index | Kind::Name);
                if is_expression
                    && !node.descendants().any(|inner| inner.is(Kind::Block) && is_on_line(&inner))
                {
                    running.push(node);
                } else {
                    scope = if node.is(Kind::Function) { node } else { scope };
                    open.extend(node.children().filter(is_on_line));
                }
            }
            scopes.push(scope);
        }
        (!scopes.is_empty()).then(|| Self { reached: reached(&running, &scopes, flow), running, scopes })
    }

    pub fn has_reached(&self, node: Node<'a>) -> bool {
        self.reached.contains(&node)
    }

    /// Whether it stands on one of the stack's lines.
    pub fn was_running(&self, node: Node<'a>) -> bool {
        self.running.iter().any(|running| running.holds(node))
    }

    /// Whether its value could have got to the stack in a way that cannot be followed.
    pub fn could_use(&self, node: Node<'a>) -> bool {
        let is_other_language = self.scopes.iter().all(|scope| scope.language() != node.language());
        let function = node.enclosing(Kind::Function);
        is_other_language
            || function.is_none_or(|function| self.scopes.iter().any(|&scope| function.holds(scope)))
    }

    /// Whether it stands in the test itself, so that no other test uses it.
    pub fn is_in_test(&self, node: Node<'a>) -> bool {
        self.scopes.last().is_some_and(|test| test.is(Kind::Function) && test.holds(node))
    }
}

fn reached<'a>(running: &[Node<'a>], scopes: &[Node<'a>], flow: &Flow<'a>) -> HashSet<Node<'a>> {
    flow.steps_left.set(MOST_STEPS);
    // A function on the stack has its arguments from the call on the stack.
    let calls =
        running.iter().flat_map(|&node| node.descendants().chain([node])).filter(|node| node.is(Kind::Call));
    let calls = calls.flat_map(|call| flow.functions(call).into_iter().map(move |function| (function, call)));
    let calls = calls.filter(|(function, _)| scopes.iter().any(|&scope| function.holds(scope))).collect();
    let start = Path { calls, route: Vec::new() };
    let mut open: Vec<_> = running.iter().map(|&node| (node, start.clone())).collect();
    let (mut reached, mut followed) = (HashSet::new(), HashSet::new());
    while let Some((node, path)) = open.pop() {
        let is_definition =
            matches!(node.kind(), Kind::Class | Kind::Declare | Kind::Assign | Kind::Each | Kind::Parameter)
                || (node.is(Kind::Function) && !node.name().is_empty())
                || node.parent().is_none();
        if is_definition
            || !followed.insert((node, path.calls.last().copied()))
            || !flow.may_go_on(node, &path)
        {
            continue;
        }
        reached.insert(node);
        let earlier = flow.step(node, &path);
        // To read one entry of a map is not to use the others.
        let is_lookup = !earlier.is_empty() && (!node.is(Kind::Call) || flow.functions(node).is_empty());
        let is_map = |child: &Node<'_>| {
            is_lookup
                && node.first() == Some(*child)
                && matches!(child.kind(), Kind::Name | Kind::Member | Kind::Index)
        };
        open.extend(node.children().filter(|child| !is_map(child)).map(|child| (child, path.clone())));
        open.extend(earlier);
    }
    reached
}
