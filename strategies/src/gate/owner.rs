//! Whether a candidate belongs where the recorded element did: its row, card, section or dialog.

use super::support::Support;
use super::veto;
use super::vetoes::Examiner;
use crate::evidence::likeness::{Lookalike, PreparedDescription};
use crate::model::decision::{Rule, Veto};
use crate::model::landmarks::Landmarks;
use crate::model::scene::Role;
use crate::model::settings::AttributeKind;
use crate::model::text::{Relation, Wording, tokens};

/// With less of the text around it, an element has moved somewhere else.
const ADRIFT: f32 = 0.2;

impl Examiner<'_> {
    pub(super) fn same_owner(&self, seen: &Lookalike) -> Result<(), Veto> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let objection = if then.dialog != now.dialog {
            Some(if now.dialog { "it is in a dialog" } else { "it is not in the dialog" }.to_owned())
        } else if then.in_record {
            // Of all that an element may keep, only its place says which record it belongs to.
            self.other_owner(seen)
        } else if self.support(seen) == Support::Strong {
            None
        } else if self.namesakes().next().is_some() {
            self.other_owner(seen).or_else(|| self.other_section(seen)).or_else(|| self.adrift(seen))
        } else if self.names_itself() {
            None
        } else {
            let same_heading = !then.heading.is_empty() && then.heading == now.heading;
            let has_owner = !now.owner.is_empty();
            let stays = same_heading && then.before == now.before;
            self.other_owner(seen).filter(|_| has_owner && !stays).or_else(|| self.other_section(seen))
        };
        objection
            .or_else(|| self.next_in_series(seen))
            .map_or(Ok(()), |reason| Err(veto(Rule::Owner, reason)))
    }

    /// The elements of its kind that bore its label too, when it was recorded.
    fn namesakes(&self) -> impl Iterator<Item = &PreparedDescription> {
        let (target, role) = (&self.target, self.target.description.role);
        // A box around a heading has the heading's text, and is no second heading.
        let same_kind = move |rival: &PreparedDescription| {
            role.is_control() || rival.description.tag == target.description.tag
        };
        self.rivals.iter().filter(move |rival| rival.is_namesake(target) && same_kind(rival))
    }

    /// Whether its label says which it is wherever it stands, as "Remove" or "Street" does not.
    fn names_itself(&self) -> bool {
        let label = &self.target.label;
        let words = label.word_count();
        match self.target.description.role {
            Role::Hyperlink | Role::Heading => words > if label.names_action() { 3 } else { 0 },
            Role::Button => words > if label.names_action() { 3 } else { 2 },
            _ => false,
        }
    }

    fn other_owner(&self, seen: &Lookalike) -> Option<String> {
        let (tree, then) = (&self.describer.tree, &self.target.description);
        let owner = then.owner.last()?;
        let holds_text = |&up: &usize| tree.text(up).len() > tree.text(seen.node).len();
        let boxes = match tree.owner(seen.node) {
            Some((item, _)) => [Some(item), None],
            // What named its item may now be shared with others, or stand inside a control.
            None => [tree.ancestors(seen.node).find(holds_text), tree.items(seen.node).find(holds_text)],
        };
        let is_named = |item| then.owner.iter().all(|key| tree.is_named_by(item, key, !then.in_record));
        (!boxes.into_iter().flatten().any(is_named)).then(|| format!("it does not belong to \"{owner}\""))
    }

    /// The heading above it is another step, or titles a box beside the one that it was in.
    fn other_section(&self, seen: &Lookalike) -> Option<String> {
        let (tree, then, now) = (&self.describer.tree, &self.target.description, &seen.prepared.description);
        let (old, new) = (Wording::new(&then.heading), Wording::new(&now.heading));
        let relation = match old.counts_steps() {
            true => old.relation(&new, false),
            false => old.without_data().relation(&new.without_data(), false),
        };
        let is_known_screen =
            !self.variant.screens.is_empty() && Landmarks::is_title(&now.heading, self.describer);
        if old.is_empty() || new.is_empty() || relation <= Relation::Synonym || is_known_screen {
            return None;
        }
        // As in `remove-lamp`, under "Lamp".
        let hooks = then.attributes.iter().filter(|(name, _)| self.kind(name).is_hook());
        let is_lost = |word: &String| {
            let word = Wording::new(word);
            old.contains(&word) && !new.contains(&word) && !self.target.label.contains(&word)
        };
        let was_named_after =
            hooks.flat_map(|(_, value)| tokens(value)).any(|word| word.len() > 2 && is_lost(&word));
        let is_other = matches!(relation, Relation::Contradicts(_))
            || (was_named_after && then.before != now.before)
            || tree.is_beside_section(seen.node, &then.heading);
        is_other.then(|| format!("it stands under \"{}\", not \"{}\"", now.heading, then.heading))
    }

    fn adrift(&self, seen: &Lookalike) -> Option<String> {
        let then = &self.target.description;
        let is_adrift = then.owner.is_empty() && !then.is_nameless() && seen.likeness.context < ADRIFT;
        is_adrift.then(|| "its label is a common one, and all around it differs".to_owned())
    }

    /// Where `/plans/solo` had a namesake at `/plans/team`, `/plans/pro` is a third, and not the first renamed.
    fn next_in_series(&self, seen: &Lookalike) -> Option<String> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let told_by_key =
            self.namesakes().filter(|rival| rival.description.owner == then.owner || then.owner.is_empty());
        let keys = then
            .attributes
            .iter()
            .filter(|(name, _)| matches!(self.kind(name), AttributeKind::Destination | AttributeKind::Name));
        let pairs = told_by_key.flat_map(|rival| keys.clone().map(move |key| (rival, key)));
        pairs.into_iter().find_map(|(rival, (name, ours))| {
            let (theirs, live) = (tokens(rival.description.attribute(name)?), now.attribute(name)?);
            let (common, own): (Vec<_>, Vec<_>) =
                tokens(ours).into_iter().partition(|word| theirs.contains(word));
            let words = tokens(live);
            let is_next = !common.is_empty()
                && !own.is_empty()
                && common.iter().all(|word| words.contains(word))
                && !own.iter().any(|word| words.contains(word));
            is_next.then(|| format!("its {name} is \"{live}\", another of the series that \"{ours}\" was in"))
        })
    }
}
