//! Reading what a UiAutomator selector asserts, such as `new UiSelector().resourceId("a:id/b").text("Pay")`.

use super::regular;
use super::tokens::Tokens;
use crate::locator::{Axis, Branch, Comparison, Position, Step, Test};

/// Methods of `UiScrollable` that only say how to scroll.
const SCROLLING: [&str; 4] = ["set", "scrollTo", "scrollForward", "scrollBackward"];

enum Argument {
    Selector(Vec<Step>),
    Value(String),
}

/// Each statement is one way to meet the selector.
pub(super) fn parse(selector: &str) -> Option<Vec<Branch>> {
    let (mut tokens, mut all) = (Tokens::new(selector)?, Vec::new());
    while !tokens.is_done() {
        all.push(Branch { is_relative: false, steps: chain(&mut tokens)? });
        if !tokens.take(";") && !tokens.is_done() {
            return None;
        }
    }
    (!all.is_empty()).then_some(all)
}

/// A selector or a scrollable, and the methods called on it. `new UiSelector()` may be left out.
fn chain(tokens: &mut Tokens) -> Option<Vec<Step>> {
    let (mut own, mut then) = (Step::default(), Vec::new());
    let _ = tokens.take("new") || tokens.take(".");
    loop {
        let method = tokens.word()?;
        match (method.as_str(), &mut arguments(tokens)?[..]) {
            ("UiSelector", []) | ("UiScrollable", [_]) => {}
            ("childSelector" | "fromParent", [Argument::Selector(next)]) => {
                next.first_mut()?.axis =
                    if method == "childSelector" { Axis::Descendant } else { Axis::Around };
                then = std::mem::take(next);
            }
            // A scrollable finds what it scrolled to, wherever that then is.
            ("scrollIntoView", [Argument::Selector(found)]) => return Some(std::mem::take(found)),
            ("getChildByText", [Argument::Selector(found), Argument::Value(text), ..]) => {
                found.last_mut()?.parts.push(Test::shows(Comparison::Contains, std::mem::take(text)).into());
                return Some(std::mem::take(found));
            }
            (_, [Argument::Value(value)]) if !is_scrolling(&method) => {
                own.parts.push(test(&method, value)?.into())
            }
            _ if is_scrolling(&method) => {}
            _ => return None,
        }
        if !tokens.take(".") {
            // A scrollable with no more said finds its list, of which nothing here was kept.
            return (!own.parts.is_empty() || !then.is_empty()).then(|| [vec![own], then].concat());
        }
    }
}

fn is_scrolling(method: &str) -> bool {
    SCROLLING.iter().any(|start| method.starts_with(start))
}

fn arguments(tokens: &mut Tokens) -> Option<Vec<Argument>> {
    tokens.expect("(")?;
    let mut all = Vec::new();
    while !tokens.take(")") {
        if !all.is_empty() {
            tokens.expect(",")?;
        }
        all.push(match tokens.take("new") {
            true => Argument::Selector(chain(tokens)?),
            false => Argument::Value(tokens.string().or_else(|| tokens.word())?),
        });
    }
    Some(all)
}

fn test(method: &str, value: &str) -> Option<Test> {
    let endings = ["Contains", "StartsWith", "Matches"];
    let ending = endings.into_iter().find(|ending| method.ends_with(ending)).unwrap_or_default();
    let name = match &method[..method.len() - ending.len()] {
        "index" | "instance" => return Some(Test::Position(Position::ANY)),
        "description" => "content-desc",
        "resourceId" => "resource-id",
        "className" => "class",
        "longClickable" => "long-clickable",
        "scrollTextIntoView" => "text",
        "scrollDescriptionIntoView" => "content-desc",
        same => same,
    };
    let comparison = match ending {
        "Matches" => return regular(name, value),
        "Contains" => Comparison::Contains,
        "StartsWith" => Comparison::Starts,
        _ => Comparison::Equals,
    };
    Some(Test::attribute(name, comparison, value))
}
