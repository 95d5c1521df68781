"""An ordinary fixture, with no word of locum."""

import os
from collections.abc import Iterator

import pytest
from selenium import webdriver


@pytest.fixture
def driver() -> Iterator[webdriver.Remote]:
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    options.add_argument("--window-size=1100,800")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options=options) as browser:
        yield browser
