"""Captures pages with the product's own scripts, into a folder that `ground pack` reads."""

from __future__ import annotations

import base64
import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Any

from selenium.webdriver.remote.webdriver import WebDriver

Json = dict[str, Any]
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PRODUCT = [
    ROOT / f"src/drivers/scripts/{name}.js" for name in ("state", "viewport", "shadow", "styled", "capture", "scripts")
]
SCRIPTS = "".join(file.read_text() for file in [*PRODUCT, HERE / "thaw.js", HERE / "look.js", HERE / "damage.js"])
TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"]


def locator(pair: Any) -> Json:
    return {"using": pair[0], "value": pair[1]}


class Camera:
    def __init__(self, driver: WebDriver, folder: Path) -> None:
        self.driver, self.folder = driver, folder
        self.pages: list[Json] = []
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)

    def call(self, function: str, *arguments: Any) -> Any:
        """Its answer crosses the driver as one string, which is much quicker."""
        script = f"{SCRIPTS}; return Promise.resolve({function}(...arguments)).then(JSON.stringify)"
        return json.loads(self.driver.execute_script(script, *arguments))

    def devtools(self, command: str, **parameters: Any) -> Any:
        return self.driver.execute("executeCdpCommand", {"cmd": command, "params": parameters})["value"]

    def point(self, at: list[float] | None) -> None:
        x, y = at or (-1, -1)
        self.devtools("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def keep(self, content: bytes, extension: str) -> str:
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{extension}"
        (self.folder / name).write_bytes(content)
        return name

    def look(self, asked: list[Json], finds: list[Json], script_files: list[str]) -> Json:
        """Adds the page as it is now. The answer is that of look.js, with the page's index as `page`."""
        # Any word of a locator may be a class or an id.
        words = {word for one in asked for word in re.findall(r"[\w-]+", one["locator"]["value"])}
        names = [mark + word for word in sorted(words) if not word[0].isdigit() for mark in ".#"]
        limits = {"revision": "", "nodes": 50_000, "depth": 1000, "private": [], "names": names}
        seen: Json = self.call("look", asked, finds, limits | {"test_ids": TEST_IDS})
        picture = self.devtools("Page.captureScreenshot", optimizeForSpeed=True)["data"]
        inline = seen["inline"]
        page = {
            "address": re.sub(r"^http://[^/]+", "http://application.test", seen["address"]),
            "scene": self.keep(json.dumps(seen["scene"]).encode(), "json"),
            "secrets": seen["secrets"],
            "picture": self.keep(base64.b64decode(picture), "png"),
            "scripts": None if inline is None else [self.keep(inline.encode(), "js"), *script_files],
        }
        if page not in self.pages:
            self.pages.append(page)
        return seen | {"page": self.pages.index(page)}

    def finish(self, source: Path, suites: list[Json]) -> None:
        whole = {"source": str(source.relative_to(ROOT)), "pages": self.pages, "suites": suites}
        (self.folder / "thawed.json").write_text(json.dumps(whole))


def question(asked: Json) -> Json:
    """A locator as the pack holds it."""
    return {"scope": asked["written_scope"], "locator": asked["locator"], "plural": asked["plural"]}
