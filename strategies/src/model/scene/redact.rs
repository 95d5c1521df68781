//! Taking secrets out of a scene, before anything is decided or stored.

use std::collections::BTreeSet;

use super::{Scene, States};
use crate::model::digest;
use crate::model::settings::Patterns;
use crate::model::text::tokens;

/// What stands where a secret stood.
pub const REDACTED: &str = "[redacted]";

/// A shorter password would match ordinary words.
const SHORTEST_SECRET: usize = 4;
const MOST_SECRETS: usize = 256;
const ADDRESSES: [&str; 7] = ["href", "src", "action", "formaction", "xlink:href", "poster", "cite"];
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
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    known: BTreeSet<String>,
    patterns: Patterns,
}

impl Secrets {
    /// No known secret yet, and whatever matches `patterns`.
    pub fn new(patterns: Patterns) -> Self {
        Self { known: BTreeSet::new(), patterns }
    }

    /// Learns one secret, such as a typed password.
    pub fn add(&mut self, secret: &str) {
        if secret.trim().chars().count() >= SHORTEST_SECRET {
            if self.known.len() >= MOST_SECRETS {
                self.known.pop_first();
            }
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

    fn scrub_in_place(&self, text: &mut String) -> bool {
        let found = !text.is_empty() && self.are_in(text);
        if found {
            *text = self.scrub(text);
        }
        found
    }
}

impl Scene {
    /// Removes secrets from every text and attribute, and marks the elements that showed one.
    pub fn redact(&mut self, secrets: &Secrets) {
        for index in 0..self.nodes.len() {
            let node = &mut self.nodes[index];
            node.attributes.retain(|name, _| !names_a_secret(name));
            let mut shown = secrets.scrub_in_place(&mut node.text);
            // A type is the platform's word, even where someone's password is "password".
            for (name, value) in node.attributes.iter_mut().filter(|(name, _)| *name != "type") {
                if ADDRESSES.contains(&name.as_str()) || value.contains("://") || has_query(value) {
                    *value = without_secrets(value);
                }
                shown |= secrets.scrub_in_place(value) && name == "value";
            }
            if shown {
                node.states = node.states | States::PRIVATE;
            }
            let parent = node.parent;
            if secrets.scrub_in_place(&mut node.tail)
                && let Some(parent) = self.nodes.get_mut(parent)
            {
                parent.states = parent.states | States::PRIVATE;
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
    fn the_longer_of_two_secrets_goes_whole() {
        let mut secrets = Secrets::default();
        secrets.add("hunter");
        secrets.add("hunter-2b");
        assert_eq!(secrets.scrub("a hunter-2b"), "a [redacted]");
    }
}
