"""A real Appium server with the sketch driver, and `locum proxy` in front of it."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from appium import webdriver
from appium.options.common import AppiumOptions

import rig

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def appium():
    port = rig.free_port()
    command = [str(HERE / "node_modules/.bin/appium"), "--address", "127.0.0.1", "--port", str(port)]
    with rig.server(command, port, env={**os.environ, "APPIUM_HOME": str(HERE)}) as url:
        yield url


class Project:
    """A folder of tests, for an app in one dialect."""

    def __init__(self, appium, home, dialect):
        self.appium, self.home, self.dialect = appium, home, dialect
        self.ios = dialect == "xcuitest"

    @contextmanager
    def session(self, url, screen, **capabilities):
        sketch = {"platformName": "Fake", "automationName": "Sketch", "dialect": self.dialect}
        driver = webdriver.Remote(url, options=AppiumOptions().load_capabilities(sketch | capabilities))
        try:
            driver.execute_script("mobile: show", {"screen": screen})
            yield driver
        finally:
            driver.quit()

    def proxy(self, mode="heal"):
        return rig.proxy(self.appium, self.home, mode)

    @contextmanager
    def run(self, screen, mode="heal", **capabilities):
        """One run of one session, which starts on `screen`."""
        with self.proxy(mode) as url, self.session(url, screen, **capabilities) as driver:
            yield driver

    def record(self, screen, *locators):
        with self.run(screen, "record") as driver:
            for locator in locators:
                driver.find_element(*locator).click()

    def signals(self):
        return rig.signals(self.home)


@pytest.fixture(params=["xcuitest", "uiautomator2"])
def project(request, appium, tmp_path):
    return Project(appium, tmp_path, request.param)
