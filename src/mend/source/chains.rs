//! Playwright's locators, which are chains of calls. Each is read as the selector that it comes to.

use std::ops::Range;
use std::rc::Rc;

use locum_strategies::locator::playwright::{Argument, Call, JOINT, Style};

use super::flow::{Calls, Flow, Path};
use super::language::Language;
use super::tree::{Kind, Node};
use super::values::{Piece, Written, values};

/// The methods that search, and those that pick among the matches so far.
const SEARCHES: [&str; 9] = [
    "locator",
    "frameLocator",
    "getByRole",
    "getByText",
    "getByLabel",
    "getByPlaceholder",
    "getByAltText",
    "getByTitle",
    "getByTestId",
];
const PICKS: [&str; 6] = ["filter", "first", "last", "nth", "and", "or"];
/// A page's own methods that take a selector first.
const DIRECT: &str = "click dblclick tap check uncheck fill type press hover focus selectOption setInputFiles dispatchEvent \
    textContent innerText innerHTML inputValue getAttribute isVisible isHidden isChecked isEnabled isDisabled isEditable \
    waitForSelector querySelector querySelectorAll evalOnSelector evalOnSelectorAll $ $$ $eval $$eval";
/// The options that add a link of their own, in the order of those.
const FILTERS: [&str; 5] = ["hasText", "hasNotText", "has", "hasNot", "visible"];
const ROLE_OPTIONS: [&str; 9] = [
    "name",
    "description",
    "checked",
    "disabled",
    "selected",
    "expanded",
    "includeHidden",
    "level",
    "pressed",
];
/// What stands for an argument while its link is spelled. No selector holds it.
const MARK: char = '\u{e000}';
/// More ways than this for one chain are left unread.
const MOST_WAYS: usize = 512;

/// One call of a chain.
#[derive(Clone)]
pub(super) struct Stage<'a> {
    /// There is none for a part that the code does not spell out.
    pub node: Option<Node<'a>>,
    /// Its pieces of the selector. It starts and ends with one that the call itself implies.
    pub pieces: Range<usize>,
    pub values: Vec<Given<'a>>,
    /// Whether another call could stand in its place.
    pub is_replaceable: bool,
}

/// An argument of a call.
#[derive(Clone)]
pub(super) struct Given<'a> {
    pub node: Node<'a>,
    pub pieces: Range<usize>,
    /// Whether it is a string, and not a number, a pattern or a locator.
    pub is_text: bool,
    /// If it is a locator, its calls. Their pieces count from its own first.
    pub stages: Vec<Stage<'a>>,
}

/// One selector that a chain may come to.
#[derive(Clone, Default)]
pub(super) struct Chain<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub stages: Vec<Stage<'a>>,
    calls: Calls<'a>,
}

/// A text as it stands between the quotes of a link.
pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"")
}

pub(super) fn style_of(node: Node<'_>) -> Style {
    let usual = if node.language() == Language::Python { Style::PYTHON } else { Style::SCRIPT };
    let mut quotes = node.descendants().filter_map(|inner| inner.literal()?.quotes);
    Style {
        quote: quotes.find_map(|[open, _]| (open != '`').then_some(open)).unwrap_or(usual.quote),
        ..usual
    }
}

/// Which of these methods a node calls.
fn method(node: Node<'_>, among: impl IntoIterator<Item = &'static str>) -> Option<&'static str> {
    let is_python = node.language() == Language::Python;
    let is_call = node.is(Kind::Call)
        || (is_python && node.is(Kind::Member) && ["first", "last"].contains(&node.name()));
    (is_call && (is_python || node.language().is_script()) && node.owner().is_some()).then_some(())?;
    let plain = node.name().replace('_', "");
    among.into_iter().find(|method| method.eq_ignore_ascii_case(&plain))
}

fn is_page(node: Node<'_>) -> bool {
    let name = node.name().to_lowercase().replace('_', "");
    ["page", "frame", "framelocator", "popup"].iter().any(|ending| name.ends_with(ending))
}

