//! Starting a browser for locum's own use.

use serde_json::{Value, json};

use crate::drivers::webdriver::wire::Wire;
use crate::engine::Fault;

/// Starts the driver's browser with no window, and gives the session's id and capabilities.
pub(crate) async fn start_headless(wire: &dyn Wire) -> Result<(String, Value), Fault> {
    let mut flags = vec!["--headless", "--disable-background-networking", "--disable-component-update"];
    flags.extend(is_root().then_some("--no-sandbox"));
    let wanted = json!({
        // A dialog then stays open until it is answered.
        "unhandledPromptBehavior": "ignore",
        "goog:chromeOptions": { "args": flags },
        "ms:edgeOptions": { "args": flags },
        "moz:firefoxOptions": { "args": ["-headless"] },
    });
    let session: Value = wire.post("session", &json!({ "capabilities": { "alwaysMatch": wanted } })).await?;
    Ok((session["sessionId"].as_str().unwrap_or_default().to_owned(), session["capabilities"].clone()))
}

/// Chromium's sandbox refuses to start as root.
fn is_root() -> bool {
    // SAFETY: `geteuid` takes nothing and cannot fail.
    #[cfg(unix)]
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}
