//! Which of the strings that could be a locator are the ones that the tests used.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;

use super::files::TestFiles;
use super::flow::Flow;
use super::forms::{By, Form, successors};
use super::language::Language;
use super::names::{Names, targets};
use super::origin::{Origin, Reading, is_selector};
use super::origins::Origins;
use super::ran::{FilesByName, Ran};
use super::tree::{Kind, Node, Standing};
use super::usage::{is_compared, is_handed_to_a_find, is_only_shown, is_skipped, is_uncalled, user};
use crate::engine::journal::stacks::FindStack;
use crate::mend::signals::Place;

/// Whether a string is a source of the finds of a locator, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Sure,
    /// It is one of several, or may be the application's.
    Unsure,
    /// It is a locator, in code that did not run.
    Idle,
    /// It only reads the same.
    Unlikely,
}

/// How well a string's code alone shows that it is a locator, the best first. A template has a part that is unknown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A find was traced to it.
    Find,
    FindTemplate,
    /// It reads as a selector, and goes where it cannot be followed.
    Selector,
    SelectorTemplate,
    /// It could be an id or a text, or anything else.
    Word,
    WordTemplate,
}

/// One string that can come to a locator.
#[derive(Clone)]
pub(crate) struct Site<'a> {
    pub locator: Locator,
    pub(super) origin: Rc<Origin<'a>>,
    pub(super) reading: Reading,
    pub certainty: Certainty,
    /// The keys whose call stacks lead to it.
    pub keys: BTreeSet<&'a Key>,
    /// Whether a stack shows that it is written in a test's own body.
    pub is_in_test: bool,
    /// Whether it counts as sure only as no other string is left that could be the source.
    pub is_last_left: bool,
}

impl<'a> Site<'a> {
    /// The expressions that it is written in: a template and each of its arguments.
    pub fn expressions(&self) -> Vec<Node<'a>> {
        self.origin.expressions()
    }

    pub fn places(&self) -> Vec<Place> {
        let mut all: Vec<_> = self.expressions().into_iter().map(Node::place).collect();
        // A chain is many expressions.
        all.dedup_by(|one, other| {
            !self.origin.stages.is_empty() && (&one.file, one.line) == (&other.file, other.line)
        });
        all
    }

    /// Whether some test may still send the locator from here, if this stays as it is.
    pub fn may_be_used(&self) -> bool {
        self.certainty < Certainty::Unlikely || self.rank() < Rank::WordTemplate
    }

    /// Its code, where the client sends a locator that its author would not know.
    pub fn written_otherwise(&self) -> Option<String> {
        let [only] = self.expressions()[..] else { return None };
        let is_robots = self.origin.head.as_ref().is_some_and(|head| head.form == Form::Robot);
        (is_robots && !only.name().is_empty()).then(|| only.name().to_owned())
    }

    fn rank(&self) -> Rank {
        let (is_whole, by) = (self.origin.pieces.iter().all(Option::is_some), self.reading.by);
        let is_selector = self.origin.head.is_some()
            || (matches!(by, By::Css | By::XPath) && is_selector(&self.reading.texts.concat()));
        match (self.origin.is_traced, is_selector, is_whole) {
            (true, _, true) => Rank::Find,
            (true, _, false) => Rank::FindTemplate,
            (false, true, true) => Rank::Selector,
            (false, true, false) => Rank::SelectorTemplate,
            (false, false, true) => Rank::Word,
            (false, false, false) => Rank::WordTemplate,
        }
    }

    /// Whether it is the suite's own. A string in other code that tests import is so only if a find is traced to it.
    fn is_the_suites(&self) -> bool {
        let is_own =
            |node: Node<'_>| node.file.standing == Standing::Test || node.language().client().is_none();
        self.origin.is_traced || self.expressions().into_iter().all(is_own)
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.expressions().into_iter().chain(self.origin.head.as_ref().map(|head| head.node))
    }

    fn is_reached_by(&self, ran: &Ran<'a>) -> bool {
        self.nodes().all(|node| ran.has_reached(node))
    }

    fn raise(&mut self, certainty: Certainty) {
        let is_shared = self.expressions().iter().any(|node| node.file.standing == Standing::Shared);
        self.certainty =
            self.certainty.min(if is_shared { certainty.max(Certainty::Unsure) } else { certainty });
    }
}

