//! A miss for which a person has named the element, by a locator of their own or by accepting a proposal.

use std::sync::Arc;

use locum_strategies::baseline::Baseline;
use locum_strategies::case::Case;
use locum_strategies::decision::Decision;
use locum_strategies::settings::Settings;

use super::decide::with_advice;
use super::event::{Element, FindRequest};
use super::fault::Fault;
use super::find::Find;
use super::journal::Finding;
use super::journal::saved::SavedCase;
use super::state::SessionState;
use super::worker::blocking;

impl Find<'_> {
    /// What the person's locator finds, once that is signalled. There is nothing if they gave none, or it misses too.
    pub async fn named(
        &self,
        state: &mut SessionState,
        baseline: &Baseline,
    ) -> Result<Option<(Finding, Vec<Element>)>, Fault> {
        let Some(locator) = baseline.replacement.as_ref().or(self.accepted).filter(|_| !self.worked_here)
        else {
            return Ok(None);
        };
        let request = FindRequest { locator: locator.clone(), ..self.request.clone() };
        let elements = match self.page.find(&request).await {
            Err(fault @ Fault::Driver { is_transient: false, .. }) => {
                self.participant.warn(format!(
                    "{locator}, which is to replace {}, cannot be used: {fault}",
                    self.key.locator
                ));
                return Ok(None);
            }
            found => found?,
        };
        if elements.is_empty() {
            return Ok(None);
        }
        let passwords = self.page.check(&request, &elements, None).await?.passwords;
        state.scopes.found(&elements, Vec::new(), &passwords);
        let capture = self.capture(&request, &elements).await?;
        let (key, settings, mut baseline) =
            (self.key.clone(), Settings::clone(&self.settings), baseline.clone());
        baseline.redact(&self.secrets);
        let case = Case {
            plural: request.plural,
            ..Case::new(key.locator.clone(), baseline, Arc::clone(&capture.scene))
        };
        let (decision, screenshots) = (Decision::named(capture.nodes.clone(), locator), Default::default());
        let saved = SavedCase { key, case, settings, screenshots, page: None, decision };
        let mut decided = blocking(move || with_advice(capture, saved)).await?;
        self.illustrate(&mut decided).await;
        Ok(Some((self.signal(state, decided, Some(locator.clone())).await?, elements)))
    }
}
