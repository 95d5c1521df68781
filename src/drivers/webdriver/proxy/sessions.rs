//! The browsers that the proxy follows. Their number is bounded, as a test that crashes never quits.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::bidi::BidiSession;
use super::upstream::Upstream;
use crate::drivers::webdriver::dialogs::DialogHandler;
use crate::drivers::webdriver::session::Session;
use crate::drivers::webdriver::wire::Answer;
use crate::engine::Participant;

/// What to do about a suite whose browser does not go through locum.
pub(crate) const UNSEEN_BROWSER: &str = "if the suite starts a browser that locum did not see, give its client the address in \
     LOCUM_URL; a runner that clears the environment must pass on LOCUM_*, SE_MANAGER_PATH, PYTHONPATH and \
     NODE_OPTIONS";

pub(super) struct Sessions {
    participant: Arc<Participant>,
    most: usize,
    open: Mutex<HashMap<String, Followed>>,
    /// These outlast the bound, as a session's driver goes on leaving its dialogs to locum.
    dialogs: Mutex<HashMap<String, DialogHandler>>,
    warned_of_unfollowed: Once,
    /// Whether a New Session failed, whether one worked, and whether one of those had BiDi.
    has_failed: AtomicBool,
    has_opened: AtomicBool,
    has_bidi: AtomicBool,
}

struct Followed {
    session: Arc<Session>,
    used: Instant,
    /// Where the client was given the proxy's BiDi socket.
    bidi: Option<Arc<BidiSession>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    session_id: String,
    #[serde(default)]
    capabilities: Map<String, Value>,
}

impl Sessions {
    pub fn new(participant: Arc<Participant>, most: usize) -> Self {
        let (open, dialogs, has_failed, has_opened, has_bidi) = Default::default();
        Self {
            participant,
            most,
            open,
            dialogs,
            warned_of_unfollowed: Once::new(),
            has_failed,
            has_opened,
            has_bidi,
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Followed>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn handlers(&self) -> MutexGuard<'_, HashMap<String, DialogHandler>> {
        self.dialogs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes a New Session request so that its driver leaves dialogs to locum, where that is of use.
    pub fn take_over_dialogs(&self, request: &mut Value) -> Option<DialogHandler> {
        request
            .get_mut("capabilities")
            .filter(|_| !self.participant.is_off())
            .and_then(DialogHandler::take_over)
    }

    /// How to close the dialogs of a session whose driver leaves them to locum.
    pub fn dialogs(&self, id: &str) -> Option<DialogHandler> {
        self.handlers().get(id).cloned()
    }

    /// Follows the session that an answer to New Session names, if it names one.
    pub async fn open(
        &self,
        request: &Value,
        answer: &Answer,
        dialogs: Option<DialogHandler>,
    ) -> Option<(String, Arc<Session>)> {
        let Created { session_id, mut capabilities } = answer.value().ok()?;
        capabilities.extend(own_capabilities(request));
        self.handlers().extend(dialogs.clone().map(|handler| (session_id.clone(), handler)));
        if capabilities.get("webSocketUrl").is_some_and(Value::is_string) {
            self.has_bidi.store(true, Ordering::Relaxed);
        }
        self.has_opened.store(true, Ordering::Relaxed);
        let session = Arc::new(Session::new(&self.participant, &Value::Object(capabilities), None, dialogs));
        let dropped = {
            let mut open = self.lock();
            let replaced = open.insert(
                session_id.clone(),
                Followed { session: Arc::clone(&session), used: Instant::now(), bidi: None },
            );
            let idlest = open.iter().min_by_key(|(_, one)| one.used).map(|(id, _)| id.clone());
            idlest.filter(|_| open.len() > self.most).and_then(|id| open.remove(&id)).or(replaced)
        };
        close(dropped.into_iter().collect()).await;
        Some((session_id, session))
    }

    /// Says why a New Session that reached locum gave it no session to follow.
    pub fn warn_of_no_session(&self, upstream: &Upstream, answer: &Answer) {
        self.has_failed.store(true, Ordering::Relaxed);
        match answer.status {
            300..400 => self.participant.warn(format!(
                "{upstream} sends new sessions to another address, where locum cannot follow them; give that one as --upstream"
            )),
            404 | 405 => self.participant.warn(format!("{upstream} knows no such address for a new session; it may need to end in /wd/hub")),
            _ => {}
        }
    }

    /// Why locum may have seen no find.
    pub fn why_no_finds(&self) -> &'static str {
        let is = |flag: &AtomicBool| flag.load(Ordering::Relaxed);
        if is(&self.has_bidi) {
            "a browser started with BiDi, and locum sees only classic finds; in WebdriverIO, set the capability `wdio:enforceWebDriverClassic`"
        } else if is(&self.has_opened) {
            "a browser started through it, and looked for nothing that locum follows"
        } else if is(&self.has_failed) {
            "the driver started no browser"
        } else {
            UNSEEN_BROWSER
        }
    }

    pub fn get(&self, id: &str) -> Option<Arc<Session>> {
        self.lock().get_mut(id).map(|followed| {
            followed.used = Instant::now();
            Arc::clone(&followed.session)
        })
    }

    pub fn set_bidi(&self, id: &str, bidi: BidiSession) {
        if let Some(followed) = self.lock().get_mut(id) {
            followed.bidi = Some(Arc::new(bidi));
        }
    }

    pub fn bidi(&self, id: &str) -> Option<Arc<BidiSession>> {
        self.lock().get(id)?.bidi.clone()
    }

    /// Why a test's finds have failed, in any of its browsers.
    pub fn reasons(&self, test: &str) -> Vec<String> {
        self.participant.reasons_of(test)
    }

    /// Says, once, that a live session is not followed. What was typed in it is unknown, and so
    /// could not be kept out of the files.
    pub fn warn_of_unfollowed(&self) {
        self.warned_of_unfollowed.call_once(|| {
            super::print_notice(
                "warning: a session passes through unhealed, as it did not start through this proxy \
                 or was idle longest when --max-sessions was reached",
            );
        });
    }

    pub async fn close(&self, id: &str) {
        self.handlers().remove(id);
        let followed = self.lock().remove(id);
        close(followed.into_iter().collect()).await;
    }

    pub async fn close_all(&self) {
        let all = self.lock().drain().map(|(_, followed)| followed).collect();
        close(all).await;
    }
}

async fn close(all: Vec<Followed>) {
    if !all.is_empty() {
        let work = move || all.into_iter().for_each(|followed| followed.session.close());
        let _ = tokio::task::spawn_blocking(work).await;
    }
}

/// The `locum:` capabilities in a New Session request. Not every driver echoes them.
fn own_capabilities(request: &Value) -> Map<String, Value> {
    let places = ["/desiredCapabilities", "/capabilities/firstMatch/0", "/capabilities/alwaysMatch"];
    let asked = places.into_iter().filter_map(|place| request.pointer(place)?.as_object()).flatten();
    asked
        .filter(|(key, _)| key.starts_with("locum:"))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
