"""Call stacks and results from real runners, and what `locum fix` makes of them."""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from conftest import CONFTEST, IMPORTS, Project
from test_repair import BEFORE, button, profile

import rig

RENAMED = profile(button("keep-details", "Keep my details", "Stored"))
UNITTEST = [sys.executable, "-m", "unittest", "test_shop"]
START = textwrap.dedent(CONFTEST[CONFTEST.index("    options =") : CONFTEST.index("    with webdriver")])
CASE = f"""
import unittest
from selenium import webdriver
{START}
class Shop(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page = webdriver.Remote(os.environ["LOCUM_URL"], options=options)
        cls.addClassCleanup(cls.page.quit)
    def setUp(self):
        self.page.get(os.environ["BASE_URL"])
    def test_saves(self):
        with self.subTest():
            self.page.find_element(By.ID, "keep").click()
    def test_fails_in_a_subtest(self):
        with self.subTest():
            self.fail()
    @unittest.skip("another page")
    def test_skipped(self):
        self.page.find_element(By.ID, "keep").submit()
"""
NODE = """
const { Builder, By, until } = require("selenium-webdriver");
const press = async (driver, css) => (await driver.wait(until.elementLocated(By.css(css)), 20000)).click();
const unused = (driver) => press(driver, "#keep");
(async () => {
  const capabilities = { browserName: "chrome", "goog:chromeOptions": { args: JSON.parse(process.env.FLAGS) } };
  const driver = await new Builder().usingServer(process.env.LOCUM_URL).withCapabilities(capabilities).build();
  await driver.get(process.env.BASE_URL);
  if (process.env.NEVER) await unused(driver);
  await press(driver, "#keep");
  await driver.quit();
})();
"""


def record_and_run(project: Project, command: list[str], **variables: str) -> None:
    for page, mode in [(BEFORE, "record"), (RENAMED, "heal")]:
        project.show(page)
        project.locum("run", "--upstream", project.upstream, "--", *command, LOCUM_MODE=mode, **variables)


def latest_results(project: Project) -> dict[str, Any]:
    files = sorted((project.home / ".locum/runs").glob("*/results/*.jsonl"), key=lambda path: path.name)
    return {line["test"]: line["outcome"] for line in map(json.loads, files[-1].read_text().splitlines())}


def test_unittest_gives_each_tests_name_line_and_result(project: Project) -> None:
    project.write(CASE)
    record_and_run(project, UNITTEST)
    [signal] = project.report()["signals"]
    line = (IMPORTS + CASE).splitlines().index('            self.page.find_element(By.ID, "keep").click()') + 1
    assert (signal["tests"], signal["call_sites"]) == (["test_shop.Shop.test_saves"], [f"test_shop.py:{line}"])
    assert latest_results(project) == {
        "test_shop.Shop.test_saves": "passed",
        "test_shop.Shop.test_fails_in_a_subtest": "failed",
        "test_shop.Shop.test_skipped": "skipped",
    }
    project.locum("fix", "--write")
    assert project.suite.read_text() == project.written.replace('"keep").click', '"keep-details").click')


def test_node_gives_the_line_that_ran(project: Project) -> None:
    script = project.home / "shop.test.cjs"
    script.write_text(NODE)
    modules = Path(__file__).parents[2] / "examples/javascript/node_modules"
    flags = json.dumps([*rig.FLAGS, "--no-sandbox"])
    record_and_run(project, ["node", script.name], NODE_PATH=str(modules), FLAGS=flags)
    said = project.locum("fix", "--write").stdout
    assert script.read_text() == NODE.replace('await press(driver, "#keep")', 'await press(driver, "#keep-details")'), (
        said
    )


def test_a_helper_that_takes_css_gets_css(project: Project) -> None:
    tests = """
    def press(page, css):
        page.find_element(By.CSS_SELECTOR, css).click()
    def test_saves(page):
        press(page, "#keep")
        assert page.find_element(By.TAG_NAME, "output").text == "Stored"
    """
    (project.home / "locum.toml").write_text('[suggestions]\nlanguage = "xpath"\n')
    project.upgrade(BEFORE, RENAMED, tests)
    project.locum(*project.suite_under("run"))
    assert [one["suggestion"] for one in project.report()["signals"]] == [
        {"using": "css selector", "value": "#keep-details"}
    ]
    project.locum("fix", "--write")
    assert project.suite.read_text() == project.written.replace("#keep", "#keep-details")
    assert "Fixed already" in project.locum("fix").stdout
    project.locum("prune", "--write")
    assert [path.name[:12] for path in (project.home / ".locum/baselines").glob("*/keep*.json")] == ["keep-details"]


def test_the_old_baseline_stays_while_the_old_locator_is_written_anywhere(project: Project) -> None:
    tests = """
    def test_saves(page):
        page.find_element(By.ID, "keep").click()
    def test_later(page):
        page.find_element(By.ID, "keep").click()
    """
    project.upgrade(BEFORE, RENAMED, tests)
    project.locum(*project.suite_under("run", arguments=["-k", "saves"]))
    project.locum("fix", "--write")
    assert project.suite.read_text() == project.written.replace('"keep"', '"keep-details"', 1)
    assert project.locum(*project.suite_under("run")).returncode == 0
