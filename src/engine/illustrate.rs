//! The pictures that a report needs, and that no link asked for.

use std::sync::Arc;

use locum_strategies::chain;
use locum_strategies::decision::Sees;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::States;

use super::decide::DecidedCase;
use super::fault::Fault;
use super::find::Find;
use super::journal::saved::SavedCase;
use super::page::Extent;
use super::screenshot::SceneScreenshot;
use super::worker::blocking;

/// How much of the page is kept around what lies below the fold. The rest is blanked.
const SURROUNDINGS: f32 = 320.0;
/// A longer page takes seconds to picture.
const LONGEST_PAGE: f32 = 16_000.0;

impl Find<'_> {
    /// Pictures a decision that is about to be signalled. A fault loses only the pictures.
    pub async fn illustrate(&self, decided: &mut DecidedCase) {
        // Whoever turns the links that look at the screen off has slow screenshots, or wants none.
        let looks = chain::links()
            .any(|link| link.sees != Sees::Tree && self.settings.strategies.link(link.name).weight > 0.0);
        let has_failed = decided.saved.screenshots.screen.is_none() && !decided.decision().skipped.is_empty();
        if !looks || has_failed || self.page.is_slow() || !self.participant.can_save(&self.settings) {
            return;
        }
        match self.missing_pictures(decided).await {
            Ok(Some((screen, page))) => {
                (decided.saved.screenshots.screen, decided.saved.page) = (Some(screen), page)
            }
            Ok(None) => {}
            Err(fault) => tracing::debug!("a signal has no picture: {fault}"),
        }
    }

    /// The viewport, and the whole page if that is needed too.
    async fn missing_pictures(
        &self,
        DecidedCase { capture, saved, .. }: &DecidedCase,
    ) -> Result<Option<(Arc<Screenshot>, Option<Screenshot>)>, Fault> {
        let SavedCase { case, decision, screenshots, .. } = saved;
        let scene = &case.scene;
        let drawn = decision.offered().filter(|&node| !scene.nodes[node].is(States::HIDDEN));
        let (in_view, beyond): (Vec<usize>, Vec<usize>) =
            drawn.partition(|&node| scene.viewport.holds(scene.nodes[node].rect.centre()));
        let can_see_beyond = self.page.pictures_whole_pages()
            && self.check.frame.is_none()
            && (0..scene.nodes.len()).all(|node| scene.place(node).bottom() <= LONGEST_PAGE);
        let part = beyond.iter().map(|&node| scene.place(node).grown(SURROUNDINGS)).reduce(Rect::union);
        let part = part.filter(|_| can_see_beyond);
        let needs_viewport =
            screenshots.screen.is_none() && (!in_view.is_empty() || decision.outcome.is_refusal());
        if part.is_none() && !needs_viewport {
            return Ok(None);
        }
        let screen = match screenshots.screen.clone() {
            Some(screen) => Some(screen),
            None => {
                let taken = SceneScreenshot::take(self.page, Extent::Viewport, capture).await?;
                blocking(move || taken.screen()).await?
            }
        };
        let Some(screen) = screen else { return Ok(None) };
        let page = match part {
            Some(part) => {
                let (taken, scale) =
                    (SceneScreenshot::take(self.page, Extent::WholePage, capture).await?, screen.scale());
                blocking(move || taken.page(scale, part)).await?
            }
            None => None,
        };
        // The next page's fields would not be blanked.
        Ok(self.page.shows(&capture.document).await?.then_some((screen, page)))
    }
}
