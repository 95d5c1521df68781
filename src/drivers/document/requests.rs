//! Seeing a page's requests, and holding some back, by the events of the DevTools protocol.

use std::time::Duration;

use locum_strategies::trace::{Request, RequestKind};
use serde_json::{Value, json};
use url::Url;

use crate::engine::{Traffic, Watch};

/// A page with a dialog open does not answer.
pub(in crate::drivers) const LONGEST_FLUSH: Duration = Duration::from_millis(500);
/// A longer body is an upload, and is not read.
const LONGEST_BODY: usize = 1_000_000;
/// The kinds of request that are no style sheet, picture or the like.
const FOLLOWED: [&str; 5] = ["Document", "XHR", "Fetch", "Ping", "EventSource"];

/// A method, and its parameters.
type Command = (&'static str, Value);

/// The commands that start the events.
pub(in crate::drivers) fn starting(watch: Watch) -> Vec<Command> {
    let sizes =
        json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": LONGEST_BODY });
    let mut commands = vec![("Network.enable", sizes)];
    if watch == Watch::Guard {
        let patterns =
            ["Document", "XHR", "Fetch", "Ping", "Other"].map(|kind| json!({ "resourceType": kind }));
        // What a service worker sends on is another target's, and could not be held back.
        commands.push(("Network.setBypassServiceWorker", json!({ "bypass": true })));
        commands.push(("Fetch.enable", json!({ "patterns": patterns })));
    }
    commands
}

/// A command that the page answers only after the events of what it has sent.
pub(in crate::drivers) fn flushing() -> Command {
    ("Runtime.evaluate", json!({ "expression": "0" }))
}

/// Tells `traffic` of an event of the window whose frame is `top`. Gives the command that the event waits for, if any.
pub(in crate::drivers) fn follow(
    event: &str,
    params: &Value,
    top: &str,
    traffic: &Traffic,
) -> Option<Command> {
    let id = params["requestId"].as_str().unwrap_or_default();
    match event {
        "Network.requestWillBeSent"
            if FOLLOWED.iter().any(|kind| params["type"] == *kind)
                && !is_telemetry(&params["type"], &params["request"]) =>
        {
            traffic.sent(id, request(&params["type"], &params["request"]));
        }
        "Network.webSocketFrameSent" => {
            traffic.sent(id, Request { kind: RequestKind::Message, ..Request::default() })
        }
        "Network.responseReceived" => {
            traffic.answered(id, params["response"]["status"].as_u64().is_some_and(|status| status >= 400));
        }
        "Network.loadingFailed" => traffic.answered(id, params["canceled"] != true),
        "Fetch.requestPaused" => {
            let (kind, sent) = (&params["resourceType"], &params["request"]);
            let request = request(kind, sent);
            // The server chose where a request that was let out leads, and a frame inside the page is no navigation.
            let is_passive = !params["redirectedRequestId"].is_null() || params["frameId"] != top;
            let may_leave =
                (is_passive && !request.is_write()) || traffic.admits(&request, is_telemetry(kind, sent));
            return Some(match may_leave {
                true => ("Fetch.continueRequest", json!({ "requestId": id })),
                // With this reason, a page that was to be left stays as it is.
                false => ("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" })),
            });
        }
        _ => {}
    }
    None
}

fn request(kind: &Value, sent: &Value) -> Request {
    let text = |name: &str| sent[name].as_str().unwrap_or_default().to_owned();
    let kind = if kind == "Document" { RequestKind::Page } else { RequestKind::Data };
    Request { method: text("method"), url: text("url"), body: text("postData"), kind, has_failed: false }
}

/// Whether it is a beacon to another site.
fn is_telemetry(kind: &Value, sent: &Value) -> bool {
    let host = |url: &Value| Url::parse(url.as_str()?).ok()?.host_str().map(str::to_owned);
    kind == "Ping" && host(&sent["url"]) != host(&sent["headers"]["Referer"])
}
