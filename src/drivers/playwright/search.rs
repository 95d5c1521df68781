//! A call with a selector, from the client to the server and back.
//!
//! Playwright does the waiting. The call goes out with an arm on each selector, and while it waits there, locum asks
//! the engine and binds what it is given. So time limits, strict mode and locator handlers are Playwright's own.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::arm::{self, Grip};
use super::client::Held;
use super::hop::{self, Hop, Outcome};
use super::objects::{Window, lock};
use super::page::FramePage;
use super::plain::prepare;
use super::purpose::Purpose;
use super::tap::{Awaited, failure};
use crate::engine::{Element, Event, Intent, Page, Session, Verdict, WITHHELD, printable};

const POLL: Duration = Duration::from_millis(100);
/// How long an element may be late before locum looks for another, unless the call's own limit is near.
const GRACE: Duration = Duration::from_secs(1);
/// The longest that Playwright leaves between two tries.
const LONGEST_PAUSE: Duration = Duration::from_millis(600);
/// The time that an action is left, once it has its element, unless that is most of its limit.
const TIME_TO_ACT: Duration = Duration::from_secs(3);
/// A repair runs some tests without a guess, to see that they fail. Their waits need not run out for that.
const HOPELESS: Duration = Duration::from_secs(2);

struct Search<'a> {
    held: Held<'a>,
    window: &'a Window,
    engine: &'a Session,
    purpose: Purpose,
    hops: Vec<Hop<'a>>,
    /// How it was sent, if with arms.
    grip: Option<Grip>,
    started: Instant,
    /// From when on the call that is out has too little time left to use an element. It may be sent once more.
    too_late: Option<Instant>,
    /// Whether an element is being kept for that second time.
    is_put_off: bool,
    /// The hop that was last bound, and when.
    bound: Option<(usize, Instant)>,
    is_prepared: bool,
}

pub(super) async fn follow(held: Held<'_>) {
    let (client, message) = (held.client, &held.call.message);
    // A search under a handle, and the selector of a locator handler, are left alone.
    let window =
        lock(&client.objects).window_of(&message.guid).filter(|_| message.guid.starts_with("frame@"));
    let Some(window) = window else { return };
    let Some(purpose) = Purpose::of(message) else {
        let claim = message.params["expression"].as_str().filter(|_| message.method == "expect");
        return client.warn_of_stranger(&format!("Playwright's `{}`", claim.unwrap_or(&message.method)));
    };
    let hops = hop::hops(&held, &window, purpose).filter(|_| purpose != Purpose::Aside);
    if let Some(hops) = hops
        && client.is_armed(&window.context).await
    {
        let (engine, started) = (&window.context.engine, Instant::now());
        Search {
            held,
            window: &window,
            engine,
            purpose,
            hops,
            grip: None,
            started,
            too_late: None,
            is_put_off: false,
            bound: None,
            is_prepared: false,
        }
        .run()
        .await;
    }
}

