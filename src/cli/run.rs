//! `locum run`.

use std::ffi::OsString;
use std::process::Command;

use locum_strategies::model::settings::Mode;

use super::stop::StopListener;
use super::{CommandResult, suite};
use crate::Config;
use crate::adapters::proxy::{DriverArgs, Proxy, ProxyLimits, StartError, print_notice};
use crate::journal::{results, runs};
use crate::runner::PytestPlugin;
use crate::signals::{Run, RunError};
use crate::stand_in::StandIns;
use crate::text::counted;

/// Run a test suite behind a proxy, print the report, and exit as the suite did
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum run -- pytest
  locum run --driver geckodriver -- npm test
  locum run --upstream http://grid:4444/wd/hub -- mvn test

A driver that Selenium or WebdriverIO starts goes through locum by itself.
Any other client finds the proxy's address in LOCUM_URL, and in SELENIUM_REMOTE_URL.")]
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
        let mut command = suite::command(&self.command, proxy.as_ref().map(Proxy::url).as_deref(), &config)?;
        let _plugin = hand_over_plugin(&mut command, &config);
        let stand_ins =
            (config.settings().mode != Mode::Off).then(|| StandIns::hand_to(&mut command)).flatten();
        let child = match suite::start(command) {
            Ok(child) => child,
            Err(code) => return Ok(code),
        };
        let why_no_finds = proxy.as_ref().map(Proxy::why_no_finds);
        let status = match proxy {
            Some(proxy) => proxy.serve_until(suite::wait(child, &mut signals)).await,
            None => suite::wait(child, &mut signals).await,
        }?
        .status;
        drop(driver);
        stand_ins.iter().for_each(StandIns::pass_on_warnings);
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

fn hand_over_plugin(command: &mut Command, config: &Config) -> Option<PytestPlugin> {
    if config.settings().mode == Mode::Off {
        return None;
    }
    let results = results::folder(&runs::folder(config.dir(), &config.run()));
    let warn = |error: &_| print_notice(format_args!("warning: pytest gets no plugin: {error}"));
    PytestPlugin::hand_to(command, &results).inspect_err(warn).ok()
}

fn report(config: &Config, why_no_finds: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mut run = match super::signals::own_run(config, &config.run()) {
        // With no proxy of its own, only a driver that the suite starts would have begun the run.
        Err(RunError::NoSuchRun(..)) => Run::default(),
        run => run?,
    };
    let store = crate::store::Store::new(config.dir());
    if run.used.is_empty() {
        print_notice(format_args!("warning: no find went through locum; {why_no_finds}"));
        return Ok(());
    } else if config.settings().mode == Mode::Record {
        let matched: Vec<_> = run.used.iter().filter(|(_, matched)| **matched).map(|(key, _)| key).collect();
        let is_recorded =
            |key| store.peek(key).is_ok_and(|baseline| baseline.is_some_and(|it| !it.variants.is_empty()));
        let count = matched.iter().filter(|key| is_recorded(key)).count();
        if count < matched.len() {
            print_notice(format_args!(
                "warning: {} matched and could not be recorded",
                counted(matched.len() - count, "locator")
            ));
        }
        let recorded = counted(count, "locator");
        print_notice(format_args!(
            "recorded {recorded}; commit {}",
            config.dir().join("baselines").display()
        ));
    }
    super::signals::SourceArgs::default().run(config, &run.signals)?.attach_places(&mut run.signals);
    let (text, colours) = (crate::report::Format::Text, crate::report::Colours::of_stdout());
    Ok(super::signals::print(|out| {
        super::signals::report_of(&run, config).write(text, &store, colours, out)
    })?)
}
