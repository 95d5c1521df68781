//! Playwright: its calls become the engine's events, and the engine's verdicts become elements for calls that wait.
//!
//! A tap in Playwright's own Node process starts this driver, and shows it the calls and events that matter. The
//! protocol is private, so whatever is not understood passes untouched.

mod arm;
mod client;
mod devtools;
mod hop;
mod objects;
mod page;
mod plain;
mod purpose;
mod search;
mod tap;

use std::io::BufRead;
use std::sync::Arc;

use tokio::runtime::Runtime;
use tokio::sync::oneshot;

use self::client::Client;
use self::objects::lock;
use self::tap::{Call, Heard, Message};
use super::webdriver::wire::parse_json;
use crate::Config;
use crate::engine::Participant;

/// The oldest release that is tested, after its `1.`.
const OLDEST: u32 = 49;

/// Serves the tap on this process's input and output. Once it returns, the tap passes everything on by itself.
pub(crate) fn serve(config: Config, version: &str, runtime: &Runtime) {
    let client = Arc::new(Client::new(Participant::join(config)));
    let minor = version.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    if client.participant.is_off() {
        return;
    } else if minor.is_none_or(|minor| minor < OLDEST) {
        return client.participant.warn(format!(
            "locum knows Playwright from 1.{OLDEST} up to 2, so nothing is recorded or healed with {version}"
        ));
    }
    let (_entered, mut last_turn) = (runtime.enter(), oneshot::channel().1);
    for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
        match parse_json(&line) {
            Ok(Heard::Reply { number, message }) => client.tap.replied(&number, message),
            Ok(Heard::Event(event)) => follow_event(&client, &event),
            Ok(Heard::Call(call)) => {
                let (turn, next) = oneshot::channel();
                tokio::spawn(follow_call(
                    Arc::clone(&client),
                    call,
                    std::mem::replace(&mut last_turn, next),
                    turn,
                ));
            }
            Err(_) => {
                client.warn_of_stranger(&format!("a message of Playwright {version}, or anything after it"));
                break;
            }
        }
    }
    client.tap.hang_up();
    let open = std::mem::take(&mut lock(&client.objects).contexts);
    open.into_values().for_each(|context| context.engine.close());
}

async fn follow_call(
    client: Arc<Client>,
    call: Call,
    earlier: oneshot::Receiver<()>,
    turn: oneshot::Sender<()>,
) {
    // An earlier call may be waiting for a dialog to close.
    if !matches!(call.message.method.as_str(), "accept" | "dismiss") {
        let _ = earlier.await;
    }
    let held = client.hold(&call, turn);
    if hop::has_selector(&call.message.params) {
        search::follow(held).await
    } else {
        plain::follow(held).await
    }
}

fn follow_event(client: &Client, event: &Message) {
    let mut objects = lock(&client.objects);
    if let Some(window) = objects.devtools_of(&event.guid) {
        return window.devtools.follow(&client.tap, event);
    }
    for context in objects.follow(event, &client.participant) {
        tokio::spawn(plain::end(context));
    }
}
