//! What a server's answer says.

use serde_json::Value;

use super::request::NONE;

/// Why a completion holds no choice.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum NoChoice {
    #[error("its answer was cut off at the limit on tokens")]
    CutOff,
    #[error("it declined to answer")]
    Declined,
    #[error("its answer was empty")]
    Empty,
    #[error("it picked nothing from the list")]
    NotListed,
    #[error("its server's answer was no chat completion")]
    NoCompletion,
}

/// The status and the message of an error. A gateway that has begun its answer puts one inside a 200.
pub(super) fn error_in(status: u16, answer: &Value) -> Option<(u16, &str)> {
    let error = [&answer["error"], &answer["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
    let said =
        error.and_then(|error| error["message"].as_str().or(error.as_str())).or(answer["message"].as_str());
    let own = error
        .and_then(|error| u16::try_from(error["code"].as_u64()?).ok())
        .filter(|code| (400..600).contains(code));
    let status = if status == 200 { error.map(|_| own.unwrap_or(500))? } else { status };
    Some((status, said.unwrap_or("no reason")))
}

/// The index of the choice, of `count`, that a completion picks, unless it says that none fits.
pub(super) fn choice_in(answer: &Value, count: usize) -> Result<Option<usize>, NoChoice> {
    let completion = answer.pointer("/choices/0").ok_or(NoChoice::NoCompletion)?;
    let (message, ending) = (&completion["message"], &completion["finish_reason"]);
    let said = message["content"].as_str().unwrap_or_default();
    // The JSON may stand in a fence, or after thoughts that try other answers.
    let conclusion =
        said.rsplit("</think>").next().filter(|last| !last.contains("<think>")).unwrap_or_default();
    let last = conclusion.rmatch_indices('{').find_map(|(at, _)| {
        let object =
            serde_json::Deserializer::from_str(&conclusion[at..]).into_iter::<Value>().next()?.ok()?;
        object.get("choice").map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned))
    });
    let number = last.as_deref().and_then(|id| id.parse::<usize>().ok());
    match number.filter(|number| (1..=count).contains(number)) {
        Some(number) => Ok(Some(number - 1)),
        None if last.as_deref() == Some(NONE) => Ok(None),
        None if ending == "length" => Err(NoChoice::CutOff),
        None if ending == "content_filter" || message["refusal"].is_string() => Err(NoChoice::Declined),
        None if said.trim().is_empty() => Err(NoChoice::Empty),
        None => Err(NoChoice::NotListed),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_choice_is_read_from_any_wrapping_and_its_absence_has_a_cause() {
        for (content, ending, expected) in [
            (r#"{"choice": "2"}"#, "stop", Ok(Some(1))),
            ("Sure:\n```json\n{\"choice\": 1}\n```", "stop", Ok(Some(0))),
            (r#"<think>{"choice": "1"}?</think>{"choice": "none"}"#, "stop", Ok(None)),
            (r#"<think>{"choice": "1"}, or"#, "length", Err(NoChoice::CutOff)),
            ("", "length", Err(NoChoice::CutOff)),
            ("", "content_filter", Err(NoChoice::Declined)),
            ("", "stop", Err(NoChoice::Empty)),
            (r#"{"choice": "3"}"#, "stop", Err(NoChoice::NotListed)),
            (r#"{"choice": "0"}"#, "stop", Err(NoChoice::NotListed)),
        ] {
            let answer =
                json!({ "choices": [{ "message": { "content": content }, "finish_reason": ending }] });
            assert_eq!(choice_in(&answer, 2), expected, "{content}");
        }
    }
}
