//! A DevTools socket to one page. It has no task of its own: events are read while an answer is awaited.

use futures_util::{FutureExt, SinkExt, StreamExt};
use reqwest::Upgraded;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use url::Url;

use crate::drivers::webdriver::wire::parse_json;
use crate::engine::Fault;
use crate::http_client::client_for;

/// Above the scene of the largest page that is captured, and any screenshot.
const LARGEST_MESSAGE: usize = 256_000_000;
/// The key only guards against caches on the way, and there is none on this machine.
const UPGRADE: [(&str, &str); 4] = [
    ("connection", "Upgrade"),
    ("upgrade", "websocket"),
    ("sec-websocket-version", "13"),
    ("sec-websocket-key", "bG9jdW0gbG9jdW0gbG9jdQ=="),
];

pub(super) struct Socket {
    stream: WebSocketStream<Upgraded>,
    /// The page's id, which is also the id of its top frame.
    pub target: String,
    /// The session that commands go to. Without one, they go to the browser.
    session: Option<Value>,
    last_id: u64,
    has_dialog: bool,
    /// Whether the page was closed, or a prerendered one has taken its place.
    has_page_gone: bool,
}

/// An answer, or else an event.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Incoming {
    pub id: Option<u64>,
    pub method: String,
    pub params: Value,
    result: Option<Value>,
}

fn broken(cause: impl std::fmt::Display) -> Fault {
    Fault::Transport(format!("the browser's DevTools socket failed: {cause}"))
}

/// Opens the browser's own socket, whose path is a secret.
async fn connect(address: &str) -> Result<Upgraded, Fault> {
    let mut url = Url::parse(&format!("http://{address}/json/version")).map_err(broken)?;
    let client = client_for(&url).build().map_err(broken)?;
    let answer = client.get(url.clone()).send().await.map_err(broken)?;
    let version: Value = serde_json::from_slice(&answer.bytes().await.map_err(broken)?)?;
    let named = version["webSocketDebuggerUrl"].as_str().ok_or_else(|| broken("the browser names none"))?;
    url.set_path(Url::parse(named).map_err(broken)?.path());
    let request =
        UPGRADE.into_iter().fold(client.get(url), |request, (name, value)| request.header(name, value));
    request.send().await.map_err(broken)?.upgrade().await.map_err(broken)
}

impl Socket {
    /// `address` is the browser's `HOST:PORT`, and `window` the driver's handle.
    pub async fn open(address: &str, window: String) -> Result<Self, Fault> {
        let limit = Some(LARGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let stream =
            WebSocketStream::from_raw_socket(connect(address).await?, Role::Client, Some(config)).await;
        let mut socket = Self {
            stream,
            target: window,
            session: None,
            last_id: 0,
            has_dialog: false,
            has_page_gone: false,
        };
        socket.attach_to_page().await?;
        // This brings the events of dialogs. Its answer would wait for an open one to close.
        socket.post("Page.enable", &json!({})).await?;
        Ok(socket)
    }

    /// Goes through the page's tab, as the browser stops prerendering for a page that is attached to directly.
    async fn attach_to_page(&mut self) -> Result<(), Fault> {
        let listed = self.call("Target.getTargets", &json!({ "filter": [{ "type": "tab" }] })).await?;
        for tab in listed["targetInfos"].as_array().into_iter().flatten().filter(|one| one["type"] == "tab") {
            let Some(session) = self.attach(&tab["targetId"]).await? else { continue };
            let page = self.page_of_tab(&session).await?;
            // Drivers differ in which of the two ids is the handle.
            if let Some(id) = page["targetInfo"]["targetId"].as_str()
                && (id == self.target || tab["targetId"] == self.target)
            {
                (self.target, self.session) = (id.to_owned(), Some(page["sessionId"].clone()));
                return Ok(());
            }
            self.call("Target.detachFromTarget", &json!({ "sessionId": session })).await?;
        }
        // An older browser lists no tabs.
        self.session =
            Some(self.attach(&json!(self.target)).await?.ok_or_else(|| broken("it has no such page"))?);
        Ok(())
    }

    async fn attach(&mut self, target: &Value) -> Result<Option<Value>, Fault> {
        let attached =
            self.call("Target.attachToTarget", &json!({ "targetId": target, "flatten": true })).await?;
        Ok(attached.get("sessionId").cloned())
    }

    /// Attaches to the page that a tab shows, and gives the event that tells of it.
    async fn page_of_tab(&mut self, tab: &Value) -> Result<Value, Fault> {
        let wanted = json!({ "autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true });
        let id = self.post_to(Some(tab.clone()), "Target.setAutoAttach", &wanted).await?;
        let mut page = Value::Null;
        loop {
            let Incoming { id: answered, method, params, .. } = self.next().await?;
            let target = &params["targetInfo"];
            if answered == Some(id) {
                return Ok(page);
            } else if method == "Target.attachedToTarget"
                && target["type"] == "page"
                && target["subtype"].is_null()
            {
                page = params;
            }
        }
    }

    /// A command's result, or null if the browser refused it.
    async fn call(&mut self, method: &str, parameters: &Value) -> Result<Value, Fault> {
        let id = self.post(method, parameters).await?;
        Ok(self.answer(id).await?.unwrap_or_default())
    }

    /// Sends a command, and gives the id of its answer.
    pub async fn post(&mut self, method: &str, parameters: &Value) -> Result<u64, Fault> {
        self.post_to(self.session.clone(), method, parameters).await
    }

    async fn post_to(
        &mut self,
        session: Option<Value>,
        method: &str,
        parameters: &Value,
    ) -> Result<u64, Fault> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = session {
            command["sessionId"] = session;
        }
        self.stream.send(Message::text(command.to_string())).await.map_err(broken)?;
        Ok(self.last_id)
    }

    /// A command's result, or none if the browser refused it. Earlier answers are dropped.
    ///
    /// A dialog stops the page until the test closes it, so the wait ends when one opens.
    pub async fn answer(&mut self, id: u64) -> Result<Option<Value>, Fault> {
        loop {
            let incoming = self.next().await?;
            if incoming.id == Some(id) {
                return Ok(incoming.result);
            }
            if self.has_dialog {
                return Err(Fault::Dialog);
            }
        }
    }

    /// Fails if a dialog is open or the page has gone, by all that the browser has sent so far.
    pub fn check_for_dialog(&mut self) -> Result<(), Fault> {
        while let Some(incoming) = tokio::task::unconstrained(self.next()).now_or_never() {
            incoming?;
        }
        if self.has_dialog { Err(Fault::Dialog) } else { Ok(()) }
    }

    pub async fn next(&mut self) -> Result<Incoming, Fault> {
        if self.has_page_gone {
            return Err(broken("its page has gone"));
        }
        let message = self.stream.next().await.ok_or_else(|| broken("it was closed"))?.map_err(broken)?;
        let Message::Text(text) = message else { return Ok(Incoming::default()) };
        // It may be the answer that is awaited, so it cannot be passed over.
        let incoming: Incoming =
            parse_json(text.as_bytes()).map_err(|_| broken("a message was unreadable"))?;
        match incoming.method.as_str() {
            "Page.javascriptDialogOpening" => self.has_dialog = true,
            "Page.javascriptDialogClosed" => self.has_dialog = false,
            "Target.detachedFromTarget" => {
                self.has_page_gone = self.session.as_ref() == Some(&incoming.params["sessionId"]);
            }
            _ => {}
        }
        Ok(incoming)
    }
}
