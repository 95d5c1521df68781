//! Whether a candidate stands among the recorded neighbours, and in the recorded view.

use super::{Observer, Pair};
use crate::model::evidence::{Evidence, Place};
use crate::model::landmarks::Landmarks;
use crate::model::scene::Role;
use crate::model::text::{Relation, Wording};

impl Observer<'_> {
    pub(super) fn observe_place(&self, pair: &Pair<'_>, evidence: &mut Evidence) {
        let (then, now) = (&self.target.description, &pair.seen.prepared.description);
        let reads_the_same =
            |one: &str, other: &str| Wording::new(one).without_data() == Wording::new(other).without_data();
        let is_between = reads_the_same(&then.before, &now.before) && reads_the_same(&then.after, &now.after);
        let has_title =
            !pair.then.title.is_empty() && compare(&pair.then.title, &pair.now.title) <= Relation::Synonym;
        let has_group = !then.owner.is_empty() && then.owner == now.owner;
        evidence.place = match (pair.then.has_neighbours_in(&pair.now), is_between) {
            _ if self.became_editor(pair.seen.node) => Place::Same,
            (true, true) => Place::Same,
            (true, false) => Place::Near,
            (false, _) if (has_title || has_group) && !self.case.borrowed => Place::Near,
            (false, _) => Place::Elsewhere,
        };
        evidence.other_view = self.other_view(pair, evidence);
    }

    fn other_view(&self, pair: &Pair<'_>, evidence: &Evidence) -> Option<String> {
        let (then, now) = (&self.target.description, &pair.seen.prepared.description);
        if self.case.borrowed && evidence.place == Place::Elsewhere {
            return Some("it was recorded under a hash route, and this seems to be another view".to_owned());
        }
        if then.was_in_dialog() != now.was_in_dialog() {
            return Some(
                if then.was_in_dialog() { "it is not in the dialog" } else { "it is in a dialog" }.to_owned(),
            );
        }
        // The locator itself never asked for more than this.
        let has_left_column = !pair.then.column.is_empty()
            && self.tree.elements().any(|node| self.tree.node(node).text.trim() == pair.then.column)
            && pair.now.column != pair.then.column;
        if evidence.meets_locator && !has_left_column {
            return None;
        }
        // A link leads to the same page wherever it stands.
        if then.role == Role::Hyperlink && evidence.keeps_destination() {
            return None;
        }
        let keeps_test_key = evidence.keeps_own_key();
        let allowed = if keeps_test_key { Relation::Extended } else { Relation::Synonym };
        let differs =
            |old: &str, new: &str| !old.is_empty() && !new.is_empty() && compare(old, new) > allowed;
        let (old, new) = (&pair.then, &pair.now);
        if let Some(lost) = old.dialog.iter().find(|said| !new.dialog.iter().any(|says| !differs(said, says)))
        {
            return Some(format!("its dialog does not say \"{lost}\""));
        }
        if new.in_option && !old.in_option && !self.is_operated() {
            return Some("it is only on offer, in a menu or a list to pick from".to_owned());
        }
        if differs(&old.tab, &new.tab) {
            return Some(format!("it is on the tab \"{}\", not \"{}\"", new.tab, old.tab));
        }
        if differs(&old.column, &new.column) && (!then.role.is_pressed() || then.label.is_empty()) {
            return Some(format!("it is in the column \"{}\", not \"{}\"", new.column, old.column));
        }
        let is_screen_title =
            !self.variant.screens.is_empty() && Landmarks::is_title(&new.title, self.describer);
        let is_still_over = || {
            self.tree
                .all_over(pair.seen.node)
                .iter()
                .any(|text| !differs(&old.title, text) && !text.is_empty())
        };
        if differs(&old.title, &new.title) && !is_screen_title && !is_still_over() {
            return Some(format!("it stands under \"{}\", not \"{}\"", new.title, old.title));
        }
        let has_no_field =
            old.fields.iter().all(|had| new.fields.iter().all(|has| compare(had, has) > Relation::Extended));
        if let Some(field) =
            old.fields.first().filter(|_| has_no_field && !new.fields.is_empty() && !keeps_test_key)
        {
            return Some(format!("its form has other fields, and no \"{field}\""));
        }
        self.other_caption(pair).filter(|_| !keeps_test_key && !self.case.baseline.list)
    }

    /// A number or a date is known by the words before it, or by its column.
    fn other_caption(&self, pair: &Pair<'_>) -> Option<String> {
        let (then, now) = (&self.target.description, &pair.seen.prepared.description);
        let follows_colon =
            then.before.ends_with([':', '：']) && then.tag != "label" && !then.label.ends_with(':');
        let is_value = self.target.label.is_bare_value()
            || then.tag == "dd"
            || (follows_colon && then.role == Role::Content);
        let has_column = !pair.then.column.is_empty() && !pair.now.column.is_empty();
        let caption = |text: &str| Wording::new(text).without_data();
        (is_value && !then.role.is_control() && !has_column && caption(&then.before) != caption(&now.before))
            .then(|| format!("it is the value after \"{}\", not after \"{}\"", now.before, then.before))
    }
}

/// How two titles stand. A long number in one is the page's data, and a short one counts steps.
fn compare(old: &str, new: &str) -> Relation {
    let (old, new) = (Wording::new(old), Wording::new(new));
    let counts_steps =
        old.counts_steps() || (old.numbers().all(|number| number.len() < 3) && !old.is_dated());
    if counts_steps && old.numbers().next().is_some() && old.numbers().count() == new.numbers().count() {
        old.relation(&new, false)
    } else {
        old.without_data()
            .relation(&new.without_data(), false)
            .min(old.only_words().relation(&new.only_words(), false))
    }
}
