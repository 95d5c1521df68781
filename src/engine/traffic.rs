//! The requests of one browser, as its driver sees them go out.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use locum_strategies::settings::Pages;
use locum_strategies::trace::{Request, RequestKind, Trace};

/// A step that sends more is a stream, and its first requests tell what it is.
const MOST_REQUESTS: usize = 2000;
/// A request that has been open for longer is a long poll, and the page does not wait for it.
const LONGEST_AWAITED: Duration = Duration::from_secs(3);

/// A driver writes to it from any thread, and the engine takes from it after each step.
pub(crate) struct Traffic {
    pages: Pages,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    requests: Vec<Sent>,
    guard: Option<Guard>,
    held_back: Vec<String>,
    /// Whether the present document has sent a message on a socket.
    has_socket: bool,
}

struct Sent {
    id: String,
    request: Request,
    /// When it went out, until it has been answered.
    open_since: Option<Instant>,
}

/// What may leave the browser while a guess is unconfirmed.
pub(super) struct Guard {
    /// The requests of these are allowed.
    pub traces: Vec<Trace>,
    /// So are these, which the page sends by itself.
    pub background: BTreeSet<String>,
    /// Whether any page may be opened, as an address may have changed under a link that says the same.
    pub may_navigate: bool,
}

impl Traffic {
    pub fn new(pages: Pages) -> Self {
        Self { pages, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `id` is the driver's. A request that is redirected comes again under the same.
    pub fn sent(&self, id: &str, request: Request) {
        self.answered(id, false);
        let (mut state, open_since) =
            (self.state(), (request.kind != RequestKind::Message).then(Instant::now));
        match request.kind {
            RequestKind::Message => state.has_socket = true,
            RequestKind::Page => state.has_socket = false,
            RequestKind::Data => {}
        }
        if state.requests.len() < MOST_REQUESTS {
            state.requests.push(Sent { id: id.to_owned(), request, open_since });
        }
    }

    pub fn answered(&self, id: &str, has_failed: bool) {
        for sent in self.state().requests.iter_mut().filter(|sent| sent.id == id && sent.open_since.is_some())
        {
            (sent.open_since, sent.request.has_failed) = (None, has_failed);
        }
    }

    /// Whether a request may leave. One that `is_telemetry` is no fault of a guess, though it is held back too.
    pub fn admits(&self, request: &Request, is_telemetry: bool) -> bool {
        let mut state = self.state();
        let Some(guard) = &state.guard else { return true };
        let name = request.name(&self.pages);
        let is_harmless = !request.is_write() && (request.kind != RequestKind::Page || guard.may_navigate);
        let is_known =
            guard.background.contains(&name) || guard.traces.iter().any(|trace| trace.has_sent(&name));
        if !is_harmless && !is_known && !is_telemetry && !state.held_back.contains(&name) {
            state.held_back.push(name);
        }
        is_harmless || is_known
    }

    pub(super) fn guard(&self, guard: Option<Guard>) {
        self.state().guard = guard;
    }

    /// Whether the page can write in a way that cannot be held back.
    pub(super) fn has_socket(&self) -> bool {
        self.state().has_socket
    }

    /// Whether the page is waiting for an answer.
    pub(super) fn is_busy(&self) -> bool {
        self.state()
            .requests
            .iter()
            .filter_map(|sent| sent.open_since)
            .any(|since| since.elapsed() < LONGEST_AWAITED)
    }

    /// The requests of the step so far, each after its name.
    pub(super) fn so_far(&self) -> Vec<(String, Request)> {
        self.state()
            .requests
            .iter()
            .map(|sent| (sent.request.name(&self.pages), sent.request.clone()))
            .collect()
    }

    /// Ends a step. Gives its requests, and the names of those that were held back.
    pub(super) fn take(&self) -> (Vec<(String, Request)>, Vec<String>) {
        let (requests, held_back) = {
            let mut state = self.state();
            (std::mem::take(&mut state.requests), std::mem::take(&mut state.held_back))
        };
        (requests.into_iter().map(|sent| (sent.request.name(&self.pages), sent.request)).collect(), held_back)
    }
}
