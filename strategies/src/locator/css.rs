//! Reading a CSS selector.

use std::ops::Range;

use crate::locator::{
    Among, Axis, Branch, Comparison, Condition, DEEPEST, Named, Part, Position, Reading, Step, Subject, Test,
};
use crate::page::scene::States;

pub(super) fn parse(selector: &str) -> Option<Vec<Branch>> {
    parse_at(selector, 0)
}

/// The same for one that stands at `start` in a longer text.
pub(super) fn parse_at(selector: &str, start: usize) -> Option<Vec<Branch>> {
    let mut reader = Reader { length: start + selector.len(), rest: selector, depth: 0 };
    reader.list().filter(|_| reader.rest.is_empty())
}

struct Reader<'a> {
    length: usize,
    rest: &'a str,
    depth: usize,
}

impl Reader<'_> {
    fn at(&self) -> usize {
        self.length - self.rest.len()
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    fn list(&mut self) -> Option<Vec<Branch>> {
        let mut list = vec![self.branch()?];
        while self.eat(",") {
            list.push(self.branch()?);
        }
        Some(list)
    }

    fn branch(&mut self) -> Option<Branch> {
        self.skip_space();
        let mut branch = Branch { is_relative: self.eat(":scope"), steps: Vec::new() };
        loop {
            let start = self.at();
            self.skip_space();
            if self.rest.is_empty() || self.rest.starts_with([',', ')']) {
                return (!branch.steps.is_empty()).then_some(branch);
            }
            let combinators = [(">", Axis::Child), ("+", Axis::NextSibling), ("~", Axis::LaterSibling)];
            let axis = combinators.into_iter().find(|(mark, _)| self.eat(mark));
            self.skip_space();
            let (axis, axis_span) = (axis.map_or(Axis::Descendant, |(_, axis)| axis), start..self.at());
            branch.steps.push(Step { axis, axis_span, ..self.step()? });
        }
    }

    fn step(&mut self) -> Option<Step> {
        let start = self.at();
        let tag = if self.eat("*") { None } else { self.identifier().map(|(tag, _)| tag) };
        let mut step = Step { tag, tag_span: start..self.at(), ..Step::default() };
        loop {
            let from = self.at();
            let named = |condition, value| Test::Is(Named { condition, subject: None, value, quote: None });
            let test = if self.eat("#") {
                let (id, span) = self.identifier()?;
                named(Condition::attribute("id", Comparison::Equals, id), span)
            } else if self.eat(".") {
                let (class, span) = self.identifier()?;
                named(Condition::class(&class), span)
            } else if self.eat("[") {
                self.attribute()?
            } else if self.eat(":") {
                self.pseudo_class()?
            } else {
                return (from > start).then_some(step);
            };
            step.parts.push(Part { test, span: from..self.at(), removal: from..self.at() });
        }
    }

    fn attribute(&mut self) -> Option<Test> {
        self.skip_space();
        let (name, subject) = self.identifier().map(|(name, span)| (name.to_lowercase(), Some(span)))?;
        self.skip_space();
        let operators = [
            ("=", Comparison::Equals),
            ("*=", Comparison::Contains),
            ("~=", Comparison::Equals),
            ("^=", Comparison::Starts),
            ("|=", Comparison::Equals),
            ("$=", Comparison::Ends),
        ];
        let Some((operator, comparison)) = operators.into_iter().find(|(operator, _)| self.eat(operator))
        else {
            let (condition, value) =
                (Condition::attribute(&name, Comparison::Contains, ""), self.at()..self.at());
            return self.eat("]").then_some(Test::Is(Named { condition, subject, value, quote: None }));
        };
        self.skip_space();
        let quote = self.rest.chars().next().filter(|mark| matches!(mark, '"' | '\''));
        let (text, value) = if quote.is_some() { self.string()? } else { self.identifier()? };
        self.rest = self.rest.trim_start_matches([' ', 'i', 'I', 's', 'S']);
        let is = |comparison, value: String| vec![Test::attribute(&name, comparison, value)];
        let (whole, starts) =
            (is(comparison, text.clone()), |mark| is(Comparison::Starts, format!("{text}{mark}")));
        let test = match operator {
            "~=" if name == "class" => {
                let condition = Condition::new(Subject::Class, comparison, text);
                Test::Is(Named { condition, subject: None, value, quote })
            }
            "~=" => {
                let last = is(Comparison::Ends, format!(" {text}"));
                Test::Any(vec![whole, starts(' '), last, is(Comparison::Contains, format!(" {text} "))])
            }
            "|=" => Test::Any(vec![whole, starts('-')]),
            _ => Test::Is(Named {
                condition: Condition::attribute(&name, comparison, text),
                subject,
                value,
                quote,
            }),
        };
        self.eat("]").then_some(test)
    }

    fn pseudo_class(&mut self) -> Option<Test> {
        let name = self.identifier()?.0.to_lowercase();
        let not = |states| Test::Not(vec![Test::State(states)]);
        let among = if name.ends_with("-of-type") { Among::SiblingsOfTag } else { Among::Siblings };
        let (first, last) = (Test::Position(Position::nth(1, among)), Test::Position(Position::last(among)));
        Some(match name.as_str() {
            "nth-child" | "nth-of-type" | "nth-last-child" | "nth-last-of-type" if self.eat("(") => {
                let formula;
                (formula, self.rest) = self.rest.split_once(')')?;
                let from_end = name.contains("last");
                let position = |(every, first)| Test::Position(Position { every, first, from_end, among });
                every_and_first(formula).map_or(Test::Unknown(format!(":{name}({formula})")), position)
            }
            // These four are Playwright's.
            "has-text" if self.eat("(") => self.text(Reading::Content, Comparison::Mentions)?,
            "text" if self.eat("(") => self.text(Reading::Innermost, Comparison::Mentions)?,
            "text-is" if self.eat("(") => self.text(Reading::Innermost, Comparison::Equals)?,
            "visible" => not(States::HIDDEN),
            _ if self.eat("(") => self.function(&name)?,
            "first-child" | "first-of-type" => first,
            "last-child" | "last-of-type" => last,
            "only-child" | "only-of-type" => Test::Any(vec![vec![first, last]]),
            "root" => Test::Tag("html".to_owned()),
            "checked" => Test::State(States::CHECKED),
            "disabled" => Test::State(States::DISABLED),
            "enabled" => not(States::DISABLED),
            "focus" => Test::State(States::FOCUSED),
            "hover" => Test::State(States::HOVERED),
            "invalid" => Test::State(States::INVALID),
            "valid" => not(States::INVALID),
            "required" => Test::attribute(&name, Comparison::Contains, ""),
            _ => Test::Unknown(format!(":{name}")),
        })
    }

    fn text(&mut self, reading: Reading, comparison: Comparison) -> Option<Test> {
        self.skip_space();
        let quote = self.rest.chars().next().filter(|mark| matches!(mark, '"' | '\''));
        let (text, value) = quote.and_then(|_| self.string())?;
        self.skip_space();
        let condition = Condition::new(Subject::Text(reading), comparison, text);
        self.eat(")").then_some(Test::Is(Named { condition, subject: None, value, quote }))
    }

    fn function(&mut self, name: &str) -> Option<Test> {
        self.depth += 1;
        let list = (self.depth <= DEEPEST).then(|| self.list())??;
        self.depth -= 1;
        let alone = |branch: &Branch| match &branch.steps[..] {
            [step] => Some(step.as_tests()),
            _ => None,
        };
        let test = match (name, list.iter().map(alone).collect::<Option<Vec<_>>>()) {
            ("has", _) => {
                Test::Has(list.into_iter().map(|one| Branch { is_relative: true, ..one }).collect())
            }
            ("not", Some(arms)) => Test::Not(vec![Test::Any(arms)]),
            ("is" | "where", Some(arms)) => Test::Any(arms),
            _ => Test::Unknown(format!(":{name}(…)")),
        };
        self.eat(")").then_some(test)
    }

    fn identifier(&mut self) -> Option<(String, Range<usize>)> {
        let (mut name, start) = (String::new(), self.at());
        let in_name =
            |letter: char| !letter.is_ascii() || letter.is_alphanumeric() || "-_\\".contains(letter);
        while self.rest.starts_with(in_name) {
            name.push(self.unescaped()?);
        }
        (!name.is_empty()).then_some((name, start..self.at()))
    }

    fn string(&mut self) -> Option<(String, Range<usize>)> {
        let (quote, start, mut text) = (self.take()?.to_string(), self.at(), String::new());
        while !self.eat(&quote) {
            text.push(self.unescaped()?);
        }
        Some((text, start..self.at() - 1))
    }

    fn unescaped(&mut self) -> Option<char> {
        if !self.eat("\\") {
            return self.take();
        }
        let digits = self.rest.bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
        let Ok(code) = u32::from_str_radix(&self.rest[..digits], 16) else { return self.take() };
        self.rest = &self.rest[digits..];
        self.eat(" ");
        Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }
}

/// The two numbers of a formula such as `2n+1`.
fn every_and_first(formula: &str) -> Option<(i64, i64)> {
    let formula = formula.to_lowercase().replace(' ', "").replace("odd", "2n+1").replace("even", "2n");
    let Some((every, first)) = formula.split_once('n') else { return Some((0, formula.parse().ok()?)) };
    let every = if matches!(every, "" | "+" | "-") { format!("{every}1").parse() } else { every.parse() };
    Some((every.ok()?, if first.is_empty() { 0 } else { first.parse().ok()? }))
}
