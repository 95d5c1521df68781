//! The least edit: the user's own locator, with only its broken parts changed.

use std::ops::Range;

use super::first::is_any_box;
use super::mark::name_test;
use super::outline::{Outline, Syntax};
use super::{Context, Purpose, Suggestion};
use crate::locator::branches;
use crate::locator::{
    Axis, Comparison, Condition, Locator, Named, Part, Reading, Step, Subject, css_identifier, css_quoted,
    matches,
};
use crate::page::scene::RAW;
use crate::page::text::{is_state_word, normalise, overlap, tokens};

/// The share of their words that two values must have in common to be one value, renamed.
const RELATED: f32 = 0.5;
/// How many ancestors or earlier siblings are tried for one step.
const REACH: usize = 40;
/// The most ways to mend one step that are tried.
const MOST_WAYS: usize = 8;

/// A stretch of the locator, and what replaces it.
type Edit = (Range<usize>, String);

/// Edits of a locator of CSS or XPath that fit the chosen element, whatever else they fit.
pub(super) fn unchecked_edits(context: &Context<'_>) -> Vec<Locator> {
    let old = &context.request.case.locator;
    // The edits of one branch leave the others as they are.
    let mut outlines = Outline::of_each_branch(old);
    outlines.retain(|outline| outline.conditions().next().is_some());
    let ways = outlines.iter().flat_map(|outline| {
        let mender = Mender { context, outline };
        let ways = mender.ways_to_mend_last().into_iter();
        ways.flat_map(|edits| mender.with_earlier_steps(edits)).collect::<Vec<_>>()
    });
    ways.filter_map(|edits| Some(Locator::new(&old.using, applied(&old.value, edits)?))).collect()
}

impl Context<'_> {
    /// Edits of the old locator that may match the chosen elements, best first.
    pub fn least_edits(&self) -> Vec<Suggestion> {
        let old = &self.request.case.locator;
        if old.using.ends_with("link text") {
            let text = self
                .text(self.node)
                .filter(|text| text.comparison == Comparison::Equals || old.using.starts_with("partial"));
            let text = text.filter(|_| self.tree().node(self.node).tag == "a");
            return text
                .map(|text| Suggestion::exact(Locator::new(&old.using, text.value)))
                .into_iter()
                .collect();
        }
        unchecked_edits(self).into_iter().filter_map(|edit| self.checked(edit)).collect()
    }

    /// An edit as a suggestion, unless the scene shows that it finds something else.
    fn checked(&self, locator: Locator) -> Option<Suggestion> {
        if locator == self.request.case.locator {
            return None;
        }
        let matches = matches(&branches(&locator), self.tree());
        if matches.iter().all(|node| self.request.nodes.contains(node)) {
            return Some(Suggestion::exact(locator));
        }
        if matches.first() != Some(&self.node) || !self.matched_several() {
            return None;
        }
        match self.request.purpose {
            Purpose::Heal => Some(Suggestion { locator, first_suffices: true }),
            Purpose::Proposal => self.first_match(&Outline::of(&locator)?).map(Suggestion::exact),
        }
    }
}

struct Mender<'a> {
    context: &'a Context<'a>,
    outline: &'a Outline<'a>,
}