fn stage_method(node: Node<'_>) -> Option<&'static str> {
    method(node, SEARCHES.into_iter().chain(PICKS))
        .or_else(|| method(node, DIRECT.split_whitespace()).filter(|_| node.owner().is_some_and(is_page)))
}

/// The selectors of the chain that ends at a node, if one does.
pub(super) fn chains_ending_at<'a>(flow: &Flow<'a>, node: Node<'a>) -> Vec<Chain<'a>> {
    let goes_on = |outer: Node<'a>| outer.owner() == Some(node) && stage_method(outer).is_some();
    let is_last = |method| method == "frameLocator" || !node.parent().is_some_and(goes_on);
    // Testing Library has calls of the same names.
    let is_end = stage_method(node).is_some_and(is_last) && !node.file.code.contains("@testing-library/");
    let mut all = if is_end { chains(flow, node, &Path::default()) } else { Vec::new() };
    all.retain(|chain| {
        chain.stages.iter().filter_map(|stage| method(stage.node?, PICKS)).count()
            < chain.stages.iter().flat_map(|it| it.node).count()
    });
    all
}

fn chains<'a>(flow: &Flow<'a>, node: Node<'a>, path: &Path<'a>) -> Vec<Chain<'a>> {
    let (Some(owner), true) = (node.owner(), flow.may_go_on(node, path)) else { return Vec::new() };
    let (mut all, route) = (Vec::new(), path.through(node).route);
    for own in stage(flow, node, path).unwrap_or_default() {
        let before = receivers(flow, owner, &Path { calls: own.calls.clone(), route: route.clone() });
        all.extend(before.into_iter().map(|before| before.then(node, &own)));
        all.truncate(MOST_WAYS);
    }
    all
}

/// The chains that a call goes on from. That of a page is empty.
fn receivers<'a>(flow: &Flow<'a>, owner: Node<'a>, path: &Path<'a>) -> Vec<Chain<'a>> {
    let (mut all, mut is_unknown) = (Vec::new(), false);
    let unspelled = |pieces: Vec<Piece<'a>>| {
        let stage = Stage { node: None, pieces: 0..pieces.len(), values: Vec::new(), is_replaceable: false };
        Chain { pieces, stages: vec![stage], calls: path.calls.clone() }
    };
    for (end, path) in flow.ends(owner, path) {
        let listing =
            end.children().nth(1).filter(|_| end.is(Kind::Each)).filter(|it| method(*it, ["all"]).is_some());
        match (method(end, SEARCHES.into_iter().chain(PICKS).chain(["describe"])), end.owner(), listing) {
            (Some("describe"), Some(described), _) => {
                all.extend(receivers(flow, described, &path.through(end)))
            }
            (Some(method), ..) if method != "frameLocator" => all.extend(chains(flow, end, &path)),
            // `for row in rows.all()` gives `rows.nth(…)`.
            (.., Some(call)) => {
                let (nth, rows) = (unspelled(vec![implied(call, 0, "nth="), None]), call.owner());
                let rows = rows.into_iter().flat_map(|rows| receivers(flow, rows, &path.through(end)));
                all.extend(rows.map(|rows| rows.then(call, &nth)));
            }
            _ => is_unknown = true,
        }
    }
    all.extend(is_unknown.then(|| Chain { calls: path.calls.clone(), ..Chain::default() }));
    all.extend((is_unknown && !is_page(owner)).then(|| unspelled(vec![None])));
    all
}

/// A piece that a call implies. Its place among those of the call tells it from the others.
fn implied<'a>(call: Node<'a>, place: usize, text: &str) -> Piece<'a> {
    Some(Written {
        literal: call,
        span: place..place,
        text: text.to_owned(),
        doubled: "",
        route: Rc::new([]),
    })
}

impl<'a> Chain<'a> {
    fn then(mut self, call: Node<'a>, next: &Self) -> Self {
        self.pieces.extend((!self.pieces.is_empty()).then(|| implied(call, usize::MAX, JOINT)));
        let moved = |range: &Range<usize>| range.start + self.pieces.len()..range.end + self.pieces.len();
        self.stages.extend(next.stages.iter().map(|stage| {
            Stage {
                pieces: moved(&stage.pieces),
                values: stage
                    .values
                    .iter()
                    .map(|given| Given { pieces: moved(&given.pieces), ..given.clone() })
                    .collect(),
                ..*stage
            }
        }));
        self.pieces.extend(next.pieces.iter().cloned());
        self
    }
}

