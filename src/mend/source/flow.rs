//! Following a value back, through variables, members, calls and parameters.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::names::{Names, returns, targets};
use super::tree::{Kind, Node};

/// The most steps between a find and a literal.
const LONGEST_ROUTE: usize = 64;
/// Methods that look a key up in a map.
const LOOKUPS: [&str; 6] = ["get", "fetch", "getProperty", "getString", "getValue", "GetValue"];
/// The names by which a constructor is called, beside its class's.
const CONSTRUCTIONS: [&str; 2] = ["new", "__init__"];

/// Each function that was entered or left, with the call that it was by.
pub(super) type Calls<'a> = Vec<(Node<'a>, Node<'a>)>;
/// For each function, its calls.
type Callers<'a> = HashMap<Node<'a>, Vec<Node<'a>>>;

/// How a node was reached.
#[derive(Clone, Default)]
pub(super) struct Path<'a> {
    pub calls: Calls<'a>,
    /// The expressions and definitions that were passed.
    pub route: Vec<Node<'a>>,
}

pub(super) type Reached<'a> = (Node<'a>, Path<'a>);

impl<'a> Path<'a> {
    pub fn through(&self, node: Node<'a>) -> Self {
        Self { calls: self.calls.clone(), route: [&self.route[..], &[node]].concat() }
    }

    fn by_call(&self, function: Node<'a>, call: Node<'a>) -> Self {
        Self { calls: [&self.calls[..], &[(function, call)]].concat(), route: self.route.clone() }
    }
}

pub(super) struct Flow<'a> {
    pub names: Names<'a>,
    callers: RefCell<HashMap<&'a str, Rc<Callers<'a>>>>,
    /// How many more steps may be taken. What lies beyond them is unknown.
    pub steps_left: Cell<usize>,
}

impl<'a> Flow<'a> {
    pub fn new(names: Names<'a>) -> Self {
        Self { names, callers: RefCell::default(), steps_left: Cell::new(0) }
    }

    /// Takes a step, if any is left.
    pub fn may_go_on(&self, node: Node<'a>, path: &Path<'a>) -> bool {
        let left = self.steps_left.get();
        self.steps_left.set(left.saturating_sub(1));
        left > 0 && path.route.len() < LONGEST_ROUTE && !path.route.contains(&node)
    }

