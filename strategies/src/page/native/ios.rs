//! XCUITest's dialect, as WebDriverAgent writes it.
//!
//! `name` is the identifier, or else the label. A text's `value` is what it shows, or else its
//! label. An empty field's `value` is its placeholder.

use super::source::{Element, IOS_PREFIX};
use super::view::{Part, View, states};
use crate::page::geometry::Rect;
use crate::page::scene::{Role, States};

/// The attributes that a locator can be checked against.
pub(crate) const ATTRIBUTES: [&str; 10] = [
    "type",
    "name",
    "label",
    "value",
    "placeholderValue",
    "traits",
    "enabled",
    "visible",
    "accessible",
    "hittable",
];

pub(super) fn views(elements: &[Element]) -> Vec<View> {
    let mut views: Vec<View> = Vec::with_capacity(elements.len());
    for (element, hidden) in elements.iter().zip(hidden(elements)) {
        views.push(view(element, &elements[element.parent], hidden));
    }
    let application = views[1].rect;
    views[0].rect = Rect::new(0.0, 0.0, application.right(), application.bottom());
    // An alert lies over the bar, wherever it stands in the source.
    let is_alert = |view: &View| view.part == Some(Part::Dialog) && view.states.0 & States::HIDDEN.0 == 0;
    if views.iter().any(|view| is_alert(view) && !view.title.is_empty()) {
        views.iter_mut().filter(|view| !is_alert(view)).for_each(|view| view.title.clear());
    }
    views
}

fn kind(element: &Element) -> &str {
    element.tag.strip_prefix(IOS_PREFIX).unwrap_or_default()
}

fn rect(element: &Element) -> Rect {
    Rect::new(element.number("x"), element.number("y"), element.number("width"), element.number("height"))
}

fn has_trait(element: &Element, wanted: &str) -> bool {
    element.get("traits").split(',').any(|name| name.trim() == wanted)
}

fn view(element: &Element, parent: &Element, hidden: bool) -> View {
    let (name, label, value) = (element.get("name"), element.get("label"), element.get("value"));
    let in_bar = kind(parent) == "NavigationBar";
    let role = role(element, in_bar);
    let placeholder = element.get("placeholderValue");
    let is_text = kind(element) == "StaticText";
    let shown = if !is_text {
        ""
    } else if value.is_empty() {
        label
    } else {
        value
    };
    let part = match kind(element) {
        "Cell" | "TableRow" | "OutlineRow" => Some(Part::Row),
        "Alert" | "Sheet" | "Dialog" | "Popover" => Some(Part::Dialog),
        "TabBar" | "Keyboard" | "StatusBar" => Some(Part::Navigation),
        _ => None,
    };
    let holds_input = matches!(role, Role::Field | Role::Select) && value != placeholder;
    let title = match kind(element) {
        "Alert" | "Sheet" => label,
        // Without a title, a bar is named after its screen's class.
        "NavigationBar" => name,
        _ if is_text && in_bar => shown,
        _ => "",
    };
    View {
        rect: rect(element),
        role,
        states: states([
            (States::HIDDEN, hidden),
            (States::DISABLED, element.is_not("enabled")),
            (
                States::CHECKED,
                (role.is_control() && !holds_input && value == "1") || has_trait(element, "Selected"),
            ),
            (States::FOCUSED, element.is("focused")),
            (States::PRIVATE, role == Role::Field),
        ]),
        part,
        id: if name == label || kind(element) == "Application" { "" } else { name }.to_owned(),
        shown: shown.to_owned(),
        spoken: if kind(element) == "Application" { "" } else { label }.to_owned(),
        placeholder: placeholder.to_owned(),
        typed: if holds_input { value } else { "" }.to_owned(),
        secure: kind(element) == "SecureTextField",
        title: title.to_owned(),
        raw: View::raw_of(element, &ATTRIBUTES),
    }
}

fn role(element: &Element, in_bar: bool) -> Role {
    match kind(element) {
        "Button" | "MenuButton" | "ToolbarButton" | "MenuItem" | "Tab" | "Key" | "Icon" => Role::Button,
        "Link" => Role::Hyperlink,
        "TextField" | "SecureTextField" | "SearchField" | "TextView" | "Slider" => Role::Field,
        "PickerWheel" | "PopUpButton" | "ComboBox" => Role::Select,
        "Switch" | "Toggle" | "CheckBox" | "RadioButton" => Role::Toggle,
        "Image" => Role::Image,
        "StaticText" if in_bar || has_trait(element, "Header") => Role::Heading,
        "Other" if has_trait(element, "Button") => Role::Button,
        _ => Role::Content,
    }
}

/// Which views are not on show. `visible` is also false for three kinds of view that are.
fn hidden(elements: &[Element]) -> Vec<bool> {
    let mut hidden: Vec<bool> = elements.iter().map(|element| element.is_not("visible")).collect();
    // A container that cannot be touched itself.
    for (index, element) in elements.iter().enumerate().skip(1).rev() {
        hidden[element.parent] &= hidden[index];
    }
    // For each view, the box of the list on show that scrolls it, and of its control or cell.
    let mut around: Vec<(Option<Rect>, Option<Rect>)> = vec![(None, None); elements.len()];
    for (index, element) in elements.iter().enumerate().skip(1) {
        let ((list, holder), own) = (around[element.parent], rect(element));
        let scrolled_away = list.is_some_and(|list| own.area() > 0.0 && !list.contains(own));
        let is_caption = kind(element) == "StaticText" && own.area() > 0.0;
        hidden[index] &= !(scrolled_away || is_caption && holder.is_some_and(|holder| holder.contains(own)));
        let shown = (!hidden[index]).then_some(own);
        around[index] = match kind(element) {
            "Table" | "CollectionView" | "ScrollView" => (shown, None),
            "Cell" | "Button" => (list, shown),
            _ => (list, holder),
        };
    }
    hidden
}
