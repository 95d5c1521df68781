//! Finding the locators among one file's tokens.

use std::collections::HashMap;
use std::ops::Range;

use super::Language;
use super::expression::Expressions;
use super::forms::{By, Form};
use super::lexer::{Kind, Token};
use super::template::Template;

/// How far an annotation's argument may be from its bracket, and a variable's value from its name.
const REACH: usize = 24;
/// How far from a locator the local variable that holds its value may be assigned, or used again.
const LOCAL_REACH: usize = 200;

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

/// A locator whose value is put together at run time.
#[derive(Debug)]
pub(super) struct Built {
    pub head: Head,
    pub template: Template,
    /// Whether it reaches the locator through a variable that other code uses too.
    pub is_shared: bool,
    /// The function that does nothing but return it, for its only argument.
    pub function: Option<String>,
}

/// The locators of one file.
#[derive(Default)]
pub(super) struct Locators {
    pub literal: Vec<Found>,
    /// Each with the index of its first token.
    pub built: Vec<(usize, Built)>,
}

pub(super) fn locators(text: &str, tokens: &[Token<'_>], language: Language, is_wdio: bool) -> Locators {
    let code = Code { tokens, language, is_wdio };
    let variables = code.variables();
    // A name in small letters may be another function's variable.
    let constants =
        variables.iter().filter(|(name, literals)| literals.len() == 1 && !name.contains(char::is_lowercase));
    let constants = constants.map(|(&name, literals)| (name, literals[0])).collect();
    let expressions = Expressions { code: text, tokens, language, constants };
    let mut found = Locators::default();
    for (at, (head, value)) in (0..tokens.len()).filter_map(|at| Some((at, code.head(at)?))) {
        if !code.ends(value) || (tokens[value].text().is_none() && tokens[value].kind != Kind::Word) {
            found.built.extend(code.built(&expressions, head, at, value));
        } else if tokens[value].text().is_some() {
            found.literal.push(Found { head, literal: value, indirect: false });
        } else {
            let literals = variables.get(tokens[value].source).into_iter().flatten();
            found.literal.extend(literals.map(|&literal| Found {
                head: head.clone(),
                literal,
                indirect: true,
            }));
            found.built.extend(code.built_before(&expressions, head, value));
        }
    }
    found
}

struct Code<'a> {
    tokens: &'a [Token<'a>],
    language: Language,
    /// Whether `$` is WebdriverIO's, and not jQuery's.
    is_wdio: bool,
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
            Language::Robot => return None,
            Language::JavaScript if self.is_wdio && matches!(token.source, "$" | "$$") => {
                let value = next(&["("])?;
                let start = self.source(value).trim_start_matches(['"', '\'', '`']);
                let is_path = ["/", "(", "./", "../", "*/"].iter().any(|path| start.starts_with(path));
                let by = if is_path { By::XPath } else { By::Css };
                return Some((Head { form: Form::Wdio, by, name: token.span(), owner: None }, value));
            }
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

    /// The locator that is named at `at`, if the expression at `value` builds it.
    fn built(
        &self,
        expressions: &Expressions<'_>,
        head: Head,
        at: usize,
        value: usize,
    ) -> Option<(usize, Built)> {
        let template = self.template(expressions, value)?;
        let function = match &template.holes[..] {
            [argument] => self.function(at, argument),
            _ => None,
        };
        Some((value, Built { head, template, is_shared: false, function }))
    }

    /// The locator whose value is the variable at `used`, if that was built just before.
    fn built_before(&self, expressions: &Expressions<'_>, head: Head, used: usize) -> Option<(usize, Built)> {
        let is_mention = |&at: &usize| self.source(at) == self.source(used);
        let is_assigned = |&at: &usize| self.source(at + 1) == "=" && self.source(at + 2) != "=";
        let name = (used.saturating_sub(LOCAL_REACH)..used).rev().filter(is_mention).find(is_assigned)?;
        let template = self.template(expressions, name + 2).filter(|template| !template.holes.is_empty())?;
        let mentions = (name + 1..used + LOCAL_REACH).filter(is_mention).take_while(|at| !is_assigned(at));
        let is_shared = mentions.count() > 1 || self.before(name, 1) == ".";
        Some((name + 2, Built { head, template, is_shared, function: None }))
    }

    fn template(&self, expressions: &Expressions<'_>, at: usize) -> Option<Template> {
        Template::new(expressions.read(at).filter(|&(_, end)| self.ends(end - 1))?.0)
    }

    /// The name of the function of `argument` whose whole body is the locator that is named at `at`.
    fn function(&self, at: usize, argument: &str) -> Option<String> {
        let earlier = |at: usize| (at.saturating_sub(REACH)..at).rev();
        let is_of_locator = |&at: &usize| match self.source(at) {
            ":" => self.language == Language::Rust,
            word => matches!(word, "(" | "." | "return") || word.ends_with("By"),
        };
        let body = earlier(at).find(|at| !is_of_locator(at))?;
        let returns = self.source(body + 1) == "return" || self.language == Language::Rust;
        let parameter = earlier(body).find(|&at| self.source(at) == argument)?;
        let open = self.bracket(parameter)?;
        let is_declared = matches!(self.before(open, 2), "def" | "fn" | "function" | "By");
        let is_first_statement = !(open..body).any(|at| matches!(self.source(at), "{" | ";" | "if" | "="));
        let opens_body = self.source(body) == if self.language == Language::Python { ":" } else { "{" };
        (returns && is_declared && is_first_statement && opens_body).then(|| self.before(open, 1).to_owned())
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
