//! The test's source. Every text reaches a template as a literal of its language, and so stays text.

use minijinja::{Environment, Value, context};

use super::act::SCROLL;
use super::browser::{PATIENCE, WINDOW};
use super::checks::painted_search;
use super::step::{Action, Check, Step, Target};
use super::variables::{Part, has_variable, parts};
use super::{OperateError, Request};
use crate::text::visible;

/// What the first lines of every written test say.
const HEADER: &str = "Written by `locum operate`";

/// How many of a goal's words name its test.
const NAME_WORDS: usize = 10;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Framework {
    Thirtyfour,
    Pytest,
    Playwright,
}

impl Framework {
    /// A string literal.
    fn literal(self, text: &str) -> String {
        let json = serde_json::Value::from(text).to_string();
        let is_plain = visible(text) == text && !text.contains('\\');
        match self {
            Self::Thirtyfour if is_plain && text.contains('"') && !text.contains("\"#") => {
                format!("r#\"{text}\"#")
            }
            Self::Thirtyfour => format!("{text:?}"),
            _ if is_plain && text.contains('"') && !text.contains('\'') => format!("'{text}'"),
            _ => json,
        }
    }

    /// An expression for a text that may have a `{NAME}` in it.
    fn expression(self, text: &str) -> String {
        if !has_variable(text) {
            return self.literal(text);
        }
        let part = |part| match (part, self) {
            (Part::Plain(text), _) => self.literal(text),
            (Part::Variable(name), Self::Pytest) => format!("os.environ[\"{name}\"]"),
            (Part::Variable(name), Self::Playwright) => format!("variable(\"{name}\")"),
            (Part::Variable(name), Self::Thirtyfour) => format!("std::env::var(\"{name}\")?.as_str()"),
        };
        let parts: Vec<String> = parts(text).into_iter().map(part).collect();
        if self == Self::Thirtyfour && parts.len() > 1 {
            format!("&[{}].concat()", parts.join(", "))
        } else {
            parts.join(" + ")
        }
    }
}

pub(super) fn test(
    framework: Framework,
    request: &Request,
    steps: &[Step],
    checks: &[Check],
) -> Result<String, OperateError> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.add_filter("literal", move |text: &str| framework.literal(text));
    templates.add_filter("expression", move |text: &str| framework.expression(text));
    templates.add_filter("painted", |text: &str| painted_search(text));
    templates.add_filter("from_json", |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default());
    templates.add_filter("test_id", |css: &str| {
        let id = css.strip_prefix("[data-testid='").and_then(|rest| rest.strip_suffix("']"));
        id.filter(|id| !id.contains(['\'', '\\'])).map(str::to_owned)
    });
    let waits = steps
        .iter()
        .filter_map(|step| if let Action::Wait(check) = &step.action { Some(check) } else { None });
    let all_checks: Vec<&Check> = waits.chain(checks).collect();
    let on_screen = |step: &Step| step.target.as_ref().is_some_and(Target::is_on_screen);
    // The kinds of step and check that it has, so that it gets only the helpers that it needs.
    let kind = |value: Value, tag| value.get_attr(tag).unwrap_or_default().to_string();
    let does =
        steps.iter().filter(|step| !on_screen(step) || framework != Framework::Playwright).map(|step| {
            let does = kind(Value::from_serialize(step), "does");
            if on_screen(step) && (does == "type" || framework == Framework::Thirtyfour) {
                "screen".into()
            } else {
                does
            }
        });
    let uses: Vec<String> =
        does.chain(all_checks.iter().map(|check| kind(Value::from_serialize(check), "that"))).collect();
    let words =
        request.goal.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.take(NAME_WORDS).collect::<Vec<_>>().join("_").to_lowercase();
    let values = context! {
        header => HEADER, goal => visible(&request.goal), url => request.url, steps, checks, uses,
        name => if name.starts_with(char::is_alphabetic) && name.contains('_') { name } else { format!("reaches_{name}") },
        has_variables => [&request.url, &request.goal].into_iter().chain(&request.until).any(|text| has_variable(text)),
        acts_on_screen => steps.iter().any(on_screen),
        window => WINDOW, seconds => PATIENCE.as_secs(), scroll => SCROLL,
    };
    let source = match framework {
        Framework::Thirtyfour => include_str!("thirtyfour.jinja"),
        Framework::Pytest => include_str!("pytest.jinja"),
        Framework::Playwright => include_str!("playwright.jinja"),
    };
    Ok(templates.render_str(source, values)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_cannot_leave_its_literal() {
        let text = "a\"#'\\\n{KEY}";
        assert_eq!(Framework::Pytest.expression(text), r##""a\"#'\\\n" + os.environ["KEY"]"##);
        assert_eq!(
            Framework::Thirtyfour.expression(text),
            r##"&["a\"#'\\\n", std::env::var("KEY")?.as_str()].concat()"##
        );
        assert_eq!(Framework::Playwright.literal("say \"hi\""), "'say \"hi\"'");
    }
}
