//! The baselines that a `record` run of the old release leaves.

use std::collections::{BTreeMap, BTreeSet};

use locum_strategies::key::Key;
use locum_strategies::model::baseline::{Baseline, Variant};
use locum_strategies::model::description::ElementDescription;
use locum_strategies::model::picture::Screenshot;
use locum_strategies::model::scene::{States, Tree};
use locum_strategies::model::settings::Settings;
use locum_strategies::parse::is_key_alone;
use locum_strategies::record;
use rayon::prelude::*;

use super::Miss;
use super::browser::{Browser, Sight};
use crate::pack::Pack;
use crate::suite::{Action, Find, Question, Suite};

pub(super) struct Recording {
    pub baselines: BTreeMap<Key, Baseline>,
}

/// What the run did with one key.
#[derive(Default)]
struct Uses {
    hits: Vec<(Sight, Vec<usize>)>,
    /// The engine looks again only at a match that reads or shows otherwise.
    examined: Vec<(String, bool, bool)>,
    matched_in: BTreeSet<String>,
    is_operated: bool,
    is_optional: bool,
}

impl Recording {
    pub fn of(pack: &Pack, suite: &Suite, settings: &Settings) -> Self {
        let mut uses: BTreeMap<Key, Uses> = BTreeMap::new();
        // Each browser is judged at its end.
        for steps in suite.old.steps.split(|step| matches!(step.action, Action::Start)) {
            let (mut browser, mut missed) = (Browser::new(pack, settings), BTreeSet::new());
            for step in steps {
                browser.follow(step, suite);
                match &step.action {
                    Action::Find(Find { asked, page, root: Some(root), matched, .. }) => {
                        let key = browser.key(&suite.questions[*asked], *page);
                        let sight = browser.sight(&key, (*page, *root));
                        if matched.is_empty() {
                            missed.insert(key);
                        } else {
                            uses.entry(key).or_default().hit(pack, sight, matched, &step.test);
                        }
                    }
                    Action::Click { of }
                    | Action::Clear { of }
                    | Action::Point { of }
                    | Action::Type { of, .. } => {
                        if let Some(uses) = browser.key_of(of).and_then(|key| uses.get_mut(key)) {
                            uses.is_operated |= uses.hits.iter().any(|(_, nodes)| nodes.len() == 1);
                        }
                    }
                    _ => {}
                }
            }
            for key in missed.into_iter().filter(|key| !browser.matched.contains(key)) {
                uses.entry(key).or_default().is_optional = true;
            }
            uses.values_mut().for_each(|uses| uses.examined.clear());
        }
        Self {
            baselines: uses.into_par_iter().map(|(key, uses)| (key, uses.baseline(pack, settings))).collect(),
        }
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
        let matched = matched.first().and_then(|node| node.checked_sub(place.1));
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

    /// The elements that the other locators of a key's page and scope mean.
    pub fn neighbours(&self, key: &Key) -> impl Iterator<Item = &ElementDescription> {
        let is_here =
            move |other: &Key| other != key && (&other.page, &other.scope) == (&key.page, &key.scope);
        let here = self.baselines.iter().filter(move |(other, baseline)| !baseline.list && is_here(other));
        here.flat_map(|(_, baseline)| &baseline.variants).map(|variant| &variant.element)
    }
}

impl Uses {
    fn hit(&mut self, pack: &Pack, sight: Sight, matched: &[usize], test: &str) {
        self.matched_in.insert(test.to_owned());
        let element = pack.scene(sight.page, matched[0]);
        let words = Tree::new(&element).text(0).replace(|letter: char| letter.is_ascii_digit(), "");
        let seen = (words, matched.len() > 1, element.nodes[0].is(States::HIDDEN));
        if !self.examined.contains(&seen) {
            self.examined.push(seen);
            let nodes = matched.iter().filter_map(|node| node.checked_sub(sight.root)).collect();
            self.hits.push((sight, nodes));
        }
    }

    fn baseline(self, pack: &Pack, settings: &Settings) -> Baseline {
        let mut baseline = Baseline { optional: self.is_optional, ..Baseline::default() };
        for (sight, nodes) in &self.hits {
            if let Some(variant) = variant(pack, sight, nodes, settings) {
                baseline.learn(variant, nodes.len() > 1, &settings.attributes);
            }
        }
        baseline.operated = self.is_operated;
        baseline.matched_in.extend(self.matched_in.into_iter().filter(|_| self.is_optional));
        baseline
    }
}

fn variant(pack: &Pack, sight: &Sight, nodes: &[usize], settings: &Settings) -> Option<Variant> {
    let scene = sight.scene(pack);
    let screen =
        record::region(&scene, nodes, settings).map(|_| Screenshot::new(pack.picture(sight.page), &scene));
    record::variant(&scene, nodes, screen.as_ref(), settings)
}
