//! What a person would call an element.

use std::sync::LazyLock;

use regex::Regex;

use super::tree::{Name, TEXT_LIMIT, clip};
use super::{Role, States, Tree};
use crate::digest;
use crate::page::text::tokens;

/// Words of a class that say "this is an icon", and not which.
const ICON_WORDS: &str = "fa fas far fab fal fw bi ion mdi md icon icons glyphicon glyph material symbols \
    svg img solid regular outlined outline fill lg sm xs xl nav inline";
/// Words of a class that say how an icon is framed or tinted.
const FRAME_WORDS: &str =
    "circle square round rounded o alt sharp duotone filled text muted primary secondary";
const BADGE_WORDS: [&str; 8] = ["badge", "label", "count", "counter", "pill", "tag", "chip", "indicator"];
const FLAGS: [&str; 4] = ["new", "beta", "hot", "pro"];
const SHAPES: [&str; 7] = ["path", "line", "rect", "circle", "polygon", "polyline", "ellipse"];
/// The most elements inside a control that are searched for its icon.
const ICON_REACH: usize = 24;

impl Tree<'_> {
    /// What a person would call an element.
    pub(crate) fn name(&self, node: usize) -> &Name {
        self.names[node].get_or_init(|| {
            let role = self.role(node);
            let shown = if role.is_input() { self.label_of(node) } else { self.own_words(node) };
            let is_shown = role.is_input()
                || (shown.contains(char::is_alphanumeric) && !shown.eq_ignore_ascii_case("x"));
            let has_icon = role.is_pressed() || role == Role::Image || (shown.is_empty() && !role.is_input());
            let mut names = std::iter::once(shown).chain(self.hints(node)).filter(|name| !name.is_empty());
            let label =
                names.next().or_else(|| role.is_input().then(|| self.caption(node))).unwrap_or_default();
            let hint = names.find(|name| *name != label).unwrap_or_default();
            Name { label, hint, glyph: if has_icon { self.glyph(node) } else { String::new() }, is_shown }
        })
    }

    fn own_words(&self, node: usize) -> String {
        static COUNT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\s*\(\d+\+?\)$").ok());
        let element = self.node(node);
        if element.tag == "input" {
            return clip(element.attribute("value").unwrap_or_default(), TEXT_LIMIT);
        }
        let pressed = self.role(node).is_pressed();
        // The links and buttons that a heading carries come and go.
        let is_carried = |holder: usize| {
            std::iter::once(holder)
                .chain(self.ancestors(holder))
                .take_while(|&up| up > node)
                .any(|up| self.role(up).is_control())
        };
        let runs = &self.runs[self.spans[node].clone()];
        let has_own_words =
            self.role(node) == Role::Heading && runs.first().is_some_and(|run| !is_carried(run.holder));
        let mut text = self.text_where(node, |holder| {
            self.shown_with(holder, node)
                && !(has_own_words && is_carried(holder))
                && !(pressed && holder != node && self.is_badge(holder))
        });
        // Icon fonts draw their glyphs from the private use area.
        text.retain(|letter| !('\u{e000}'..='\u{f8ff}').contains(&letter));
        let count = COUNT.as_ref().filter(|_| text.ends_with(')')).and_then(|count| count.find(&text));
        text.truncate(count.map(|count| count.start()).filter(|&start| start > 0).unwrap_or(text.len()));
        text.trim().to_owned()
    }

    /// Whether an element is a counter or a flag that a control wears beside its label.
    fn is_badge(&self, node: usize) -> bool {
        let element = self.node(node);
        let words = tokens(element.attribute("class").unwrap_or_default());
        let text = element.text.trim();
        let counts = text.chars().all(|letter| letter.is_numeric() || letter == '+')
            || (FLAGS.iter().any(|flag| flag.eq_ignore_ascii_case(text)) && !self.is_all_of_control(node));
        words.iter().any(|word| word == "badge" || (counts && BADGE_WORDS.contains(&word.as_str())))
    }

    fn is_all_of_control(&self, node: usize) -> bool {
        let control = self.ancestors(node).find(|&up| self.role(up).is_pressed());
        control.is_none_or(|control| self.spans[control] == self.spans[node])
    }

    fn label_of(&self, node: usize) -> String {
        let by_id = self.node(node).attribute("id").and_then(|id| self.labels.get(id).copied());
        let is_worded = |up: usize| self.spans[up].len() > self.spans[node].len();
        let around = self.ancestors(node).take(4).find(|&up| self.node(up).tag == "label" && is_worded(up));
        // A group's label may point at its first choice.
        match around.or(by_id) {
            Some(label) => self.text_where(label, |holder| {
                self.shown_with(holder, label) && !self.subtree(node).contains(&holder)
            }),
            // A switch that is no `input` holds its own label.
            None if self.role(node) == Role::Toggle || self.node(node).tag.contains('-') => self.text(node),
            None => String::new(),
        }
    }

    fn hints(&self, node: usize) -> impl Iterator<Item = String> {
        let element = self.node(node);
        let labelled = element.attribute("aria-labelledby").map(|ids| {
            let texts = ids.split_whitespace().filter_map(|id| self.by_id.get(id)).map(|&by| self.text(by));
            texts.collect::<Vec<_>>().join(" ")
        });
        let own =
            ["aria-label", "placeholder", "alt", "title", "@inner-label"].map(|name| element.attribute(name));
        let inside =
            self.subtree(node).skip(1).take(if self.role(node).is_pressed() { ICON_REACH } else { 0 });
        let inner = inside.filter_map(|inner| {
            ["alt", "aria-label", "title"].into_iter().find_map(|name| self.node(inner).attribute(name))
        });
        let attributes = own.into_iter().flatten().chain(inner).map(str::to_owned);
        let hints =
            labelled.into_iter().chain(attributes).filter(|hint| hint.contains(char::is_alphanumeric));
        hints.map(|hint| clip(&hint, TEXT_LIMIT))
    }

    /// The plain text beside a field that has no label, in a box that they have to themselves.
    fn caption(&self, node: usize) -> String {
        let span = &self.spans[node];
        let before = span.start.checked_sub(1);
        let sides = if self.role(node) == Role::Toggle { [Some(span.end), before] } else { [before, None] };
        let is_other_input = |other: usize| other != node && self.role(other).is_input();
        for side in sides.into_iter().flatten() {
            let Some(run) = self.runs.get(side) else { continue };
            let is_private =
                |&(level, up): &(usize, usize)| level < 2 || !self.subtree(up).take(200).any(is_other_input);
            let mut boxes = self.ancestors(node).take(4).enumerate().take_while(is_private).map(|(_, up)| up);
            let Some(shared) = boxes.find(|&up| self.spans[up].contains(&side)) else {
                continue;
            };
            let between = self.subtree(shared).take(200).filter(|&other| {
                let at = self.spans[other].start;
                if side < span.start { at > side && other < node } else { at <= side && other > node }
            });
            let plain = self.is_plain_text(run.holder) && self.role(run.holder) != Role::Heading;
            if plain && !between.into_iter().any(is_other_input) {
                return clip(run.text, TEXT_LIMIT);
            }
        }
        String::new()
    }

    /// Whether the text of an element is on show and is no control's label.
    pub(super) fn is_plain_text(&self, holder: usize) -> bool {
        let mut around = std::iter::once(holder).chain(self.ancestors(holder).take(3));
        !self.node(holder).is(States::HIDDEN) && !around.any(|node| self.role(node).is_control())
    }

    fn glyph(&self, node: usize) -> String {
        if self.subtree(node).len() > ICON_REACH {
            return String::new();
        }
        let (mut words, mut outline) = (Vec::new(), String::new());
        for inner in self.subtree(node).filter(|&inner| self.shown_with(inner, node)) {
            let element = self.node(inner);
            if SHAPES.contains(&element.tag.as_str()) {
                let geometry = ["d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "width"];
                let values = geometry.into_iter().filter_map(|name| element.attribute(name));
                outline.extend(values.flat_map(str::chars).filter(|letter| letter.is_alphanumeric()));
            } else if matches!(element.tag.as_str(), "img" | "use" | "input") {
                let source =
                    ["src", "href", "xlink:href"].into_iter().find_map(|name| element.attribute(name));
                words.extend(source.map(file_stem).map(str::to_lowercase));
            } else if self.spans[inner].is_empty() && (inner != node || !self.role(node).is_control()) {
                let is_icon = element.tag == "svg" || self.subtree(inner).len() == 1;
                let classes = element.attribute("class").filter(|_| is_icon).unwrap_or_default();
                words.extend(tokens(classes));
                words.extend(tokens(element.attribute("data-icon").unwrap_or_default()));
            }
        }
        words.retain(|word| !word.is_empty() && !ICON_WORDS.split(' ').any(|common| common == word));
        let is_frame = |word: &String| FRAME_WORDS.split(' ').any(|frame| frame == word);
        if !words.iter().all(is_frame) {
            words.retain(|word| !is_frame(word));
        }
        if !outline.is_empty() {
            words.push(digest(&[&outline]));
        }
        words.sort();
        words.dedup();
        clip(&words.join(" "), TEXT_LIMIT)
    }
}

/// `star` of `/icons/star.4f2a.svg?v=2` and of `sprite.svg#star`.
fn file_stem(address: &str) -> &str {
    match address.rsplit_once('#') {
        Some((_, fragment)) => fragment,
        None => address.rsplit('/').next().and_then(|file| file.split(['.', '?']).next()).unwrap_or_default(),
    }
}
