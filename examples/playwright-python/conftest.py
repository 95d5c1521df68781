"""Ordinary fixtures, with no word of locum. CHROME_PATH names a browser, where Playwright has not installed its own."""

import os
from typing import Any

import pytest
from playwright.sync_api import Page


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args: dict[str, Any]) -> dict[str, Any]:
    return {**browser_type_launch_args, "executable_path": os.environ.get("CHROME_PATH")}


@pytest.fixture(autouse=True)
def short_waits(page: Page) -> None:
    page.set_default_timeout(5000)
