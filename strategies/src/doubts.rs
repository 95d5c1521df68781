//! What can count against a candidate. Each doubt is observed from 0 to 1, and has its weight in the settings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rule::{Rule, Veto};
use crate::settings::Settings;

macro_rules! doubts {
    ($($doubt:ident $name:literal $rule:ident $reason:literal,)*) => {
        /// One thing that can count against a candidate. `defaults.toml` says when each is observed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Doubt { $(#[doc = $reason] #[serde(rename = $name)] $doubt,)* }

        impl Doubt {
            /// Every doubt.
            pub const ALL: &[Self] = &[$(Self::$doubt,)*];

            /// Its key under `[doubts]`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$doubt => $name,)* }
            }

            /// The rule that reports name for it, and the reason in words.
            pub fn objection(self) -> Veto {
                match self { $(Self::$doubt => Veto { rule: Rule::$rule, reason: $reason.to_owned() },)* }
            }
        }
    };
}

doubts! {
    Unaligned "unaligned" Witnesses "the match of the whole page does not lead to it",
    Taken "taken" Rival "it was there while recording, as another element",
    OtherContents "other_contents" Witnesses "it holds other things",
    NeighboursGone "neighbours_gone" Witnesses "it stands among other neighbours",
    Strangers "strangers" Witnesses "it is in another part of the page",
    OtherView "other_view" Screen "the page looks more like another recorded state, in which it was not there",
    Twin "twin" Margin "another element fits about as well",
    TwinGone "twin_gone" Twins "it had a twin, and only one of them is here",
    Reworded "reworded" Reworded "it says something else",
    RewordedWithKey "reworded_with_key" Reworded "it says something else, though it kept a key",
    OtherTooltip "other_tooltip" Reworded "its tooltip says something else",
    OtherNames "other_names" Witnesses "its ids and classes are unlike the recorded ones",
    OtherNumber "other_number" Reworded "a number in its text has changed",
    OtherRole "other_role" Role "it is another kind of element",
    OtherIcon "other_icon" Picture "it shows another icon",
    Nameless "nameless" Picture "it has no label, key or picture to be known by",
    OtherLook "other_look" Picture "it looks different, on a page that kept its names",
    OtherKey "other_key" Meaning "it has another name or address than the recorded one",
    OtherHeading "other_heading" Screen "it stands under another heading",
    OtherCaption "other_caption" Screen "it stands beside another caption",
    OtherDialog "other_dialog" Screen "only one of the two is in a dialog",
    OtherColumn "other_column" Screen "it is in another column",
    OtherChoice "other_choice" Screen "another tab or option is selected",
    UnknownRecord "unknown_record" Owner "nothing tells which row it is in",
    OtherText "other_text" Screen "the page kept its names, and the text around it has changed",
    OtherProse "other_prose" Screen "the text around it has other words",
    OtherTextWithKey "other_text_with_key" Screen "the text around it has changed, though it kept a key",
    NameLost "name_lost" Alive "nothing is left of a name that the locator asks for",
    Renamed "renamed" Alive "it lacks the name that the locator asks for",
    NameChanged "name_changed" Alive "its new name says something else than the locator",
    NameUnchecked "name_unchecked" Alive "the test only looks for this name, and it has another",
    BoxGone "box_gone" Alive "the box that the locator names is gone",
    HeirElsewhere "heir_elsewhere" Alive "another element has the new form of the name",
    RecordId "record_id" Meaning "the number in its name is another",
    StateLost "state_lost" Alive "the locator names a state, and nothing shows that it is in that state",
    StillStyled "still_styled" Alive "a style sheet still has a rule for the name, or cannot be read",
    StillScripted "still_scripted" Alive "the page's scripts still hold the name",
    AttributeUnmet "attribute_unmet" Claim "it lacks an attribute that the locator asks for",
    TextUnmet "text_unmet" Claim "it lacks the text that the locator asks for",
    OtherCase "other_case" Claim "its text is in other letter case, and the test only looks for it",
    OtherTag "other_tag" Claim "only its tag differs, and the test only looks for it",
    OtherPosition "other_position" Claim "it is not at the position that the locator counts",
    Unchecked "unchecked" Claim "the locator asks for something that locum cannot check",
    OtherLength "other_length" List "the list has another length",
    MembersGone "members_gone" List "some of the recorded members are not in the list",
}

/// How far each doubt was observed. Those that were not are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Doubts(pub BTreeMap<Doubt, f32>);

impl Doubts {
    /// Notes a doubt, unless it is known to be stronger already.
    pub(crate) fn raise(&mut self, doubt: Doubt, strength: impl Into<f32>) {
        let strength = (strength.into().min(1.0) * 100.0).round() / 100.0;
        if strength > self.0.get(&doubt).copied().unwrap_or_default() {
            self.0.insert(doubt, strength);
        }
    }

    /// Each doubt with its strength times its weight, the heaviest first.
    pub fn weighted(&self, settings: &Settings) -> Vec<(Doubt, f32)> {
        let weight = |doubt: Doubt| settings.doubts.get(doubt.name()).copied().unwrap_or_default();
        let mut all: Vec<_> =
            self.0.iter().map(|(&doubt, strength)| (doubt, strength * weight(doubt))).collect();
        all.sort_by(|one, other| other.1.total_cmp(&one.1));
        all
    }

    /// The share of a candidate's confidence that they leave.
    pub(crate) fn factor(&self, settings: &Settings) -> f32 {
        (-self.weighted(settings).into_iter().map(|(_, cost)| cost).sum::<f32>()).exp()
    }
}

/// All that was observed of one candidate. A case of format 2 holds other fields, which are not read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    /// What agrees with the recording, such as "the same label".
    pub agreed: Vec<String>,
    /// What counts against it.
    pub doubts: Doubts,
    /// What rules it out, whatever the weights.
    pub vetoes: Vec<Veto>,
}
