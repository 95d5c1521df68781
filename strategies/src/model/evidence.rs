//! All that was observed of one candidate. The gate's rules read this, and nothing else.

use serde::{Deserialize, Serialize};

use super::is_default;
use super::scene::REDACTED;

pub(crate) const SAME_LABEL: &str = "the same label";

/// How one live element stands to the recorded one.
///
/// Each objection is a clause about the candidate, such as "it is in a dialog".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// How its label or tooltip stands to the recorded one.
    pub label: Label,
    /// A key that was the recorded element's alone, and is now this one's alone.
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<KeptKey>,
    /// The same for a class or another attribute, which says less.
    #[serde(skip_serializing_if = "is_default")]
    pub markup: Option<String>,
    /// Whether it alone meets all that the locator names, but for tags and nesting.
    pub meets_locator: bool,
    /// How its icon or picture compares. A picture of words is no second witness to them.
    pub picture: Picture,
    /// Whether a redrawn icon shows the same thing.
    #[serde(skip_serializing_if = "is_default")]
    pub icon: Picture,
    /// How far its neighbours are the recorded ones.
    pub place: Place,
    /// How alike the two are in the tree, against the bars in the settings.
    pub likeness: Likeness,
    /// What kind of thing the recorded element was.
    pub kind: Kind,

    /// A person said that the locator does not mean it.
    #[serde(skip_serializing_if = "is_default")]
    pub rejected: Option<String>,
    /// It is not rendered.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Option<String>,
    /// It takes no input.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: Option<String>,
    /// It is another element that was seen while recording.
    #[serde(skip_serializing_if = "is_default")]
    pub rival: Option<String>,
    /// It belongs to a row or card that has nothing of the recorded one's.
    #[serde(skip_serializing_if = "is_default")]
    pub other_record: Option<String>,
    /// Its row or card has a part of what set the recorded one apart, and not all.
    #[serde(skip_serializing_if = "is_default")]
    pub changed_record: Option<String>,
    /// It is in another dialog, tab, section, form or column.
    #[serde(skip_serializing_if = "is_default")]
    pub other_view: Option<String>,
    /// One of its keys says that it is another.
    #[serde(skip_serializing_if = "is_default")]
    pub other_key: Option<String>,
    /// It cannot do the recorded element's job.
    #[serde(skip_serializing_if = "is_default")]
    pub other_role: Option<String>,
    /// It fails a text or a state that the locator asks for.
    #[serde(skip_serializing_if = "is_default")]
    pub unmet: Option<String>,
    /// What the locator names may still be in the release, and only not in this state of the page.
    #[serde(skip_serializing_if = "is_default")]
    pub alive: Option<String>,
    /// The class that the locator names is all that it lost, which shows as a change of looks if it was a state.
    #[serde(skip_serializing_if = "is_default")]
    pub lost_class: Option<String>,
    /// Whether a link saw that it looks otherwise, though it says the same.
    pub looks_changed: bool,
    /// It is one of several, where the test asked for all and one was recorded.
    #[serde(skip_serializing_if = "is_default")]
    pub one_of_many: Option<String>,
    /// The locator has matched since this page was opened.
    #[serde(skip_serializing_if = "is_default")]
    pub worked_here: Option<String>,
    /// The locator still matches, and what it matches is as good as this one.
    #[serde(skip_serializing_if = "is_default")]
    pub match_stands: Option<String>,
}

/// How a candidate's label stands to the recorded one, from the best agreement to the worst.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    /// It reads the same, or differs in numbers that are data.
    Same,
    /// It says the same in other words.
    Synonym,
    /// Its numbers differ, or one adds words to the other.
    Adjusted,
    /// Some of its words are the same.
    Reworded,
    /// There is none to compare.
    #[default]
    Missing,
    /// It has nothing in common.
    Other,
    /// It cannot mean the same. The text says what it has, such as "a negation".
    Opposed(String),
}

/// A key that a candidate kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptKey {
    /// The attribute that holds it now.
    pub attribute: String,
    /// Its value.
    pub value: String,
    /// Whether it says what the element does, as a link's address and a field's name do.
    pub is_purpose: bool,
    /// Whether it is unique only within its row or its form.
    pub is_local: bool,
}

/// How a candidate's icon or picture compares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Picture {
    /// The markup names the same icon, or a link saw it.
    Same,
    /// It has not been compared, or there is nothing to compare.
    #[default]
    Unseen,
    /// The markup names another icon, or a link saw another.
    Different,
}

/// How far a candidate's neighbours are the recorded ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// Few of them are near it.
    #[default]
    Elsewhere,
    /// Its nearest ones, or the title over it, are the same.
    Near,
    /// It stands between the same two.
    Same,
}

/// How alike two elements are in the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    /// Under `gate.likeness`.
    #[default]
    Low,
    /// Under `gate.reworded`.
    Fair,
    /// At least that.
    High,
}

/// What kind of thing a recorded element was, which says what can identify it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It has a label, and is operated.
    Control,
    /// It says something, and the test only looked at it.
    #[default]
    Text,
    /// It holds other things, which come and go.
    Container,
    /// It has no label, and is known by its looks.
    Icon,
    /// It has no label and no looks of its own, as an empty field has none.
    Blank,
    /// It is one of a list.
    Member,
}

impl Evidence {
    /// Whether it keeps a key that says which element it is wherever it stands.
    pub(crate) fn keeps_own_key(&self) -> bool {
        self.key.as_ref().is_some_and(|key| !key.is_local)
    }

    /// Whether it still leads where the recorded element alone led.
    pub(crate) fn keeps_destination(&self) -> bool {
        self.key.as_ref().is_some_and(|key| key.is_purpose && !key.is_local)
    }

    /// Whether it has no name, and is not known to look as it did.
    pub(crate) fn may_be_redrawn(&self) -> bool {
        self.kind == Kind::Icon && self.picture != Picture::Same
    }

    /// The witnesses that agree, in plain words.
    pub fn agreed(&self) -> Vec<String> {
        let label = match self.label {
            Label::Same => Some(SAME_LABEL),
            Label::Synonym => Some("a label that means the same"),
            Label::Adjusted => Some("nearly the same label"),
            _ => None,
        };
        let place = match self.place {
            Place::Same => Some("the same place among its neighbours"),
            Place::Near => Some("the same surroundings"),
            Place::Elsewhere => None,
        };
        let key = self.key.as_ref().map(|key| match key.value.contains(REDACTED) {
            true => format!("the same {}", key.attribute),
            false => format!("the same {} `{}`", key.attribute, key.value),
        });
        let markup = self.markup.as_ref().map(|markup| format!("the same {markup}"));
        let locator = self.meets_locator.then_some("all else that the locator names");
        let picture = (self.picture == Picture::Same).then_some("the same picture");
        let icon = (self.icon == Picture::Same).then_some("an icon that shows the same thing");
        let phrases = [label, locator, picture, icon, place].into_iter().flatten().map(str::to_owned);
        key.into_iter().chain(phrases).chain(markup).collect()
    }
}
