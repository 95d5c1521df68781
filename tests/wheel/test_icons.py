"""A button with no name whose icon is redrawn, for the detector to heal. scripts/prove-wheel runs it."""

import os
from urllib.parse import quote

from selenium.webdriver.common.by import By

RELEASES = {
    "old": ("a", "fill=#333", "M6 8h12l-1 13H7zM4 4h5l1-1h4l1 1h5v2.5H4z"),
    "new": ("b", "fill=none stroke=#333 stroke-width=1.8", "M3 6h18M9 6V3h6v3M5.5 6l1 15h11l1-15M10 10v7M14 10v7"),
}


def test_empties_the_list(driver):
    key, paint, outline = RELEASES[os.environ["SHOP_RELEASE"]]
    icon = f"<svg width=24 height=24><path d='{outline}' {paint} /></svg>"
    page = f"<h2>Shopping list</h2><div><button id={key} onclick=document.title=0>{icon}</button></div><p>Three items"
    driver.get("data:text/html," + quote(page))
    driver.find_element(By.ID, "a").click()
    assert driver.title == "0"
