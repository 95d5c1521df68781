//! Taking secrets out of a scene, before anything is decided or stored.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Scene;
use crate::model::digest;
use crate::model::settings::Patterns;
use crate::model::text::tokens;

/// What stands where a secret stood.
pub const REDACTED: &str = "[redacted]";

/// A shorter password would match ordinary words.
const SHORTEST_SECRET: usize = 4;
const MOST_SECRETS: usize = 256;
pub(super) const ADDRESSES: [&str; 7] =
    ["href", "src", "action", "formaction", "xlink:href", "poster", "cite"];
const SECRET_WORDS: [&str; 12] = [
    "token",
    "secret",
    "csrf",
    "xsrf",
    "nonce",
    "password",
    "auth",
    "session",
    "jwt",
    "signature",
    "apikey",
    "credential",
];

/// Texts that must never be stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Secrets {
    known: BTreeSet<String>,
    patterns: Patterns,
}

impl Secrets {
    /// No known secret yet, and whatever matches `patterns`.
    pub fn new(patterns: Patterns) -> Self {
        Self { known: BTreeSet::new(), patterns }
    }

    /// Learns one secret, such as a typed password. Past the limit, those that came first stay.
    pub fn add(&mut self, secret: &str) {
        if secret.trim().chars().count() >= SHORTEST_SECRET && self.known.len() < MOST_SECRETS {
            self.known.insert(secret.trim().to_owned());
        }
    }

    /// Whether `text` holds a secret.
    pub fn are_in(&self, text: &str) -> bool {
        self.known.iter().any(|secret| text.contains(secret)) || self.patterns.is_match(text)
    }

    /// `text` with each secret replaced.
    pub fn scrub(&self, text: &str) -> String {
        // Backwards, so that a secret goes before any that it starts with.
        let known =
            self.known.iter().rev().fold(text.to_owned(), |text, secret| text.replace(secret, REDACTED));
        self.patterns.replace_all(&known, REDACTED)
    }

    /// The same, if it holds any.
    pub(crate) fn scrubbed(&self, text: &str) -> Option<String> {
        (!text.is_empty() && self.are_in(text)).then(|| self.scrub(text))
    }

    fn places<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let known = self.known.iter().flat_map(|secret| text.match_indices(secret.as_str()));
        // A pattern for one text must not run on through the boxes that follow it.
        let lines = text.split_inclusive('\n').scan(0, |end, line| {
            Some((std::mem::replace(end, *end + line.len()), line.trim_end_matches('\n')))
        });
        let patterned = lines.flat_map(|(start, line)| {
            self.patterns.places(line).map(move |at| start + at.start..start + at.end)
        });
        known.map(|(at, secret)| at..at + secret.len()).chain(patterned)
    }
}

impl Scene {
    /// Removes secrets from every text and attribute, and marks the elements that showed one.
    pub fn redact(&mut self, secrets: &Secrets) {
        if !secrets.known.is_empty() || secrets.patterns != Patterns::default() {
            self.rewrite_split_texts(|whole| {
                secrets.places(whole).map(|at| (at, REDACTED.to_owned())).collect()
            });
            self.rewrite_texts(|text| secrets.scrubbed(text));
        }
        for node in 0..self.nodes.len() {
            let (attributes, mut is_shown) = (&mut self.nodes[node].attributes, false);
            attributes.retain(|name, _| !names_a_secret(name));
            // A type is the platform's word, even where someone's password is "password".
            for (name, value) in attributes.iter_mut().filter(|(name, _)| *name != "type") {
                if ADDRESSES.contains(&name.as_str()) || value.contains("://") || has_query(value) {
                    *value = without_secrets(value);
                }
                if let Some(scrubbed) = secrets.scrubbed(value) {
                    *value = scrubbed;
                    is_shown |= name == "value";
                }
            }
            if is_shown {
                self.mark_private(node, false);
            }
        }
    }
}

fn names_a_secret(attribute: &str) -> bool {
    attribute.len() > 3
        && attribute != "class"
        && (attribute.ends_with("api-key")
            || tokens(attribute).iter().any(|word| SECRET_WORDS.contains(&word.as_str())))
}

fn has_query(value: &str) -> bool {
    value.split_once('?').is_some_and(|(_, query)| query.contains('='))
}

/// An address without its credentials, and with a digest for its query and for any token.
fn without_secrets(address: &str) -> String {
    if address.starts_with("data:") || address.starts_with("blob:") {
        return format!("data:{}", digest(&[address]));
    }
    let cut = address.find('?').or_else(|| address.find('#').filter(|&at| address[at..].contains('=')));
    let (path, query) = address.split_at(cut.unwrap_or(address.len()));
    let mut segments: Vec<String> = path.split('/').map(str::to_owned).collect();
    for (index, segment) in segments.iter_mut().enumerate() {
        if let Some((_, host)) = segment.rsplit_once('@').filter(|_| index == 2 && path.contains("//")) {
            *segment = host.to_owned();
        } else if segment.len() >= 20 && segment.chars().filter(char::is_ascii_digit).count() >= 3 {
            *segment = digest(&[segment]);
        }
    }
    let path = segments.join("/");
    if query.is_empty() { path } else { format!("{path}?{}", digest(&[query])) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_keeps_its_path_and_nothing_secret() {
        assert_eq!(without_secrets("https://ann:pw@shop.test/a#top"), "https://shop.test/a#top");
        for address in ["/next?code=s3cret", "/cb#access_token=s3cret", "/reset/s3cret0123456789abcdefgh"] {
            assert!(!without_secrets(address).contains("s3cret"), "{address}");
        }
        assert_ne!(without_secrets("/item?id=1"), without_secrets("/item?id=2"));
    }

    #[test]
    fn a_page_full_of_tokens_does_not_push_out_the_password() {
        let mut secrets = Secrets::default();
        secrets.add("a-password");
        (0..1000).for_each(|token| secrets.add(&format!("token-{token}")));
        assert!(secrets.are_in("a-password"));
    }

    #[test]
    fn a_secret_that_is_split_over_spans_goes_and_one_over_cells_is_none() {
        use crate::model::scene::{Node, States};
        let node = |parent, tag: &str, text: &str, tail: &str| Node {
            parent,
            tag: tag.into(),
            text: text.into(),
            tail: tail.into(),
            ..Node::default()
        };
        let nodes = vec![
            node(0, "body", "", ""),
            node(0, "p", "Code AB", ""),
            node(1, "b", "-12", "34 sent"),
            node(0, "td", "AB-12", ""),
            node(0, "td", "34", ""),
        ];
        let mut scene = Scene { nodes, ..Scene::default() };
        scene.redact(&Secrets::new(vec![r"AB-\d{4}".to_owned()].try_into().unwrap()));
        let texts: Vec<_> =
            scene.nodes.iter().map(|node| (&*node.text, &*node.tail, node.is(States::PRIVATE))).collect();
        let kept = [("AB-12", "", false), ("34", "", false)];
        assert_eq!(texts[1..], [[("Code [redacted]", "", true), ("", " sent", true)], kept].concat());
    }

    #[test]
    fn the_longer_of_two_secrets_goes_whole() {
        let mut secrets = Secrets::default();
        secrets.add("hunter");
        secrets.add("hunter-2b");
        assert_eq!(secrets.scrub("a hunter-2b"), "a [redacted]");
    }
}
