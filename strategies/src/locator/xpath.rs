//! Reading an XPath expression.

use std::ops::Range;

use crate::locator::{
    Among, Axis, Branch, Comparison, Condition, DEEPEST, Named, Part, Position, Reading, Step, Subject, Test,
};

pub(super) fn parse(expression: &str) -> Option<Vec<Branch>> {
    Reader(expression).union(expression)
}

/// Holds the whole expression. Every text that its methods take is a slice of that.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.0.as_ptr().addr();
        start..start + part.len()
    }

    fn union(&self, text: &str) -> Option<Vec<Branch>> {
        split(text, "|")?.into_iter().map(|path| self.path(path)).collect()
    }

    fn path(&self, text: &str) -> Option<Branch> {
        let mut branch = Branch { is_relative: !text.starts_with('/'), steps: Vec::new() };
        let (mut from, mut is_deep) = (self.span(text).start, false);
        for (index, written) in split(text, "/")?.into_iter().enumerate() {
            let span = self.span(written);
            if matches!(written, "" | ".") {
                is_deep |= written.is_empty() && index > 0;
                continue;
            }
            let (head, predicates) = head_and_predicates(written)?;
            let group = enclosed(head, "").filter(|_| index == 0);
            match group {
                Some(inner) => branch = self.path(inner)?,
                None => branch.steps.push(Step { axis_span: from..span.start, ..self.step(head, is_deep)? }),
            }
            let last = branch.steps.last_mut()?;
            for mut part in predicates.into_iter().flat_map(|predicate| self.parts(predicate)) {
                match &mut part.test {
                    Test::Position(position) if group.is_some() => position.among = Among::Matches,
                    Test::Tag(tag) if last.tag.is_none() => {
                        (last.tag, last.tag_span.end) = (Some(tag.clone()), part.removal.end);
                        continue;
                    }
                    _ => {}
                }
                last.parts.push(part);
            }
            (from, is_deep) = (span.end, false);
        }
        (!branch.steps.is_empty()).then_some(branch)
    }

    fn step(&self, head: &str, is_deep: bool) -> Option<Step> {
        let (axis, name) = head.split_once("::").unwrap_or(("child", head));
        let axis = match axis.trim() {
            _ if name == ".." => Axis::Parent,
            "child" if is_deep => Axis::Descendant,
            "child" => Axis::Child,
            "descendant" | "descendant-or-self" => Axis::AllBelow,
            "following-sibling" => Axis::LaterSibling,
            "preceding-sibling" => Axis::EarlierSibling,
            "parent" => Axis::Parent,
            "ancestor" | "ancestor-or-self" => Axis::Ancestor,
            "following" => Axis::Following,
            "preceding" => Axis::Preceding,
            "self" => Axis::Itself,
            _ => return None,
        };
        let is_tag = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
        let step =
            Step { axis, tag: is_tag.then(|| name.to_owned()), tag_span: self.span(name), ..Step::default() };
        (is_tag || matches!(name, "*" | "node()" | "..")).then_some(step)
    }

    /// The parts that one pair of brackets joins with `and`.
    fn parts(&self, predicate: &str) -> Vec<Part> {
        let whole = self.span(predicate);
        let is_choice = split(predicate, " or ").is_none_or(|arms| arms.len() > 1);
        let texts =
            split(predicate, " and ").filter(|_| !is_choice).unwrap_or_else(|| vec![predicate.trim()]);
        let part = |(at, text): (usize, &&str)| {
            let span = self.span(text);
            let removal = match (at.checked_sub(1), texts.get(1)) {
                (Some(before), _) => self.span(texts[before]).end..span.end,
                (None, Some(next)) => span.start..self.span(next).start,
                (None, None) => whole.start - 1..whole.end + 1,
            };
            Part { test: self.test(text), span, removal }
        };
        texts.iter().enumerate().map(part).collect()
    }

    fn test(&self, text: &str) -> Test {
        let all = |text: &str| Some(split(text, " and ")?.into_iter().map(|one| self.test(one)).collect());
        let read = || match split(text, " or ")?.as_slice() {
            [_] if split(text, " and ")?.len() == 1 => self.atom(text),
            arms => Some(Test::Any(arms.iter().copied().map(all).collect::<Option<_>>()?)),
        };
        read().unwrap_or_else(|| Test::Unknown(text.to_owned()))
    }

    fn atom(&self, text: &str) -> Option<Test> {
        if let Some(inner) = enclosed(text, "") {
            return Some(self.test(inner));
        }
        if let Some(inner) = enclosed(text, "not") {
            return Some(Test::Not(vec![self.test(inner)]));
        }
        if let Some(position) = position(&text.replace(' ', "")) {
            return Some(Test::Position(position));
        }
        for (name, comparison) in [("contains", Comparison::Contains), ("starts-with", Comparison::Starts)] {
            if let Some([subject, value]) =
                enclosed(text, name).and_then(|inner| split(inner, ",")).as_deref()
            {
                return self.compare(subject, comparison, value);
            }
        }
        if let [subject, value] = split(text, "=")?.as_slice() {
            let test = self.compare(subject.trim_end_matches('!').trim(), Comparison::Equals, value)?;
            return Some(if subject.ends_with('!') { Test::Not(vec![test]) } else { test });
        }
        match text.starts_with('@') {
            true => self.compare(text, Comparison::Contains, &text[text.len()..]),
            false => self.union(text).map(Test::Has),
        }
    }

    /// `written` is the value with its quotes. It is empty in a test for an attribute alone.
    fn compare(&self, subject: &str, comparison: Comparison, written: &str) -> Option<Test> {
        let text = if written.is_empty() { String::new() } else { literal(written)? };
        let quote = written.chars().next().filter(|mark| matches!(mark, '"' | '\''));
        let inside = if quote.is_some() { &written[1..written.len() - 1] } else { written };
        let named = |condition, subject: Option<&str>, value| {
            let (subject, value) = (subject.map(|it| self.span(it)), self.span(value));
            Some(Test::Is(Named { condition, subject, value, quote }))
        };
        let reads =
            |reading| named(Condition::new(Subject::Text(reading), comparison, &text), Some(subject), inside);
        if let Some(name) = subject.strip_prefix('@') {
            let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter));
            return named(Condition::attribute(name, comparison, &text), Some(name), inside)
                .filter(|_| is_name);
        }
        if ["name", "local-name"].iter().any(|name| matches!(enclosed(subject, name), Some("" | "."))) {
            return Some(Test::Tag(text));
        }
        if enclosed(subject, "concat").is_some_and(|inner| inner.contains("@class")) {
            return named(Condition::class(text.trim()), None, inside.trim());
        }
        let argument = |name| split(enclosed(subject, name)?, ",")?.first().copied();
        match (subject, argument("normalize-space"), argument("string"), argument("translate")) {
            (".", ..) | (_, _, Some("" | "."), _) => reads(Reading::Whole),
            ("text()", ..) => reads(Reading::Own),
            (_, Some("" | "." | "text()"), ..) => reads(Reading::Trimmed),
            (.., Some(inner)) if !inner.contains('@') => reads(Reading::Shown),
            (_, Some(inner), ..) | (_, _, Some(inner), _) | (.., Some(inner)) => {
                let mut test = self.compare(inner, comparison, written)?;
                read_as_shown(&mut test);
                Some(test)
            }
            _ => {
                let (path, last) = match subject.rsplit_once('/') {
                    Some((path, last)) if last.starts_with('@') || last == "text()" => (path, last),
                    _ => (subject, "."),
                };
                let test = match last {
                    "." => {
                        let condition = Condition::new(Subject::Text(Reading::Whole), comparison, &text);
                        named(condition, None, inside)?
                    }
                    _ => self.compare(last, comparison, written)?,
                };
                let mut branch = self.path(path)?;
                branch.steps.last_mut()?.parts.push(test.into());
                Some(Test::Has(vec![branch]))
            }
        }
    }
}

