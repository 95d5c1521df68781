//! What the code around a string says of it.

use std::sync::LazyLock;

use regex::Regex;

use super::flow::Flow;
use super::language::Language;
use super::tree::{Kind, Node};

struct Patterns {
    /// The names of calls that only show a value to a person.
    shows: Regex,
    /// Those that compare their arguments.
    compares: Regex,
    /// Those whose strings are for something other than a find.
    takes_no_locator: Regex,
    /// Those of test libraries whose first string is a locator.
    takes_locator: Regex,
    /// A mark that keeps a test from running.
    skips: Regex,
}

static PATTERNS: LazyLock<Option<Patterns>> = LazyLock::new(|| {
    Some(Patterns {
        shows: Regex::new(r"^(?i:log\w*|e?print\w*|puts|write_?line|debug|info|warn\w*|trace|fail|panic|step|\w*error|\w*exception)$").ok()?,
        compares: Regex::new(r"(?i)equal|^assert_?(?:eq|ne|in|not_?in)$|^to_?(?:be|contain)$|^eq$").ok()?,
        takes_no_locator: Regex::new(r"^(?i:send_?keys|get_?(?:dom_?)?(?:attribute|property)|goto|visit|open|navigate\w*|execute\w*|jquery|queryselector(?:all)?|getelementbyid|describe|it|test|require)$").ok()?,
        takes_locator: Regex::new(r"^(?i:(?:\w*_|double|right)?click\w*|type|fill\w*|hover\w*|(?:set|get|clear|update|add)_?(?:value|text)|(?:find|wait_?for|assert_element|is_element|element)\w*|visible|first|all|within|ha(?:s|ve)_(?:css|xpath|selector))$").ok()?,
        skips: Regex::new(r"mark\.skip\b|@(?:unittest\.)?skip\(|#\[ignore|@Disabled\b|@Ignore\b|[\[, ]Ignore[(\]]|enabled\s*=\s*false|\bSkip\s*=|robot:skip").ok()?,
    })
});

fn is_call_of(node: Node<'_>, pattern: impl FnOnce(&Patterns) -> &Regex) -> bool {
    node.is(Kind::Call) && PATTERNS.as_ref().is_some_and(|patterns| pattern(patterns).is_match(node.name()))
}

/// What an expression is handed to or stands in.
pub(super) fn user(node: Node<'_>) -> Option<Node<'_>> {
    node.ancestors().find(|outer| {
        !matches!(outer.kind(), Kind::Named | Kind::Either | Kind::Join | Kind::Format | Kind::Text)
    })
}

pub(super) fn is_only_shown(node: Node<'_>) -> bool {
    user(node).is_some_and(|call| is_call_of(call, |it| &it.shows))
}

pub(super) fn is_compared(node: Node<'_>) -> bool {
    user(node).is_some_and(|outer| outer.is(Kind::Compare) || is_call_of(outer, |it| &it.compares))
}

/// Whether a string that no find was traced to is plainly for something else.
pub(super) fn is_no_locator(node: Node<'_>) -> bool {
    let is_jquerys = |call: Node<'_>| call.language().is_script() && call.name() == "$" && !call.file.is_wdio;
    let is_docstring =
        node.language() == Language::Python && node.parent().is_some_and(|outer| outer.is(Kind::Block));
    let is_for_other = |call: Node<'_>| is_jquerys(call) || is_call_of(call, |it| &it.takes_no_locator);
    is_docstring || is_compared(node) || is_only_shown(node) || user(node).is_some_and(is_for_other)
}

/// Whether it is the first string of a call such as `click`.
pub(super) fn is_handed_to_a_find(node: Node<'_>) -> bool {
    let is_first = |call: Node<'_>| {
        call.children().skip(1).find(|one| one.literal().is_some()).is_none_or(|one| one == node)
    };
    node.parent().is_some_and(|call| is_call_of(call, |it| &it.takes_locator) && is_first(call))
}

/// The code of a definition before its name, with its decorators or attributes.
fn preamble(definition: Node<'_>) -> &str {
    let code = &definition.file.code;
    let decorated = definition.decorators().next().unwrap_or(definition);
    let mut start = decorated.span().start;
    // Rust's attributes stand beside their item.
    while let Some(before) = code.get(..start).map(str::trim_end).filter(|before| before.ends_with(']')) {
        match before.rfind("#[").filter(|_| definition.language() == Language::Rust) {
            Some(attribute) => start = attribute,
            None => break,
        }
    }
    code.get(start..definition.name_span().map_or(definition.span().start, |name| name.start))
        .unwrap_or_default()
}

/// Whether it stands in a test that is marked not to run.
pub(super) fn is_skipped(node: Node<'_>) -> bool {
    node.ancestors().any(|outer| match outer.kind() {
        Kind::Function | Kind::Class if !outer.name().is_empty() => {
            PATTERNS.as_ref().is_some_and(|it| it.skips.is_match(preamble(outer)))
        }
        Kind::Call => ["skip", "xit", "xtest", "xdescribe", "xcontext", "xscenario"].contains(&outer.name()),
        _ => false,
    })
}

/// Whether it stands in a function that nothing names, and that no runner or framework would call.
pub(super) fn is_uncalled<'a>(node: Node<'a>, flow: &Flow<'a>) -> bool {
    let is_uncalled = |function: Node<'a>| {
        let (name, plain) = (function.name(), function.name().to_lowercase().replace('_', ""));
        let is_special = ["test", "setup", "teardown", "before", "after", "main", "new"]
            .iter()
            .any(|it| plain.starts_with(it));
        let is_entry = function.parent().is_some_and(|outer| outer.is(Kind::List));
        let is_marked = preamble(function).contains(['@', '['])
            || !name.chars().all(|it| it.is_alphanumeric() || it == '_');
        !(name.is_empty() || is_special || is_entry || is_marked || name.starts_with("__"))
            && flow.names.calls(name).is_empty()
            && flow.names.mentions(name).is_empty()
    };
    node.language() != Language::Robot
        && node.ancestors().filter(|outer| outer.is(Kind::Function)).any(is_uncalled)
}
