//! The locator strategies that search the screen, and the elements that they return.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use http::Method;
use serde_json::{Value, json};

use super::ScreenError;
use super::finder::{Finder, FoundMatch, Pick};
use super::search::ScreenSearch;
use super::selector::{self, Using};
use crate::Config;
use crate::drivers::webdriver::wire::{Answer, Command, ELEMENT, Wire};

/// The id of such an element is this, and a number.
const PREFIX: &str = "locum-screen-";
/// A session remembers this many elements. Older ones are stale.
const MOST_ELEMENTS: usize = 10_000;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Answers one session's commands about the screen.
pub(crate) struct ScreenCommands {
    finder: Finder,
    elements: Mutex<BTreeMap<u64, FoundMatch>>,
}

impl ScreenCommands {
    pub fn new(config: Config, capabilities: &Value) -> Self {
        Self { finder: Finder::new(config, capabilities), elements: Mutex::default() }
    }

    /// The answer, if the command names one of the strategies or one of their elements.
    pub async fn answer(&self, command: Command<'_>, wire: &dyn Wire) -> Option<Answer> {
        let (body, posts) = (command.body, command.method == Method::POST);
        let using = body["using"].as_str().and_then(Using::named).filter(|_| posts);
        let outcome = match (&command.path.split('/').collect::<Vec<_>>()[..], using) {
            (["element", id, verb @ ..], _) if id.starts_with(PREFIX) => {
                self.ask(wire, id, command.method, verb, body).await
            }
            ([verb @ ("element" | "elements")], Some(using)) => {
                self.find(wire, using, body, None, verb).await
            }
            (["element", parent, verb @ ("element" | "elements")], Some(using)) => {
                self.find(wire, using, body, Some(parent), verb).await
            }
            (["execute", _], _) => {
                let id = body["args"].as_array()?.iter().find_map(own_id)?;
                // Selenium's clients ask this with a script, which starts with a comment that names it.
                if body["script"].as_str()?.starts_with("/* isDisplayed */") {
                    self.ask(wire, id, &Method::GET, &["displayed"], body).await
                } else {
                    Err(unsupported())
                }
            }
            (["actions"], _) if steps(body).any(|step| own_id(&step["origin"]).is_some()) => {
                self.act(wire, body).await
            }
            _ => return None,
        };
        Some(outcome.map_or_else(|error| error.answer(), Answer::success))
    }

    async fn find(
        &self,
        wire: &dyn Wire,
        using: Using,
        body: &Value,
        parent: Option<&str>,
        verb: &str,
    ) -> Result<Value, ScreenError> {
        let (search, nth) = selector::parse(using, body["value"].as_str().unwrap_or_default())?;
        let search = Arc::new(ScreenSearch { within: parent.map(str::to_owned), ..search });
        let plural = verb == "elements";
        let pick = nth.map_or(if plural { Pick::All } else { Pick::Single }, Pick::Nth);
        let started = Instant::now();
        loop {
            match self.finder.find(wire, &search, pick).await {
                Err(ScreenError::NotFound { .. }) if started.elapsed() < implicit_wait(wire).await => {
                    tokio::time::sleep(POLL_INTERVAL).await;
                }
                Err(ScreenError::NotFound { .. }) if plural => return Ok(json!([])),
                found => {
                    let mut references = found?.into_iter().map(|found_match| self.remember(found_match));
                    return Ok(if plural { references.collect() } else { references.next().into() });
                }
            }
        }
    }

    async fn ask(
        &self,
        wire: &dyn Wire,
        id: &str,
        method: &Method,
        verb: &[&str],
        body: &Value,
    ) -> Result<Value, ScreenError> {
        let found_match = self.recall(id)?;
        match (verb, method.as_str()) {
            (["click"], "POST") => self.finder.click(wire, &found_match).await.map(|()| Value::Null),
            (["value"], "POST") => {
                let text = body["text"]
                    .as_str()
                    .ok_or_else(|| ScreenError::Invalid("the keys to send need a `text`".into()))?;
                self.finder.send_keys(wire, &found_match, text).await.map(|()| Value::Null)
            }
            (["displayed"], "GET") => self.finder.is_displayed(wire, &found_match).await.map(Value::Bool),
            (["text"], "GET") => Ok(json!(found_match.occurrence.text)),
            (["rect"], "GET") => Ok(json!(found_match.occurrence.rect)),
            // A wait for something clickable asks this. Pixels cannot tell.
            (["enabled"], "GET") => Ok(json!(true)),
            _ => Err(unsupported()),
        }
    }

    /// Performs the test's own actions, with a point in the viewport for each origin that is ours.
    async fn act(&self, wire: &dyn Wire, body: &Value) -> Result<Value, ScreenError> {
        let mut body = body.clone();
        for source in body["actions"].as_array_mut().into_iter().flatten() {
            for step in source.get_mut("actions").and_then(Value::as_array_mut).into_iter().flatten() {
                let Some(id) = own_id(&step["origin"]) else { continue };
                let (x, y) = self.finder.aim(wire, &self.recall(id)?).await?.0.centre();
                for (axis, middle) in [("x", x), ("y", y)] {
                    step[axis] = json!((f64::from(middle) + step[axis].as_f64().unwrap_or(0.0)) as i64);
                }
                step["origin"] = json!("viewport");
            }
        }
        Ok(wire.post("actions", &body).await?)
    }

    fn elements(&self) -> MutexGuard<'_, BTreeMap<u64, FoundMatch>> {
        self.elements.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remember(&self, found_match: FoundMatch) -> Value {
        let mut elements = self.elements();
        let number = elements.last_key_value().map_or(1, |(last, _)| last + 1);
        elements.insert(number, found_match);
        if elements.len() > MOST_ELEMENTS {
            elements.pop_first();
        }
        json!({ ELEMENT: format!("{PREFIX}{number}") })
    }

    fn recall(&self, id: &str) -> Result<FoundMatch, ScreenError> {
        let number = id.strip_prefix(PREFIX).and_then(|number| number.parse().ok());
        number
            .and_then(|number| self.elements().get(&number).cloned())
            .ok_or_else(|| ScreenError::Stale(id.into()))
    }
}

fn own_id(reference: &Value) -> Option<&str> {
    reference[ELEMENT].as_str().filter(|id| id.starts_with(PREFIX))
}

fn steps(body: &Value) -> impl Iterator<Item = &Value> {
    body["actions"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|source| source["actions"].as_array())
        .flatten()
}

async fn implicit_wait(wire: &dyn Wire) -> Duration {
    let timeouts = wire.get::<Value>("timeouts").await.unwrap_or_default();
    Duration::from_millis(timeouts["implicit"].as_f64().unwrap_or(0.0) as u64)
}

fn unsupported() -> ScreenError {
    let message = "this element was found on the screen and is not in the page: it answers click, send keys, text, rect and \
                   displayed, and can be the origin of a pointer action";
    ScreenError::Driver { code: "unsupported operation".into(), message: message.into() }
}
