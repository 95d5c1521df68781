//! Reading what an XPath expression asserts.

use crate::model::locator::{Claims, Comparison, Compound, Test};

/// Stands for `name()` until its step is whole. No attribute can have this name.
const TAG: &str = "name()";

pub(super) fn parse(expression: &str) -> Option<Vec<Claims>> {
    split(expression, "|")?.into_iter().map(path).collect()
}

fn path(text: &str) -> Option<Claims> {
    let mut steps: Vec<Compound> = Vec::new();
    for step in split(text, "/")?.into_iter().filter(|step| !matches!(*step, "" | ".")) {
        let (head, predicates) = head_and_predicates(step)?;
        if let Some(inner) = enclosed(head, "") {
            steps.extend(path(inner)?.steps);
        } else {
            let (axis, name) = head.split_once("::").unwrap_or(("child", head));
            if let Some(last) = steps.last_mut() {
                last.holds_next = name != ".." && (axis == "child" || axis.starts_with("descendant"));
                last.precedes_next = axis.starts_with("following");
            }
            let is_tag = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
            if !is_tag && !matches!(name, "*" | "node()" | "text()") {
                return None;
            }
            steps.push(Compound {
                tag: (is_tag && name != "..").then(|| name.to_owned()),
                ..Compound::default()
            });
        }
        let last = steps.last_mut()?;
        for test in predicates.into_iter().flat_map(all_of) {
            match test {
                Test::Attribute(name, Comparison::Equals, tag) if name == TAG => last.tag = Some(tag),
                test => last.tests.push(test),
            }
        }
    }
    (!steps.is_empty()).then_some(Claims { steps })
}

fn head_and_predicates(step: &str) -> Option<(&str, Vec<&str>)> {
    let starts: Vec<usize> = outermost(step)?.into_iter().filter(|&at| step[at..].starts_with('[')).collect();
    let ends = starts.iter().skip(1).copied().chain([step.len()]);
    let predicates =
        starts.iter().zip(ends).map(|(&start, end)| step[start + 1..end].trim_end().strip_suffix(']'));
    Some((step[..starts.first().copied().unwrap_or(step.len())].trim(), predicates.collect::<Option<_>>()?))
}

/// The tests that a predicate joins with `and`.
fn all_of(predicate: &str) -> Vec<Test> {
    let predicate = predicate.trim();
    let read = || match (split(predicate, " or ")?.as_slice(), split(predicate, " and ")?.as_slice()) {
        (arms @ [_, _, ..], _) => Some(vec![Test::Any(arms.iter().copied().map(all_of).collect())]),
        (_, parts @ [_, _, ..]) => Some(parts.iter().copied().flat_map(all_of).collect()),
        _ => atom(predicate),
    };
    read().unwrap_or_else(|| vec![Test::Unknown(predicate.to_owned())])
}

fn atom(text: &str) -> Option<Vec<Test>> {
    if let Some(inner) = enclosed(text, "") {
        return Some(all_of(inner));
    }
    if let Some(inner) = enclosed(text, "not") {
        return Some(vec![Test::Not(all_of(inner))]);
    }
    if text.parse::<u32>().is_ok() || text.starts_with("last()") || text.starts_with("position()") {
        return Some(vec![Test::Position]);
    }
    for (name, comparison) in [("contains", Comparison::Contains), ("starts-with", Comparison::Starts)] {
        if let Some([subject, value]) = enclosed(text, name).and_then(|inner| split(inner, ",")).as_deref() {
            return Some(vec![compare(subject, comparison, literal(value)?)?]);
        }
    }
    if let [subject, value] = split(text, "=")?.as_slice() {
        let test = compare(subject.trim_end_matches('!').trim(), Comparison::Equals, literal(value)?)?;
        return Some(vec![if subject.ends_with('!') { Test::Not(vec![test]) } else { test }]);
    }
    if text.starts_with('@') {
        return Some(vec![compare(text, Comparison::Contains, String::new())?]);
    }
    // A path asserts what it names, somewhere inside. One that leaves the element cannot be checked.
    let steps =
        path(text).filter(|_| !text.contains("::") && !text.contains("..") && !text.starts_with('/'))?.steps;
    let of_step = |step: Compound| {
        let named = step.tests.into_iter().filter(|test| *test != Test::Position);
        let (mut texts, others): (Vec<_>, Vec<_>) = named.partition(|test| matches!(test, Test::Text(..)));
        texts.extend((!others.is_empty()).then_some(Test::Has(others)));
        texts
    };
    Some(steps.into_iter().flat_map(of_step).collect::<Vec<_>>()).filter(|tests| !tests.is_empty())
}

fn compare(subject: &str, comparison: Comparison, value: String) -> Option<Test> {
    if let Some(name) = subject.strip_prefix('@') {
        let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter));
        return is_name.then(|| Test::Attribute(name.to_owned(), comparison, value));
    }
    if ["name", "local-name"].iter().any(|name| matches!(enclosed(subject, name), Some("" | "."))) {
        return Some(Test::Attribute(TAG.to_owned(), comparison, value));
    }
    if enclosed(subject, "concat").is_some_and(|inner| inner.contains("@class")) {
        return Some(Test::Class(value.trim().to_owned()));
    }
    // Texts are compared without regard to spaces and letter case, so these change nothing.
    if let Some(inner) =
        ["normalize-space", "string", "translate"].iter().find_map(|name| enclosed(subject, name))
    {
        return compare(split(inner, ",")?.first()?, comparison, value);
    }
    let is_text = matches!(subject, "" | ".") || path(subject).is_some();
    is_text.then_some(Test::Text(comparison, value))
}

fn literal(text: &str) -> Option<String> {
    if let Some(inner) = enclosed(text, "concat") {
        return split(inner, ",")?.into_iter().map(literal).collect();
    }
    let quoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote));
    quoted('\'').or_else(|| quoted('"')).or_else(|| text.parse::<f64>().ok().map(|_| text)).map(str::to_owned)
}

/// What is in the brackets of `name(…)`, where that is the whole text.
fn enclosed<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let brackets = text.strip_prefix(name)?.trim_start();
    let inner = brackets.strip_prefix('(')?.strip_suffix(')')?;
    (outermost(brackets)? == [0]).then(|| inner.trim())
}

/// Splits at each separator that is in no bracket and no string.
fn split<'a>(text: &'a str, separator: &str) -> Option<Vec<&'a str>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in outermost(text)? {
        if at >= start && text[at..].starts_with(separator) {
            parts.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    parts.push(text[start..].trim());
    Some(parts)
}

/// Where each character stands that no bracket or string has opened around. None if they do not pair.
fn outermost(text: &str) -> Option<Vec<usize>> {
    let (mut places, mut depth, mut quote) = (Vec::new(), 0_usize, None);
    for (at, letter) in text.char_indices() {
        if depth == 0 && quote.is_none() {
            places.push(at);
        }
        match (quote, letter) {
            (Some(open), _) => quote = quote.filter(|_| open != letter),
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[') => depth = Some(depth + 1).filter(|&depth| depth <= Claims::DEEPEST)?,
            (None, ')' | ']') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    (depth == 0 && quote.is_none()).then_some(places)
}
