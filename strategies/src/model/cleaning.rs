//! Bringing a stored baseline to what recording would keep today.

use std::collections::BTreeSet;

use super::baseline::{Baseline, Variant};
use super::description::ElementDescription;
use super::scene::{Masks, REDACTED, Scene, Secrets};

struct Cleaner<'a> {
    secrets: &'a Secrets,
    masks: &'a Masks,
    /// Whether a text that the page shows has changed.
    was_shown: bool,
}

impl Baseline {
    /// Takes secrets out, and masks what is private. A picture goes too if it may show any of that.
    pub fn clean(&mut self, secrets: &Secrets, masks: &Masks) {
        let cleaner = || Cleaner { secrets, masks, was_shown: false };
        self.variants.iter_mut().for_each(|variant| cleaner().variant(variant));
        self.rejected.iter_mut().for_each(|element| cleaner().element(element));
    }

    /// The masks that a scene still needs, to be compared with this baseline.
    pub fn masks_for(&self, scene: &Scene, applied: &Masks) -> Option<Masks> {
        let mut recorded = Vec::new();
        for Variant { element, members, rivals, surroundings, .. } in &self.variants {
            for one in members.iter().chain(rivals).chain([element]) {
                recorded.extend(
                    [&one.label, &one.before, &one.after, &one.heading].into_iter().chain(&one.owner),
                );
            }
            for view in surroundings {
                recorded.extend(view.texts().chain(&view.near).chain([&view.title, &view.tab, &view.column]));
            }
        }
        let masked: BTreeSet<&String> = recorded.into_iter().filter(|text| text.contains(REDACTED)).collect();
        applied.as_recorded(&masked.into_iter().cloned().collect::<Vec<_>>(), scene)
    }
}

impl Cleaner<'_> {
    fn variant(&mut self, variant: &mut Variant) {
        self.element(&mut variant.element);
        if self.was_shown {
            variant.picture = None;
        }
        variant.members.iter_mut().chain(&mut variant.rivals).for_each(|element| self.element(element));
        for screen in &mut variant.screens {
            self.texts(screen.near.iter_mut().chain([&mut screen.title]));
        }
        for view in &mut variant.surroundings {
            let lists = [&mut view.dialog, &mut view.fields, &mut view.record, &mut view.near];
            self.texts(lists.into_iter().chain(&mut view.next_records).flatten());
            self.texts([&mut view.title, &mut view.tab, &mut view.column]);
        }
    }

    fn element(&mut self, element: &mut ElementDescription) {
        let ElementDescription { label, hint, before, after, heading, owner, attributes, .. } = element;
        self.texts([label, hint, before, after, heading].into_iter().chain(owner));
        for (_, value) in attributes.iter_mut().filter(|(name, _)| *name != "type") {
            if let Some(scrubbed) = self.secrets.scrubbed(value) {
                *value = scrubbed;
            }
        }
        self.masks.attributes(attributes);
    }

    fn texts<'t>(&mut self, texts: impl IntoIterator<Item = &'t mut String>) {
        for text in texts {
            let scrubbed = self.secrets.scrubbed(text);
            if let Some(clean) = self.masks.text(scrubbed.as_ref().unwrap_or(text)).or(scrubbed) {
                (*text, self.was_shown) = (clean, true);
            }
        }
    }
}