impl Search<'_> {
    async fn run(mut self) {
        let visits = self.window.visits();
        if !self.may_go_unseen() && !self.look_first().await {
            return;
        }
        let mut reply = match self.grip {
            Some(grip) => self.attended(grip).await,
            None => self.held.pass().await,
        };
        let message = &self.held.call.message;
        let has_failed = message.is_failed_by(&reply);
        if has_failed {
            self.look_after_failure().await
        } else {
            self.look_after(visits).await
        }
        if let Some(misled) = self.tell(&reply, has_failed).await {
            self.held.answer(failure(&misled));
        } else if has_failed && (self.grip.is_some() || self.reasons().next().is_some()) {
            arm::strip(&mut reply);
            let log = if reply["error"].is_null() { &mut reply["result"]["log"] } else { &mut reply["log"] };
            let lines = log.as_array().into_iter().flatten().cloned();
            *log = lines
                .chain(self.reasons().map(|reason| format!("  - locum: {}", printable(&reason)).into()))
                .collect();
            self.held.answer(reply);
        }
    }

    /// Whether the engine must see each match before the test has it.
    fn is_watched(&self) -> bool {
        let is_recorded = |hop: &Hop<'_>| self.held.client.recorded.contains_key(&hop.request.locator);
        self.engine.follows_steps()
            || self.window.context.has_healed.load(Relaxed)
            || !self.hops.iter().all(is_recorded)
    }

    /// Whether it is one find, in the window's own document.
    fn is_plain(&self) -> bool {
        self.hops.len() == 1 && self.held.call.message.guid == self.window.main_frame
    }

    fn is_recording(&self) -> bool {
        self.engine.follows_steps() && !self.engine.is_repair()
    }

    /// Whether it can go out with no look at the page, which keeps a passing test quick. If so, it is made ready to.
    fn may_go_unseen(&mut self) -> bool {
        let client = self.held.client;
        let request = &self.hops[0].request;
        // A locator that counts places may have slid onto a neighbour.
        let may_have_slid = request.counts_places && !lock(&client.seen).contains(&request.locator);
        match self.purpose {
            Purpose::Absence => !self.is_recording(),
            // What it waited for is recorded, and not what was there before.
            Purpose::Wait { .. } if self.is_recording() => true,
            Purpose::Glance { .. } => false,
            _ if self.is_watched()
                || !self.is_plain()
                || may_have_slid
                || client.is_tracing.load(Relaxed) =>
            {
                false
            }
            _ => self.grip.replace(Grip::Give).is_none(),
        }
    }

    /// Shows the engine what matches now, and chooses how the call goes out. Says whether it is to.
    async fn look_first(&mut self) -> bool {
        let is_glance = matches!(self.purpose, Purpose::Glance { .. });
        let loose = if self.purpose.acts() && self.is_watched() { Grip::Hold } else { Grip::Give };
        for at in 0..self.hops.len() {
            // The test's own call is the one to tell of a selector that is not valid.
            let Ok(matches) = self.hops[at].page.find(&self.hops[at].request).await else { return true };
            if !is_glance && !self.is_worth_a_look(at, &matches).await {
                self.grip = Some(loose).filter(|_| self.purpose != Purpose::Absence);
                return true;
            }
            self.ask(at, &matches).await;
            match self.hops[at].outcome.clone() {
                Outcome::Given(stand_ins) => {
                    self.grip =
                        Some(if matches.is_empty() { self.grip.unwrap_or(loose) } else { Grip::Hold });
                    self.bind(at, &stand_ins, matches.is_empty()).await;
                }
                // A healed step has done something else, and the test must not go on.
                Outcome::Refused(reason) if !matches.is_empty() => {
                    self.held.answer(failure(&reason));
                    return false;
                }
                Outcome::Matched(_) => {}
                _ => return true,
            }
        }
        if self.grip.is_none() {
            self.prepare(self.hops.len() - 1).await;
        }
        true
    }

    /// Whether the test's own selector has found what the call can go on with. One that is still appearing is waited for.
    async fn is_worth_a_look(&self, at: usize, matches: &[Element]) -> bool {
        let Some(first) = matches.first() else { return false };
        self.started.elapsed() >= self.grace() || self.can_take(at, first).await
    }

    async fn can_take(&self, at: usize, element: &Element) -> bool {
        let needs_ready = at + 1 == self.hops.len() && self.purpose == Purpose::Act { needs_ready: true };
        !needs_ready || self.hops[at].page.is_ready(element).await
    }

    fn limit(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.held.call.message.timeout()? / 1000.0).ok()
    }

    fn grace(&self) -> Duration {
        self.limit().map_or(GRACE, |limit| GRACE.min(limit / 5))
    }

    async fn ask(&mut self, at: usize, matches: &[Element]) {
        let (client, Hop { request, page, outcome, .. }) = (self.held.client, &mut self.hops[at]);
        *outcome = match self.engine.find(self.held.caller.as_ref(), request, matches, Some(page)).await {
            Ok(Verdict::Give(stand_ins)) if !stand_ins.is_empty() => {
                lock(&client.broken).insert(request.locator.clone());
                self.window.context.has_healed.store(true, Relaxed);
                Outcome::Given(stand_ins)
            }
            Ok(Verdict::Refuse(reason)) => Outcome::Refused(reason),
            _ if matches.is_empty() => Outcome::Missed,
            _ => {
                lock(&client.seen).insert(request.locator.clone());
                Outcome::Matched(matches.to_vec())
            }
        };
    }

    /// Begins the step, if this hop's element is about to be operated.
    async fn prepare(&mut self, at: usize) {
        if at + 1 == self.hops.len() && self.purpose.acts() && !std::mem::replace(&mut self.is_prepared, true)
        {
            let (element, is_typing) =
                (self.hops[at].outcome.elements().first().cloned(), self.held.call.message.is_typing());
            prepare(&self.held, self.window, &Intent::Operate { element, is_typing }).await;
        }
    }

    /// Lets a hop go on: with its own matches if they `come_first`, and else with these.
    async fn bind(&mut self, at: usize, stand_ins: &[Element], come_first: bool) {
        // Playwright would stay with one that is disabled, though the real element came.
        if let Some(first) = stand_ins.first()
            && !self.can_take(at, first).await
        {
            return;
        }
        self.prepare(at).await;
        let had_it = self.bound.is_some_and(|(hop, _)| hop == at);
        self.is_put_off = !had_it && self.too_late.is_some_and(|too_late| Instant::now() > too_late);
        if !self.is_put_off && self.hops[at].page.bind(self.hops[at].arm, stand_ins, come_first).await.is_ok()
        {
            self.bound = Some((at, Instant::now()));
        }
    }

    /// Sends the call with its arms, and gives the reply.
    ///
    /// The time that locum takes is not the test's. So a call that would get its element too late gets none, and is
    /// sent again once it has failed. It cannot have acted.
    async fn attended(&mut self, grip: Grip) -> Value {
        let usable = self.limit().map(|limit| limit - TIME_TO_ACT.min(limit / 3 * 2));
        self.too_late = usable.and_then(|usable| Instant::now().checked_add(usable));
        let awaited = self.held.send(&hop::armed(&self.hops, grip));
        let reply = self.attend_until(awaited).await;
        if !self.is_put_off || !self.held.call.message.is_failed_by(&reply) {
            return reply;
        }
        (self.too_late, self.is_put_off) = (None, false);
        for at in 0..self.hops.len() {
            self.attend(at, true).await;
        }
        let awaited = self.held.send(&hop::armed(&self.hops, grip));
        self.attend_until(awaited).await
    }

    /// Serves the call's arms until it is answered.
    async fn attend_until(&mut self, mut awaited: Awaited) -> Value {
        let is_known_broken =
            self.hops.iter().any(|hop| lock(&self.held.client.broken).contains(&hop.request.locator));
        let grace = if is_known_broken || self.engine.is_repair() { Duration::ZERO } else { self.grace() };
        let mut pause = if self.grip == Some(Grip::Hold) { POLL / 5 } else { grace.max(POLL / 5) };
        while !self.is_put_off {
            let sleep = tokio::time::sleep(std::mem::replace(&mut pause, POLL));
            let waiting = async {
                sleep.await;
                self.waiting_hop().await
            };
            let waiting = tokio::select! {
                biased;
                reply = &mut awaited => return reply.unwrap_or_default(),
                waiting = waiting => waiting,
            };
            // Playwright may have yet to try again.
            let is_due = |at: &usize| {
                self.bound.is_none_or(|(hop, when)| hop != *at || when.elapsed() > LONGEST_PAUSE)
            };
            let Some(at) = waiting.filter(is_due) else { continue };
            let is_misled = !self.attend(at, self.started.elapsed() >= grace).await;
            if let Some(reason) = self.reasons().next().filter(|_| is_misled || self.is_hopeless()) {
                return failure(&reason);
            }
        }
        awaited.await.unwrap_or_default()
    }

    /// The hop at which the call waits. A stand-in that is only looked at is asked for again.
    async fn waiting_hop(&self) -> Option<usize> {
        for (at, hop) in self.hops.iter().enumerate() {
            if hop.page.has(&arm::waits(hop.arm)).await.unwrap_or_default() {
                return Some(at);
            }
        }
        let last = self.hops.len() - 1;
        let is_looked_at =
            matches!((self.purpose, &self.hops[last].outcome), (Purpose::Wait { .. }, Outcome::Given(_)));
        is_looked_at.then_some(last)
    }

    /// Asks the engine about a hop, and tells its arm. Says whether the test may go on.
    async fn attend(&mut self, at: usize, may_heal: bool) -> bool {
        let Ok(matches) = self.hops[at].page.find(&self.hops[at].request).await else { return true };
        let is_due = match matches.is_empty() {
            true => may_heal && !self.is_recording(),
            false => self.grip == Some(Grip::Hold) && self.is_worth_a_look(at, &matches).await,
        };
        if !is_due {
            return true;
        }
        let had_stand_in = matches!(self.hops[at].outcome, Outcome::Given(_));
        self.ask(at, &matches).await;
        match self.hops[at].outcome.clone() {
            Outcome::Given(stand_ins) => self.bind(at, &stand_ins, matches.is_empty()).await,
            Outcome::Matched(_) => self.bind(at, &[], true).await,
            Outcome::Refused(_) if !matches.is_empty() => return false,
            _ if had_stand_in => drop(self.hops[at].page.bind(self.hops[at].arm, &[], false).await),
            _ => {}
        }
        true
    }

    fn is_hopeless(&self) -> bool {
        let reasons =
            self.held.caller.iter().flat_map(|caller| self.held.client.participant.reasons_of(&caller.test));
        self.started.elapsed() >= HOPELESS && reasons.into_iter().any(|reason| reason.contains(WITHHELD))
    }

    /// Tells the engine of the finds that a call which has passed made without it.
    async fn look_after(&mut self, visits: usize) {
        let is_glance = matches!(self.purpose, Purpose::Glance { .. });
        for at in 0..self.hops.len() {
            let Hop { page, request, outcome, .. } = &self.hops[at];
            if is_glance || !outcome.elements().is_empty() || (request.expects_none && self.is_recording()) {
                continue;
            }
            if request.expects_none && page.has(&request.locator.value).await.is_ok_and(|has| !has) {
                return self.ask(at, &[]).await;
            } else if matches!(self.purpose, Purpose::Wait { .. }) && (self.is_watched() || !self.is_plain())
            {
                let Some(matches) = page.find(request).await.ok().filter(|it| !it.is_empty()) else { return };
                self.ask(at, &matches).await;
            } else if self.is_plain() {
                let mut addresses = self.window.addresses_since(visits);
                // An action's element was there before what followed, and a wait's after.
                if !self.purpose.acts() {
                    addresses.reverse();
                }
                self.engine.found_unseen(self.held.caller.as_ref(), request, &addresses).await;
            }
        }
    }

    /// A call may fail though its element came, and a test that is being recorded may expect its call to fail.
    async fn look_after_failure(&mut self) {
        for at in 0..self.hops.len() {
            let Hop { page, request, outcome, .. } = &self.hops[at];
            if outcome.elements().is_empty() && (*outcome != Outcome::Unseen || self.is_recording()) {
                match page.find(request).await {
                    Ok(matches) if !matches.is_empty() || self.is_recording() => self.ask(at, &matches).await,
                    _ => return,
                }
            }
        }
    }

    /// Tells the engine what the call did. Gives a reason to fail it, if that was something else than was recorded.
    async fn tell(&self, reply: &Value, has_failed: bool) -> Option<String> {
        let (client, message, hop) = (self.held.client, &self.held.call.message, self.hops.last()?);
        let (elements, mut events) = (hop.outcome.elements(), Vec::new());
        let element = elements.first().cloned().unwrap_or_else(|| Element::new(""));
        if let Some(text) = message.typed() {
            if client.recorded.get(&hop.request.locator) == Some(&true) {
                client.participant.keep_secret(text);
            }
            events.push(Event::Typed { field: Some(element.clone()), text: text.to_owned() });
        }
        if let Some(handle) = reply["result"]["element"]["guid"].as_str() {
            lock(&client.objects).add_handle(handle, &message.guid, element.clone());
        }
        if self.purpose.acts() {
            events
                .extend((!has_failed).then_some(Event::Operated(element)).into_iter().chain([Event::Acted]));
        } else if let Some(answer) = message.answer_in(reply).filter(|_| !elements.is_empty()) {
            events.push(Event::Read { elements: elements.to_vec(), answer });
        }
        let page = FramePage::of(&client.tap, self.window);
        self.engine.follow(self.held.caller.as_ref(), &events, Some(&page)).await
    }

    /// What locum has to say if the call fails.
    fn reasons(&self) -> impl Iterator<Item = String> {
        self.hops.iter().filter_map(|hop| match &hop.outcome {
            Outcome::Refused(reason) => Some(reason.clone()),
            Outcome::Given(_) => {
                Some(format!("{} matches nothing, and was given another element", hop.request.locator))
            }
            _ => None,
        })
    }
}
