//! Reading a selector of Playwright's into the tree.

use super::{Argument, Call, bare, engine, links};
use crate::locator::{
    Among, Axis, Branch, Comparison, Condition, DEEPEST, Part, Position, Reading, Step, Subject, Test, css,
    xpath,
};
use crate::page::scene::States;
use crate::page::text::squash;

/// Lists in several links multiply.
const MOST_BRANCHES: usize = 32;

pub(in crate::locator) fn parse(selector: &str) -> Option<Vec<Branch>> {
    read(selector, 0)
}

fn read(selector: &str, depth: usize) -> Option<Vec<Branch>> {
    let inner = |selector: &str| (depth < DEEPEST).then(|| read(selector, depth + 1))?;
    let mut all = vec![Branch::default()];
    for link in links(selector) {
        let (call, start) = (Call::read(link), link.as_ptr().addr() - selector.as_ptr().addr());
        match (call.method, call.arguments.first()) {
            ("or", Some((_, Argument::Locator(other)))) => all.extend(inner(other)?),
            _ if call.narrows() => {
                let test = filter(&call, &inner).unwrap_or_else(|| Test::Unknown(link.to_owned()));
                for branch in &mut all {
                    branch.steps.last_mut()?.parts.push(test.clone().into());
                }
            }
            (_, argument) => {
                let next = match argument {
                    Some((_, Argument::Locator(other))) => inner(other),
                    _ => search(link, &call, start),
                };
                let next =
                    next.unwrap_or_else(|| vec![Branch::single(None, vec![Test::Unknown(link.to_owned())])]);
                all = all.iter().flat_map(|before| next.iter().map(|next| followed(before, next))).collect();
            }
        }
        (all.len() <= MOST_BRANCHES).then_some(())?;
    }
    all.iter().all(|branch| !branch.steps.is_empty()).then_some(all)
}

fn followed(before: &Branch, next: &Branch) -> Branch {
    let is_relative = if before.steps.is_empty() { next.is_relative } else { before.is_relative };
    Branch { is_relative, steps: [&before.steps[..], &next.steps].concat() }
}

/// What a link looks for in the matches so far. It stands at `start` in its selector.
fn search(link: &str, call: &Call, start: usize) -> Option<Vec<Branch>> {
    let single = |test| Some(vec![Branch::single(None, vec![test])]);
    let worded = |subject| single(text(subject, call.argument("")?, call.is_exact()));
    match call.method {
        "getByRole" => Some(vec![Branch { is_relative: false, steps: vec![by_role(link, call, start)?] }]),
        "getByText" => worded(Subject::Text(Reading::Innermost)),
        "getByLabel" => worded(Subject::Text(Reading::Label)),
        "locator" => match (bare(link), engine(link).unwrap_or(("text", link))) {
            (Some((_, bare)), _) if bare.using == "xpath" => xpath::parse(&bare.value),
            (Some((prefix, bare)), _) => css::parse_at(&bare.value, start + prefix.len()),
            (None, ("text", body)) => {
                let quoted = ['"', '\''].iter().find_map(|&it| body.strip_prefix(it)?.strip_suffix(it));
                let argument = if body.starts_with('/') { Argument::Pattern } else { Argument::Text };
                let argument = argument(quoted.unwrap_or(body).to_owned());
                single(text(Subject::Text(Reading::Innermost), &argument, quoted.is_some()))
            }
            (None, (name @ ("id" | "data-testid" | "data-test-id" | "data-test"), value)) => {
                single(Test::attribute(name, Comparison::Equals, value))
            }
            _ => None,
        },
        _ => worded(Subject::Attribute(call.attribute.clone())),
    }
}

