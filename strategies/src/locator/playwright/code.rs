//! A selector as the code that a person would write for it.

use super::{Argument, Call, links};

/// How a file writes its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Whether it is Python, and not JavaScript or TypeScript.
    pub is_python: bool,
    /// The quote of its strings.
    pub quote: char,
}

impl Style {
    /// That of Playwright's own manual for JavaScript.
    pub const SCRIPT: Self = Self { is_python: false, quote: '\'' };
    /// The same for Python.
    pub const PYTHON: Self = Self { is_python: true, quote: '"' };

    /// A whole selector, as calls with dots between them.
    pub fn chain(self, selector: &str) -> String {
        let calls = links(selector).into_iter().map(|link| self.call(&Call::read(link), &|_| None));
        calls.collect::<Vec<_>>().join(".")
    }

    /// One call. `written` gives the code of an argument that is to stay as it is written.
    pub fn call(self, call: &Call, written: &dyn Fn(&Argument) -> Option<String>) -> String {
        let method = self.name(call.method);
        if self.is_python && call.arguments.is_empty() {
            return method;
        }
        let code = |argument: &Argument| written(argument).unwrap_or_else(|| self.argument(argument));
        let (first, options): (Vec<_>, Vec<_>) = call.arguments.iter().partition(|(name, _)| name.is_empty());
        let mark = if self.is_python { "=" } else { ": " };
        let option = |(name, argument): &&(&str, Argument)| match code(argument) {
            code if code == *name && !self.is_python => code,
            code => format!("{}{mark}{code}", self.name(name)),
        };
        let options = options.iter().map(option).collect::<Vec<_>>().join(", ");
        let options = Some(options).filter(|it| !it.is_empty());
        let options = options.map(|it| if self.is_python { it } else { format!("{{ {it} }}") });
        let all: Vec<_> = first.iter().map(|(_, argument)| code(argument)).chain(options).collect();
        format!("{method}({})", all.join(", "))
    }

    /// What this language calls a method or an option of JavaScript's.
    pub fn name(self, name: &str) -> String {
        let snake = |letter: char| match letter.is_uppercase() {
            true => format!("_{}", letter.to_ascii_lowercase()),
            false => letter.to_string(),
        };
        match name {
            _ if !self.is_python => name.to_owned(),
            "and" | "or" => format!("{name}_"),
            _ => name.chars().map(snake).collect(),
        }
    }

    fn argument(self, argument: &Argument) -> String {
        match argument {
            Argument::Text(text) => self.string(text),
            Argument::Locator(selector) => format!("page.{}", self.chain(selector)),
            Argument::Word(word) if word == "mixed" => self.string(word),
            Argument::Word(word) if self.is_python => word.replace("true", "True").replace("false", "False"),
            Argument::Pattern(pattern) if self.is_python => {
                let (source, flags) = pattern.trim_start_matches('/').rsplit_once('/').unwrap_or_default();
                let flags = if flags.contains('i') { ", re.IGNORECASE" } else { "" };
                format!("re.compile({}{flags})", self.string(source))
            }
            Argument::Word(code) | Argument::Pattern(code) => code.clone(),
        }
    }

    fn string(self, text: &str) -> String {
        let other = if self.quote == '"' { '\'' } else { '"' };
        let quote = if text.contains(self.quote) && !text.contains(other) { other } else { self.quote };
        let spell = |letter: char| match letter {
            _ if letter == quote || letter == '\\' => format!("\\{letter}"),
            _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => {
                format!("\\u{:04x}", u32::from(letter))
            }
            _ => letter.to_string(),
        };
        format!("{quote}{}{quote}", text.chars().map(spell).collect::<String>())
    }
}
