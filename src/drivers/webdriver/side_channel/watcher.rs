//! Seeing a page's requests, and holding some back, through a DevTools socket of its own.
//!
//! It has its own thread, as a paused request must be answered while the test's command waits for the page.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use locum_strategies::trace::{Request, RequestKind};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use url::Url;

use super::socket::{Incoming, Socket};
use crate::engine::{Fault, Traffic, Watch};

const LONGEST_START: Duration = Duration::from_secs(5);
/// A page with a dialog open does not answer.
const LONGEST_FLUSH: Duration = Duration::from_millis(500);
/// A longer body is an upload, and is not read.
const LONGEST_BODY: usize = 1_000_000;
/// The kinds of request that are no style sheet, picture or the like.
const FOLLOWED: [&str; 5] = ["Document", "XHR", "Fetch", "Ping", "EventSource"];

/// It watches until it is dropped.
pub(super) struct Watcher(mpsc::UnboundedSender<oneshot::Sender<()>>);

impl Watcher {
    pub async fn start(address: String, window: String, traffic: Arc<Traffic>, watch: Watch) -> Option<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
        let ((flushes, asked), (ready, is_ready)) = (mpsc::unbounded_channel(), oneshot::channel());
        let run = async move {
            let mut socket = Socket::open(&address, window).await?;
            enable(&mut socket, watch).await?;
            let _ = ready.send(());
            follow(socket, &traffic, asked).await
        };
        std::thread::spawn(move || {
            runtime.block_on(run).inspect_err(|fault| tracing::debug!("{fault}")).is_ok()
        });
        tokio::time::timeout(LONGEST_START, is_ready).await.ok()?.ok().map(|()| Self(flushes))
    }

    /// Waits until all that the page has sent so far is known. Says whether it is still watching.
    pub async fn flush(&self) -> bool {
        let (done, is_done) = oneshot::channel();
        let _ = self.0.send(done);
        !matches!(tokio::time::timeout(LONGEST_FLUSH, is_done).await, Ok(Err(_)))
    }
}

async fn enable(socket: &mut Socket, watch: Watch) -> Result<(), Fault> {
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
    for (method, parameters) in commands {
        let id = socket.post(method, &parameters).await?;
        socket.answer(id).await?.ok_or_else(|| Fault::Transport(format!("the browser refused {method}")))?;
    }
    Ok(())
}

async fn follow(
    mut socket: Socket,
    traffic: &Traffic,
    mut asked: mpsc::UnboundedReceiver<oneshot::Sender<()>>,
) -> Result<(), Fault> {
    let mut flushes = HashMap::new();
    loop {
        let Incoming { id, method, params, .. } = tokio::select! {
            incoming = socket.next() => incoming?,
            done = asked.recv() => {
                let Some(done) = done else { return Ok(()) };
                // The page answers only after the events of what it has sent.
                flushes.insert(socket.post("Runtime.evaluate", &json!({ "expression": "0" })).await?, done);
                continue;
            }
        };
        let request_id = params["requestId"].as_str().unwrap_or_default();
        match method.as_str() {
            "" => drop(id.and_then(|id| flushes.remove(&id)).map(|done| done.send(()))),
            "Network.requestWillBeSent"
                if FOLLOWED.iter().any(|kind| params["type"] == *kind)
                    && !is_telemetry(&params["type"], &params["request"]) =>
            {
                traffic.sent(request_id, request(&params["type"], &params["request"]));
            }
            "Network.webSocketFrameSent" => {
                traffic.sent(request_id, Request { kind: RequestKind::Message, ..Request::default() });
            }
            "Network.responseReceived" => {
                traffic.answered(
                    request_id,
                    params["response"]["status"].as_u64().is_some_and(|status| status >= 400),
                );
            }
            "Network.loadingFailed" => traffic.answered(request_id, params["canceled"] != true),
            "Fetch.requestPaused" => {
                let (kind, sent) = (&params["resourceType"], &params["request"]);
                let request = request(kind, sent);
                // The server chose where a request that was let out leads, and a frame inside the page is no navigation.
                let is_passive =
                    !params["redirectedRequestId"].is_null() || params["frameId"] != socket.target;
                if (is_passive && !request.is_write()) || traffic.admits(&request, is_telemetry(kind, sent)) {
                    socket.post("Fetch.continueRequest", &json!({ "requestId": request_id })).await?;
                } else {
                    // With this reason, a page that was to be left stays as it is.
                    let failure = json!({ "requestId": request_id, "errorReason": "Aborted" });
                    socket.post("Fetch.failRequest", &failure).await?;
                }
            }
            _ => {}
        }
    }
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
