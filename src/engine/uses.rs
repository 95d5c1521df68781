//! What a test does with the elements that it found, which recording keeps.

use std::sync::Arc;

use locum_strategies::baseline::Use;

use super::event::{Element, Event};
use super::participant::Participant;
use super::state::SessionState;

/// Takes in what a test typed, operated or read.
pub(super) async fn note(participant: &Arc<Participant>, state: &mut SessionState, event: &Event) {
    match event {
        Event::Typed { field, text } => {
            let field = field.as_ref().or(state.focused.as_ref());
            field.into_iter().for_each(|field| state.steps.typed(field, text));
            match field {
                Some(field) if state.scopes.is_password(field) => participant.keep_secret(text),
                _ => state.typed.add(text),
            }
        }
        Event::Operated(element) => {
            state.focused = Some(element.clone());
            record(participant, state, element, Use::Operated).await;
        }
        Event::Read { elements, .. } => {
            for element in elements {
                record(participant, state, element, Use::Read).await;
            }
        }
        _ => {}
    }
}

pub(super) async fn record(
    participant: &Arc<Participant>,
    state: &mut SessionState,
    element: &Element,
    used: Use,
) {
    let Some((key, most)) = state.learning.get_mut(element).filter(|(_, most)| *most < used) else { return };
    *most = used;
    let (writer, key) = (Arc::clone(participant), key.clone());
    let write = move || {
        if let Err(error) = writer.shared.store.update(&key, |baseline| baseline.note_use(used)) {
            writer.warn_of(&error);
        }
    };
    participant.shared.recorder.run(write).await;
}