/// The tests' code, and the call stacks of a run of it.
pub(crate) struct Sources<'a> {
    files: &'a TestFiles,
    by_name: FilesByName<'a>,
    flow: Flow<'a>,
    pub(super) origins: Origins<'a>,
    stacks: HashMap<&'a Locator, Vec<&'a FindStack>>,
    sites: RefCell<HashMap<Locator, Rc<[Site<'a>]>>>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a TestFiles) -> Self {
        let flow = Flow::new(Names::new(&files.sources));
        let mut stacks: HashMap<_, Vec<_>> = HashMap::new();
        files.stacks.iter().for_each(|stack| stacks.entry(&stack.key.locator).or_default().push(stack));
        let (by_name, origins) = (FilesByName::new(&files.sources), Origins::new(&files.sources, &flow));
        Self { files, by_name, flow, origins, stacks, sites: RefCell::default() }
    }

    fn runs(&self, locator: &Locator) -> Vec<(&'a Key, Ran<'a>)> {
        let stacks = self.stacks.get(locator).into_iter().flatten();
        stacks
            .filter_map(|stack| Some((&stack.key, Ran::new(&stack.frames, &self.by_name, &self.flow)?)))
            .collect()
    }

    fn candidates(&self, locator: &Locator) -> Vec<Site<'a>> {
        let site = |(origin, reading): (Rc<Origin<'a>>, Reading)| Site {
            locator: locator.clone(),
            origin,
            reading,
            certainty: Certainty::Unlikely,
            keys: BTreeSet::new(),
            is_in_test: false,
            is_last_left: false,
        };
        let mut sites: Vec<_> = self.origins.of(locator, &self.flow).into_iter().map(site).collect();
        sites.sort_by_cached_key(|site| (site.rank(), site.expressions()));
        sites
    }

    /// Every string that can come to a locator, the likeliest first.
    pub fn of(&self, locator: &Locator) -> Rc<[Site<'a>]> {
        if let Some(known) = self.sites.borrow().get(locator) {
            return Rc::clone(known);
        }
        let (mut sites, runs) = (self.candidates(locator), self.runs(locator));
        sites
            .iter_mut()
            .filter(|site| site.rank() == Rank::Find || self.is_handed(site))
            .for_each(|site| site.raise(Certainty::Idle));
        if runs.is_empty() {
            self.choose_by_code(&mut sites);
        }
        runs.iter().for_each(|(key, ran)| choose_by_stack(&mut sites, key, ran));
        sites.sort_by_key(|site| site.certainty);
        Rc::clone(self.sites.borrow_mut().entry(locator.clone()).or_insert(sites.into()))
    }

    /// Whether it is a selector that goes straight to a call such as `click`, of a library or of the suite.
    fn is_handed(&self, site: &Site<'a>) -> bool {
        matches!(site.rank(), Rank::Selector | Rank::SelectorTemplate)
            && site.expressions().into_iter().any(is_handed_to_a_find)
            && !self.is_duplicate(site)
    }

    /// Whether it is a string that some find was traced to, which has a site of its own.
    fn is_duplicate(&self, site: &Site<'a>) -> bool {
        !site.origin.is_traced && site.expressions().into_iter().all(|node| self.origins.is_traced(node))
    }

    /// With no stack, every find that can run is a source. If there is none, a string is one if it is the only one.
    fn choose_by_code(&self, sites: &mut [Site<'a>]) {
        let is_called =
            |site: &Site<'a>| !site.expressions().into_iter().any(|node| is_uncalled(node, &self.flow));
        let is_find = |site: &Site<'a>| site.rank() == Rank::Find || self.is_handed(site);
        // Suites of Rust often mark all their browser tests as ignored, and run them with a flag.
        let skips = !sites
            .iter()
            .all(|site| site.nodes().any(|node| node.language() == Language::Rust && is_skipped(node)));
        let is_live = |site: &Site<'a>| {
            site.is_the_suites() && !self.is_duplicate(site) && !(skips && site.nodes().any(is_skipped))
        };
        let mut live: Vec<_> = sites.iter_mut().filter(|site| is_live(site)).collect();
        if live.len() > 1 && live.iter().any(|site| site.rank() <= Rank::Selector && is_called(site)) {
            live.retain(|site| is_called(site));
        }
        let (has_find, best) = (live.iter().any(|site| is_find(site)), live.first().map(|site| site.rank()));
        let is_alone = is_one_place(live.iter().filter(|site| Some(site.rank()) == best).map(|site| &**site));
        for site in live {
            let is_best = !has_find && Some(site.rank()) == best;
            let is_only_string = is_best && is_alone && matches!(site.rank(), Rank::Selector | Rank::Word);
            site.is_last_left = is_only_string || !skips || !is_called(site);
            if is_find(site) || is_only_string || (is_best && site.rank() == Rank::FindTemplate) {
                site.raise(Certainty::Sure);
            } else if is_best || site.rank() == Rank::Selector {
                site.raise(Certainty::Unsure);
            }
        }
    }

    /// Whether a locator is written out anywhere in the tests.
    pub fn is_written(&self, locator: &Locator) -> bool {
        self.candidates(locator)
            .iter()
            .any(|site| matches!(site.rank(), Rank::Find | Rank::Selector | Rank::Word))
    }

    /// Whether a call stack in the suite's files is known for a key.
    pub fn has_stack(&self, key: &Key) -> bool {
        let mut stacks = self.stacks.get(&key.locator).into_iter().flatten();
        stacks.any(|stack| stack.key == *key && self.by_name.knows(&stack.frames))
    }

    /// Whether the tests now have one of `replacements` where they had a locator.
    pub fn is_fixed(
        &self,
        locator: &Locator,
        is_broken: impl Fn(&Key) -> bool,
        replacements: impl Iterator<Item = Locator>,
    ) -> bool {
        let (sites, mut runs) = (self.of(locator), self.runs(locator));
        runs.retain(|(key, _)| is_broken(key));
        let is_used = |site: &Site<'a>| runs.iter().any(|(_, ran)| site.is_reached_by(ran));
        let is_there = |site: &Site<'a>| {
            if runs.is_empty() {
                site.certainty <= Certainty::Unsure && site.rank() < Rank::Word
            } else {
                site.rank() < Rank::Word && is_used(site)
            }
        };
        // A template that is filled at run time may fit both.
        let is_new = |site: &Site<'a>| {
            let is_old = |old: &Site<'a>| Rc::ptr_eq(&old.origin, &site.origin);
            !sites.iter().any(is_old)
                && if runs.is_empty() { site.certainty == Certainty::Sure } else { is_used(site) }
        };
        let mut written = replacements.flat_map(|one| successors(&one));
        !sites.iter().any(is_there)
            && written.any(|one| {
                if runs.is_empty() {
                    self.of(&one).iter().any(is_new)
                } else {
                    self.candidates(&one).iter().any(is_new)
                }
            })
    }

    /// Whether a file that locum does not edit, such as a table of examples, holds a locator.
    pub fn is_in_other_file(&self, locator: &Locator) -> bool {
        let is_telling =
            |(_, value): &(By, String)| self.files.other_texts.iter().any(|text| text.contains(value));
        By::values(locator).iter().any(is_telling)
    }

    /// A place that reads a string on its way to a find, for something other than a locator.
    pub(super) fn other_reader(&self, site: &Site<'a>, expression: Node<'a>) -> Option<Place> {
        if expression.is(Kind::Call) || expression.is(Kind::Member) {
            return None;
        }
        let own: Vec<_> =
            site.origin.written().filter(|written| written.expression() == expression).collect();
        let is_selector = is_selector(&own.iter().map(|written| written.text.as_str()).collect::<String>());
        let passed = own.iter().flat_map(|written| written.route.iter().copied()).chain(user(expression));
        let is_variable = |node: &Node<'_>| {
            matches!(node.kind(), Kind::Declare | Kind::Assign | Kind::Each | Kind::Parameter)
        };
        let route: BTreeSet<_> = passed.collect();
        route.iter().copied().filter(is_variable).find_map(|variable| {
            let mut readers = self.readers(variable, &route);
            readers.retain(|&reader| !self.origins.is_traced(reader) && !is_only_shown(reader));
            // A word that goes to code outside the suite may have that one use.
            let callees: BTreeSet<_> =
                readers.iter().filter_map(|&reader| user(reader)).map(Node::name).collect();
            let is_strict = !is_selector && (site.origin.is_traced || callees.len() > 1);
            readers.into_iter().rfind(|&reader| is_strict || is_compared(reader)).map(Node::place)
        })
    }

    /// Whether a name has one definition.
    pub(super) fn is_unambiguous(&self, name: Node<'a>) -> bool {
        self.flow.names.meanings(name).len() == 1
    }

    /// Where a variable is read. Of the several that one binding may make, it is the one on a `route`.
    fn readers(&self, variable: Node<'a>, route: &BTreeSet<Node<'a>>) -> Vec<Node<'a>> {
        let mut names = if variable.is(Kind::Parameter) { vec![variable] } else { targets(variable) };
        if names.len() > 1 {
            names.retain(|name| route.iter().any(|node| node.name() == name.name()));
        }
        let is_written = |node: Node<'a>| {
            let binding = node
                .ancestors()
                .take(3)
                .find(|it| matches!(it.kind(), Kind::Declare | Kind::Assign | Kind::Each));
            binding.is_some_and(|binding| targets(binding).contains(&node))
        };
        let is_local = variable.is(Kind::Parameter)
            || (!variable.is(Kind::Assign) && names.iter().all(|name| name.is(Kind::Name)));
        let mentions: Vec<_> = match variable.enclosing(Kind::Function).filter(|_| is_local) {
            Some(function) => function.descendants().filter(|node| node.is(Kind::Name)).collect(),
            None => names.iter().flat_map(|name| self.flow.names.mentions(name.name())).copied().collect(),
        };
        mentions
            .into_iter()
            .filter(|node| names.iter().any(|name| name.name() == node.name()))
            .filter(|&node| !is_written(node) && self.flow.names.meanings(node).contains(&variable))
            .collect()
    }
}

