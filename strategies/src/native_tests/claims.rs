use proptest::prelude::*;

use super::*;
use crate::decision::Rule;
use crate::page::description::ElementDescription;

const PREDICATE: &str = "-ios predicate string";
const CHAIN: &str = "-ios class chain";
const SELECTOR: &str = "-android uiautomator";

/// Locators of the button "Let's pay", by its words.
const BY_WORDS: [(Platform, &str, &str); 14] = [
    (Platform::Ios, "accessibility id", "Let's pay"),
    (Platform::Ios, "id", "Let's pay"),
    (Platform::Ios, "xpath", r#"//XCUIElementTypeButton[@name="Let's pay"]"#),
    (Platform::Ios, PREDICATE, r"type == 'XCUIElementTypeButton' && wdLabel = 'Let\'s pay'"),
    (
        Platform::Ios,
        PREDICATE,
        r#"(label BEGINSWITH[cd] "let's p" OR name IN {"a", "b"}) and not label == 'x'"#,
    ),
    (Platform::Ios, PREDICATE, r#"name LIKE "*'s pay""#),
    (
        Platform::Ios,
        CHAIN,
        r#"**/XCUIElementTypeOther[`name == "content"`]/XCUIElementTypeButton[`label == "Let's pay"`][1]"#,
    ),
    (Platform::Android, "xpath", r#"//android.widget.Button[contains(@text, "Let's pay")]"#),
    (Platform::Android, "css selector", r#"android.widget.Button[text="Let's pay"]"#),
    (
        Platform::Android,
        SELECTOR,
        r#"new UiSelector().className("android.widget.Button").text("Let's pay");"#,
    ),
    (Platform::Android, SELECTOR, r#"textMatches("(?i)let's pay.*")"#),
    (
        Platform::Android,
        SELECTOR,
        r#"new UiSelector().resourceId("com.shop:id/content").childSelector(new UiSelector().textStartsWith("Let's p"))"#,
    ),
    (
        Platform::Android,
        SELECTOR,
        r#"new UiScrollable(new UiSelector().scrollable(true)).setAsVerticalList().scrollIntoView(new UiSelector().text("Let's pay"))"#,
    ),
    (
        Platform::Android,
        SELECTOR,
        r#"new UiScrollable(new UiSelector().scrollable(true)).scrollTextIntoView("Let's pay")"#,
    ),
];

#[test]
fn words_may_gain_a_line_break_or_another_apostrophe_and_must_stay_the_same_words() {
    let then = basket([button("", "Let's pay").meant()]);
    for (platform, using, value) in BY_WORDS {
        let locator = Locator::new(using, value);
        for label in ["Let’s pay", "Let's\npay"] {
            heal(platform, &locator, &then, &basket([button("", label).meant()]));
        }
        heal(platform, &locator, &then, &basket([button("gained_id", "Let's pay").meant()]));
        heal(platform, &locator, &then, &basket([button("", "Pay")]));
    }
}

#[test]
fn an_id_may_be_renamed_in_every_language() {
    let (then, now) = (basket([button("pay", "Pay").meant()]), basket([button("buy", "Pay").meant()]));
    for (platform, using, value) in [
        (Platform::Ios, "name", "pay"),
        (Platform::Ios, "xpath", "//XCUIElementTypeButton[@name='pay']"),
        (Platform::Ios, PREDICATE, "name == 'pay'"),
        (Platform::Ios, CHAIN, "**/*[`name ENDSWITH 'pay'`]"),
        (Platform::Ios, "class name", "XCUIElementTypeLink"),
        (Platform::Android, "id", "pay"),
        (Platform::Android, "css selector", "#pay"),
        (Platform::Android, "xpath", "//*[@resource-id='com.shop:id/pay' and @index='3']"),
        (Platform::Android, SELECTOR, r#"new UiSelector().resourceIdMatches(".*:id/pay$").instance(0)"#),
        (Platform::Android, "class name", "android.widget.ImageButton"),
    ] {
        heal(platform, &Locator::new(using, value), &then, &now);
    }
}

#[test]
fn a_description_that_is_code_may_be_renamed_and_one_that_is_words_may_not() {
    let described = |more| button("", "Pay").with(more);
    let (locator, then) = (
        Locator::new("accessibility id", "pay_button"),
        basket([described(r#"content-desc="pay_button""#).meant()]),
    );
    let (_, suggestion) =
        heal(Platform::Android, &locator, &then, &basket([described(r#"content-desc="buyButton""#).meant()]));
    assert_eq!(suggestion, Some(Locator::new("accessibility id", "buyButton")));
    let (locator, then) = (
        Locator::new("accessibility id", "Pay by card"),
        basket([described(r#"content-desc="Pay by card""#).meant()]),
    );
    heal(Platform::Android, &locator, &then, &basket([described(r#"content-desc="Pay by invoice""#)]));
}

#[test]
fn a_state_that_the_locator_asks_for_must_hold() {
    for (platform, using, value, then, now) in [
        (
            Platform::Ios,
            PREDICATE,
            "name == 'pay' AND selected == 1",
            r#"traits="Selected, Button""#,
            r#"traits="Button""#,
        ),
        (
            Platform::Ios,
            PREDICATE,
            "name == 'pay' AND isEnabled == NO",
            r#"enabled="false""#,
            r#"enabled="true""#,
        ),
        (Platform::Ios, CHAIN, "**/*[`name == 'pay' AND value == 1`]", r#"value="1""#, ""),
        (
            Platform::Android,
            SELECTOR,
            r#"resourceId("pay").selected(true)"#,
            r#"selected="true""#,
            r#"selected="false""#,
        ),
        (
            Platform::Android,
            "xpath",
            "//*[@resource-id='pay'][@checked='true']",
            r#"checked="true""#,
            r#"checked="false""#,
        ),
    ] {
        let (locator, recorded) =
            (Locator::new(using, value), basket([button("pay", "Pay").with(then).meant()]));
        assert_eq!(
            heal(platform, &locator, &recorded, &basket([button("pay", "Pay").with(now)])).0.rule,
            Rule::Claim
        );
        heal(platform, &locator, &recorded, &basket([button("buy", "Pay").with(then).meant()]));
    }
}

#[test]
fn a_row_that_the_locator_names_must_hold_its_text() {
    let then = people(&["Ann", "Bob"], "remove", "Bob");
    for (platform, using, value) in [
        (
            Platform::Ios,
            CHAIN,
            "**/XCUIElementTypeCell[$name == 'Bob'$]/XCUIElementTypeButton[`name == 'remove'`]",
        ),
        (
            Platform::Ios,
            "xpath",
            "//XCUIElementTypeCell[.//XCUIElementTypeStaticText[@name='Bob']]//*[@name='remove']",
        ),
        (
            Platform::Android,
            "xpath",
            "//*[@text='Bob']/following-sibling::*[@resource-id='com.shop:id/remove']",
        ),
        (
            Platform::Android,
            SELECTOR,
            r#"new UiSelector().text("Bob").fromParent(new UiSelector().resourceId("com.shop:id/remove"))"#,
        ),
    ] {
        let locator = Locator::new(using, value);
        heal(platform, &locator, &then, &people(&["Bob", "Cy", "Ann"], "drop", "Bob"));
        heal(platform, &locator, &then, &people(&["Ann", "Cy"], "drop", ""));
    }
}

#[test]
fn what_cannot_be_checked_is_never_healed() {
    let field = |id| widget("field", id, "Town");
    let (then, now) = (basket([field("town").meant()]), basket([field("city")]));
    for (platform, using, value) in [
        (Platform::Ios, PREDICATE, "name == 'town' AND value != ''"),
        (Platform::Ios, PREDICATE, "name == 'town' AND rect.y > 10"),
        (Platform::Ios, PREDICATE, "label MATCHES 'T[a-z]+'"),
        (Platform::Ios, CHAIN, "**/*[`name == 'town'"),
        (Platform::Android, "xpath", "//*[@resource-id='town' and not(@text='')]"),
        (Platform::Android, SELECTOR, r#"new UiSelector().resourceId("town").text("Leeds")"#),
        (Platform::Android, "-android viewtag", "town"),
    ] {
        assert_eq!(heal(platform, &Locator::new(using, value), &then, &now).0.rule, Rule::Claim, "{value}");
    }
}

proptest! {
    #[test]
    fn no_locator_causes_a_panic(value in r#"([ -~é’]|\*\*/|\[`|`\]|\[\$|new UiSelector\(\)|\.text\(|name == | NOT |\(\(\(\(){0,40}"#) {
        for using in [PREDICATE, CHAIN, SELECTOR, "xpath", "css selector"] {
            let claims = crate::locator::native::branches(&Locator::new(using, &value), Platform::Ios, &ElementDescription::default());
            prop_assert!(!claims.is_empty());
        }
    }
}
