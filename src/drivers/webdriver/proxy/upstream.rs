//! The driver or grid behind the proxy.

use std::fmt;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, Method};
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use url::{Position, Url};

use super::StartError;
use crate::drivers::webdriver::wire::{Answer, Wire};
use crate::engine::Fault;
use crate::http_client::is_loopback;
use crate::http_client::{cause, client_for};

pub(super) const JSON: &str = "application/json; charset=utf-8";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Many servers close an idle connection after five seconds, and a command sent just then is lost.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

/// It displays without its credentials or query, and for their sake is not `Debug`.
#[derive(Clone)]
pub(crate) struct Upstream {
    url: Url,
    client: Client,
}

impl Upstream {
    pub fn new(address: &str) -> Result<Self, StartError> {
        let url = Url::parse(address).map_err(|error| StartError::Upstream(error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(StartError::Upstream("it starts with neither http:// nor https://".into()));
        }
        // A `/` or `#` in a password ends the host early, and the rest would be displayed.
        if url[Position::BeforePath..].contains('@') {
            return Err(StartError::Upstream("percent-encode the / ? # and @ in its credentials".into()));
        }
        let builder = client_for(&url)
            .tcp_nodelay(true)
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_idle_timeout(IDLE_TIMEOUT);
        Ok(Self { url, client: builder.build().map_err(|error| StartError::Client(cause(error)))? })
    }

    /// Whether a server listening at `address` would be this upstream.
    pub(super) fn is_at(&self, address: SocketAddr) -> bool {
        let is_same = |own: &SocketAddr| {
            *own == address
                || (address.ip().is_unspecified() && own.ip().is_loopback() && own.port() == address.port())
        };
        self.url.host_str().is_some_and(is_loopback)
            && self.url.socket_addrs(|| None).is_ok_and(|own| own.iter().any(is_same))
    }

    /// Carries commands that belong to no session, such as `status`.
    pub fn wire(&self, timeout: Duration) -> impl Wire {
        static NONE: LazyLock<HeaderMap> = LazyLock::new(HeaderMap::new);
        SessionWire { upstream: self, root: "", headers: &NONE, timeout, is_hung: false.into() }
    }

    /// The request that follows a "See Other" from `path`, unless it leads to another server, which must not get the credentials.
    pub(super) fn redirected(&self, path: &str, location: &str) -> Option<RequestBuilder> {
        let mut url =
            self.url_of(path, None).join(location).ok().filter(|url| url.origin() == self.url.origin())?;
        url.set_username(self.url.username()).and_then(|()| url.set_password(self.url.password())).ok()?;
        Some(self.client.get(url))
    }

    /// Starts a request. A client may give the upstream's base path, or leave it out.
    pub(super) fn request(&self, method: Method, path: &str, query: Option<&str>) -> RequestBuilder {
        // reqwest moves the URL's credentials into a header.
        self.client.request(method, self.url_of(path, query))
    }

    fn url_of(&self, path: &str, query: Option<&str>) -> Url {
        let base = self.url.path().trim_end_matches('/');
        let below = path.strip_prefix(base).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let mut url = self.url.clone();
        url.set_path(&format!("{base}{}", below.unwrap_or(path)));
        if query.is_some() {
            url.set_query(Some(&self.url.query().into_iter().chain(query).collect::<Vec<_>>().join("&")));
        }
        url
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.url[Position::BeforeHost..Position::AfterPath].trim_end_matches('/');
        write!(formatter, "{}://{place}", self.url.scheme())
    }
}

/// Those of a test's headers that serve another request too.
pub(super) fn shared_headers(headers: &HeaderMap) -> HeaderMap {
    // These describe the test's own command, and Appium replays its answer to a repeated key.
    let is_shared = |name: &str| !name.starts_with("content-") && !name.ends_with("idempotency-key");
    headers
        .iter()
        .filter(|(name, _)| is_shared(name.as_str()))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

/// Carries locum's own commands while one of the test's is being answered.
pub(super) struct SessionWire<'a> {
    pub upstream: &'a Upstream,
    /// The path up to the end of the session's id.
    pub root: &'a str,
    /// The test's headers, as a grid may want its credentials or cookies on every command.
    pub headers: &'a HeaderMap,
    pub timeout: Duration,
    /// A driver that hung on one command is not waited for again.
    pub is_hung: AtomicBool,
}

#[async_trait]
impl Wire for SessionWire<'_> {
    fn is_local(&self) -> bool {
        self.upstream.url.host_str().is_some_and(is_loopback)
    }

    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        let hung = || Fault::Transport(format!("no answer in {} s", self.timeout.as_secs()));
        if self.is_hung.load(Ordering::Relaxed) {
            return Err(hung());
        }
        let headers = shared_headers(self.headers);
        let path = format!("{}/{path}", self.root);
        let mut request = self.upstream.request(method, path.trim_end_matches('/'), None).headers(headers);
        if let Some(body) = body {
            request = request.header(CONTENT_TYPE, JSON).body(body.to_string());
        }
        let exchange = async {
            let response = request.send().await?;
            Ok(Answer { status: response.status().as_u16(), body: response.bytes().await? })
        };
        let Ok(answer) = tokio::time::timeout(self.timeout, exchange).await else {
            self.is_hung.store(true, Ordering::Relaxed);
            return Err(hung());
        };
        answer.map_err(|error| Fault::Transport(cause(error)))
    }
}
