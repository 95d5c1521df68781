"""Buttons with no name whose icons are redrawn and change places. scripts/prove-wheel has the detector heal one."""

import os
from urllib.parse import quote

from selenium.webdriver.common.by import By

PAINTS = {"old": "fill=#333", "new": "fill=none stroke=#333 stroke-width=1.8"}
ICONS = {
    "old": {"plus": "M10 3h4v7h7v4h-7v7h-4v-7H3v-4h7z", "bin": "M6 8h12l-1 13H7zM4 4h5l1-1h4l1 1h5v2.5H4z"},
    "new": {"bin": "M3 6h18M9 6V3h6v3M5.5 6l1 15h11l1-15M10 10v7M14 10v7", "plus": "M12 4v16M4 12h16"},
}


def test_empties_the_list(driver):
    release = os.environ["SHOP_RELEASE"]
    key = {"old": "a", "new": "b"}[release]
    buttons = "".join(
        f"<button id={key}{at} style=padding:8px>"
        f"<svg width=24 height=24><path d='{path}' {PAINTS[release]} /></svg></button> "
        for at, path in enumerate(ICONS[release].values())
    )
    driver.get("data:text/html," + quote(f"<h2>Shopping list</h2><div>{buttons}</div><p>Three items</p>"))
    found = driver.find_element(By.ID, "a1")
    assert ICONS[release]["bin"] in found.get_attribute("innerHTML")
