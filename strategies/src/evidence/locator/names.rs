//! Signs that a name which the locator uses, and a candidate lacks, is still in the release.

use super::ScriptSearch;
use super::meets::{has_tag, is_label, meets};
use crate::evidence::likeness::Lookalike;
use crate::evidence::renames::Change;
use crate::evidence::{Observer, Pair};
use crate::model::evidence::{Evidence, Kind, Label};
use crate::model::locator::{Compound, Test};
use crate::model::scene::Role;
use crate::model::settings::AttributeKind;
use crate::model::text::{Identifier, Wording, is_state_word};

/// A number with this many digits is a record's or a date's, and counts no places.
const LONG_NUMBER: usize = 3;

/// A class, or an attribute's value, that a locator names and a candidate lacks.
pub(super) struct LostName<'t> {
    attribute: &'t str,
    value: &'t str,
    /// The step that names it.
    step: &'t Compound,
    /// The live elements that may stand for that step: the candidate, or its ancestors.
    bearers: Vec<usize>,
}

impl<'t> LostName<'t> {
    pub fn all_in(test: &'t Test, step: &'t Compound, bearers: Vec<usize>) -> Vec<Self> {
        let name = |attribute, value| Self { attribute, value, step, bearers: bearers.clone() };
        match test {
            Test::Class(class) => vec![name("class", class)],
            Test::Attribute(attribute, _, classes) if attribute == "class" => {
                classes.split_whitespace().map(|class| name("class", class)).collect()
            }
            Test::Attribute(attribute, _, value) => vec![name(attribute, value)],
            Test::Any(arms) => {
                arms.iter().flatten().flat_map(|test| Self::all_in(test, step, bearers.clone())).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Observer<'_> {
    /// Why a lost name may be yet to come, or may name something else that is still there.
    pub(super) fn sign_of_life(
        &self,
        lost: &LostName<'_>,
        pair: &Pair<'_>,
        evidence: &Evidence,
        scripts: ScriptSearch<'_>,
    ) -> Option<String> {
        let (attribute, value, kind) = (lost.attribute, lost.value, self.attribute_kind(lost.attribute));
        if (attribute == "role" && !self.has_another_role(lost, pair.seen, evidence))
            || kind == AttributeKind::Type
            || self.is_still_there(lost)
        {
            return None;
        }
        if kind == AttributeKind::Class && self.case.scene.styled.iter().any(|class| class == value) {
            return Some(format!("the page's style sheets still style `{value}`, so it may be a state"));
        }
        let successors = self.successors(lost, pair.seen);
        let changes = successors.iter().map(|&new| (self.change(attribute, value, new, pair, evidence), new));
        let renamed = changes.clone().find(|&(change, _)| change == Change::Renamed);
        let change = renamed.or(changes.max());
        let is_name = kind.is_hook()
            || matches!(kind, AttributeKind::Class | AttributeKind::Name)
            || attribute == "value";
        let is_own = lost.bearers == [pair.seen.node];
        let is_only_seen =
            !self.is_operated() && !matches!(evidence.kind, Kind::Member | Kind::Container | Kind::Blank);
        let is_looked_at = is_only_seen && is_own;
        if !is_name
            && self.is_rebuilt(lost, pair.seen)
            && change.is_some_and(|(change, _)| change != Change::Renumbered)
        {
            return None;
        }
        if let Some((change, new)) = change {
            let is_another = match change {
                Change::Sibling | Change::Renumbered => true,
                _ if is_label(attribute) && attribute != "value" => true,
                _ if !is_name => !self.is_same_address(lost, new, change),
                Change::Renamed => false,
                // Style libraries keep a state in a made-up class, and a text that is only read may show it.
                Change::Opaque => {
                    is_looked_at && kind == AttributeKind::Class && !self.has_its_text(pair.seen)
                }
                // No build makes a test id up, so a code in one is a record's.
                Change::Recoded => kind == AttributeKind::TestId || !self.is_the_same_record(pair, evidence),
                Change::Extended if kind == AttributeKind::Class => true,
                // A list's members come and go, so its neighbours say little. A rename puts one class for one.
                Change::Unrelated if kind == AttributeKind::Class && evidence.kind == Kind::Member => {
                    successors.iter().filter(|new| !self.is_tool_made(new)).count() > 1
                }
                Change::Unrelated | Change::Extended => {
                    (is_looked_at
                        || (is_only_seen && kind.is_hook() && self.target.description.role != Role::Image))
                        || !self.is_all_that_changed(lost, new, pair, evidence)
                }
            };
            // The scripts that make the new value would make the old one too, if it were a state.
            let has_left = |scripts: ScriptSearch<'_>| {
                change != Change::Renumbered
                    && !is_name
                    && scripts(new) == Some(true)
                    && scripts(value) == Some(false)
            };
            if is_another && !has_left(scripts) {
                return Some(format!(
                    "its {attribute} is `{new}` and not `{value}`, which may be a change of state or data rather than a rename"
                ));
            }
        }
        if successors.is_empty() && self.is_missed(lost, pair.seen, evidence, is_only_seen) {
            return Some(format!("nothing has taken the place of `{value}`, so it may be yet to come"));
        }
        if self.names_a_number(lost, pair) {
            return Some(format!("nothing about it has the number in `{value}`"));
        }
        if renamed.is_none()
            && let Some(reason) = self.as_a_condition(lost, pair, &successors, is_looked_at)
        {
            return Some(reason);
        }
        // A common word is in every large script, so it shows life only where nothing else would catch a mistake.
        let words = Identifier::new(value).meaning().len();
        let is_telling = !self.is_tool_made(value) && (words > 1 || (words == 1 && is_looked_at));
        (is_telling && scripts(value) == Some(true))
            .then(|| format!("the page's scripts still hold `{value}`"))
    }

    /// Whether a name that went with no successor may have been what the test asserts.
    fn is_missed(
        &self,
        lost: &LostName<'_>,
        seen: &Lookalike,
        evidence: &Evidence,
        is_only_seen: bool,
    ) -> bool {
        if lost.bearers == [seen.node] {
            // Without its key, only its text says which value it shows.
            return is_only_seen
                && self.attribute_kind(lost.attribute).is_hook()
                && !self.has_its_text(seen)
                && !evidence.keeps_own_key();
        }
        let is_text = |test: &&Test| matches!(test, Test::Text(..) | Test::Has(_));
        let mut texts = lost.step.tests.iter().filter(is_text);
        if texts.any(|text| lost.bearers.iter().any(|&bearer| meets(self.tree, text, bearer))) {
            return false;
        }
        // Unless a text names it, the box around it is what says whose it is, or which state the page is in.
        match self.attribute_kind(lost.attribute) {
            AttributeKind::Other => lost.attribute != "role",
            AttributeKind::TestId => is_only_seen || !evidence.keeps_own_key(),
            _ => is_only_seen,
        }
    }

    /// Whether a text that is only looked at has a role in place of the one that it was sought by.
    fn has_another_role(&self, lost: &LostName<'_>, seen: &Lookalike, evidence: &Evidence) -> bool {
        evidence.kind == Kind::Text
            && lost.bearers == [seen.node]
            && self.tree.node(seen.node).attribute("role").is_some()
    }

    fn has_its_text(&self, seen: &Lookalike) -> bool {
        self.target.description.label == seen.prepared.description.label
    }

    /// A code in a key may be a record's id, so not even a number near it may differ.
    fn is_the_same_record(&self, pair: &Pair<'_>, evidence: &Evidence) -> bool {
        let (then, now) = (&self.target.description, &pair.seen.prepared.description);
        let is_as_it_was =
            self.has_its_text(pair.seen) && (&then.before, &then.after) == (&now.before, &now.after);
        pair.then.are_verbatim_in(&pair.now) && (is_as_it_was || evidence.kind == Kind::Member)
    }

    /// Whether a value that is no name, such as an address, still says the same, or is one that a click will check.
    fn is_same_address(&self, lost: &LostName<'_>, new: &str, change: Change) -> bool {
        let (ours, theirs) = (Identifier::new(lost.value), Identifier::new(new));
        // As when every address gains a language or a version. A query is kept as a digest, and cannot be compared.
        let gained = theirs
            .words
            .strip_suffix(&ours.words[..])
            .filter(|_| !ours.words.is_empty() && !new.contains('?'));
        let has_moved = gained.is_some_and(|gained| gained.iter().all(|word| word.len() <= 2))
            && theirs.numbers.ends_with(&ours.numbers);
        let is_clicked =
            self.attribute_kind(lost.attribute) == AttributeKind::Destination && self.case.baseline.operated;
        has_moved || (is_clicked && !new.contains('?') && change != Change::Extended)
    }

    /// Nothing in two unrelated names says that one is the other renamed, so all else must be as it was.
    fn is_all_that_changed(
        &self,
        lost: &LostName<'_>,
        new: &str,
        pair: &Pair<'_>,
        evidence: &Evidence,
    ) -> bool {
        let theirs = Identifier::new(new);
        let gained = theirs.lacking_in(&Identifier::new(lost.value));
        // As in `<x-card id=garage heading=Garage>`.
        let mut said = lost.bearers.iter().flat_map(|&node| &self.tree.node(node).attributes);
        let names_contents = said.any(|(name, value)| {
            self.attribute_kind(name) == AttributeKind::Other
                && !name.contains('-')
                && name != "role"
                && value != new
                && Wording::new(value).has_words(&gained)
        });
        let has_its_label = matches!(evidence.label, Label::Same | Label::Synonym | Label::Missing);
        // As in `<button id=staging>`, on a card whose title is out of a neighbour's reach.
        let name = gained.join(" ");
        let is_name = |text: &str| !name.is_empty() && text.trim().eq_ignore_ascii_case(&name);
        let names_view = self.tree.elements().any(|node| is_name(&self.tree.node(node).text))
            && !pair.then.texts().chain(&pair.then.near).any(|text| is_name(text))
            && !self.label_has(pair, &gained);
        has_its_label
            && !names_view
            && pair.then.are_unchanged_in(&pair.now)
            && !names_contents
            && !self.tree.is_busy()
    }

    /// Whether a control that the test operates is now a custom element, or no longer one. No state does that.
    fn is_rebuilt(&self, lost: &LostName<'_>, seen: &Lookalike) -> bool {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        self.case.baseline.operated
            && lost.bearers == [seen.node]
            && then.role == now.role
            && then.tag.contains('-') != now.tag.contains('-')
    }

    /// Whether the value only moved: to another test attribute, or out of a longer list of classes.
    fn is_still_there(&self, lost: &LostName<'_>) -> bool {
        let kind = self.attribute_kind(lost.attribute);
        lost.bearers.iter().map(|&node| self.tree.node(node)).any(|bearer| {
            if kind == AttributeKind::Class {
                return bearer.classes().any(|class| class == lost.value);
            }
            let is_same_slot = |name: &str| {
                kind.is_hook() && self.attribute_kind(name).is_hook()
                    || name.starts_with("data-") && bearer.attribute(lost.attribute).is_none()
            };
            bearer
                .attributes
                .iter()
                .any(|(name, value)| value == lost.value && name != lost.attribute && is_same_slot(name))
        })
    }

    /// The values that stand in the lost one's slot, and did not while recording.
    fn successors(&self, lost: &LostName<'_>, seen: &Lookalike) -> Vec<&str> {
        let (then, kind) = (&self.target.description, self.attribute_kind(lost.attribute));
        let is_own = lost.bearers == [seen.node];
        let was_there = |value: &str| match kind {
            AttributeKind::Class if is_own => then.classes().any(|class| class == value),
            _ if is_own => then.attributes.values().any(|old| old == value),
            _ => then.path.0.iter().any(|step| step.has(value)),
        };
        let old = Identifier::new(lost.value);
        // A second spelling that stood beside the old one, as `lm-Tab` beside `p-Tab`, is the same name.
        let is_alias = |value: &str| old.has_same_ending(&Identifier::new(value));
        let in_slot = |name: &str| {
            name == lost.attribute || (kind == AttributeKind::TestId && self.attribute_kind(name) == kind)
        };
        let attributes = lost.bearers.iter().flat_map(|&node| &self.tree.node(node).attributes);
        let values = attributes.filter(|(name, _)| in_slot(name)).flat_map(|(_, value)| match kind {
            AttributeKind::Class => value.split_whitespace().collect(),
            _ => vec![value.as_str()],
        });
        values.filter(|value| !was_there(value) || is_alias(value)).collect()
    }

    /// Whether the locator names a record's number or a date, which the candidate has nowhere.
    fn names_a_number(&self, lost: &LostName<'_>, pair: &Pair<'_>) -> bool {
        let parts = lost.value.split(|letter: char| !letter.is_alphanumeric());
        let mut numbers =
            parts.filter(|part| part.len() >= LONG_NUMBER && part.chars().all(char::is_numeric));
        let values = lost.bearers.iter().flat_map(|&node| self.tree.node(node).attributes.values());
        let texts = values.chain(pair.now.texts()).chain([&pair.seen.prepared.description.label]);
        let has = |number: &str| {
            texts
                .clone()
                .any(|text| text.split(|letter: char| !letter.is_numeric()).any(|part| part == number))
        };
        lost.attribute != "class" && !self.is_tool_made(lost.value) && numbers.any(|number| !has(number))
    }

    /// Why a name that was not plainly renamed reads as a state that the test is waiting for.
    fn as_a_condition(
        &self,
        lost: &LostName<'_>,
        pair: &Pair<'_>,
        successors: &[&str],
        is_looked_at: bool,
    ) -> Option<String> {
        let (value, kind) = (lost.value, self.attribute_kind(lost.attribute));
        let is_state = |value: &str| {
            Identifier::new(value)
                .meaning()
                .iter()
                .any(|word| is_state_word(word) && !self.label_has(pair, &[word]))
        };
        let is_own = lost.bearers == [pair.seen.node];
        if (kind == AttributeKind::Class || is_looked_at) && is_state(value) {
            return Some(format!("`{value}` reads as a state"));
        }
        if let Some(state) = successors
            .first()
            .filter(|_| is_own && kind == AttributeKind::Class && successors.iter().all(|new| is_state(new)))
        {
            return Some(format!("it has the class `{state}`, which reads as another state than `{value}`"));
        }
        if kind.is_hook() || self.is_tool_made(value) {
            return None;
        }
        let same_tag = self.rivals.iter().map(|rival| &rival.description);
        let was_anothers = |class: &&str| {
            same_tag.clone().any(|rival| {
                rival.classes().any(|has| has == *class) && rival.classes().all(|has| has != value)
            })
        };
        if kind == AttributeKind::Class
            && is_own
            && !successors.is_empty()
            && successors.iter().all(was_anothers)
        {
            return Some(format!("it has the class `{}`, which others had beside `{value}`", successors[0]));
        }
        let is_condition = self.is_found_without(lost)
            || (kind == AttributeKind::Class
                && successors.is_empty()
                && self.is_otherwise_unchanged(pair.seen));
        is_condition.then(|| format!("it only lacks `{value}`, which may be a state that is yet to come"))
    }

    /// Whether the rest of the step finds the same element alone, so that the lost part was there as a condition.
    fn is_found_without(&self, lost: &LostName<'_>) -> bool {
        let [bearer] = lost.bearers[..] else { return false };
        let kept: Vec<_> = lost
            .step
            .tests
            .iter()
            .filter(|test| **test != Test::Position && meets(self.tree, test, bearer))
            .collect();
        let has_rest = |other: usize| {
            has_tag(self.tree, lost.step, other) && kept.iter().all(|test| meets(self.tree, test, other))
        };
        let is_key = |test: &&Test| !matches!(test, Test::Text(..) | Test::Has(_));
        // An attribute that is no name is seldom a way to an element that a text or a tag already finds.
        let is_asserted = self.attribute_kind(lost.attribute) == AttributeKind::Other
            && !self.case.baseline.operated
            && !is_label(lost.attribute)
            && lost.attribute != "role"
            && lost.step.tag.as_ref().is_some_and(|tag| tag.contains('-') || !kept.is_empty());
        (is_asserted || kept.iter().any(is_key))
            && self.tree.elements().filter(|&other| has_rest(other)).eq([bearer])
    }

    /// Whether nothing about a candidate is new. A rename leaves something in the old name's place.
    fn is_otherwise_unchanged(&self, seen: &Lookalike) -> bool {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let has_names =
            now.attribute("class").is_some() || now.attribute("id").is_some() || now.role == Role::Content;
        (&then.tag, &then.path) == (&now.tag, &now.path)
            && has_names
            && now.attributes.keys().all(|name| then.attribute(name).is_some())
            && self.tree.node(seen.node).classes().all(|class| then.classes().any(|had| had == class))
    }

    /// The class that is the only thing to have changed about a candidate.
    pub(super) fn only_lost_class(&self, lost: &LostName<'_>, seen: &Lookalike) -> Option<String> {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let is_own_class =
            lost.attribute == "class" && lost.bearers == [seen.node] && !self.is_still_there(lost);
        (is_own_class && (&then.tag, &then.shape, &then.path) == (&now.tag, &now.shape, &now.path))
            .then(|| lost.value.to_owned())
    }
}
