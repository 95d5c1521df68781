//! Which browser the tests use, and how it is started.

use std::process::Command;

use serde_json::json;
use thirtyfour::Capabilities;

use super::Server;

const CHROMIUM_FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,943",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// A browser that the tests can run in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browser {
    /// Chromium or Chrome, through chromedriver.
    Chromium,
    /// Firefox, through geckodriver.
    Firefox,
}

impl Browser {
    /// The one that `LOCUM_TEST_BROWSER` names.
    pub fn chosen() -> Self {
        match std::env::var("LOCUM_TEST_BROWSER").as_deref() {
            Err(_) | Ok("chromium") => Self::Chromium,
            Ok("firefox") => Self::Firefox,
            Ok(other) => panic!("LOCUM_TEST_BROWSER is {other:?}; it must be chromium or firefox"),
        }
    }

    /// Starts its driver, from the `PATH`.
    pub fn start_driver(self) -> Server {
        Server::start(|port| {
            let (program, option) = match self {
                Self::Chromium => ("chromedriver", "--silent"),
                Self::Firefox => ("geckodriver", "--websocket-port=0"),
            };
            let mut command = Command::new(program);
            command.arg(format!("--port={port}")).arg(option);
            command
        })
    }

    /// Capabilities for it, headless and at this device pixel ratio.
    pub fn capabilities(self, pixel_ratio: f32) -> Capabilities {
        let wanted = match self {
            Self::Chromium => {
                let mut flags: Vec<_> = CHROMIUM_FLAGS.map(str::to_owned).into();
                flags.push(format!("--force-device-scale-factor={pixel_ratio}"));
                flags.extend(is_root().then(|| "--no-sandbox".to_owned()));
                json!({"browserName": "chrome", "goog:chromeOptions": {"args": flags}})
            }
            Self::Firefox => json!({"browserName": "firefox", "moz:firefoxOptions": {
                "args": ["-headless", "-width", "1280", "-height", "886"],
                "prefs": {"layout.css.devPixelsPerPx": pixel_ratio.to_string()},
            }}),
        };
        serde_json::from_value(wanted).expect("an object")
    }
}

/// Capabilities for the [chosen](Browser::chosen) browser, at this device pixel ratio.
pub fn capabilities(pixel_ratio: f32) -> Capabilities {
    Browser::chosen().capabilities(pixel_ratio)
}

/// Chromium's sandbox refuses to start as root.
fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}
