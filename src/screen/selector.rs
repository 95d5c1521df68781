//! The value of a locator that searches the screen.

use locum_strategies::page::geometry::Rect;
use serde::Deserialize;

use super::ScreenError;
use super::search::{ScreenSearch, Side, Target};
use crate::drivers::webdriver::screenshot::from_base64;

/// The locator strategies that locum answers itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Using {
    Text,
    Image,
    Control,
    Icon,
}

impl Using {
    /// The strategy whose key a search has.
    pub fn of_search(json: &str) -> Result<Self, ScreenError> {
        let keys: serde_json::Map<_, _> = serde_json::from_str(json).unwrap_or_default();
        let using = keys.keys().find_map(|key| Self::named(&format!("-locum {key}")));
        using.ok_or_else(|| {
            ScreenError::Invalid("a search is a JSON object with `text`, `image`, `control` or `icon`".into())
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "-locum text" => Some(Self::Text),
            "-locum image" => Some(Self::Image),
            "-locum control" => Some(Self::Control),
            "-locum icon" => Some(Self::Icon),
            _ => None,
        }
    }
}

/// A locator's value as JSON, which can narrow the search.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    text: Option<String>,
    image: Option<String>,
    control: Option<String>,
    icon: Option<String>,
    partial: bool,
    image_ratio: Option<f32>,
    region: Option<Rect>,
    near: Option<Landmark>,
    left_of: Option<Landmark>,
    right_of: Option<Landmark>,
    above: Option<Landmark>,
    below: Option<Landmark>,
    nth: Option<usize>,
    curve: Option<u64>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"a landmark is a text, {"image": BASE64} or {"icon": NAME}"#
)]
enum Landmark {
    Text(String),
    Image { image: String },
    Icon { icon: String },
}

/// The search, and which of its matches is wanted. A value that starts with `{"` is JSON.
pub(super) fn parse(using: Using, value: &str) -> Result<(ScreenSearch, Option<usize>), ScreenError> {
    let is_json = value.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    let mut options = if is_json {
        serde_json::from_str(value)
            .map_err(|error| ScreenError::Invalid(format!("the locator's JSON is not valid: {error}")))?
    } else {
        Options::default()
    };
    let (key, given) = match using {
        Using::Text => ("text", options.text.take()),
        Using::Image => ("image", options.image.take()),
        Using::Control => ("control", options.control.take()),
        Using::Icon => ("icon", options.icon.take()),
    };
    let has_another =
        [&options.text, &options.image, &options.control, &options.icon].iter().any(|it| it.is_some());
    let sought = if is_json { given.filter(|_| !has_another) } else { Some(value.to_owned()) };
    let sought = sought.ok_or_else(|| {
        ScreenError::Invalid(format!("-locum {key} takes the key `{key}`, and no other strategy's"))
    })?;
    let target = match using {
        Using::Text => Target::text(sought),
        Using::Image => image(&sought)?,
        Using::Control => Target::control(sought),
        Using::Icon => Target::icon(sought),
    };
    let mut landmarks = Vec::new();
    for (side, landmark) in [
        (Side::Near, options.near),
        (Side::LeftOf, options.left_of),
        (Side::RightOf, options.right_of),
        (Side::Above, options.above),
        (Side::Below, options.below),
    ] {
        match landmark {
            Some(Landmark::Text(text)) => landmarks.push((side, Target::text(text))),
            Some(Landmark::Image { image: base64 }) => landmarks.push((side, image(&base64)?)),
            Some(Landmark::Icon { icon }) => landmarks.push((side, Target::icon(icon))),
            None => {}
        }
    }
    let Options { partial, image_ratio, region, curve, nth, .. } = options;
    Ok((ScreenSearch { target, partial, image_ratio, region, within: None, landmarks, curve }, nth))
}

fn image(base64: &str) -> Result<Target, ScreenError> {
    let invalid =
        |_| ScreenError::Invalid("an image is given as its file's bytes in base64, not as a path".into());
    from_base64(base64).map(Target::image).map_err(invalid)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_the_text_itself_unless_it_is_a_json_object() {
        let described = |value| parse(Using::Text, value).unwrap().0.to_string();
        assert_eq!(described("{name}"), r#"the text "{name}""#);
        assert_eq!(
            described(r#" { "text": "Edit", "below": "Name" }"#),
            r#"the text "Edit" below the text "Name""#
        );
    }

    #[test]
    fn a_bad_value_is_refused_with_its_cause() {
        for (using, value, cause) in [
            (Using::Text, r#"{"text": "Edit", "rightof": "x"}"#, "unknown field `rightof`"),
            (Using::Text, r#"{"text": "Edit""#, "JSON is not valid"),
            (Using::Text, r#"{"text": "Edit", "near": 5}"#, "a landmark is a text"),
            (Using::Text, r#"{"image": "AAAA"}"#, "takes the key `text`"),
            (Using::Text, " \n", "is empty"),
            (Using::Text, r#"{"text": "a", "region": {"x": 0, "y": 0, "width": 0, "height": 9}}"#, "above 0"),
            (Using::Image, r#"{"image": "AAAA", "image_ratio": 0}"#, "from 0.1 to 10"),
            (Using::Image, "icons/save.png", "not as a path"),
        ] {
            let message = parse(using, value).and_then(|(search, _)| search.check()).unwrap_err().to_string();
            assert!(message.contains(cause), "{value}: {message}");
        }
    }
}
