//! From a goal to a test: reach the goal as a person would, replay the steps as a test would, and write that test.

mod browser;
mod checks;
mod control;
mod error;
mod explore;
mod look;
mod output;
mod painted;
mod read;
mod record;
mod replay;
mod step;
mod texts;
mod variables;
mod write;

use std::pin::Pin;

use locum_strategies::page::scene::Secrets;
use locum_strategies::settings::Mode;
use url::Url;

use self::browser::Browser;
pub(crate) use self::error::OperateError;
use self::explore::Explorer;
pub(crate) use self::output::Output;
pub(crate) use self::record::Record;
use self::variables::Variables;
pub(crate) use self::write::Framework;
use crate::Config;
use crate::drivers::webdriver::proxy::{Proxy, ProxyLimits, Upstream, print_notice};
use crate::language_model::LanguageModel;

/// What a user asks for. Its texts still hold their `{NAME}`.
pub(crate) struct Request {
    pub url: String,
    pub goal: String,
    pub until: Option<String>,
    /// What gives the test its browser, in the project's own code.
    pub fixture: Option<String>,
    pub most_steps: usize,
    pub most_dollars: f64,
}

/// A request that has been checked, with all that it needs.
pub(crate) struct Operation {
    request: Request,
    goal: read::Goal,
    variables: Variables,
    start: Url,
    config: Config,
    model: Option<LanguageModel>,
}

/// Ends an operation early, with the reason.
type Stop<'a> = Pin<&'a mut dyn Future<Output = OperateError>>;

impl Operation {
    pub fn new(request: Request) -> Result<Self, OperateError> {
        let goal = read::Goal::new(&request.goal)?;
        let variables = Variables::named_in([&request.url, &request.goal].into_iter().chain(&request.until))?;
        let start = Url::parse(&variables.expand(&request.url)).ok();
        let start = start.filter(|url| matches!(url.scheme(), "http" | "https" | "file"));
        let start = start.ok_or_else(|| OperateError::Address(request.url.clone()))?;
        let project = Config::builder().project().mode(Mode::Record);
        let theirs = project.clone().build()?.settings().redact.patterns.clone();
        let config = project.set("redact.patterns", variables.patterns_with(&theirs)).build()?;
        let model = LanguageModel::of(&config.settings().model)?;
        Ok(Self { request, goal, variables, start, config, model })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Gives the test's source. `record` gets each step, also of an operation that fails.
    pub async fn run(
        &self,
        upstream: Upstream,
        framework: Framework,
        record: &mut Record,
        mut stop: Stop<'_>,
    ) -> Result<String, OperateError> {
        let explore = async |browser: &Browser| Explorer::new(self, browser, record).run().await;
        let (mut steps, until) = self.in_a_browser(upstream.clone(), stop.as_mut(), explore).await?;

        print_notice("replaying the steps in a new browser, and recording their baselines");
        let proxy = Proxy::bind("127.0.0.1:0", upstream, ProxyLimits::default(), self.config.clone()).await?;
        let recorder = Upstream::new(&proxy.url())?;
        let replay =
            async |browser: &Browser| replay::replay(self, browser, &mut steps, until.as_ref()).await;
        proxy.serve_until(self.in_a_browser(recorder, stop, replay)).await?;
        record.checks = steps.last().iter().flat_map(|step| &step.changes).map(ToString::to_string).collect();
        write::test(framework, &self.request, &steps)
    }

    async fn in_a_browser<T>(
        &self,
        upstream: Upstream,
        stop: Stop<'_>,
        work: impl AsyncFnOnce(&Browser) -> Result<T, OperateError>,
    ) -> Result<T, OperateError> {
        let browser = Browser::start(upstream, &self.config).await?;
        let outcome = tokio::select! {
            outcome = async { browser.open(&self.start).await?; work(&browser).await } => outcome,
            reason = stop => Err(reason),
        };
        browser.quit().await;
        outcome
    }

    /// A text from a page or a driver, without its secrets.
    pub fn scrub(&self, text: &str) -> String {
        self.secrets().scrub(text)
    }

    /// What is kept out of all that the operator says and writes. What the request spells out is the user's own word.
    fn secrets(&self) -> Secrets {
        let asked = [&self.request.url, &self.request.goal].into_iter().chain(&self.request.until);
        Secrets::new(self.config.settings()).sparing(asked.map(String::as_str))
    }

    /// Whether an address is outside the origin where the goal started. A frame with no address of its own is not.
    fn is_elsewhere(&self, address: &str) -> bool {
        let origin = |url: &Url| {
            (url.scheme().to_owned(), url.host_str().map(str::to_owned), url.port_or_known_default())
        };
        self.start.join(address).is_ok_and(|to| to.scheme() != "about" && origin(&to) != origin(&self.start))
    }
}
