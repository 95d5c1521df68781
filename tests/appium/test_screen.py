"""Taps and waits by text and by picture, on a screen with three pixels to the point."""

import base64
import io
import json

import pytest
from PIL import Image
from selenium.common.exceptions import NoSuchElementException
from selenium.webdriver.support import expected_conditions
from selenium.webdriver.support.ui import WebDriverWait
from sketch import basket, button, icon, log, screen, show, text, widget


def painted(*widgets):
    """Widgets that are on the screen and in no page source."""
    return widget("canvas", *widgets)


def field(hint):
    return painted(widget("field", text=hint, key=hint))


def test_a_tap_by_text_lands(project):
    with project.run(basket(painted(button("Save draft"), button("Publish")))) as driver:
        assert Image.open(io.BytesIO(driver.get_screenshot_as_png())).size == (1170, 2532)
        assert "Publish" not in driver.page_source
        driver.find_element("-locum text", "Publish").click()
        assert log(driver)["taps"] == [{"on": "Publish", "by": "touch"}]


def test_a_tap_by_picture_lands(project):
    with project.run(screen("Icons", painted(icon("heart")))) as driver:
        heart, box = io.BytesIO(), [3 * points for points in (8, 102, 52, 146)]
        Image.open(io.BytesIO(driver.get_screenshot_as_png())).crop(box).save(heart, "PNG")
        picture = base64.b64encode(heart.getvalue()).decode()
        show(driver, basket(painted(icon("star"), icon("plus"), icon("heart"), icon("flag"))))
        driver.find_element("-locum image", picture).click()
        assert log(driver)["taps"] == [{"on": "heart", "by": "touch"}]
        show(driver, basket(painted(icon("star"), icon("plus"), icon("flag"))))
        with pytest.raises(NoSuchElementException):
            driver.find_element("-locum image", picture)


def test_a_wait_by_text_ends_when_it_is_painted(project):
    with project.run(basket(painted(text("Saving")))) as driver:
        show(driver, basket(painted(text("Order placed"))), after="getScreenshot")
        shown = expected_conditions.visibility_of_element_located(("-locum text", "Order placed"))
        assert WebDriverWait(driver, 60, poll_frequency=0.05).until(shown).text == "Order placed"
        assert driver.find_elements("-locum text", "Saving") == []


def test_a_field_and_an_icon_are_found_by_their_look(project):
    form = [painted(text("Street")), field("street"), painted(text("Town")), field("optional")]
    with project.run(screen("Address", *form, painted(icon("star"), icon("heart")))) as driver:
        driver.find_element("-locum control", json.dumps({"control": "field", "below": "Town"})).send_keys("York")
        driver.find_element("-locum icon", "star").click()
        done = log(driver)
        assert done["typed"] == {"optional": "York"}
        assert [tap["on"] for tap in done["taps"]] == ["optional", "star"]
