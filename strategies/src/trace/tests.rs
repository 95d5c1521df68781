use serde_json::{Value, json};

use super::*;
use crate::baseline::{Baseline, Variant};
use crate::settings::Settings;

fn step(fields: Value) -> Step {
    serde_json::from_value(fields).unwrap()
}

fn recorded(observation: Observation) -> Trace {
    let mut baseline = Baseline { variants: vec![Variant::default()], ..Baseline::default() };
    baseline.observe(observation, true);
    baseline.trace
}

/// What `now` says of a guess with another name, and of one with the recorded name.
fn bearings(then: Observation, now: &Observation, may_lack_state: bool) -> String {
    let (trace, shared) = (recorded(then), ["POST /api".to_owned()].into());
    let kind = |keeps_name| {
        let bearing = trace.bearing(
            now,
            Standing { keeps_name, may_lack_state, asks_for_state: may_lack_state, shared: &shared },
        );
        format!("{bearing:?}").split('(').next().unwrap().to_owned()
    };
    [false, true].map(kind).join(" ")
}

#[test]
fn a_click_is_judged_by_what_followed_it() {
    let save = json!({ "writes": ["POST /save"], "appeared": ["~ 5:a1"] });
    let dialog = json!({ "appeared": ["# rename", "cancel", "ok"] });
    let rows = |before: u8, after: u8, order: u8| json!({ "rows": { "before": before, "after": after, "order": order } });
    for (then, now, expected) in [
        (&save, json!({ "writes": ["POST /save"], "appeared": ["~ 7 5:0c"] }), "Same Same"),
        (&save, json!({ "writes": ["POST /wipe"], "appeared": ["~ 5:a1"] }), "Other Other"),
        (&save, json!({ "writes": ["POST /save"], "failed": ["POST /save"] }), "Other Other"),
        (&save, json!({ "writes": ["POST /save"], "led_to": "/login" }), "Other Other"),
        (&save, json!({ "is_blind": true, "appeared": ["~ 5:a1"] }), "Same Same"),
        (&save, json!({}), "Other Other"),
        (&dialog, json!({ "appeared": ["# rename", "help", "ok"] }), "Same Same"),
        (&dialog, json!({ "appeared": ["# delete", "cancel", "ok"] }), "Slight Same"),
        (&json!({ "writes": ["POST /api"] }), json!({ "writes": ["POST /api"] }), "Slight Same"),
        (&json!({ "led_to": "/cart" }), json!({ "led_to": "/help" }), "Other Other"),
        (&json!({ "went": ["# news", "got it"] }), json!({ "went": ["# news", "ok"] }), "Same Same"),
        (&rows(10, 20, 7), rows(10, 20, 9), "Same Same"),
        (&rows(10, 20, 7), rows(10, 50, 9), "Slight Same"),
        (&rows(10, 10, 7), rows(10, 10, 7), "Same Same"),
        (&rows(10, 10, 7), rows(10, 10, 9), "Slight Same"),
        (&json!({}), json!({}), "Nothing Nothing"),
    ] {
        let observed = bearings(
            Observation::Clicked(step(then.clone())),
            &Observation::Clicked(step(now.clone())),
            false,
        );
        assert_eq!(observed, expected, "{then} and then {now}");
    }
}

#[test]
fn a_read_is_judged_by_its_answer_unless_the_locator_may_be_about_a_state() {
    let said = |text: &str| Observation::Said(text.to_owned());
    for (then, now, may_lack_state, expected) in [
        ("42.00", "42.00", false, "Same Same"),
        ("42.00", "43.00", false, "Unlike Unlike"),
        ("Saved at 10:15", "Saved at 11:40", false, "Same Same"),
        ("3", "3", false, "Slight Same"),
        ("", "", false, "Nothing Nothing"),
        ("Done", "Done", true, "Slight Slight"),
    ] {
        assert_eq!(bearings(said(then), &said(now), may_lack_state), expected, "{then} and then {now}");
    }
    assert_eq!(
        json!(recorded(said("Balance of Ann Lee")))["said"][0].as_str().unwrap().len(),
        "7 2 3 3:00".len()
    );
}

#[test]
fn only_writes_that_tell_what_they_do_can_be_held_back() {
    let knows =
        |fields| recorded(Observation::Clicked(step(fields))).knows_its_writes(&["POST /api".into()].into());
    assert!(knows(json!({})) && knows(json!({ "writes": ["POST /graphql (Report)"] })));
    for write in ["POST /api", "POST /graphql", "a message on a socket"] {
        assert!(!knows(json!({ "writes": [write] })), "{write}");
    }
    assert!(!knows(json!({ "is_blind": true })) && !Trace::default().knows_its_writes(&BTreeSet::new()));
}

#[test]
fn a_request_is_known_by_its_path_and_operation_and_never_by_its_data() {
    for (url, body, name, is_write, carriers) in [
        ("/users/1042/edit?token=x", "nick=Ann+Lee&age=3", "POST /users/*/edit", true, &["nick"][..]),
        (
            "/graphql",
            r#"{"query":"\n mutation Save($a: A)","variables":{"a":{"to":["Ann Lee"]}}}"#,
            "POST /graphql (Save)",
            true,
            &["to"],
        ),
        ("/graphql?q=Ann%20Lee", "query Find { a }", "POST /graphql (Find)", false, &["q"]),
        ("/rpc", r#"{"jsonrpc":"2.0","method":"user.drop"}"#, "POST /rpc (user.drop)", true, &[]),
        (
            "/up",
            "--b\r\nContent-Disposition: form-data; name=\"by\"\r\n\r\nAnn Lee\r\n--b--",
            "POST /up",
            true,
            &["by"],
        ),
    ] {
        let (method, url, body) = ("POST".to_owned(), format!("http://app.test{url}"), body.to_owned());
        let request = Request { method, url, body, ..Request::default() };
        assert_eq!((request.name(&Settings::default().pages).as_str(), request.is_write()), (name, is_write));
        assert_eq!(request.carriers_of("Ann Lee"), carriers, "{name}");
    }
}
