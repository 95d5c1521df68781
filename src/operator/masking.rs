//! The one way by which a page's words reach the rules, a model, the record or the test.

use locum_strategies::page::scene::{Scene, Secrets, States};

use super::Operation;

/// What is kept out of everything that the operator says and writes.
pub(super) struct Masking(Secrets);

impl Operation {
    /// `found` are the secrets in the page's fields. What the request spells out is the user's own word, and stays.
    pub(super) fn masking(&self, found: &[String]) -> Masking {
        let mut secrets = Secrets::new(self.config.settings());
        found.iter().for_each(|secret| secrets.add(secret));
        let asked = [&self.request.url, &self.request.goal].into_iter().chain(&self.request.until);
        Masking(secrets.sparing(asked.map(String::as_str)))
    }
}

impl Masking {
    pub fn scene(&self, scene: &mut Scene) {
        scene.redact(&self.0);
    }

    pub fn text(&self, text: &str) -> String {
        self.0.scrub(text)
    }

    pub fn hides(&self, text: &str) -> bool {
        self.text(text) != text
    }
}

/// All that a masked scene shows as text. A line of the page that is not in it holds something private.
pub(super) struct PublicText(String);

/// A style changes spaces and capitals.
fn plain(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_uppercase)
}

impl PublicText {
    pub fn of(scene: &Scene) -> Self {
        let is_shown = |node: usize| scene.nodes.get(node).is_some_and(|node| !node.is(States::HIDDEN));
        let (mut text, mut open) = (String::new(), Vec::new());
        for next in 0..=scene.nodes.len() {
            let parent = scene.nodes.get(next).map(|node| node.parent);
            while let Some(closed) = open.pop_if(|last: &mut usize| Some(*last) != parent) {
                let node = &scene.nodes[closed];
                text.extend(plain(if is_shown(node.parent) { &node.tail } else { "" }));
            }
            text.extend(plain(if is_shown(next) { &scene.nodes[next].text } else { "" }));
            open.push(next);
        }
        Self(text)
    }

    pub fn holds(&self, line: &str) -> bool {
        self.0.contains(&plain(line).collect::<String>())
    }
}
