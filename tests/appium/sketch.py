"""Screens for the sketch driver. A widget's `key` is in no page source: it tells a test what was tapped."""

from appium.webdriver.common.appiumby import AppiumBy


def widget(kind, *children, **fields):
    return {"kind": kind, "children": list(children), **fields}


def text(words):
    return widget("text", text=words, key=words)


def button(words, id=None, key=None):
    return widget("button", text=words, id=id, key=key or words)


def icon(name):
    return widget("icon", icon=name, key=name)


def screen(title, *body):
    return widget("window", widget("bar", text(title), id="toolbar"), widget("group", *body))


def basket(*rest):
    coupon = widget("field", text="Coupon", id="coupon")
    return screen("Basket", text("Delivery is free"), coupon, button("Keep shopping", "browse"), *rest)


def team(names, id):
    rows = [widget("row", text(name), text("Member"), button("Remove", id, key=name)) for name in names]
    return screen("Team", button("Invite", "invite"), widget("list", *rows, id="people"))


def by_id(project, id):
    return (AppiumBy.ACCESSIBILITY_ID, id) if project.ios else (AppiumBy.ID, f"com.example.shop:id/{id}")


def show(driver, screen, after=None):
    driver.execute_script("mobile: show", {"screen": screen, "afterCommand": after})


def log(driver):
    """The driver's commands and taps since the last call."""
    return driver.execute_script("mobile: takeLog")


def tapped(driver, element):
    """Click an element, and give the key of the widget that it was."""
    element.click()
    (tap,) = log(driver)["taps"]
    return tap["on"]
