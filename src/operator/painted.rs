//! What the reader and the detector add to a view: the controls of a canvas, and the names of icons.

use locum_strategies::locator::Locator;
use locum_strategies::page::geometry::{Rect, in_reading_order};
use locum_strategies::page::text::is_destructive;
use locum_strategies::vision::{self, Detector, ICON, ReadError};
use serde_json::{Value, json};

use super::Operation;
use super::control::{Control, Kind, Place};
use super::look::View;
use crate::detection::Detection;
use crate::screen::{captions, read};

/// A smaller canvas is an icon.
const SMALLEST_CANVAS: f32 = 48.0;
/// Words that were read with less confidence are an icon or a frame.
const SURE: f32 = 0.5;

/// A phrase and its box, in the viewport.
type Phrase = (String, Rect);

impl View {
    pub(super) fn with_painted(mut self, operation: &Operation) -> Self {
        let view = &mut self;
        view.canvases.retain(|canvas| canvas.width.min(canvas.height) >= SMALLEST_CANVAS);
        if let Err(error) = look(view, operation) {
            tracing::debug!("the operator has only the tree: {error}");
        }
        self
    }
}

fn look(view: &mut View, operation: &Operation) -> Result<(), ReadError> {
    let is_nameless = |control: &Control| control.kind.is_pressed() && control.label.is_empty();
    let is_needed = !view.canvases.is_empty() || view.controls.iter().any(is_nameless);
    let Some(screenshot) = view.screenshot.clone().filter(|_| is_needed) else { return Ok(()) };
    let scale = screenshot.scale();
    let in_pixels = Detection::of(&operation.config)?.controls(screenshot.image(), scale)?;
    let mut seen = in_pixels.clone();
    seen.iter_mut().for_each(|one| one.rect = one.rect.scaled(1.0 / scale));

    let texts: Vec<Phrase> = view
        .controls
        .iter()
        .filter(|one| one.kind == Kind::Text)
        .map(|one| (one.label.clone(), one.rect))
        .collect();
    for control in view.controls.iter_mut().filter(|control| is_nameless(control)) {
        let inside = seen.iter().filter(|one| one.class != "button" && control.rect.holds(one.rect.centre()));
        let one = <[_; 1]>::try_from(Vec::from_iter(inside)).ok().map(|[one]| one);
        // The detector can miss an icon on a round button, but the scene knows where it is.
        let by_place = || Detector::name_icon(screenshot.image(), control.icon?.scaled(scale)).ok()?;
        if let Some(name) = one.and_then(|one| one.name.clone()).or_else(by_place) {
            control.is_destructive |= is_destructive(&name);
            control.markup = name;
        } else if let Some(one) = one.filter(|one| is_ticked(one))
            && let Some((caption, _)) = caption_of(one, &seen, &texts)
        {
            (control.kind, control.label) = (kind_of(one), caption.to_owned());
        }
    }
    if view.canvases.is_empty() {
        return Ok(());
    }

    let is_painted = |rect: Rect| view.canvases.iter().any(|canvas| canvas.holds(rect.centre()));
    let reading = captions::without_ticks(&read(screenshot.image(), &operation.config)?, &in_pixels);
    let is_sure = |phrase: &&vision::Phrase| {
        phrase.words.iter().any(|word| word.confidence >= SURE && captions::is_wording(word))
    };
    let mut phrases: Vec<Phrase> =
        reading.phrases().filter(is_sure).map(|one| (one.text(), one.rect().scaled(1.0 / scale))).collect();
    phrases.retain(|(_, rect)| is_painted(*rect));
    let is_secret =
        |(text, _): &mut Phrase| operation.variables.may_be_in(text) || view.secrets.scrub(text) != *text;
    view.painted_secrets = phrases.extract_if(.., is_secret).map(|(_, rect)| rect.grown(2.0)).collect();
    seen.retain(|one| is_painted(one.rect));
    // What a field holds was typed, and an icon reads as letters.
    phrases.retain(|(_, rect)| {
        !seen.iter().any(|one| one.class != "button" && one.rect.grown(2.0).holds(rect.centre()))
    });

    let mut controls: Vec<Control> = seen.iter().filter_map(|one| control(one, &seen, &phrases)).collect();
    for (text, rect) in &phrases {
        let is_button = seen.iter().any(|one| one.rect.holds(rect.centre()));
        let kind = if is_button { Kind::Button } else { Kind::Text };
        controls.push(on_screen(kind, text, *rect, "text", json!({ "text": text })));
    }
    view.controls.extend(in_reading_order(controls, |control| control.rect));
    view.painted = phrases.into_iter().map(|(text, _)| text).collect();
    Ok(())
}

fn is_ticked(seen: &vision::Control) -> bool {
    matches!(kind_of(seen), Kind::Checkbox | Kind::Radio)
}

fn kind_of(seen: &vision::Control) -> Kind {
    match seen.class.as_str() {
        "field" => Kind::Field,
        "dropdown" => Kind::Dropdown,
        "checkbox" | "switch" => Kind::Checkbox,
        "radio" => Kind::Radio,
        _ => Kind::Button,
    }
}

/// An icon with a name, or a control with a caption. A button is found by its own words.
fn control(one: &vision::Control, all: &[vision::Control], phrases: &[Phrase]) -> Option<Control> {
    if let Some(name) = &one.name {
        return Some(on_screen(Kind::Button, name, one.rect, "icon", json!({ "icon": name })));
    }
    let (caption, side) = caption_of(one, all, phrases)?;
    Some(on_screen(
        kind_of(one),
        caption,
        one.rect,
        "control",
        json!({ "control": one.class, side: caption }),
    ))
}

/// A control's caption, and on which side of it the control is.
fn caption_of<'a>(
    one: &vision::Control,
    all: &[vision::Control],
    phrases: &'a [Phrase],
) -> Option<(&'a str, &'static str)> {
    let others = || {
        all.iter()
            .filter(|other| other.class != ICON)
            .map(|other| other.rect)
            .chain(phrases.iter().map(|(_, rect)| *rect))
    };
    let sides = if is_ticked(one) { ["left_of", "right_of"] } else { ["below", "right_of"] };
    sides.into_iter().filter(|_| captions::is_captioned(&one.class)).find_map(|side| {
        let fits = |(_, caption): &&Phrase| {
            captions::is_on(side, one.rect, *caption) && captions::adjoins(one.rect, *caption, others())
        };
        Some((phrases.iter().find(fits)?.0.as_str(), side))
    })
}

fn on_screen(kind: Kind, label: &str, rect: Rect, strategy: &str, search: Value) -> Control {
    let locator = Locator { using: format!("-locum {strategy}"), value: search.to_string() };
    let is_destructive = !kind.takes_text() && is_destructive(label);
    Control {
        kind,
        label: label.to_owned(),
        rect,
        place: Place::Screen(locator),
        is_destructive,
        is_empty: true,
        is_worded: strategy == "text",
        ..Control::default()
    }
}
