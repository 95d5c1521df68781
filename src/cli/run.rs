//! `locum run`.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{ExitCode, ExitStatus};

use locum_strategies::model::settings::Mode;
use tokio::process::{Child, Command};

use super::CommandResult;
use super::stop::{Stop, StopListener};
use crate::Config;
use crate::adapters::proxy::{DriverArgs, Proxy, ProxyLimits, print_notice};
use crate::text::counted;

/// What shells return for a program that is not there, and for one that cannot be run.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

/// Run a test suite behind a proxy, print the report, and exit as the suite did
#[derive(clap::Args)]
#[command(after_help = "Examples:
  locum run -- pytest
  locum run --driver geckodriver -- npm test
  locum run --upstream http://grid:4444/wd/hub -- mvn test

The command finds the proxy's address in LOCUM_URL, and in SELENIUM_REMOTE_URL.")]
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
        let (program, arguments) = self.command.split_first().ok_or("name a command to run")?;
        let signals = StopListener::catch()?;
        let (upstream, driver) = self.driver.open().await?;
        let proxy = Proxy::bind(&self.listen, upstream, self.limits, config.clone()).await?;
        let mut command = Command::new(program);
        command.args(arguments).env("LOCUM_URL", proxy.url()).env("SELENIUM_REMOTE_URL", proxy.url());
        // Tests that use `wrap` then join the same run.
        command.env("LOCUM_RUN", config.run()).env("LOCUM_DIR", std::path::absolute(config.dir())?);
        let child = match command.spawn() {
            Ok(child) => child,
            Err(error) => {
                print_notice(format_args!(
                    "cannot run {}: {error}; check its name and the PATH",
                    program.display()
                ));
                return Ok(if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE }.into());
            }
        };
        let status = proxy.serve_until(wait(child, signals)).await?;
        drop(driver);
        if config.settings().mode != Mode::Off
            && let Err(error) = report(&config)
        {
            print_notice(format_args!("warning: there is no report: {error}"));
        }
        Ok(exit_code(status))
    }
}

/// Waits for the command, and passes on each request to stop. The proxy must outlast its clean-up.
async fn wait(mut child: Child, mut signals: StopListener) -> io::Result<ExitStatus> {
    loop {
        tokio::select! {
            status = child.wait() => return status,
            stop = signals.next() => pass_on(stop, &mut child),
        }
    }
}

#[cfg(unix)]
fn pass_on(stop: Stop, child: &mut Child) {
    let Some(id) = child.id().and_then(|id| i32::try_from(id).ok()) else { return };
    // SAFETY: these calls take no pointers, and the id is that of a child that has not been reaped.
    unsafe {
        let is_in_foreground = (0..=2).any(|stream| libc::tcgetpgrp(stream) == libc::getpgrp());
        match stop {
            // The terminal gave it the same Ctrl-C, and a second would cut its clean-up short.
            Stop::Interrupt if is_in_foreground => 0,
            Stop::Interrupt => libc::kill(id, libc::SIGINT),
            Stop::Terminate => libc::kill(id, libc::SIGTERM),
        };
    }
}

#[cfg(not(unix))]
fn pass_on(stop: Stop, child: &mut Child) {
    if stop == Stop::Terminate {
        let _ = child.start_kill();
    }
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (128 + signal as u8).into();
    }
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}

fn report(config: &Config) -> Result<(), Box<dyn std::error::Error>> {
    let mut run = super::signals::RunArgs { from: Vec::new(), run: Some(config.run()) }.read(config)?;
    if run.used.is_empty() {
        print_notice(format_args!(
            "warning: no find went through locum; give the test's client the address in LOCUM_URL"
        ));
    } else if config.settings().mode == Mode::Record {
        let recorded = counted(run.used.values().filter(|&&matched| matched).count(), "locator");
        print_notice(format_args!(
            "recorded {recorded}; commit {}",
            config.dir().join("baselines").display()
        ));
    }
    super::signals::SourceArgs::default().run(config, &run.signals)?.attach_places(&mut run.signals);
    let (text, colours) = (crate::report::Format::Text, crate::report::Colours::of_stdout());
    let store = crate::store::Store::new(config.dir());
    Ok(super::signals::print(|out| crate::report::write(text, &run.signals, &store, colours, out))?)
}
