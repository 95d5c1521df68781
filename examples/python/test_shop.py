"""A pytest and Selenium suite, written for the demo shop's old release.

pip install -r requirements.txt
SHOP_RELEASE=old locum run -- pytest    # records
SHOP_RELEASE=new locum run -- pytest    # heals
"""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

SHOP = Path(__file__).resolve().parents[2] / "fixtures/shop" / os.environ.get("SHOP_RELEASE", "old") / "index.html"


@pytest.fixture
def driver(request: pytest.FixtureRequest) -> Iterator[webdriver.Remote]:
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    # The report then says which test met each broken locator.
    options.set_capability("locum:test", request.node.nodeid)
    with webdriver.Remote(os.environ["LOCUM_URL"], options=options) as browser:
        browser.get(SHOP.as_uri())
        yield browser


def test_goes_to_checkout(driver: webdriver.Remote) -> None:
    driver.find_element(By.ID, "checkout").click()
    assert driver.find_element(By.TAG_NAME, "output").text == "Checking out"
