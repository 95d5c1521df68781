//! A DevTools session of locum's own with one page, which only Chromium gives.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::tap::{Message, Tap};
use crate::drivers::document::requests::{self, LONGEST_FLUSH};
use crate::engine::{Traffic, Watch};

#[derive(Default)]
pub(super) struct DevTools {
    session: OnceCell<Option<String>>,
    /// The page's outermost frame, and where its requests go.
    watched: OnceLock<(String, Arc<Traffic>)>,
    is_watching: OnceCell<bool>,
}

/// The session of the page `page`, in the context `context`.
pub(super) struct Reach<'a> {
    pub devtools: &'a DevTools,
    pub tap: &'a Tap,
    pub context: &'a str,
    pub page: &'a str,
}

impl DevTools {
    pub fn is(&self, session: &str) -> bool {
        self.session.get().and_then(Option::as_deref) == Some(session)
    }

    /// Takes in an event of its session.
    pub fn follow(&self, tap: &Tap, Message { guid, params, .. }: &Message) {
        let Some(((top, traffic), event)) = self.watched.get().zip(params["method"].as_str()) else { return };
        if let Some((method, params)) = requests::follow(event, &params["params"], top, traffic) {
            drop(tap.post(guid, "send", json!({ "method": method, "params": params })));
        }
    }
}

impl Reach<'_> {
    /// The answer to a command, unless the browser has none to give.
    pub async fn send(&self, method: &str, params: Value) -> Option<Value> {
        let open = async || {
            let opened = self
                .tap
                .ask(self.context, "newCDPSession", json!({ "page": { "guid": self.page } }))
                .await
                .ok()?;
            let session = opened["session"]["guid"].as_str()?.to_owned();
            // A page gives its script files only to a session that follows it.
            drop(self.tap.post(&session, "send", json!({ "method": "Page.enable" })));
            Some(session)
        };
        let session = self.devtools.session.get_or_init(open).await.as_ref()?;
        let answer = self.tap.ask(session, "send", json!({ "method": method, "params": params })).await;
        Some(answer.ok()?["result"].take())
    }

    /// As [`Page::watch`](crate::engine::Page::watch).
    pub async fn watch(&self, traffic: &Arc<Traffic>, watch: Watch) -> bool {
        let start = async {
            let tree = self.send("Page.getFrameTree", json!({})).await?;
            let top = tree["frameTree"]["frame"]["id"].as_str()?.to_owned();
            self.devtools.watched.get_or_init(|| (top, Arc::clone(traffic)));
            for (method, params) in requests::starting(watch) {
                self.send(method, params).await?;
            }
            Some(())
        };
        let is_watching = *self.devtools.is_watching.get_or_init(async || start.await.is_some()).await;
        let (method, params) = requests::flushing();
        is_watching && tokio::time::timeout(LONGEST_FLUSH, self.send(method, params)).await != Ok(None)
    }
}
