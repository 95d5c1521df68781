//! How a candidate's label and icon stand to the recorded ones.

use super::Observer;
use super::likeness::{Lookalike, PreparedDescription};
use crate::model::evidence::{Label, Picture};
use crate::model::scene::Role;
use crate::model::text::{Relation, Wording, are_opposites};

impl Observer<'_> {
    pub(super) fn label(&self, seen: &Lookalike) -> Label {
        let (target, live) = (&self.target, &seen.prepared);
        // What an editor holds is never captured.
        let is_withheld = self.became_editor(seen.node);
        if target.label.is_empty() || is_withheld {
            let is_worded = !live.label.is_empty() && !is_withheld && !self.tree.text(seen.node).is_empty();
            let gained_words = is_worded && !target.description.role.is_control() && target.glyph.is_empty();
            return if gained_words { Label::Other } else { Label::Missing };
        }
        if live.label.is_empty() {
            return Label::Missing;
        }
        let by_label = self.compare(&target.label, &live.label);
        // Format 1 counted the controls in a heading as a part of its label.
        let is_whole_text = live.description.role == Role::Heading
            && target.label == Wording::new(&self.tree.text(seen.node));
        let by_label = if is_whole_text { Label::Same } else { by_label };
        let by_hint = self.compare(&target.hint, &live.hint);
        // Words may move between a label and a tooltip.
        let has_moved = target.label == live.hint || (!target.hint.is_empty() && target.hint == live.label);
        match (by_label, by_hint) {
            (opposed @ Label::Opposed(_), _) | (_, opposed @ Label::Opposed(_)) => opposed,
            (by_label, _) if has_moved => by_label.min(Label::Synonym),
            (by_label, _) => by_label,
        }
    }

    fn compare(&self, then: &Wording, now: &Wording) -> Label {
        if then != now && then.without_data() == now.without_data() {
            return if self.numbers_are_data() { Label::Same } else { self.renumbered() };
        }
        let names_actions = self.target.description.role.is_pressed();
        match then.without_data().relation(&now.without_data(), names_actions) {
            Relation::Same => Label::Same,
            Relation::Synonym if self.numbers_are_data() || then.numbers().eq(now.numbers()) => {
                Label::Synonym
            }
            Relation::Synonym => self.renumbered(),
            Relation::Extended => Label::Adjusted,
            Relation::Substituted => Label::Reworded,
            Relation::Unrelated => Label::Other,
            Relation::Contradicts(how) => Label::Opposed(how.to_owned()),
        }
    }

    fn renumbered(&self) -> Label {
        if self.is_told_by_number() { Label::Opposed("a number".to_owned()) } else { Label::Adjusted }
    }

    /// Numbers are data in what only shows a value, unless they are what tells it from others.
    fn numbers_are_data(&self) -> bool {
        let (label, then) = (&self.target.label, &self.target.description);
        let counts_steps = then.role == Role::Heading && label.numbers().all(|number| number.len() < 3);
        !then.role.is_control() && !counts_steps && !self.is_told_by_number()
    }

    /// Whether the locator, the id or a sibling shows that the number in the label says which element it is.
    fn is_told_by_number(&self) -> bool {
        let (label, then) = (&self.target.label, &self.target.description);
        let is_positional = self.case.locator.value.contains(['/', ':']);
        let keys =
            then.attribute("id").into_iter().chain((!is_positional).then_some(&*self.case.locator.value));
        let mut in_keys = keys.flat_map(|key| key.split(|letter: char| !letter.is_numeric()));
        let differs_in_number = |rival: &PreparedDescription| {
            rival.label != *label
                && rival.label.without_data() == label.without_data()
                && (then.role.is_control() || !label.is_bare_value())
                && (&rival.description.tag, &rival.description.owner) == (&then.tag, &then.owner)
        };
        let names_it = |number: &str| !label.is_bare_value() || then.role.is_control() || number.len() > 2;
        in_keys.any(|part| names_it(part) && label.numbers().any(|number| number == part))
            || self.rivals.iter().any(differs_in_number)
    }

    /// What the markup says of the icon. Beside words, an icon is shared by all that is of one kind.
    pub(super) fn icon(&self, seen: &Lookalike) -> Picture {
        let (ours, theirs) = (&self.target.glyph, &seen.prepared.glyph);
        if ours.is_empty() || theirs.is_empty() || !self.is_known_by_looks(seen.node) {
            return Picture::Unseen;
        }
        let lost = || ours.iter().filter(|word| !theirs.contains(word));
        let is_opposite =
            lost().any(|old| theirs.iter().any(|new| !ours.contains(new) && are_opposites(old, new)));
        match (ours == theirs || self.keeps_icon_name(theirs), is_opposite) {
            (true, _) => Picture::Same,
            (_, true) => Picture::Different,
            // Markup is a poor witness that two icons differ: it changes with the library.
            _ => Picture::Unseen,
        }
    }

    /// Whether an icon was redrawn under its name, where names told the recorded icon from those around it.
    fn keeps_icon_name(&self, live: &[String]) -> bool {
        // The digest of an outline has digits, and the words of a name have none.
        let name = |glyph: &[String]| -> Vec<String> {
            glyph.iter().filter(|word| !word.contains(char::is_numeric)).cloned().collect()
        };
        let ours = name(&self.target.glyph);
        let others: Vec<_> = self
            .rivals
            .iter()
            .filter(|rival| !rival.glyph.is_empty() && !rival.is_namesake(&self.target))
            .map(|rival| name(&rival.glyph))
            .collect();
        !ours.is_empty() && ours == name(live) && !others.is_empty() && !others.contains(&ours)
    }

    /// Whether a picture of a candidate would say something that its label does not.
    pub fn is_known_by_looks(&self, node: usize) -> bool {
        let is_wordless =
            !self.tree.text(node).contains(char::is_alphanumeric) && !self.tree.role(node).is_input();
        self.target.label.is_empty() || is_wordless
    }
}
