//! A list is known by its members: those that were recorded are found, and then all that are built like them.

use std::collections::BTreeSet;

use super::binding::{Lack, bind};
use super::label::SAME;
use super::{Gate, Subject};
use crate::decision::{Decision, Proposal, Rule};
use crate::doubts::Doubt;
use crate::locator::Test;
use crate::page::scene::States;
use crate::page::text::{overlap, tokens};

/// How far above its known members the box of a list may be.
const REACH: usize = 8;

/// The gate of the member that was found best, and the whole list around it.
pub(crate) struct List<'a> {
    pub gate: Gate<'a>,
    members: Vec<usize>,
}

impl<'a> List<'a> {
    /// `subjects` are the recorded members. There is at least one.
    pub fn new(subjects: &'a [Subject<'a>]) -> Option<Self> {
        let gates: Vec<Gate<'_>> = subjects.iter().map(Gate::new).collect();
        let found = |gate: &Gate<'_>| {
            let is_found = |one: &&super::Contender<'_>| {
                one.contents.0 > 0.3 && one.label.is_none_or(|label| label > SAME)
            };
            gate.leader().filter(is_found).map(|one| one.node)
        };
        let known: Vec<usize> = gates.iter().filter_map(found).collect();
        let rank = |gate: &Gate<'_>| {
            let factor = gate.leader().map_or(0.0, |one| {
                f32::from(one.vetoes.is_empty()) + gate.doubts(one).factor(gate.subject.settings())
            });
            f32::from(found(gate).is_some()) * 2.0 + factor
        };
        let mut gate = gates.into_iter().rev().max_by(|one, other| rank(one).total_cmp(&rank(other)))?;
        let Some(leader) = gate.leader().map(|one| one.node) else {
            return Some(Self { gate, members: Vec::new() });
        };
        let (subject, count) = (gate.subject, gate.subject.variant.count.max(subjects.len()));
        let (members, is_sure) = subject.members(leader, &known, count);
        let tree = subject.page.tree();
        let missing = subjects.len()
            - known.iter().filter(|&&node| members.iter().any(|&one| tree.nested(one, node))).count();
        // The other members are no rivals.
        gate.contenders
            .retain(|one| one.node == leader || !members.iter().any(|&member| tree.nested(member, one.node)));
        for one in gate.contenders.iter_mut().filter(|one| one.node == leader) {
            one.doubts.0.remove(&Doubt::TwinGone);
            // Where the page kept its names, rows come and go with the data.
            let of_data = if subject.variant.element.in_record { 1.0 - 0.8 * one.calm } else { 1.0 };
            one.doubts.raise(Doubt::MembersGone, of_data * missing as f32 / subjects.len() as f32);
            one.doubts.raise(
                Doubt::OtherLength,
                of_data * f32::from(members.len() != count && !subject.aligned.is_sketch),
            );
            if !is_sure {
                one.veto(Rule::List, "locum cannot tell which of the elements beside it belong to the list");
            }
        }
        Some(Self { gate, members })
    }

    /// A decision on one member, as one on the list. A find of one element gets the first.
    pub fn widen(&self, mut decision: Decision) -> Decision {
        let members = &self.members
            [..if self.gate.subject.case.plural { self.members.len() } else { self.members.len().min(1) }];
        if !decision.nodes.is_empty() {
            decision.nodes = members.to_vec();
            decision.reason = format!("{}; the list now has {}", decision.reason, self.members.len());
        }
        let nominee = self.gate.subject.nominee().map(|(node, _)| node);
        let mut offers = decision.proposal.iter().chain(&decision.runners_up);
        let nominated = offers.find(|offer| offer.nodes.first() == nominee.as_ref()).cloned();
        decision.runners_up.clear();
        decision.proposal.take_if(|proposal| !proposal.nodes.iter().all(|node| self.members.contains(node)));
        decision.proposal.iter_mut().for_each(|proposal| proposal.nodes = members.to_vec());
        if let Some((offer, node)) = nominated.zip(nominee).filter(|_| decision.proposal.is_none()) {
            decision.proposal = Some(Proposal { nodes: self.like(node), ..offer });
        }
        decision
    }

    /// The controls that have a nominee's tag, as many as the find asks for.
    fn like(&self, nominee: usize) -> Vec<usize> {
        let (tree, subject) = (self.gate.subject.page.tree(), self.gate.subject);
        let is_alike = |&node: &usize| {
            tree.node(node).tag == tree.node(nominee).tag && tree.is_searched(node) && tree.is_on_page(node)
        };
        let all: Vec<usize> = tree.elements().filter(is_alike).collect();
        if subject.case.plural && all.len() == subject.variant.count { all } else { vec![nominee] }
    }
}

