//! The calls with no selector that the engine must hear of: navigations, keys, dialogs and the end of a context.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::client::Held;
use super::objects::{Context, Window, lock};
use super::page::FramePage;
use super::purpose::is_action;
use super::tap::failure;
use crate::engine::{Element, Event, Intent, Page};

pub(super) async fn follow(mut held: Held<'_>) {
    let (client, message) = (held.client, &held.call.message);
    let (window, contexts, handled) = {
        let objects = lock(&client.objects);
        let handled = objects.handles.get(&message.guid).cloned();
        (objects.window_of(&message.guid), objects.contexts_of(&message.guid), handled)
    };
    let operate = |element| Intent::Operate { element, is_typing: message.is_typing() };
    let intent = match message.method.as_str() {
        "tracingStart" => return client.is_tracing.store(true, Relaxed),
        "close" if window.is_none() => return close(held, contexts).await,
        "accept" | "dismiss" => None,
        "goto" | "reload" | "goBack" | "goForward" | "setContent" | "close" => Some(Intent::Leave),
        // The pointer's target is not known, and is not what has the focus.
        "mouseClick" | "mouseDown" | "touchscreenTap" => Some(operate(Some(Element::new("")))),
        method if method.starts_with("keyboard") => Some(operate(None)),
        method if is_action(method) => Some(operate(handled.or(Some(Element::new(""))))),
        _ => {
            for context in contexts {
                client.is_armed(&context).await;
            }
            return;
        }
    };
    let Some(window) = window else { return };
    let (engine, page) = (&window.context.engine, FramePage::of(&client.tap, &window));
    let mut events = vec![Event::Acted];
    match &intent {
        Some(intent) => {
            client.is_armed(&window.context).await;
            prepare(&held, &window, intent).await;
        }
        None => events.push(Event::ClosedDialog),
    }
    let reply = held.pass().await;
    match intent {
        Some(Intent::Leave) => events.push(Event::Navigated),
        Some(Intent::Operate { element, .. }) => {
            events.extend(element.clone().filter(|_| !message.is_failed_by(&reply)).map(Event::Operated));
            events.extend(message.typed().map(|text| Event::Typed { field: element, text: text.to_owned() }));
        }
        None => drop(window.open_dialogs.fetch_update(Relaxed, Relaxed, |open| open.checked_sub(1))),
    }
    if let Some(reason) = engine.follow(held.caller.as_ref(), &events, Some(&page)).await {
        held.answer(failure(&reason));
    }
}

/// Lets the engine end the open step, and begin the next.
pub(super) async fn prepare(held: &Held<'_>, window: &Window, intent: &Intent) {
    *lock(&window.context.latest) = Some(window.guid.clone());
    let page = FramePage::of(&held.client.tap, window);
    window.context.engine.prepare(held.caller.as_ref(), intent, Some(&page)).await;
}

/// The client hears that a context has closed only once all that it taught is on disk.
async fn close(mut held: Held<'_>, contexts: Vec<Arc<Context>>) {
    for context in &contexts {
        let latest = lock(&context.latest).clone();
        let window = latest.and_then(|guid| lock(&held.client.objects).window_of(&guid));
        let page = window.as_ref().map(|window| FramePage::of(&held.client.tap, window));
        context
            .engine
            .prepare(held.caller.as_ref(), &Intent::Leave, page.as_ref().map(|it| it as &dyn Page))
            .await;
    }
    held.pass().await;
    for context in contexts {
        end(context).await;
    }
}

/// Ends a context's session, once no call is at work in it.
pub(super) async fn end(context: Arc<Context>) {
    context.engine.rest().await;
    let _ = tokio::task::spawn_blocking(move || context.engine.close()).await;
}
