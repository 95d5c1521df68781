//! All that followed one click or one typing, up to the test's next.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::request::{Request, RequestKind, is_distinct};
use super::shown::{HEADING, Shown, in_words};
use crate::page::scene::Secrets;
use crate::{digest, is_default};

/// How many phrases, and how many requests of each kind, a stored step keeps.
const MOST_KEPT: usize = 8;

/// What one step did. It holds no body, no data and nothing that was typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// Whether its requests could not be seen.
    #[serde(skip_serializing_if = "is_default")]
    is_blind: bool,
    #[serde(skip_serializing_if = "is_default")]
    writes: BTreeSet<String>,
    /// The documents that it asked for.
    #[serde(skip_serializing_if = "is_default")]
    pages: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    fetches: BTreeSet<String>,
    /// Those of its requests that failed.
    #[serde(skip_serializing_if = "is_default")]
    failed: BTreeSet<String>,
    /// The page that it led to, if that is another.
    #[serde(skip_serializing_if = "is_default")]
    led_to: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    appeared: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    went: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    rows: Option<RowChange>,
    /// Whether the browser opened a dialog of its own.
    #[serde(skip_serializing_if = "is_default")]
    opened_dialog: bool,
}

/// How a step changed the rows and the options of lists. Those before and after the change do not count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct RowChange {
    before: usize,
    after: usize,
    /// One byte for the keys of those rows, if there are any.
    order: Option<u8>,
}

impl RowChange {
    fn between(before: &Shown, after: &Shown) -> Option<Self> {
        let (mut then, mut now) = (&before.keys[..], &after.keys[..]);
        while !then.is_empty() && then.first() == now.first() {
            (then, now) = (&then[1..], &now[1..]);
        }
        while !then.is_empty() && then.last() == now.last() {
            (then, now) = (&then[..then.len() - 1], &now[..now.len() - 1]);
        }
        let byte = u8::from_str_radix(&digest(&[&then.join("\n"), &now.join("\n")])[..2], 16).ok();
        let order = byte.filter(|_| then != now);
        (before.rows != after.rows || then != now).then_some(Self {
            before: then.len(),
            after: now.len(),
            order,
        })
    }

    /// Whether both changed the same rows, or added or removed the same number.
    fn is_like(self, other: Self) -> bool {
        (self.before, self.after) == (other.before, other.after)
            && (self.before != self.after || (self.order.is_some() && self.order == other.order))
    }
}

/// What two steps have in common, in words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Agreement {
    /// Another control might do that too.
    Slight(String),
    Plain(String),
}

impl Agreement {
    pub fn what(self) -> String {
        let (Self::Slight(what) | Self::Plain(what)) = self;
        what
    }
}

/// The share of the recorded phrases that are among the present ones.
fn share(then: &[String], is_there: impl Fn(&String) -> bool) -> f32 {
    then.iter().filter(|phrase| is_there(phrase)).count() as f32 / then.len().max(1) as f32
}

impl Step {
    /// A step with these requests, each after its name. There are none where they could not be seen.
    pub fn new(requests: Option<&[(String, Request)]>, led_to: Option<String>, opened_dialog: bool) -> Self {
        let mut step = Self { is_blind: requests.is_none(), led_to, opened_dialog, ..Self::default() };
        for (name, request) in requests.unwrap_or_default() {
            let kind = match request.kind {
                _ if request.is_write() => &mut step.writes,
                RequestKind::Page => &mut step.pages,
                _ => &mut step.fetches,
            };
            kind.insert(name.clone());
            step.failed.extend(request.has_failed.then(|| name.clone()));
        }
        step
    }

    /// The same, with what changed on the page.
    pub fn between(self, before: &Shown, after: &Shown) -> Self {
        // A new page takes all of the old one away.
        let went = if self.led_to.is_some() { Vec::new() } else { before.beyond(after) };
        Self { appeared: after.beyond(before), went, rows: RowChange::between(before, after), ..self }
    }

    /// Whether it did nothing that locum can see.
    pub fn is_empty(&self) -> bool {
        *self == Self { is_blind: self.is_blind, ..Self::default() }
    }

    /// The names of its requests that may have changed something on the server.
    pub fn writes(&self) -> impl Iterator<Item = &str> {
        self.writes.iter().map(String::as_str)
    }

    pub(super) fn requests(&self) -> impl Iterator<Item = &str> {
        self.writes.iter().chain(&self.pages).chain(&self.fetches).map(String::as_str)
    }

    pub(super) fn sees_requests(&self) -> bool {
        !self.is_blind
    }

    /// As much of it as is stored.
    pub(super) fn abridged(mut self) -> Self {
        self.appeared.truncate(MOST_KEPT);
        self.went.truncate(MOST_KEPT);
        for (names, most) in
            [(&mut self.writes, 4 * MOST_KEPT), (&mut self.pages, MOST_KEPT), (&mut self.fetches, MOST_KEPT)]
        {
            *names = std::mem::take(names).into_iter().take(most).collect();
        }
        self.failed = self.requests().filter(|name| self.failed.contains(*name)).map(str::to_owned).collect();
        self
    }