fn is_one_place<'a: 'b, 'b>(sites: impl Iterator<Item = &'b Site<'a>>) -> bool {
    sites.map(Site::expressions).collect::<BTreeSet<_>>().len() == 1
}

/// Marks the sites that one stack leads to. If it leads to none, a string will do that is the only one within its reach.
fn choose_by_stack<'a>(sites: &mut [Site<'a>], key: &'a Key, ran: &Ran<'a>) {
    let is_reached = sites.iter().any(|site| site.is_reached_by(ran));
    let is_possible = |site: &Site<'a>| {
        site.is_the_suites() && site.expressions().into_iter().all(|node| ran.could_use(node))
    };
    let mut chosen: Vec<_> = sites
        .iter_mut()
        .filter(|site| if is_reached { site.is_reached_by(ran) } else { is_possible(site) })
        .collect();
    let best = chosen.first().map(|site| site.rank());
    chosen.retain(|site| Some(site.rank()) == best);
    let was_running = |site: &Site<'a>| site.expressions().into_iter().all(|node| ran.was_running(node));
    if chosen.iter().any(|site| was_running(site)) {
        chosen.retain(|site| was_running(site));
    }
    let is_alone = is_one_place(chosen.iter().map(|site| &**site));
    for site in chosen {
        let is_telling = is_reached || site.rank() <= Rank::Selector;
        let is_sure = (is_alone && is_telling) || (site.origin.is_traced && was_running(site));
        site.raise(if is_sure { Certainty::Sure } else { Certainty::Unsure });
        site.is_in_test = site.expressions().into_iter().all(|node| ran.is_in_test(node));
        site.is_last_left = !is_reached && (site.is_last_left || site.keys.is_empty());
        site.keys.insert(key);
    }
}
