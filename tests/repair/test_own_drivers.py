"""Suites that start their own driver, and know nothing of locum."""

import json
import os
import shlex
import shutil
import sys

import pytest
from conftest import CONFTEST, PYTEST, Project
from test_repair import BEFORE, REWORDED, SAVES

REMOTE = 'webdriver.Remote(os.environ["LOCUM_URL"], options=options)'
LOCAL = "webdriver.Chrome(options=options)"
SPELLED_OUT = f"webdriver.Chrome(options, webdriver.ChromeService({shutil.which('chromedriver')!r}))"
OWN_VARIABLES = "webdriver.Chrome(options, webdriver.ChromeService(env={'PATH': os.environ['PATH']}))"
FIREFOX = "webdriver.Firefox(options=(lambda it: it.add_argument('-headless') or it)(webdriver.FirefoxOptions()))"


def start_with(project, browser):
    (project.home / "conftest.py").write_text(CONFTEST.replace(REMOTE, browser))


@pytest.mark.parametrize("browser", [LOCAL, SPELLED_OUT, OWN_VARIABLES], ids=["chrome", "spelled_out", "own_variables"])
def test_a_suite_with_its_own_driver_is_repaired(project, browser):
    start_with(project, browser)
    project.upgrade(BEFORE, REWORDED, SAVES)
    done = project.repair("--write")
    assert done.returncode == 0 and "test_shop.py::test_saves: it showed a text as it did" in done.stdout, done.stdout
    assert project.suite.read_text() == project.written.replace('"keep"', '"store"')


def test_firefox_hides_its_requests_so_a_reworded_guess_waits_for_a_person(project):
    start_with(project, FIREFOX)
    project.upgrade(BEFORE, REWORDED, SAVES)
    done = project.repair("--write")
    assert done.returncode == 1 and "it was not tried" in done.stdout and project.is_unchanged(), done.stdout

    (one,) = project.report()["signals"]
    assert project.locum("accept", one["id"]).returncode == 0
    done = project.repair("--write")
    assert done.returncode == 0, done.stdout
    assert project.suite.read_text() == project.written.replace('"keep"', '"store"')


def test_the_driver_is_the_one_that_selenium_manager_names_though_none_is_on_the_path(project, tmp_path):
    real, browser = shutil.which("chromedriver"), shutil.which("chromium") or shutil.which("google-chrome")
    tools = tmp_path / "it's here"
    tools.mkdir()
    answer = {"logs": [], "result": {"driver_path": str(tools / "downloaded"), "browser_path": browser}}
    scripts = {
        "downloaded": f'echo > started; PATH="{os.environ["PATH"]}" exec {real} "$@"',
        "manager": f"echo {shlex.quote(json.dumps(answer))}",
    }
    for name, text in scripts.items():
        (tools / name).write_text(f"#!/bin/sh\n{text}\n")
        (tools / name).chmod(0o700)
    start_with(project, LOCAL)
    project.show(BEFORE)
    project.write(SAVES)
    done = project.locum(
        "run", "--", *PYTEST, PATH=str(tools), SE_MANAGER_PATH=str(tools / "manager"), LOCUM_MODE="record"
    )
    assert done.returncode == 0 and "recorded 2 locators" in done.stdout, done.stdout
    assert (project.home / "started").exists()


@pytest.mark.parametrize("browser", [LOCAL, REMOTE], ids=["own_driver", "locum_url"])
def test_a_file_is_uploaded(project, browser):
    start_with(project, browser)
    (project.home / "list.csv").write_text("tea,rice")
    project.show("<input type=file onchange='files[0].text().then(text => document.title = files[0].name + text)'>")
    project.record("""
    def test_uploads(page):
        page.find_element(By.TAG_NAME, "input").send_keys(os.path.abspath("list.csv"))
        WebDriverWait(page, 5).until(lambda _: page.title == "list.csvtea,rice")
    """)
    assert list(project.home.glob(".locum/baselines/*/*.json"))


def records(project: Project, *command: str, **variables: str) -> None:
    start_with(project, LOCAL)
    project.show(BEFORE)
    project.write(SAVES)
    done = project.locum("run", "--", *command, LOCUM_MODE="record", **variables)
    assert done.returncode == 0 and "recorded 2 locators" in done.stdout, done.stdout
    assert list(project.home.glob(".locum/runs/*/results/*.jsonl"))


def test_a_suite_under_tox_is_seen(project: Project) -> None:
    settings = ["skip_install = true", "allowlist_externals = *", "pass_env = BASE_URL, SE_OFFLINE, SE_AVOID_STATS"]
    settings += ["set_env = PYTHONPATH = src", f"commands = {shlex.join(PYTEST)}"]
    (project.home / "tox.ini").write_text("\n".join(["[testenv:ui]", *settings]))
    records(project, sys.executable, "-m", "tox", "-e", "ui", VIRTUALENV_NO_SEED="true")


def test_a_selenium_from_before_selenium_manager_is_seen(project: Project) -> None:
    records(project, *PYTEST, PYTHONPATH=os.environ["OLD_SELENIUM"])
