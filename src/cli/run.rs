//! `locum run`.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use locum_strategies::settings::Mode;

use super::stop::StopListener;
use super::{CommandResult, suite};
use crate::Config;
use crate::drivers::webdriver::proxy::{
    DriverArgs, Proxy, ProxyLimits, StartError, UNSEEN_BROWSER, print_notice,
};
use crate::drivers::webdriver::stand_in::StandIns;
use crate::engine::journal::results::{self, TestOutcome};
use crate::engine::journal::{self, runs};
use crate::engine::store::{NewKeys, Store};
use crate::mend::runners::Hooks;
use crate::mend::signals::{Run, RunError, keep_suite_command};
use crate::text::counted;

/// Most suites have found something by then.
const FIRST_FIND_WITHIN: Duration = Duration::from_secs(30);

/// Run a test suite behind a proxy, print the report, and exit as the suite did
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum run -- pytest
  locum run -- npx playwright test
  locum run --driver geckodriver -- npm test
  locum run --upstream http://grid:4444/wd/hub -- mvn test

Playwright, and a driver that Selenium or WebdriverIO starts, go through locum by themselves.
Any other client finds the proxy's address in LOCUM_URL.
If SELENIUM_REMOTE_URL names a grid, the proxy stands in front of it, and takes its place in that variable.
It does so for --upstream and --driver too.")]
pub(super) struct Args {
    #[command(flatten)]
    driver: DriverArgs,
    /// Where the proxy listens. Port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:0")]
    listen: String,
    /// The program to run, and its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    limits: ProxyLimits,
}

impl Args {
    #[tokio::main]
    pub async fn run(self) -> CommandResult {
        let config = Config::load()?;
        let mut signals = StopListener::catch()?;
        let (upstream, driver) = self.driver.open_if_any().await?;
        let proxy = match upstream {
            Some(upstream) => Some(Proxy::bind(&self.listen, upstream, self.limits, config.clone()).await?),
            None => None,
        };
        let mut command = suite::command(
            &self.command,
            proxy.as_ref().map(Proxy::url).as_deref(),
            self.driver.is_chosen(),
            &config,
        )?;
        let _plugin = hand_over_plugin(&mut command, &config);
        let stand_ins =
            (config.settings().mode != Mode::Off).then(|| StandIns::hand_to(&mut command)).flatten();
        let child = match suite::start(command) {
            Ok(child) => child,
            Err(code) => return Ok(code),
        };
        let why_no_finds = proxy.as_ref().map(Proxy::why_no_finds);
        let wait = async {
            tokio::select! {
                ended = suite::wait(child, &mut signals) => ended,
                never = tell_of_no_finds(&config) => match never {},
            }
        };
        let status = match proxy {
            Some(proxy) => proxy.serve_until(wait).await,
            None => wait.await,
        }?
        .status;
        drop(driver);
        keep_suite_command(&runs::folder(config.dir(), &config.run()), &self.command);
        stand_ins.iter().for_each(StandIns::pass_on_warnings);
        if let Err(error) = drop_what_failures_taught(&config, status.success()) {
            print_notice(format_args!("warning: {error}"));
        }
        let why_no_finds =
            why_no_finds.map_or_else(|| StartError::NoDriver.to_string(), |why| why().to_owned());
        if config.settings().mode != Mode::Off
            && let Err(error) = report(&config, &why_no_finds)
        {
            print_notice(format_args!("warning: there is no report: {error}"));
        }
        Ok(suite::exit_code(status))
    }
}

/// A long suite that passes locum by should not have to end before its user hears of that.
async fn tell_of_no_finds(config: &Config) -> Infallible {
    tokio::time::sleep(FIRST_FIND_WITHIN).await;
    let run = runs::folder(config.dir(), &config.run());
    if config.settings().mode != Mode::Off && journal::read(&run).next().is_none() {
        print_notice(format_args!("no find has gone through locum yet; {UNSEEN_BROWSER}"));
    }
    std::future::pending().await
}

fn hand_over_plugin(command: &mut Command, config: &Config) -> Option<Hooks> {
    if config.settings().mode == Mode::Off {
        return None;
    }
    let results = results::folder(&runs::folder(config.dir(), &config.run()));
    let warn = |error: &_| print_notice(format_args!("warning: the tests get no hooks: {error}"));
    Hooks::hand_to(command, &results).inspect_err(warn).ok()
}

fn report(config: &Config, why_no_finds: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mut run = match super::signals::own_run(config, &config.run()) {
        // With no proxy of its own, only a driver that the suite starts would have begun the run.
        Err(RunError::NoSuchRun(..)) => Run::default(),
        run => run?,
    };
    let store = crate::engine::store::Store::new(config.dir());
    if run.used.is_empty() {
        print_notice(format_args!("warning: no find went through locum; {why_no_finds}"));
        return Ok(());
    } else if config.settings().mode == Mode::Record {
        let is_recorded =
            |key| store.peek(key).is_ok_and(|baseline| baseline.is_some_and(|it| !it.variants.is_empty()));
        let recorded = run.used.iter().filter(|&(key, matched)| *matched && is_recorded(key));
        let count = recorded.map(|(key, _)| &key.locator).collect::<BTreeSet<_>>().len();
        let checked = run.locators_checked();
        let of_all =
            if count < checked { format!(" of the {checked} that the tests used") } else { String::new() };
        print_notice(format_args!(
            "recorded {}{of_all}; commit {}",
            counted(count, "locator"),
            config.dir().join("baselines").display()
        ));
    }
    super::signals::SourceArgs::default().annotate(config, &mut run)?;
    let (text, colours) = (crate::report::Format::Text, crate::report::Colours::of_stdout());
    Ok(super::signals::print(|out| {
        super::signals::report_of(&run, config).write(text, &store, colours, out)
    })?)
}

/// Where the runner gave no result for a test, that of the whole command stands for it.
fn drop_what_failures_taught(config: &Config, has_passed: bool) -> Result<(), crate::Error> {
    let run = crate::engine::journal::runs::folder(config.dir(), &config.run());
    let outcomes = results::read(&results::folder(&run));
    let has_failed = |test: Option<&str>| match test.and_then(|test| outcomes.get(test)) {
        Some(&outcome) => outcome == TestOutcome::Failed,
        None => !has_passed,
    };
    NewKeys::of(&run).drop_learnt(&Store::new(config.dir()), has_failed)
}
