//! Every string of the tests that may be a locator.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use locum_strategies::locator::Locator;

use super::chains::chains_ending_at;
use super::flow::Flow;
use super::forms::{By, split_prefix};
use super::heads::{Head, head};
use super::origin::{Origin, Reading};
use super::tree::{Kind, Node, SourceFile};
use super::usage::is_no_locator;
use super::values::{hole_mark, is_string, strings};

/// The most steps for the value of one find. A helper may have thousands of callers.
const STEPS_OF_A_FIND: usize = 200_000;
/// The same for a string that is not known to be a locator.
const STEPS_OF_A_STRING: usize = 500;
const STEPS_OF_A_CHAIN: usize = 20_000;
const STEPS_IN_ALL: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Origins<'a> {
    /// Those that are wholly known, by their values.
    whole: HashMap<String, Vec<Rc<Origin<'a>>>>,
    /// Those with a part that is known only at run time.
    open: Vec<Rc<Origin<'a>>>,
    /// Plain literals, which become origins only when they are asked for.
    literals: HashMap<&'a str, Vec<Node<'a>>>,
    by_expression: HashMap<Node<'a>, Vec<Rc<Origin<'a>>>>,
    /// Every node on the way from a find to a literal.
    traced: HashSet<Node<'a>>,
}

impl<'a> Origins<'a> {
    pub fn new(files: &'a [SourceFile], flow: &Flow<'a>) -> Self {
        let (mut origins, mut steps_left) = (Self::default(), STEPS_IN_ALL);
        let nodes = || files.iter().flat_map(SourceFile::nodes);
        for node in nodes() {
            flow.steps_left.set(STEPS_OF_A_CHAIN);
            let found =
                chains_ending_at(flow, node).into_iter().filter_map(|chain| Origin::of_chain(node, chain));
            found.for_each(|origin| origins.add(origin));
        }
        let mut follow = |origins: &mut Self, head: Option<Head<'a>>, value: Node<'a>, most: usize| {
            let allowed = most.min(steps_left).max(2);
            flow.steps_left.set(allowed);
            let found =
                strings(flow, value).into_iter().filter_map(|pieces| Origin::new(head.clone(), pieces));
            found.for_each(|origin| origins.add(origin));
            steps_left = steps_left.saturating_sub(allowed - flow.steps_left.get());
        };
        for (head, value) in nodes().filter_map(head) {
            follow(&mut origins, Some(head), value, STEPS_OF_A_FIND);
        }
        for node in nodes().filter(|&node| is_string(node) && !node.parent().is_some_and(is_string)) {
            let stands_in_find =
                |origin: &Rc<Origin<'_>>| origin.written().any(|it| it.route.first() == Some(&node));
            let is_plain = node.is(Kind::Text)
                && node.first().is_none()
                && split_prefix(node.name()).is_none()
                && hole_mark(node.name()).is_none();
            if origins.sharing(node).iter().any(stands_in_find) {
                continue;
            }
            if is_plain {
                origins.literals.entry(node.name()).or_default().push(node);
            } else if !is_no_locator(node) {
                follow(&mut origins, None, node, STEPS_OF_A_STRING);
            }
        }
        if steps_left == 0 {
            eprintln!(
                "locum: warning: the tests have too many values to follow; name a part of them with --source"
            );
        }
        origins
    }

    fn add(&mut self, origin: Origin<'a>) {
        let origin = Rc::new(origin);
        if origin.is_traced {
            self.traced.extend(origin.written().flat_map(|written| written.route.iter().copied()));
        }
        for expression in origin.expressions() {
            self.by_expression.entry(expression).or_default().push(Rc::clone(&origin));
        }
        match origin.text() {
            Some(text) => self.whole.entry(text).or_default().push(origin),
            None => self.open.push(origin),
        }
    }

    /// Those that can come to a locator.
    pub fn of(&self, locator: &Locator, flow: &Flow<'a>) -> Vec<(Rc<Origin<'a>>, Reading)> {
        let values = By::values(locator);
        let mut texts: Vec<&str> = values.iter().map(|(_, value)| value.as_str()).collect();
        texts.sort_unstable();
        texts.dedup();
        let literals = texts.iter().filter_map(|&text| self.literals.get(text)).flatten();
        let plain = literals.filter(|&&literal| !is_no_locator(literal)).filter_map(|&literal| {
            flow.steps_left.set(STEPS_OF_A_STRING);
            Origin::new(None, strings(flow, literal).pop()?).map(Rc::new)
        });
        let plain: Vec<_> = plain.collect();
        let all =
            texts.iter().filter_map(|&text| self.whole.get(text)).flatten().chain(&plain).chain(&self.open);
        all.filter_map(|origin| Some((origin.read(locator, &values)?, origin)))
            .map(|(reading, origin)| (Rc::clone(origin), reading))
            .collect()
    }

    /// Those that an expression is a part of, but for the plain literal that it may be.
    pub fn sharing(&self, expression: Node<'a>) -> &[Rc<Origin<'a>>] {
        self.by_expression.get(&expression).map_or(&[], Vec::as_slice)
    }

    pub fn is_traced(&self, node: Node<'a>) -> bool {
        self.traced.contains(&node)
    }
}
