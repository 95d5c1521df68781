//! What a command that is no find did, as the engine's events.

use http::Method;
use locum_strategies::locator::Locator;
use serde_json::Value;

use super::references::elements_in;
use super::wire::{Answer, Command};
use crate::engine::{Element, Event, Intent};

/// Parts of a script that operates the element that it is given.
const OPERATIONS: [&str; 4] = [".click(", "dispatchEvent(", ".submit(", "requestSubmit("];

/// What a command is about to do, if that ends the step before it.
pub(super) fn intent(command: Command<'_>) -> Option<Intent> {
    let operate = |element, is_typing| Some(Intent::Operate { element, is_typing });
    match (command.method.as_str(), &command.route()[..]) {
        ("POST", &["element", id, "click"]) => operate(Some(Element::new(id)), false),
        ("POST", &["element", id, "value" | "clear"]) => operate(Some(Element::new(id)), true),
        ("POST", ["actions"]) => {
            let pointed = elements_in(command.body).into_iter().next();
            let is_typing = pointed.is_none();
            operate(pointed, is_typing)
        }
        ("POST", ["execute", _]) => {
            let script = command.body["script"].as_str()?;
            let element = elements_in(&command.body["args"]).into_iter().next()?;
            OPERATIONS.iter().any(|call| script.contains(call)).then(|| operate(Some(element), false))?
        }
        ("POST", ["url" | "refresh" | "back" | "forward"]) | ("DELETE", ["" | "window"]) => {
            Some(Intent::Leave)
        }
        _ => None,
    }
}

pub(super) fn events(command: Command<'_>, answer: &Answer) -> Vec<Event> {
    let mut events =
        if command.method == Method::GET { asked(command, answer) } else { done(command, answer) };
    if !answer.is_success() {
        events.retain(|event| matches!(event, Event::Typed { .. } | Event::Navigated));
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
        ["element", id, "text" | "attribute" | "property", ..] => {
            read(vec![Element::new(id)], answer).into_iter().collect()
        }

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
        ["alert", "accept" | "dismiss"] => vec![Event::ClosedDialog],
        ["url" | "refresh" | "back" | "forward"] => vec![Event::Navigated],
        ["execute", _] => scripted(body, answer).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Clients read attributes and run relative locators with scripts of their own.
fn scripted(body: &Value, answer: &Answer) -> Option<Event> {
    if let Some(locator) = relative_locator(&body["args"][0]["relative"]) {
        return Some(Event::Sought { locator, is_found: !answer.value::<Vec<Value>>().ok()?.is_empty() });
    }
    let elements = Some(elements_in(&body["args"])).filter(|elements| !elements.is_empty())?;
    let is_read =
        answer.value::<String>().is_ok() || body["script"].as_str()?.starts_with("/* getAttribute */");
    read(elements, answer).filter(|_| is_read)
}

fn read(elements: Vec<Element>, answer: &Answer) -> Option<Event> {
    let answer = match answer.value().ok()? {
        Value::String(text) => text,
        Value::Null | Value::Array(_) | Value::Object(_) => String::new(),
        plain => plain.to_string(),
    };
    Some(Event::Read { elements, answer })
}

/// Names one of Selenium's relative locators by what it looks for, and how.
fn relative_locator(relative: &Value) -> Option<Locator> {
    let sought = relative["root"].as_object()?.values().find_map(Value::as_str)?;
    let filters = relative["filters"].as_array()?.iter().filter_map(|filter| filter["kind"].as_str());
    Some(Locator::new("relative", format!("{sought} ({})", filters.collect::<Vec<_>>().join(", "))))
}
