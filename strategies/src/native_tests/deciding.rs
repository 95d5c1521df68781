use super::*;
use crate::decision::Rule;

#[test]
fn a_renamed_id_heals_and_the_new_id_is_suggested() {
    for platform in BOTH {
        let (then, now) =
            (basket([button("pay", "Pay").meant()]), basket([button("checkout", "Pay").meant()]));
        assert_eq!(heal(platform, &by_id(platform, "pay"), &then, &now).1, Some(by_id(platform, "checkout")));
    }
}

#[test]
fn a_moved_view_heals_when_its_path_breaks() {
    for platform in BOTH {
        let then = basket([button("", "Pay").meant()]);
        let now = basket([
            text("Total"),
            holding("group", "footer", [holding("group", "", [button("", "Pay").meant()])]),
        ]);
        heal(platform, &Locator::xpath("/*/*/*[2]/*[4]"), &then, &now);
    }
}

#[test]
fn a_removed_view_is_gone_and_twins_are_ambiguous() {
    for platform in BOTH {
        let (locator, then) = (by_id(platform, "pay"), basket([button("pay", "Pay").meant()]));
        assert_eq!(heal(platform, &locator, &then, &basket([])).0.outcome, Outcome::Gone);
        assert_eq!(
            heal(platform, &locator, &then, &basket([button("drop", "Empty basket")])).0.outcome,
            Outcome::Gone
        );
        let twins = basket([button("pay_a", "Pay"), button("pay_b", "Pay")]);
        assert_eq!(heal(platform, &locator, &then, &twins).0.outcome, Outcome::Ambiguous);
    }
}

