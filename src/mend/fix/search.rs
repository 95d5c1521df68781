//! Finding one change of one place that serves every locator that comes from it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use locum_strategies::locator::Locator;
use locum_strategies::locator::playwright::{Call, USING, links};
use locum_strategies::suggest::Weakness;

use super::obstacle::Obstacle;
use super::target::Target;
use super::uses::{Consent, Uses, Weak};
use crate::mend::signals::Signal;
use crate::mend::source::{Certainty, KindChange, Rewrite, Site, Sources, successors};

/// A rewrite, with all that it does.
pub(super) struct Mend<'a> {
    pub rewrite: Rewrite<'a>,
    pub served: Vec<Served<'a>>,
    /// The other chains that start from a box which it mends, each with what it becomes.
    pub carried: Vec<(Locator, Locator)>,
}

/// One signal that a rewrite mends.
pub(super) struct Served<'a> {
    pub signal: &'a Signal,
    pub site: Site<'a>,
    /// What the client will send.
    pub wire: Locator,
    /// The same, as it was suggested.
    pub suggestion: Locator,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a, 'b, 'c> {
    pub uses: &'c Uses<'a, 'b>,
    pub sources: &'c Sources<'a>,
    pub consent: Consent<'a, 'c>,
    /// Whether a person has approved the place, which overrules every doubt about it.
    pub is_approved: bool,
}

impl<'a: 'b, 'b> Search<'a, 'b, '_> {
    /// Whether a site is where a broken find came from, and not only one that still works.
    pub fn is_broken(&self, site: &Site<'a>) -> bool {
        site.keys.is_empty() || site.keys.iter().any(|key| self.uses.has_signal(key))
    }