/// What one call may add.
fn stage<'a>(flow: &Flow<'a>, node: Node<'a>, path: &Path<'a>) -> Option<Vec<Chain<'a>>> {
    let (template, arguments) = template(flow, node)?;
    let is_replaceable =
        method(node, SEARCHES.into_iter().chain(PICKS)).is_some_and(|it| it != "frameLocator");
    let stage = Stage { node: Some(node), pieces: 0..0, values: Vec::new(), is_replaceable };
    let mut all = vec![Chain { pieces: Vec::new(), stages: vec![stage], calls: path.calls.clone() }];
    for (place, part) in template.split(MARK).enumerate() {
        let argument = part.parse().ok().and_then(|index: usize| arguments.get(index).copied());
        let is_quoted =
            template.split(MARK).nth(place.wrapping_sub(1)).is_some_and(|before| before.ends_with('"'));
        let longer = |mut chain: Chain<'a>| {
            let Some((given, is_text)) = argument.filter(|_| place % 2 == 1) else {
                chain.pieces.push(implied(node, place, part).filter(|_| place % 2 == 0));
                return vec![chain];
            };
            let path = Path { calls: chain.calls.clone(), route: Vec::new() };
            let mut known: Vec<Chain<'a>> = match (is_text, is_quoted) {
                (true, _) => values(flow, given, &path)
                    .into_iter()
                    .map(|it| Chain { pieces: it.pieces, stages: Vec::new(), calls: it.calls })
                    .collect(),
                (false, true) => {
                    receivers(flow, given, &path).into_iter().filter(|it| !it.stages.is_empty()).collect()
                }
                (false, false) => Vec::new(),
            };
            known.extend(known.is_empty().then(|| Chain {
                pieces: vec![None],
                stages: Vec::new(),
                calls: path.calls,
            }));
            let with = |Chain { mut pieces, stages, calls }: Chain<'a>| {
                for written in pieces.iter_mut().flatten().filter(|_| is_quoted) {
                    written.text = escaped(&written.text);
                }
                let (mut chain, start) = (Chain { calls, ..chain.clone() }, chain.pieces.len());
                chain.pieces.extend(pieces);
                let pieces = start..chain.pieces.len();
                chain.stages[0].values.push(Given { node: given, pieces, is_text, stages });
                chain
            };
            known.into_iter().map(with).collect()
        };
        all = all.into_iter().flat_map(longer).take(MOST_WAYS).collect();
    }
    all.iter_mut().for_each(|chain| chain.stages[0].pieces = 0..chain.pieces.len());
    Some(all)
}

/// The links of a call with a mark for each argument, and those arguments, each with whether it is a string.
fn template<'a>(flow: &Flow<'a>, node: Node<'a>) -> Option<(String, Vec<(Node<'a>, bool)>)> {
    let method = stage_method(node)?;
    let given = || {
        node.children()
            .skip(1)
            .flat_map(|one| one.children().filter(move |_| one.is(Kind::List)).chain([one]))
    };
    let option = |name: &str| {
        given()
            .find(|one| one.is(Kind::Named) && one.name().replace('_', "").eq_ignore_ascii_case(name))?
            .first()
    };
    let placed = node.children().nth(1).filter(|one| !matches!(one.kind(), Kind::Named | Kind::List));
    let first =
        placed.or_else(|| ["role", "text", "testId", "selector", "index"].into_iter().find_map(option));
    let code = |node: Node<'a>| node.file.code.get(node.span()).unwrap_or_default();
    let mut arguments = Vec::new();
    let mut argument = |name: &str, given: Node<'a>| {
        let ends = flow.ends(given, &Path::default());
        let is_pattern = |(end, _): &(Node<'a>, _)| {
            code(*end).starts_with('/') || ["compile", "RegExp"].contains(&end.name())
        };
        let is_locator = ends.iter().any(|(end, _)| stage_method(*end).is_some());
        let takes_text = match name {
            "" => !PICKS.contains(&method),
            _ => ["name", "description", "hasText", "hasNotText"].contains(&name),
        };
        let (mark, word) = (format!("{MARK}{}{MARK}", arguments.len()), code(given).to_lowercase());
        if !takes_text && (word.parse::<i64>().is_ok() || word.parse::<bool>().is_ok()) {
            return Argument::Word(word);
        }
        let is_text = takes_text && !is_locator && !ends.iter().any(is_pattern);
        arguments.push((given, is_text));
        match () {
            () if is_text => Argument::Text(mark),
            () if is_locator => Argument::Locator(mark),
            () => Argument::Word(mark),
        }
    };
    let mut calls = Vec::new();
    match method {
        "filter" => {}
        "first" | "last" => calls.push(Call { method, ..Call::default() }),
        _ => {
            let is_own = method.starts_with("getBy") || PICKS.contains(&method);
            let mut call = Call::new(if is_own { method } else { "locator" }, "");
            call.arguments = vec![("", argument("", first?))];
            for name in ROLE_OPTIONS.into_iter().filter(|_| method == "getByRole") {
                call.arguments.extend(option(name).map(|given| (name, argument(name, given))));
            }
            // The project says which attribute is its test id.
            call.attribute.extend((method == "getByTestId").then(|| format!("{MARK}?{MARK}")));
            let is_exact = option("exact").is_some_and(|exact| code(exact).eq_ignore_ascii_case("true"));
            calls.push(if is_exact { call.exactly() } else { call });
        }
    }
    for name in FILTERS.into_iter().filter(|_| matches!(method, "filter" | "locator")) {
        let filter = |given| Call {
            method: "filter",
            arguments: vec![(name, argument(name, given))],
            ..Call::default()
        };
        calls.extend(option(name).map(filter));
    }
    (!calls.is_empty()).then(|| (calls.iter().map(Call::link).collect::<Vec<_>>().join(JOINT), arguments))
}
