//! One request's way through the proxy.

use std::net::IpAddr;
use std::time::Duration;

use bytes::Bytes;
use http::header::{
    CACHE_CONTROL, CONNECTION, CONTENT_LENGTH, CONTENT_TYPE, HeaderValue, LOCATION, SEC_WEBSOCKET_ACCEPT,
    SEC_WEBSOCKET_KEY, UPGRADE,
};
use http::request::Parts;
use http::{HeaderMap, Method, Request, Response, StatusCode};
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::bidi;
use super::caller::Sender;
use super::guard::Guard;
use super::route::Route;
use super::sessions::Sessions;
use super::uploads::{self, Uploads};
use super::upstream::{JSON, SessionWire, Upstream, shared_headers};
use crate::drivers::webdriver::dialogs::MOST_IN_A_ROW;
use crate::drivers::webdriver::wire::{Answer, Command, Wire};
use crate::http_client::cause;

/// A larger body is an upload, which the engine has no use for.
const LARGEST_COMMAND: usize = 4_000_000;

/// Browsers and Selenium's clients give up after about as many.
const MOST_REDIRECTS: usize = 20;

/// Headers that describe one connection, and so do not pass to the next.
const HOP_BY_HOP: [&str; 9] = [
    "connection",
    "expect",
    "host",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];

pub(super) struct Relay {
    pub guard: Guard,
    pub upstream: Upstream,
    pub sessions: Sessions,
    pub own_timeout: Duration,
    pub uploads: Uploads,
}

/// An answer, with its headers.
struct Reply {
    answer: Answer,
    headers: HeaderMap,
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        let headers = [(CONTENT_TYPE, JSON), (CACHE_CONTROL, "no-cache")];
        let headers = headers.into_iter().map(|(name, value)| (name, HeaderValue::from_static(value)));
        Self { answer, headers: headers.collect() }
    }
}

impl Reply {
    /// Its headers stay, as a grid may set a cookie there.
    fn set_body(&mut self, body: Bytes) {
        self.headers.remove(CONTENT_LENGTH);
        self.answer.body = body;
    }
}

impl Relay {
    /// `local` is the address at which the request arrived.
    pub async fn answer(&self, request: Request<Incoming>, local: IpAddr) -> Response<Full<Bytes>> {
        let Reply { answer, headers } = self.relay(request, local).await.unwrap_or_else(Reply::from);
        let mut response = Response::new(Full::new(answer.body));
        *response.status_mut() = StatusCode::from_u16(answer.status).unwrap_or(StatusCode::BAD_GATEWAY);
        *response.headers_mut() = headers;
        response
    }

