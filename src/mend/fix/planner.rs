//! Choosing the edits, one locator at a time.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::locator::Locator;

use super::uses::{Pair, Uses};
use super::{Change, Patch, Skipped};
use crate::mend::signals::Place;
use crate::mend::source::{Rewrite, Site, Sources};

/// The parts of a [`Plan`](super::Plan), while they are gathered.
pub(super) struct Planner<'a, 'b> {
    uses: Uses<'a, 'b>,
    sources: &'b Sources,
    /// The places that have been rewritten. One that builds locators is reached by each of them.
    rewritten: BTreeSet<Place>,
    pub patches: BTreeMap<String, Patch>,
    pub changes: Vec<Change<'a>>,
    pub skipped: Vec<Skipped<'a>>,
    pub already_fixed: Vec<&'a Locator>,
    pub renames: BTreeMap<&'a Locator, BTreeSet<Locator>>,
}

impl<'a: 'b, 'b> Planner<'a, 'b> {
    pub fn new(uses: Uses<'a, 'b>, sources: &'b Sources) -> Self {
        let (rewritten, patches, changes, skipped, already_fixed, renames) = Default::default();
        Self { uses, sources, rewritten, patches, changes, skipped, already_fixed, renames }
    }

    pub fn add(&mut self, locator: &'a Locator) {
        let sites = self.sources.of(locator);
        let suggestion = match self.uses.replacement(locator) {
            _ if self
                .uses
                .suggestions(locator)
                .any(|suggestion| self.sources.is_fixed(locator, suggestion)) =>
            {
                return self.already_fixed.push(locator);
            }
            Ok((_, suggestion)) if sites.is_empty() => {
                return self.skip(
                    locator,
                    None,
                    format!("it was not found in the sources; change it to {suggestion}"),
                );
            }
            Ok((_, suggestion)) => suggestion,
            Err(reason) => return self.skip(locator, None, reason),
        };
        let change = [(locator, suggestion)];
        for site in sites {
            let calls = self.sources.new_arguments(site, locator, suggestion);
            if !calls.is_empty() {
                for (call, rewrite) in calls {
                    self.settle(call, change[0], rewrite.map(|rewrite| (rewrite, change.to_vec())));
                }
            } else if !self.rewritten.contains(&site.place()) {
                let rewrite = self.served(site, change[0]).and_then(|all| Ok((site.rewrite(&all)?, all)));
                self.settle(site, change[0], rewrite);
            }
        }
    }

    /// Every locator that a site gives, with its suggestion. A change of the site changes them all.
    fn served(&self, site: &Site, change: Pair<'a>) -> Result<Vec<Pair<'a>>, String> {
        if let Some(other) = site.wires().iter().find(|&wire| wire != change.0 && self.uses.has(wire)) {
            return Err(format!("it may also be the source of {other}"));
        }
        let all = self.uses.locators().filter(|_| site.is_built());
        let others = all.filter(|&other| other != change.0 && self.sources.builds(site, other));
        let replaced = |other| {
            self.uses
                .replacement(other)
                .map_err(|reason| format!("this place also builds {other}, and {reason}"))
        };
        std::iter::once(Ok(change)).chain(others.map(replaced)).collect()
    }

    fn settle(
        &mut self,
        site: &Site,
        (locator, suggestion): Pair<'a>,
        rewrite: Result<(Rewrite, Vec<Pair<'a>>), String>,
    ) {
        let place = site.place();
        let (rewrite, served) = match rewrite {
            Ok(rewrite) => rewrite,
            Err(reason) => {
                self.renames.entry(locator).or_default().insert(locator.clone());
                return self.skip(locator, Some(place), format!("{reason}; the suggestion is {suggestion}"));
            }
        };
        if self.rewritten.insert(place.clone()) {
            let patch = self.patches.entry(site.file.name.clone()).or_insert_with(|| Patch::new(&site.file));
            patch.edits.extend(rewrite.edits);
        }
        for ((locator, suggestion), wire) in served.into_iter().zip(rewrite.wires) {
            // A locator that was not asked for stays as it is in its other places.
            let stays = !self.uses.is_chosen(locator) && self.sources.of(locator).len() > 1;
            self.renames
                .entry(locator)
                .or_default()
                .extend(stays.then(|| locator.clone()).into_iter().chain([wire]));
            self.changes.push(Change { locator, suggestion, place: place.clone() });
        }
    }

    fn skip(&mut self, locator: &'a Locator, place: Option<Place>, reason: String) {
        self.skipped.push(Skipped { locator, place, reason });
    }
}
