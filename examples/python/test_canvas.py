"""Works an application that is one canvas, by text and by picture: `locum run -- pytest`."""

import base64
import json
from pathlib import Path

from selenium import webdriver

CANVAS = Path(__file__).resolve().parents[2] / "fixtures/canvas"


def test_clicks_what_has_no_locator(driver: webdriver.Remote) -> None:
    driver.get((CANVAS / "index.html").as_uri())

    save = driver.find_element("-locum text", "Save as")
    assert save.is_displayed() and save.text == "Save as"
    save.click()
    driver.find_element("-locum text", json.dumps({"text": "Edit", "right_of": "Invoice 1043"})).click()
    driver.find_element("-locum image", base64.b64encode((CANVAS / "bin.png").read_bytes()).decode()).click()

    assert driver.execute_script("return sketch.hits") == ["Save as", "Edit Invoice 1043", "bin"]
