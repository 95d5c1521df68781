//! A browser's driver, started for as long as one command needs it.

use std::io::{Read, Seek};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{StartError, Upstream};

/// The drivers that are looked for on the `PATH`, in order.
const KNOWN: [&str; 3] = ["chromedriver", "geckodriver", "msedgedriver"];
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
    /// The upstream, with the driver if one had to be started.
    pub async fn open(&self) -> Result<(Upstream, Option<Driver>), StartError> {
        let program = match (&self.driver, self.upstream.as_deref().filter(|url| !url.is_empty())) {
            (Some(program), _) => program.clone(),
            (None, Some(url)) => return Ok((Upstream::new(url)?, None)),
            (None, None) => KNOWN.into_iter().find_map(on_path).ok_or(StartError::NoDriver)?,
        };
        let (upstream, driver) = Driver::start(&program).await?;
        Ok((upstream, Some(driver)))
    }
}

fn on_path(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|dir| dir.join(&file)).find(|path| path.is_file())
}

/// Dropping it stops the driver, and on Unix any browser that a test left open.
pub(crate) struct Driver {
    pub program: PathBuf,
    child: Child,
}

impl Driver {
    async fn start(program: &Path) -> Result<(Upstream, Self), StartError> {
        let failed = |cause: String| StartError::Driver { program: program.to_owned(), cause };
        let spawn = || {
            let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
            let log = tempfile::tempfile()?;
            let mut command = Command::new(program);
            command.arg(format!("--port={port}"));
            // Its default is one fixed port, which two runs would fight over.
            if program.file_stem().is_some_and(|name| name == "geckodriver") {
                command.arg("--websocket-port=0");
            }
            // Ctrl-C then reaches the tests alone, and they can still quit their browsers.
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            let child =
                command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn()?;
            std::io::Result::Ok((port, log, Self { program: program.to_owned(), child }))
        };
        let (port, mut log, mut driver) = spawn().map_err(|error| failed(error.to_string()))?;
        let upstream = Upstream::new(&format!("http://127.0.0.1:{port}"))?;
        let started = Instant::now();
        while tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.is_err() {
            if let Ok(Some(status)) = driver.child.try_wait() {
                let mut said = String::new();
                let _ = log.rewind().and_then(|()| log.take(2000).read_to_string(&mut said));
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

impl Drop for Driver {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Ok(group) = i32::try_from(self.child.id()) {
            // SAFETY: `kill` takes no pointers, and the group is the one that `start` made.
            unsafe { libc::kill(-group, libc::SIGTERM) };
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
