"""The report of a repair says what was written and what still fails, and its commands lead to a green suite."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from test_repair import button, profile

import rig

SUITE = """
    def test_saves(page):
        page.find_element(By.ID, "keep").click()
        assert page.find_element(By.TAG_NAME, "output").text == "Stored"

    def test_offers_help(page):
        assert page.find_element(By.ID, "help").is_displayed()

    def test_thanks(page):
        assert "Thank you" in page.find_element(By.TAG_NAME, "body").text
"""


def follow(project, command, typed=""):
    path = f"{Path(rig.LOCUM[0]).parent}{os.pathsep}{os.environ['PATH']}"
    options = project.options(PATH=path, LOCUM_UPSTREAM=project.upstream)
    return subprocess.run(shlex.split(command), input=typed, stderr=subprocess.STDOUT, **options)


def test_each_next_command_changes_something_until_none_is_left(project):
    before = profile(button("keep", "Keep my details", "Stored"), "<a id=help href=/faq>Read the questions</a>")
    after = profile(button("store", "Remember my details", "Stored"), "<a id=faq href=/faq>Read the answers</a>")
    project.upgrade(before, after.replace("Thank you", "Bye"), SUITE)
    done = project.repair("--write")
    overview = project.report()["overview"]
    assert overview["headline"] == "After the repair: 1 locator written, 1 to review. 2 of 3 tests still fail."
    assert overview["headline"] in done.stdout and done.returncode == 1
    assert [(one["test"].split("::")[1], one["why"]) for one in overview["failed_tests"]] == [
        ("test_offers_help", "a locator needs your review"),
        ("test_thanks", "it failed, and not on a locator (AssertionError at test_shop.py:13)"),
    ]
    page = re.sub(r"<[^>]*>", "", (project.home / ".locum/report.html").read_text())
    for told in [
        "The repair changed test_shop.py:6",
        "While recording: the test clicked it, and it showed",
        "The test passed with it",
    ]:
        assert told in page

    commands = []
    while (step := project.report()["overview"]["next"]) and len(commands) < 5:
        commands.append(step["command"].split()[1])
        done = follow(project, step["command"], typed="a\n")
        assert done.returncode == 0, done.stdout
    assert commands[:2] == ["review", "fix"] and len(commands) == 2, commands
    assert project.report()["overview"]["headline"] == "After the repair: 2 locators written. 1 of 3 tests still fails."
    project.show(after)
    assert project.passes_without_locum()


def test_a_written_guess_says_what_confirmed_it_and_verdicts_refresh_the_page(project):
    before = profile(button("keep", "Keep my details", "Stored"), "<a id=help href=/faq>Read the questions</a>")
    after = profile(button("store", "Remember my details", "Stored"), "<a id=faq href=/faq>Read the answers</a>")
    project.upgrade(before, after, SUITE)
    project.repair("--write")
    signals = {"help" in one["locator"]["value"]: one for one in project.report()["signals"]}
    assert signals[False]["reason"].startswith('a repair tried button "Remember my details", and it showed')

    assert project.locum("judge", "--write", "--right", signals[True]["id"]).returncode == 0
    assert "After the repair: 2 locators written." in (project.home / ".locum/report.html").read_text()


def test_a_locator_that_works_in_another_test_is_not_called_broken(project):
    tests = """
    def test_first(page):
        assert page.find_element(By.ID, "tab").text == "Open orders"

    def test_second(page):
        page.find_element(By.ID, "more").click()
        assert page.find_element(By.ID, "tab").text == "Open orders"
    """
    page = "<h1>Orders</h1><b id=tab>Open orders</b><button id=more onclick='{}'>More</button>"
    project.upgrade(page.format(""), page.format('tab.outerHTML = "<b id=all>All orders</b>"'), tests)
    for verb in ("repair", "run"):
        done = project.locum(*project.suite_under(verb))
        assert "works at other times in this run" in done.stdout, done.stdout
        assert "not on a locator" not in done.stdout and "a broken locator" not in done.stdout, done.stdout
