//! Bringing WebdriverIO's finds from BiDi to classic WebDriver, where locum sees them.
//!
//! It repeats a find as a classic command if BiDi refuses it. So its socket is led through the proxy, which
//! refuses the plain finds and passes all else on. Its dialogs, mocks and emulation keep working.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::{SinkExt, StreamExt};
use http::header::{HOST, USER_AGENT};
use http::{HeaderMap, Method};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use url::Url;

use crate::drivers::webdriver::wire::{Answer, Command, Wire};

/// The proxy's route to a session's socket, before the session's id.
pub(super) const ROUTE: &str = "/locum/bidi/";
const FIND: &str = "browsingContext.locateNodes";
/// What `switchFrame` looks for. It takes a refusal for a page with no frames.
const FRAMES: &str = "iframe, frame";
/// A refused find is repeated at once, so only those that were sent together are awaited.
const MOST_AWAITED: usize = 256;

/// A session whose client has the proxy's socket.
pub(super) struct BidiSession {
    /// The driver's socket.
    socket: Url,
    /// The selectors of the refused finds that the client has yet to repeat.
    refused: Mutex<VecDeque<String>>,
    /// The driver's implicit wait in milliseconds. It is locked while that is turned off.
    implicit_wait: tokio::sync::Mutex<Value>,
}

/// Puts the proxy's socket into an answer to WebdriverIO's New Session.
pub(super) fn lead_through(answer: &mut Answer, id: &str, headers: &HeaderMap) -> Option<BidiSession> {
    headers.get(USER_AGENT).filter(|agent| agent.as_bytes().starts_with(b"webdriver/"))?;
    let mut created: Value = answer.value().ok()?;
    let implicit_wait = created["capabilities"]["timeouts"]["implicit"].clone().into();
    let named = created.pointer_mut("/capabilities/webSocketUrl")?;
    let socket = Url::parse(named.as_str()?).ok().filter(|url| url.scheme() == "ws")?;
    *named = format!("ws://{}{ROUTE}{id}", headers.get(HOST)?.to_str().ok()?).into();
    *answer = Answer::success(created);
    Some(BidiSession { socket, refused: Mutex::default(), implicit_wait })
}

/// The client and the driver set their own limits.
fn unlimited() -> Option<WebSocketConfig> {
    Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None))
}

impl BidiSession {
    pub async fn connect(&self) -> Result<WebSocketStream<TcpStream>, Error> {
        let tcp = TcpStream::connect(&*self.socket.socket_addrs(|| None)?).await?;
        tcp.set_nodelay(true)?;
        Ok(tokio_tungstenite::client_async_with_config(self.socket.as_str(), tcp, unlimited()).await?.0)
    }

    /// Carries messages both ways, until one side closes.
    pub async fn carry(
        &self,
        client: impl AsyncRead + AsyncWrite + Unpin,
        mut driver: WebSocketStream<TcpStream>,
    ) -> Result<(), Error> {
        let mut client = WebSocketStream::from_raw_socket(client, Role::Server, unlimited()).await;
        loop {
            tokio::select! {
                message = client.next() => {
                    let message = message.ok_or(Error::ConnectionClosed)??;
                    match plain_find(&message) {
                        Some((id, selector)) => client.send(self.refuse(&id, selector)).await?,
                        None => driver.send(message).await?,
                    }
                }
                message = driver.next() => client.send(message.ok_or(Error::ConnectionClosed)??).await?,
            }
        }
    }

    fn refused(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.refused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn refuse(&self, id: &Value, selector: String) -> Message {
        let mut refused = self.refused();
        refused.push_front(selector);
        refused.truncate(MOST_AWAITED);
        let message = "locum heals classic finds";
        let error =
            json!({ "type": "error", "id": id, "error": "unsupported operation", "message": message });
        Message::text(error.to_string())
    }

    fn repeats_a_refused_find(&self, command: Command<'_>) -> bool {
        let mut refused = self.refused();
        let is_it =
            |selector: &String| command.body["using"].is_string() && command.body["value"] == *selector;
        refused.iter().position(is_it).and_then(|at| refused.remove(at)).is_some()
    }

    /// Awaits `forward`, which sends a classic command. A find over BiDi never waits, so neither does its repeat.
    pub async fn without_added_wait<T>(
        &self,
        command: Command<'_>,
        driver: &dyn Wire,
        forward: impl Future<Output = T>,
    ) -> T {
        if command.method == Method::POST && command.path == "timeouts" {
            let mut wait = self.implicit_wait.lock().await;
            let answer = forward.await;
            if let Ok(timeouts) = driver.get::<Value>("timeouts").await {
                *wait = timeouts["implicit"].clone();
            }
            return answer;
        }
        if !self.repeats_a_refused_find(command) {
            return forward.await;
        }
        let wait = self.implicit_wait.lock().await;
        if wait.as_f64().is_none_or(|milliseconds| milliseconds <= 0.0) {
            drop(wait);
            return forward.await;
        }
        // A driver that fails these fails the test's own command too.
        let _ = driver.post::<Value>("timeouts", &json!({ "implicit": 0 })).await;
        let answer = forward.await;
        let _ = driver.post::<Value>("timeouts", &json!({ "implicit": *wait })).await;
        answer
    }
}

/// The id and the selector of a find that WebdriverIO will repeat, and that a classic command serves as well.
fn plain_find(message: &Message) -> Option<(Value, String)> {
    let command: Value =
        serde_json::from_str(message.to_text().ok().filter(|text| text.contains(FIND))?).ok()?;
    let (parameters, locator) = (command["params"].as_object()?, &command["params"]["locator"]);
    let selector = locator["value"].as_str().filter(|&selector| selector != FRAMES)?;
    // With other parameters, it is a test's own call. One from several roots looks into shadow trees.
    let is_plain = matches!(locator["type"].as_str()?, "css" | "xpath")
        && parameters.keys().all(|name| ["locator", "context", "startNodes"].contains(&name.as_str()))
        && command.pointer("/params/startNodes/1").is_none();
    (command["method"] == FIND && is_plain).then(|| (command["id"].clone(), selector.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_find_that_is_repeated_as_a_classic_one_is_refused() {
        let by = |kind, value| json!({ "type": kind, "value": value });
        for (method, parameters, is_refused) in [
            (FIND, json!({ "locator": by("css", "a") }), true),
            (FIND, json!({ "locator": by("xpath", "//a"), "startNodes": [{}] }), true),
            (FIND, json!({ "locator": by("css", "a"), "startNodes": [{}, {}] }), false),
            (FIND, json!({ "locator": by("css", "a"), "maxNodeCount": 1 }), false),
            (FIND, json!({ "locator": by("css", FRAMES) }), false),
            (FIND, json!({ "locator": by("innerText", "a") }), false),
            ("script.evaluate", json!({ "locator": by("css", FIND) }), false),
        ] {
            let command = json!({ "id": 7, "method": method, "params": parameters });
            assert_eq!(plain_find(&Message::text(command.to_string())).is_some(), is_refused, "{command}");
        }
    }
}
