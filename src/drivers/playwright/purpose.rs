//! What a call of Playwright's is for, and what came of it.

use serde_json::Value;

use super::tap::Message;

/// The calls that operate an element once it is on show and enabled.
const ACTIONS: [&str; 10] =
    ["click", "dblclick", "tap", "check", "uncheck", "fill", "selectOption", "hover", "dragAndDrop", "drop"];
/// Those that do so in any state.
const FORCED_ACTIONS: [&str; 6] = ["type", "press", "setInputFiles", "dispatchEvent", "focus", "blur"];
const TYPINGS: [&str; 8] = [
    "fill",
    "type",
    "press",
    "selectOption",
    "setInputFiles",
    "keyboardType",
    "keyboardInsertText",
    "keyboardPress",
];
/// Those that wait for an element, and answer with something of it.
const READS: [&str; 12] = [
    "textContent",
    "innerText",
    "innerHTML",
    "inputValue",
    "getAttribute",
    "isChecked",
    "isDisabled",
    "isEnabled",
    "isEditable",
    "ariaSnapshot",
    "ariaSnapshotJSON",
    "waitForFunction",
];
/// Those that are for a person who is debugging, or for Playwright itself.
const ASIDES: [&str; 3] = ["highlight", "hideHighlight", "resolveSelector"];
/// What an assertion may say of one element.
const CLAIMS: [&str; 24] = [
    "to.be.attached",
    "to.be.checked",
    "to.be.disabled",
    "to.be.editable",
    "to.be.empty",
    "to.be.enabled",
    "to.be.focused",
    "to.be.in.viewport",
    "to.be.readonly",
    "to.be.unchecked",
    "to.be.visible",
    "to.contain.class",
    "to.have.attribute",
    "to.have.attribute.value",
    "to.have.class",
    "to.have.css",
    "to.have.id",
    "to.have.property",
    "to.have.role",
    "to.have.text",
    "to.have.value",
    "to.have.values",
    "to.be.hidden",
    "to.be.detached",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It waits for an element, and operates it.
    Act { needs_ready: bool },
    /// It waits for an element or a list, and looks at it.
    Wait { is_plural: bool },
    /// It answers at once, with what there is.
    Glance { is_plural: bool },
    /// It passes if nothing matches.
    Absence,
    /// It is none of the test's steps.
    Aside,
}

impl Purpose {
    /// That of a call with a selector, unless locum does not know the call.
    pub fn of(Message { method, params, .. }: &Message) -> Option<Self> {
        let (wait, glance) = (|is_plural| Self::Wait { is_plural }, |is_plural| Self::Glance { is_plural });
        Some(match method.as_str() {
            "expect" => return Self::of_assertion(params),
            "waitForSelector" if matches!(params["state"].as_str(), Some("hidden" | "detached")) => {
                Self::Absence
            }
            "waitForSelector" => wait(false),
            "isHidden" => Self::Absence,
            "isVisible" | "querySelector" | "evalOnSelector" => glance(false),
            "queryCount" | "querySelectorAll" | "evalOnSelectorAll" => glance(true),
            method if is_action(method) => {
                Self::Act { needs_ready: ACTIONS.contains(&method) && params["force"] != true }
            }
            method if READS.contains(&method) => wait(false),
            method if ASIDES.contains(&method) => Self::Aside,
            _ => return None,
        })
    }

    fn of_assertion(params: &Value) -> Option<Self> {
        let (claim, is_not) = (params["expression"].as_str()?, params["isNot"].as_bool()?);
        let is_plural = claim == "to.have.count" || claim.ends_with(".array");
        let holds_of_nothing = match claim {
            // Older clients ask these of the page's root element.
            "to.have.title" | "to.have.url" => return Some(Self::Aside),
            "to.have.count" => (params["expectedNumber"].as_f64()? == 0.0) != is_not,
            _ if is_plural => params["expectedText"].as_array()?.is_empty() != is_not,
            "to.be.hidden" | "to.be.detached" => !is_not,
            "to.be.visible" | "to.be.attached" | "to.be.in.viewport" => is_not,
            _ if CLAIMS.contains(&claim)
                || claim.starts_with("to.have.accessible.")
                || claim == "to.match.aria" =>
            {
                false
            }
            _ => return None,
        };
        Some(if holds_of_nothing { Self::Absence } else { Self::Wait { is_plural } })
    }

