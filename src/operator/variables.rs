//! The `{NAME}` of a goal. A value is put in only on its way to the browser.

use std::collections::BTreeMap;

use locum_strategies::page::text::words;
use locum_strategies::settings::Patterns;

use super::OperateError;

/// A shorter value is hidden only as a whole word, since it may be a part of many.
const SHORT: usize = 8;
/// The reader may get a letter or two of a value wrong, and that would still give it away.
const NEARLY: f64 = 0.6;

/// A piece of a text.
#[derive(Debug, PartialEq)]
pub(super) enum Part<'a> {
    Plain(&'a str),
    Variable(&'a str),
}

pub(super) fn parts(mut text: &str) -> Vec<Part<'_>> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let mut parts = Vec::new();
    loop {
        let next = text.match_indices('{').find_map(|(at, _)| {
            let (name, rest) = text[at + 1..].split_once('}').filter(|(name, _)| is_name(name))?;
            Some((&text[..at], name, rest))
        });
        let Some((before, name, rest)) = next else { break };
        parts.extend([Part::Plain(before), Part::Variable(name)]);
        text = rest;
    }
    parts.push(Part::Plain(text));
    parts.retain(|part| *part != Part::Plain(""));
    parts
}

pub(super) fn has_variable(text: &str) -> bool {
    parts(text).iter().any(|part| matches!(part, Part::Variable(_)))
}

/// The values by name. For their sake it is not `Debug`.
pub(super) struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn named_in<'a>(texts: impl Iterator<Item = &'a String>) -> Result<Self, OperateError> {
        let mut values = BTreeMap::new();
        for part in texts.flat_map(|text| parts(text)) {
            let Part::Variable(name) = part else { continue };
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            values.insert(name.to_owned(), value.ok_or_else(|| OperateError::Variable(name.to_owned()))?);
        }
        Ok(Self(values))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn expand(&self, text: &str) -> String {
        let value = |part| match part {
            Part::Plain(text) => text,
            Part::Variable(name) => self.0.get(name).map_or("", String::as_str),
        };
        parts(text).into_iter().map(value).collect()
    }

    /// The project's patterns to redact, and one for each value, as it is typed and as an address has it.
    pub fn patterns_with(&self, theirs: &Patterns) -> Vec<String> {
        let pattern = |value: String| {
            let edge = |end: Option<char>| {
                if value.len() < SHORT && end.is_some_and(char::is_alphanumeric) { r"\b" } else { "" }
            };
            let spaced = value.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
            format!("(?i){}{spaced}{}", edge(value.chars().next()), edge(value.chars().last()))
        };
        let forms = self.0.values().flat_map(|value| {
            [value.clone(), url::form_urlencoded::byte_serialize(value.as_bytes()).collect()]
        });
        let theirs: Vec<String> =
            serde_json::to_value(theirs).and_then(serde_json::from_value).unwrap_or_default();
        forms.map(pattern).chain(theirs).collect()
    }

    /// Whether a text that was read from pixels may show a value.
    pub fn may_be_in(&self, read: &str) -> bool {
        let read = words(read);
        self.0.values().map(|value| words(value)).any(|value| {
            let mut runs = (1..=value.len() + 1).flat_map(|length| read.windows(length));
            runs.any(|run| strsim::normalized_levenshtein(&run.concat(), &value.concat()) >= NEARLY)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_in_braces_is_a_variable() {
        let variables =
            Variables([("PIN".into(), "{KEY}".into()), ("KEY".into(), "sesame-42".into())].into());
        assert_eq!(variables.expand("{} {1} {a b} {{PIN}}{KEY}"), "{} {1} {a b} {{KEY}}sesame-42");
        assert!(variables.may_be_in("Hello Sesarne 42") && !variables.may_be_in("Hello there"));
    }
}
