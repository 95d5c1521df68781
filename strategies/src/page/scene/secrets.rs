//! The one masking step. All that locum stores, prints or sends to a model has passed through [`Secrets`].
//!
//! A mask is the same for every text, so nothing that is stored lets anyone test a guess.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{RAW, Scene, private};
use crate::page::text::tokens;
use crate::settings::{Patterns, Settings};

/// What stands where a secret stood.
pub const REDACTED: &str = "[redacted]";

/// A shorter password or typed text would match the page's own words.
const SHORTEST_SECRET: usize = 4;
const MOST_SECRETS: usize = 256;
/// The most characters that a scene keeps of a text or an attribute, once it is masked.
const LONGEST_TEXT: usize = 400;
const ADDRESSES: [&str; 7] = ["href", "src", "action", "formaction", "xlink:href", "poster", "cite"];
/// An attribute whose name has one of these words is dropped.
const SECRET_WORDS: &str =
    "token secret csrf xsrf nonce password auth session jwt signature apikey credential";

/// A string in code or in JSON. The capture may have cut off its end.
static LITERAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"([{(\[=:,+]\s*)(?:"((?:[^"\\]|\\.)*)(?:"|$)|'((?:[^'\\]|\\.)*)(?:'|$))"#).ok()
});
/// A parameter of a path, a query or a fragment.
static PARAMETER: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"([;?&#][^=;?&#]+=)[^;&#?]+").ok());
/// A mask of format 2, with its digest.
static OLDER_MASK: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\[redacted\](?:[bcdfghjkmnpqtvwx]{5}(?::[0-9]{6})?|[0-9]{6})").ok());

/// What must not be stored, printed or sent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Secrets {
    known: BTreeSet<String>,
    patterns: Patterns,
    typed: BTreeSet<String>,
    /// The locators of one find. What they spell out is in the tests already.
    spared: String,
}

impl Secrets {
    /// Whatever has a private shape, and whatever `redact.patterns` names.
    pub fn new(settings: &Settings) -> Self {
        Self { patterns: settings.redact.patterns.clone(), ..Self::default() }
    }

    /// Learns one secret, such as a typed password. Past the limit, those that came first stay.
    pub fn add(&mut self, secret: &str) {
        if secret.trim().chars().count() >= SHORTEST_SECRET && self.known.len() < MOST_SECRETS {
            self.known.insert(secret.trim().to_owned());
        }
    }

