//! Key actions.

use serde_json::{Value, json};

/// WebDriver's key that lets go of the modifiers.
const NULL: char = '\u{e000}';
/// Shift, Control, Alt and Meta.
const MODIFIERS: [char; 4] = ['\u{e008}', '\u{e009}', '\u{e00a}', '\u{e03d}'];
const ENTER: char = '\u{e007}';
pub(crate) const END: char = '\u{e010}';

/// The body of a Perform Actions command that types as Element Send Keys does: a modifier stays down until `NULL`.
pub(crate) fn typing(text: &str) -> Value {
    let key = |direction, key: char| json!({ "type": direction, "value": key });
    let (mut actions, mut held) = (Vec::new(), Vec::new());
    for letter in text.replace("\r\n", "\n").chars().chain([NULL]) {
        match if letter == '\n' { ENTER } else { letter } {
            NULL => actions.extend(held.drain(..).map(|modifier| key("keyUp", modifier))),
            modifier if MODIFIERS.contains(&modifier) => {
                held.push(modifier);
                actions.push(key("keyDown", modifier));
            }
            letter => actions.extend([key("keyDown", letter), key("keyUp", letter)]),
        }
    }
    json!({ "actions": [{ "type": "key", "id": "locum-keys", "actions": actions }] })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_modifier_is_held_until_null_or_the_end() {
        let body = typing("\u{e009}a\u{e000}\u{e008}b");
        let steps = body["actions"][0]["actions"].as_array().unwrap().iter();
        let steps: String = steps
            .map(|step| {
                format!("{}{}", &step["type"].as_str().unwrap()[3..4], step["value"].as_str().unwrap())
            })
            .collect();
        assert_eq!(steps, "D\u{e009}DaUaU\u{e009}D\u{e008}DbUbU\u{e008}");
    }
}
