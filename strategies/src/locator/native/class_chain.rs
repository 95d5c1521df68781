//! Reading what an iOS class chain asserts, such as ``**/XCUIElementTypeCell[$label == 'Ann'$]/*[`name == 'delete'`]``.

use super::{inside, predicate};
use crate::locator::{Axis, Branch, Part, Position, Step, Test};

pub(super) fn parse(chain: &str) -> Option<Branch> {
    let (mut steps, mut rest, mut axis) = (Vec::new(), chain.trim(), Axis::Descendant);
    while !rest.is_empty() {
        let tag;
        (tag, rest) = rest.split_at(rest.find(['[', '/']).unwrap_or(rest.len()));
        let mut step = Step { axis, ..Step::new((tag != "*").then_some(tag), Vec::new()) };
        while let Some(open) = rest.strip_prefix('[') {
            let tests;
            (tests, rest) = bracket(open)?;
            step.parts.extend(tests.into_iter().map(Part::from));
        }
        steps.extend((tag != "**").then_some(step));
        axis = if tag == "**" { Axis::Descendant } else { Axis::Child };
        rest = rest.strip_prefix('/').or(rest.is_empty().then_some(rest))?;
    }
    (!steps.is_empty()).then_some(Branch { is_relative: false, steps })
}

/// What one bracket asserts, and the text after it. A predicate's own delimiter is doubled in it.
fn bracket(text: &str) -> Option<(Vec<Test>, &str)> {
    let Some(delimiter) = text.chars().next().filter(|first| matches!(first, '`' | '$')) else {
        let (index, rest) = text.split_once(']')?;
        return index.parse::<i32>().ok().map(|_| (vec![Test::Position(Position::ANY)], rest));
    };
    let (mut written, mut rest) = (String::new(), &text[1..]);
    loop {
        let (part, after) = rest.split_once(delimiter)?;
        written.push_str(part);
        rest = after;
        let Some(more) = after.strip_prefix(delimiter) else { break };
        written.push(delimiter);
        rest = more;
    }
    let tests = predicate::parse(&written)?;
    Some((if delimiter == '$' { vec![inside(tests)] } else { tests }, rest.strip_prefix(']')?))
}
