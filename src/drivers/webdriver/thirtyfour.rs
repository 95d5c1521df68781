//! The way in for thirtyfour: an HTTP client that stands between a driver and its own client.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use bytes::Bytes;
use http::{HeaderMap, Method, Request, Response};
use serde_json::{Value, json};
use thirtyfour::error::{WebDriverError, WebDriverResult};
use thirtyfour::session::http::{Body, HttpClient};
use thirtyfour::{Capabilities, WebDriver};

use super::session::Session;
use super::wire::{PAUSE, RESUME};
use crate::Config;
use crate::drivers::webdriver::dialogs::{DialogHandler, MOST_IN_A_ROW};
use crate::drivers::webdriver::wire::{Answer, Command, Wire};
use crate::engine::{CallStack, Fault, Participant};
use crate::http_client::is_loopback;

/// Gives a driver whose broken locators heal. It replaces the one passed in, and is used in the same way.
///
/// The settings come from `locum.toml` and the environment. The test's name, for reports, comes
/// from the test runner.
///
/// If your pages open dialogs after a delay, and the browser is not a Chromium on this machine, use [`start`].
///
/// ```no_run
/// # use thirtyfour::prelude::*;
/// # async fn test() -> WebDriverResult<()> {
/// let driver = WebDriver::new("http://localhost:4444", DesiredCapabilities::chrome()).await?;
/// let driver = locum::wrap(driver).await?;
/// driver.find(By::Id("buy")).await?.click().await?;
/// driver.quit().await
/// # }
/// ```
///
/// # Errors
///
/// Fails if the settings are not valid. Any later fault in locum is a warning.
pub async fn wrap(driver: WebDriver) -> WebDriverResult<WebDriver> {
    wrap_with(driver, project_config()?).await
}

fn project_config() -> WebDriverResult<Config> {
    Config::load().map_err(|error| WebDriverError::ParseError(format!("locum: {error}")))
}

/// Like [`wrap`], with settings that were built in Rust.
///
/// The drivers of a process that name the same folder and run share what they learn, such as passwords.
/// Each keeps its own settings.
pub async fn wrap_with(driver: WebDriver, config: Config) -> WebDriverResult<WebDriver> {
    adopt(driver, config, None).await
}

/// Starts a browser with `open`, and [wraps](wrap) it so that locum's own commands cannot close a page's dialog.
///
/// `open` gets capabilities that tell the driver to leave dialogs open. locum then closes one that a command
/// of the test meets, as your `unhandledPromptBehavior` asks.
///
/// ```no_run
/// # use thirtyfour::prelude::*;
/// # async fn test() -> WebDriverResult<()> {
/// let open = |capabilities| WebDriver::new("http://localhost:4444", capabilities);
/// let driver = locum::start(DesiredCapabilities::firefox(), open).await?;
/// driver.quit().await
/// # }
/// ```
///
/// # Errors
///
/// Fails if the settings are not valid, or `open` does.
pub async fn start<Opening: IntoFuture<Output = WebDriverResult<WebDriver>>>(
    capabilities: impl Into<Capabilities>,
    open: impl FnOnce(Capabilities) -> Opening,
) -> WebDriverResult<WebDriver> {
    start_with(capabilities, open, project_config()?).await
}

/// Like [`start`], with settings that were built in Rust.
pub async fn start_with<Opening: IntoFuture<Output = WebDriverResult<WebDriver>>>(
    capabilities: impl Into<Capabilities>,
    open: impl FnOnce(Capabilities) -> Opening,
    config: Config,
) -> WebDriverResult<WebDriver> {
    let capabilities: Capabilities = capabilities.into();
    let mut request = json!({ "alwaysMatch": capabilities });
    let dialogs = DialogHandler::take_over(&mut request);
    let driver = open(serde_json::from_value(request["alwaysMatch"].take())?).await?;
    adopt(driver, config, dialogs).await
}

async fn adopt(
    driver: WebDriver,
    config: Config,
    dialogs: Option<DialogHandler>,
) -> WebDriverResult<WebDriver> {
    let mut capabilities = serde_json::to_value(driver.capabilities())?;
    let dialogs = dialogs.and_then(|handler| handler.confirm(&mut capabilities));
    let shared = Arc::new(WrappedSession {
        session: Session::new(
            &Participant::join(config),
            &capabilities,
            test_name().as_deref(),
            dialogs.clone(),
        ),
        dialogs,
        capabilities,
        address: driver
            .server_url()
            .join(&format!("session/{}", driver.session_id()))
            .map_err(WebDriverError::InvalidUrl)?
            .into(),
        adopted: AtomicBool::new(false),
        has_quit: OnceLock::new(),
        inner: driver.clone(),
    });
    let client = Client { shared: Arc::clone(&shared), is_dropping: false };
    shared.session.connect(&ClientWire { client: &client, headers: HeaderMap::new() }).await;
    let wrapped = WebDriver::builder(driver.server_url().as_str(), driver.capabilities().clone())
        .client(client)
        .await?;
    shared.adopted.store(true, Ordering::Release);
    wrapped.set_config((*driver.config()).clone());
    Ok(wrapped)
}

