//! Choosing the edits, one locator at a time.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::key::Key;
use locum_strategies::locator::Locator;

use super::obstacle::Obstacle;
use super::patch::Patch;
use super::search::{Mend, Search, Served};
use super::uses::{Consent, Uses};
use crate::mend::signals::{Place, Signal};
use crate::mend::source::{Certainty, Node, Site, Sources};

/// A line that a person has approved, as `file:line`.
pub(crate) type Approval = String;

/// A locator, or one place where it is written, that is left as it is.
pub(crate) struct Skipped<'a> {
    pub locator: &'a Locator,
    pub place: Option<Place>,
    pub reason: String,
}

/// One locator that a plan replaces, at one place.
#[derive(PartialEq)]
pub(crate) struct Change<'a> {
    pub locator: &'a Locator,
    pub suggestion: Locator,
    pub place: Place,
}

/// The parts of a plan.
#[derive(Default)]
pub(super) struct Parts<'a> {
    pub patches: BTreeMap<String, Patch<'a>>,
    pub changes: Vec<Change<'a>>,
    pub skipped: Vec<Skipped<'a>>,
    pub idle: Vec<Skipped<'a>>,
    pub already_fixed: Vec<&'a Locator>,
    /// The places of the sites that were approved.
    pub approved: BTreeSet<Approval>,
    /// What clients will send in place of each key's locator.
    pub renames: BTreeMap<&'a Key, BTreeSet<Locator>>,
    /// The chains that change with a box, each with what it becomes.
    pub carried: Vec<(Locator, Locator)>,
    /// The replaced locators that are still written somewhere.
    pub staying: BTreeSet<&'a Locator>,
}

pub(super) struct Planner<'a, 'b, 'c> {
    search: Search<'a, 'b, 'c>,
    approvals: &'c [Approval],
    /// The expressions that have been rewritten.
    rewritten: BTreeSet<Node<'a>>,
    parts: Parts<'a>,
}

impl<'a: 'b, 'b, 'c> Planner<'a, 'b, 'c> {
    pub fn new(
        uses: &'c Uses<'a, 'b>,
        sources: &'c Sources<'a>,
        consent: Consent<'a, 'c>,
        approvals: &'c [Approval],
    ) -> Self {
        let search = Search { uses, sources, consent, is_approved: false };
        Self { search, approvals, rewritten: BTreeSet::new(), parts: Parts::default() }
    }

    fn is_approved(&self, site: &Site<'a>) -> bool {
        site.places().iter().any(|place| self.approvals.contains(&place.to_string()))
    }

    fn is_rewritten(&self, site: &Site<'a>) -> bool {
        site.expressions().iter().any(|expression| self.rewritten.contains(expression))
    }

    pub fn add(&mut self, locator: &'a Locator) {
        let (search, sites) = (self.search, self.search.sources.of(locator));
        let is_approved = sites.iter().any(|site| self.is_approved(site));
        if !is_approved && search.is_fixed(locator) {
            return self.parts.already_fixed.push(locator);
        }
        let is_source = |site: &Site<'a>| site.certainty <= Certainty::Unsure && search.is_broken(site);
        if !is_approved && !sites.iter().any(is_source) {
            let targets = search.targets(locator, None);
            let missing =
                targets.map(|all| all.first().map(|first| Obstacle::NotFound(first.suggestion.clone())));
            missing.unwrap_or_else(Some).into_iter().for_each(|obstacle| self.skip(locator, None, &obstacle));
        }
        for site in sites.iter() {
            let is_approved = self.is_approved(site);
            self.parts.approved.extend(site.places().iter().filter(|_| is_approved).map(Place::to_string));
            let is_wanted = is_approved || is_source(site) || site.certainty == Certainty::Idle;
            if !is_wanted || self.is_rewritten(site) {
                continue;
            }
            match (Search { is_approved, ..search }).mend(locator, site) {
                Ok(mend) if mend.served.iter().any(|served| self.is_rewritten(&served.site)) => {
                    self.skip(locator, Some(site), &Obstacle::Overlap);
                }
                Ok(mend) => self.take(mend),
                Err(_) if site.certainty == Certainty::Idle && !is_approved => {
                    self.skip(locator, Some(site), &Obstacle::Idle)
                }
                Err(obstacle) => self.skip(locator, Some(site), &obstacle),
            }
        }
        search.uses.forget_targets();
    }

    fn take(&mut self, Mend { rewrite, served, carried }: Mend<'a>) {
        self.parts.carried.extend(carried);
        self.rewritten.extend(rewrite.expressions());
        for (file, edit) in rewrite.edits {
            self.parts.patches.entry(file.name.clone()).or_insert_with(|| Patch::new(file)).edits.push(edit);
        }
        let first = self.parts.changes.len();
        for Served { signal, wire, suggestion, .. } in served {
            self.parts.renames.entry(&signal.key).or_default().insert(wire);
            let change =
                Change { locator: &signal.key.locator, suggestion, place: rewrite.expression.place() };
            if !self.parts.changes[first..].contains(&change) {
                self.parts.changes.push(change);
            }
        }
    }

    fn skip(&mut self, locator: &'a Locator, site: Option<&Site<'a>>, obstacle: &Obstacle) {
        let Search { uses, .. } = self.search;
        let approving = Search { is_approved: true, ..self.search };
        let approved =
            site.filter(|_| obstacle.is_a_doubt()).and_then(|site| approving.mend(locator, site).ok());
        let place = approved.as_ref().map(|mend| mend.rewrite.expression.place());
        let suggestion = uses.signals(locator).find_map(|signal| signal.suggestion.as_ref());
        let mut reason = obstacle.to_string();
        if let Some(suggestion) = suggestion.filter(|_| obstacle.is_of_place()) {
            reason += &format!("; the suggestion is {suggestion}");
        }
        let signal = approved.as_ref().and_then(|mend| mend.served.first()).map(|served| served.signal);
        let quoted =
            place.as_ref().and_then(|place| Some(shlex::try_quote(&place.to_string()).ok()?.into_owned()));
        if let Some((Signal { id, .. }, at)) = signal.zip(quoted) {
            reason += &format!("; `locum fix --write {id} --at {at}{}` writes it anyway", uses.run.flags());
        }
        let place = place.or_else(|| site.filter(|_| obstacle.is_of_place())?.places().into_iter().next());
        let list = if *obstacle == Obstacle::Idle { &mut self.parts.idle } else { &mut self.parts.skipped };
        let mut own = list.iter().rev().take_while(|other| other.locator == locator);
        if !own.any(|other| other.place == place && other.reason == reason) {
            list.push(Skipped { locator, place, reason });
        }
    }

    pub fn finish(mut self) -> Parts<'a> {
        let (sources, mut skipped) = (self.search.sources, std::mem::take(&mut self.parts.skipped));
        let replaced: BTreeSet<_> = self.parts.renames.keys().map(|key| &key.locator).collect();
        let stays = |locator: &&Locator| {
            sources.of(locator).iter().any(|site| site.may_be_used() && !self.is_rewritten(site))
                || sources.is_in_other_file(locator)
        };
        let staying: BTreeSet<_> = replaced.iter().copied().filter(stays).collect();
        // A template's change may have mended a locator that could not be mended by itself.
        let is_left = |site: &Site<'a>| site.certainty <= Certainty::Unsure && !self.is_rewritten(site);
        let is_open = |locator| !replaced.contains(locator) || sources.of(locator).iter().any(is_left);
        skipped.retain(|skipped| is_open(skipped.locator));
        Parts { staying, skipped, ..self.parts }
    }
}
