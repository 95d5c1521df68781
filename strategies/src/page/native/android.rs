//! UiAutomator2's dialect.
//!
//! A class is the nearest one of the framework, so a toolbar is a `ViewGroup`, and only its
//! resource id says what it is. An empty field's `text` is its hint.

use super::Display;
use super::source::Element;
use super::view::{Part, View, states};
use crate::page::geometry::Rect;
use crate::page::scene::{Role, States};
use crate::page::text::tokens;

/// The attributes that a locator can be checked against.
pub(crate) const ATTRIBUTES: [&str; 15] = [
    "class",
    "resource-id",
    "content-desc",
    "text",
    "hint",
    "checkable",
    "checked",
    "clickable",
    "long-clickable",
    "displayed",
    "enabled",
    "focusable",
    "focused",
    "scrollable",
    "selected",
];
const LISTS: [&str; 4] = ["RecyclerView", "ListView", "GridView", "ExpandableListView"];
const TITLE_BARS: [&str; 4] = ["toolbar", "actionbar", "appbar", "topappbar"];
const TAB_BARS: [&str; 5] = ["bottomnav", "navview", "navigationbar", "tablayout", "tabbar"];

/// What is inside a view.
#[derive(Clone, Copy, Default)]
struct Contents {
    texts: usize,
    controls: usize,
}

pub(super) fn views(elements: &[Element], Display { density, size }: Display) -> Vec<View> {
    let mut contents = vec![Contents::default(); elements.len()];
    for (index, element) in elements.iter().enumerate().skip(1).rev() {
        let (inner, outer) = (contents[index], &mut contents[element.parent]);
        outer.texts += inner.texts + usize::from(!element.get("text").is_empty());
        outer.controls += inner.controls + usize::from(element.is("clickable"));
    }
    let declared = Rect::new(0.0, 0.0, elements[0].number("width"), elements[0].number("height"));
    let windows = elements.iter().skip(1).filter(|element| element.parent == 0);
    let screen = windows.map(bounds).fold(declared, Rect::union);
    let mut views: Vec<View> = Vec::with_capacity(elements.len());
    for (element, contents) in elements.iter().zip(contents) {
        let parent = &elements[element.parent];
        let part = part(element, parent, &elements[parent.parent], screen);
        let mut view = view(element, part, role(element, part, contents));
        view.rect = view.rect.scaled(1.0 / density);
        // A second text in the bar is a subtitle.
        let is_title =
            is_named(parent, &TITLE_BARS) && views.last().is_some_and(|last| last.title.is_empty());
        if view.role == Role::Content && !view.shown.is_empty() && (is_title || view.id == "alertTitle") {
            (view.role, view.title) = (Role::Heading, view.shown.clone());
        }
        views.push(view);
    }
    let (short, long) = (size.0.min(size.1), size.0.max(size.1));
    let (width, height) = if screen.width > screen.height { (long, short) } else { (short, long) };
    views[0] = View {
        rect: screen.union(Rect::new(0.0, 0.0, width, height)).scaled(1.0 / density),
        ..View::default()
    };
    views
}

/// `pay` of `com.shop:id/pay`. The package differs between builds, and says nothing of the view.
pub(crate) fn short_id(resource_id: &str) -> &str {
    resource_id
        .rsplit_once("id/")
        .filter(|(package, _)| package.is_empty() || package.ends_with(':'))
        .map_or(resource_id, |(_, id)| id)
}

fn class(element: &Element) -> &str {
    element.tag.rsplit('.').next().unwrap_or_default()
}

fn is_named(element: &Element, names: &[&str]) -> bool {
    let id = tokens(short_id(element.get("resource-id"))).concat();
    let class = class(element).to_lowercase();
    names.iter().any(|name| (id.contains(name) && !id.contains("root")) || class.ends_with(name))
}

/// `[left,top][right,bottom]`.
fn bounds(element: &Element) -> Rect {
    let edges = element.get("bounds").split(['[', ']', ',']).filter_map(|edge| edge.parse::<i16>().ok());
    match edges.map(f32::from).collect::<Vec<_>>()[..] {
        [left, top, right, bottom] => Rect::new(left, top, (right - left).max(0.0), (bottom - top).max(0.0)),
        _ => Rect::default(),
    }
}

fn part(element: &Element, parent: &Element, grandparent: &Element, screen: Rect) -> Option<Part> {
    let own = bounds(element);
    let floats = element.parent == 0 && own.x > 0.0 && own.right() < screen.right();
    // A pager keeps whole pages in a list.
    let in_list =
        (LISTS.contains(&class(parent)) || parent.is("is-collection") || element.is("is-collection-item"))
            && class(grandparent) != "ViewPager";
    if floats || matches!(short_id(element.get("resource-id")), "parentPanel" | "design_bottom_sheet") {
        Some(Part::Dialog)
    } else if is_named(element, &TAB_BARS) {
        Some(Part::Navigation)
    } else {
        in_list.then_some(Part::Row)
    }
}

fn role(element: &Element, part: Option<Part>, contents: Contents) -> Role {
    let class = class(element);
    let is = |ends: &[&str]| ends.iter().any(|end| class.ends_with(end));
    // Rows and cards are clickable too, but their texts must be free to name them.
    let acts_as_button =
        element.is("clickable") && contents.controls == 0 && contents.texts <= 1 && part.is_none();
    if element.is("password") || is(&["EditText", "AutoCompleteTextView", "SeekBar", "RatingBar"]) {
        Role::Field
    } else if element.is("checkable") || is(&["CheckBox", "RadioButton", "ToggleButton", "Switch"]) {
        Role::Toggle
    } else if is(&["Spinner"]) {
        Role::Select
    } else if is(&["Button"]) || acts_as_button {
        Role::Button
    } else if is(&["ImageView", "Image"]) {
        Role::Image
    } else if element.is("heading") {
        Role::Heading
    } else {
        Role::Content
    }
}

fn view(element: &Element, part: Option<Part>, role: Role) -> View {
    let (text, hint) = (element.get("text"), element.get("hint"));
    let is_field = role == Role::Field;
    let shows_hint = element.is("showing-hint") || text == hint;
    let shows_state = role == Role::Toggle && ["on", "off"].contains(&text.to_lowercase().as_str());
    View {
        rect: bounds(element),
        role,
        states: states([
            (States::HIDDEN, element.is_not("displayed")),
            (States::DISABLED, element.is_not("enabled")),
            (States::CHECKED, element.is("checked") || element.is("selected")),
            (States::FOCUSED, element.is("focused")),
            (States::PRIVATE, is_field),
        ]),
        part,
        id: short_id(element.get("resource-id")).to_owned(),
        shown: if is_field || shows_state { "" } else { text }.to_owned(),
        spoken: element.get("content-desc").to_owned(),
        placeholder: if is_field && shows_hint { text } else { hint }.to_owned(),
        typed: if is_field && !shows_hint { text } else { "" }.to_owned(),
        secure: element.is("password"),
        title: String::new(),
        raw: View::raw_of(element, &ATTRIBUTES),
    }
}
