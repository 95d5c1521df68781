//! What, besides its label, speaks for a candidate.

use super::vetoes::Examiner;
use crate::evidence::likeness::Lookalike;
use crate::model::description::ElementDescription;
use crate::model::settings::AttributeKind;
use crate::model::text::{is_state_word, overlap, tokens};

/// Attributes that say which element this is, though they are no keys.
const TELLING: [&str; 6] = ["title", "aria-label", "placeholder", "alt", "accesskey", "src"];
/// Ends of a class that say how an element is drawn, and not which it is.
const STYLES: &str = "primary secondary default info light dark link outline ghost flat plain small medium large \
    left right center top bottom start end first last auto none block inline icon button btn item circle round";

/// What, besides its label, says that a candidate is the recorded element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Support {
    None,
    /// It alone keeps a class or a type that was the recorded element's alone.
    Weak,
    /// The same for a key, a destination, a tooltip or an icon.
    Strong,
}

impl Examiner<'_> {
    pub(super) fn support(&self, seen: &Lookalike) -> Support {
        let (then, now) = (&self.target.description, &seen.prepared.description);
        let live = self
            .lookalikes
            .iter()
            .filter(|other| other.node != seen.node && !other.prepared.description.hidden);
        let others =
            self.rivals.iter().chain(live.map(|other| &other.prepared)).map(|other| &other.description);
        let same_owner = !then.owner.is_empty() && then.owner == now.owner;
        // What every row has can still single an element out within its own row.
        let if_own = |strength: Support, has: &dyn Fn(&ElementDescription) -> bool| {
            let mut bearers = others.clone().filter(|other| has(other)).peekable();
            match has(now) {
                true if bearers.peek().is_none() => strength,
                true if same_owner && bearers.all(|other| other.owner != then.owner) => Support::Weak,
                _ => Support::None,
            }
        };
        let by_attribute =
            then.attributes.iter().filter(|(name, _)| *name != "class").map(|(name, value)| {
                // What gives it its label is no second witness to that label.
                let tells =
                    TELLING.contains(&name.as_str()) && !(*value == then.label && *value == now.label);
                let strength = match self.kind(name) {
                    _ if matches!(value.as_str(), "" | "#" | "#!") || value.starts_with("javascript:") => {
                        return Support::None;
                    }
                    kind if AttributeKind::is_key(kind) || tells => Support::Strong,
                    _ => Support::Weak,
                };
                if_own(strength, &|other| other.attribute(name) == Some(value))
            });
        let by_class = then.classes().map(|class| {
            let strength = if self.is_named_by_class(class, now) { Support::Strong } else { Support::Weak };
            if_own(strength, &|other| other.classes().any(|has| has == class))
        });
        // Beside a label, an icon is shared by all that is of one kind.
        let strength =
            if then.label.is_empty() || now.label.is_empty() { Support::Strong } else { Support::Weak };
        let by_glyph = (!then.glyph.is_empty()).then(|| if_own(strength, &|other| other.glyph == then.glyph));
        by_attribute.chain(by_class).chain(by_glyph).max().unwrap_or(Support::None)
    }

    /// In a toolbar of `.tool-bold` and `.tool-italic` with no labels, the class is the name.
    fn is_named_by_class(&self, class: &str, now: &ElementDescription) -> bool {
        let then = &self.target.description;
        let Some((family, own)) =
            class.rsplit_once(['-', '_']).filter(|_| then.label.is_empty() && then.role.is_pressed())
        else {
            return false;
        };
        let is_word = own.len() > 2
            && own.chars().all(char::is_alphabetic)
            && !STYLES.split(' ').any(|style| style == own)
            && !tokens(class).iter().any(|word| is_state_word(word));
        let in_family = |other: &ElementDescription| {
            other.label.is_empty() && other.classes().any(|has| has.starts_with(family) && has != family)
        };
        // An icon that the markup names, and does not merely draw, has the last word.
        let is_named = |description: &ElementDescription| {
            !description.glyph.is_empty() && !description.shape.contains("svg")
        };
        is_word
            && !(is_named(then) && is_named(now) && then.glyph != now.glyph)
            && self.rivals.iter().any(|rival| in_family(&rival.description))
    }

    /// Whether only a picture can say that this candidate is the recorded element.
    pub(super) fn needs_sight(&self, seen: &Lookalike) -> bool {
        let then = &self.target.description;
        let same_icon = !then.glyph.is_empty() && overlap(&self.target.glyph, &seen.prepared.glyph) > 0.99;
        then.label.is_empty() && !same_icon && self.support(seen) != Support::Strong
    }

    /// Whether the tree alone may speak for such a candidate, when no picture could be compared.
    pub(super) fn stands_unseen(&self, seen: &Lookalike) -> bool {
        let alike = seen.likeness.whole >= self.describer.settings.gate.reworded;
        let other_icon =
            !self.target.glyph.is_empty() && overlap(&self.target.glyph, &seen.prepared.glyph) < 0.5;
        let is_sole = !self.target.description.role.is_pressed()
            && seen.likeness.context > 0.9
            && self.variant.twins == 0;
        alike && !other_icon && (is_sole || self.support(seen) == Support::Weak)
    }
}
