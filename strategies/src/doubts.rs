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
    Unaligned "unaligned" Witnesses "it is not where the rest of the page suggests",
    Taken "taken" Rival "it looks like a different element that the old page had too",
    OtherContents "other_contents" Witnesses "its contents are different",
    NeighboursGone "neighbours_gone" Witnesses "the elements around it are different",
    Strangers "strangers" Witnesses "it seems to be in another part of the page",
    OtherView "other_view" Screen "the page looks more like a recorded screen that did not have this element",
    Twin "twin" Margin "another element fits about as well",
    TwinGone "twin_gone" Twins "the old page had two alike, and only one is left",
    Reworded "reworded" Reworded "its text is different",
    RewordedWithKey "reworded_with_key" Reworded "its text is different, though it kept an id, a name or a link",
    OtherTooltip "other_tooltip" Reworded "its tooltip is different",
    OtherNames "other_names" Witnesses "its id and classes are different",
    OtherNumber "other_number" Reworded "a number in its text has changed",
    OtherRole "other_role" Role "its HTML makes it another kind of element",
    OtherIcon "other_icon" Picture "its icon seems to be different",
    Nameless "nameless" Picture "it has no label or id, and its picture could not be matched",
    OtherLook "other_look" Picture "its picture does not match, though the rest of the page is unchanged",
    OtherKey "other_key" Meaning "its name attribute or its link is different",
    OtherHeading "other_heading" Screen "the heading or section before it in the HTML is different",
    OtherCaption "other_caption" Screen "the text before it in the HTML is different",
    OtherDialog "other_dialog" Screen "the HTML puts only one of the two in a dialog",
    OtherColumn "other_column" Screen "its column has another header",
    OtherChoice "other_choice" Screen "another tab or option seems to be selected",
    UnknownRecord "unknown_record" Owner "locum cannot tell which row it is in",
    OtherText "other_text" Screen "the text around it has changed, so this may be another step or record",
    OtherProse "other_prose" Screen "some text around it has changed",
    OtherTextWithKey "other_text_with_key" Screen "the text around it has changed, though it kept an id, a name or a link",
    NameLost "name_lost" Alive "an id or class in the locator is gone, with nothing like it in its place",
    Renamed "renamed" Alive "it lacks an id or class that the locator asks for",
    NameChanged "name_changed" Alive "its new id or class has other words than the locator's",
    NameUnchecked "name_unchecked" Alive "an id or class has changed, which may be what the test checks",
    BoxGone "box_gone" Alive "the container that the locator names has another id or class, or is gone",
    HeirElsewhere "heir_elsewhere" Alive "another element has an id or class more like the locator's",
    RecordId "record_id" Meaning "the number in its id or class is different",
    StateLost "state_lost" Alive "the locator may be checking a state, such as active or open, which locum cannot confirm",
    StillStyled "still_styled" Alive "the old id or class may still be in a style sheet, so it may come back",
    StillScripted "still_scripted" Alive "the old id or class may still be in the page's scripts, so it may come back",
    AttributeUnmet "attribute_unmet" Claim "it lacks an attribute that the locator asks for",
    TextUnmet "text_unmet" Claim "it lacks the text that the locator asks for",
    OtherCase "other_case" Claim "its text is in other letter case, which may be what the test checks",
    OtherTag "other_tag" Claim "its tag has changed, which may be what the test checks",
    OtherPosition "other_position" Claim "it is not at the position that the locator asks for",
    Unchecked "unchecked" Claim "the locator asks for something that locum cannot check",
    OtherLength "other_length" List "the list has another number of items",
    MembersGone "members_gone" List "some of the recorded items were not recognised in the list",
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