    async fn relay(&self, request: Request<Incoming>, local: IpAddr) -> Result<Reply, Answer> {
        let (mut head, body) = request.into_parts();
        self.guard.admit(&head.headers, local)?;
        let body = self.guard.read(body).await?;
        // Java's client offers an upgrade to HTTP/2 with ordinary commands. That one is ignored.
        let is_websocket =
            head.headers.get(UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"));
        let as_sent = head.headers.clone();
        keep_end_to_end(&mut head.headers);
        // The engine has to read the answers.
        head.headers.remove("accept-encoding");
        let sender = Sender::take(&mut head.headers);
        if let Some(client) = head.extensions.remove::<OnUpgrade>().filter(|_| is_websocket) {
            return match head.uri.path().strip_prefix(bidi::ROUTE) {
                Some(id) => self.bidi(id, &head, client).await,
                None => self.tunnel(head, client).await,
            };
        }
        match Route::of(head.uri.path()) {
            Route::Sessions if head.method == Method::POST => self.new_session(head, body, &as_sent).await,
            Route::Session { root, command, .. } if uploads::COMMANDS.contains(&command) => {
                let reply = self.forward(&head, body.clone()).await?;
                let is_unknown = matches!(reply.answer.status, 404 | 405)
                    && !ends_session(&head.method, command, &reply.answer);
                // A driver on another machine could not read the file.
                Ok(if is_unknown && self.wire(root, &head).is_local() {
                    self.uploads.take(&body).into()
                } else {
                    reply
                })
            }
            Route::Session { root, id, command } => {
                let reply = self.command(&head, body, root, id, command, &sender).await;
                if reply.as_ref().is_ok_and(|reply| ends_session(&head.method, command, &reply.answer)) {
                    self.sessions.close(id).await;
                }
                reply
            }
            Route::Reasons => {
                let reasons = sender.caller.map(|caller| self.sessions.reasons(&caller.test));
                Ok(Answer::success(reasons.unwrap_or_default().into()).into())
            }
            _ => self.forward(&head, body).await,
        }
    }

    async fn new_session(
        &self,
        mut head: Parts,
        mut body: Bytes,
        as_sent: &HeaderMap,
    ) -> Result<Reply, Answer> {
        let mut request: Value = serde_json::from_slice(&body).unwrap_or_default();
        let dialogs = self.sessions.take_over_dialogs(&mut request);
        if dialogs.is_some() {
            head.headers.remove(CONTENT_LENGTH);
            body = request.to_string().into();
        }
        let head = &head;
        let mut reply = self.forward(head, body).await?;
        // A grid answers so while the session waits in its queue. The client would follow, and be unseen.
        for _ in 0..MOST_REDIRECTS {
            let location = reply.headers.get(LOCATION).filter(|_| reply.answer.status == 303);
            let Some(request) =
                location.and_then(|to| self.upstream.redirected(head.uri.path(), to.to_str().ok()?))
            else {
                break;
            };
            let request = request.headers(shared_headers(&head.headers));
            reply = self.read(request.send().await.map_err(|error| self.unreachable(error))?).await?;
        }
        if reply.answer.is_success() {
            let mut created: Value = serde_json::from_slice(&reply.answer.body).unwrap_or_default();
            let dialogs =
                dialogs.and_then(|handler| handler.confirm(created.pointer_mut("/value/capabilities")?));
            if withhold_direct_connection(&mut created) || dialogs.is_some() {
                reply.set_body(created.to_string().into());
            }
            if let Some((id, session)) = self.sessions.open(&request, &reply.answer, dialogs).await {
                let root = format!("{}/{id}", head.uri.path().trim_end_matches('/'));
                session.connect(&self.wire(&root, head)).await;
                if let Some(bidi) =
                    (!session.is_off()).then(|| bidi::lead_through(&mut reply.answer, &id, as_sent)).flatten()
                {
                    self.sessions.set_bidi(&id, bidi);
                    reply = reply.answer.into();
                }
            }
        } else {
            self.sessions.warn_of_no_session(&self.upstream, &reply.answer);
        }
        Ok(reply)
    }

    fn wire<'a>(&'a self, root: &'a str, head: &'a Parts) -> SessionWire<'a> {
        SessionWire {
            upstream: &self.upstream,
            root,
            headers: &head.headers,
            timeout: self.own_timeout,
            is_hung: false.into(),
        }
    }

    async fn command(
        &self,
        head: &Parts,
        body: Bytes,
        root: &str,
        id: &str,
        path: &str,
        sender: &Sender,
    ) -> Result<Reply, Answer> {
        let wire = self.wire(root, head);
        let Some(session) = self.sessions.get(id) else {
            let reply = self.forward_past_dialogs(head, body, id, &wire).await?;
            if reply.answer.is_success() && !path.is_empty() {
                self.sessions.warn_of_unfollowed();
            }
            return Ok(reply);
        };
        let json = (body.len() <= LARGEST_COMMAND).then(|| serde_json::from_slice(&body).ok());
        let json: Value = json.flatten().unwrap_or_default();
        let command = Command {
            method: &head.method,
            path,
            body: &json,
            caller: sender.caller.as_ref(),
            stack: &sender.stack,
        };
        if let Some(answer) = session.before(command, &wire).await {
            return Ok(answer.into());
        }
        let forward = self.forward_past_dialogs(head, body, id, &wire);
        let reply = match self.sessions.bidi(id) {
            Some(bidi) => bidi.without_added_wait(command, &wire, forward).await,
            None => forward.await,
        }?;
        Ok(session.after(command, &reply.answer, &wire).await.map_or(reply, Reply::from))
    }

    /// Forwards a test's command, and does with a dialog in its way what the driver would have done.
    async fn forward_past_dialogs(
        &self,
        head: &Parts,
        body: Bytes,
        id: &str,
        wire: &dyn Wire,
    ) -> Result<Reply, Answer> {
        let mut reply = self.forward(head, body.clone()).await?;
        let Some(handler) = reply.answer.has_met_dialog().then(|| self.sessions.dialogs(id)).flatten() else {
            return Ok(reply);
        };
        for _ in 0..MOST_IN_A_ROW {
            if !handler.close_if_met(&mut reply.answer, wire).await {
                break;
            }
            reply = self.forward(head, body.clone()).await?;
        }
        // The error may have been reworded.
        reply.headers.remove(CONTENT_LENGTH);
        Ok(reply)
    }

    /// Sends a request once. A click that may have happened is never repeated.
    async fn send(&self, head: &Parts, body: Bytes) -> Result<reqwest::Response, Answer> {
        let request = self.upstream.request(head.method.clone(), head.uri.path(), head.uri.query());
        request.headers(head.headers.clone()).body(body).send().await.map_err(|error| self.unreachable(error))
    }

    async fn forward(&self, head: &Parts, body: Bytes) -> Result<Reply, Answer> {
        self.read(self.send(head, body).await?).await
    }

    async fn read(&self, mut response: reqwest::Response) -> Result<Reply, Answer> {
        let mut headers = std::mem::take(response.headers_mut());
        keep_end_to_end(&mut headers);
        let status = response.status().as_u16();
        let body = response.bytes().await.map_err(|error| self.unreachable(error))?;
        Ok(Reply { answer: Answer { status, body }, headers })
    }

    /// Joins a WebSocket, such as BiDi's or CDP's, to the upstream's. What it carries is not read.
    async fn tunnel(&self, mut head: Parts, client: OnUpgrade) -> Result<Reply, Answer> {
        head.headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
        head.headers.insert(UPGRADE, HeaderValue::from_static("websocket"));
        let response = self.send(&head, Bytes::new()).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return self.read(response).await;
        }
        let headers = response.headers().clone();
        tokio::spawn(async move {
            if let (Ok(client), Ok(mut server)) = tokio::join!(client, response.upgrade()) {
                let _ = tokio::io::copy_bidirectional(&mut TokioIo::new(client), &mut server).await;
            }
        });
        Ok(Reply { answer: Answer { status: 101, body: Bytes::new() }, headers })
    }

    async fn bidi(&self, id: &str, head: &Parts, client: OnUpgrade) -> Result<Reply, Answer> {
        let failure = |cause: &str| {
            Answer::failure(
                502,
                "unknown error",
                &format!("locum proxy cannot reach the session's BiDi socket: {cause}"),
            )
        };
        let session = self.sessions.bidi(id).ok_or_else(|| failure("the session is over"))?;
        let driver = session.connect().await.map_err(|error| failure(&error.to_string()))?;
        let key = head.headers.get(SEC_WEBSOCKET_KEY).map(HeaderValue::as_bytes).unwrap_or_default();
        let mut headers = HeaderMap::new();
        headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
        headers.insert(UPGRADE, HeaderValue::from_static("websocket"));
        headers.extend(
            derive_accept_key(key).parse().ok().map(|accept: HeaderValue| (SEC_WEBSOCKET_ACCEPT, accept)),
        );
        tokio::spawn(async move {
            if let Ok(client) = client.await {
                let _ = session.carry(TokioIo::new(client), driver).await;
            }
        });
        Ok(Reply { answer: Answer { status: 101, body: Bytes::new() }, headers })
    }

    fn unreachable(&self, error: reqwest::Error) -> Answer {
        let message = format!(
            "locum proxy got no answer from {}: {}; check that the driver is running there",
            self.upstream,
            cause(error)
        );
        Answer::failure(502, "unknown error", &message)
    }
}

/// Takes the address out of a New Session's answer at which a client would go past the proxy. Says whether it had one.
fn withhold_direct_connection(created: &mut Value) -> bool {
    let Some(Value::Object(granted)) = created.pointer_mut("/value/capabilities") else { return false };
    let count = granted.len();
    granted.retain(|name, _| !name.trim_start_matches("appium:").starts_with("directConnect"));
    granted.len() < count
}

/// Whether an answer shows that the session is over: it was deleted, lost, or has no window left.
fn ends_session(method: &Method, path: &str, answer: &Answer) -> bool {
    match path {
        "" if method == Method::DELETE => true,
        _ if answer.status == 404 => answer.value::<()>().is_err_and(|fault| fault.is("invalid session id")),
        "window" if method == Method::DELETE => answer.value::<[String; 0]>().is_ok(),
        _ => false,
    }
}

fn keep_end_to_end(headers: &mut HeaderMap) {
    let named = headers.get_all(CONNECTION).iter().filter_map(|names| names.to_str().ok());
    let named: Vec<String> =
        named.flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect();
    for name in named.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
}
