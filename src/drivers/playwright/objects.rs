//! The contexts, pages and frames of one client, as the server's events tell of them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tokio::sync::OnceCell;

use super::devtools::DevTools;
use super::tap::Message;
use crate::drivers::document::ScriptFiles;
use crate::engine::{Element, Participant, Session};

/// A call that waits through more navigations than this is known by its latest.
const MOST_ADDRESSES: usize = 8;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A browser context, which is to the engine what a WebDriver session is.
pub(super) struct Context {
    pub guid: String,
    pub engine: Session,
    /// Whether it has the selector engine, once that has been tried.
    pub is_armed: OnceCell<bool>,
    /// Whether a test has been given a stand-in here. Its later steps are then checked.
    pub has_healed: AtomicBool,
    /// The window in which the latest step was made.
    pub latest: Mutex<Option<String>>,
}

/// A page.
pub(super) struct Window {
    pub guid: String,
    pub main_frame: String,
    pub context: Arc<Context>,
    pub devtools: DevTools,
    pub script_files: ScriptFiles,
    pub open_dialogs: AtomicUsize,
    /// Its latest addresses, each after how many it had had.
    addresses: Mutex<Vec<(usize, String)>>,
}

impl Window {
    /// How many addresses it has had.
    pub fn visits(&self) -> usize {
        lock(&self.addresses).last().map_or(0, |(visits, _)| *visits)
    }

    /// Its address when it had had so many, and each since.
    pub fn addresses_since(&self, visits: usize) -> Vec<String> {
        lock(&self.addresses).iter().filter(|(at, _)| *at >= visits).map(|(_, it)| it.clone()).collect()
    }

    fn visit(&self, address: &str) {
        self.open_dialogs.store(0, Relaxed);
        let (visits, mut all) = (self.visits() + 1, lock(&self.addresses));
        all.push((visits, address.to_owned()));
        if all.len() > MOST_ADDRESSES {
            all.remove(0);
        }
    }
}

#[derive(Default)]
pub(super) struct Objects {
    /// What registers selector engines for all contexts, before 1.53.
    pub selectors: Option<String>,
    pub contexts: HashMap<String, Arc<Context>>,
    windows: HashMap<String, Arc<Window>>,
    /// For a frame, a dialog or a handle: the page or the frame that it is in. For a context: its browser.
    parents: HashMap<String, String>,
    /// The elements that the test has handles of.
    pub handles: HashMap<String, Element>,
    /// The address of a frame whose page is yet to come.
    first_addresses: HashMap<String, String>,
}

impl Objects {
    /// The page that an object is, or is in.
    pub fn window_of(&self, guid: &str) -> Option<Arc<Window>> {
        let line = std::iter::successors(Some(guid), |guid| self.parents.get(*guid).map(String::as_str));
        line.take(self.parents.len() + 1).find_map(|guid| self.windows.get(guid)).cloned()
    }

    /// The contexts that an object is, or holds.
    pub fn contexts_of(&self, guid: &str) -> Vec<Arc<Context>> {
        let is_its = |context: &&Arc<Context>| {
            context.guid == guid || self.parents.get(&context.guid).is_some_and(|browser| browser == guid)
        };
        self.contexts.values().filter(is_its).cloned().collect()
    }

    /// The page that a DevTools session of locum's is for.
    pub fn devtools_of(&self, session: &str) -> Option<Arc<Window>> {
        self.windows.values().find(|window| window.devtools.is(session)).cloned()
    }

    pub fn add_handle(&mut self, handle: &str, frame: &str, element: Element) {
        self.parents.insert(handle.to_owned(), frame.to_owned());
        self.handles.insert(handle.to_owned(), element);
    }

    /// Takes in an event. Gives the contexts that it ends.
    pub fn follow(
        &mut self,
        Message { guid, method, params, .. }: &Message,
        participant: &Arc<Participant>,
    ) -> Vec<Arc<Context>> {
        match method.as_str() {
            "__create__" => self.create(guid, params, participant),
            "navigated" if params["error"].is_null() => {
                let window = self.window_of(guid).filter(|window| window.main_frame == *guid);
                window.zip(params["url"].as_str()).iter().for_each(|(window, address)| window.visit(address));
            }
            "__dispose__" => {
                let ended = self.contexts_of(guid);
                self.contexts.retain(|guid, _| !ended.iter().any(|context| context.guid == *guid));
                if self.windows.remove(guid).is_some() || !ended.is_empty() {
                    self.forget_the_gone();
                }
                return ended;
            }
            _ => {}
        }
        Vec::new()
    }

    fn create(&mut self, parent: &str, params: &Value, participant: &Arc<Participant>) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (guid, given) = (text(&params["guid"]), &params["initializer"]);
        match params["type"].as_str() {
            Some("Selectors") => self.selectors = Some(guid),
            Some("BrowserContext") => {
                let (is_armed, has_healed, latest) = Default::default();
                let engine = Session::new(participant, None, None);
                self.parents.insert(guid.clone(), parent.to_owned());
                self.contexts
                    .insert(guid.clone(), Arc::new(Context { guid, engine, is_armed, has_healed, latest }));
            }
            Some("Page") => {
                let Some(context) = self.contexts.get(parent).cloned() else { return };
                let (main_frame, (devtools, script_files, open_dialogs, addresses)) =
                    (text(&given["mainFrame"]["guid"]), Default::default());
                self.parents.insert(main_frame.clone(), guid.clone());
                let first = self.first_addresses.remove(&main_frame).unwrap_or_default();
                let window = Window {
                    guid: guid.clone(),
                    main_frame,
                    context,
                    devtools,
                    script_files,
                    open_dialogs,
                    addresses,
                };
                window.visit(&first);
                self.windows.insert(guid, Arc::new(window));
            }
            Some("Frame") => match given["parentFrame"]["guid"].as_str() {
                Some(outer) => drop(self.parents.insert(guid, outer.to_owned())),
                None => drop(self.first_addresses.insert(guid, text(&given["url"]))),
            },
            Some("Dialog") => {
                if let Some(window) = self.window_of(parent) {
                    window.open_dialogs.fetch_add(1, Relaxed);
                }
                self.parents.insert(guid, parent.to_owned());
            }
            _ => {}
        }
    }

    /// The server tells only of the outermost object that goes.
    fn forget_the_gone(&mut self) {
        self.windows.retain(|_, window| self.contexts.contains_key(&window.context.guid));
        let is_left = |guid: &&String| self.contexts.contains_key(*guid) || self.window_of(guid).is_some();
        let left = self.parents.keys().filter(is_left).map(|guid| (guid.clone(), self.parents[guid].clone()));
        self.parents = left.collect();
        self.handles.retain(|handle, _| self.parents.contains_key(handle));
    }
}
