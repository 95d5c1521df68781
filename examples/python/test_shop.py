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


def test_searches(driver: webdriver.Remote) -> None:
    driver.get(SHOP.as_uri())
    driver.find_element(By.ID, "search").click()
    assert driver.find_element(By.TAG_NAME, "output").text == "Searching"


def test_adds_to_the_wish_list(driver: webdriver.Remote) -> None:
    driver.get(SHOP.as_uri())
    driver.find_element(By.ID, "wish").click()
    assert driver.find_element(By.TAG_NAME, "output").text == "Added to your wish list"


def test_leaves_a_note(driver: webdriver.Remote) -> None:
    driver.get(SHOP.as_uri())
    driver.find_element(By.ID, "note").send_keys("Ring twice")
    assert driver.find_element(By.TAG_NAME, "output").text == "Note taken"
