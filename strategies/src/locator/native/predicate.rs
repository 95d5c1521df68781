//! Reading what an iOS predicate asserts, such as `type == 'XCUIElementTypeButton' AND label CONTAINS[c] 'pay'`.

use super::tokens::Tokens;
use super::{regular, wildcards};
use crate::locator::{Comparison, Test};

const FLAGS: [&str; 6] = ["enabled", "visible", "accessible", "hittable", "selected", "focused"];

pub(super) fn parse(predicate: &str) -> Option<Vec<Test>> {
    let mut tokens = Tokens::new(predicate)?;
    any_of(&mut tokens).filter(|_| tokens.is_done())
}

fn any_of(tokens: &mut Tokens) -> Option<Vec<Test>> {
    let mut arms = vec![all_of(tokens)?];
    while tokens.take("or") || tokens.take("||") {
        arms.push(all_of(tokens)?);
    }
    if arms.len() == 1 { arms.pop() } else { Some(vec![Test::Any(arms)]) }
}

fn all_of(tokens: &mut Tokens) -> Option<Vec<Test>> {
    let mut tests = term(tokens)?;
    while tokens.take("and") || tokens.take("&&") {
        tests.extend(term(tokens)?);
    }
    Some(tests)
}

fn term(tokens: &mut Tokens) -> Option<Vec<Test>> {
    let mut denied = false;
    while tokens.take("not") || tokens.take("!") {
        denied = !denied;
    }
    let tests = match tokens.take("(") {
        true => any_of(tokens).filter(|_| tokens.take(")"))?,
        false => vec![comparison(tokens)?],
    };
    Some(if denied { vec![Test::Not(tests)] } else { tests })
}

fn comparison(tokens: &mut Tokens) -> Option<Test> {
    let name = attribute(&tokens.word()?);
    let operators = ["==", "=", "!=", "<>", "contains", "beginswith", "endswith", "like", "matches", "in"];
    let operator = operators.into_iter().find(|operator| tokens.take(operator))?;
    // Texts are compared without regard to letter case in any event.
    if tokens.take("[") {
        tokens.word().and(tokens.expect("]"))?;
    }
    let test = |comparison, value| Test::attribute(&name, comparison, value);
    if operator == "in" {
        tokens.expect("{")?;
        let mut arms = vec![vec![test(Comparison::Equals, value(tokens, &name)?)]];
        while tokens.take(",") {
            arms.push(vec![test(Comparison::Equals, value(tokens, &name)?)]);
        }
        return tokens.expect("}").map(|()| Test::Any(arms));
    }
    let value = value(tokens, &name)?;
    match operator {
        "!=" | "<>" => Some(Test::Not(vec![test(Comparison::Equals, value)])),
        "contains" => Some(test(Comparison::Contains, value)),
        "beginswith" => Some(test(Comparison::Starts, value)),
        "endswith" => Some(test(Comparison::Ends, value)),
        "like" => wildcards(&name, &value, "*", r"*?\"),
        "matches" => regular(&name, &value),
        _ => Some(test(Comparison::Equals, value)),
    }
}

/// `visible` of `wdVisible`, `isVisible` and `isWDVisible`, which WebDriverAgent takes alike.
fn attribute(alias: &str) -> String {
    let name = ["isWD", "wd", "is"].iter().find_map(|prefix| alias.strip_prefix(prefix)).unwrap_or(alias);
    let mut letters = name.chars();
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
}

fn value(tokens: &mut Tokens, name: &str) -> Option<String> {
    if let Some(text) = tokens.string() {
        return Some(text);
    }
    match tokens.word()?.to_lowercase().as_str() {
        "true" | "yes" => Some("true".to_owned()),
        "false" | "no" => Some("false".to_owned()),
        digit @ ("0" | "1") if FLAGS.contains(&name) => Some((digit == "1").to_string()),
        // Any other word is `nil`, or a second attribute.
        number => number.parse::<u64>().ok().map(|_| number.to_owned()),
    }
}