    /// Also masks what a test has typed, wherever the page repeats it as whole words.
    #[must_use]
    pub fn with_typed<'a>(mut self, typed: impl IntoIterator<Item = &'a str>) -> Self {
        let is_private = |text: &&str| text.chars().count() >= SHORTEST_SECRET && !REDACTED.contains(text);
        self.typed.extend(typed.into_iter().map(str::trim).filter(is_private).map(str::to_owned));
        self
    }

    /// Leaves what these selectors spell out, unless it is a known secret.
    #[must_use]
    pub fn sparing<'a>(mut self, selectors: impl IntoIterator<Item = &'a str>) -> Self {
        // Most selectors spell out nothing that would be masked, and finds with equal secrets share a scene.
        let matters = |selector: &&str| {
            PARAMETER.as_ref().is_some_and(|parameter| parameter.is_match(selector))
                || ["on", "data-", "javascript:"]
                    .iter()
                    .any(|code| selector.contains(code) && selector.contains("('"))
                || !self.places(selector).is_empty()
        };
        self.spared = selectors.into_iter().filter(matters).collect::<Vec<_>>().join("\n");
        self
    }

    /// Whether a text holds a known secret, or one that the settings name.
    pub fn are_in(&self, text: &str) -> bool {
        self.known.iter().any(|secret| text.contains(secret)) || self.patterns.is_match(text)
    }

    /// `text` with its masks.
    pub fn scrub(&self, text: &str) -> String {
        self.scrubbed(text).unwrap_or_else(|| text.to_owned())
    }

    /// The same, if it needs any.
    pub(crate) fn scrubbed(&self, text: &str) -> Option<String> {
        let places = self.places(text);
        let (mut scrubbed, mut copied) = (String::new(), 0);
        for place in &places {
            scrubbed.extend([&text[copied..place.start], REDACTED]);
            copied = place.end;
        }
        (!places.is_empty()).then(|| scrubbed + &text[copied..])
    }

    /// What is to be masked in a text, in order, with no two overlapping.
    pub(super) fn places(&self, text: &str) -> Vec<Range<usize>> {
        if text.is_empty() {
            return Vec::new();
        }
        let of = |(at, secret): (usize, &str)| at..at + secret.len();
        let joins = |letter: char| letter.is_ascii_alphanumeric();
        let typed = self.typed.iter().flat_map(|typed| text.match_indices(typed.as_str())).map(of);
        let typed =
            typed.filter(|at| !text[..at.start].ends_with(joins) && !text[at.end..].starts_with(joins));
        let mut places: Vec<_> = private::places(text).into_iter().chain(typed).collect();
        places.retain(|at| !self.spared.contains(&text[at.clone()]));
        places.extend(self.known.iter().flat_map(|secret| text.match_indices(secret.as_str())).map(of));
        // A pattern for one text must not run on through the boxes that follow it.
        let mut start = 0;
        for line in text.split('\n') {
            places.extend(self.patterns.places(line).map(|at| start + at.start..start + at.end));
            start += line.len() + 1;
        }
        let older =
            OLDER_MASK.iter().filter(|_| text.contains(REDACTED)).flat_map(|mask| mask.find_iter(text));
        places.extend(older.map(|mask| mask.range()));
        places.retain(|at| !at.is_empty());
        places.sort_by_key(|at| (at.start, std::cmp::Reverse(at.end)));
        places.dedup_by(|later, earlier| {
            let overlaps = later.start < earlier.end;
            earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
            overlaps
        });
        places
    }

    /// Masks the values of attributes, and tells whether the one that a button shows was among them.
    pub(crate) fn scrub_attributes(&self, attributes: &mut BTreeMap<String, String>) -> bool {
        attributes.retain(|name, _| !names_a_secret(name));
        let mut is_shown = false;
        for (name, value) in attributes {
            if let Some(masked) = self.attribute(name, value) {
                is_shown |= name == "value";
                *value = masked;
            }
            cut(value);
        }
        is_shown
    }

    fn attribute(&self, name: &str, value: &str) -> Option<String> {
        let hide = |text: &str| if self.spared.contains(text) { text } else { REDACTED }.to_owned();
        let is_code = (name.contains(['-', ':']) && !name.starts_with("aria-") && !name.starts_with(RAW))
            || (name.starts_with("on") && name.len() > 4)
            || value.starts_with("javascript:");
        let plain = match name {
            // These are the platform's words or the application's, even where someone's password is "password".
            "type" | "role" | "d" | "points" | "@class" | "@type" => return None,
            "class" => return self.are_in(value).then(|| self.scrub(value)),
            "id" | "name" | "for" if !self.are_in(value) && private::places(value).is_empty() => return None,
            _ if value.starts_with("data:") || value.starts_with("blob:") => format!("data:{}", value.len()),
            _ if is_copied(name) => hide(value),
            _ if is_code && value.contains(['"', '\'']) => {
                let hidden = |found: &Captures<'_>| {
                    let (quote, inside) =
                        found.get(2).map_or(('\'', found.get(3)), |inside| ('"', Some(inside)));
                    format!(
                        "{}{quote}{}{quote}",
                        &found[1],
                        hide(inside.map_or("", |inside| inside.as_str()))
                    )
                };
                LITERAL.as_ref()?.replace_all(value, hidden).into_owned()
            }
            _ if value.contains('=') && (ADDRESSES.contains(&name) || value.contains(['?', '/'])) => {
                let hidden = |found: &Captures<'_>| match self.spared.contains(&found[0][1..]) {
                    true => found[0].to_owned(),
                    false => format!("{}{REDACTED}", &found[1]),
                };
                PARAMETER.as_ref()?.replace_all(value, hidden).into_owned()
            }
            _ => return self.scrubbed(value),
        };
        self.scrubbed(&plain).or_else(|| (plain != value).then_some(plain))
    }
}

impl Scene {
    /// Masks every text and attribute, and marks the elements that showed something private, for pictures to blank.
    pub fn redact(&mut self, secrets: &Secrets) {
        self.mask_texts(|whole| secrets.places(whole));
        for node in 0..self.nodes.len() {
            let element = &mut self.nodes[node];
            [&mut element.text, &mut element.tail].into_iter().for_each(cut);
            if secrets.scrub_attributes(&mut element.attributes) {
                self.mark_private(node, false);
            }
        }
    }
}

