//! The whole page at one moment, between two steps of a test.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use locum_strategies::PreparedScene;
use locum_strategies::key::page_of;
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::{Scene, Typed};
use locum_strategies::settings::{Mode, Settings};
use locum_strategies::trace::Shown;

use super::event::FindRequest;
use super::fault::Fault;
use super::page::{Capture, Page};
use super::participant::Participant;
use super::traffic::Traffic;

const POLL: Duration = Duration::from_millis(50);

pub(super) struct Look {
    /// The window's page, without ids.
    pub page: String,
    scene: Arc<Scene>,
    settings: Arc<Settings>,
    shown: OnceLock<Shown>,
}

impl Look {
    /// There is none on a page that locum is to leave alone. `recent` serves if the page is still as it shows.
    pub async fn take(
        participant: &Participant,
        page: &dyn Page,
        typed: &Typed,
        recent: Option<&Capture>,
    ) -> Result<Option<Arc<Self>>, Fault> {
        let config = &participant.config;
        let request = FindRequest::new(Locator::css("*"), false, None, &config.settings().attributes);
        let check = page.check(&request, &[], None).await?;
        let name = page_of(&check.address, &config.settings().pages);
        let settings = config.settings_for(&name, &request.locator);
        if settings.ignores_page(&name) || settings.mode == Mode::Off {
            return Ok(None);
        }
        let mut secrets = participant.shared.secrets(&settings).with_typed(typed.iter());
        let is_current =
            |it: &&Capture| check.revision.as_ref() == Some(&it.revision) && it.masked_by == secrets;
        let scene = match recent.filter(is_current) {
            Some(recent) => Arc::clone(&recent.scene),
            None => {
                let mut capture = page.capture(&request, &[], &settings.redact.selectors).await?;
                capture.secrets.iter().for_each(|secret| secrets.add(secret));
                Arc::make_mut(&mut capture.scene).redact(&secrets);
                capture.scene
            }
        };
        Ok(Some(Arc::new(Self { page: secrets.scrub(&name), scene, settings, shown: OnceLock::new() })))
    }

    /// The first call takes some milliseconds.
    pub fn shown(&self) -> &Shown {
        self.shown.get_or_init(|| Shown::of(&PreparedScene::new(&self.scene, &self.settings)))
    }
}

/// Waits until the page has the answers to its requests, for at most this long.
pub(super) async fn wait_for_answers(traffic: &Traffic, longest: Duration) {
    let started = Instant::now();
    while traffic.is_busy() && started.elapsed() < longest {
        tokio::time::sleep(POLL).await;
    }
}
