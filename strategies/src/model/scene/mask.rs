//! Masking what looks private, though nobody named it: tokens, mail addresses, card numbers, typed text.
//!
//! A mask holds a short digest. So it still tells one row from the next, and cannot be read back.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::redact::ADDRESSES;
use super::{ACCESSIBILITY_ID, RAW, REDACTED, Scene};
use crate::model::digest;
use crate::model::text::tokens;

/// The sixteen letters of a digest.
const CONSONANTS: &str = "bcdfghjkmnpqtvwx";

/// The pattern of what [`mask_of_words`] puts after the word that marks a mask.
fn digest_of_words() -> String {
    format!("[{CONSONANTS}]{{5}}(?::[0-9]{{6}})?")
}

/// Shorter typed text is too often one of the page's own words.
const SHORTEST_TYPED: usize = 5;
/// No word is as long.
const LONGER_THAN_WORDS: usize = 32;

const MAIL: &str = r"(?<mail>[\w.+%-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,})";
const CARD: &str = r"(?<card>(?-u:\b)[2-6](?:[ \u{a0}-]?[0-9]){12,18}(?-u:\b))";
const ACCOUNT: &str =
    r"(?<account>(?-u:\b)[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?(?-u:\b))";
/// Keys that say what they are, and then any run that is long enough to be one.
const TOKEN: &str = r"(?<key>(?-u:\b)(?:[a-z]{2}_(?:live|test)_|sk-|gh[a-z]_|xox[a-z]-|AKIA|eyJ|Bearer )[A-Za-z0-9_.=-]{8,})|(?<run>[A-Za-z0-9]{16,})";

/// Attributes that hold words for people.
const WORDS: [&str; 7] = ["title", "alt", "placeholder", "value", "label", "content", "download"];
/// Attributes with a prefix that only name elements or kinds.
const NAMES: [&str; 9] = [
    ACCESSIBILITY_ID,
    "aria-labelledby",
    "aria-describedby",
    "aria-controls",
    "aria-owns",
    "@resource-id",
    "@class",
    "@type",
    "@package",
];

struct Shapes {
    private: Regex,
    /// Those that a page may spread over several elements.
    splittable: Regex,
    /// A string in code or in JSON. The capture may have cut off its end.
    literal: Regex,
    path_parameter: Regex,
    mask_of_words: Regex,
}

