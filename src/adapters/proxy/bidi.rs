//! Bringing WebdriverIO's finds from BiDi to classic WebDriver, where locum sees them.
//!
//! It repeats a find as a classic command if BiDi refuses it. So its socket is led through the proxy, which
//! refuses the plain finds and passes all else on. Its dialogs, mocks and emulation keep working.

use futures_util::{SinkExt, StreamExt};
use http::HeaderMap;
use http::header::{HOST, USER_AGENT};
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use url::Url;

use crate::wire::Answer;

/// The proxy's route to a session's socket, before the session's id.
pub(super) const ROUTE: &str = "/locum/bidi/";
const FIND: &str = "browsingContext.locateNodes";

/// Puts the proxy's socket into an answer to WebdriverIO's New Session, and gives the driver's.
pub(super) fn lead_through(answer: &mut Answer, id: &str, headers: &HeaderMap) -> Option<Url> {
    headers.get(USER_AGENT).filter(|agent| agent.as_bytes().starts_with(b"webdriver/"))?;
    let mut created: Value = answer.value().ok()?;
    let named = created.pointer_mut("/capabilities/webSocketUrl")?;
    let theirs = Url::parse(named.as_str()?).ok().filter(|url| url.scheme() == "ws")?;
    *named = format!("ws://{}{ROUTE}{id}", headers.get(HOST)?.to_str().ok()?).into();
    *answer = Answer::success(created);
    Some(theirs)
}

/// The client and the driver set their own limits.
fn unlimited() -> Option<WebSocketConfig> {
    Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None))
}

pub(super) async fn connect(url: &Url) -> Result<WebSocketStream<TcpStream>, Error> {
    let tcp = TcpStream::connect(&*url.socket_addrs(|| None)?).await?;
    tcp.set_nodelay(true)?;
    Ok(tokio_tungstenite::client_async_with_config(url.as_str(), tcp, unlimited()).await?.0)
}

/// Carries messages both ways, until one side closes.
pub(super) async fn carry(
    client: impl AsyncRead + AsyncWrite + Unpin,
    mut driver: WebSocketStream<TcpStream>,
) -> Result<(), Error> {
    let mut client = WebSocketStream::from_raw_socket(client, Role::Server, unlimited()).await;
    loop {
        tokio::select! {
            message = client.next() => {
                let message = message.ok_or(Error::ConnectionClosed)??;
                match refusal(&message) {
                    Some(refusal) => client.send(refusal).await?,
                    None => driver.send(message).await?,
                }
            }
            message = driver.next() => client.send(message.ok_or(Error::ConnectionClosed)??).await?,
        }
    }
}

/// The answer to a find that a classic command serves as well. One from several roots looks into shadow trees.
fn refusal(message: &Message) -> Option<Message> {
    let command: Value =
        serde_json::from_str(message.to_text().ok().filter(|text| text.contains(FIND))?).ok()?;
    let is_plain = matches!(command.pointer("/params/locator/type")?.as_str()?, "css" | "xpath");
    let has_several_roots = command.pointer("/params/startNodes/1").is_some();
    (command["method"] == FIND && is_plain && !has_several_roots).then(|| {
        let message = "locum heals classic finds";
        let error = json!({ "type": "error", "id": command["id"], "error": "unsupported operation", "message": message });
        Message::text(error.to_string())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_find_that_classic_webdriver_can_make_is_refused() {
        for (method, kind, roots, is_refused) in [
            (FIND, "css", json!(null), true),
            (FIND, "xpath", json!([{}]), true),
            (FIND, "css", json!([{}, {}]), false),
            (FIND, "accessibility", json!(null), false),
            ("script.evaluate", "css", json!(FIND), false),
        ] {
            let command = json!({ "id": 7, "method": method, "params": { "locator": { "type": kind }, "startNodes": roots } });
            assert_eq!(refusal(&Message::text(command.to_string())).is_some(), is_refused, "{command}");
        }
    }
}