    /// The expressions that a value comes from, and that come from nothing else that can be followed.
    pub fn ends(&self, node: Node<'a>, path: &Path<'a>) -> Vec<Reached<'a>> {
        let earlier = if self.may_go_on(node, path) { self.step(node, path) } else { Vec::new() };
        if earlier.is_empty() {
            return vec![(node, path.clone())];
        }
        earlier.iter().flat_map(|(node, path)| self.ends(*node, path)).collect()
    }

    /// The expressions from which this one takes its value. A definition stands for a value that is unknown.
    pub fn step(&self, node: Node<'a>, path: &Path<'a>) -> Vec<Reached<'a>> {
        let path = &path.through(node);
        let here = |node| (node, path.clone());
        match node.kind() {
            Kind::Member if node.name().parse::<usize>().is_ok() => {
                let lists = node.owner().into_iter().flat_map(|owner| self.ends(owner, path));
                let member =
                    |(list, path): Reached<'a>| Some((list.children().nth(node.name().parse().ok()?)?, path));
                lists.filter(|(list, _)| list.is(Kind::List)).filter_map(member).collect()
            }
            Kind::Name | Kind::Member => self.values_of(&self.names.meanings(node), node.name(), path),
            Kind::Call => {
                let functions = self.functions(node).into_iter().filter(|function| function.name() != "new");
                let given = |function| {
                    returns(function).into_iter().map(move |one| (one, path.by_call(function, node)))
                };
                let given: Vec<_> = functions.flat_map(given).collect();
                if given.is_empty() && LOOKUPS.contains(&node.name()) {
                    self.looked_up(node, path)
                } else {
                    given
                }
            }
            Kind::Index => self.looked_up(node, path),
            Kind::Either | Kind::Spread => node.children().map(here).collect(),
            Kind::Block if node.parent().is_some() => node.children().last().map(here).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn values_of(&self, definitions: &[Node<'a>], name: &str, path: &Path<'a>) -> Vec<Reached<'a>> {
        let of_one = |&definition: &Node<'a>| {
            let values = self.value_of(definition, name, &path.through(definition));
            if values.is_empty() { vec![(definition, path.clone())] } else { values }
        };
        definitions.iter().flat_map(of_one).collect()
    }

    fn value_of(&self, definition: Node<'a>, name: &str, path: &Path<'a>) -> Vec<Reached<'a>> {
        let here = |node| (node, path.clone());
        let value = definition.children().nth(1).into_iter();
        let whole: Vec<_> = match definition.kind() {
            Kind::Declare | Kind::Assign => value.map(here).collect(),
            Kind::Each => value.flat_map(|list| self.members(list, path)).collect(),
            Kind::Named => return definition.children().map(here).collect(),
            // A property is a function that is read as a variable.
            Kind::Function => return returns(definition).into_iter().map(here).collect(),
            Kind::Parameter => return self.arguments(definition, path),
            _ => return Vec::new(),
        };
        if !definition.first().is_some_and(|target| target.is(Kind::List)) {
            return whole;
        }
        let targets = targets(definition);
        let Some(index) = targets.iter().position(|target| target.name() == name) else { return Vec::new() };
        match targets[index].parent().filter(|entry| entry.is(Kind::Named)) {
            Some(entry) => {
                let of_map = |(map, path): &Reached<'a>| {
                    let mut entries = self.names.member(*map, entry.name());
                    entries.retain(|&one| !definition.holds(one));
                    self.values_of(&entries, entry.name(), path)
                };
                whole.iter().flat_map(of_map).collect()
            }
            None => self.parts(&whole, index),
        }
    }

    /// What stands at one place in each of some tuples.
    fn parts(&self, tuples: &[Reached<'a>], index: usize) -> Vec<Reached<'a>> {
        let lists = tuples.iter().flat_map(|(tuple, path)| self.ends(*tuple, path));
        let part = |(list, path): Reached<'a>| {
            Some((list.children().nth(index).filter(|_| list.is(Kind::List))?, path))
        };
        lists.filter_map(part).collect()
    }

    /// The members of a list, or the values of a map.
    fn members(&self, list: Node<'a>, path: &Path<'a>) -> Vec<Reached<'a>> {
        let lists = self.ends(list, path).into_iter().filter(|(list, _)| list.is(Kind::List));
        lists.flat_map(|(list, path)| list.children().map(move |one| (one.unnamed(), path.clone()))).collect()
    }

    /// The values of `map[key]` or `map.get(key)`.
    fn looked_up(&self, lookup: Node<'a>, path: &Path<'a>) -> Vec<Reached<'a>> {
        let mut children = lookup.children();
        let (Some(map), Some(key)) = (children.next(), children.next()) else { return Vec::new() };
        let of_key = |(key, found): Reached<'a>| {
            let path = &Path { calls: found.calls, route: path.route.clone() };
            if matches!(key.kind(), Kind::Text | Kind::Symbol) && !key.name().is_empty() {
                self.values_of(&self.names.member(map, key.name()), key.name(), path)
            } else {
                self.members(map, path)
            }
        };
        self.ends(key, path).into_iter().flat_map(of_key).collect()
    }

    /// What a parameter is given: by the call that is being followed, or else by any.
    fn arguments(&self, parameter: Node<'a>, path: &Path<'a>) -> Vec<Reached<'a>> {
        let Some(function) = parameter.parent() else { return Vec::new() };
        let given = |call| argument(call, parameter).unwrap_or(parameter);
        if let Some(&(_, call)) = path.calls.iter().rfind(|(entered, _)| *entered == function) {
            return vec![(given(call), path.clone())];
        }
        // As in `names.forEach((name) => …)`.
        if let Some(list) = function.parent().filter(|_| function.name().is_empty()).and_then(Node::owner) {
            return self.members(list, path);
        }
        let callers = self.callers(function).into_iter().take(self.steps_left.get());
        let fixtures = self.names.fixtures(parameter).into_iter().flat_map(returns);
        let mut all: Vec<_> = callers.map(|call| (given(call), path.by_call(function, call))).collect();
        all.extend(fixtures.map(|value| (value, path.clone())));
        all.extend(function.decorators().flat_map(|decorator| self.cases(decorator, parameter, path)));
        all
    }

    /// The values that pytest's `parametrize` gives a parameter.
    fn cases(&self, decorator: Node<'a>, parameter: Node<'a>, path: &Path<'a>) -> Vec<Reached<'a>> {
        let [_, names, rows, ..] = decorator.children().collect::<Vec<_>>()[..] else { return Vec::new() };
        let listed =
            names.children().map(Node::name).chain(names.name().split_terminator(',').map(str::trim));
        let names: Vec<_> = listed.filter(|_| decorator.name() == "parametrize").collect();
        match names.iter().position(|&name| name == parameter.name()) {
            Some(_) if names.len() == 1 => self.members(rows, path),
            Some(index) => self.parts(&self.members(rows, path), index),
            None => Vec::new(),
        }
    }

    /// The suite's own functions that a call may be of.
    pub fn functions(&self, call: Node<'a>) -> Vec<Node<'a>> {
        let is_construction = CONSTRUCTIONS.contains(&call.name());
        let meanings = match call.owner().filter(|_| is_construction) {
            Some(owner) if owner.name() == "super" => {
                let bases = call.enclosing(Kind::Class).into_iter().flat_map(Node::children);
                bases.flat_map(|base| self.names.meanings(base).to_vec()).collect()
            }
            Some(class) => self.names.meanings(class).to_vec(),
            None => self.names.meanings(call).to_vec(),
        };
        let runs =
            |one: Node<'a>| if one.is(Kind::Class) { self.names.inherited(one, "new") } else { vec![one] };
        meanings
            .into_iter()
            .flat_map(runs)
            .filter(|&one| one.is(Kind::Function) && takes(one, call))
            .collect()
    }

    pub fn callers(&self, function: Node<'a>) -> Vec<Node<'a>> {
        let class = function.enclosing(Kind::Class).filter(|_| function.name() == "new");
        let names = class
            .map_or_else(|| vec![function.name()], |class| [&CONSTRUCTIONS[..], &[class.name()]].concat());
        let by_name = |name: &'a str| {
            let known = self.callers.borrow().get(name).cloned();
            let callers = known.unwrap_or_else(|| {
                let mut callers = Callers::new();
                for &call in self.names.calls(name) {
                    self.functions(call)
                        .into_iter()
                        .for_each(|one| callers.entry(one).or_default().push(call));
                }
                Rc::clone(self.callers.borrow_mut().entry(name).or_insert(Rc::new(callers)))
            });
            callers.get(&function).cloned().unwrap_or_default()
        };
        names.into_iter().filter(|name| !name.is_empty()).flat_map(by_name).collect()
    }
}

fn parameters(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    function.children().filter(|child| matches!(child.kind(), Kind::Parameter | Kind::Rest))
}

/// Whether a call has the arguments for a function. A helper `click(css)` is not what `element.click()` calls.
fn takes(function: Node<'_>, call: Node<'_>) -> bool {
    let given = call.children().skip(1).filter(|one| !one.is(Kind::Function)).count();
    let needs_one =
        parameters(function).next().is_some_and(|first| first.is(Kind::Parameter) && first.first().is_none());
    let has_room =
        given <= parameters(function).count() || parameters(function).any(|one| one.is(Kind::Rest));
    has_room && (given > 0 || !needs_one)
}

fn argument<'a>(call: Node<'a>, parameter: Node<'a>) -> Option<Node<'a>> {
    let index = parameters(parameter.parent()?).position(|one| one == parameter)?;
    let arguments = || call.children().skip(1);
    if let Some(named) = arguments().find(|one| one.is(Kind::Named) && one.name() == parameter.name()) {
        return named.first();
    }
    let placed: Vec<_> = arguments().filter(|one| !one.is(Kind::Named)).take(index + 1).collect();
    if placed.iter().any(|one| one.is(Kind::Spread)) {
        return None;
    }
    placed.get(index).copied().or(parameter.first())
}
