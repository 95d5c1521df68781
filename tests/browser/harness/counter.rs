//! An HTTP client that notes every command that reaches the driver.

use std::sync::{Arc, Mutex};

use bytes::Bytes;
use http::{Request, Response};
use thirtyfour::error::WebDriverResult;
use thirtyfour::session::http::{Body, HttpClient};

/// One command that reached the driver.
#[derive(Clone, Debug)]
pub struct Sent {
    /// The last part of its path, such as `element`, `sync` or `screenshot`.
    pub name: String,
    /// The size of its body and of the reply's, together.
    pub bytes: usize,
    /// Its `User-Agent` header.
    pub user_agent: Option<http::HeaderValue>,
}

/// Give it to `WebDriver::builder(..).client(..)`, and keep a clone to ask.
#[derive(Clone, Default)]
pub struct Counter {
    client: reqwest::Client,
    sent: Arc<Mutex<Vec<Sent>>>,
    allows_side_channel: bool,
}

/// An answer that names no DevTools socket, so that all of locum's commands go through the driver.
pub fn without_side_channel(reply: Response<Bytes>) -> Response<Bytes> {
    reply.map(|body| String::from_utf8_lossy(&body).replace("debuggerAddress", "unusedAddress").into())
}

impl Counter {
    /// One that lets locum use the browser's DevTools socket, whose commands it cannot count.
    pub fn with_side_channel() -> Self {
        Self { allows_side_channel: true, ..Self::default() }
    }

    /// The commands since the last call.
    pub fn take(&self) -> Vec<Sent> {
        std::mem::take(&mut self.sent.lock().expect("a sound lock"))
    }

    /// The names of the commands since the last call.
    pub fn take_names(&self) -> Vec<String> {
        self.take().into_iter().map(|sent| sent.name).collect()
    }
}

#[async_trait::async_trait]
impl HttpClient for Counter {
    async fn send(&self, request: Request<Body<'_>>) -> WebDriverResult<Response<Bytes>> {
        let path = request.uri().path();
        let name = path.trim_end_matches("/text").rsplit('/').next().filter(|name| *name == "alert");
        let name = name.or(path.rsplit('/').next()).unwrap_or_default().to_owned();
        let user_agent = request.headers().get(http::header::USER_AGENT).cloned();
        let asked = match request.body() {
            Body::Empty => 0,
            Body::Json(body) => body.to_string().len(),
        };
        let reply = self.client.send(request).await?;
        self.sent.lock().expect("a sound lock").push(Sent {
            name,
            bytes: asked + reply.body().len(),
            user_agent,
        });
        Ok(if self.allows_side_channel { reply } else { without_side_channel(reply) })
    }

    async fn new(&self) -> Arc<dyn HttpClient> {
        Arc::new(Self { client: reqwest::Client::new(), ..self.clone() })
    }
}
