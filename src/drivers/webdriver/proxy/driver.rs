//! A browser's driver, started for as long as one command needs it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::group::ProcessGroup;
use super::{StartError, Upstream};

/// The drivers that are looked for on the `PATH`, in order.
const KNOWN: [&str; 3] = ["chromedriver", "geckodriver", "msedgedriver"];
/// Selenium's clients and Playwright go to the grid that this names.
pub(crate) const GRID_VARIABLE: &str = "SELENIUM_REMOTE_URL";
const PATIENCE: Duration = Duration::from_secs(30);

/// Which driver to use.
#[derive(clap::Args)]
pub(crate) struct DriverArgs {
    /// A driver, grid or Appium server that is running, with any base path and credentials
    #[arg(long, value_name = "URL", env = "LOCUM_UPSTREAM", hide_env_values = true)]
    upstream: Option<String>,
    /// Start this driver instead [default: chromedriver, geckodriver or msedgedriver, from the PATH]
    #[arg(long, value_name = "PROGRAM")]
    driver: Option<PathBuf>,
}

impl DriverArgs {
    /// Whether the user has chosen where a suite's browsers start.
    pub fn is_chosen(&self) -> bool {
        self.is_given() || suites_grid().is_some()
    }

    fn is_given(&self) -> bool {
        self.driver.is_some() || self.upstream.as_ref().is_some_and(|url| !url.is_empty())
    }

    /// The upstream for a suite, or nothing if no driver is named or on the `PATH`, as a suite may bring its own.
    pub async fn open_if_any(&self) -> Result<(Option<Upstream>, Option<Driver>), StartError> {
        if let Some(grid) = suites_grid().filter(|_| !self.is_given()) {
            return Ok((Some(Upstream::new(&grid)?), None));
        }
        match self.open().await {
            Ok((upstream, driver)) => Ok((Some(upstream), driver)),
            Err(StartError::NoDriver) => Ok((None, None)),
            Err(error) => Err(error),
        }
    }

    /// The upstream, with the driver if one had to be started.
    pub async fn open(&self) -> Result<(Upstream, Option<Driver>), StartError> {
        let program = match (&self.driver, self.upstream.as_deref().filter(|url| !url.is_empty())) {
            (Some(program), _) => program.clone(),
            (None, Some(url)) => return Ok((Upstream::new(url)?, None)),
            (None, None) => {
                KNOWN.into_iter().find_map(|name| which::which(name).ok()).ok_or(StartError::NoDriver)?
            }
        };
        let (upstream, driver) = Driver::start(&program).await?;
        Ok((upstream, Some(driver)))
    }
}

fn suites_grid() -> Option<String> {
    std::env::var(GRID_VARIABLE).ok().filter(|url| !url.is_empty())
}

/// Dropping it stops the driver, and on Unix any browser that a test left open. There, so does locum's death.
pub(crate) struct Driver {
    pub program: PathBuf,
    child: Child,
    _group: ProcessGroup,
}

impl Driver {
    async fn start(program: &Path) -> Result<(Upstream, Self), StartError> {
        let log = tempfile::tempfile().map_err(|error| failure(program, error))?;
        let mut command = Command::new(program);
        // Its default is one fixed port, which two runs would fight over.
        if program.file_stem().is_some_and(|name| name == "geckodriver") {
            command.arg("--websocket-port=0");
        }
        let errors = log.try_clone().map_err(|error| failure(program, error))?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors);
        Self::listen(command, Some(log)).await
    }

    /// Starts it as a client meant to, with its arguments and its output, on another port.
    pub async fn start_for_a_client(
        program: &Path,
        arguments: &[OsString],
    ) -> Result<(Upstream, Self), StartError> {
        let mut command = Command::new(program);
        command.args(arguments);
        Self::listen(command, None).await
    }

    /// Waits until it has stopped, as chromedriver does when it is asked to.
    pub async fn ended(&mut self) {
        while matches!(self.child.try_wait(), Ok(None)) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    async fn listen(mut command: Command, log: Option<File>) -> Result<(Upstream, Self), StartError> {
        let program = PathBuf::from(command.get_program());
        let failed = |cause: String| failure(&program, cause);
        let mut spawn = || {
            let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
            let group = ProcessGroup::around(&mut command)?;
            let child = command.arg(format!("--port={port}")).spawn()?;
            std::io::Result::Ok((port, Self { program: program.clone(), child, _group: group }))
        };
        let (port, mut driver) = spawn().map_err(|error| failed(error.to_string()))?;
        let upstream = Upstream::new(&format!("http://127.0.0.1:{port}"))?;
        let started = Instant::now();
        while tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_err() {
            if let Ok(Some(status)) = driver.child.try_wait() {
                let mut said = String::new();
                if let Some(mut log) = log {
                    let _ = log.rewind().and_then(|()| log.take(2000).read_to_string(&mut said));
                }
                return Err(failed(format!("it ended with {status} and said {:?}", said.trim())));
            }
            if started.elapsed() > PATIENCE {
                return Err(failed(format!("it did not listen on port {port} within {PATIENCE:?}")));
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Ok((upstream, driver))
    }
}

fn failure(program: &Path, cause: impl ToString) -> StartError {
    StartError::Driver { program: program.to_owned(), cause: cause.to_string() }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
