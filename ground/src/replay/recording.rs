//! The baselines that a `record` run of the old release leaves.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use locum_strategies::PreparedScene;
use locum_strategies::baseline::{Baseline, Use};
use locum_strategies::key::Key;
use locum_strategies::locator::is_key_alone;
use locum_strategies::page::picture::Screenshot;
use locum_strategies::page::scene::States;
use locum_strategies::page::view::View;
use locum_strategies::record::{self, Found, Recorded};
use locum_strategies::settings::Settings;

use super::Miss;
use super::browser::{Browser, Sight};
use crate::pack::Pack;
use crate::suite::{Action, Find, Question, Suite};

pub(super) struct Recording {
    pub baselines: BTreeMap<Key, Baseline>,
    /// The views of each page, by name.
    pub views: BTreeMap<String, BTreeMap<String, Arc<View>>>,
}

/// What the run did with one key.
#[derive(Default)]
struct Uses {
    examined: Vec<(String, String, bool, bool)>,
    matched_in: BTreeSet<String>,
    is_single: bool,
    uses: BTreeSet<Use>,
    is_optional: bool,
}

/// A match that the engine would record.
struct Hit {
    number: usize,
    key: Key,
    sight: Sight,
    nodes: Vec<usize>,
    /// The page of the match before it in this document.
    earlier: Option<usize>,
}

impl Recording {
    pub fn of(pack: &Pack, suite: &Suite, settings: &Settings) -> Self {
        let (mut uses, mut hits) = (BTreeMap::<Key, Uses>::new(), Vec::new());
        // Each browser is judged at its end.
        for steps in suite.old.steps.split(|step| matches!(step.action, Action::Start)) {
            let (mut browser, mut missed, mut found) =
                (Browser::new(pack, settings), BTreeSet::new(), BTreeSet::new());
            let mut latest: Option<usize> = None;
            for step in steps {
                browser.follow(step, suite);
                let (of, used) = match &step.action {
                    Action::Find(Find { asked, page, root: Some(root), matched, .. }) => {
                        let key = browser.key(&suite.questions[*asked], *page);
                        let parent = browser.key_of(&key.scope).filter(|_| !matched.is_empty());
                        if let Some(uses) =
                            parent.and_then(|parent| uses.get_mut(parent)).filter(|uses| uses.is_single)
                        {
                            uses.uses.insert(Use::Read);
                        }
                        if matched.is_empty() { &mut missed } else { &mut found }.insert(key.clone());
                        if !matched.is_empty()
                            && uses.entry(key.clone()).or_default().is_new(pack, (*page, matched), &step.test)
                        {
                            let is_same_address =
                                |&other: &usize| pack.pages[other].address == pack.pages[*page].address;
                            let earlier =
                                latest.replace(*page).filter(|other| other != page && is_same_address(other));
                            let (number, sight) = (hits.len(), browser.sight(&key, (*page, *root)));
                            hits.push(Hit { number, key, sight, nodes: matched.clone(), earlier });
                        }
                        continue;
                    }
                    Action::Click { of }
                    | Action::Clear { of }
                    | Action::Point { of }
                    | Action::Type { of, .. } => (of, Use::Operated),
                    Action::Read { of } => (of, Use::Read),
                    Action::Open => {
                        latest = None;
                        continue;
                    }
                    Action::Find(_) | Action::Start | Action::End => continue,
                };
                if let Some(uses) =
                    browser.key_of(of).and_then(|key| uses.get_mut(key)).filter(|uses| uses.is_single)
                {
                    uses.uses.insert(used);
                }
            }
            for key in missed.difference(&found) {
                uses.entry(key.clone()).or_default().is_optional = true;
            }
        }
        let mut by_sight: Vec<Vec<&Hit>> = Vec::new();
        for hit in &hits {
            match by_sight.iter_mut().find(|alike| alike[0].sight == hit.sight) {
                Some(alike) => alike.push(hit),
                None => by_sight.push(vec![hit]),
            }
        }
        let recorded: BTreeMap<usize, Recorded> =
            by_sight.iter().flat_map(|hits| record_all(pack, hits, settings)).collect();
        let mut baselines = BTreeMap::<Key, Baseline>::new();
        for (number, recorded) in recorded {
            baselines.entry(hits[number].key.clone()).or_default().learn(
                recorded,
                true,
                &settings.attributes,
            );
        }
        for (key, Uses { matched_in, uses, is_optional, .. }) in uses {
            let baseline = baselines.entry(key).or_default();
            uses.into_iter().for_each(|used| baseline.note_use(used));
            (baseline.optional, baseline.matched_in) =
                (is_optional, if is_optional { matched_in } else { BTreeSet::new() });
        }
        let mut views = BTreeMap::<String, BTreeMap<_, _>>::new();
        for (key, baseline) in &baselines {
            views.entry(key.page.clone()).or_default().extend(baseline.views());
        }
        Self { baselines, views }
    }

