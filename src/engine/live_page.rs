//! The chain's view of the live page. What it was told is kept, so that it can be replayed.

use std::sync::Arc;
use std::time::Instant;

use locum_strategies::page::picture::Screenshot;
use locum_strategies::page_reader::{PageReader, SavedPage};
use tokio::sync::{mpsc, oneshot};

use super::page::Scripts;
use super::screenshot::SceneScreenshot;

/// What the chain needs from the driver, with where to send it.
pub(super) enum Need {
    Screenshot(oneshot::Sender<SceneScreenshot>),
    Scripts(oneshot::Sender<Scripts>),
}

/// Runs off the async runtime, and asks it for each thing once, when it is first needed.
pub(super) struct LivePage {
    needs: mpsc::UnboundedSender<Need>,
    has_asked_for_screenshot: bool,
    scripts: Option<Scripts>,
    /// When the time budget runs out, if it can.
    deadline: Option<Instant>,
    turns: usize,
    pub seen: SavedPage,
}

impl LivePage {
    /// `scripts` are those of the page, where they are known already.
    pub fn new(
        needs: mpsc::UnboundedSender<Need>,
        scripts: Option<Scripts>,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            needs,
            has_asked_for_screenshot: false,
            scripts,
            deadline,
            turns: 0,
            seen: SavedPage::default(),
        }
    }

    fn ask<T>(&self, need: fn(oneshot::Sender<T>) -> Need) -> Option<T> {
        let (give, given) = oneshot::channel();
        self.needs.send(need(give)).ok()?;
        given.blocking_recv().ok()
    }
}

impl PageReader for LivePage {
    fn screen(&mut self) -> Option<Arc<Screenshot>> {
        if !std::mem::replace(&mut self.has_asked_for_screenshot, true) {
            self.seen.screen = self.ask(Need::Screenshot).and_then(|taken| taken.screen());
        }
        self.seen.screen.clone()
    }

    fn has_time(&mut self) -> bool {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.seen.turns.get_or_insert(self.turns);
        }
        self.turns += 1;
        self.seen.turns.is_none()
    }

    fn scripts_hold(&mut self, value: &str) -> Option<bool> {
        if let Some(known) = self.seen.scripts_hold(value) {
            return Some(known);
        }
        if self.scripts.is_none() {
            self.scripts = Some(self.ask(Need::Scripts).unwrap_or_default());
        }
        let is_held = self.scripts.as_ref()?.hold(value)?;
        self.seen.scripts.insert(value.to_owned(), is_held);
        Some(is_held)
    }
}
