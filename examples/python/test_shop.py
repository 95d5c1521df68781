"""A pytest and Selenium suite, written for the demo shop's old release.

pip install -r requirements.txt
SHOP_RELEASE=old locum run -- pytest    # records
SHOP_RELEASE=new locum run -- pytest    # heals
"""

import os
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

SHOP = Path(__file__).resolve().parents[2] / "fixtures/shop" / os.environ.get("SHOP_RELEASE", "old") / "index.html"


def test_goes_to_checkout(driver: webdriver.Remote) -> None:
    driver.get(SHOP.as_uri())
    driver.find_element(By.ID, "checkout").click()
    assert driver.find_element(By.TAG_NAME, "output").text == "Checking out"
