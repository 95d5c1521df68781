//! What a person knows an element by: its label, or else its icon and its tooltip.

use super::{Contender, Subject};
use crate::baseline::Use;
use crate::doubts::Doubt;
use crate::page::scene::{Name, Role};
use crate::page::text::{Terms, folded, numbers};

/// A label or an icon that is more alike than this is the same.
pub(super) const SAME: f32 = 0.9;
/// The likeness of an icon that kept only its outline, or only its name.
const REDRAWN: f32 = 0.85;
/// The length of the digest that stands for an icon's outline.
const OUTLINE: usize = 12;

impl Subject<'_> {
    /// How alike an element's label is to the recorded one, or else its icon. A box has neither.
    pub(super) fn label_likeness(&self, node: usize) -> Option<f32> {
        let (element, name) = (&self.variant.element, self.page.tree().name(node));
        let Some(label) = &self.label else {
            return (!element.glyph.is_empty()).then(|| icon_likeness(&element.glyph, &name.glyph));
        };
        let likeness = |text: &str| match folded(text).replace(' ', "") == *label {
            true => 1.0,
            false => 0.8 * self.page.index().cosine(&self.words, &Terms::new(text, "", "").words),
        };
        let keeps_hint = !element.hint.is_empty()
            && [&name.label, &name.hint].into_iter().any(|text| folded(text) == folded(&element.hint));
        // Where either shows no words, its tooltip is its name.
        let by_hint = if self.variant.shows_no_words || !name.is_shown { 0.99 } else { 0.7 };
        let hint = || Terms::new(&element.hint, "", "").words;
        let by_hint = match () {
            () if keeps_hint => by_hint,
            () if element.hint.is_empty() => 0.0,
            () => 0.7 * self.page.index().cosine(&hint(), &Terms::new(&name.label, "", "").words),
        };
        Some(likeness(&name.label).max(0.99 * likeness(&name.hint)).max(by_hint))
    }

    /// Whether an element has the recorded label with other numbers in it.
    pub(super) fn is_renumbered(&self, node: usize, likeness: Option<f32>) -> bool {
        self.label.is_some()
            && likeness == Some(1.0)
            && numbers(&self.said) != numbers(&self.page.tree().name(node).label)
    }

    pub(super) fn judge_label(&self, one: &mut Contender<'_>) {
        let (element, name) = (&self.variant.element, self.page.tree().name(one.node));
        let Some(likeness) = one.label else { return };
        let (is_picture, icon) =
            (!name.is_shown && !element.role.is_input(), icon_likeness(&element.glyph, &name.glyph));
        if self.label.is_none() {
            one.agreed.extend((likeness > SAME).then(|| "the same icon".to_owned()));
        } else if likeness > SAME {
            one.agreed.push("the same label".to_owned());
            self.judge_numbers(one, name);
            let (ours, theirs) = (signs(&self.said), signs(&name.label));
            one.doubts.raise(
                Doubt::Reworded,
                name.is_shown && !ours.is_empty() && !theirs.is_empty() && ours != theirs,
            );
            let capitals = |text: &str| text.chars().map(char::is_uppercase).collect::<Vec<_>>();
            let is_recased = likeness == 1.0
                && name.is_shown
                && capitals(&self.said).first() != capitals(&name.label).first();
            one.doubts.raise(Doubt::OtherCase, 0.3 * f32::from(is_recased));
        } else if name.label.is_empty() && (icon > 0.0 || element.role.is_input()) {
            one.doubts.raise(Doubt::OtherTooltip, 0.3 + 0.3 * one.calm);
        } else if is_picture
            && (self.variant.shows_no_words || self.shared_words(name) == 1.0)
            && !self.has_a_word_swapped(name)
        {
            let unshared = 1.0 - self.shared_words(name);
            let change = if icon > 0.0 { 0.2 + 0.4 * unshared } else { 0.5 + unshared };
            let vouched = if one.keeps_key { 1.0 } else { one.kept_names };
            one.doubts.raise(Doubt::OtherTooltip, one.calm.max(change * (1.0 - 0.5 * vouched)));
        } else {
            let is_longer = self.shared_words(name) == 1.0;
            let strength = 1.0 - 0.5 * if is_longer { 1.0 } else { likeness } * (1.0 - one.calm);
            // A field takes the same value under a longer label. A button may do something else.
            let is_same_field = element.role == Role::Field && is_longer && one.keeps_key;
            let doubt = if one.keeps_key { Doubt::RewordedWithKey } else { Doubt::Reworded };
            one.doubts.raise(doubt, if is_same_field { strength / 2.0 } else { strength });
        }
    }

    /// A value may change, and the test that reads it will tell. A page's number is its name.
    fn judge_numbers(&self, one: &mut Contender<'_>, name: &Name) {
        let is_all = !self.said.contains(char::is_alphabetic);
        let is_captioned = || {
            let caption = self.alignment.old.caption(self.spot).filter(|&it| self.alignment.reads_same[it]);
            let now = caption.and_then(|caption| self.alignment.partner[caption]);
            !self.variant.element.role.is_control()
                && now.is_some_and(|now| now + 1 == self.page.live.spots[one.node].atoms.start)
        };
        let is_checked =
            self.used == Use::Read || one.keeps_key || one.is_respelled || (is_all && is_captioned());
        let strength = match () {
            () if !self.is_renumbered(one.node, one.label) => 0.0,
            () if self.is_told_by_its_number() => 1.0,
            () if is_all && (!is_checked || numbers(&self.said).len() != numbers(&name.label).len()) => 1.0,
            () if is_all => 1.0 - 0.7 * one.neighbours.unwrap_or_default().max(f32::from(one.keeps_key)),
            () if is_checked => 0.3,
            () => 0.6 + 0.4 * one.calm,
        };
        one.doubts.raise(Doubt::OtherNumber, strength);
    }

    /// Whether another control had the same label but for a number, as "Tab 1" beside "Tab 2".
    fn is_told_by_its_number(&self) -> bool {
        let (old, Some(own)) = (&self.alignment.old, self.telling_atom()) else { return false };
        let is_alike =
            |atom: usize| atom != own && old.terms()[atom].reading == self.alignment.terms(own).reading;
        self.used != Use::Read && self.variant.element.role.is_pressed() && (0..old.atoms.len()).any(is_alike)
    }

    /// Whether it is one of a menu's entries, and shares no word or key with the recorded one. Menus change all the time.
    pub(super) fn is_another_entry(&self, one: &Contender<'_>) -> bool {
        let is_unrelated =
            self.label.is_some() && one.label == Some(0.0) && !one.keeps_key && one.kept_names < 0.5;
        is_unrelated
            && self.page.tree().role(one.node).is_pressed()
            && self.page.tree().like_siblings(one.node).nth(2).is_some()
    }

    /// Each pair of a recorded and a live label or tooltip, as their words.
    fn wordings(&self, name: &Name) -> Vec<[Vec<String>; 2]> {
        let words = |text: &&String| {
            let words: Vec<String> = folded(text).split(' ').map(str::to_owned).collect();
            text.contains(char::is_alphabetic).then_some(words)
        };
        let ours: Vec<_> = [&self.said, &self.variant.element.hint].iter().filter_map(words).collect();
        let theirs: Vec<_> = [&name.label, &name.hint].iter().filter_map(words).collect();
        ours.iter().flat_map(|one| theirs.iter().map(move |other| [one.clone(), other.clone()])).collect()
    }

    /// The share of the shorter wording that the longer one has.
    fn shared_words(&self, name: &Name) -> f32 {
        let share = |mut pair: [Vec<String>; 2]| {
            pair.sort_by_key(Vec::len);
            pair[0].iter().filter(|word| pair[1].contains(word)).count() as f32 / pair[0].len() as f32
        };
        self.wordings(name).into_iter().map(share).fold(0.0, f32::max)
    }

    /// Whether one word has taken the place of another, as in "Show history" and "Hide history".
    pub(super) fn has_a_word_swapped(&self, name: &Name) -> bool {
        self.wordings(name).iter().any(|[ours, theirs]| {
            ours.len() == theirs.len()
                && (ours.len() > 1 || self.variant.element.hint.is_empty())
                && ours.iter().zip(theirs).filter(|(one, other)| one != other).count() == 1
        })
    }
}

/// The arrows, ticks and other symbols in a label.
fn signs(text: &str) -> Vec<char> {
    text.chars()
        .filter(|letter| ('\u{2190}'..='\u{2bff}').contains(letter) || *letter >= '\u{1f300}')
        .collect()
}

fn icon_likeness(then: &str, now: &str) -> f32 {
    let parts = |glyph| {
        let is_outline =
            |word: &&str| word.len() == OUTLINE && word.chars().all(|letter| letter.is_ascii_hexdigit());
        str::split_whitespace(glyph).partition::<Vec<_>, _>(is_outline)
    };
    let ((our_outline, our_words), (their_outline, their_words)) = (parts(then), parts(now));
    let is_kept = |ours: &Vec<&str>, theirs: &Vec<&str>| !ours.is_empty() && ours == theirs;
    match () {
        () if !then.is_empty() && then == now => 1.0,
        () if is_kept(&our_outline, &their_outline) || is_kept(&our_words, &their_words) => REDRAWN,
        () => 0.0,
    }
}
