//! Elements in a few words, for people.

use std::fmt;

use super::ElementDescription;
use crate::page::scene::clip;

const LONGEST_LABEL: usize = 40;
const LONGEST_DETAIL: usize = 30;

/// A text of at most `limit` letters. One that was cut says so.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    let start = clip(text, limit);
    if start == clip(text, usize::MAX) { start } else { start + "…" }
}

/// Such as `button "Save"`.
impl fmt::Display for ElementDescription {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The tag `a` would read as an article.
        formatter.write_str(if self.tag == "a" && !self.label.is_empty() { "link" } else { &self.tag })?;
        if !self.label.is_empty() {
            write!(formatter, " \"{}\"", shortened(&self.label, LONGEST_LABEL))?;
        } else if let Some(id) = self.attribute("id") {
            write!(formatter, "#{id}")?;
        } else if let Some(class) = self.classes().next() {
            write!(formatter, ".{class}")?;
        }
        // The first words of any other box are only near it.
        let owner =
            self.owner.last().filter(|&owner| (self.in_record || self.dialog) && *owner != self.label);
        let place = if self.in_record { "in the row with" } else { "in" };
        owner.map_or(Ok(()), |owner| write!(formatter, " {place} \"{}\"", shortened(owner, LONGEST_DETAIL)))
    }
}

impl ElementDescription {
    /// Its few words, with the plainest detail that sets it apart from each of `others` that has the same words.
    /// There is none where no one detail does.
    pub(crate) fn told_from(&self, others: &[&Self]) -> Option<String> {
        let words = self.to_string();
        let alike: Vec<_> = others.iter().filter(|other| other.to_string() == words).collect();
        if alike.is_empty() {
            return Some(words);
        }
        let theirs: Vec<String> = alike.into_iter().flat_map(|other| other.details()).collect();
        let detail = self.details().into_iter().find(|detail| !theirs.contains(detail))?;
        Some(format!("{words} ({detail})"))
    }

    /// What a person could know it by, the plainest first.
    fn details(&self) -> Vec<String> {
        let quoted = |lead: &str, text: &str| {
            (!text.is_empty()).then(|| format!("{lead} \"{}\"", shortened(text, LONGEST_DETAIL)))
        };
        let attribute =
            |(name, value): (&String, &String)| format!("{name} `{}`", shortened(value, LONGEST_LABEL));
        let id = self.attributes.get_key_value("id").map(attribute);
        let owners = self.owner.iter().map(|owner| quoted("near", owner));
        let seen = [
            self.hidden.then(|| "hidden".to_owned()),
            self.dialog.then(|| "in a dialog".to_owned()),
            quoted("under", &self.heading),
            id,
        ];
        let beside = [
            quoted("with the tooltip", &self.hint),
            quoted("after", &self.before),
            quoted("before", &self.after),
        ];
        let attributes = self.attributes.iter().filter(|(name, _)| *name != "class").map(attribute);
        let classes = self.classes().map(|class| format!("class `{class}`"));
        seen.into_iter().chain(owners).chain(beside).flatten().chain(attributes).chain(classes).collect()
    }

    /// Each element in words that fit no other. Those that nothing sets apart are numbered as they are given.
    pub(crate) fn all_told_apart(all: &[&Self]) -> Vec<String> {
        let tell = |(at, one): (usize, &&Self)| {
            let others = [&all[..at], &all[at + 1..]].concat();
            one.told_from(&others).unwrap_or_else(|| format!("{one} (candidate {})", at + 1))
        };
        all.iter().enumerate().map(tell).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn button(label: &str) -> ElementDescription {
        ElementDescription { tag: "button".into(), label: label.into(), ..ElementDescription::default() }
    }

    #[test]
    fn only_a_label_that_was_cut_ends_with_an_ellipsis() {
        let whole = "é".repeat(LONGEST_LABEL);
        assert_eq!(button(&whole).to_string(), format!("button \"{whole}\""));
        assert_eq!(button(&format!("{whole}s")).to_string(), format!("button \"{whole}…\""));
    }

    #[test]
    fn no_two_elements_get_the_same_words() {
        let (twin, other) = (button("Save"), button("Cancel"));
        let lower = ElementDescription { heading: "Billing".into(), ..button("Save") };
        assert_eq!(
            ElementDescription::all_told_apart(&[&lower, &twin, &twin, &other]),
            [
                "button \"Save\" (under \"Billing\")",
                "button \"Save\" (candidate 2)",
                "button \"Save\" (candidate 3)",
                "button \"Cancel\""
            ]
        );
    }
}