static SHAPES: LazyLock<Option<Shapes>> = LazyLock::new(|| {
    Some(Shapes {
        private: Regex::new(&[MAIL, CARD, ACCOUNT, TOKEN].join("|")).ok()?,
        splittable: Regex::new(&[MAIL, CARD].join("|")).ok()?,
        literal: Regex::new(r#"([{(\[=:,+]\s*)(?:"((?:[^"\\]|\\.)*)(?:"|$)|'((?:[^'\\]|\\.)*)(?:'|$))"#)
            .ok()?,
        mask_of_words: Regex::new(&(regex::escape(REDACTED) + &digest_of_words())).ok()?,
        path_parameter: Regex::new(r";[\w.-]+=[^/?#;]*").ok()?,
    })
});

/// What to mask for one locator.
#[derive(Clone, Debug, Default)]
pub struct Masks {
    /// The locators of the find. What they spell out is in the tests already.
    locators: String,
    test_ids: Vec<String>,
    /// The longest first.
    typed: Vec<String>,
}

impl Masks {
    /// For a find by these selectors.
    pub fn new<'a>(selectors: impl IntoIterator<Item = &'a str>, test_ids: &[String]) -> Self {
        let locators = selectors.into_iter().collect::<Vec<_>>().join("\n");
        Self { locators, test_ids: test_ids.to_vec(), typed: Vec::new() }
    }

    /// Also masks what the test has typed, wherever the page repeats it.
    #[must_use]
    pub fn with_typed<'a>(mut self, typed: impl IntoIterator<Item = &'a str>) -> Self {
        let is_private = |text: &&str| {
            text.chars().count() >= SHORTEST_TYPED
                && !self.locators.contains(text)
                && !REDACTED.contains(text)
        };
        self.typed = typed.into_iter().map(str::trim).filter(is_private).map(str::to_owned).collect();
        self.typed.sort_by_key(|text| std::cmp::Reverse(text.len()));
        self
    }

    /// What was typed while recording and not in this test, found where the page still shows it.
    ///
    /// `recorded` are a baseline's texts. With these masks too, the page reads as it did then.
    pub(crate) fn as_recorded(&self, recorded: &[String], scene: &Scene) -> Option<Self> {
        let mask = &SHAPES.as_ref()?.mask_of_words;
        let mut typed = BTreeSet::new();
        for text in recorded {
            let Some(found) = mask.find(text) else { continue };
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let live = scene.nodes.iter().flat_map(|node| [&node.text, &node.tail]);
            let between = live.filter_map(|live| live.trim().strip_prefix(before)?.strip_suffix(after));
            typed.extend(between.filter(|text| !text.is_empty() && mask_of_words(text) == found.as_str()));
        }
        (!typed.is_empty()).then(|| self.clone().with_typed(typed))
    }

    /// Whether a scene with the other masks serves this find too: neither spares anything for its locator.
    pub fn are_like(&self, other: &Self) -> bool {
        let spares = |masks: &Self| Self::default().text(&masks.locators).is_some();
        other.typed.iter().all(|typed| self.typed.contains(typed))
            && (self.locators == other.locators || !(spares(self) || spares(other)))
    }

    /// `text` with its masks, if it needs any.
    pub fn text(&self, text: &str) -> Option<String> {
        let shapes = SHAPES.as_ref()?;
        let mut masked = shapes.private.replace_all(text, |found: &Captures<'_>| {
            self.mask(found).unwrap_or_else(|| found[0].to_owned())
        });
        for typed in &self.typed {
            if masked.contains(typed.as_str()) {
                masked = Cow::Owned(replace_whole(&masked, typed, &mask_of_words(typed)));
            }
        }
        (masked != text).then(|| masked.into_owned())
    }

    fn mask(&self, found: &Captures<'_>) -> Option<String> {
        let (text, is) = (&found[0], |kind| found.name(kind).is_some());
        if self.locators.contains(text)
            || (is("card") && !has_check_digit(text))
            || (is("run") && !is_random(text))
        {
            return None;
        }
        Some(if is("mail") { mask_of_words(text) } else { format!("{REDACTED}{}", number(text)) })
    }

    /// Masks the values of attributes, and tells whether the one that a button shows was among them.
    pub(crate) fn attributes(&self, attributes: &mut BTreeMap<String, String>) -> bool {
        let mut is_shown = false;
        for (name, value) in attributes {
            if let Some(masked) = self.attribute(name, value) {
                is_shown |= name == "value";
                *value = masked;
            }
        }
        is_shown
    }

    fn attribute(&self, name: &str, value: &str) -> Option<String> {
        let is_own = name.contains(['-', ':', RAW]) || (name.starts_with("on") && name.len() > 4);
        let is_address = ADDRESSES.contains(&name);
        let is_name = || NAMES.contains(&name) || self.test_ids.iter().any(|id| id == name);
        if !(is_own || is_address || WORDS.contains(&name)) || value.is_empty() || is_name() {
            return None;
        }
        let shapes = SHAPES.as_ref()?;
        let hide = |text: &str| {
            let is_kept = text.is_empty() || text.starts_with(REDACTED) || self.locators.contains(text);
            if is_kept { text.to_owned() } else { format!("{REDACTED}{}", letters(text)) }
        };
        let plain = if is_address && !value.starts_with("javascript:") {
            shapes.path_parameter.replace_all(value, "")
        } else if WORDS.contains(&name) || name.starts_with("aria-") || name.starts_with(RAW) {
            Cow::Borrowed(value)
        } else if is_copied(name) {
            Cow::Owned(hide(value))
        } else {
            shapes.literal.replace_all(value, |found: &Captures<'_>| {
                let (quote, inside) = found.get(2).map_or(('\'', found.get(3)), |inside| ('"', Some(inside)));
                format!("{}{quote}{}{quote}", &found[1], hide(inside.map_or("", |inside| inside.as_str())))
            })
        };
        self.text(&plain).or_else(|| (plain != value).then(|| plain.into_owned()))
    }
}