    /// How far `now` did what this recorded step did. `shared` are the writes that tell nothing.
    pub(super) fn agreement(&self, now: &Self, shared: &BTreeSet<String>) -> Option<Agreement> {
        let sees_requests = !self.is_blind && !now.is_blind;
        let own: Vec<&String> =
            self.writes.iter().filter(|it| sees_requests && is_distinct(it, shared)).collect();
        let written = own.iter().find(|write| now.writes.contains(**write));
        let has_failed = |name: &str| now.failed.contains(name) && !self.failed.contains(name);
        let shown = share(&self.appeared, |phrase| now.appeared.contains(phrase));
        let is_in_place = self.led_to == now.led_to;
        if (written.is_none() && !own.is_empty())
            || self.requests().any(has_failed)
            || (!is_in_place && shown < 0.5)
        {
            return None;
        }
        let gone = share(&self.went, |phrase| now.went.contains(phrase));
        let in_common = shown * self.appeared.len() as f32 + gone * self.went.len() as f32;
        let alike = in_common / (self.appeared.len() + self.went.len()).max(1) as f32;
        // Every dialog has "Cancel", so a heading says more than all the rest.
        let is_plainly_shown = match self.appeared.first().filter(|first| first.starts_with(HEADING)) {
            Some(heading) => now.appeared.contains(heading) && shown >= 0.25,
            None => shown >= 0.75 || (shown > 0.0 && alike >= 0.5 && in_common > 3.5),
        };
        let showed = || self.appeared.iter().find(|it| now.appeared.contains(it)).map(|it| in_words(it));
        let showed = || format!("showed {} as it did", showed().unwrap_or_default());
        let has_closed = self.appeared.is_empty() && now.appeared.len() <= 1 && gone >= 0.5;
        let closed = || "took away what it did before".to_owned();
        let requested = self.requests().find(|name| now.requests().any(|other| other == *name));
        Some(match (written, &self.led_to, requested) {
            (Some(write), ..) if is_in_place => Agreement::Plain(format!("sent {write} as it did")),
            (_, Some(page), _) if is_in_place => Agreement::Plain(format!("led to {page} as it did")),
            _ if is_plainly_shown && is_in_place => Agreement::Plain(showed()),
            _ if is_in_place && self.rows.zip(now.rows).is_some_and(|(then, now)| then.is_like(now)) => {
                Agreement::Plain("changed the same rows".to_owned())
            }
            _ if has_closed && sees_requests => Agreement::Plain(closed()),
            _ if has_closed => Agreement::Slight(closed()),
            _ if shown >= 0.25 => Agreement::Slight(showed()),
            _ if gone >= 0.25 && in_common > 1.5 => Agreement::Slight(closed()),
            (.., Some(name)) => Agreement::Slight(format!("sent {name} as it did")),
            _ if self.rows.is_some() && now.rows.is_some() => {
                Agreement::Slight("changed the rows as it did".to_owned())
            }
            _ if self.opened_dialog && now.opened_dialog => {
                Agreement::Slight("opened a dialog as it did".to_owned())
            }
            _ => return None,
        })
    }

    /// Whether `now` wrote or led elsewhere, and the page after it has no sign of what this recorded step did.
    pub(super) fn is_contradicted_by(&self, now: &Self, shown: &Shown) -> bool {
        let writes_elsewhere = !self.is_blind && !now.writes.is_empty();
        let leads_elsewhere = now.led_to.is_some();
        let has_sign = !self.writes.is_disjoint(&now.writes)
            || (self.led_to.is_some() && self.led_to == now.led_to)
            || share(&self.appeared, |phrase| shown.has(phrase)) >= 0.25
            || (self.appeared.is_empty() && self.writes.is_empty() && self.led_to.is_none());
        (writes_elsewhere || leads_elsewhere) && !has_sign
    }

    pub(super) fn redact(&mut self, secrets: &Secrets) {
        for names in [&mut self.writes, &mut self.pages, &mut self.fetches, &mut self.failed] {
            *names = names.iter().map(|name| secrets.scrub(name)).collect();
        }
        let phrases = self.appeared.iter_mut().chain(&mut self.went).chain(&mut self.led_to);
        phrases.for_each(|phrase| *phrase = secrets.scrub(phrase));
    }
}

/// The first two things that it did, as in "sent POST /save and showed a text".
impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let deeds = [
            self.failed.first().map(|name| format!("sent {name}, which failed")),
            self.writes.difference(&self.failed).next().map(|name| format!("sent {name}")),
            self.led_to.as_ref().map(|page| format!("led to {page}")),
            self.appeared.first().map(|phrase| format!("showed {}", in_words(phrase))),
            self.went.first().map(|phrase| format!("took {} away", in_words(phrase))),
            self.rows.map(|_| "changed the rows".to_owned()),
            self.opened_dialog.then(|| "opened a dialog".to_owned()),
            self.pages.iter().chain(&self.fetches).next().map(|name| format!("sent {name}")),
        ];
        let deeds: Vec<String> = deeds.into_iter().flatten().take(2).collect();
        formatter.write_str(&if deeds.is_empty() { "did nothing".to_owned() } else { deeds.join(" and ") })
    }
}
