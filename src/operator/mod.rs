//! From a goal to a test: reach the goal as a person would, replay the steps as a test would, and write that test.

mod act;
mod browser;
mod checks;
mod control;
mod error;
mod explore;
mod goal;
mod look;
mod masking;
mod naming;
mod offers;
mod output;
mod painted;
mod record;
mod replay;
mod rules;
mod step;
mod variables;
mod write;

use std::pin::Pin;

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
    pub most_steps: usize,
    pub most_dollars: f64,
}

/// A request that has been checked, with all that it needs.
pub(crate) struct Operation {
    request: Request,
    clauses: Vec<goal::Clause>,
    variables: Variables,
    start: Url,
    config: Config,
    model: Option<LanguageModel>,
}

/// Ends an operation early, with the reason.
type Stop<'a> = Pin<&'a mut dyn Future<Output = OperateError>>;

impl Operation {
    pub fn new(request: Request) -> Result<Self, OperateError> {
        let clauses = goal::parse(&request.goal)?;
        let variables = Variables::named_in([&request.url, &request.goal].into_iter().chain(&request.until))?;
        let start = Url::parse(&variables.expand(&request.url)).ok();
        let start = start.filter(|url| matches!(url.scheme(), "http" | "https" | "file"));
        let start = start.ok_or_else(|| OperateError::Address(request.url.clone()))?;
        let project = Config::builder().project().mode(Mode::Record);
        let theirs = project.clone().build()?.settings().redact.patterns.clone();
        let config = project.set("redact.patterns", variables.patterns_with(&theirs)).build()?;
        let model = LanguageModel::of(&config.settings().model)?;
        Ok(Self { request, clauses, variables, start, config, model })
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
        let reached = self.in_a_browser(upstream.clone(), stop.as_mut(), explore).await?;

        print_notice("replaying the steps in a new browser, and recording their baselines");
        let proxy = Proxy::bind("127.0.0.1:0", upstream, ProxyLimits::default(), self.config.clone()).await?;
        let recorder = Upstream::new(&proxy.url())?;
        let replay = async |browser: &Browser| replay::replay(self, browser, &reached).await;
        let checks = proxy.serve_until(self.in_a_browser(recorder, stop, replay)).await?;
        record.checks = checks.iter().map(ToString::to_string).collect();
        write::test(framework, &self.request, &reached.steps_for(&checks), &checks)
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
        self.masking(&[]).text(text)
    }
}
