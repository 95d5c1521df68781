"""A site, and the real command in a temporary project."""

import json
import os
import subprocess

import pytest

import rig
from trial import FRAME

SECRET = "plum-orchard-71"


class Project:
    def __init__(self, home, upstream):
        self.home, self.upstream, self.site = home, upstream, rig.Site()
        self.url = self.site.url + "/"

    def show(self, body, **others):
        self.site.pages = {f"/{path}": FRAME % page for path, page in {"": body, **others}.items()}

    def name(self, model, more=""):
        (self.home / "locum.toml").write_text(model.settings + more)
        return model

    def run(self, *command, **variables):
        environment = os.environ | {"SECRET": SECRET, "PYTHONDONTWRITEBYTECODE": "1"} | variables
        environment["PATH"] = os.path.dirname(rig.LOCUM[0]) + os.pathsep + environment["PATH"]
        return subprocess.run(command, cwd=self.home, env=environment, text=True, capture_output=True)

    def operate(self, goal, *flags, **variables):
        return self.run(
            *rig.LOCUM, "operate", self.url, "--goal", goal, "--upstream", self.upstream, *flags, **variables
        )

    def record(self):
        (path,) = self.home.glob(".locum/operations/*/steps.json")
        return json.loads(path.read_bytes())


@pytest.fixture
def project(tmp_path, upstream):
    return Project(tmp_path, upstream)