/// Leaves every find of a [wrapped](wrap) driver to the driver alone, until [`resume`].
pub async fn pause(driver: &WebDriver) -> WebDriverResult<()> {
    driver.execute(PAUSE, Vec::new()).await.map(drop)
}

/// Ends a [`pause`].
pub async fn resume(driver: &WebDriver) -> WebDriverResult<()> {
    driver.execute(RESUME, Vec::new()).await.map(drop)
}

/// nextest names the test in the environment, and `cargo test` names its thread after it.
fn test_name() -> Option<String> {
    let of_thread = || std::thread::current().name().map(str::to_owned);
    let name = std::env::var("NEXTEST_TEST_NAME").ok().or_else(of_thread)?;
    (name != "main" && !name.starts_with("tokio-")).then_some(name)
}

struct WrappedSession {
    session: Session,
    dialogs: Option<DialogHandler>,
    /// As the test is to see them.
    capabilities: Value,
    /// The driver that was wrapped. It keeps a managed chromedriver running.
    inner: WebDriver,
    /// The session's URL.
    address: String,
    /// Until this is set, the commands are those with which thirtyfour starts a session.
    adopted: AtomicBool,
    has_quit: OnceLock<()>,
}

impl Drop for WrappedSession {
    fn drop(&mut self) {
        // The outer driver ends the session when it is dropped, so it must have been leaked.
        if self.has_quit.get().is_none() {
            self.session.close();
            let _ = self.inner.clone().leak();
        }
    }
}

struct Client {
    shared: Arc<WrappedSession>,
    /// thirtyfour asks for a new client only to end the session of a driver that is being dropped.
    is_dropping: bool,
}

#[async_trait]
impl HttpClient for Client {
    async fn send(&self, request: Request<Body<'_>>) -> WebDriverResult<Response<Bytes>> {
        let WrappedSession { session, dialogs, capabilities, inner, address, adopted, .. } = &*self.shared;
        if !adopted.load(Ordering::Acquire) {
            let started =
                json!({ "sessionId": inner.session_id().to_string(), "capabilities": capabilities });
            return response(Answer::success(started));
        }
        let (method, uri) = (request.method().clone(), request.uri().to_string());
        let Some(path) = uri.strip_prefix(address) else { return inner.client.send(request).await };
        let body = match *request.body() {
            Body::Json(body) => body,
            Body::Empty => &Value::Null,
        };
        let command = Command {
            method: &method,
            path: path.trim_start_matches('/'),
            body,
            caller: None,
            stack: &CallStack::InProcess,
        };
        let wire = ClientWire { client: self, headers: request.headers().clone() };
        // On the runtime that a drop borrows, the inner client may hang.
        if !self.is_dropping
            && let Some(answer) = session.before(command, &wire).await
        {
            return response(answer);
        }
        if path.is_empty() && method == Method::DELETE {
            return self.quit().await;
        }
        let mut repeats = 0;
        let (theirs, given) = loop {
            let theirs = inner.client.send(request.clone()).await?;
            let mut given = answer(&theirs);
            match dialogs {
                Some(handler) if repeats < MOST_IN_A_ROW && handler.close_if_met(&mut given, &wire).await => {
                    repeats += 1
                }
                _ => break (theirs, given),
            }
        };
        session
            .after(command, &given, &wire)
            .await
            .map_or_else(|| Ok(theirs.map(|_| given.body.clone())), response)
    }

    async fn new(&self) -> Arc<dyn HttpClient> {
        Arc::new(Self { shared: Arc::clone(&self.shared), is_dropping: true })
    }
}

impl Client {
    async fn quit(&self) -> WebDriverResult<Response<Bytes>> {
        let (shared, is_dropping) = (Arc::clone(&self.shared), self.is_dropping);
        let close = move || {
            shared.session.close();
            // A test that fails never reaches its `quit`.
            if is_dropping {
                shared.session.forget_lessons();
            }
        };
        let _ = tokio::task::spawn_blocking(close).await;
        // For a driver that is being dropped, the inner driver's own drop ends the session.
        if !self.is_dropping {
            self.shared.inner.clone().quit().await?;
        }
        let _ = self.shared.has_quit.set(());
        response(Answer::success(Value::Null))
    }
}

/// Sends locum's own commands as the test's was sent.
struct ClientWire<'a> {
    client: &'a Client,
    headers: HeaderMap,
}

#[async_trait]
impl Wire for ClientWire<'_> {
    fn is_local(&self) -> bool {
        self.client.shared.inner.server_url().host_str().is_some_and(is_loopback)
    }

    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        // The client's errors quote the address, which may hold credentials.
        let failed = || Fault::Transport(format!("{method} {path} failed"));
        let uri = format!("{}/{path}", self.client.shared.address);
        let mut request =
            Request::builder().method(&method).uri(uri).body(Body::from(body)).map_err(|_| failed())?;
        *request.headers_mut() = self.headers.clone();
        self.client.shared.inner.client.send(request).await.as_ref().map(answer).map_err(|_| failed())
    }
}

fn answer(response: &Response<Bytes>) -> Answer {
    Answer { status: response.status().as_u16(), body: response.body().clone() }
}

fn response(answer: Answer) -> WebDriverResult<Response<Bytes>> {
    let built = Response::builder().status(answer.status).body(answer.body);
    built.map_err(|error| WebDriverError::HttpError(error.to_string()))
}
