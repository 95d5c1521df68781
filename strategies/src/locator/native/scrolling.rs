//! Locators that scroll a list until they match, as `UiScrollable` does.

use crate::locator::Locator;

const UI_AUTOMATOR: &str = "-android uiautomator";
/// The methods of `UiScrollable` that search.
const SEARCHES: [&str; 4] =
    [".scrollIntoView(", ".scrollTextIntoView(", ".scrollDescriptionIntoView(", ".getChildBy"];

/// The part of a locator that names the list to scroll, if it scrolls one.
fn scrollable(locator: &Locator) -> Option<&str> {
    let end =
        SEARCHES.iter().filter_map(|search| locator.value.find(search)).min().unwrap_or(locator.value.len());
    (locator.using == UI_AUTOMATOR && locator.value.contains("UiScrollable(")).then(|| &locator.value[..end])
}

/// Whether sending a locator may move the app.
pub fn scrolls(locator: &Locator) -> bool {
    scrollable(locator).is_some()
}

/// `new`, scrolling as `old` did. There is none if it is of a kind that cannot.
pub fn scrolling_like(old: &Locator, new: &Locator) -> Option<Locator> {
    let Some(list) = scrollable(old) else { return Some(new.clone()) };
    let by = |method| format!("new UiSelector().{method}({})", serde_json::Value::from(new.value.as_str()));
    let selector = match new.using.as_str() {
        "id" => by("resourceId"),
        "accessibility id" => by("description"),
        "class name" => by("className"),
        UI_AUTOMATOR => new.value.clone(),
        _ => return None,
    };
    Some(Locator::new(UI_AUTOMATOR, format!("{list}.scrollIntoView({selector})")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_keeps_the_scrolling_or_is_not_made() {
        let list = "new UiScrollable(new UiSelector().scrollable(true)).setAsHorizontalList()";
        let old = Locator::new(UI_AUTOMATOR, format!(r#"{list}.scrollTextIntoView("Pay")"#));
        let new = scrolling_like(&old, &Locator::new("id", "shop:id/pay")).unwrap();
        assert_eq!(
            new.value,
            format!(r#"{list}.scrollIntoView(new UiSelector().resourceId("shop:id/pay"))"#)
        );
        assert!(scrolls(&new));
        assert_eq!(scrolling_like(&old, &Locator::xpath("//*[@text='Pay']")), None);
        let plain = Locator::new(UI_AUTOMATOR, r#"new UiSelector().text("Pay")"#);
        assert_eq!(scrolling_like(&plain, &Locator::xpath("//a")), Some(Locator::xpath("//a")));
    }
}
