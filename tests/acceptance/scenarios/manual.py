"""Each example of docs/deciding.md that is written in HTML is decided by the rule that it stands under."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from selenium.common.exceptions import NoSuchElementException

from tables import Browsers, letters, wait_for_baseline
from trial import FRAME

MANUAL = (Path(__file__).resolve().parents[3] / "docs/deciding.md").read_text()
EXAMPLES = re.findall(r"\*\*`(\w+)`\*\*.*\n\n```text\nfind  (.*)\nwas   (<.*)\nnow   (<.*)", MANUAL)
assert len(EXAMPLES) >= 10


@pytest.mark.parametrize(("rule", "locator", "was", "now"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_the_example_shows_its_rule(browsers: Browsers, rule: str, locator: str, was: str, now: str) -> None:
    prefix = f"/row-{letters(next(browsers.numbers))}-page"
    for trial, page in ((browsers.recording, was), (browsers.healing, now)):
        browsers.site.pages = {"/": FRAME % page}
        t = replace(trial, prefix=prefix)
        t.open("/")
        with suppress(NoSuchElementException):
            t.find(locator)
        wait_for_baseline(t.home, prefix, locator)
    (signal,) = t.signals()
    assert signal["rule"] == rule and signal["outcome"] != "healed", signal["reason"]
