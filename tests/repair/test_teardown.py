"""Which commands the hooks call a test's clean-up. The suite reads the headers itself, so no browser runs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rig

SUITE = """
import json, os, unittest
from urllib.parse import parse_qs, urlparse
from selenium.webdriver.remote.remote_connection import RemoteConnection
import locum_hooks

def read(name):
    locum_hooks.running_suite().proxies[1] = "http://127.0.0.1:1"
    sent = RemoteConnection.get_remote_connection_headers(urlparse("http://127.0.0.1:1/session/a/title"))
    with open("sent.jsonl", "a") as lines:
        print(json.dumps([name, "teardown" in parse_qs(sent["Locum-Caller"])]), file=lines)

class Case(unittest.TestCase):
    def setUp(self):
        self.addCleanup(read, "cleanup")
        read("set-up")
    def test_it(self):
        with self.subTest():
            read("in a subtest")
        read("after a subtest")
    def tearDown(self):
        read("tearDown")

def test_with_the_fixture(subtests, request):
    request.addfinalizer(lambda: read("finalizer"))
    with subtests.test():
        read("in pytest's subtest")
    read("after pytest's subtest")
"""
OF_UNITTEST = {"set-up": False, "in a subtest": False, "after a subtest": False, "tearDown": True, "cleanup": True}
OF_PYTEST = {"in pytest's subtest": False, "after pytest's subtest": False, "finalizer": True}


@pytest.mark.parametrize("runner, expected", [("unittest", OF_UNITTEST), ("pytest", OF_UNITTEST | OF_PYTEST)])
def test_only_a_tests_clean_up_counts_as_teardown(tmp_path: Path, runner: str, expected: dict[str, bool]) -> None:
    (tmp_path / "test_it.py").write_text(SUITE)
    command = [*rig.LOCUM, "run", "--", sys.executable, "-m", runner]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"LOCUM_DIR": ".locum"}, check=True, timeout=120)
    assert dict(map(json.loads, (tmp_path / "sent.jsonl").read_text().splitlines())) == expected
