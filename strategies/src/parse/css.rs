//! Reading what a CSS selector asserts.

use crate::model::locator::{Claims, Comparison, Compound, Test};
use crate::model::scene::States;

pub(super) fn parse(selector: &str) -> Option<Vec<Claims>> {
    let mut reader = Reader { rest: selector, depth: 0 };
    reader.list().filter(|_| reader.rest.is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl Reader<'_> {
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

    fn list(&mut self) -> Option<Vec<Claims>> {
        let mut list = vec![self.complex()?];
        while self.eat(",") {
            list.push(self.complex()?);
        }
        Some(list)
    }

    fn complex(&mut self) -> Option<Claims> {
        let mut steps: Vec<Compound> = Vec::new();
        loop {
            self.skip_space();
            if self.rest.is_empty() || self.rest.starts_with([',', ')']) {
                return (!steps.is_empty()).then_some(Claims { steps });
            }
            let beside = self.eat("+") || self.eat("~");
            if !beside {
                self.eat(">");
            }
            if let Some(last) = steps.last_mut() {
                (last.holds_next, last.precedes_next) = (!beside, beside);
            }
            self.skip_space();
            steps.push(self.compound()?);
        }
    }

    fn compound(&mut self) -> Option<Compound> {
        let length = self.rest.len();
        let tag = if self.eat("*") { None } else { self.identifier().map(|tag| tag.to_lowercase()) };
        let mut tests = Vec::new();
        loop {
            if self.eat("#") {
                tests.push(Test::Attribute("id".into(), Comparison::Equals, self.identifier()?));
            } else if self.eat(".") {
                tests.push(Test::Class(self.identifier()?));
            } else if self.eat("[") {
                tests.push(self.attribute()?);
            } else if self.eat(":") {
                tests.extend(self.pseudo_class()?);
            } else {
                return (self.rest.len() < length).then_some(Compound { tag, tests, ..Compound::default() });
            }
        }
    }

    fn attribute(&mut self) -> Option<Test> {
        self.skip_space();
        let name = self.identifier()?.to_lowercase();
        self.skip_space();
        let operators = [
            ("=", Comparison::Equals),
            ("*=", Comparison::Contains),
            ("~=", Comparison::Contains),
            ("^=", Comparison::Starts),
            ("|=", Comparison::Starts),
            ("$=", Comparison::Ends),
        ];
        let Some((operator, comparison)) = operators.into_iter().find(|(operator, _)| self.eat(operator))
        else {
            return self.eat("]").then_some(Test::Attribute(name, Comparison::Contains, String::new()));
        };
        self.skip_space();
        let value = if self.rest.starts_with(['"', '\'']) { self.string()? } else { self.identifier()? };
        self.rest = self.rest.trim_start_matches([' ', 'i', 'I', 's', 'S']);
        let is = |comparison, value: String| vec![Test::Attribute(name.clone(), comparison, value)];
        let (whole, starts) =
            (is(Comparison::Equals, value.clone()), |mark| is(Comparison::Starts, format!("{value}{mark}")));
        let test = match operator {
            "~=" if name == "class" => Test::Class(value),
            "~=" => {
                let (last, inner) = (
                    is(Comparison::Ends, format!(" {value}")),
                    is(Comparison::Contains, format!(" {value} ")),
                );
                Test::Any(vec![whole, starts(' '), last, inner])
            }
            "|=" => Test::Any(vec![whole, starts('-')]),
            _ => Test::Attribute(name, comparison, value),
        };
        self.eat("]").then_some(test)
    }

    fn pseudo_class(&mut self) -> Option<Vec<Test>> {
        let name = self.identifier()?.to_lowercase();
        let not = |states| Test::Not(vec![Test::State(states)]);
        let test = match name.as_str() {
            _ if self.eat("(") => self.function(&name)?,
            "scope" | "root" => return Some(Vec::new()),
            "checked" => Test::State(States::CHECKED),
            "disabled" => Test::State(States::DISABLED),
            "enabled" => not(States::DISABLED),
            "focus" => Test::State(States::FOCUSED),
            "hover" => Test::State(States::HOVERED),
            "invalid" => Test::State(States::INVALID),
            "valid" => not(States::INVALID),
            "required" => Test::Attribute(name, Comparison::Contains, String::new()),
            // It asserts how many there are, which no likeness makes up for.
            _ if name.starts_with("only-") => Test::Unknown(format!(":{name}")),
            _ if name.ends_with("-child") || name.ends_with("-of-type") => Test::Position,
            _ => Test::Unknown(format!(":{name}")),
        };
        Some(vec![test])
    }

    fn function(&mut self, name: &str) -> Option<Test> {
        if name.starts_with("nth-") {
            self.rest = self.rest.split_once(')')?.1;
            return Some(Test::Position);
        }
        self.depth += 1;
        let list = (self.depth <= Claims::DEEPEST).then(|| self.list())??;
        self.depth -= 1;
        if let ("has", [inner]) = (name, &list[..]) {
            let test = Test::Has(inner.steps.last()?.tests.clone());
            return self.eat(")").then_some(if inner.steps.last()?.tests.is_empty() {
                Test::Unknown(":has(…)".into())
            } else {
                test
            });
        }
        let simple = |claims: Claims| match <[Compound; 1]>::try_from(claims.steps) {
            Ok([Compound { tag: None, tests, .. }]) => Some(tests),
            _ => None,
        };
        let test = match (name, list.into_iter().map(simple).collect::<Option<Vec<_>>>()) {
            ("not", Some(arms)) => Test::Not(vec![Test::Any(arms)]),
            ("is" | "where", Some(arms)) => Test::Any(arms),
            _ => Test::Unknown(format!(":{name}(…)")),
        };
        self.eat(")").then_some(test)
    }

    fn identifier(&mut self) -> Option<String> {
        let mut name = String::new();
        let in_name =
            |letter: char| !letter.is_ascii() || letter.is_alphanumeric() || "-_\\".contains(letter);
        while self.rest.starts_with(in_name) {
            name.push(self.unescaped()?);
        }
        (!name.is_empty()).then_some(name)
    }

    fn string(&mut self) -> Option<String> {
        let quote = self.take()?.to_string();
        let mut text = String::new();
        while !self.eat(&quote) {
            text.push(self.unescaped()?);
        }
        Some(text)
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
