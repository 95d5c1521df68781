//! One client of Playwright's, and what all its calls share.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use locum_strategies::locator::Locator;
use serde_json::{Value, json};
use tokio::sync::{OnceCell, oneshot};

use super::arm;
use super::objects::{Context, Objects, lock};
use super::tap::{Awaited, Call, Sender, Tap};
use crate::engine::journal::stacks::Frame;
use crate::engine::test_name::without_parameters;
use crate::engine::{CallStack, Caller, MOST_FRAMES, Participant};

pub(super) struct Client {
    pub tap: Tap,
    pub participant: Arc<Participant>,
    pub objects: Mutex<Objects>,
    /// The locators that had a baseline when the client began, and whether each was a password field's.
    pub recorded: HashMap<Locator, bool>,
    /// Those whose match has been looked at.
    pub seen: Mutex<HashSet<Locator>>,
    /// Those that have been given a stand-in, and so are not waited for again.
    pub broken: Mutex<HashSet<Locator>>,
    /// Whether Playwright keeps a trace, in which an arm would show.
    pub is_tracing: AtomicBool,
    pub arms: AtomicU64,
    /// Whether the selector engine is registered for all contexts, as it is before 1.53.
    is_armed: OnceCell<bool>,
}

/// A call of the client's that locum is yet to answer. If it is dropped before that, the call passes untouched.
pub(super) struct Held<'a> {
    pub client: &'a Client,
    pub call: &'a Call,
    pub caller: Option<Caller>,
    pub stack: CallStack,
    /// The next call waits until this is dropped, so that calls reach the server in their order.
    turn: Option<oneshot::Sender<()>>,
    is_answered: bool,
}

impl Client {
    pub fn new(participant: Arc<Participant>) -> Self {
        let (tap, objects, seen, broken, is_tracing, arms, is_armed) = Default::default();
        Self {
            recorded: participant.recorded(),
            participant,
            tap,
            objects,
            seen,
            broken,
            is_tracing,
            arms,
            is_armed,
        }
    }

    /// Says once that something was not understood.
    pub fn warn_of_stranger(&self, what: &str) {
        self.participant.warn(format!(
            "locum does not understand {what}, and passes it on without recording or healing; a newer locum may"
        ));
    }

    /// Whether a context has the selector engine. The first call registers it, which must be before any page needs it.
    pub async fn is_armed(&self, context: &Context) -> bool {
        let register = async |guid: &str, method, params| {
            let registered = self.tap.ask(guid, method, params).await;
            if registered.as_ref().is_err_and(|fault| !fault.is_transient()) {
                self.warn_of_stranger("how this Playwright takes a selector engine");
            }
            registered.is_ok()
        };
        let (selectors, engine) = (lock(&self.objects).selectors.clone(), arm::engine_to_register);
        *match selectors {
            Some(all) => self.is_armed.get_or_init(|| register(&all, "register", engine())).await,
            None => {
                let own = || {
                    register(&context.guid, "registerSelectorEngine", json!({ "selectorEngine": engine() }))
                };
                context.is_armed.get_or_init(own).await
            }
        }
    }

    pub fn hold<'a>(&'a self, call: &'a Call, turn: oneshot::Sender<()>) -> Held<'a> {
        let Sender { test, stack, is_teardown } = &call.sender;
        let frames: Vec<Frame> =
            stack.iter().filter_map(|line| Frame::parse(line)).take(MOST_FRAMES).collect();
        let project = std::path::absolute(self.participant.config.project()).unwrap_or_default();
        // The frames within the outermost are shared helpers.
        let site = frames.iter().rev().find_map(|Frame { file, line }| {
            let path = Path::new(file).strip_prefix(&project).ok()?;
            Some(format!("{}:{line}", path.to_string_lossy().replace('\\', "/")))
        });
        let caller = test.as_ref().map(|test| Caller {
            test: without_parameters(test),
            site,
            is_teardown: *is_teardown,
        });
        Held {
            client: self,
            call,
            caller,
            stack: CallStack::Sent(frames),
            turn: Some(turn),
            is_answered: false,
        }
    }
}

impl Held<'_> {
    /// Lets it go to the server, with these of its parameters changed.
    pub fn send(&mut self, changed: &Value) -> Awaited {
        let reply = self.client.tap.send(self.call, changed);
        self.turn = None;
        reply
    }

    /// Lets it go as it is, and gives the reply.
    pub async fn pass(&mut self) -> Value {
        self.send(&Value::Null).await.unwrap_or_default()
    }

    /// Answers it with this, and not with the server's reply.
    pub fn answer(&mut self, instead: Value) {
        self.is_answered = true;
        self.client.tap.deliver(self.call, Some(instead));
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if !self.is_answered {
            self.client.tap.deliver(self.call, None);
        }
    }
}
