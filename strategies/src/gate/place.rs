//! Where a candidate stands: in which view, under which heading, and in which dialog, column and record.

use super::{Contender, Subject};
use crate::align::{CLOSE, NEAR};
use crate::decision::Rule;
use crate::doubts::Doubt;
use crate::page::scene::Role;
use crate::page::text::{Term, Terms, folded, normalise, numbers};
use crate::page::view::{GroupKind, Mark, Text};

/// The share of an atom's names that it has in every view of one release.
const STEADY: f32 = 0.6;
/// How much more the page must resemble another view for that to count in full.
const PLAINLY: f32 = 4.0;

impl Subject<'_> {
    pub(super) fn judge_place(&self, one: &mut Contender<'_>) {
        let (tree, old) = (self.page.tree(), &self.alignment.old);
        one.doubts.raise(Doubt::OtherView, self.other_view(one.node));
        let is_title =
            |atom: usize| old.atoms[atom].role == Role::Heading || old.atoms[atom].mark == Mark::Title;
        let titles_itself = self.telling_atom().is_some_and(is_title) && one.label == Some(1.0);
        let vouched = if (one.keeps_key && !self.variant.element.role.is_input()) || titles_itself {
            0.4 + 0.3 * one.calm
        } else {
            1.0
        };
        one.doubts.raise(Doubt::OtherHeading, self.heading_change(one) * vouched);
        one.doubts.raise(Doubt::OtherHeading, self.is_in_another_section(one.node));
        one.doubts.raise(Doubt::OtherCaption, self.has_left_its_caption(one.node));
        let was_in_dialog =
            old.enclosing(self.spot.group, GroupKind::Dialog).is_some() || self.variant.element.dialog;
        one.doubts.raise(
            Doubt::OtherDialog,
            f32::from(was_in_dialog != tree.in_dialog(one.node)) * (0.4 + 0.6 * one.calm),
        );
        if !self.variant.column.is_empty() {
            let (then, now) = (&self.variant.column, tree.column_of(one.node));
            let is_other = !now.is_empty() && (folded(&now), numbers(&now)) != (folded(then), numbers(then));
            // A column whose header is gone, and whose cell has the same words, was given another header.
            let header = Terms::new(then, "", "").reading;
            let is_retitled = one.label == Some(1.0)
                && self.said.contains(char::is_alphabetic)
                && self.variant.element.role.is_pressed()
                && header.is_some_and(|header| self.page.index().bearers(header).is_empty());
            one.doubts.raise(Doubt::OtherColumn, f32::from(is_other) * if is_retitled { 0.3 } else { 1.0 });
        }
        one.doubts.raise(
            Doubt::OtherChoice,
            old.near(self.spot, 2 * NEAR).any(|atom| self.is_unchosen(atom, one.calm)),
        );
        if !self.is_in_the_searched_row(one.node) {
            self.judge_record(one);
        }
    }

    /// Whether the test searches inside the row of an element. It has then chosen the row itself.
    pub(super) fn is_in_the_searched_row(&self, node: usize) -> bool {
        let tree = self.page.tree();
        let row = std::iter::once(node).chain(tree.ancestors(node)).find(|&up| self.page.live.is_record(up));
        row.is_some_and(|row| tree.subtree(row).contains(&tree.scene.root))
    }

    /// How far the page resembles another recorded view in which the element was missing, or was not this one.
    fn other_view(&self, node: usize) -> f32 {
        let (Some((lead, other)), live) = (&self.aligned.likest, &self.page.live) else { return 0.0 };
        let Some(own) = self.telling_atom() else { return 0.0 };
        let (old, ours) = (&self.alignment.old, self.alignment.terms(own));
        let names = old.names_around(own);
        let is_itself = |&atom: &usize| {
            let (theirs, terms) = (other.old.names_around(atom), other.terms(atom));
            let says_the_same = match terms.reading.zip(ours.reading) {
                Some((one, other)) => one == other,
                None => other.is_data(atom) || terms.shape == ours.shape,
            };
            other.old.atoms[atom].role == old.atoms[own].role
                && says_the_same
                && names.intersection(&theirs).count() as f32 >= STEADY * names.len() as f32
        };
        let is_this_one = |atom: usize| {
            let is_sample = other.old.enclosing(other.old.atoms[atom].group, GroupKind::Record).is_some();
            is_sample || other.partner[atom].is_none_or(|now| live.spots[node].atoms.contains(&now))
        };
        let twins: Vec<usize> = (0..other.old.atoms.len()).filter(is_itself).collect();
        if !twins.is_empty() {
            return f32::from(!twins.into_iter().any(is_this_one));
        }
        // The page may have both states at once, so the texts that came with the element have the first word.
        let theirs = other.old.texts();
        let beside = old.near(self.spot, NEAR).filter(|&atom| atom != own).map(|atom| &old.terms()[atom]);
        let texts = beside
            .filter_map(|terms| terms.reading.or(terms.shape))
            .filter(|text| old.texts().contains(text) && !theirs.contains(text));
        let (shown, missing): (Vec<Term>, Vec<Term>) =
            texts.partition(|&text| !self.page.index().bearers(text).is_empty());
        (missing.len() as f32 + (lead / PLAINLY).min(1.0) - 2.0 * shown.len() as f32) / 2.0
    }

    /// Whether both its recorded heading and its present one were there while recording, as two sections.
    fn is_in_another_section(&self, node: usize) -> bool {
        let (alignment, live) = (&self.alignment, &self.page.live);
        let now = live.view.title(&live.spots[node]).and_then(|now| alignment.source(now));
        alignment.old.title(self.spot).zip(now).is_some_and(|(then, now)| {
            let box_of = |atom: usize| &alignment.old.groups[alignment.old.atoms[atom].group];
            let are_siblings =
                box_of(then).parent == box_of(now).parent && box_of(then).atoms != box_of(now).atoms;
            are_siblings
                && alignment.reads_same[then]
                && alignment.reads_same[now]
                && !alignment.says_the_same(self.page, then, alignment.partner[now].unwrap_or_default())
        })
    }

    /// Whether the text that stood just before a value or a field is there, and stands before something else.
    fn has_left_its_caption(&self, node: usize) -> bool {
        let (alignment, start) = (&self.alignment, self.page.live.spots[node].atoms.start);
        let caption = alignment
            .old
            .caption(self.spot)
            .filter(|&caption| alignment.reads_same[caption] && !alignment.is_data(caption));
        let is_valued = !self.variant.element.role.is_pressed() && !self.variant.is_part && !self.is_member;
        caption.and_then(|caption| alignment.partner[caption]).is_some_and(|now| {
            is_valued && now.abs_diff(start) > 2
                || is_valued && now > start && !self.variant.element.role.is_input()
        })
    }

    fn heading_change(&self, one: &Contender<'_>) -> f32 {
        let (alignment, live, calm) = (&self.alignment, &self.page.live, one.calm);
        let (Some(title), spot) =
            (alignment.old.title(self.spot).filter(|&title| self.is_steady(title)), &live.spots[one.node])
        else {
            return 0.0;
        };
        let is_still_above =
            alignment.reads_same[title] && alignment.partner[title].is_some_and(|at| at < spot.atoms.start);
        // A redesign moves headings, and an element that kept its neighbours is where it was.
        let moved = 1.0 - 0.7 * one.neighbours.unwrap_or_default();
        match live.view.title(spot) {
            Some(now) if alignment.says_the_same(self.page, title, now) => {
                let text = alignment.text(title);
                let then = numbers(text.words().unwrap_or(live.words(now)));
                // A page about a record that the test has made has a new number each time. A step or a question has not.
                let is_of_record =
                    then.iter().all(|number| number.len() > 2) && !self.page.tree().in_dialog(one.node);
                let is_count = live.words(now).ends_with(')');
                f32::from(!is_count && then != numbers(live.words(now)))
                    * calm
                    * if is_of_record { 0.3 } else { 1.0 }
            }
            None if is_still_above => 0.0,
            Some(now) if is_still_above && alignment.partner[title] > Some(now) => 0.0,
            // Another heading has come between them.
            Some(_) if is_still_above => (1.0 - one.neighbours.unwrap_or_default()).max(0.25 * calm),
            // The nearer of two headings over it has moved away, with its box.
            Some(now)
                if alignment.reads_same[title]
                    && alignment
                        .source(now)
                        .is_some_and(|outer| outer < title && alignment.reads_same[outer]) =>
            {
                moved
            }
            Some(_) if alignment.reads_same[title] => moved.max(calm),
            Some(now) => {
                let shared =
                    self.page.index().cosine(&alignment.terms(title).words, &live.view.terms()[now].words);
                1.0 - 0.6 * shared * (1.0 - calm)
            }
            None => moved.max(calm) * (0.5 + 0.5 * calm),
        }
    }

    /// Whether a tab or an option was selected, and is not. After a redesign, another must have taken its turn.
    fn is_unchosen(&self, atom: usize, calm: f32) -> bool {
        let (alignment, view) = (&self.alignment, &self.page.live.view);
        let is_chosen = |now: usize| view.atoms[now].mark == Mark::Chosen;
        let is_newly_chosen = |now: usize| {
            is_chosen(now)
                && alignment.source(now).is_some_and(|old| {
                    alignment.reads_same[old] && alignment.old.atoms[old].mark != Mark::Chosen
                })
        };
        let partner = alignment.partner[atom].filter(|_| alignment.old.atoms[atom].mark == Mark::Chosen);
        partner.is_some_and(|now| {
            !is_chosen(now) && (calm > 0.5 || view.near(&view.spot_of(now), CLOSE).any(is_newly_chosen))
        })
    }

    /// Notes whether a candidate is in the record that has the recorded key.
    fn judge_record(&self, one: &mut Contender<'_>) {
        let (live, old) = (&self.page.live, &self.alignment.old);
        let spot = &live.spots[one.node];
        let had_record = old.enclosing(self.spot.group, GroupKind::Record);
        let had_others = self.aligned.is_sketch && self.variant.element.in_record
            || had_record.is_some_and(|record| {
                let parent = old.groups[record].parent;
                old.groups
                    .iter()
                    .filter(|group| group.parent == parent && group.kind == GroupKind::Record)
                    .count()
                    > 1
            });
        let Some(key) = self.key().filter(|_| self.variant.element.in_record) else {
            return one.doubts.raise(Doubt::UnknownRecord, had_others && !one.keeps_key);
        };
        let says_key = |atom: usize| normalise(live.words(atom)) == key;
        let records =
            live.view.around(spot.group).filter(|&up| live.view.groups[up].kind == GroupKind::Record);
        // A record inside it, such as a list of tags in a row, has no key of its own.
        let depth = if self.spot.atoms.clone().any(|atom| self.says_key(atom)) { 1 } else { 2 };
        let records: Vec<_> =
            records.take(depth).map(|record| live.view.groups[record].atoms.clone()).collect();
        let is_in_it = match records.is_empty() {
            true => live.view.near(spot, CLOSE).any(says_key),
            false => records.into_iter().flatten().any(says_key),
        };
        if is_in_it {
            one.agreed.push("the same row".to_owned());
        } else if live.record_key(spot, &[]).is_some_and(|(_, key)| key.is_none())
            && !(0..live.nodes.len()).any(says_key)
        {
            one.doubts.raise(Doubt::UnknownRecord, !one.keeps_key);
        } else if !((one.keeps_key && had_others)
            || (depth == 1 && one.label.is_some_and(|shared| shared > 0.3)))
        {
            let key = self.variant.element.owner.last().cloned().unwrap_or_default();
            one.veto(
                Rule::Owner,
                &format!("the old one was in a row or card with the text \"{key}\", and this one is not"),
            );
        }
    }

    /// The key of the recorded element's record.
    fn key(&self) -> Option<String> {
        let old = &self.alignment.old;
        let Some(record) = old.enclosing(self.spot.group, GroupKind::Record).filter(|_| self.is_member)
        else {
            return self.variant.element.owner.last().map(|key| normalise(key));
        };
        let mut known = old.groups[record].atoms.clone().filter(|&atom| old.atoms[atom].text == Text::Data);
        known.find_map(|atom| self.alignment.text(atom).words().map(normalise))
    }

    fn says_key(&self, atom: usize) -> bool {
        self.alignment.text(atom).words().map(normalise) == self.key()
    }
}