    pub fn is_plural(self) -> bool {
        matches!(self, Self::Wait { is_plural: true } | Self::Glance { is_plural: true })
    }

    pub fn acts(self) -> bool {
        matches!(self, Self::Act { .. })
    }
}

pub(super) fn is_action(method: &str) -> bool {
    ACTIONS.contains(&method) || FORCED_ACTIONS.contains(&method)
}

impl Message {
    pub fn is_typing(&self) -> bool {
        TYPINGS.contains(&self.method.as_str())
    }

    /// The text that it types. A key's name is none.
    pub fn typed(&self) -> Option<&str> {
        let key = self.params["key"].as_str().filter(|key| key.chars().count() == 1);
        self.params["value"].as_str().or(self.params["text"].as_str()).or(key).filter(|_| self.is_typing())
    }

    /// How long it waits, in milliseconds, unless that is for ever.
    pub fn timeout(&self) -> Option<f64> {
        self.metadata["timeout"].as_f64().or(self.params["timeout"].as_f64()).filter(|&timeout| timeout > 0.0)
    }

    /// Whether a reply fails it. Before 1.61, a failed assertion is a result.
    pub fn is_failed_by(&self, reply: &Value) -> bool {
        !reply["error"].is_null()
            || (self.method == "expect" && reply["result"]["matches"] == self.params["isNot"])
    }

    /// What a reply shows its element to say. A call that only waits or counts reads nothing.
    pub fn answer_in(&self, reply: &Value) -> Option<String> {
        if self.method != "expect" {
            let is_read = READS.contains(&self.method.as_str()) || self.method.starts_with("evalOn");
            return is_read.then(|| texts_in(&reply["result"]["value"]).join(" "));
        }
        let claim = self.params["expression"].as_str()?;
        if ["to.be.visible", "to.be.attached", "to.be.hidden", "to.be.detached", "to.have.count"]
            .contains(&claim)
        {
            return None;
        }
        // What an assertion expects is the same in every run, and what its element says may not be.
        let expected = self.params["expectedText"].as_array().into_iter().flatten();
        let expected = expected.filter_map(|one| one["string"].as_str().or(one["regexSource"].as_str()));
        Some(match () {
            () if self.is_failed_by(reply) => "not what the test expects".to_owned(),
            () if self.params["isNot"] == true => String::new(),
            () => expected.collect::<Vec<_>>().join(" "),
        })
    }
}

/// The strings in a result, which may be a value that Playwright has serialised.
fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(_) => ["s", "a"].iter().flat_map(|kind| texts_in(&value[kind])).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_assertion_that_holds_of_nothing_is_one_of_absence() {
        let (absence, one, all) = (
            Some(Purpose::Absence),
            Some(Purpose::Wait { is_plural: false }),
            Some(Purpose::Wait { is_plural: true }),
        );
        for (claim, is_not, count, expected) in [
            ("to.be.hidden", false, 0, absence),
            ("to.be.hidden", true, 0, one),
            ("to.be.visible", true, 0, absence),
            ("to.have.text", true, 1, one),
            ("to.have.count", false, 0, absence),
            ("to.have.count", true, 0, all),
            ("to.have.count", true, 3, absence),
            ("to.have.text.array", false, 0, absence),
            ("to.have.text.array", false, 2, all),
            ("to.have.url", false, 1, Some(Purpose::Aside)),
            ("to.be.yet.unheard.of", false, 0, None),
        ] {
            let params = json!({ "expression": claim, "isNot": is_not, "expectedNumber": count, "expectedText": vec![0; count] });
            assert_eq!(Purpose::of_assertion(&params), expected, "{claim} {is_not} {count}");
        }
    }
}