impl Scene {
    /// Masks every text and attribute, and marks the elements that showed something private.
    pub fn mask(&mut self, masks: &Masks) {
        self.rewrite_texts(|text| masks.text(text));
        self.rewrite_split_texts(|whole| {
            let found = SHAPES.iter().flat_map(|shapes| shapes.splittable.captures_iter(whole));
            let shaped = found.filter_map(|found| Some((found.get(0)?.range(), masks.mask(&found)?)));
            let typed = masks.typed.iter().flat_map(|typed| {
                whole_words(whole, typed).map(move |at| (at..at + typed.len(), mask_of_words(typed)))
            });
            shaped.chain(typed).collect()
        });
        for node in 0..self.nodes.len() {
            if masks.attributes(&mut self.nodes[node].attributes) {
                self.mark_private(node, false);
            }
        }
    }
}

/// Whether an attribute holds what a button copies, which is often a key.
fn is_copied(attribute: &str) -> bool {
    (attribute.contains("copy") || attribute.contains("clipboard"))
        && tokens(attribute).iter().any(|word| word == "copy" || word == "clipboard")
}

/// Where `part` stands in `text`, and is no part of a longer word.
fn whole_words<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins = |letter: char| letter.is_ascii_alphanumeric();
    let places = text.match_indices(part).map(|(at, _)| at);
    places.filter(move |&at| !text[..at].ends_with(joins) && !text[at + part.len()..].starts_with(joins))
}

fn replace_whole(text: &str, part: &str, with: &str) -> String {
    let (mut replaced, mut from) = (String::new(), 0);
    for at in whole_words(text, part) {
        replaced.extend([&text[from..at], with]);
        from = at + part.len();
    }
    replaced + &text[from..]
}

/// Numbers may be data, so they get a digest of their own, which is a number too.
fn mask_of_words(text: &str) -> String {
    let words = letters(&text.replace(char::is_numeric, ""));
    let numbers = text.contains(char::is_numeric).then(|| format!(":{}", number(text)));
    format!("{REDACTED}{words}{}", numbers.unwrap_or_default())
}

/// A text in which each mask's digest stands inside its brackets, where no one takes it for the page's own letters.
pub fn with_readable_masks(text: &str) -> Cow<'_, str> {
    static MASK: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(&format!("{}({}|[0-9]{{6}})", regex::escape(REDACTED), digest_of_words())).ok()
    });
    MASK.as_ref().map_or(text.into(), |mask| mask.replace_all(text, "[redacted #$1]"))
}

fn short_digest(text: &str) -> u64 {
    u64::from_str_radix(&digest(&[text]), 16).unwrap_or_default()
}

/// Five consonants, which spell no word.
fn letters(text: &str) -> String {
    let hash = short_digest(text);
    (0..5).map(|place| char::from(CONSONANTS.as_bytes()[(hash >> (4 * place)) as usize & 15])).collect()
}

fn number(text: &str) -> u64 {
    100_000 + short_digest(text) % 900_000
}

/// Luhn's test, which every card number passes.
fn has_check_digit(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|digit| digit.to_digit(10)).enumerate();
    let weighted =
        digits.map(|(place, digit)| if place % 2 == 1 { 2 * digit % 10 + digit / 5 } else { digit });
    weighted.sum::<u32>() % 10 == 0
}

