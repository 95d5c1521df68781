"""Turns a table of scenarios into scenes. Each row is a suite of one test, played as tables.py plays it."""

from __future__ import annotations

import json
from pathlib import Path

import rig
import tables
from ground.camera import Camera, Json, locator, question
from trial import by


def asked_of(written: str, truth: str | None, plural: bool) -> Json:
    truths = [locator(by(truth))] if truth else []
    return {"written_scope": [], "scope": [], "locator": locator(by(written)), "truths": truths, "plural": plural}


def suite_of(row: tables.Row, camera: Camera, site: rig.Site) -> Json:
    is_late, plural = row["expect"] == "late", tables.is_plural(row)
    suite: Json = {"name": row["name"], "expect": row["expect"]}
    # What matters of a late page is the time before it comes, which here never ends.
    for release, page in zip(("old", "new"), tables.pages_of(row, late=""), strict=True):
        is_old = release == "old"
        asked = [asked_of(row["locator"], row["locator"] if is_old else row.get("to"), plural)]
        asked += [asked_of("#go", "#go", False)] if is_late else []
        site.pages = {"/": page}
        camera.point(None)
        camera.driver.get(site.url + row.get("path", "/"))
        steps: list[Json] = []
        for index in reversed(range(len(asked))):
            seen = camera.look(asked, [{"asked": index}], [])
            steps.append({"do": "find", "asked": index, "page": seen["page"], **seen["judged"][0]})
            if index:
                camera.driver.find_element(*by("#go")).click()
            if act := "click" if index else row.get("act") if is_old else None:
                steps.append({"do": act, "of": [asked[index]["locator"]], "text": tables.TYPED})
        suite[release] = {"steps": [step for step in steps if step["do"] != "count"], "probes": []}
    return suite | {"questions": [question(one) for one in asked]}


def thaw(table: Path, camera: Camera) -> None:
    site = rig.Site()
    camera.finish(table, [suite_of(row, camera, site) for row in json.loads(table.read_bytes())])
