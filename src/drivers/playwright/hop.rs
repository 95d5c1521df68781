//! One find within a call: of its element, or of a frame on the way there.

use std::sync::atomic::Ordering::Relaxed;

use locum_strategies::locator::playwright::locator;
use serde_json::Value;

use super::arm::{self, Grip};
use super::client::Held;
use super::objects::Window;
use super::page::FramePage;
use super::purpose::Purpose;
use crate::engine::{Element, FindRequest};

/// The parameters that hold a selector. The last that a call has names its element.
const SELECTORS: [&str; 3] = ["target", "source", "selector"];

pub(super) struct Hop<'a> {
    parameter: &'static str,
    links: Vec<&'a str>,
    pub arm: u64,
    pub request: FindRequest,
    pub page: FramePage<'a>,
    pub outcome: Outcome,
}

/// What the engine has made of a hop so far.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outcome {
    Unseen,
    Matched(Vec<Element>),
    Given(Vec<Element>),
    Refused(String),
    /// It missed, and the engine had nothing to say.
    Missed,
}

impl Outcome {
    pub fn elements(&self) -> &[Element] {
        if let Self::Matched(elements) | Self::Given(elements) = self { elements } else { &[] }
    }
}

/// Whether a call searches by a selector.
pub(super) fn has_selector(params: &Value) -> bool {
    params["selector"].is_string() || (params["source"].is_string() && params["target"].is_string())
}

/// The finds of a call, ending with its element's. There are none if locum cannot follow one of them.
pub(super) fn hops<'a>(held: &Held<'a>, window: &'a Window, purpose: Purpose) -> Option<Vec<Hop<'a>>> {
    let (client, message, mut all) = (held.client, &held.call.message, Vec::new());
    for parameter in SELECTORS {
        let Some(selector) = message.params[parameter].as_str() else { continue };
        let mut way = Vec::new();
        for links in arm::hops(selector)? {
            let (attributes, arm) =
                (&window.context.engine.settings().attributes, client.arms.fetch_add(1, Relaxed));
            let request = FindRequest::new(locator(links.iter().copied()), false, None, attributes);
            let page = FramePage { tap: &client.tap, window, frame: &message.guid, way: way.clone() };
            way.push(arm::armed(&links, Grip::Peek, arm));
            let request = FindRequest {
                stack: held.stack.clone(),
                expects_none: purpose == Purpose::Absence,
                ..request
            };
            all.push(Hop { parameter, links, arm, request, page, outcome: Outcome::Unseen });
        }
    }
    all.last_mut()?.request.plural = purpose.is_plural();
    Some(all)
}

/// The call's selectors, each hop with its arm.
pub(super) fn armed(hops: &[Hop<'_>], grip: Grip) -> Value {
    let selector = |hops: &[Hop<'_>]| {
        let parts: Vec<_> = hops.iter().map(|hop| arm::armed(&hop.links, grip, hop.arm)).collect();
        (hops[0].parameter, arm::through(parts.iter().map(String::as_str)))
    };
    hops.chunk_by(|one, other| one.parameter == other.parameter).map(selector).collect()
}