#[test]
fn a_disabled_or_hidden_view_does_not_end_a_wait() {
    for (platform, state) in [
        (Platform::Ios, r#"enabled="false""#),
        (Platform::Ios, r#"visible="false""#),
        (Platform::Android, r#"enabled="false""#),
        (Platform::Android, r#"displayed="false""#),
    ] {
        let (then, now) =
            (basket([button("pay", "Pay").meant()]), basket([button("buy", "Pay").with(state)]));
        assert_eq!(heal(platform, &by_id(platform, "pay"), &then, &now).0.rule, Rule::State);
    }
}

#[test]
fn a_button_follows_its_row_and_goes_with_it() {
    for platform in BOTH {
        let (locator, then) =
            (Locator::xpath("(//*[@name='remove'])[2]"), people(&["Ann", "Bob", "Cy"], "remove", "Bob"));
        let locator = if platform == Platform::Ios {
            locator
        } else {
            Locator::xpath("(//*[@resource-id='com.shop:id/remove'])[2]")
        };
        let (_, suggestion) =
            heal(platform, &locator, &then, &people(&["Cy", "Dee", "Ann", "Bob"], "drop", "Bob"));
        let expected = match platform {
            Platform::Ios => "//XCUIElementTypeCell[.//*[@label='Bob']]//XCUIElementTypeButton[@name='drop']",
            _ => {
                "//android.widget.LinearLayout[.//*[@text='Bob']]//android.widget.Button[@resource-id='com.shop:id/drop']"
            }
        };
        assert_eq!(suggestion, Some(Locator::xpath(expected)));
        heal(platform, &locator, &then, &people(&["Ann", "Dee", "Cy"], "drop", ""));
        heal(platform, &locator, &then, &people(&["Dee"], "drop", ""));
    }
}

#[test]
fn a_list_heals_whole_at_its_new_length() {
    for platform in BOTH {
        let (then, now) =
            (people(&["Ann", "Bob"], "remove", "*"), people(&["Ann", "Cy", "Bob"], "drop", "*"));
        assert_eq!(heal(platform, &by_id(platform, "remove"), &then, &now).1, Some(by_id(platform, "drop")));
    }
}

#[test]
fn a_list_that_was_recorded_with_one_row_does_not_heal_to_a_part() {
    for platform in BOTH {
        let mut baseline = Baseline::default();
        learn(&mut baseline, platform, &by_id(platform, "remove"), &people(&["Ann"], "remove", "*"));
        heal_from(baseline, platform, &by_id(platform, "remove"), &people(&["Ann", "Bob"], "drop", ""), true);
    }
}

fn address(title: &str, next: Widget) -> Widget {
    screen(title, [widget("field", "street", "Street"), widget("field", "town", "Town"), next])
}

#[test]
fn a_lookalike_on_another_screen_is_refused() {
    for platform in BOTH {
        let (locator, then) =
            (by_id(platform, "to_billing"), address("Shipping", button("to_billing", "Next").meant()));
        let step_two = address("Billing", button("to_review", "Next"));
        assert_eq!(heal(platform, &locator, &then, &step_two).0.rule, Rule::Screen);
        let untitled = |body: [Widget; 3]| holding("group", "content", body);
        let then = untitled([
            text("Who are you?"),
            widget("field", "who", "Name"),
            button("to_billing", "Next").meant(),
        ]);
        let now = untitled([text("Pick a plan"), button("plan", "Free"), button("to_review", "Next")]);
        assert_eq!(heal(platform, &locator, &then, &now).0.rule, Rule::Screen);
    }
}

#[test]
fn a_screen_is_known_when_all_its_ids_are_renamed_and_its_count_differs() {
    for platform in BOTH {
        let form = |title, prefix: &str| {
            let id = |name| format!("{prefix}{name}");
            let fields = ["Street", "Town", "Country"].map(|name| widget("field", &id(name), name));
            screen(title, fields.into_iter().chain([button(&id("save"), "Save").meant()]))
        };
        heal(
            platform,
            &by_id(platform, "save"),
            &form("Addresses (2)", ""),
            &form("Addresses (3)", "address_"),
        );
    }
}

#[test]
fn a_title_that_recording_sees_change_is_data() {
    for platform in BOTH {
        let mut baseline = Baseline::default();
        for name in ["Ann", "Bob"] {
            learn(
                &mut baseline,
                platform,
                &by_id(platform, "save"),
                &address(name, button("save", "Save").meant()),
            );
        }
        let settled = baseline.clone();
        learn(
            &mut baseline,
            platform,
            &by_id(platform, "save"),
            &address("Cy", button("save", "Save").meant()),
        );
        assert_eq!(baseline, settled);
        heal_from(
            baseline,
            platform,
            &by_id(platform, "save"),
            &address("Dee", button("keep", "Save").meant()),
            false,
        );
    }
}

#[test]
fn a_view_that_was_recorded_on_two_screens_heals_on_both() {
    for platform in BOTH {
        let screens =
            |id| [basket([button(id, "Help").meant()]), address("Shipping", button(id, "Help").meant())];
        let mut baseline = Baseline::default();
        screens("help")
            .iter()
            .for_each(|screen| learn(&mut baseline, platform, &by_id(platform, "help"), screen));
        for screen in screens("support") {
            heal_from(baseline.clone(), platform, &by_id(platform, "help"), &screen, false);
        }
    }
}

#[test]
fn suggestions_prefer_an_accessibility_id_and_keep_text_as_text() {
    let best = |layout: Layout, node| {
        let tapped = Baseline { operated: true, ..Baseline::default() };
        let case = Case::new(Locator::new("id", "old"), tapped, Arc::new(layout.scene().clone()));
        best_suggestion(&case, &[node]).unwrap()
    };
    let button =
        |attributes: &str| android(&format!("<android.widget.Button {attributes}/><android.widget.Button/>"));
    for (attributes, using, value) in [
        (r#"content-desc="Pay" resource-id="a:id/pay" text="Go""#, "accessibility id", "Pay"),
        (r#"resource-id="a:id/pay" text="Go""#, "id", "a:id/pay"),
        (r#"resource-id="pay""#, "-android uiautomator", r#"new UiSelector().resourceId("pay")"#),
        (
            r#"resource-id="a:id/view_83412" text="Go""#,
            "-android uiautomator",
            r#"new UiSelector().text("Go")"#,
        ),
        (r#"text="Say &quot;hi&quot;""#, "xpath", r#"//*[@text='Say "hi"']"#),
        ("", "xpath", "(//android.widget.Button)[1]"),
    ] {
        assert_eq!(best(button(attributes), 1), Locator::new(using, value));
    }
    let captioned =
        ios(r#"<X.Button name="Pay" label="Pay"><X.StaticText name="Pay" label="Pay"/></X.Button>"#);
    assert_eq!(best(captioned, 2).value, r#"type == "XCUIElementTypeButton" AND name == "Pay""#);
}
