"""What heals and what is refused, in both dialects."""

import pytest
from appium.webdriver.common.appiumby import AppiumBy
from selenium.common.exceptions import NoSuchElementException
from sketch import basket, button, by_id, icon, log, screen, show, tapped, team, text, widget


def heals_to(project, now, locator):
    with project.run(now) as driver:
        key = tapped(driver, driver.find_element(*locator))
        (signal,) = project.signals()
        assert signal["outcome"] == "healed"
        suggestion = (signal["suggestion"]["using"], signal["suggestion"]["value"])
        assert [tapped(driver, element) for element in driver.find_elements(*suggestion)] == [key]
    return key, suggestion


def refusal(project, now, locator):
    with project.run(now) as driver:
        with pytest.raises(NoSuchElementException, match="locum: .* was not healed"):
            driver.find_element(*locator)
        assert driver.find_elements(*locator) == []
    (signal,) = project.signals()
    return signal["outcome"]


def test_a_renamed_id_heals(project):
    project.record(basket(button("Pay", "pay")), by_id(project, "pay"))
    healed = heals_to(project, basket(button("Pay", "checkout")), by_id(project, "pay"))
    assert healed == ("Pay", by_id(project, "checkout"))


@pytest.mark.parametrize("label", ["Let's\npay", "Let’s pay"])
def test_a_label_heals_over_a_line_break_or_another_apostrophe(project, label):
    if project.ios:
        locators = [
            (AppiumBy.ACCESSIBILITY_ID, "Let's pay"),
            (AppiumBy.IOS_PREDICATE, 'label == "Let\'s pay"'),
            (AppiumBy.IOS_CLASS_CHAIN, '**/XCUIElementTypeButton[`label == "Let\'s pay"`]'),
        ]
    else:
        locators = [
            (AppiumBy.ACCESSIBILITY_ID, "Let's pay"),
            (AppiumBy.ANDROID_UIAUTOMATOR, 'new UiSelector().text("Let\'s pay")'),
            (AppiumBy.XPATH, '//android.widget.Button[@text="Let\'s pay"]'),
        ]

    def labelled(words):
        return basket(button(words, key="pay") | {"description": words}, button("Let's not"))

    project.record(labelled("Let's pay"), *locators)
    with project.run(labelled(label)) as driver:
        assert [tapped(driver, driver.find_element(*locator)) for locator in locators] == ["pay"] * 3
    assert [signal["outcome"] for signal in project.signals()] == ["healed"] * 3


def test_a_view_that_has_left_the_counted_place_is_proposed(project):
    locator = (AppiumBy.XPATH, "//*[@index='1']/*[4]")
    project.record(basket(button("Pay")), locator)
    footer = widget("group", widget("group", text("Total"), button("Pay")))
    moved = screen("Basket", footer, text("Delivery is free"), button("Keep shopping", "browse"))
    assert refusal(project, moved, locator) == "gone"
    proposed = project.signals()[0]["proposal"]
    with project.run(moved) as driver:
        assert tapped(driver, driver.find_element(proposed["using"], proposed["value"])) == "Pay"


def test_a_view_of_another_class_heals_by_class_name(project):
    locator = (
        AppiumBy.CLASS_NAME,
        "XCUIElementTypeTable" if project.ios else "androidx.recyclerview.widget.RecyclerView",
    )

    def notes(kind):
        return basket(widget(kind, text("Wrapped as a gift"), id="notes", key="notes"))

    project.record(notes("list"), locator)
    assert heals_to(project, notes("group"), locator) == ("notes", by_id(project, "notes"))


def icons(*names, wrapped=False):
    bar = widget("bar", *map(icon, names))
    return basket(widget("group", bar) if wrapped else bar)


SECOND_ICON = (AppiumBy.XPATH, "//*[@index='1']/*[4]/*[2]")


def test_an_icon_with_no_id_heals_by_its_picture(project):
    project.record(icons("star", "heart", "plus"), SECOND_ICON)
    assert heals_to(project, icons("flag", "plus", "star", "heart", wrapped=True), SECOND_ICON)[0] == "heart"
    assert project.signals()[0]["strategy"] == "template"


def test_another_icon_in_its_place_is_refused(project):
    project.record(icons("star", "heart", "plus"), SECOND_ICON)
    assert refusal(project, icons("star", "flag", "plus", wrapped=True), SECOND_ICON) == "gone"


def bobs_button(project):
    if project.ios:
        chain = '**/XCUIElementTypeCell[$label == "Bob"$]/XCUIElementTypeButton[`name == "remove"`]'
        return (AppiumBy.IOS_CLASS_CHAIN, chain)
    return (AppiumBy.XPATH, "(//*[@resource-id='com.example.shop:id/remove'])[2]")