impl Subject<'_> {
    /// The list that `leader` is in, and whether the recording tells where it ends.
    fn members(&self, leader: usize, known: &[usize], count: usize) -> (Vec<usize>, bool) {
        let tree = self.page.tree();
        let asserted = |node: usize| {
            let asserts = |test: &Test| !matches!(test, Test::Is(named) if !named.condition.is_text());
            let unmet = self.aligned.branches.iter().map(|branch| {
                bind(branch, tree, node)
                    .unmet
                    .iter()
                    .filter(|one| matches!(one.lack, Lack::Test(test) if asserts(test)))
                    .count()
            });
            unmet.min()
        };
        let is_hidden = |node: usize| tree.node(node).is(States::HIDDEN);
        let mut kin: Vec<usize> =
            tree.on_same_path(leader).chain([leader]).filter(|&node| tree.is_searched(node)).collect();
        kin.sort_unstable();
        if self
            .aligned
            .branches
            .iter()
            .flat_map(|branch| branch.tests())
            .any(|test| !matches!(test, Test::Is(named) if !named.condition.is_text()))
        {
            let least = asserted(leader);
            kin.retain(|&node| asserted(node) <= least);
        }
        let known: Vec<usize> =
            kin.iter().copied().filter(|&one| known.iter().any(|&node| tree.nested(one, node))).collect();
        // Where the tags say little, the members may still be the only kin that are built like the leader.
        let is_built_alike = |&node: &usize| {
            let (ours, theirs) = (tree.node(leader), tree.node(node));
            let own = self.page.describer.chosen_classes(leader).next();
            ours.attribute("role") == theirs.attribute("role")
                && own.is_none_or(|own| theirs.classes().any(|class| class == own))
        };
        let alike: Vec<usize> = kin.iter().copied().filter(is_built_alike).collect();
        if alike.len() == count
            && known.iter().all(|node| alike.contains(node))
            && self.variant.others_on_path == 0
        {
            return (alike, true);
        }
        let wanted = tokens(&self.case.locator.value);
        // A list is the kin in one box that share a class of theirs or of a wrapper, or a place in their rows.
        let line: Vec<usize> = std::iter::once(leader).chain(tree.ancestors(leader)).take(REACH).collect();
        let mut marks: Vec<(usize, Option<&str>)> = Vec::new();
        for (level, &node) in line.iter().enumerate().take(3) {
            marks.extend(tree.node(node).classes().map(|class| (level, Some(class))).chain([(level, None)]));
        }
        let relatedness = |class: Option<&str>| class.map_or(0.0, |class| overlap(&tokens(class), &wanted));
        marks.sort_by(|one, other| relatedness(other.1).total_cmp(&relatedness(one.1)));
        let has = |node: usize, (level, class): (usize, Option<&str>)| {
            std::iter::once(node).chain(tree.ancestors(node)).nth(level).is_some_and(|up| match class {
                Some(class) => tree.node(up).classes().any(|own| own == class),
                None => tree.position(up) == tree.position(line[level]),
            })
        };
        let is_new = |(level, class): (usize, Option<&str>)| {
            level == 0
                && class.is_some_and(|class| {
                    !self.had_name(class, true) && self.variant.element.classes().next().is_some()
                })
        };
        let mut lists: Vec<(Vec<usize>, bool)> = Vec::new();
        for outer in line
            .iter()
            .skip(1)
            .map(|&up| tree.subtree(up))
            .filter(|outer| known.iter().all(|node| outer.contains(node)))
        {
            let inside: Vec<usize> = kin.iter().copied().filter(|node| outer.contains(node)).collect();
            let by_mark = marks.iter().map(|&mark| {
                (
                    inside.iter().copied().filter(|&node| has(node, mark)).collect(),
                    relatedness(mark.1) > 0.0 || is_new(mark),
                )
            });
            let shown = inside.iter().copied().filter(|&node| !is_hidden(node)).collect();
            let all = [(inside.clone(), self.variant.others_on_path == 0), (shown, false)];
            let (related, others): (Vec<_>, Vec<_>) = by_mark.partition(|(_, is_related)| *is_related);
            lists.extend(related.into_iter().chain(all).chain(others));
        }
        lists.retain(|(list, _)| list.contains(&leader) && known.iter().all(|node| list.contains(node)));
        let of_count: BTreeSet<&Vec<usize>> =
            lists.iter().map(|(list, _)| list).filter(|list| list.len() == count).collect();
        let widest =
            lists.iter().filter(|(_, is_told)| *is_told).map(|(list, _)| list).rev().max_by_key(|list| {
                if self.variant.others_on_path == 0 { list.len() } else { usize::from(list.len() > 1) }
            });
        match (of_count.first(), widest) {
            (None, Some(all)) => (all.clone(), true),
            (Some(&list), Some(all)) if self.variant.others_on_path == 0 => {
                (if of_count.contains(all) { all } else { list }.clone(), of_count.contains(all))
            }
            (Some(&list), _) => (list.clone(), of_count.len() == 1),
            (None, None) => (lists.first().map_or_else(|| vec![leader], |(list, _)| list.clone()), false),
        }
    }
}
