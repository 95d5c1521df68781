//! What an element is for.

use serde::{Deserialize, Serialize};

use super::Node;

/// What an element is for, as coarsely as a redesign keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Pressed to act.
    Button,
    /// Followed to somewhere.
    #[serde(rename = "link")]
    Hyperlink,
    /// Typed into.
    Field,
    /// Picked from.
    Select,
    /// Ticked: a check box, a radio button or a switch.
    Toggle,
    /// Titles a section.
    Heading,
    /// Shows a picture.
    Image,
    /// Shows text, or holds other elements.
    #[default]
    Content,
}

impl Role {
    /// The role of a node: the platform's, else its ARIA role's, else its tag's.
    pub fn of(node: &Node) -> Self {
        node.role.or_else(|| Self::declared(node)).unwrap_or_else(|| Self::implied(node))
    }

    fn declared(node: &Node) -> Option<Self> {
        Some(match node.attribute("role")? {
            "button" | "tab" | "menuitem" | "option" => Self::Button,
            "link" => Self::Hyperlink,
            "textbox" | "searchbox" | "spinbutton" | "slider" => Self::Field,
            "combobox" | "listbox" if node.tag != "input" => Self::Select,
            "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => Self::Toggle,
            "heading" => Self::Heading,
            "img" => Self::Image,
            _ => return None,
        })
    }

    fn implied(node: &Node) -> Self {
        match node.tag.as_str() {
            "button" | "summary" | "option" => Self::Button,
            "a" | "area" => Self::Hyperlink,
            "input" => match node.attribute("type").unwrap_or_default().to_ascii_lowercase().as_str() {
                "submit" | "button" | "reset" | "image" => Self::Button,
                "checkbox" | "radio" => Self::Toggle,
                _ => Self::Field,
            },
            "textarea" => Self::Field,
            "select" => Self::Select,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading,
            "img" | "svg" | "canvas" | "video" => Self::Image,
            _ if node.attribute("contenteditable").is_some_and(|value| value != "false") => Self::Field,
            _ => Self::Content,
        }
    }

    /// Whether it is clicked to make something happen.
    pub fn is_pressed(self) -> bool {
        matches!(self, Self::Button | Self::Hyperlink)
    }

    /// Whether it holds a value, and is known by a label outside it.
    pub fn is_input(self) -> bool {
        matches!(self, Self::Field | Self::Select | Self::Toggle)
    }

    /// Whether a user operates it.
    pub fn is_control(self) -> bool {
        self.is_pressed() || self.is_input()
    }

    /// Whether a redesign could turn one role into the other and keep the element's job.
    pub fn may_become(self, other: Self) -> bool {
        let shows_text = |role| matches!(role, Self::Heading | Self::Content);
        self == other || (self.is_pressed() && other.is_pressed()) || (shows_text(self) && shows_text(other))
    }
}
