//! HTTP messages as they are on the wire, which no library has tidied.

use std::io::BufRead;

use serde_json::Value;

/// A request or a response.
#[derive(Clone, Debug)]
pub struct Message {
    /// The first line, then the headers.
    pub head: Vec<String>,
    /// As long as `Content-Length` says.
    pub body: Vec<u8>,
}

impl Message {
    /// Reads one, unless the stream ends first.
    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let head: Vec<_> = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let mut message = Self { head, body: Vec::new() };
        message.body.resize(message.header("content-length").map_or(Some(0), |text| text.parse().ok())?, 0);
        stream.read_exact(&mut message.body).ok()?;
        (!message.head.is_empty()).then_some(message)
    }

    /// A request's method and target, such as `GET /status`.
    pub fn asked(&self) -> &str {
        self.head[0].trim_end_matches(" HTTP/1.1")
    }

    /// A response's status.
    pub fn status(&self) -> u16 {
        self.head[0].split(' ').nth(1).and_then(|code| code.parse().ok()).expect("a status line")
    }

    /// The first header of this name.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.iter().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The body, as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}
