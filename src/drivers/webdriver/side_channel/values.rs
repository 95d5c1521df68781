//! A script's arguments and result, between WebDriver's JSON and DevTools'.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde_json::{Map, Value, json};

use crate::drivers::webdriver::wire::{ELEMENT, SHADOW_ROOT};

/// How far into an answer its first element reference ends.
const HEAD: usize = 400;

/// chromedriver keeps no table of elements: an id is made of DevTools' ids for the frame, document and node.
static REFERENCE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\bf\.([0-9A-F]+)\.d\.[0-9A-F]+\.e\.([0-9]+)").ok());

fn parts(text: &[u8]) -> Option<(&str, u64)> {
    let found = REFERENCE.as_ref()?.captures(text)?;
    let part = |index| str::from_utf8(found.get(index)?.as_bytes()).ok();
    Some((part(1)?, part(2)?.parse().ok()?))
}

/// The frame of the first element in a driver's answer, if its id has that form.
pub(super) fn frame_in(answer: &[u8]) -> Option<&str> {
    parts(&answer[..answer.len().min(HEAD)]).map(|(frame, _)| frame)
}

/// A value as JavaScript, in which each element is `nodes[N]`. There is none if an id has another form.
pub(super) fn literal(value: &Value, nodes: &mut Vec<u64>) -> Option<String> {
    if let Some(id) = value.get(ELEMENT).or_else(|| value.get(SHADOW_ROOT)) {
        nodes.push(parts(id.as_str()?.as_bytes())?.1);
        return Some(format!("nodes[{}]", nodes.len() - 1));
    }
    // JSON is a JavaScript literal, so its texts stay text.
    Some(match value {
        Value::Array(items) => {
            let items: Option<Vec<_>> = items.iter().map(|item| literal(item, nodes)).collect();
            format!("[{}]", items?.join(","))
        }
        Value::Object(fields) => {
            let field = |(name, value)| Some(format!("{}:{}", json!(name), literal(value, nodes)?));
            format!("{{{}}}", fields.iter().map(field).collect::<Option<Vec<_>>>()?.join(","))
        }
        plain => plain.to_string(),
    })
}

/// What a "deep" serialisation stands for. Its elements are in `frame`.
pub(super) fn from_serialised(mut serialised: Value, frame: &str) -> Option<Value> {
    let value = serialised.get_mut("value").map(Value::take).unwrap_or_default();
    match (serialised["type"].as_str()?, value) {
        ("array", Value::Array(items)) => {
            items.into_iter().map(|item| from_serialised(item, frame)).collect()
        }
        ("object", Value::Array(fields)) => {
            let field = |field| {
                let (name, value) = serde_json::from_value(field).ok()?;
                Some((name, from_serialised(value, frame)?))
            };
            fields.into_iter().map(field).collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        ("node", node) => {
            let (document, node) = (node["loaderId"].as_str()?, node["backendNodeId"].as_u64()?);
            Some(json!({ ELEMENT: format!("f.{frame}.d.{document}.e.{node}") }))
        }
        ("string" | "number" | "boolean" | "null" | "undefined", plain) => Some(plain),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_stay_text_and_an_unknown_id_is_not_guessed_at() {
        let mut nodes = Vec::new();
        let arguments = json!([{ "a\"": "');x(" }, [{ ELEMENT: "f.A1.d.B2.e.7" }]]);
        assert_eq!(literal(&arguments, &mut nodes).as_deref(), Some(r#"[{"a\"":"');x("},[nodes[0]]]"#));
        assert_eq!(nodes, [7]);
        assert_eq!(literal(&json!({ ELEMENT: "0.25-1" }), &mut nodes), None);
    }
}
