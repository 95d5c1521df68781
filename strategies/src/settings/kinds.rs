//! Which setting speaks for which attribute.

use super::Attributes;

/// The attribute that holds an Android description which was written for tests, not for people.
pub(crate) const ACCESSIBILITY_ID: &str = "accessibility-id";

/// What an attribute says about its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttributeKind {
    TestId,
    Id,
    Name,
    Destination,
    Type,
    Class,
    Other,
}

impl AttributeKind {
    /// Whether it exists only so that code can find the element.
    pub fn is_hook(self) -> bool {
        matches!(self, Self::TestId | Self::Id)
    }

    /// Whether it is meant to tell one element from all others.
    pub fn is_key(self) -> bool {
        self.is_hook() || matches!(self, Self::Name | Self::Destination)
    }
}

impl Attributes {
    /// Whether an element with another value of this attribute is another element.
    pub(crate) fn identifies(&self, attribute: &str) -> bool {
        let kind = self.kind(attribute);
        kind.is_key() || kind == AttributeKind::Type || attribute.ends_with("-id")
    }

    pub(crate) fn kind(&self, attribute: &str) -> AttributeKind {
        match attribute {
            _ if self.test_ids.iter().any(|test_id| test_id == attribute) => AttributeKind::TestId,
            ACCESSIBILITY_ID => AttributeKind::TestId,
            "id" => AttributeKind::Id,
            "name" => AttributeKind::Name,
            "href" | "action" | "formaction" | "for" | "aria-controls" | "onclick" => {
                AttributeKind::Destination
            }
            "type" => AttributeKind::Type,
            "class" => AttributeKind::Class,
            _ => AttributeKind::Other,
        }
    }
}
