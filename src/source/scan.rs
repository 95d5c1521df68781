//! Finding the locators among one file's tokens.

use std::collections::HashMap;
use std::ops::Range;

use super::Language;
use super::forms::{By, Form};
use super::lexer::{Kind, Token};

/// How far an annotation's argument may be from its bracket, and a variable's value from its name.
const REACH: usize = 24;

/// The words that say which kind of locator a literal is.
#[derive(Clone, Debug)]
pub(super) struct Head {
    pub form: Form,
    pub by: By,
    /// The name of the kind, such as `ID`.
    pub name: Range<usize>,
    /// What it is a member of, such as `By`.
    pub owner: Option<Range<usize>>,
}

/// A literal that is a locator's value.
pub(super) struct Found {
    pub head: Head,
    /// Its index among the tokens.
    pub literal: usize,
    /// Whether it reaches the locator through a variable, which other code may use too.
    pub indirect: bool,
}

pub(super) fn locators(tokens: &[Token<'_>], language: Language) -> Vec<Found> {
    let code = Code { tokens, language };
    let mut variables = code.variables();
    let mut found = Vec::new();
    for (head, value) in
        (0..tokens.len()).filter_map(|at| code.head(at)).filter(|&(_, value)| code.ends(value))
    {
        match tokens[value].kind {
            Kind::Text(_) => found.push(Found { head, literal: value, indirect: false }),
            _ => {
                let literals = variables.remove(tokens[value].source).into_iter().flatten();
                found.extend(literals.map(|literal| Found { head: head.clone(), literal, indirect: true }));
            }
        }
    }
    found
}

struct Code<'a> {
    tokens: &'a [Token<'a>],
    language: Language,
}

impl<'a> Code<'a> {
    fn source(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.source)
    }

    /// The token so many places before `at`.
    fn before(&self, at: usize, places: usize) -> &'a str {
        at.checked_sub(places).map_or("", |at| self.source(at))
    }

    /// The index after these tokens, if they stand at `at`.
    fn skip(&self, at: usize, expected: &[&str]) -> Option<usize> {
        expected.iter().zip(at..).all(|(&word, at)| self.source(at) == word).then_some(at + expected.len())
    }

    /// The locator whose kind is named at `at`, and the index of its value.
    fn head(&self, at: usize) -> Option<(Head, usize)> {
        let token = &self.tokens[at];
        let next = |expected: &[&str]| self.skip(at + 1, expected);
        let python_value = || next(&[",", "value", "="]).or_else(|| next(&[","]));
        let owner = if self.before(at, 1) == "." { self.before(at, 2) } else { "" };
        let is_member = matches!(owner, "By" | "AppiumBy" | "MobileBy");
        let (form, value) = match self.language {
            Language::Rust if self.skip(at.saturating_sub(3), &["By", ":", ":"]).is_some() => {
                (Form::RustCall, next(&["(", "&"]).or_else(|| next(&["("]))?)
            }
            Language::Rust => {
                let (value, open) = (next(&["="])?, self.bracket(at)?);
                self.skip(open.checked_sub(2)?, &["[", "by"])?;
                (Form::RustAttribute, value)
            }
            Language::Python if is_member => (Form::PythonConstant, python_value()?),
            Language::Python => {
                let name = token.text()?;
                let callee = self.before(self.bracket(at)?, 1);
                // `("id", "buy")` is as likely to be any other pair.
                let is_plain = name == "xpath" || (name.contains(' ') && self.before(at, 1) == "(");
                (
                    Form::PythonString,
                    python_value().filter(|_| is_plain || callee.starts_with("find_element"))?,
                )
            }
            Language::Java if is_member => (Form::JavaCall, next(&["("])?),
            Language::Java if owner == "How" => (Form::JavaHow, next(&[",", "using", "="])?),
            Language::Java => match (next(&["="])?, self.before(self.bracket(at)?, 1)) {
                (value, "FindBy") => (Form::JavaAnnotation, value),
                (value, "AndroidFindBy") => (Form::AndroidAnnotation, value),
                (value, "iOSXCUITFindBy") => (Form::IosAnnotation, value),
                _ => return None,
            },
            Language::JavaScript if owner == "By" => (Form::Script, next(&["("])?),
            Language::JavaScript => {
                let callee = self.before(at, 3);
                let finds = callee.starts_with("findElement") || callee.ends_with("Located");
                (Form::Script, next(&[":"]).filter(|_| finds && self.before(at, 1) == "{")?)
            }
        };
        let by = form.kind(token.text().unwrap_or(token.source))?;
        let owner = is_member.then(|| self.tokens[at - 2].span());
        // A constant of a class, such as `self.BUY`, goes by its last name.
        let value = if matches!(self.source(value), "self" | "this") { value + 2 } else { value };
        Some((Head { form, by, name: token.span(), owner }, value))
    }

    /// The index of the bracket that is open at `at`.
    fn bracket(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        (at.saturating_sub(REACH)..at).rev().find(|&at| {
            depth += i32::from(self.source(at) == ")") - i32::from(self.source(at) == "(");
            depth < 0
        })
    }

    /// Whether the token at `at` is a whole value, and not the start of a longer expression.
    fn ends(&self, at: usize) -> bool {
        let Some(token) = self.tokens.get(at) else { return false };
        self.tokens.get(at + 1).is_none_or(|next| {
            let is_statement = next.source == "@"
                || (next.kind == Kind::Word && !matches!(next.source, "if" | "or" | "and"));
            matches!(next.source, ")" | "," | "]" | "}" | ";") || (next.line > token.line && is_statement)
        })
    }

    /// The literals that are assigned to each name. A type's name may be among the names.
    fn variables(&self) -> HashMap<&'a str, Vec<usize>> {
        let mut variables: HashMap<_, Vec<_>> = HashMap::new();
        let is_assigned = |&at: &usize| self.tokens[at].text().is_some() && self.before(at, 1) == "=";
        for literal in (0..self.tokens.len()).filter(is_assigned).filter(|&at| self.ends(at)) {
            let line = self.tokens[literal - 1].line;
            let before = self.tokens[..literal].iter().rev().take(REACH);
            let statement = before.take_while(|token| token.line == line && !";,({".contains(token.source));
            for name in statement.filter(|token| token.kind == Kind::Word) {
                variables.entry(name.source).or_default().push(literal);
            }
        }
        variables
    }
}
