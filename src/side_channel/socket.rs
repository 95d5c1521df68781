//! One page's DevTools socket. It has no task of its own: events are read while an answer is awaited.

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::wire::Fault;

/// Above the scene of the largest page that is captured, and any screenshot.
const LARGEST_MESSAGE: usize = 256_000_000;

pub(super) struct Socket {
    stream: WebSocketStream<TcpStream>,
    /// The page's id, which is also its window handle and the id of its top frame.
    pub target: String,
    last_id: u64,
    has_dialog: bool,
}

/// An answer, or else an event.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Incoming {
    id: Option<u64>,
    method: String,
    result: Option<Value>,
}

fn broken(cause: impl std::fmt::Display) -> Fault {
    Fault::Transport(format!("the browser's DevTools socket failed: {cause}"))
}

impl Socket {
    /// `address` is the browser's `HOST:PORT`.
    pub async fn open(address: &str, target: String) -> Result<Self, Fault> {
        let tcp = TcpStream::connect(address).await.map_err(broken)?;
        tcp.set_nodelay(true).map_err(broken)?;
        let limit = Some(LARGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        let url = format!("ws://{address}/devtools/page/{target}");
        let (stream, _) =
            tokio_tungstenite::client_async_with_config(url, tcp, Some(config)).await.map_err(broken)?;
        let mut socket = Self { stream, target, last_id: 0, has_dialog: false };
        // This brings the events of dialogs. Its answer would wait for an open one to close.
        socket.post("Page.enable", &json!({})).await?;
        Ok(socket)
    }

    /// Sends a command, and gives the id of its answer.
    pub async fn post(&mut self, method: &str, parameters: &Value) -> Result<u64, Fault> {
        self.last_id += 1;
        let command = json!({ "id": self.last_id, "method": method, "params": parameters });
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

    /// Fails if a dialog is open, by all that the browser has sent so far.
    pub fn check_for_dialog(&mut self) -> Result<(), Fault> {
        while let Some(incoming) = tokio::task::unconstrained(self.next()).now_or_never() {
            incoming?;
        }
        if self.has_dialog { Err(Fault::Dialog) } else { Ok(()) }
    }

    async fn next(&mut self) -> Result<Incoming, Fault> {
        let message = self.stream.next().await.ok_or_else(|| broken("it was closed"))?.map_err(broken)?;
        let Message::Text(text) = message else { return Ok(Incoming::default()) };
        let incoming: Incoming = serde_json::from_str(&text).unwrap_or_default();
        match incoming.method.as_str() {
            "Page.javascriptDialogOpening" => self.has_dialog = true,
            "Page.javascriptDialogClosed" => self.has_dialog = false,
            _ => {}
        }
        Ok(incoming)
    }
}
