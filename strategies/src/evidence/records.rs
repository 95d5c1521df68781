//! Whether a candidate belongs to the recorded row or card.

use super::likeness::PreparedDescription;
use super::{Observer, Pair};
use crate::model::evidence::Evidence;
use crate::model::text::{Relation, Wording};

impl Observer<'_> {
    /// The elements of its kind that bore its label too, when it was recorded.
    pub(super) fn namesakes(&self) -> impl Iterator<Item = &PreparedDescription> {
        let (target, then) = (&self.target, &self.target.description);
        self.rivals.iter().filter(move |rival| {
            // A box around a heading has the heading's text, and is no second heading.
            let other = &rival.description;
            let is_alike =
                if then.role.is_control() { then.role.may_become(other.role) } else { other.tag == then.tag };
            is_alike && !other.hidden && rival.is_namesake(target) && !then.is_nested_with(other)
        })
    }

    pub(super) fn observe_record(&self, pair: &Pair<'_>, evidence: &mut Evidence) {
        let then = &self.target.description;
        let has_namesakes = self.namesakes().next().is_some();
        // A field with a label of its own needs no row to say which it is.
        let needs_record = has_namesakes || (then.in_record && !then.role.is_input());
        if pair.then.record.is_empty()
            || !needs_record
            || evidence.meets_locator
            || (evidence.keeps_destination() && !then.in_record)
        {
            return;
        }
        let live = self.tree.texts_around(pair.seen.node);
        let (kept, lost): (Vec<&String>, Vec<&String>) =
            pair.then.record.iter().partition(|text| is_among(text, &live));
        let Some(first_lost) = lost.first() else { return };
        if !kept.iter().any(|text| text.contains(char::is_alphabetic)) {
            evidence.other_record =
                Some(format!("it is in another row or card than the one that said \"{first_lost}\""));
            return;
        }
        let keeps_test_key = evidence.keeps_own_key();
        let keeps_name = kept.iter().any(|text| !has_digit(text));
        let changes_by_itself =
            |text: &&String| Wording::new(text).is_dated() || (has_digit(text) && next_rows_changed(pair));
        let is_same = keeps_test_key || (keeps_name && lost.iter().all(changes_by_itself));
        if !is_same {
            evidence.changed_record =
                Some(format!("its row has \"{}\", but no longer \"{first_lost}\"", kept[0]));
        }
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

fn is_among(text: &str, texts: &[String]) -> bool {
    let wanted = Wording::new(text);
    texts.iter().any(|other| wanted.relation(&Wording::new(other), false) <= Relation::Synonym)
}

/// Whether a row next to the recorded one is still there by name, and shows other numbers too.
fn next_rows_changed(pair: &Pair<'_>) -> bool {
    pair.then.next_records.iter().any(|then| {
        let (numbers, names): (Vec<&String>, Vec<&String>) = then.iter().partition(|text| has_digit(text));
        let is_it_changed = |now: &Vec<String>| {
            names.iter().all(|name| is_among(name, now))
                && !numbers.iter().all(|number| is_among(number, now))
        };
        !names.is_empty() && pair.now.next_records.iter().any(is_it_changed)
    })
}
