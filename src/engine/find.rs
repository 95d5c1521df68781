//! One find that locum follows, with all that is known of it.

use std::sync::Arc;

use locum_strategies::key::{Key, page_of};
use locum_strategies::locator::Locator;
use locum_strategies::page::scene::Secrets;
use locum_strategies::settings::{Mode, Settings};

use super::event::{Caller, Element, FindRequest};
use super::fault::Fault;
use super::journal::Event;
use super::page::{Capture, Page, QuickCheck};
use super::participant::Participant;
use super::shared::SharedRun;

pub(super) struct Find<'a> {
    pub participant: &'a Arc<Participant>,
    pub shared: &'a Arc<SharedRun>,
    pub test: Option<&'a str>,
    pub caller: Option<&'a Caller>,
    /// Whether a repair may give the test a guess for it.
    pub is_repair: bool,
    /// In a repair, the proposal that a person has accepted for it.
    pub accepted: Option<&'a Locator>,
    pub page: &'a dyn Page,
    pub request: &'a FindRequest,
    pub key: Key,
    /// Whether the key has a hash route that the address lacks.
    pub borrowed: bool,
    /// Whether it missed, though it has matched since the page was opened.
    pub worked_here: bool,
    pub settings: Arc<Settings>,
    pub mode: Mode,
    pub check: QuickCheck,
    pub secrets: Secrets,
}

impl Find<'_> {
    pub fn note(&self, event: Event) -> Result<(), Fault> {
        Ok(self.participant.note(&self.key, self.test, self.caller, event)?)
    }

    pub fn withdraw_reason(&self) {
        if let Some(caller) = self.caller {
            self.participant.reasons.withdraw(&caller.test, &self.key);
        }
    }

    /// The scene, with its secrets taken out before anything else sees it.
    pub async fn capture(&self, request: &FindRequest, matches: &[Element]) -> Result<Capture, Fault> {
        let mut capture = self.page.capture(request, matches, &self.settings.redact.selectors).await?;
        let page = |address| page_of(address, &self.settings.pages);
        let asked_on = self.check.frame.as_deref().unwrap_or(&self.check.address);
        if capture.address.as_deref().is_some_and(|address| page(address) != page(asked_on)) {
            return Err(Fault::Navigated);
        }
        let mut secrets = self.secrets.clone();
        std::mem::take(&mut capture.secrets).iter().for_each(|secret| secrets.add(secret));
        Arc::make_mut(&mut capture.scene).redact(&secrets);
        capture.masked_by = self.secrets.clone();
        Ok(capture)
    }
}
