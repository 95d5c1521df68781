//! A site, a browser's driver and a project for one test, all its own and all on loopback.
//!
//! ```text
//! let rig = Rig::new();
//! rig.site.show(page("<button id=save>Save</button>"));
//! let driver = rig.wrapped(Mode::Record).await?;      // opens "/"
//! ...
//! let proxy = rig.proxy(Mode::Heal);                  // or through the real `locum proxy`
//! let driver = rig.connect(proxy.url(), capabilities(1.0)).await?;
//! assert_eq!(rig.project.outcomes(), ["healed"]);
//! ```

mod browser;
mod counter;
mod dice;
#[path = "../../support/project.rs"]
mod project;
mod server;
mod site;

use std::sync::atomic::{AtomicUsize, Ordering};

use locum::{Config, Mode};
use serde_json::Value;
use thirtyfour::Capabilities;
use thirtyfour::error::WebDriverErrorInner;
use thirtyfour::prelude::*;

pub use self::browser::{Browser, capabilities};
pub use self::counter::{Counter, Sent, without_side_channel};
pub use self::dice::Dice;
pub use self::project::{Finished, Project};
pub use self::server::{Server, free_port, wait_until};
pub use self::site::{Site, fixture, page};

/// What a test returns.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Everything that one test needs. Dropping it stops the servers and deletes the project.
pub struct Rig {
    /// The application under test.
    pub site: Site,
    /// chromedriver, or geckodriver.
    pub driver: Server,
    /// Where `locum.toml` and `.locum/` are.
    pub project: Project,
    runs: AtomicUsize,
}

impl Default for Rig {
    fn default() -> Self {
        Self::new()
    }
}

impl Rig {
    /// Starts the site and the driver. Fails if the driver is not installed.
    pub fn new() -> Self {
        let driver = Browser::chosen().start_driver();
        Self { site: Site::start(), driver, project: Project::new(), runs: AtomicUsize::new(0) }
    }

    /// A name for a new run.
    pub fn next_run(&self) -> String {
        format!("run-{}", self.runs.fetch_add(1, Ordering::Relaxed) + 1)
    }

    /// Starts a browser through the WebDriver server at `url`, and opens the site's "/".
    pub async fn connect(&self, url: &str, capabilities: Capabilities) -> Outcome<WebDriver> {
        let driver = start_browser(url, capabilities).await?;
        driver.goto(self.site.url("/")).await?;
        Ok(driver)
    }

    /// A browser without locum, at the site's "/".
    pub async fn bare(&self) -> Outcome<WebDriver> {
        self.connect(self.driver.url(), capabilities(1.0)).await
    }

    /// The project's settings, with its `locum.toml` if it has one, as a new run.
    pub fn config(&self, mode: Mode) -> Config {
        let file = self.project.path().join("locum.toml");
        let builder = if file.exists() { Config::builder().file(file) } else { Config::builder() };
        builder.dir(self.project.dir()).run(self.next_run()).mode(mode).build().expect("valid settings")
    }

    /// A browser through `start`, at the site's "/", as a new run.
    pub async fn wrapped(&self, mode: Mode) -> Outcome<WebDriver> {
        self.wrapped_with(mode, capabilities(1.0)).await
    }

    /// Like [`wrapped`](Self::wrapped), with other capabilities, such as another pixel ratio.
    pub async fn wrapped_with(&self, mode: Mode, capabilities: Capabilities) -> Outcome<WebDriver> {
        let open = |capabilities| start_browser(self.driver.url(), capabilities);
        let driver = locum::start_with(capabilities, open, self.config(mode)).await?;
        driver.goto(self.site.url("/")).await?;
        Ok(driver)
    }

    /// Shows a page, and finds each CSS selector on it in a `record` run.
    pub async fn record(&self, html: String, selectors: &[&str]) -> Outcome {
        self.site.show(html);
        let driver = self.wrapped(Mode::Record).await?;
        for &selector in selectors {
            driver.find(By::Css(selector)).await?;
        }
        Ok(driver.quit().await?)
    }

    /// Starts the real `locum proxy` in the project, in front of the driver, as a new run.
    pub fn proxy(&self, mode: Mode) -> Server {
        self.proxy_to(self.driver.url(), mode)
    }

    /// Starts the real `locum proxy` in front of any server, as a new run.
    pub fn proxy_to(&self, upstream: &str, mode: Mode) -> Server {
        let (mode, run) = (format!("{mode:?}").to_lowercase(), self.next_run());
        Server::start(|port| {
            let listen = format!("127.0.0.1:{port}");
            let mut command = self.project.command(&["proxy", "--upstream", upstream, "--listen", &listen]);
            command.env("LOCUM_MODE", &mode).env("LOCUM_RUN", &run);
            command
        })
    }
}

/// Starts a browser through the WebDriver server at `url`, without locum.
///
/// A failing test drops its driver. On a one-thread runtime thirtyfour's own client then waits two
/// minutes for a connection that nothing drives, and [`Counter`] opens a new one.
pub async fn start_browser(url: &str, capabilities: Capabilities) -> WebDriverResult<WebDriver> {
    WebDriver::builder(url, capabilities).client(Counter::with_side_channel()).await
}

/// Runs a script in the page, and gives its value.
pub async fn script(driver: &WebDriver, source: &str) -> Outcome<Value> {
    Ok(driver.execute(source, []).await?.json().clone())
}

/// Sends a command as any client would, and gives the answer's value.
pub async fn send(driver: &WebDriver, path: &str, body: Value) -> Outcome<Value> {
    let url = driver.server_url().join(&format!("session/{}/{path}", driver.session_id()))?;
    let answer = reqwest::Client::new().post(url).body(body.to_string()).send().await?;
    Ok(serde_json::from_slice::<Value>(&answer.bytes().await?)?["value"].take())
}

/// Asserts that `element` is the one that the page's own `querySelector(truth)` gives.
pub async fn assert_is(driver: &WebDriver, element: &WebElement, truth: &str) -> Outcome {
    let wanted = driver.execute("return document.querySelector(arguments[0])", [truth.into()]).await?;
    assert!(*element == wanted.element()?, "wrong element for {truth}: {}", element.outer_html().await?);
    Ok(())
}

/// Asserts that a find fails as "no such element", and gives the message.
pub async fn refusal(driver: &WebDriver, locator: By) -> Outcome<String> {
    match driver.find(locator.clone()).await {
        Ok(element) => panic!("wrong element for {locator}: {}", element.outer_html().await?),
        Err(error) if matches!(*error, WebDriverErrorInner::NoSuchElement(_)) => Ok(error.to_string()),
        Err(error) => Err(error.into()),
    }
}
