"""A small pytest suite in a temporary folder, a site for it, and the real command."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

import rig
from trial import FRAME

PYTEST = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]
CONFTEST = f"""
import os
import pytest
from selenium import webdriver

@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    for flag in {[*rig.FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]!r}:
        options.add_argument(flag)
    with webdriver.Remote(os.environ["LOCUM_URL"], options=options) as driver:
        yield driver

@pytest.fixture
def page(browser):
    browser.get(os.environ["BASE_URL"])
    return browser
"""
IMPORTS = """import os
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
"""


class Project:
    def __init__(self, home, upstream):
        self.home, self.upstream, self.site = home, upstream, rig.Site()
        self.suite = home / "test_shop.py"
        (home / "conftest.py").write_text(CONFTEST)

    def options(self, **variables):
        environment = {**os.environ, "BASE_URL": self.site.url, "LOCUM_DIR": str(self.home / ".locum"), **variables}
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        return {"cwd": self.home, "env": environment, "text": True, "stdout": subprocess.PIPE}

    def locum(self, *arguments, typed="", **variables):
        command = [*rig.LOCUM, *arguments]
        return subprocess.run(command, input=typed, stderr=subprocess.STDOUT, **self.options(**variables))

    def suite_under(self, *verb, arguments=()):
        return [*verb, "--upstream", self.upstream, "--", *PYTEST, *arguments]

    def show(self, body):
        self.site.pages = {"/": FRAME % body}

    def write(self, tests):
        self.suite.write_text(IMPORTS + textwrap.dedent(tests))
        self.written = self.suite.read_text()

    def record(self, tests, arguments=()):
        self.write(tests)
        done = self.locum(*self.suite_under("run", arguments=arguments), LOCUM_MODE="record")
        assert done.returncode == 0, done.stdout

    def upgrade(self, before, after, tests):
        self.show(before)
        self.record(tests)
        self.show(after)

    def repair(self, *flags, arguments=()):
        return self.locum(*self.suite_under("repair", *flags, arguments=arguments))

    def report(self):
        return json.loads(self.locum("report", "--format", "json").stdout)

    def is_unchanged(self):
        return self.suite.read_text() == self.written

    def passes_without_locum(self):
        return subprocess.run(PYTEST, **self.options(LOCUM_URL=self.upstream)).returncode == 0


@pytest.fixture
def project(tmp_path, upstream):
    return Project(tmp_path, upstream)
