"""A browser behind the proxy that `locum run` starts."""

import os
from collections.abc import Iterator

import pytest
from selenium import webdriver


@pytest.fixture
def driver(request: pytest.FixtureRequest) -> Iterator[webdriver.Remote]:
    options = webdriver.ChromeOptions()
    options.add_argument("--headless")
    options.add_argument("--window-size=1100,800")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    # The report then says which test met each broken locator.
    options.set_capability("locum:test", request.node.nodeid)
    with webdriver.Remote(os.environ["LOCUM_URL"], options=options) as browser:
        yield browser
