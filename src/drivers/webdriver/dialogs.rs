//! Closing a page's dialogs in the driver's place.
//!
//! A driver closes an open dialog at the start of each command, and cannot tell locum's from the test's. So a
//! session starts with the driver told to ignore them, and locum closes only one that a test's command meets.

use async_trait::async_trait;
use http::Method;
use serde_json::{Value, json};

use super::kind::DriverKind;
use crate::drivers::webdriver::wire::{Answer, Wire};
use crate::engine::Fault;

const CAPABILITY: &str = "unhandledPromptBehavior";
const IGNORE: &str = "ignore";
const DEFAULT: &str = "dismiss and notify";
/// A page can open a dialog each time that the last is closed.
pub(crate) const MOST_IN_A_ROW: usize = 16;

/// What a test asked to be done with a dialog that it does not expect.
#[derive(Clone, Debug)]
pub(crate) struct DialogHandler {
    /// The capability, as the test gave it.
    asked: Value,
    /// `accept` or `dismiss`.
    verb: &'static str,
    /// Whether the command that met the dialog fails.
    notifies: bool,
}

/// Whether a session's driver closes dialogs by itself.
pub(crate) fn are_closed_by_driver(capabilities: &Value) -> bool {
    capabilities.get(CAPABILITY).and_then(behaviour) != Some(IGNORE)
}

/// The one behaviour that a capability gives every kind of dialog. No command tells which kind is open.
fn behaviour(asked: &Value) -> Option<&str> {
    let Some(kinds) = asked.as_object() else { return asked.as_str() };
    let of = |kind: &str| kinds.get(kind).or(kinds.get("default")).map_or(Some(DEFAULT), Value::as_str);
    of("alert").filter(|&first| of("confirm") == Some(first) && of("prompt") == Some(first))
}

/// Whether a browser's dialogs are not locum's to close.
///
/// Over BiDi a driver closes them as they open, and Appium never does.
fn is_left_alone(wanted: &Value) -> bool {
    DriverKind::of(wanted).is_appium || wanted["webSocketUrl"] == true || wanted["locum:mode"] == "off"
}

impl DialogHandler {
    fn new(asked: Option<&Value>) -> Option<Self> {
        let asked = asked.cloned().unwrap_or_else(|| DEFAULT.into());
        let behaviour = behaviour(&asked)?;
        let (verb, notifies) =
            behaviour.strip_suffix(" and notify").map_or((behaviour, false), |verb| (verb, true));
        let verb = ["accept", "dismiss"].into_iter().find(|known| *known == verb)?;
        Some(Self { asked, verb, notifies })
    }

    /// Changes the `capabilities` of a New Session request so that the driver leaves dialogs to locum, if it can.
    pub fn take_over(capabilities: &mut Value) -> Option<Self> {
        let always = capabilities.as_object()?.get("alwaysMatch").unwrap_or(&Value::Null);
        let choices = capabilities["firstMatch"].as_array().map_or(&[][..], Vec::as_slice);
        let asked = |wanted: &Value| wanted.get(CAPABILITY).filter(|asked| !asked.is_null()).cloned();
        let first = choices.first().and_then(asked);
        let is_usable = (always.is_null() || always.is_object())
            && !is_left_alone(always)
            && choices.iter().all(|choice| !is_left_alone(choice) && asked(choice) == first);
        let handler = Self::new(asked(always).or(first).as_ref()).filter(|_| is_usable)?;
        // No capability may stand in both places.
        for choice in capabilities.get_mut("firstMatch").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(choice) = choice.as_object_mut() {
                choice.remove(CAPABILITY);
            }
        }
        capabilities["alwaysMatch"][CAPABILITY] = IGNORE.into();
        Some(handler)
    }

    /// Puts the test's own value into the capabilities of the new session. There is no handler if the driver kept the job.
    pub fn confirm(self, granted: &mut Value) -> Option<Self> {
        if let Some(echoed) = granted.get_mut(CAPABILITY) {
            behaviour(echoed).filter(|&behaviour| behaviour == IGNORE)?;
            *echoed = self.asked.clone();
        }
        Some(self)
    }

    /// Closes the dialog that a test's command has met, if it met one. Says whether the command is to be sent again.
    ///
    /// A driver gives this error before it starts on a command, so nothing is done twice.
    pub async fn close_if_met(&self, answer: &mut Answer, driver: &dyn Wire) -> bool {
        if !answer.has_met_dialog() {
            return false;
        }
        // If this fails, the page has closed it, or the test's next command will tell.
        let _ = driver.send(Method::POST, &format!("alert/{}", self.verb), Some(&json!({}))).await;
        // Firefox says what it did.
        let performed = |verb| format!(r#"Performed handler \"{verb}\""#);
        answer.body =
            String::from_utf8_lossy(&answer.body).replace(&performed(IGNORE), &performed(self.verb)).into();
        !self.notifies
    }
}

/// Carries the commands that locum sends for a test, as those of a click by text.
pub(crate) struct ForTheTest<'a> {
    pub handler: Option<&'a DialogHandler>,
    pub driver: &'a dyn Wire,
}

#[async_trait]
impl Wire for ForTheTest<'_> {
    fn is_local(&self) -> bool {
        self.driver.is_local()
    }

    async fn send(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Answer, Fault> {
        let mut answer = self.driver.send(method.clone(), path, body).await?;
        let Some(handler) = self.handler else { return Ok(answer) };
        for _ in 0..MOST_IN_A_ROW {
            if !handler.close_if_met(&mut answer, self.driver).await {
                break;
            }
            answer = self.driver.send(method.clone(), path, body).await?;
        }
        Ok(answer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locum_takes_over_only_what_it_can_do_as_the_driver_would() {
        let asking = |asked: Value| json!({ CAPABILITY: asked });
        for (wanted, expected) in [
            (json!({}), Some(("dismiss", true))),
            (json!({ "alwaysMatch": asking("accept".into()), "firstMatch": [{}] }), Some(("accept", false))),
            (json!({ "firstMatch": [asking("accept and notify".into())] }), Some(("accept", true))),
            (json!({ "alwaysMatch": asking(json!({ "default": "dismiss" })) }), Some(("dismiss", false))),
            (json!({ "alwaysMatch": asking(json!({ "confirm": "accept" })) }), None),
            (json!({ "firstMatch": [asking("accept".into()), {}] }), None),
            (json!({ "alwaysMatch": asking("ignore".into()) }), None),
            (json!({ "alwaysMatch": asking("never".into()) }), None),
            (json!({ "firstMatch": [{ "webSocketUrl": true }] }), None),
            (json!({ "alwaysMatch": { "appium:app": "shop" } }), None),
            (json!({ "alwaysMatch": 1 }), None),
            (json!([]), None),
        ] {
            let mut sent = wanted.clone();
            let handler = DialogHandler::take_over(&mut sent);
            assert_eq!(handler.map(|handler| (handler.verb, handler.notifies)), expected, "{wanted}");
            if expected.is_some() {
                assert_eq!(sent["alwaysMatch"][CAPABILITY], IGNORE);
                assert_eq!(sent.to_string().matches(CAPABILITY).count(), 1);
            } else {
                assert_eq!(sent, wanted);
            }
        }
    }
}
