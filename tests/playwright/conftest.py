"""Each client of Playwright's, at its newest release and two years older. `scripts/test playwright` installs them."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import rig

ROOT = Path(__file__).resolve().parents[2]
CLIENTS = Path(os.environ.get("PLAYWRIGHT_CLIENTS", ROOT / "target/tools/playwright"))
CONFIG = """export default {
  expect: { timeout: 4000 },
  use: {
    actionTimeout: 4000,
    baseURL: process.env.BASE_URL,
    launchOptions: { executablePath: process.env.CHROME_PATH },
  },
};"""


class Project:
    """A suite in a temporary folder, with a site and the real command."""

    def __init__(self, home, client):
        self.home, self.site, self.is_python = home, rig.Site(), client.startswith("python")
        self.environment = {
            **os.environ,
            "BASE_URL": self.site.url,
            "CHROME_PATH": os.environ.get("CHROME_PATH") or shutil.which("chromium"),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": str(CLIENTS / client),
        }
        home.mkdir(parents=True)
        if self.is_python:
            self.suite = [sys.executable, "-m", "pytest", "-v", "--tb=short", "-p", "no:cacheprovider"]
        else:
            (home / "node_modules").symlink_to(CLIENTS / client / "node_modules")
            self.suite = ["node_modules/.bin/playwright", "test", "--reporter=list", "--workers=1"]

    def run(self, *command, **variables):
        options = {"text": True, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": 600}
        return subprocess.run(command, cwd=self.home, env=self.environment | variables, **options)

    def locum(self, *arguments, **variables):
        return self.run(*rig.LOCUM, *arguments, **variables)

    def under(self, *verb, arguments=(), **variables):
        return self.locum(*verb, "--", *self.suite, *arguments, **variables)

    def record(self, **variables):
        done = self.under("run", LOCUM_MODE="record", **variables)
        assert done.returncode == 0 and "locum: warning" not in done.stdout, done.stdout

    def show(self, pages):
        self.site.pages = {path: f"<!doctype html><meta charset=utf-8><body>{body}" for path, body in pages.items()}

    def upgrade(self, before, after, tests):
        """Records a suite for Playwright Test on one release of some pages, and then shows the next."""
        (self.home / "playwright.config.ts").write_text(CONFIG)
        self.spec = self.home / "site.spec.ts"
        self.spec.write_text('import { expect, test } from "@playwright/test";\n' + textwrap.dedent(tests))
        self.show(before)
        self.record()
        self.show(after)

    def signals(self):
        return {
            one["locator"]["value"]: one
            for one in json.loads(self.locum("report", "--format", "json").stdout)["signals"]
        }


def project_of(*clients):
    @pytest.fixture(params=clients)
    def project(request, tmp_path):
        (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
        return Project(tmp_path / "examples/suite", request.param)

    return project


any_client = project_of("node-new", "node-old", "python-new", "python-old")
node = project_of("node-new", "node-old")
newest = project_of("node-new")
