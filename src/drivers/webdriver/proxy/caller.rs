//! The headers in which a test runner's hooks say which test sent a command, and from which lines.
//!
//! Each is written like a URL's query.

use http::HeaderMap;
use url::form_urlencoded;

use crate::engine::journal::stacks::Frame;
use crate::engine::test_name::without_parameters;
use crate::engine::{CallStack, Caller, MOST_FRAMES};

/// Who sent a command.
pub(super) struct Sender {
    pub caller: Option<Caller>,
    pub stack: CallStack,
}

impl Sender {
    /// Reads the headers and removes them, as they are none of the driver's business.
    pub fn take(headers: &mut HeaderMap) -> Self {
        Self {
            caller: headers.remove("locum-caller").and_then(|header| caller(header.as_bytes())),
            stack: headers.remove("locum-stack").map(|header| stack(header.as_bytes())).unwrap_or_default(),
        }
    }
}

fn caller(header: &[u8]) -> Option<Caller> {
    let field =
        |name| form_urlencoded::parse(header).find(|(key, _)| key == name).map(|(_, it)| it.into_owned());
    Some(Caller {
        test: without_parameters(&field("test")?),
        site: field("site"),
        is_teardown: field("teardown").is_some(),
    })
}

fn stack(header: &[u8]) -> CallStack {
    let frames = form_urlencoded::parse(header).filter_map(|(_, place)| Frame::parse(&place));
    CallStack::Sent(frames.take(MOST_FRAMES).collect())
}
