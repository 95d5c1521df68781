//! What an element is for.

use serde::{Deserialize, Serialize};

use super::Node;

/// What an element is for, as coarsely as a redesign keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
        let own = || Self::declared(node.attribute("role")?, &node.tag);
        // A custom element is the control that it holds. Its name says nothing: `order-summary` is no `summary`.
        let inner = || {
            let tag = node.attribute("@tag")?;
            let declared = node.attribute("@role").and_then(|role| Self::declared(role, tag));
            let role = declared.unwrap_or(Self::implied(tag, node.attribute("@type")));
            role.is_control().then_some(role)
        };
        let editor = || node.is_editor().then_some(Self::Field);
        node.role
            .or_else(own)
            .or_else(editor)
            .or_else(inner)
            .unwrap_or_else(|| Self::implied(&node.tag, node.attribute("type")))
    }

    fn declared(role: &str, tag: &str) -> Option<Self> {
        Some(match role {
            "button" | "tab" | "menuitem" | "option" => Self::Button,
            "link" => Self::Hyperlink,
            "textbox" | "searchbox" | "spinbutton" | "slider" => Self::Field,
            "combobox" | "listbox" if tag != "input" && tag != "textarea" => Self::Select,
            "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => Self::Toggle,
            "heading" => Self::Heading,
            "img" => Self::Image,
            _ => return None,
        })
    }

    fn implied(tag: &str, kind: Option<&str>) -> Self {
        match tag {
            "button" | "summary" | "option" => Self::Button,
            "a" | "area" => Self::Hyperlink,
            "input" => match kind.unwrap_or_default().to_ascii_lowercase().as_str() {
                "submit" | "button" | "reset" | "image" => Self::Button,
                "checkbox" | "radio" => Self::Toggle,
                _ => Self::Field,
            },
            "textarea" => Self::Field,
            "select" => Self::Select,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Self::Heading,
            "img" | "svg" | "canvas" | "video" => Self::Image,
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
        let takes_a_value = |role| matches!(role, Self::Field | Self::Select);
        self == other || [Self::is_pressed, shows_text, takes_a_value].iter().any(|is| is(self) && is(other))
    }
}

/// With its article, such as "a button".
impl std::fmt::Display for Role {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Button => "a button",
            Self::Hyperlink => "a link",
            Self::Field => "a field",
            Self::Select => "a list to pick from",
            Self::Toggle => "a box to tick",
            Self::Heading => "a heading",
            Self::Image => "a picture",
            Self::Content => "plain content",
        })
    }
}
