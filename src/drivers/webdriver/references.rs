//! Elements and finds, between the engine's types and WebDriver's JSON.

use http::Method;
use locum_strategies::locator::Locator;
use locum_strategies::settings::Attributes;
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{Answer, Command, ELEMENT, SHADOW_ROOT, Wire};
use crate::engine::{Element, Fault, FindRequest, Verdict, printable};

pub(crate) fn reference(element: &Element) -> Value {
    json!({ if element.is_shadow_root { SHADOW_ROOT } else { ELEMENT }: element.id })
}

pub(crate) fn references(elements: &[Element]) -> Value {
    elements.iter().map(reference).collect()
}

/// The elements and shadow roots anywhere in a value.
pub(crate) fn elements_in(value: &Value) -> Vec<Element> {
    match (value[ELEMENT].as_str(), value[SHADOW_ROOT].as_str(), value) {
        (Some(id), ..) => vec![Element::new(id)],
        (_, Some(id), _) => vec![Element::shadow_root(id)],
        (.., Value::Array(items)) => items.iter().flat_map(elements_in).collect(),
        (.., Value::Object(fields)) => fields.values().flat_map(elements_in).collect(),
        _ => Vec::new(),
    }
}

/// What a command asks for, if it is one of WebDriver's six finds.
pub(super) fn find_request(command: Command<'_>, attributes: &Attributes) -> Option<FindRequest> {
    let (root, last) = match command.route()[..] {
        [last] => (None, last),
        ["element", id, last] => (Some(Element::new(id)), last),
        ["shadow", id, last] => (Some(Element::shadow_root(id)), last),
        _ => return None,
    };
    if command.method != Method::POST || !matches!(last, "element" | "elements") {
        return None;
    }
    Some(FindRequest::new(Locator::deserialize(command.body).ok()?, last == "elements", root, attributes))
}

/// What the driver found. A miss has no elements, and is no fault.
pub(super) fn matches_in(answer: &Answer) -> Result<Vec<Element>, Fault> {
    match answer.value::<Value>() {
        Ok(found) => {
            let elements = elements_in(&found);
            let is_whole = elements.len() == found.as_array().map_or(1, Vec::len);
            is_whole.then_some(elements).ok_or_else(|| Fault::Unreadable("it is no element".to_owned()))
        }
        Err(fault) if fault.is("no such element") => Ok(Vec::new()),
        Err(fault) => Err(fault),
    }
}

/// Sends a find as a test does.
pub(crate) async fn find(
    wire: &dyn Wire,
    root: Option<&Element>,
    locator: &Locator,
    plural: bool,
) -> Result<Vec<Element>, Fault> {
    let under =
        |root: &Element| format!("{}/{}/", if root.is_shadow_root { "shadow" } else { "element" }, root.id);
    let path = root.map(under).unwrap_or_default() + if plural { "elements" } else { "element" };
    matches_in(&wire.send(Method::POST, &path, Some(&json!(locator))).await?)
}

/// The answer that a verdict gives in place of the driver's.
pub(super) fn answer_of(verdict: &Verdict, request: &FindRequest, drivers: &Answer) -> Option<Answer> {
    match (verdict, verdict.elements(&[])) {
        (Verdict::Stands, _) => None,
        // An empty list has no room for a reason.
        (_, elements) if request.plural => Some(Answer::success(references(elements))),
        (_, [first, ..]) => Some(Answer::success(reference(first))),
        (Verdict::Refuse(reason), []) if !drivers.is_success() => with_reason(drivers, reason),
        (Verdict::Refuse(reason), []) => {
            Some(Answer::failure(404, "no such element", &format!("locum: {}", printable(reason))))
        }
        (_, []) => {
            Some(Answer::failure(404, "no such element", &format!("nothing matches {}", request.locator)))
        }
    }
}

/// The driver's error, with locum's reason after its first line.
fn with_reason(missed: &Answer, reason: &str) -> Option<Answer> {
    let mut body: Value = serde_json::from_slice(&missed.body).ok()?;
    let message = body.pointer_mut("/value/message")?;
    let (first, rest) = message.as_str().map(|text| text.split_at(text.find('\n').unwrap_or(text.len())))?;
    *message = format!("{first}\nlocum: {}{rest}", printable(reason)).into();
    Some(Answer { status: missed.status, body: body.to_string().into() })
}