def test_the_right_row_heals_and_a_removed_row_does_not(project):
    project.record(team(["Ann", "Bob", "Cy"], "remove"), bobs_button(project))
    assert heals_to(project, team(["Cy", "Dee", "Ann", "Bob"], "drop"), bobs_button(project))[0] == "Bob"
    assert refusal(project, team(["Ann", "Dee", "Cy"], "drop"), bobs_button(project)) == "gone"


def test_a_list_heals_whole_and_a_find_under_a_row_stays_in_it(project):
    rows = (AppiumBy.XPATH, "//*[@name='people' or @resource-id='com.example.shop:id/people']/*")

    def buttons(driver):
        scoped = [row.find_element(*by_id(project, "remove")) for row in driver.find_elements(*rows)]
        return [tapped(driver, one) for one in scoped + driver.find_elements(*by_id(project, "remove"))]

    with project.run(team(["Ann", "Bob"], "remove"), "record") as driver:
        assert buttons(driver) == ["Ann", "Bob"] * 2
    with project.run(team(["Bob", "Cy", "Ann"], "drop")) as driver:
        assert buttons(driver) == ["Bob", "Cy", "Ann"] * 2


def test_a_removed_view_and_twins_are_refused(project):
    pay = by_id(project, "pay")
    project.record(basket(button("Pay", "pay")), pay)
    assert refusal(project, basket(button("Empty basket", "empty")), pay) == "gone"
    assert refusal(project, basket(button("Pay", "pay_a"), button("Pay", "pay_b")), pay) == "ambiguous"


def address(title, id):
    return screen(title, widget("field", text="Street", id="street"), button("Next", id, key=title))


def test_a_wait_for_the_next_screen_does_not_end_on_this_one(project):
    project.record(address("Billing", "to_review"), by_id(project, "to_review"))
    with project.run(address("Shipping", "to_billing")) as driver:
        with pytest.raises(NoSuchElementException, match='under "Billing".*under "Shipping"'):
            driver.find_element(*by_id(project, "to_review"))
        show(driver, address("Billing", "onward"))
        assert tapped(driver, driver.find_element(*by_id(project, "to_review"))) == "Billing"


def test_one_locator_is_recorded_on_each_of_its_screens(project):
    with project.run(address("Shipping", "next"), "record") as driver:
        driver.find_element(*by_id(project, "next"))
        show(driver, address("Billing", "next"))
        driver.find_element(*by_id(project, "next"))
    for title in ["Shipping", "Billing"]:
        assert heals_to(project, address(title, f"leave_{title}"), by_id(project, "next"))[0] == title


def test_rows_that_move_during_a_heal_do_not_give_the_wrong_one(project):
    project.record(team(["Ann", "Bob", "Cy"], "remove"), bobs_button(project))
    with project.run(team(["Ann", "Bob", "Cy"], "drop")) as driver:
        show(driver, team(["Ann", "Cy", "Bob"], "drop"), after="getScreenshot")
        assert tapped(driver, driver.find_element(*bobs_button(project))) == "Bob"


def test_a_view_that_was_only_late_is_no_heal(project):
    project.record(basket(button("Pay", "pay")), by_id(project, "pay"))
    with project.run(basket()) as driver:
        show(driver, basket(button("Pay", "pay")), after="findElements")
        assert driver.find_elements(*by_id(project, "pay")) == []
        assert len(driver.find_elements(*by_id(project, "pay"))) == 1
    assert project.signals() == []


def test_a_heal_waits_out_the_implicit_wait_once_and_leaves_it_set(project):
    project.record(basket(button("Pay", "pay")), by_id(project, "pay"))
    with project.run(basket(button("Pay", "checkout"))) as driver:
        driver.implicitly_wait(0.2)
        driver.find_element(*by_id(project, "pay"))
        assert log(driver)["commands"].count("waitedInVain") == 1
        assert driver.execute("getTimeouts")["value"]["implicit"] == 200


def test_strict_mode_fails_with_the_suggestion(project):
    project.record(basket(button("Pay", "pay")), by_id(project, "pay"))
    with (
        project.run(basket(button("Pay", "checkout")), "strict") as driver,
        pytest.raises(NoSuchElementException, match="strict mode does not heal; use .*checkout"),
    ):
        driver.find_element(*by_id(project, "pay"))


def test_a_wait_does_not_fetch_the_source_at_each_poll(project):
    locator = by_id(project, "pay")
    project.record(basket(button("Pay", "pay")), locator)
    with project.run(basket()) as driver:
        for _ in range(20):
            assert driver.find_elements(*locator) == []
        assert 1 <= log(driver)["commands"].count("getPageSource") <= 5
