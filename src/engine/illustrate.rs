//! The pictures that a report needs, and that no link asked for.

use std::sync::Arc;

use locum_strategies::chain;
use locum_strategies::decision::Sees;
use locum_strategies::page::geometry::Rect;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::States;
use locum_strategies::settings::Mode;

use super::decide::DecidedCase;
use super::excerpt::boxes;
use super::fault::Fault;
use super::find::Find;
use super::journal::saved::SavedCase;
use super::page::{Capture, Extent};
use super::screenshot::SceneScreenshot;
use super::worker::blocking;

/// How much of the page is kept around what lies below the fold. The rest is blanked.
const SURROUNDINGS: f32 = 320.0;
/// A longer page takes seconds to picture.
const LONGEST_PAGE: f32 = 16_000.0;

impl Find<'_> {
    /// Whoever turns the links that look at the screen off has slow screenshots, or wants none.
    fn takes_pictures(&self) -> bool {
        let is_on = |name| self.settings.strategies.link(name).weight > 0.0;
        !self.page.is_slow() && chain::links().any(|link| link.sees != Sees::Tree && is_on(link.name))
    }

    /// The part of the screen with a list or a large box that is being recorded. No link needs its picture.
    pub fn part_to_show(&self, Capture { scene, nodes, .. }: &Capture) -> Option<Rect> {
        let in_view = boxes(scene, nodes).into_iter().filter_map(|rect| rect.intersection(scene.viewport));
        in_view.reduce(Rect::union).filter(|_| self.mode == Mode::Record && self.takes_pictures())
    }

    /// Pictures a decision that is about to be signalled. A fault loses only the pictures.
    pub async fn illustrate(&self, decided: &mut DecidedCase) {
        let has_failed = decided.saved.screenshots.screen.is_none() && !decided.decision().skipped.is_empty();
        if !self.takes_pictures() || has_failed || !self.participant.can_save(&self.settings) {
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
