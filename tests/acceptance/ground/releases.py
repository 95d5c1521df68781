"""Turns the frozen pages of an application's two releases into scenes, whole and broken on purpose."""

from __future__ import annotations

import gzip
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from freeze import RELEASES, frozen_folder
from ground.camera import Camera, Json, locator, question

DAMAGES = ["removed", "error", "loading", "swapped"]
# The page's own scripts have done their work, and nothing may leave for another address.
POLICY = "default-src 'self' data: 'unsafe-inline'; script-src 'none'; frame-src 'none'"


class Frozen:
    """One release, as `freeze.py` left it."""

    def __init__(self, app: Path, release: str) -> None:
        self.folder = frozen_folder(app, release)
        self.steps: list[Json] = json.loads((self.folder / "steps.json").read_bytes())
        self.states = list(dict.fromkeys(step["state"] for step in self.steps if "state" in step))
        self.loaded = {state: json.loads(self.read(f"{state}.loaded")) for state in self.states}

    def read(self, name: str) -> bytes:
        return gzip.decompress((self.folder / "files" / name).read_bytes())

    @contextmanager
    def served(self) -> Iterator[str]:
        files = {path: file for loaded in self.loaded.values() for path, file in loaded.items()}
        read = self.read

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if self.path.startswith("/frozen/"):
                    self.reply(200, "text/plain; charset=utf-8", read(Path(self.path).name))
                elif self.path.startswith("/empty/"):
                    self.reply(200, "text/html; charset=utf-8", b"<p>" if "True" in self.path else b"<!doctype html>")
                elif file := files.get(self.path):
                    self.reply(200, file["type"], read(file["name"]))
                else:
                    self.reply(404, "text/plain", b"")

            def reply(self, status: int, kind: str, body: bytes) -> None:
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Security-Policy", POLICY)
                self.send_header("Cache-Control", "max-age=86400")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}"
            server.shutdown()


class Thawing:
    """Shows one release's pages to the camera."""

    def __init__(self, camera: Camera, frozen: Frozen, site: str, asked: list[Json]) -> None:
        self.camera, self.frozen, self.site, self.asked = camera, frozen, site, asked
        self.window: Any = None
        self.shown = ""
        self.scripts: dict[str, str] = {}

    def show(self, state: str) -> None:
        if state == self.shown:
            return
        page = json.loads(self.frozen.read(state))
        if (page["window"], page["quirks"]) != self.window:
            (width, height), quirks = self.window = page["window"], page["quirks"]
            self.camera.driver.get(f"{self.site}/empty/quirks={quirks}")
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.camera.devtools("Emulation.setDeviceMetricsOverride", **size)
        self.camera.point(self.camera.call("thaw", state))
        self.shown = state

    def look(self, state: str, asked: list[Json], finds: list[Json]) -> Json:
        names = [file["name"] for file in self.frozen.loaded[state].values() if file["is_script"]]
        for name in set(names) - set(self.scripts):
            self.scripts[name] = self.camera.keep(self.frozen.read(name), "js")
        return self.camera.look(asked, finds, sorted(self.scripts[name] for name in names))

    def broken(self, state: str, index: int, kind: str) -> list[Json]:
        """The probe of a page that was broken in this way, if it then lacks the locator's element."""
        self.show(state)
        outcome = self.camera.call("damage", kind, self.asked[index])
        if outcome != "untouched":
            self.shown = ""
        if outcome != "lacks":
            return []
        seen = self.look(state, [self.asked[index]], [])
        return [{"page": seen["page"], "damage": kind, "lacking": [[index, root] for _, root in seen["lacking"]]}]


def identity(step: Json) -> str:
    return json.dumps([step.get("scope", []), step["locator"], step["plural"]])


def asked_on(steps: list[Json], truth: dict[tuple[str, ...], Json]) -> list[Json]:
    """Each distinct find, with the locators that find its element on a release with this truth."""

    def truths(written: list[str]) -> list[Json]:
        entry = truth.get(tuple(written), {"now": written})
        return [locator(one) for one in [entry["now"], *entry.get("also", [])]] if entry["now"] else []

    return [
        {
            "written_scope": [locator(parent) for parent in step.get("scope", [])],
            "scope": [(truths(parent) or [locator(parent)])[0] for parent in step.get("scope", [])],
            "locator": locator(step["locator"]),
            "truths": truths(step["locator"]),
            "plural": step["plural"],
        }
        for step in steps
    ]


def release_of(thawing: Thawing, indices: dict[str, int], is_broken: list[bool]) -> tuple[Json, int]:
    """The release as the pack holds it, and how many finds gave other elements than they did live."""
    frozen, probes, reads, unlike = thawing.frozen, [], set(), 0
    steps = [dict(step) for step in frozen.steps]
    damaged: set[int] = set()
    for state in frozen.states:
        finds = [step for step in steps if step["do"] == "find" and step["state"] == state]
        for step in finds:
            step["asked"] = indices[identity(step)]
        thawing.show(state)
        seen = thawing.look(state, thawing.asked, finds)
        unlike += seen["unlike"]
        for step, judged in zip(finds, seen["judged"], strict=True):
            step.update(judged, page=seen["page"])
        if seen["reads"] not in reads:
            reads.add(seen["reads"])
            probes.append({"page": seen["page"], "damage": None, "lacking": seen["lacking"]})
        for index in sorted({step["asked"] for step in finds if step["found"]} - damaged):
            damaged.add(index)
            # Each broken page is a scene of its own, so only a swap, which few elements allow, is done to all.
            for kind in DAMAGES if is_broken[index] else ["swapped"]:
                probes += thawing.broken(state, index, kind)
    for step in steps:
        step["of"] = [locator(one) for one in step.get("of", [])]
    return {"steps": steps, "probes": probes}, unlike


def thaw(app: Path, camera: Camera) -> None:
    truth = {tuple(entry["was"]): entry for entry in json.loads((app / "truth.json").read_bytes())}
    frozen = {release: Frozen(app, release) for release in RELEASES}
    finds = {identity(step): step for one in frozen.values() for step in one.steps if step["do"] == "find"}
    indices = {name: index for index, name in enumerate(finds)}
    is_broken = [tuple(step["locator"]) in truth for step in finds.values()]
    suite: Json = {"name": app.name}
    for release, pages in frozen.items():
        asked = asked_on(list(finds.values()), truth if release == "new" else {})
        with pages.served() as site:
            suite[release], unlike = release_of(Thawing(camera, pages, site, asked), indices, is_broken)
        print(
            f"{app.name} {release}: {len(pages.states)} states; {unlike} finds differ from the live page's", flush=True
        )
    camera.finish(app / "truth.json", [suite | {"questions": [question(one) for one in asked]}])
