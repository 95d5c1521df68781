//! A child process that listens on a free loopback port.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);
/// Another test may take a free port before the child binds it.
const ATTEMPTS: usize = 3;

/// A running server. It is stopped when dropped.
pub struct Server {
    child: Child,
    url: String,
    /// Holds its output, and its own temporary files, such as a browser's profile.
    scratch: tempfile::TempDir,
}

impl Server {
    /// Runs the command that `command` gives for a port, and waits until it listens there.
    pub fn start(command: impl Fn(u16) -> Command) -> Self {
        let mut output = String::new();
        for _ in 0..ATTEMPTS {
            let port = free_port();
            let mut server = Self::spawn(command(port), port);
            let listens = || TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok();
            if wait_until(|| server.has_ended() || listens()) && !server.has_ended() {
                return server;
            }
            output = server.output();
        }
        panic!("{:?} did not start:\n{output}", command(0));
    }

    fn spawn(mut command: Command, port: u16) -> Self {
        let scratch = tempfile::tempdir().expect("a temporary folder");
        let log = File::create(scratch.path().join("output")).expect("a log file");
        command.stdin(Stdio::null()).stdout(log.try_clone().expect("a second handle")).stderr(log);
        let child = command.env("TMPDIR", scratch.path()).spawn().unwrap_or_else(|error| {
            panic!("cannot run {:?}: {error}; scripts/test installs what is missing", command.get_program())
        });
        Self { child, url: format!("http://127.0.0.1:{port}"), scratch }
    }

    /// Its address, without a last slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// All that it has printed so far, on stdout and stderr.
    pub fn output(&self) -> String {
        let bytes = std::fs::read(self.scratch.path().join("output")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Sends SIGTERM and waits for it to end. One that does not end is killed.
    pub fn stop(&mut self) -> ExitStatus {
        if !self.has_ended() {
            let asked = Command::new("sh").arg("-c").arg(format!("kill {}", self.id())).status().is_ok();
            if !(asked && wait_until(|| self.has_ended())) {
                let _ = self.child.kill();
            }
        }
        self.child.wait().expect("a child to wait for")
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
        if std::thread::panicking() {
            eprint!("{}", self.output());
        }
    }
}

/// A loopback port that nothing listens on.
pub fn free_port() -> u16 {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr()).expect("a free port").port()
}

/// Polls until `done`, and says whether that happened in time.
pub fn wait_until(mut done: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !done() {
        if started.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}