    /// Whether a locator's suggestion, or one of another kind, is in the sources in its place.
    pub fn is_fixed(&self, locator: &Locator) -> bool {
        let of_signal = |signal: &'a Signal| {
            let suggestion = signal.suggestion.as_ref()?;
            let others =
                std::iter::once_with(move || self.uses.target(signal, suggestion).alternatives().to_vec());
            Some(std::iter::once(suggestion.clone()).chain(others.flatten()))
        };
        let replacements = self.uses.signals(locator).filter_map(of_signal).flatten();
        self.sources.is_fixed(locator, |key| self.uses.has_signal(key), replacements)
    }

    /// What each use of a locator is to find. With a site, only the uses that may come from there count.
    pub fn targets(
        &self,
        locator: &Locator,
        site: Option<&Site<'a>>,
    ) -> Result<Vec<Rc<Target<'a>>>, Obstacle> {
        let mut all = Vec::new();
        for (key, signal) in self.uses.of(locator) {
            let is_elsewhere = site.is_some_and(|site| {
                let was_asked = self.uses.run.used.contains_key(key);
                let is_traced = !site.keys.is_empty() && self.sources.has_stack(key);
                !site.keys.contains(key) && (is_traced || (site.is_in_test && !was_asked))
            });
            if is_elsewhere {
                continue;
            }
            match self.uses.target_of(key, signal, self.consent) {
                Ok(target) => all.push(target),
                Err(_) if self.is_approved && signal.is_none() => {}
                Err(obstacle) => return Err(obstacle),
            }
        }
        Ok(all)
    }

    /// The change of a site that mends a locator there. Its suggestion is tried first, and then others of the site's kind.
    pub fn mend(&self, locator: &Locator, site: &Site<'a>) -> Result<Mend<'a>, Obstacle> {
        let targets = self.targets(locator, Some(site))?;
        let first = targets.first().ok_or(Obstacle::Idle)?;
        let attempt = |new: &Locator, change| {
            if let Some(other) = targets.iter().find(|target| !target.is_found_by(new)) {
                return Err(Obstacle::UsesDiffer(new.clone(), other.suggestion.clone()));
            }
            let rewrites = self.sources.rewrites(site, new, change)?;
            let mut tried: Vec<_> =
                rewrites.into_iter().map(|rewrite| self.checked(site, rewrite, new)).collect();
            // One change of a template is better than one of each argument.
            tried.sort_by_key(|mend| Reverse(mend.as_ref().ok().map(Mend::locators)));
            tried.into_iter().next().unwrap_or(Err(Obstacle::ArgumentsDiffer))
        };
        let is_allowed =
            |new: &&Locator| self.consent.weak == Weak::Write || Weakness::of(locator, new).is_none();
        let mend = attempt(first.suggestion, KindChange::InPlace).or_else(|obstacle| {
            let is_weak = |new: &&Locator| Weakness::of(locator, new).is_some();
            let (weak, others): (Vec<_>, Vec<_>) =
                first.alternatives().iter().filter(is_allowed).partition(is_weak);
            let in_place = |new| (new, KindChange::InPlace);
            let ways =
                others.into_iter().map(in_place).chain([(first.suggestion, KindChange::ThroughVariables)]);
            ways.chain(weak.into_iter().map(in_place))
                .find_map(|(new, change)| attempt(new, change).ok())
                .ok_or(obstacle)
        })?;
        match site.certainty {
            _ if self.is_approved => Ok(mend),
            // It may be the last only because an earlier fix has changed the true source.
            Certainty::Sure
                if site.is_last_left && mend.served.iter().any(|it| self.sources.is_written(&it.wire)) =>
            {
                Err(Obstacle::Unsure)
            }
            Certainty::Sure => Ok(mend),
            Certainty::Idle => Err(Obstacle::Idle),
            Certainty::Unsure | Certainty::Unlikely => Err(Obstacle::Unsure),
        }
    }

    /// Chains share their boxes, so the others that go through a box are mended along with it.
    fn with_siblings(&self, mut rewrite: Rewrite<'a>) -> Rewrite<'a> {
        for site in self.sources.touched(&rewrite, &self.uses.known) {
            let targets = self.targets(&site.locator, Some(&site)).unwrap_or_default();
            let serves = |rewrite: &Rewrite<'a>| {
                rewrite
                    .applied(&site)
                    .is_some_and(|wire| targets.iter().all(|target| target.is_found_by(&wire)))
            };
            let Some(target) = targets.first().filter(|_| !serves(&rewrite)) else { continue };
            let news = [target.suggestion].into_iter().chain(target.alternatives());
            let own = news
                .flat_map(|new| self.sources.rewrites(&site, new, KindChange::InPlace).unwrap_or_default());
            let merged = own.filter_map(|own| rewrite.clone().merged(&own)).find(serves);
            rewrite = merged.unwrap_or(rewrite);
        }
        rewrite
    }

    /// A rewrite, if each locator that it changes then finds its element.
    fn checked(&self, own: &Site<'a>, rewrite: Rewrite<'a>, new: &Locator) -> Result<Mend<'a>, Obstacle> {
        let (rewrite, mut served) =
            (if rewrite.is_of_chain() { self.with_siblings(rewrite) } else { rewrite }, Vec::new());
        let mut carried = Vec::new();
        for site in [own.clone()].into_iter().chain(self.sources.touched(&rewrite, &self.uses.known)) {
            let locator = &site.locator;
            let of_sibling = |obstacle| {
                if *locator == own.locator {
                    obstacle
                } else {
                    Obstacle::Sibling(locator.clone(), Box::new(obstacle))
                }
            };
            let wire = rewrite.applied(&site).ok_or(Obstacle::ArgumentsDiffer)?;
            if wire == *locator {
                continue;
            }
            let targets = match self.targets(locator, Some(&site)) {
                Err(Obstacle::NotHealed(..) | Obstacle::NotReached(_))
                    if shares_mended_box((own, new), (&site, &wire)) =>
                {
                    carried.push((locator.clone(), wire));
                    continue;
                }
                targets => targets.map_err(of_sibling)?,
            };
            for target in targets {
                let suggested =
                    [target.suggestion, new].into_iter().find(|one| successors(one).contains(&wire));
                if !suggested.into_iter().chain([&wire]).any(|one| target.is_found_by(one)) {
                    return Err(Obstacle::ArgumentsDiffer);
                }
                let (signal, suggestion) = (target.signal, suggested.unwrap_or(&wire).clone());
                served.push(Served { signal, site: site.clone(), wire: wire.clone(), suggestion });
            }
        }
        match self.sources.other_use(own, &rewrite, &self.uses.known).filter(|_| !self.is_approved) {
            Some(place) => Err(Obstacle::OtherUse(place)),
            None if served.is_empty() => Err(Obstacle::ArgumentsDiffer),
            None => Ok(Mend { rewrite, served, carried }),
        }
    }
}

/// Whether all that changes in another chain is a start that it shares with this one, and its own search is as it was.
///
/// That is a find under a parent which has been mended, and needs no heal of its own.
fn shares_mended_box(own: (&Site<'_>, &Locator), other: (&Site<'_>, &Locator)) -> bool {
    let [old, new, other_old, other_new] =
        [&own.0.locator, own.1, &other.0.locator, other.1].map(|it| links(&it.value));
    let kept = other_old.iter().rev().zip(other_new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (start, rest) = other_old.split_at(other_old.len() - kept);
    own.0.locator.using == USING
        && own.0.locator != other.0.locator
        && old.starts_with(start)
        && new.starts_with(&other_new[..other_new.len() - kept])
        && rest.iter().any(|link| !Call::read(link).narrows())
}

impl Mend<'_> {
    fn locators(&self) -> usize {
        self.served.iter().map(|served| &served.signal.key.locator).collect::<BTreeSet<_>>().len()
    }
}