fn cut(text: &mut String) {
    text.truncate(text.floor_char_boundary(LONGEST_TEXT));
}

fn names_a_secret(attribute: &str) -> bool {
    let is_secret = |word: &str| SECRET_WORDS.split(' ').any(|secret| secret == word);
    attribute.ends_with("api-key")
        || (SECRET_WORDS.split(' ').any(|word| attribute.contains(word))
            && tokens(attribute).iter().any(|word| is_secret(word)))
}

/// Whether an attribute holds what a button copies, which is often a key.
fn is_copied(attribute: &str) -> bool {
    (attribute.contains("copy") || attribute.contains("clipboard"))
        && tokens(attribute).iter().any(|word| word == "copy" || word == "clipboard")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::scene::{Node, States};

    #[test]
    fn each_kind_of_secret_gives_the_same_mask_and_ordinary_words_stay() {
        let secrets = Secrets::default().with_typed(["738214", "Ann"]);
        for secret in [
            "ann.lee@example.com",
            "ann.lee%40example.com",
            "4111 1111 1111 1111",
            "DE89 3704 0044 0532 0130 00",
            "sk_live_51Habcdefgh",
            "glpat-Zx81kQ-pLm_3vTTn0aBc",
            "wJalrXUtnFEMI/K7MDENG/bPxRfiCYzEXAMPLEKE",
            "9f8a7b6c5d4e3f2a1b",
            "738214",
            "[redacted]tnfjp:482913",
        ] {
            assert_eq!(secrets.scrub(&format!("Use {secret} now")), "Use [redacted] now", "{secret}");
        }
        assert_eq!(secrets.scrub("postgres://app:hunter2@db/shop"), "postgres://[redacted]@db/shop");
        for plain in [
            "Ann",
            "Order 1738214",
            "4111 1111 1111 1112",
            "internationalisation",
            "/account/settings/notifications/weekly",
        ] {
            assert_eq!(secrets.scrub(plain), plain);
        }
    }

    #[test]
    fn attributes_keep_their_form_and_lose_their_secrets() {
        let secrets = Secrets::default().sparing(["a[href='?page=2']"]);
        for (name, value, kept) in [
            ("href", "/reset?pin=738214&page=2", Some("/reset?pin=[redacted]&page=2")),
            (
                "href",
                "https://ann:hunter2@example.com/a;jsessionid=77",
                Some("https://[redacted]@example.com/a;jsessionid=[redacted]"),
            ),
            ("id", "user-ann@example.com", Some("[redacted]")),
            ("data-testid", "ann%40example.com", Some("[redacted]")),
            ("onclick", "pay('Ann Lee', 3)", Some("pay('[redacted]', 3)")),
            ("data-clipboard-text", "open sesame", Some("[redacted]")),
            ("data-csrf-token", "abc", None),
            ("class", "btn btn-primary", Some("btn btn-primary")),
        ] {
            let mut attributes = BTreeMap::from([(name.to_owned(), value.to_owned())]);
            secrets.scrub_attributes(&mut attributes);
            assert_eq!(attributes.get(name).map(String::as_str), kept, "{value}");
        }
    }

    #[test]
    fn a_secret_is_masked_across_elements_and_late_in_a_long_text_and_its_element_is_blanked() {
        let node = |tag: &str, text: &str| Node { tag: tag.into(), text: text.into(), ..Node::default() };
        let late = format!("{} 4111 1111 1111 1111", "word ".repeat(100));
        let nodes = vec![
            node("div", ""),
            node("b", "hun"),
            node("span", "ter2!"),
            node("p", &late),
            node("p", "Hello"),
        ];
        let (mut scene, mut secrets) = (Scene { nodes, ..Scene::default() }, Secrets::default());
        secrets.add("hunter2");
        scene.redact(&secrets);
        assert_eq!([&*scene.nodes[1].text, &*scene.nodes[2].text], [REDACTED, "!"]);
        let blanked: Vec<bool> = scene.nodes.iter().map(|node| node.is(States::PRIVATE)).collect();
        assert_eq!(blanked, [false, true, true, true, false]);
    }
}
