//! From the views that a decision chose to the driver's elements.
//!
//! Seconds may have passed since the page source was taken, so each element is checked again.

use locum_strategies::locator::Locator;
use locum_strategies::locator::native::{scrolling_like, scrolls};
use locum_strategies::page::native::Layout;

use super::{Device, locate};
use crate::drivers::webdriver::references;
use crate::drivers::webdriver::wire::Wire;
use crate::engine::{ChosenNodes, Element, Fault, FindRequest, IfChanged, Resolution};

/// Suggestions already fit the page source, so a second is seldom needed.
const MOST_TRIED: usize = 3;

pub(super) struct Resolver<'a> {
    pub device: &'a Device,
    pub wire: &'a dyn Wire,
    pub request: &'a FindRequest,
    pub layout: &'a Layout,
    /// The view that the search was under.
    pub root: usize,
}

impl Resolver<'_> {
    pub async fn resolve(&self, chosen: &ChosenNodes<'_>) -> Result<Resolution, Fault> {
        let (root, old) = (self.request.root.as_ref(), &self.request.locator);
        if chosen.pin.is_some() && !scrolls(old) && !self.find(root, old).await?.is_empty() {
            return Ok(Resolution::Arrived);
        }
        let views: Vec<usize> = chosen.nodes.to_vec();
        let (by_place, by_name): (Vec<&Locator>, Vec<&Locator>) = chosen
            .suggestions
            .iter()
            .map(|suggestion| &suggestion.locator)
            .partition(|locator| locator.using == "xpath" && locator.value.starts_with('('));
        let scrolling = by_name.into_iter().filter_map(|plain| Some((plain, scrolling_like(old, plain)?)));
        for (suggestion, scrolling) in scrolling.take(MOST_TRIED).collect::<Vec<_>>() {
            let elements = self.find_if_valid(root, suggestion).await?;
            if self.are(&elements, &views).await? {
                return Ok(Resolution::Found { elements, suggestion: Some(scrolling), pinned: None });
            }
            if chosen.if_changed == IfChanged::GiveUp {
                return Ok(Resolution::Changed);
            }
        }
        let elements = self.find_by_place(&views).await?;
        // Another row's button can slide into the very same box, and only the source would show it.
        if !self.are(&elements, &views).await? || !self.is_unchanged(&views).await? {
            return Ok(Resolution::Changed);
        }
        let mut suggestion = by_place.first().copied();
        if let Some(path) = suggestion.filter(|_| self.root > 0) {
            let found = self.find_if_valid(root, path).await?;
            suggestion = self.are(&found, &views).await?.then_some(path);
        }
        Ok(Resolution::Found {
            elements,
            suggestion: suggestion.and_then(|path| scrolling_like(old, path)),
            pinned: None,
        })
    }

    async fn find(&self, root: Option<&Element>, locator: &Locator) -> Result<Vec<Element>, Fault> {
        references::find(self.wire, root, locator, true).await
    }

    /// A driver may not know every strategy, and then the next suggestion is tried.
    async fn find_if_valid(&self, root: Option<&Element>, locator: &Locator) -> Result<Vec<Element>, Fault> {
        match self.find(root, locator).await {
            Err(fault) if fault.is("invalid selector") => Ok(Vec::new()),
            found => found,
        }
    }

    async fn find_by_place(&self, views: &[usize]) -> Result<Vec<Element>, Fault> {
        let Some(&first) = views.first() else { return Ok(Vec::new()) };
        let (class, earlier) = self.layout.place(first);
        if views.len() == 1 {
            return self.find(None, &Locator::xpath(format!("(//{class})[{}]", earlier + 1))).await;
        }
        let all = self.find(None, &Locator::xpath(format!("//{class}"))).await?;
        Ok(views.iter().filter_map(|&view| all.get(self.layout.place(view).1).cloned()).collect())
    }

    /// Whether these elements stand where those views stood, and say what they said.
    async fn are(&self, elements: &[Element], views: &[usize]) -> Result<bool, Fault> {
        if elements.len() != views.len() || views.is_empty() {
            return Ok(false);
        }
        // The ends of a list stand for all of it.
        for index in std::iter::once(0).chain((views.len() > 1).then(|| views.len() - 1)) {
            if !self.layout.is_at(views[index], locate::rect(self.wire, &elements[index]).await?) {
                return Ok(false);
            }
        }
        match self.layout.caption(views[0]) {
            Some((name, words)) => Ok(locate::attribute(self.wire, &elements[0], name).await? == words),
            None => Ok(true),
        }
    }

    async fn is_unchanged(&self, views: &[usize]) -> Result<bool, Fault> {
        Ok(self.layout.still_has(&self.device.layout(self.wire).await?, views))
    }
}
