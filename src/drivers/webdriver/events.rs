//! What a command that is no find did, as the engine's events.

use http::Method;
use locum_strategies::locator::Locator;
use serde_json::Value;

use super::references::elements_in;
use super::wire::{Answer, Command};
use crate::engine::{Element, Event};

pub(super) fn events(command: Command<'_>, answer: &Answer) -> Vec<Event> {
    let mut events =
        if command.method == Method::GET { asked(command, answer) } else { done(command, answer) };
    if !answer.is_success() {
        events.retain(|event| matches!(event, Event::Typed { .. } | Event::Opened | Event::Navigated));
    }
    events.extend((command.method != Method::GET).then_some(Event::Acted));
    events
}

fn asked(command: Command<'_>, answer: &Answer) -> Vec<Event> {
    match command.route()[..] {
        ["element", host, "shadow"] => {
            let roots = elements_in(&answer.value().unwrap_or_default());
            roots.into_iter().map(|root| Event::EnteredShadow { host: Element::new(host), root }).collect()
        }
        ["element", id, "text" | "attribute" | "property", ..] => vec![Event::Read(vec![Element::new(id)])],
        ["element", id, "displayed" | "enabled" | "selected" | "css", ..] => {
            vec![Event::Inspected(vec![Element::new(id)])]
        }
        ["url" | "title" | "source"] | ["alert", "text"] | ["cookie", ..] => vec![Event::ReadPage],
        _ => Vec::new(),
    }
}

fn done(command: Command<'_>, answer: &Answer) -> Vec<Event> {
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list["actions"].as_array().into_iter().flatten()
    }
    let body = command.body;
    match command.route()[..] {
        ["element", id, "value"] => {
            let text = body["text"].as_str().unwrap_or_default().to_owned();
            vec![Event::Operated(Element::new(id)), Event::Typed { field: Some(Element::new(id)), text }]
        }
        ["element", id, "click" | "clear"] => vec![Event::Operated(Element::new(id))],
        ["actions"] => {
            let all = || items(body).flat_map(items);
            let keys = all()
                .filter(|action| action["type"] == "keyDown")
                .filter_map(|action| action["value"].as_str());
            let pointed = all().flat_map(|action| elements_in(&action["origin"])).map(Event::Operated);
            pointed.chain([Event::Typed { field: None, text: keys.collect() }]).collect()
        }
        ["url"] => vec![Event::Opened],
        ["refresh" | "back" | "forward"] => vec![Event::Navigated],
        ["execute", _] => scripted(body, answer).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Clients read attributes, ask whether an element is shown, and run relative locators with scripts of their own.
fn scripted(body: &Value, answer: &Answer) -> Option<Event> {
    if let Some(locator) = relative_locator(&body["args"][0]["relative"]) {
        return Some(Event::Sought { locator, is_found: !answer.value::<Vec<Value>>().ok()?.is_empty() });
    }
    let elements = Some(elements_in(&body["args"])).filter(|elements| !elements.is_empty())?;
    match answer.value().ok()? {
        Value::String(_) => Some(Event::Read(elements)),
        _ if body["script"].as_str()?.starts_with("/* getAttribute */") => Some(Event::Read(elements)),
        Value::Null => None,
        _ => Some(Event::Inspected(elements)),
    }
}

/// Names one of Selenium's relative locators by what it looks for, and how.
fn relative_locator(relative: &Value) -> Option<Locator> {
    let sought = relative["root"].as_object()?.values().find_map(Value::as_str)?;
    let filters = relative["filters"].as_array()?.iter().filter_map(|filter| filter["kind"].as_str());
    Some(Locator::new("relative", format!("{sought} ({})", filters.collect::<Vec<_>>().join(", "))))
}