    /// What the engine would put to the gate, if anything. `matched` is what the locator matches in place of its element.
    pub fn miss(
        &self,
        browser: &Browser<'_>,
        question: &Question,
        place: (usize, usize),
        matched: &[usize],
    ) -> Option<Miss> {
        let own = browser.key(question, place.0);
        let worked_here = matched.is_empty() && browser.matched.contains(&own);
        let routed = self.under_route(&own).filter(|_| matched.is_empty() && !worked_here);
        let (sight, borrowed) = (browser.sight(&own, place), routed.is_some());
        let key = routed.cloned().unwrap_or(own);
        let baseline = self.baselines.get(&key).filter(|baseline| !baseline.variants.is_empty())?;
        let is_left_alone = match matched {
            [] if worked_here => {
                baseline.optional
                    || baseline.list
                    || !is_key_alone(&key.locator, &browser.settings.attributes)
            }
            [] => baseline.optional && !baseline.matched_in.contains(&browser.test),
            [_] => baseline.list,
            _ => true,
        };
        let matched = matched.first().copied();
        (!is_left_alone).then_some(Miss {
            key,
            sight,
            plural: question.plural,
            borrowed,
            worked_here,
            matched,
        })
    }

    /// For a key with no baseline and no hash route, the same key under the only route that has one.
    fn under_route(&self, key: &Key) -> Option<&Key> {
        let mut routed = self
            .baselines
            .keys()
            .filter(|other| other.locator == key.locator && other.without_route() == *key);
        routed.next().filter(|&only| only != key && routed.next().is_none())
    }
}

impl Uses {
    /// Whether the engine would look at this match. In one test it looks again only at one that reads or shows otherwise.
    fn is_new(&mut self, pack: &Pack, find: (usize, &[usize]), test: &str) -> bool {
        let (page, matched) = find;
        self.matched_in.insert(test.to_owned());
        self.is_single |= matched.len() == 1;
        let words = pack.text(page, matched[0]).replace(|letter: char| letter.is_ascii_digit(), "");
        let seen =
            (test.to_owned(), words, matched.len() > 1, pack.element(page, matched[0]).is(States::HIDDEN));
        let is_new = !self.examined.contains(&seen);
        self.examined.extend(is_new.then_some(seen));
        is_new
    }
}

/// Records the matches that were seen on one page in one way.
fn record_all(pack: &Pack, hits: &[&Hit], settings: &Settings) -> Vec<(usize, Recorded)> {
    let sight = &hits[0].sight;
    let (scene, screen) = (sight.scene(pack), OnceCell::new());
    let page = PreparedScene::new(&scene, settings);
    let record = |hit: &&Hit| {
        let is_pictured = matches!(hit.nodes[..], [node] if scene.shows(node));
        let screen =
            is_pictured.then(|| screen.get_or_init(|| Screenshot::new(pack.picture(sight.page), &scene)));
        let earlier = hit
            .earlier
            .filter(|_| hit.key.locator.value.contains(['.', '@']))
            .map(|page| pack.scene(page, 0));
        let found = Found { locator: &hit.key.locator, nodes: &hit.nodes, screen, earlier: earlier.as_ref() };
        Some((hit.number, record::variant(&page, found)?))
    };
    hits.iter().filter_map(record).collect()
}
