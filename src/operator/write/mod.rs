//! The test's source. Every text reaches a template as a literal of its language, and so stays text.

use minijinja::{Environment, Value, context};
use serde_json::json;

use super::browser::{PATIENCE, SCROLL, SET_DATE, WINDOW};
use super::step::{Action, Check, Claim, Step};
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
    /// A fixture's name goes into the test as code.
    pub fn check_fixture(self, name: &str) -> Result<(), OperateError> {
        let is_name = |part: &str| {
            part.starts_with(|first: char| !first.is_numeric())
                && part.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        match self {
            Self::Pytest if !is_name(name) => Err(OperateError::Fixture(name.into(), "`browser`")),
            Self::Thirtyfour if !name.split("::").all(is_name) => {
                Err(OperateError::Fixture(name.into(), "`common::driver`"))
            }
            _ => Ok(()),
        }
    }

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

/// The test's actions and checks in order. Each says if it is asserted, and which frames are to be entered before it.
fn lines(steps: &[Step]) -> Vec<serde_json::Value> {
    let mut lines = Vec::new();
    let last = steps.chunk_by(|_, next| next.action.follows_on()).count().saturating_sub(1);
    for (index, group) in steps.chunk_by(|_, next| next.action.follows_on()).enumerate() {
        let changes = || group.iter().flat_map(|step| &step.changes);
        // A page that is still loading lacks a text too.
        lines.extend(changes().filter_map(|Check { target, that }| {
            let Claim::Lacks(text) = that else { return None };
            Some(json!(Check { target: target.clone(), that: Claim::Shows(text.clone()) }))
        }));
        lines.extend(
            group
                .iter()
                .map(|step| if let Action::Wait(check) = &step.action { json!(check) } else { json!(step) }),
        );
        let first_check = lines.len();
        lines.extend(changes().map(|check| json!(check)));
        lines[first_check..].iter_mut().for_each(|line| line["is_asserted"] = (index == last).into());
    }
    lines.dedup_by(|next, line| {
        next.get("that").is_some()
            && next["is_asserted"] != true
            && (&next["target"], &next["that"], &next["of"]) == (&line["target"], &line["that"], &line["of"])
    });
    let mut current = json!([]);
    for line in lines.iter_mut().filter(|line| !line["target"].is_null()) {
        let frames = line["target"]["frames"].clone();
        line["changes_frame"] = (std::mem::replace(&mut current, frames) != current).into();
    }
    lines
}

pub(super) fn test(framework: Framework, request: &Request, steps: &[Step]) -> Result<String, OperateError> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.add_filter("literal", move |text: &str| framework.literal(text));
    templates.add_filter("expression", move |text: &str| framework.expression(text));
    templates.add_filter("from_json", |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default());
    templates.add_filter("test_id", |css: &str| {
        let id = css.strip_prefix("[data-testid='").and_then(|rest| rest.strip_suffix("']"));
        id.filter(|id| !id.contains(['\'', '\\'])).map(str::to_owned)
    });
    let lines = lines(steps);
    // The kinds of line that it has, so that it gets only the helpers that it needs.
    let kind = |line: &serde_json::Value| match line["target"]["locator"]["using"].as_str() {
        Some(using) if using.starts_with("-locum") => {
            line.get("does").map_or("paints", |_| "screen").to_owned()
        }
        _ => line.get("does").unwrap_or(&line["that"]).as_str().unwrap_or_default().to_owned(),
    };
    let words =
        request.goal.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.take(NAME_WORDS).collect::<Vec<_>>().join("_").to_lowercase();
    let (url, host) = (&request.url, request.url.find("://").map_or(0, |at| at + 3));
    let path = if url.starts_with("file:") {
        url.rfind('/')
    } else {
        url[host..].find(['/', '?', '#']).map(|at| host + at)
    };
    let (base, path) = url.split_at(path.unwrap_or(url.len()));
    let values = context! {
        header => HEADER, goal => visible(&request.goal), base, path, lines, fixture => request.fixture,
        uses => Vec::from_iter(lines.iter().map(kind)),
        name => if name.starts_with(char::is_alphabetic) && name.contains('_') { name } else { format!("reaches_{name}") },
        has_variables => [&request.url, &request.goal].into_iter().chain(&request.until).any(|text| has_variable(text)),
        window => WINDOW, seconds => PATIENCE.as_secs(), scroll => SCROLL, set_date => SET_DATE,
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
