//! What each name in the tests stands for.
//!
//! Types are not checked. Where an owner's class cannot be told, a member stands for every definition of its name.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::language::Language;
use super::tree::{Kind, Node, SourceFile};

/// A name with more definitions than this says nothing by itself.
const MOST_DEFINITIONS: usize = 32;
const MOST_BASES: usize = 16;
const DEEPEST: usize = 40;

type ByName<'a> = HashMap<&'a str, Vec<Node<'a>>>;
type Memo<'a, Key> = RefCell<HashMap<Key, Rc<[Node<'a>]>>>;

/// The definitions of a suite: its variables, parameters, entries of maps, functions and classes.
#[derive(Default)]
pub(super) struct Names<'a> {
    files: &'a [SourceFile],
    /// By the function, class or file that they belong to.
    scoped: HashMap<(Node<'a>, &'a str), Vec<Node<'a>>>,
    /// Those that other files can name.
    public: ByName<'a>,
    modules: ByName<'a>,
    subclasses: ByName<'a>,
    calls: ByName<'a>,
    mentions: OnceCell<ByName<'a>>,
    visible: Memo<'a, (Node<'a>, &'a str)>,
    meanings: Memo<'a, Node<'a>>,
    holders: Memo<'a, Node<'a>>,
    depth: Cell<usize>,
}

