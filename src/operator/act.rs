//! Acting as a person does: with a pointer that travels, and with real keys.

use locum_strategies::page::geometry::Rect;
use serde::Deserialize;
use serde_json::{Value, json};

use super::browser::{Browser, WINDOW};
use super::look::id_of;
use super::step::{Action, Target};
use super::variables::Variables;
use crate::engine::Fault;
use crate::screen::keyboard::typing;
use crate::screen::pointer::{self, Pointer};

/// Control or Command with A, and then the key that lets go of it.
const SELECT_ALL: &str = if cfg!(target_os = "macos") { "\u{e03d}a\u{e000}" } else { "\u{e009}a\u{e000}" };
/// How far one step of scrolling goes: most of a screen.
pub(super) const SCROLL: u32 = WINDOW.1 * 2 / 3;

/// Where an element is, once it is in view.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Aim {
    pub rect: Rect,
    pub scrolled: bool,
}

/// An element to act on.
pub(super) struct Aimed<'a> {
    pub element: &'a Value,
    pub target: &'a Target,
    pub rect: Rect,
    pub viewport: Rect,
}

pub(super) async fn act(
    browser: &Browser,
    variables: &Variables,
    action: &Action,
    on: Option<Aimed<'_>>,
) -> Result<(), Fault> {
    match (action, on) {
        (Action::Click | Action::Type(_), Some(on)) if !on.target.is_on_screen() => {
            let mut path = pointer::curve(on.rect.x as u64, on.rect, on.viewport);
            path.push(on.rect.centre());
            browser.post("actions", Pointer::Mouse.click(&path)).await?;
            if let Action::Type(text) = action {
                browser.post("actions", typing(&format!("{SELECT_ALL}{}", variables.expand(text)))).await?;
            }
            Ok(())
        }
        (_, on) => as_a_test_does(browser, variables, action, on.map(|on| on.element)).await,
    }
}

/// The commands that a written test sends for an action.
pub(super) async fn as_a_test_does(
    browser: &Browser,
    variables: &Variables,
    action: &Action,
    element: Option<&Value>,
) -> Result<(), Fault> {
    let on = |element: &Value, verb| format!("element/{}/{verb}", id_of(element));
    match (action, element) {
        (Action::Click, Some(element)) => browser.post(&on(element, "click"), json!({})).await,
        (Action::Type(text), Some(field)) => {
            let held = browser.wire().get::<Option<String>>(&on(field, "property/value")).await;
            if held.is_ok_and(|held| held.is_some_and(|held| !held.is_empty())) {
                browser.post(&on(field, "clear"), json!({})).await?;
            }
            browser.post(&on(field, "value"), json!({ "text": variables.expand(text) })).await
        }
        (Action::Choose(text), Some(select)) => {
            let option: Value = browser.call("optionOf", json!([select, text])).await?;
            browser.post(&on(&option, "click"), json!({})).await
        }
        (Action::Press(key), _) => browser.post("actions", typing(key.code())).await,
        (Action::Scroll, _) => browser.wire().execute("scrollBy(0, arguments[0])", json!([SCROLL])).await,
        (Action::Wait(_), _) | (_, None) => Ok(Value::Null),
    }
    .map(drop)
}