/// Whether a run of letters and digits changes its kind too often to be words.
fn is_random(run: &str) -> bool {
    let count =
        |parts: fn(u8, u8) -> bool| run.as_bytes().windows(2).filter(|pair| parts(pair[0], pair[1])).count();
    let at_digits = count(|one, next| one.is_ascii_digit() != next.is_ascii_digit());
    let at_capitals = count(|one, next| one.is_ascii_lowercase() && next.is_ascii_uppercase());
    run.len() >= LONGER_THAN_WORDS || at_digits >= 3 || 4 * (at_digits + at_capitals) >= run.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_is_shown_inside_its_brackets() {
        let masked = format!("To {}, [redacted]or {REDACTED}{}", mask_of_words("Ann"), number("1"));
        let shown = format!(
            "To [redacted #{}], [redacted]or [redacted #{}]",
            &mask_of_words("Ann")[REDACTED.len()..],
            number("1")
        );
        assert_eq!(with_readable_masks(&masked), shown);
    }

    #[test]
    fn private_text_is_masked_once_and_still_tells_rows_apart() {
        let masks = Masks::default().with_typed(["Ada Lovelace"]);
        for private in [
            "ann@shop.test",
            "4111 1111 1111 1111",
            "DE89 3704 0044 0532 0130 00",
            "sk_live_abcdefghijkl",
            "q8Zr4TnB0wLx7KdP",
            "Ada Lovelace",
        ] {
            let masked = masks.text(&format!("For {private}, today")).unwrap();
            assert!(masked.starts_with("For [redacted]") && masked.ends_with(", today"), "{masked}");
            assert!(!masked.contains(&private[..7]), "{masked}");
            assert_eq!(masks.text(&masked), None);
        }
        assert_ne!(masks.text("ann@shop.test"), masks.text("bob@shop.test"));
        assert_ne!(masks.text("user1@shop.test"), masks.text("user2@shop.test"));
    }

    #[test]
    fn what_was_typed_only_while_recording_is_masked_in_a_later_page_too() {
        let recorded = [Masks::default().with_typed(["minutes"]).text("Open minutes.txt").unwrap()];
        let showing = |text: &str| Scene {
            nodes: vec![crate::model::scene::Node { text: text.into(), ..Default::default() }],
            ..Scene::default()
        };
        let masks = Masks::default().as_recorded(&recorded, &showing("Open minutes.txt")).unwrap();
        assert_eq!(masks.text("Open minutes.txt").as_ref(), recorded.first());
        assert!(Masks::default().as_recorded(&recorded, &showing("Open agenda.txt")).is_none());
    }

    #[test]
    fn words_numbers_and_what_the_locator_names_stay() {
        let masks = Masks::new(["//td[.='ann@shop.test']"], &[]).with_typed(["Search", "Ann"]);
        for plain in [
            "Order 4111 1111 1111 1112",
            "Datenschutzeinstellungen",
            "openRecentDocuments",
            "ann@shop.test",
            "Searching",
            "Ann",
        ] {
            assert_eq!(masks.text(plain), None, "{plain}");
        }
    }

    #[test]
    fn code_keeps_its_shape_and_loses_its_strings() {
        let masks = Masks::default();
        for (name, value, kept) in [
            ("onclick", "send('hunter', 3)", "send("),
            ("hx-headers", r#"{"X-Key": "hunter"}"#, "{"),
            ("data-props", r#"{"a":["b","hunter and so on"#, "{"),
            ("data-copy", "hunter", ""),
            ("href", "/cart;jsessionid=hunter/edit", "/cart/edit"),
        ] {
            let masked = masks.attribute(name, value).unwrap();
            assert!(masked.starts_with(kept) && !masked.contains("hunter"), "{masked}");
            assert_eq!(masks.attribute(name, &masked), None);
        }
        for (name, value) in [
            ("data-command", "file:save"),
            ("data-tip", "Don't save (it's gone)"),
            ("d", "M1h6v6h2v6H5v2h6v6z"),
        ] {
            assert_eq!(masks.attribute(name, value), None, "{value}");
        }
    }
}
