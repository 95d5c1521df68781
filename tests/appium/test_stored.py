"""A native baseline that locum 0.1.0 wrote."""

import shutil
from pathlib import Path

from appium.webdriver.common.appiumby import AppiumBy
from conftest import Project
from sketch import basket, button, tapped

BASELINES = Path(__file__).parents[2] / "fixtures/format-1/project/.locum/baselines"


def test_a_baseline_of_format_1_heals(appium, tmp_path):
    shutil.copytree(BASELINES, tmp_path / ".locum/baselines")
    project = Project(appium, tmp_path, "xcuitest")
    with project.run(basket(button("Pay", "pay-button")), **{"locum:app": "shop"}) as driver:
        assert tapped(driver, driver.find_element(AppiumBy.ACCESSIBILITY_ID, "pay")) == "Pay"
    assert [signal["outcome"] for signal in project.signals()] == ["healed"]
