//! A request that a page sent, and the name under which it is recorded.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use url::{Url, form_urlencoded};

use crate::key::page_of;
use crate::settings::Pages;

/// The name of any message on a socket.
const SOCKET: &str = "a message on a socket";
const LONGEST_NAME: usize = 60;

/// A GraphQL operation, or the method of a JSON-RPC call.
static OPERATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r#"(?:^|"query"\s*:\s*")(?:\s|\\n)*(query|mutation)\b ?(\w{0,60})|"method"\s*:\s*"([\w.]{1,60})""#,
    )
    .ok()
});

/// It is held in memory for one step. Only its [name](Self::name) is ever stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// Such as `POST`.
    pub method: String,
    /// Its address.
    pub url: String,
    /// Its body, where that is text.
    pub body: String,
    /// What it is for.
    pub kind: RequestKind,
    /// Whether it got an error, or no answer.
    pub has_failed: bool,
}

/// What a request is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RequestKind {
    /// A script's.
    #[default]
    Data,
    /// A new document.
    Page,
    /// It is no request, but a message on a socket.
    Message,
}

impl Request {
    /// Its method, its path without ids, and the operation that its body names.
    pub fn name(&self, pages: &Pages) -> String {
        if self.kind == RequestKind::Message {
            return SOCKET.to_owned();
        }
        let found = OPERATION.as_ref().and_then(|pattern| pattern.captures(&self.body));
        let operation = found.and_then(|found| found.get(2).or(found.get(3))).filter(|name| !name.is_empty());
        let operation = operation.map(|name| format!(" ({})", name.as_str())).unwrap_or_default();
        format!("{} {}{operation}", self.method, page_of(&self.url, pages))
    }

    /// Whether it may change something on the server.
    pub fn is_write(&self) -> bool {
        let found = || OPERATION.as_ref().and_then(|pattern| pattern.captures(&self.body));
        let is_query = || found().and_then(|found| found.get(1)).is_some_and(|kind| kind.as_str() == "query");
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS") && !is_query()
    }

    /// The names of the parameters and fields whose value is this text.
    pub fn carriers_of(&self, text: &str) -> Vec<String> {
        fn in_json(value: &Value, name: &str, text: &str) -> Vec<String> {
            match value {
                Value::Object(fields) => {
                    fields.iter().flat_map(|(name, it)| in_json(it, name, text)).collect()
                }
                Value::Array(items) => items.iter().flat_map(|it| in_json(it, name, text)).collect(),
                Value::String(value) if value == text => vec![name.to_owned()],
                Value::Number(number) if number.to_string() == text => vec![name.to_owned()],
                _ => Vec::new(),
            }
        }
        let url = Url::parse(&self.url).ok();
        let pairs = url.iter().flat_map(Url::query_pairs).chain(form_urlencoded::parse(self.body.as_bytes()));
        let mut names: Vec<String> =
            pairs.filter(|(_, value)| value == text).map(|(name, _)| name.into()).collect();
        names.extend(serde_json::from_str(&self.body).iter().flat_map(|json| in_json(json, "", text)));
        let parts = self.body.split("; name=\"").skip(1).filter_map(|part| part.split_once("\"\r\n\r\n"));
        names.extend(
            parts.filter(|(_, rest)| rest.split("\r\n").next() == Some(text)).map(|(name, _)| name.into()),
        );
        names.retain(|name| (1..=LONGEST_NAME).contains(&name.len()) && !name.contains(char::is_whitespace));
        names
    }
}

/// Whether the name of a write tells what it does.
pub(super) fn is_distinct(write: &str, shared: &BTreeSet<String>) -> bool {
    let is_gateway = ["graphql", "rpc"].iter().any(|ending| write.to_lowercase().ends_with(ending));
    write != SOCKET && !is_gateway && !shared.contains(write)
}
