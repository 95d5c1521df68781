//! The screen, from thirtyfour.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use http::Method;
use locum_strategies::page::geometry::Rect;
use serde_json::Value;
use thirtyfour::common::command::FormatRequestData;
use thirtyfour::extensions::query::{ElementPollerNoWait, ElementPollerWithTimeout, IntoElementPoller};
use thirtyfour::session::handle::SessionHandle;
use thirtyfour::{RequestData, SessionId, TypingData, WebDriver, WebElement};

use super::ScreenError;
use super::finder::{Finder, FoundMatch, Pick};
use super::search::{ScreenSearch, Side, Target};
use crate::Config;
use crate::drivers::webdriver::wire::{Answer, Wire};
use crate::engine::Fault;

/// Adds [`on_screen`](Self::on_screen) to a driver, wrapped or not, and to its elements.
pub trait ScreenQueryable {
    /// Starts a search for a text, a picture or a control. On an element, it keeps within the element's box.
    fn on_screen(&self, target: impl Into<Target>) -> ScreenQuery;
}

impl ScreenQueryable for WebDriver {
    fn on_screen(&self, target: impl Into<Target>) -> ScreenQuery {
        ScreenQuery::new(self.handle(), ScreenSearch::new(target.into()))
    }
}

impl ScreenQueryable for WebElement {
    fn on_screen(&self, target: impl Into<Target>) -> ScreenQuery {
        let within = Some(self.element_id().to_string());
        ScreenQuery::new(self.handle(), ScreenSearch { within, ..ScreenSearch::new(target.into()) })
    }
}

/// A search of what the current frame shows. Like `query()`, it polls with the driver's poller.
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct ScreenQuery {
    session: Arc<SessionHandle>,
    search: ScreenSearch,
    nth: Option<usize>,
    config: Option<Config>,
    poller: Arc<dyn IntoElementPoller + Send + Sync>,
}

impl ScreenQuery {
    fn new(session: &Arc<SessionHandle>, search: ScreenSearch) -> Self {
        Self {
            session: Arc::clone(session),
            search,
            nth: None,
            config: None,
            poller: Arc::clone(&session.config().poller),
        }
    }

    /// Keeps to a box, measured in CSS pixels from the corner of the current frame's viewport.
    pub fn region(mut self, x: f32, y: f32, width: f32, height: f32) -> Self {
        self.search.region = Some(Rect::new(x, y, width, height));
        self
    }

    /// Keeps matches within 50 pixels of a landmark. A landmark must itself match exactly once.
    pub fn near(self, landmark: impl Into<Target>) -> Self {
        self.beside(Side::Near, landmark.into())
    }

    /// Keeps matches in a landmark's row, to its left.
    pub fn left_of(self, landmark: impl Into<Target>) -> Self {
        self.beside(Side::LeftOf, landmark.into())
    }

    /// Keeps matches in a landmark's row, to its right.
    pub fn right_of(self, landmark: impl Into<Target>) -> Self {
        self.beside(Side::RightOf, landmark.into())
    }

    /// Keeps matches in a landmark's column, above it.
    pub fn above(self, landmark: impl Into<Target>) -> Self {
        self.beside(Side::Above, landmark.into())
    }

    /// Keeps matches in a landmark's column, below it.
    pub fn below(self, landmark: impl Into<Target>) -> Self {
        self.beside(Side::Below, landmark.into())
    }

    fn beside(mut self, side: Side, landmark: Target) -> Self {
        self.search.landmarks.push((side, landmark));
        self
    }

    /// Keeps one match, counting from 0 in reading order.
    pub fn nth(self, index: usize) -> Self {
        Self { nth: Some(index), ..self }
    }

    /// Lets each text be a part of a longer phrase. Without this, `Save` does not match `Don't save`.
    pub fn partial(mut self) -> Self {
        self.search.partial = true;
        self
    }

    /// Says at what pixel ratio the pictures were taken, so that only one size is tried.
    pub fn image_ratio(mut self, ratio: f32) -> Self {
        self.search.image_ratio = Some(ratio);
        self
    }

    /// Has the mouse travel to a click on a curved path. The same seed gives the same path.
    pub fn curve(mut self, seed: u64) -> Self {
        self.search.curve = Some(seed);
        self
    }

    /// Takes the languages to read, the detector and locum's folder, from `config` in place of `locum.toml`.
    pub fn config(self, config: Config) -> Self {
        Self { config: Some(config), ..self }
    }

    /// Looks every `interval`, for up to `timeout`.
    pub fn wait(self, timeout: Duration, interval: Duration) -> Self {
        Self { poller: Arc::new(ElementPollerWithTimeout::new(timeout, interval)), ..self }
    }

    /// Looks only once.
    pub fn nowait(self) -> Self {
        Self { poller: Arc::new(ElementPollerNoWait), ..self }
    }

    /// Waits for a match. Two are an error, unless [`nth`](Self::nth) chooses.
    pub async fn single(&self) -> Result<ScreenMatch, ScreenError> {
        self.poll(|| self.look_for_one()).await
    }

    /// Waits for at least one match, and gives them all in reading order. If none comes, the list is empty.
    pub async fn all(&self) -> Result<Vec<ScreenMatch>, ScreenError> {
        match self.poll(|| self.look(Pick::All)).await {
            Err(ScreenError::NotFound { .. }) => Ok(Vec::new()),
            found => found,
        }
    }

