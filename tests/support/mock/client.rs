//! A running `locum proxy`, and a client for it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

use super::Message;

/// A proxy's process. It is killed when dropped.
pub struct Running {
    child: Child,
    address: String,
    stderr: Option<JoinHandle<String>>,
}

impl Running {
    /// Runs a `locum proxy` command on a free port, and waits until it says which.
    pub fn start(command: &mut Command) -> Self {
        command.args(["--listen", "127.0.0.1:0"]).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let mut lines = BufReader::new(child.stderr.take().expect("a pipe")).lines().map_while(Result::ok);
        let mut said = String::new();
        let address = lines.find_map(|line| {
            said += &format!("{line}\n");
            Some(line.strip_prefix("locum: listening on http://")?.split(' ').next()?.to_owned())
        });
        let address = address.unwrap_or_else(|| panic!("the proxy did not start: {said}"));
        let stderr = std::thread::spawn(move || lines.fold(said, |said, line| said + line.as_str() + "\n"));
        Self { child, address, stderr: Some(stderr) }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Opens a connection to it.
    pub fn client(&self) -> Client {
        Client::connect(&self.address)
    }

    /// Sends it a signal, such as `TERM`. Gives how it ended, and all that it said.
    pub fn end(mut self, signal: &str) -> (ExitStatus, String) {
        let kill = format!("kill -s {signal} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().expect("a shell").success());
        let status = self.child.wait().expect("a child");
        (status, self.stderr.take().and_then(|reader| reader.join().ok()).unwrap_or_default())
    }

    /// Stops it, asserts that it ended cleanly, and gives its warnings.
    #[track_caller]
    pub fn stop(self) -> Vec<String> {
        let (status, said) = self.end("TERM");
        assert!(status.success() && !said.contains("panicked"), "{status}: {said}");
        said.lines().filter_map(|line| line.strip_prefix("locum: warning: ")).map(str::to_owned).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// One kept-alive connection.
pub struct Client {
    /// The connection itself.
    pub stream: BufReader<TcpStream>,
    /// What is sent as `Host`.
    pub host: String,
    /// More headers for every request, each ending with CRLF.
    pub headers: String,
    /// The path of the latest session that was started.
    pub session: String,
}

impl Client {
    /// Connects to `HOST:PORT`.
    pub fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).expect("a server");
        stream.set_read_timeout(Some(Duration::from_secs(120))).expect("a socket");
        let (headers, session) = Default::default();
        Self { stream: BufReader::new(stream), host: address.to_owned(), headers, session }
    }

    /// Sends a request, such as `GET /status`. There is no answer from a server that has died.
    pub fn try_send(&mut self, asked: &str, body: impl AsRef<[u8]>) -> Option<Message> {
        let Self { host, headers, .. } = self;
        let length = body.as_ref().len();
        let head = format!("{asked} HTTP/1.1\r\nHost: {host}\r\n{headers}Content-Length: {length}\r\n\r\n");
        self.stream.get_mut().write_all(&[head.as_bytes(), body.as_ref()].concat()).ok()?;
        Message::read(&mut self.stream)
    }

    /// Sends a request, and gives its answer.
    #[track_caller]
    pub fn send(&mut self, asked: &str, body: impl AsRef<[u8]>) -> Message {
        self.try_send(asked, body).expect("an answer")
    }

    /// Starts a session with these capabilities.
    #[track_caller]
    pub fn open_with(mut self, capabilities: Value) -> Self {
        let answer = self.send("POST /session", json!({ "capabilities": capabilities }).to_string());
        self.session = format!("/session/{}", answer.json()["value"]["sessionId"].as_str().expect("an id"));
        self
    }

    /// Starts a session.
    #[track_caller]
    pub fn open(self) -> Self {
        self.open_with(json!({}))
    }

    /// Sends Find Element with a CSS selector.
    pub fn try_find(&mut self, selector: &str) -> Option<Message> {
        let locator = json!({ "using": "css selector", "value": selector });
        self.try_send(&format!("POST {}/element", self.session), locator.to_string())
    }

    /// The id of the element that a CSS selector finds, or the code of the error.
    #[track_caller]
    pub fn find(&mut self, selector: &str) -> String {
        let answer = self.try_find(selector).expect("an answer").json();
        let found = answer["value"].get("error").or(answer["value"].get(super::stage::ELEMENT));
        found.and_then(Value::as_str).unwrap_or_else(|| panic!("no find's answer: {answer}")).to_owned()
    }

    /// Sends Delete Session.
    #[track_caller]
    pub fn quit(&mut self) {
        assert_eq!(self.send(&format!("DELETE {}", self.session), "").status(), 200);
    }
}
