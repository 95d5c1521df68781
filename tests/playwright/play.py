"""Plays seeded actions on a page, and saves every answer: a value, or an error's whole message."""

import json
import os
import random
import re
import sys
from pathlib import Path

from playwright.sync_api import Error, expect, sync_playwright

LOCATORS = [
    lambda page: page.get_by_role("button", name="Add"),
    lambda page: page.get_by_role("button", name="Remove"),
    lambda page: page.get_by_role("listitem").filter(has_text="Row 1").get_by_role("button"),
    lambda page: page.locator("li").last,
    lambda page: page.get_by_label("Größe"),
    lambda page: page.get_by_test_id("count"),
    lambda page: page.locator("x-card p, h1"),
    lambda page: page.locator("#missing"),
    lambda page: page.frame_locator("iframe").get_by_role("button"),
]
ACTIONS = [
    lambda it: it.click(timeout=1500),
    lambda it: it.fill("large", timeout=1500),
    lambda it: it.text_content(timeout=1500),
    lambda it: it.count(),
    lambda it: it.all_text_contents(),
    lambda it: expect(it).to_be_visible(timeout=1500),
    lambda it: expect(it).to_be_hidden(timeout=1500),
]


def steady(message):
    """How often a wait was tried is a matter of time."""
    lines = (re.sub(r"^[\s-]*(\d+ . )?|\d+ms$", "", line) for line in message.splitlines())
    return [line for line in dict.fromkeys(lines) if not re.match(r"waiting ?$|retrying|locum: |$", line)]


def answer(action, locator):
    try:
        return action(locator)
    except (Error, AssertionError) as error:
        return steady(str(error))


with sync_playwright() as playwright:
    page, dice = (
        playwright.chromium.launch(executable_path=os.environ["CHROME_PATH"]).new_page(),
        random.Random(sys.argv[1]),
    )
    page.goto(os.environ["BASE_URL"])
    answers = [answer(dice.choice(ACTIONS), dice.choice(LOCATORS)(page)) for _ in range(25)]
    answers.append(page.evaluate("[document.body.innerHTML, window.heard]"))
    page.context.close()
Path("answers.json").write_text(json.dumps(answers))