fn scope_of(node: Node<'_>) -> Node<'_> {
    node.ancestors().find(|outer| matches!(outer.kind(), Kind::Function | Kind::Class)).unwrap_or(node.root())
}

fn is_self(node: Node<'_>) -> bool {
    node.is(Kind::Name) && ["self", "Self", "cls", "this"].contains(&node.name())
}

fn bases(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.children().filter(|child| matches!(child.kind(), Kind::Name | Kind::Member | Kind::Call))
}

/// What a binding gives a value to. It may take a tuple or a map apart.
pub(super) fn targets(binding: Node<'_>) -> Vec<Node<'_>> {
    let is_variable = |node: &Node<'_>| matches!(node.kind(), Kind::Name | Kind::Member);
    let unnamed = |part| if Node::is(part, Kind::Named) { Node::first(part) } else { Some(part) };
    match binding.first() {
        Some(list) if list.is(Kind::List) => {
            list.children().filter_map(unnamed).filter(is_variable).collect()
        }
        target => target.into_iter().filter(is_variable).collect(),
    }
}

/// The expressions whose values a function gives.
pub(super) fn returns(function: Node<'_>) -> Vec<Node<'_>> {
    let is_own = |node: &Node<'_>| node.is(Kind::Return) && node.enclosing(Kind::Function) == Some(function);
    let is_value = |last: &Node<'_>| match last.kind() {
        Kind::Block => function.language().returns_last(),
        kind => !matches!(kind, Kind::Parameter | Kind::Rest),
    };
    let last = function.children().last().filter(is_value);
    let last = last.and_then(|last| if last.is(Kind::Block) { last.children().last() } else { Some(last) });
    function.descendants().filter(is_own).filter_map(Node::first).chain(last).collect()
}

impl<'a> Names<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut names = Self { files, ..Self::default() };
        for file in files {
            names.modules.entry(file.stem()).or_default().extend(file.nodes().next());
            file.nodes().for_each(|node| names.add(node));
            // Only now is it known where each variable is declared.
            file.nodes().filter(|node| node.is(Kind::Assign)).for_each(|node| names.bind(node));
        }
        names.scoped.values_mut().for_each(|definitions| definitions.sort());
        names
    }

    fn add(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::Declare | Kind::Each => self.bind(node),
            Kind::Call => self.calls.entry(node.name()).or_default().push(node),
            Kind::Class => {
                bases(node).for_each(|base| self.subclasses.entry(base.name()).or_default().push(node));
                self.define(scope_of(node), node.name(), node);
            }
            Kind::Function | Kind::Parameter | Kind::Rest => self.define(scope_of(node), node.name(), node),
            Kind::Named if node.parent().is_some_and(|map| map.is(Kind::List)) => {
                self.public.entry(node.name()).or_default().push(node);
            }
            _ => {}
        }
    }

    fn bind(&mut self, binding: Node<'a>) {
        for target in targets(binding) {
            let (name, own) = (target.name(), scope_of(binding));
            let scope = if target.is(Kind::Member) {
                let class = binding.enclosing(Kind::Class).filter(|_| target.owner().is_some_and(is_self));
                class.unwrap_or(binding.root())
            } else if binding.is(Kind::Assign) {
                let declared = binding.ancestors().find(|&outer| self.scoped.contains_key(&(outer, name)));
                declared.unwrap_or(if binding.language() == Language::Robot { binding.root() } else { own })
            } else {
                own
            };
            self.define(scope, name, binding);
        }
    }

    fn define(&mut self, scope: Node<'a>, name: &'a str, definition: Node<'a>) {
        if name.is_empty() {
            return;
        }
        self.scoped.entry((scope, name)).or_default().push(definition);
        if !scope.is(Kind::Function) {
            self.public.entry(name).or_default().push(definition);
        }
    }

    pub fn calls(&self, name: &str) -> &[Node<'a>] {
        self.calls.get(name).map_or(&[], Vec::as_slice)
    }

    /// Every variable and member of this name, wherever it is read or written.
    pub fn mentions(&self, name: &str) -> &[Node<'a>] {
        let all = self.mentions.get_or_init(|| {
            let mut all = ByName::new();
            let nodes = self.files.iter().flat_map(SourceFile::nodes);
            for node in nodes.filter(|node| matches!(node.kind(), Kind::Name | Kind::Member)) {
                all.entry(node.name()).or_default().push(node);
            }
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }

    /// Works a thing out once. What depends on itself, or lies too deep, has no answer.
    fn once<Key: Copy + Eq + std::hash::Hash>(
        &self,
        memo: &Memo<'a, Key>,
        key: Key,
        work: impl FnOnce() -> Vec<Node<'a>>,
    ) -> Rc<[Node<'a>]> {
        let known = memo.borrow().get(&key).cloned();
        if known.is_some() || self.depth.get() >= DEEPEST {
            return known.unwrap_or_default();
        }
        memo.borrow_mut().insert(key, Rc::default());
        self.depth.set(self.depth.get() + 1);
        let mut found = work();
        self.depth.set(self.depth.get() - 1);
        found.sort();
        found.dedup();
        let found: Rc<[_]> = if found.len() > MOST_DEFINITIONS { Rc::default() } else { found.into() };
        memo.borrow_mut().insert(key, Rc::clone(&found));
        found
    }

    /// The definitions that a variable, a member or a call may mean.
    pub fn meanings(&self, node: Node<'a>) -> Rc<[Node<'a>]> {
        self.once(&self.meanings, node, || match (node.kind(), node.owner()) {
            (Kind::Member | Kind::Call, Some(owner)) => self.member(owner, node.name()),
            (Kind::Name | Kind::Call, _) if !is_self(node) => self.variable(node),
            _ => Vec::new(),
        })
    }

    fn variable(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let (name, own) = (node.name(), scope_of(node));
        // Java's methods and variables may share a name.
        let fits = |one: &Node<'_>| {
            !node.is(Kind::Call) || matches!(one.kind(), Kind::Function | Kind::Class | Kind::Declare)
        };
        for scope in node
            .ancestors()
            .filter(|outer| outer.parent().is_none() || matches!(outer.kind(), Kind::Function | Kind::Class))
        {
            let mut found = match scope.kind() {
                Kind::Class if node.language().sees_members() => self.inherited(scope, name),
                Kind::Class if scope != own => continue,
                _ => self.scoped.get(&(scope, name)).cloned().unwrap_or_default(),
            };
            found.retain(|one| {
                fits(one) && !(matches!(one.kind(), Kind::Declare | Kind::Assign) && one.holds(node))
            });
            if !found.is_empty() {
                return if scope == own && !node.is(Kind::Call) { in_force(found, node) } else { found };
            }
        }
        let is_reachable = |one: &&Node<'_>| {
            let is_of_class = scope_of(**one).is(Kind::Class) && !node.language().sees_members();
            fits(one) && !is_of_class && (!one.is(Kind::Named) || node.language() == Language::Robot)
        };
        let modules = self.modules.get(name).into_iter().flatten().filter(|_| !node.is(Kind::Call));
        self.visible(node.root(), name).iter().filter(is_reachable).chain(modules).copied().collect()
    }

    /// The definitions of `owner.name`.
    pub fn member(&self, owner: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        let mut found = Vec::new();
        for &holder in self.holders(owner).iter() {
            match holder.kind() {
                Kind::List => {
                    found.extend(holder.children().filter(|one| one.name() == name && !one.is(Kind::Text)))
                }
                Kind::Class => found.extend(self.inherited(holder, name)),
                _ => found.extend(self.scoped.get(&(holder, name)).into_iter().flatten()),
            }
            if is_self(owner) {
                let subclasses = self.subclasses.get(holder.name()).into_iter().flatten();
                found.extend(subclasses.filter_map(|&class| self.scoped.get(&(class, name))).flatten());
            }
        }
        if found.is_empty() { self.visible(owner.root(), name).to_vec() } else { found }
    }

    /// The definitions of a name in a class, or else in the nearest of its bases that has any.
    pub fn inherited(&self, class: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        let mut lineage = vec![class];
        for index in 0..MOST_BASES {
            let Some(&class) = lineage.get(index) else { break };
            if let Some(found) = self.scoped.get(&(class, name)) {
                return found.clone();
            }
            for base in bases(class) {
                lineage
                    .extend(self.visible(class.root(), base.name()).iter().filter(|one| one.is(Kind::Class)));
            }
        }
        Vec::new()
    }

    /// The definitions of a name in a file and in those that it imports, or else anywhere.
    fn visible(&self, root: Node<'a>, name: &'a str) -> Rc<[Node<'a>]> {
        self.once(&self.visible, (root, name), || {
            let client = root.language().client();
            let all = self.public.get(name).map_or(&[][..], Vec::as_slice);
            let is_usable =
                |one: &Node<'_>| one.language().client().is_none_or(|other| Some(other) == client);
            // The definitions are in the order of their files.
            let of_file = |&root: &Node<'a>| {
                all[all.partition_point(|one| one.root() < root)..]
                    .iter()
                    .copied()
                    .take_while(move |&one| root.holds(one))
            };
            let imported = root
                .file
                .imports
                .iter()
                .filter(|_| all.len() > 1)
                .filter_map(|word| self.modules.get(&**word));
            let near: Vec<_> =
                imported.flatten().chain([&root]).flat_map(of_file).filter(is_usable).collect();
            if near.is_empty() {
                all.iter().copied().filter(is_usable).take(MOST_DEFINITIONS + 1).collect()
            } else {
                near
            }
        })
    }

    /// The classes, maps and files whose members an expression has, as far as that can be told.
    fn holders(&self, node: Node<'a>) -> Rc<[Node<'a>]> {
        let all =
            |nodes: Vec<Node<'a>>| nodes.into_iter().flat_map(|one| self.holders(one).to_vec()).collect();
        self.once(&self.holders, node, || match node.kind() {
            Kind::List | Kind::Class => vec![node],
            Kind::Block if node.parent().is_none() => vec![node],
            Kind::Name if is_self(node) => node.enclosing(Kind::Class).into_iter().collect(),
            Kind::Call if node.name() == "new" => all(node.owner().into_iter().collect()),
            Kind::Name | Kind::Member | Kind::Call => all(self.meanings(node).to_vec()),
            Kind::Declare | Kind::Assign if node.first().is_some_and(|target| !target.is(Kind::List)) => {
                all(node.children().skip(1).take(1).collect())
            }
            Kind::Named | Kind::Either => all(node.children().collect()),
            Kind::Function => all(returns(node)),
            Kind::Parameter => all(self.fixtures(node)),
            _ => Vec::new(),
        })
    }

    /// The functions that pytest may call for a parameter's value.
    pub fn fixtures(&self, parameter: Node<'a>) -> Vec<Node<'a>> {
        let is_fixture = |function: &&Node<'_>| {
            function.is(Kind::Function) && function.decorators().any(|one| one.name() == "fixture")
        };
        if parameter.language() != Language::Python {
            return Vec::new();
        }
        self.visible(parameter.root(), parameter.name()).iter().filter(is_fixture).copied().collect()
    }
}

/// Those of a variable's definitions whose value it may have where it is `read`.
fn in_force<'a>(definitions: Vec<Node<'a>>, read: Node<'a>) -> Vec<Node<'a>> {
    let is_earlier = |one: &&Node<'_>| one.span().end <= read.span().start || one.holds(read);
    let mut found = Vec::new();
    for &definition in definitions.iter().rev().filter(is_earlier) {
        found.push(definition);
        let is_sure_to_run = match definition.kind() {
            Kind::Each => definition.holds(read),
            _ => definition.parent().is_some_and(|block| block.holds(read)),
        };
        if is_sure_to_run {
            break;
        }
    }
    if found.is_empty() { definitions } else { found }
}
