//! Reading what an iOS class chain asserts, such as ``**/XCUIElementTypeCell[$label == 'Ann'$]/*[`name == 'delete'`]``.

use super::{inside, predicate};
use crate::model::locator::{Claims, Compound, Test};

pub(super) fn parse(chain: &str) -> Option<Claims> {
    let (mut steps, mut rest) = (Vec::new(), chain.trim());
    while !rest.is_empty() {
        let tag;
        (tag, rest) = rest.split_at(rest.find(['[', '/']).unwrap_or(rest.len()));
        let mut step = Compound {
            tag: (tag != "*").then(|| tag.to_owned()),
            tests: Vec::new(),
            holds_next: true,
            precedes_next: false,
        };
        while let Some(open) = rest.strip_prefix('[') {
            let tests;
            (tests, rest) = bracket(open)?;
            step.tests.extend(tests);
        }
        steps.extend((tag != "**").then_some(step));
        rest = rest.strip_prefix('/').or(rest.is_empty().then_some(rest))?;
    }
    (!steps.is_empty()).then_some(Claims { steps })
}

/// What one bracket asserts, and the text after it. A predicate's own delimiter is doubled in it.
fn bracket(text: &str) -> Option<(Vec<Test>, &str)> {
    let Some(delimiter) = text.chars().next().filter(|first| matches!(first, '`' | '$')) else {
        let (index, rest) = text.split_once(']')?;
        return index.parse::<i32>().ok().map(|_| (vec![Test::Position], rest));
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
    Some((if delimiter == '$' { inside(&tests)? } else { tests }, rest.strip_prefix(']')?))
}