/// Lets the text of an element inside differ in its spaces.
fn read_as_shown(test: &mut Test) {
    let Test::Has(branches) = test else { return };
    let last = branches.iter_mut().filter_map(|branch| branch.steps.last_mut()?.parts.last_mut());
    for part in last {
        if let Test::Is(Named { condition, .. }) = &mut part.test
            && condition.is_text()
        {
            condition.subject = Subject::Text(Reading::Shown);
        }
    }
}

/// A predicate such as `2`, `last()-1` or `position()>1`, without its spaces.
fn position(text: &str) -> Option<Position> {
    let (every, past, place) = match text.strip_prefix("position()") {
        None => (0, 0, text),
        Some(rest) => [(">=", 1, 0), ("<=", -1, 0), (">", 1, 1), ("<", -1, -1), ("=", 0, 0)]
            .into_iter()
            .find_map(|(sign, every, past)| Some((every, past, rest.strip_prefix(sign)?)))?,
    };
    let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
    Some(match place.strip_prefix("last()") {
        None => Position { every, ..Position::nth(number(place)? + past, Among::Axis) },
        Some(less) => {
            let first = 1 - if less.is_empty() { 0 } else { number(less)? } - past;
            Position { every: -every, first, ..Position::last(Among::Axis) }
        }
    })
}

fn head_and_predicates(step: &str) -> Option<(&str, Vec<&str>)> {
    let starts: Vec<usize> = outermost(step)?.into_iter().filter(|&at| step[at..].starts_with('[')).collect();
    let ends = starts.iter().skip(1).copied().chain([step.len()]);
    let predicates =
        starts.iter().zip(ends).map(|(&start, end)| step[start + 1..end].trim_end().strip_suffix(']'));
    Some((step[..starts.first().copied().unwrap_or(step.len())].trim(), predicates.collect::<Option<_>>()?))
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
            (None, '(' | '[') => depth = Some(depth + 1).filter(|&depth| depth <= DEEPEST)?,
            (None, ')' | ']') => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    (depth == 0 && quote.is_none()).then_some(places)
}