    /// Waits for at least one match, and says whether it came.
    pub async fn exists(&self) -> Result<bool, ScreenError> {
        Ok(!self.all().await?.is_empty())
    }

    /// Waits until nothing matches.
    pub async fn wait_until_absent(&self) -> Result<(), ScreenError> {
        self.poll(|| async {
            match self.look(Pick::All).await {
                Ok(_) => Err(ScreenError::StillThere(self.search.to_string())),
                Err(ScreenError::NotFound { .. }) => Ok(()),
                Err(other) => Err(other),
            }
        })
        .await
    }

    /// Waits for a [single](Self::single) match that stands still, and clicks its middle.
    pub async fn click(&self) -> Result<(), ScreenError> {
        self.poll(|| async { self.look_for_one().await?.click().await }).await
    }

    /// [Clicks](Self::click) a match, and types after what it holds.
    pub async fn send_keys(&self, keys: impl Into<TypingData>) -> Result<(), ScreenError> {
        let keys = keys.into().to_string();
        self.poll(|| async { self.look_for_one().await?.send_keys(&keys).await }).await
    }

    async fn look_for_one(&self) -> Result<ScreenMatch, ScreenError> {
        Ok(self.look(Pick::Single).await?.swap_remove(0))
    }

    async fn look(&self, pick: Pick) -> Result<Vec<ScreenMatch>, ScreenError> {
        let config = self
            .config
            .clone()
            .map_or_else(Config::load, Ok)
            .map_err(|error| ScreenError::Invalid(error.to_string()))?;
        let finder =
            Finder::new(config, &serde_json::to_value(self.session.capabilities()).unwrap_or_default());
        let search = Arc::new(self.search.clone());
        let found = finder.find(&*self.session, &search, self.nth.map_or(pick, Pick::Nth)).await?;
        let matched = |found_match| ScreenMatch {
            session: Arc::clone(&self.session),
            finder: finder.clone(),
            found_match,
        };
        Ok(found.into_iter().map(matched).collect())
    }

    /// Repeats `attempt` while it fails in a way that time may mend.
    async fn poll<T, Attempt>(&self, attempt: impl Fn() -> Attempt) -> Result<T, ScreenError>
    where
        Attempt: Future<Output = Result<T, ScreenError>>,
    {
        use ScreenError::{NotFound, Stale, StillThere};
        let mut poller = self.poller.start();
        loop {
            match attempt().await {
                Err(NotFound { .. } | Stale(_) | StillThere(_)) if poller.tick().await => {}
                outcome => return outcome,
            }
        }
    }
}

/// A place on the screen that matched.
#[derive(Clone, Debug)]
pub struct ScreenMatch {
    session: Arc<SessionHandle>,
    finder: Finder,
    found_match: FoundMatch,
}

impl ScreenMatch {
    /// The words as they were read. A picture or a control has none.
    pub fn text(&self) -> &str {
        &self.found_match.occurrence.text
    }

    /// Where it was found, measured as an element's rect is: from the corner of the page.
    pub fn rect(&self) -> Rect {
        self.found_match.occurrence.rect
    }

    /// Whether it still shows in the same place on the page.
    pub async fn is_displayed(&self) -> Result<bool, ScreenError> {
        self.finder.is_displayed(&*self.session, &self.found_match).await
    }

    /// Clicks its middle, if it still shows in the same place on the page.
    pub async fn click(&self) -> Result<(), ScreenError> {
        self.finder.click(&*self.session, &self.found_match).await
    }

    /// [Clicks](Self::click) it, and types after what it holds.
    pub async fn send_keys(&self, keys: impl Into<TypingData>) -> Result<(), ScreenError> {
        self.finder.send_keys(&*self.session, &self.found_match, &keys.into().to_string()).await
    }
}

#[derive(Debug)]
struct Request<'a>(Method, &'a str, Option<&'a Value>);

impl FormatRequestData for Request<'_> {
    fn format_request(&self, session: &SessionId) -> RequestData {
        let Self(method, path, body) = self;
        RequestData {
            body: body.cloned(),
            ..RequestData::new(method.clone(), format!("session/{session}/{path}"))
        }
    }
}

#[async_trait]
impl Wire for SessionHandle {
    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        use thirtyfour::error::WebDriverErrorInner as Inner;
        let error = match self.cmd(Request(method, path, body)).await {
            Ok(answer) => return Ok(Answer { status: answer.status, body: answer.body.to_string().into() }),
            Err(error) => error,
        };
        match error.into_inner() {
            Inner::InvalidSessionId(refusal)
            | Inner::MoveTargetOutOfBounds(refusal)
            | Inner::NoSuchElement(refusal)
            | Inner::NoSuchFrame(refusal)
            | Inner::NoSuchWindow(refusal)
            | Inner::StaleElementReference(refusal)
            | Inner::UnexpectedAlertOpen(refusal) => {
                Err(Fault::of_driver(&refusal.value.error.unwrap_or(refusal.error), &refusal.value.message))
            }
            other => Err(Fault::of_driver("unknown error", &other.to_string())),
        }
    }
}
