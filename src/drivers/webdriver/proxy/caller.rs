//! The header in which a test runner's plugin says which test sent a command.

use crate::engine::Caller;
use crate::engine::test_name::without_parameters;

pub(super) const HEADER: &str = "locum-caller";

/// Reads the header's value, which is written like a URL's query.
pub(super) fn parse(header: &[u8]) -> Option<Caller> {
    let field = |name| {
        url::form_urlencoded::parse(header).find(|(key, _)| key == name).map(|(_, it)| it.into_owned())
    };
    Some(Caller {
        test: without_parameters(&field("test")?),
        site: field("site"),
        is_teardown: field("teardown").is_some(),
    })
}
