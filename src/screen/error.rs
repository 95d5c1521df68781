//! Why a search of the screen, or a click, came to nothing.

use std::path::PathBuf;

use locum_strategies::page::geometry::Rect;
use locum_strategies::vision::ReadError;
use thirtyfour::error::WebDriverError;

use crate::drivers::webdriver::screenshot::ScreenshotError;
use crate::drivers::webdriver::wire::Answer;
use crate::engine::Fault;

/// A message lists no more matches than this.
const MOST_LISTED: usize = 10;

/// Why a search of the screen, or a click, came to nothing.
///
/// It converts into a [`WebDriverError`], so `?` works in a test that returns one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScreenError {
    /// Nothing on the screen matches.
    #[error("{wanted} is not on the screen{}", nearest.as_ref().map(|text| format!("; the nearest text is {text:?}")).unwrap_or_default())]
    #[non_exhaustive]
    NotFound {
        /// What was asked for.
        wanted: String,
        /// The phrase that is most like it, where a text was asked for.
        nearest: Option<String>,
    },
    /// Several places match, and one was asked for.
    #[error("{wanted} is on the screen {} times: {}; narrow the search{}", places.len(), list(places),
        screenshot.as_ref().map(|path| format!(". They are marked in {}", path.display())).unwrap_or_default())]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        wanted: String,
        /// The matches, in reading order.
        places: Vec<Rect>,
        /// A screenshot that marks them, unless it could not be written.
        screenshot: Option<PathBuf>,
    },
    /// What should have gone is still there.
    #[error("{0} is still on the screen")]
    StillThere(String),
    /// A match has moved, changed or been covered since it was found.
    #[error("{0} is no longer where it was found; find it again")]
    Stale(String),
    /// The search itself makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The screen could not be read, or its pixels could not be placed on the page.
    #[error("the screen cannot be read: {0}")]
    Unreadable(String),
    /// The driver refused a command.
    #[error("{message}")]
    #[non_exhaustive]
    Driver {
        /// WebDriver's error code, such as `no such window`.
        code: String,
        /// What the driver said.
        message: String,
    },
}

fn list(places: &[Rect]) -> String {
    let at = |place: &Rect| format!("at ({:.0}, {:.0})", place.centre().0, place.centre().1);
    let more = (places.len() > MOST_LISTED).then(|| "and more".to_owned());
    places.iter().take(MOST_LISTED).map(at).chain(more).collect::<Vec<_>>().join(", ")
}

impl ScreenError {
    /// The error as a driver would report it.
    pub(super) fn answer(&self) -> Answer {
        let code = match self {
            Self::NotFound { .. } => "no such element",
            // Clients take "no such element" for absence, and would pass a check for it.
            Self::Ambiguous { .. } | Self::Invalid(_) => "invalid selector",
            Self::StillThere(_) => "timeout",
            Self::Stale(_) => "stale element reference",
            Self::Unreadable(_) => "unable to capture screen",
            Self::Driver { code, .. } => code,
        };
        let status = match code {
            "stale element reference" | "invalid session id" | "unknown command" => 404,
            _ if code.starts_with("no such ") => 404,
            "element click intercepted" => 400,
            _ if code.starts_with("invalid ") => 400,
            _ => 500,
        };
        Answer::failure(status, code, &self.to_string())
    }
}

impl From<Fault> for ScreenError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Driver { code, message, .. } => Self::Driver { code, message },
            other => Self::Driver { code: "unknown error".into(), message: other.to_string() },
        }
    }
}

impl From<ScreenshotError> for ScreenError {
    fn from(error: ScreenshotError) -> Self {
        match error {
            ScreenshotError::Driver(fault) => fault.into(),
            other => Self::Unreadable(other.to_string()),
        }
    }
}

impl From<ReadError> for ScreenError {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<ScreenError> for WebDriverError {
    fn from(error: ScreenError) -> Self {
        let Answer { status, body } = error.answer();
        Self::parse(status, String::from_utf8_lossy(&body).into_owned())
    }
}