impl Mender<'_> {
    /// The ways to make the last step fit the chosen element.
    fn ways_to_mend_last(&self) -> Vec<Vec<Edit>> {
        let (step, node) = (self.outline.last(), self.context.node);
        let mut ways = vec![Vec::from_iter(self.retagged(step, node))];
        for (part, named) in self.broken(step, node) {
            let edits = match self.renamed(step, named, node, &[]) {
                Some(edit) => vec![edit],
                None if self.outline.state(step, part).is_some() => {
                    Vec::from_iter(self.restated(step, part, node))
                }
                None => self
                    .revalued(named, node)
                    .into_iter()
                    .chain(self.replacements(step, part, named))
                    .collect(),
            };
            let extended = |way: &Vec<Edit>| {
                // Two classes may have become one.
                let once = |edit: &Edit| match way.iter().any(|(_, text)| *text == edit.1) {
                    true => (part.removal.clone(), String::new()),
                    false => edit.clone(),
                };
                edits.iter().map(|edit| [way.clone(), vec![once(edit)]].concat()).collect::<Vec<_>>()
            };
            ways = ways.iter().flat_map(extended).take(MOST_WAYS).collect();
        }
        ways
    }

    /// Adds what makes each earlier step fit an element around the chosen one.
    fn with_earlier_steps(&self, mut edits: Vec<Edit>) -> Vec<Vec<Edit>> {
        let (tree, mut node) = (self.context.tree(), self.context.node);
        for (at, pair) in self.outline.steps.windows(2).enumerate().rev() {
            let (step, next) = (&pair[0], &pair[1]);
            let candidates: Vec<usize> = match next.axis {
                Axis::Child if next.has_position() => tree.parent(node).into_iter().collect(),
                axis => axis.reversed().from(tree, node),
            };
            // A wrapper may well fit a step once it is changed, and is not what the step meant.
            let cost =
                |more: &[Edit]| (more.iter().filter(|(span, _)| *span != next.axis_span).count(), more.len());
            let mended = candidates.into_iter().take(REACH).filter_map(|candidate| {
                let mut more = self.mended(step, candidate, &edits)?;
                if next.axis == Axis::Child && tree.parent(node) != Some(candidate) {
                    let loose = if self.outline.syntax == Syntax::Css { " " } else { "//" };
                    more.push((next.axis_span.clone(), loose.to_owned()));
                }
                Some((candidate, more))
            });
            let Some((found, more)) = mended.min_by_key(|(_, more)| cost(more)) else {
                let boxes = self.other_boxes(at + 1, node).into_iter();
                return boxes.map(|edit| [edits.clone(), vec![edit]].concat()).collect();
            };
            node = found;
            edits.extend(more);
        }
        vec![edits]
    }

    /// The edits that put a box around `node` in the place of the first steps, where those named only boxes.
    fn other_boxes(&self, lost: usize, node: usize) -> Vec<Edit> {
        let (context, outline) = (self.context, self.outline);
        let (gone, kept) = outline.steps.split_at(lost);
        // One step alone says no more than a locator that is built anew.
        if kept.len() < 2
            || outline.positions() > 1
            || !gone.iter().all(|step| is_any_box(outline, step))
            || !matches!(kept[0].axis, Axis::Child | Axis::Descendant)
        {
            return Vec::new();
        }
        let boxes = context.boxes(REACH).filter(|&up| up < node).flat_map(|up| context.box_marks(up));
        let spelt = boxes.take(MOST_WAYS).filter_map(|mark| match outline.syntax {
            Syntax::Css => Some(mark.css? + " "),
            _ => Some(mark.xpath + "//"),
        });
        spelt.map(|text| (gone[0].tag_span.start..kept[0].tag_span.start, text)).collect()
    }

    /// What makes an earlier step fit an element, if only plain renames do.
    fn mended(&self, step: &Step, node: usize, made: &[Edit]) -> Option<Vec<Edit>> {
        let renames = self.broken(step, node).map(|(part, named)| {
            self.renamed(step, named, node, made)
                .or_else(|| self.reworded(part, named, node))
                .or_else(|| self.restated(step, part, node))
        });
        let mut edits: Vec<Edit> = renames.collect::<Option<_>>()?;
        if let Some(edit) = self.retagged(step, node) {
            // Any element would fit a step that has only a tag.
            let is_known =
                step.conditions().any(|condition| condition.holds(self.context.tree(), node).is_some());
            edits.push(is_known.then_some(edit)?);
        }
        Some(edits)
    }

    fn broken<'s>(&self, step: &'s Step, node: usize) -> impl Iterator<Item = (&'s Part, &'s Named)> {
        let named = step.parts.iter().filter_map(|part| Some((part, part.named()?)));
        named.filter(move |(_, named)| named.condition.holds(self.context.tree(), node) == Some(false))
    }

    fn retagged(&self, step: &Step, node: usize) -> Option<Edit> {
        let tree = self.context.tree();
        let span = Some(step.tag_span.clone()).filter(|_| !step.has_tag(tree, node))?;
        Some(match self.outline.syntax {
            Syntax::Css => (span, css_identifier(&tree.node(node).tag)),
            _ => (span, name_test(tree, node)),
        })
    }

    /// The edit after which a part says the same of an element in the new release's spelling.
    fn renamed(&self, step: &Step, named: &Named, node: usize, made: &[Edit]) -> Option<Edit> {
        let (tree, old) = (self.context.tree(), &named.condition);
        let holds = |subject: &Subject| {
            Condition { subject: subject.clone(), ..old.clone() }.holds(tree, node) == Some(true)
        };
        if old.is_class() {
            let class = self.renamed_class(step, old, node, made)?;
            let renamed = Condition { value: class.to_owned(), ..old.clone() };
            return self.with_value(named, class).filter(|_| renamed.holds(tree, node) == Some(true));
        }
        let Some(name) = old.attribute_name() else {
            let reading = [Reading::Whole, Reading::Trimmed]
                .into_iter()
                .find(|&reading| holds(&Subject::Text(reading)))?;
            return Some((named.subject.clone()?, reading.xpath().to_owned()));
        };
        // One that the element bore beside it all along, as a `type` beside an `id`, is not its new name.
        let recorded = self.context.request.recorded().filter(|_| node == self.context.node);
        let is_old = |other: &str| recorded.is_some_and(|then| then.element.attribute(other).is_some());
        let names = tree.node(node).attributes.keys().filter(|other| {
            let is_plain = other.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
            is_plain
                && !other.starts_with(RAW)
                && *other != "class"
                && !is_old(other)
                && holds(&Subject::Attribute((*other).clone()))
        });
        // Many attributes say "true", and each of them tells another state.
        let names = names.filter(|_| !matches!(old.value.as_str(), "" | "true" | "false"));
        match names.min_by_key(|other| strsim::levenshtein(name, other)).zip(named.subject.clone()) {
            Some((other, span)) => Some((span, other.clone())),
            None => {
                let value = tree.node(node).attribute(name)?;
                self.revalued(named, node).filter(|_| is_related(&old.value, value) && !tells_state(name))
            }
        }
    }

    /// The edit for a state that has another word now, on an element that the rest of the step still names.
    fn restated(&self, step: &Step, part: &Part, node: usize) -> Option<Edit> {
        let named = part
            .named()
            .filter(|named| named.condition.is_class() && self.outline.state(step, part).is_some())?;
        let is_known = step.conditions().any(|other| other.holds(self.context.tree(), node) == Some(true));
        let is_state =
            |class: &&str| tells_state(class) && step.conditions().all(|other| other.value != *class);
        let states: Vec<&str> = self.context.lasting_classes(node).filter(is_state).collect();
        let [state] = states[..] else { return None };
        self.with_value(named, state).filter(|_| is_known)
    }

    /// The edit for a text that has only other capitals, or a counter after it.
    fn reworded(&self, part: &Part, named: &Named, node: usize) -> Option<Edit> {
        let is_same = |now: &Condition| normalise(&now.value) == normalise(&named.condition.value);
        let text = Reading::Trimmed.of(self.context.tree(), node).filter(|_| named.condition.is_text())?;
        let now = self.context.lasting.caption(&text).filter(is_same)?;
        (self.outline.syntax == Syntax::XPath).then(|| (part.span.clone(), now.predicate()))
    }

    fn renamed_class(&self, step: &Step, old: &Condition, node: usize, made: &[Edit]) -> Option<&str> {
        let is_free = |class: &&str| !step.conditions().any(|other| other.value == *class);
        let related =
            self.context.lasting_classes(node).filter(is_free).filter(|class| is_related(&old.value, class));
        // Of `jp-mod-current` and `lm-mod-current`, take the one whose prefix another part was given.
        let goes_along =
            |class: &str| made.iter().any(|(_, text)| text.split('-').next() == class.split('-').next());
        let score = |class: &str| overlap(&tokens(&old.value), &tokens(class));
        related.min_by(|one, other| {
            score(other).total_cmp(&score(one)).then(goes_along(other).cmp(&goes_along(one)))
        })
    }

    /// The edit that gives an attribute or a text the value that it has now, if that one lasts.
    fn revalued(&self, named: &Named, node: usize) -> Option<Edit> {
        let (context, old) = (self.context, &named.condition);
        let now = match &old.subject {
            _ if old.is_class() || old.value.is_empty() || !context.lasting.is_shared(&old.subject) => {
                return None;
            }
            Subject::Attribute(name) => context.attribute(node, name)?,
            _ => context.text(node)?,
        };
        let kept = Condition { value: now.value.clone(), ..old.clone() };
        if kept.holds(context.tree(), node) != Some(true) {
            return None;
        }
        // Clients spell `By.ID` as `[id="…"]`, which nobody typed.
        let is_lone_id = old.attribute_name() == Some("id")
            && self.outline.text.trim_start_matches('*')
                == format!("[id=\"{}\"]", &self.outline.text[named.value.clone()]);
        if is_lone_id {
            return Some((0..self.outline.text.len(), now.css(context.quote)?));
        }
        self.with_value(named, &now.value)
    }

    /// The edits that put something else in the place of a part, or leave it out.
    fn replacements(&self, step: &Step, part: &Part, named: &Named) -> Vec<Edit> {
        let (context, old) = (self.context, &named.condition);
        // With nothing of the user's left, a locator that is built anew is the better one.
        if self.outline.conditions().count() < 2 || old.is_text() {
            return Vec::new();
        }
        let is_new = |new: &Condition| !step.conditions().any(|other| other.value == new.value);
        let mut others: Vec<Condition> = context.own_conditions().into_iter().filter(is_new).collect();
        let is_hook = |new: &Condition| {
            new.attribute_name()
                .is_some_and(|name| context.describer.settings.attributes.kind(name).is_hook())
        };
        others.sort_by_key(|new| (!is_hook(new), new.is_class() != old.is_class()));
        let spelt = |new: &Condition| match self.outline.syntax {
            Syntax::Css => new.css(named.quote.unwrap_or(context.quote)),
            _ => Some(new.predicate()),
        };
        let mut edits: Vec<Edit> =
            others.iter().filter_map(spelt).map(|text| (part.span.clone(), text)).collect();
        let is_sound = |other: &Condition| other.holds(context.tree(), context.node) == Some(true);
        let removal = (part.removal.clone(), String::new());
        if step.conditions().any(|other| !other.is_class() && is_sound(other)) {
            edits.insert(0, removal);
        } else if step.tag.is_some() && context.describer.is_generated(&old.value) {
            edits.push(removal);
        }
        edits
    }

    /// The edit that writes a value as the old one was written.
    fn with_value(&self, named: &Named, value: &str) -> Option<Edit> {
        let span = named.value.clone();
        match (self.outline.syntax, named.quote) {
            (Syntax::Css, Some(quote)) => Some((span.start - 1..span.end + 1, css_quoted(value, quote))),
            (Syntax::Css, None) => Some((span, css_identifier(value))),
            (_, quote) => (!value.contains(quote?)).then(|| (span, value.to_owned())),
        }
    }
}

/// Whether one value is another, renamed: they share words, and end in the same state or in none.
fn is_related(old: &str, new: &str) -> bool {
    let (ours, theirs) = (tokens(old), tokens(new));
    let state = |words: &[String]| words.last().filter(|word| is_state_word(word)).cloned();
    overlap(&ours, &theirs) >= RELATED && state(&ours) == state(&theirs)
}

fn tells_state(name: &str) -> bool {
    tokens(name).last().is_some_and(|word| is_state_word(word))
}

/// None if two edits overlap.
fn applied(text: &str, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, new) in &edits {
        edited.extend([text.get(copied..span.start)?, new]);
        copied = span.end;
    }
    Some(edited + &text[copied..])
}