fn by_role(link: &str, call: &Call, start: usize) -> Option<Step> {
    let is = |name: &str, value: &str| Test::attribute(&format!("aria-{name}"), Comparison::Equals, value);
    let mut parts = Vec::new();
    for (name, argument) in &call.arguments {
        let is_on = *argument == Argument::Word("true".to_owned());
        let or_not = |test| if is_on { test } else { Test::Not(vec![test]) };
        // A state is the element's own, or is declared.
        let in_state = |states| {
            let neither = [Test::State(states), is(name, "true")].map(|test| Test::Not(vec![test])).to_vec();
            if is_on { Test::Not(neither) } else { Test::Any(vec![neither]) }
        };
        let test = match (*name, argument) {
            ("", Argument::Text(role)) => Test::Role(role.to_lowercase()),
            ("name", _) => text(Subject::Text(Reading::Name), argument, call.is_exact()),
            ("exact" | "includeHidden", _) => continue,
            ("level", Argument::Word(level)) => Test::Level(level.parse().ok()?),
            ("expanded", Argument::Word(word)) => is(name, word),
            (_, Argument::Word(word)) if word == "mixed" => is(name, word),
            ("checked", _) => in_state(States::CHECKED),
            ("disabled", _) => in_state(States::DISABLED),
            ("selected" | "pressed", _) => or_not(is(name, "true")),
            _ => Test::Unknown(format!("[{name}]")),
        };
        let written = format!("[{name}");
        let span =
            link.find(&written).filter(|_| !name.is_empty()).map(|at| start + at..start + at + written.len());
        parts.push(Part { span: span.unwrap_or_default(), ..test.into() });
    }
    if call.argument("includeHidden") != Some(&Argument::Word("true".to_owned())) {
        parts.push(Test::Exposed.into());
    }
    Some(Step { parts, ..Step::default() })
}

fn filter(call: &Call, inner: &dyn Fn(&str) -> Option<Vec<Branch>>) -> Option<Test> {
    let at = |index: i64| Position {
        from_end: index < 0,
        ..Position::nth(
            if index < 0 { index.saturating_neg() } else { index.saturating_add(1) },
            Among::Matches,
        )
    };
    let Some((option, argument)) = call.arguments.first() else {
        return Some(Test::Position(at(if call.method == "last" { -1 } else { 0 })));
    };
    let test = match (call.method, argument) {
        ("nth", Argument::Word(index)) => Test::Position(at(index.parse().ok()?)),
        (_, Argument::Word(word)) if word == "true" => Test::Not(vec![Test::State(States::HIDDEN)]),
        (_, Argument::Word(_)) => Test::State(States::HIDDEN),
        ("and", Argument::Locator(other)) => {
            let tests = |branch: &Branch| match &branch.steps[..] {
                [step] if step.axis == Axis::Descendant => Some(step.as_tests()),
                _ => None,
            };
            Test::Any(inner(other)?.iter().map(tests).collect::<Option<_>>()?)
        }
        (_, Argument::Locator(other)) => {
            Test::Has(inner(other)?.into_iter().map(|one| Branch { is_relative: true, ..one }).collect())
        }
        _ => text(Subject::Text(Reading::Content), argument, false),
    };
    Some(if option.starts_with("hasNot") { Test::Not(vec![test]) } else { test })
}

/// A pattern is read only where it is a plain text, with or without anchors.
fn text(subject: Subject, argument: &Argument, is_exact: bool) -> Test {
    let of = |comparison, text: &str| Test::of(Condition::new(subject.clone(), comparison, squash(text)));
    match argument {
        Argument::Text(text) => of(if is_exact { Comparison::Equals } else { Comparison::Mentions }, text),
        Argument::Pattern(written) | Argument::Word(written) | Argument::Locator(written) => {
            let (source, flags) = written.trim_start_matches('/').rsplit_once('/').unwrap_or_default();
            let plain = source.trim_start_matches('^').trim_end_matches('$');
            let comparison = match (source.starts_with('^'), source.ends_with('$'), flags) {
                _ if plain.is_empty() || plain.contains(|letter| r"\.*+?()[]{}|^$".contains(letter)) => None,
                (false, false, "i") => Some(Comparison::Mentions),
                (false, false, "") => Some(Comparison::Contains),
                (true, true, "") => Some(Comparison::Equals),
                (true, false, "") => Some(Comparison::Starts),
                (false, true, "") => Some(Comparison::Ends),
                _ => None,
            };
            comparison.map_or_else(|| Test::Unknown(written.clone()), |comparison| of(comparison, plain))
        }
    }
}
