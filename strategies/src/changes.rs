//! What changed between a recorded element and the live one, in plain words.

use crate::baseline::Variant;
use crate::locator::Locator;
use crate::locator::named_in_styles;
use crate::page::description::{Describer, ElementDescription, shortened};
use crate::page::geometry::Rect;

/// A smaller move or change of size is rounding, or another system's fonts.
const NOTICEABLE: f32 = 8.0;
const LONGEST_LABEL: usize = 60;

/// Each change as a phrase, such as ``id `buy` became `checkout-btn` `` or "moved 40 px down".
pub fn changes(locator: &Locator, recorded: &Variant, describer: &Describer<'_>, node: usize) -> Vec<String> {
    let (then, mut now, tree) = (&recorded.element, describer.describe(node), &describer.tree);
    // What recording leaves out is not new.
    now.in_record = then.in_record;
    now.drop_data(then.label.is_empty() && !then.shape.is_empty(), &[&locator.value]);
    let now = &now;
    let mut changes = Vec::new();
    if then.tag != now.tag {
        changes.push(format!("tag `{}` became `{}`", then.tag, now.tag));
    }
    let names =
        then.attributes.keys().chain(now.attributes.keys().filter(|name| then.attribute(name).is_none()));
    for name in names {
        let (old, new) = match name.as_str() {
            "class" => (classes_only_in(then, now), classes_only_in(now, then)),
            _ => (then.attribute(name).map(str::to_owned), now.attribute(name).map(str::to_owned)),
        };
        changes.extend(match (old, new) {
            (Some(old), Some(new)) if old != new => Some(format!("{name} `{old}` became `{new}`")),
            (Some(old), None) => Some(format!("{name} `{old}` is gone")),
            (None, Some(new)) => Some(format!("{name} `{new}` is new")),
            _ => None,
        });
    }
    // The class that broke the locator may be an ancestor's, or one that descriptions leave out.
    let is_on_page = |class: &String| {
        (0..tree.scene.nodes.len()).any(|at| tree.node(at).classes().any(|has| has == class))
    };
    let lost = named_in_styles(locator)
        .into_iter()
        .filter_map(|name| name.strip_prefix('.').map(str::to_owned))
        .filter(|class| !is_on_page(class) && then.classes().all(|had| had != class));
    changes.extend(lost.map(|class| format!("class `{class}` is no longer on the page")));
    if then.label != now.label {
        let [then, now] = [then, now].map(|element| shortened(&element.label, LONGEST_LABEL));
        changes.push(format!("label \"{then}\" became \"{now}\""));
    }
    let tags = |description: &ElementDescription| {
        description.path.0.iter().map(|step| step.tag.clone()).collect::<Vec<_>>()
    };
    if tags(then) != tags(now) || then.position != now.position {
        changes.push("its place in the tree changed".to_owned());
    }
    if !then.hidden && !now.hidden {
        changes.extend(moves(recorded.place, tree.scene.place(node)));
    }
    changes
}

fn classes_only_in(one: &ElementDescription, other: &ElementDescription) -> Option<String> {
    let classes: Vec<_> = one.classes().filter(|class| !other.classes().any(|has| has == *class)).collect();
    (!classes.is_empty()).then(|| classes.join(" "))
}

fn moves(then: Rect, now: Rect) -> Vec<String> {
    let along = |by: f32, forward, back| {
        (by.abs() >= NOTICEABLE)
            .then(|| format!("{:.0} px {}", by.abs(), if by > 0.0 { forward } else { back }))
    };
    let ways: Vec<_> = [along(now.x - then.x, "right", "left"), along(now.y - then.y, "down", "up")]
        .into_iter()
        .flatten()
        .collect();
    let moved = (!ways.is_empty()).then(|| format!("moved {}", ways.join(" and ")));
    let resized =
        ((now.width - then.width).abs().max((now.height - then.height).abs()) >= NOTICEABLE).then(|| {
            format!("size {:.0}×{:.0} became {:.0}×{:.0}", then.width, then.height, now.width, now.height)
        });
    moved.into_iter().chain(resized).collect()
}
