//! What a page shows, as phrases that may be committed.

use std::collections::HashMap;

use crate::align::PreparedScene;
use crate::digest;
use crate::page::scene::{REDACTED, Role, States};
use crate::page::text::{Term, folded, squash, term};
use crate::page::view::{Cleaner, GroupKind, Mark, Text, shape_of};

/// How each kind of phrase starts. They are listed in this order.
pub(super) const HEADING: &str = "# ";
const CHOSEN: &str = "* ";
pub(super) const PROSE: &str = "~ ";

/// The length of each word of a text, and one byte of it. That shows a change, and gives no text away.
///
/// Numbers among words are left out, as they are dates and counts.
pub(crate) fn fingerprint(text: &str) -> String {
    let has_words = text.replace(REDACTED, "").contains(char::is_alphabetic);
    let plain = if has_words { folded(text) } else { squash(text) };
    format!("{}:{}", shape_of(text), &digest(&[&plain])[..2])
}

/// The application's words on a page, with a fingerprint of each other text.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// Each phrase, with where it first stands and how often.
    phrases: HashMap<String, (usize, usize)>,
    /// Stands for all that its rows say.
    pub(super) rows: Term,
    /// The first words of each row.
    pub(super) keys: Vec<String>,
}

impl Shown {
    /// That of a scene that has been masked.
    pub fn of(page: &PreparedScene<'_>) -> Self {
        let (live, tree, mut shown) = (&page.live, page.tree(), Self::default());
        let (cleaner, mut rows, mut last_row) = (Cleaner { live, tree }, Vec::new(), None);
        for (at, atom) in live.view.atoms.iter().enumerate() {
            // A list box shows its options, and a drop-down list does not.
            let is_list_box =
                ["multiple", "size"].iter().any(|name| tree.node(live.nodes[at]).attribute(name).is_some());
            if atom.role == Role::Select && is_list_box {
                shown.keys.extend(tree.subtree(live.nodes[at]).map(|option| tree.node(option).text.clone()));
            }
            if live.words(at).is_empty() {
                continue;
            }
            let (words, node) = (live.words(at), tree.node(live.nodes[at]));
            let is_chosen = atom.mark == Mark::Chosen
                || node.is(States::CHECKED)
                || ["aria-checked", "aria-expanded"]
                    .iter()
                    .any(|state| node.attribute(state) == Some("true"));
            let phrase = match cleaner.text(at) {
                Text::Words(_) if atom.role == Role::Heading => format!("{HEADING}{}", folded(words)),
                Text::Words(_) => folded(words),
                Text::Shape(_) => format!("{PROSE}{}", fingerprint(words)),
                Text::Data => {
                    let row = live.view.enclosing(atom.group, GroupKind::Record);
                    shown.keys.extend((row != last_row).then(|| words.to_owned()));
                    last_row = row;
                    rows.push((words, is_chosen));
                    continue;
                }
            };
            for phrase in is_chosen.then(|| format!("{CHOSEN}{phrase}")).into_iter().chain([phrase]) {
                shown.phrases.entry(phrase).or_insert((at, 0)).1 += 1;
            }
        }
        Self { rows: term(rows), ..shown }
    }

    pub(super) fn has(&self, phrase: &str) -> bool {
        self.phrases.contains_key(phrase)
    }

    /// The phrases that `other` lacks: headings first, then what is chosen, and all in reading order.
    pub(super) fn beyond(&self, other: &Self) -> Vec<String> {
        // A label that each row has comes and goes with the data.
        let is_more = |phrase: &String, count: usize| {
            other.phrases.get(phrase).is_none_or(|it| it.1 < count && it.1 < 2)
        };
        let mut more: Vec<_> =
            self.phrases.iter().filter(|(phrase, (_, count))| is_more(phrase, *count)).collect();
        more.sort_by_key(|(phrase, (at, _))| {
            (!phrase.starts_with(HEADING), !phrase.starts_with(CHOSEN), *at)
        });
        more.into_iter().map(|(phrase, _)| phrase.clone()).collect()
    }
}

/// A phrase as a person is told of it.
pub(super) fn in_words(phrase: &str) -> String {
    let (state, phrase) =
        phrase.strip_prefix(CHOSEN).map_or(("", phrase), |rest| ("the selection of ", rest));
    match phrase.strip_prefix(HEADING).unwrap_or(phrase) {
        prose if prose.starts_with(PROSE) => "a text".to_owned(),
        words => format!("{state}\"{words}\""),
    }
}
