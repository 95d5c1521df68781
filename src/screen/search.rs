//! What is sought on the screen, and where.

use std::fmt;
use std::sync::Arc;

use locum_strategies::page::geometry::Rect;

use super::ScreenError;

/// The longest text that can be sought, in characters.
const LONGEST_TEXT: usize = 1000;
/// How far `near` reaches, as in Selenium's relative locators.
const NEAR: f32 = 50.0;

/// A text, a picture or a kind of control to look for. A string converts into a text.
#[derive(Clone, Debug)]
pub struct Target(pub(super) Sought);

#[derive(Clone, Debug)]
pub(super) enum Sought {
    Text(String),
    Image(Arc<[u8]>),
    Control(String),
    Icon(String),
}

impl Target {
    /// A label, or a whole phrase. Letter case and line breaks do not count.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Sought::Text(text.into()))
    }

    /// The bytes of a PNG or a JPEG, cut from a screenshot at any usual pixel ratio.
    pub fn image(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sought::Image(bytes.as_ref().into()))
    }

    /// What looks like a `button`, `field`, `dropdown`, `checkbox`, `radio`, `switch` or `icon`.
    ///
    /// All but a button and an icon must be next to their landmark, with no other words or control between.
    pub fn control(class: impl Into<String>) -> Self {
        Self(Sought::Control(class.into()))
    }

    /// An icon in any style, by what it shows: `search`, `close`, `delete` and so on. An unknown name is an
    /// error that lists them.
    pub fn icon(name: impl Into<String>) -> Self {
        Self(Sought::Icon(name.into()))
    }

    fn check(&self) -> Result<(), String> {
        match &self.0 {
            Sought::Text(text) if text.trim().is_empty() => Err("the text to find is empty".into()),
            Sought::Text(text) if text.chars().count() > LONGEST_TEXT => {
                Err(format!("the text to find is over {LONGEST_TEXT} characters long"))
            }
            _ => Ok(()),
        }
    }
}

impl<Text: Into<String>> From<Text> for Target {
    fn from(text: Text) -> Self {
        Self::text(text)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Sought::Text(text) => write!(out, "the text {text:?}"),
            Sought::Image(_) => write!(out, "the picture"),
            Sought::Control(class) => write!(out, "the {class}"),
            Sought::Icon(name) => write!(out, "the {name} icon"),
        }
    }
}

/// Where a match stands in relation to a landmark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Near,
    LeftOf,
    RightOf,
    Above,
    Below,
}

impl Side {
    /// Beside means in the same row, and above or below in the same column.
    pub fn holds(self, place: Rect, landmark: Rect) -> bool {
        let across = (landmark.x - place.right()).max(place.x - landmark.right());
        let down = (landmark.y - place.bottom()).max(place.y - landmark.bottom());
        let (x, y) = place.centre();
        let same_row = -down >= place.height.min(landmark.height) / 3.0;
        match self {
            Self::Near => across.max(0.0).hypot(down.max(0.0)) <= NEAR && place.iou(landmark) < 0.5,
            Self::LeftOf => same_row && x < landmark.x,
            Self::RightOf => same_row && x > landmark.right(),
            Self::Above => across < 0.0 && y < landmark.y,
            Self::Below => across < 0.0 && y > landmark.bottom(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Near => "near",
            Self::LeftOf => "left of",
            Self::RightOf => "right of",
            Self::Above => "above",
            Self::Below => "below",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct ScreenSearch {
    pub target: Target,
    /// Whether a text may be only a part of a phrase.
    pub partial: bool,
    /// The pixel ratio of the screens that the pictures were cut from, where it is known.
    pub image_ratio: Option<f32>,
    /// In the viewport.
    pub region: Option<Rect>,
    /// The driver's id of an element.
    pub within: Option<String>,
    pub landmarks: Vec<(Side, Target)>,
    /// The seed of the pointer's path to a click. With none, it jumps.
    pub curve: Option<u64>,
}

impl ScreenSearch {
    pub fn new(target: Target) -> Self {
        let landmarks = Vec::new();
        Self { target, partial: false, image_ratio: None, region: None, within: None, landmarks, curve: None }
    }

    /// A search that can match nothing is refused, or it would pass every check for absence.
    pub fn check(&self) -> Result<(), ScreenError> {
        let targets = self.landmarks.iter().map(|(_, landmark)| landmark).chain([&self.target]);
        targets.into_iter().try_for_each(Target::check).map_err(ScreenError::Invalid)?;
        if self.region.is_some_and(|region| !(region.width > 0.0 && region.height > 0.0)) {
            return Err(ScreenError::Invalid("the region needs a width and a height above 0".into()));
        }
        if self.image_ratio.is_some_and(|ratio| !(0.1..=10.0).contains(&ratio)) {
            return Err(ScreenError::Invalid("the image's ratio must be from 0.1 to 10".into()));
        }
        Ok(())
    }
}

impl fmt::Display for ScreenSearch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.target)?;
        for (side, landmark) in &self.landmarks {
            write!(out, " {} {landmark}", side.name())?;
        }
        if let Some(Rect { x, y, width, height }) = self.region {
            write!(out, " in the region ({x}, {y}, {width}, {height})")?;
        }
        out.write_str(if self.within.is_some() { " inside the element" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_keeps_to_the_landmarks_row_or_column() {
        let landmark = Rect::new(200.0, 200.0, 60.0, 12.0);
        let sides = |right, down| {
            let all = [Side::Near, Side::LeftOf, Side::RightOf, Side::Above, Side::Below];
            let holding = all.into_iter().filter(|side| side.holds(landmark.shifted(right, down), landmark));
            holding.map(Side::name).collect::<Vec<_>>()
        };
        assert_eq!(sides(300.0, 3.0), ["right of"]);
        assert_eq!(sides(-100.0, 0.0), ["near", "left of"]);
        assert_eq!(sides(10.0, 20.0), ["near", "below"]);
        assert_eq!(sides(0.0, -150.0), ["above"]);
        assert_eq!(sides(300.0, 14.0), [""; 0]);
        assert_eq!(sides(0.0, 0.0), [""; 0]);
    }
}
