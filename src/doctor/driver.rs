//! Whether the driver answers, and can start its browser.

use std::time::Duration;

use http::Method;
use serde_json::Value;

use super::Health;
use crate::drivers::webdriver::proxy::{DriverArgs, Upstream, start_headless};
use crate::drivers::webdriver::wire::Wire;
use crate::engine::Fault;

const STATUS_TIMEOUT: Duration = Duration::from_secs(20);
const BROWSER_TIMEOUT: Duration = Duration::from_secs(90);

pub(crate) async fn examine(choice: &DriverArgs) -> Health {
    let (upstream, driver) = match choice.open().await {
        Ok(opened) => opened,
        Err(error) => return Health::Failed(error.to_string()),
    };
    // A grid's browsers are not ours to start: they may be few, or paid for.
    let Some(driver) = driver else { return status(&upstream).await };
    let program = driver.program.display();
    match browser(&upstream.wire(BROWSER_TIMEOUT)).await {
        Ok(browser) => Health::Fine(format!("{program} starts {browser}")),
        Err(fault) => Health::Failed(format!(
            "{program} cannot start its browser: {}\ninstall the browser, and a driver of the same version",
            match fault {
                Fault::Driver { message, .. } => message.lines().take(2).collect::<Vec<_>>().join(" "),
                other => other.to_string(),
            }
        )),
    }
}

async fn status(upstream: &Upstream) -> Health {
    let answer = match upstream.wire(STATUS_TIMEOUT).send(Method::GET, "status", None).await {
        Ok(answer) => answer,
        Err(fault) => return Health::Failed(format!("{upstream}: {fault}\nstart it, or correct --upstream")),
    };
    match (answer.status, answer.value::<Value>()) {
        (401 | 403, _) => {
            Health::Failed(format!("{upstream} refuses locum; put USER:PASSWORD@ in --upstream"))
        }
        (_, Ok(status)) if status["ready"] == false => {
            Health::Lacking(format!("{upstream} takes no new session now: {}", status["message"]))
        }
        (_, Ok(_)) => Health::Fine(format!("{upstream} is ready")),
        (code, Err(_)) => Health::Failed(format!(
            "{upstream}/status gives HTTP {code} and no WebDriver status; check the port, and any base path such as /wd/hub"
        )),
    }
}

/// Starts and stops a headless browser, and gives its name and version.
async fn browser(wire: &dyn Wire) -> Result<String, Fault> {
    let (id, capabilities) = start_headless(wire).await?;
    wire.send(Method::DELETE, &format!("session/{id}"), None).await?;
    let text = |name| capabilities[name].as_str().unwrap_or_default();
    Ok(format!("{} {}", text("browserName"), text("browserVersion")))
}
