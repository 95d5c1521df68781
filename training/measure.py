"""Measures the product's detector on libraries and icon sets that it was not trained on."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from PIL import Image

import dataset
import render

OVERLAPS = np.arange(0.5, 0.96, 0.05)
# Average precision needs the unsure boxes too.
LEAST_CONFIDENCE = "0.1"


@dataclass
class Box:
    kind: str
    x: float
    y: float
    width: float
    height: float
    name: str = ""
    confidence: float = 1

    def overlap(self, other: Box) -> float:
        across = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        down = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        shared = max(across, 0) * max(down, 0)
        return shared / (self.width * self.height + other.width * other.height - shared)

    def lands_in(self, other: Box) -> bool:
        across, down = self.x + self.width / 2 - other.x, self.y + self.height / 2 - other.y
        return self.kind == other.kind and 0 <= across <= other.width and 0 <= down <= other.height


# For each screen, the true boxes and the detected ones.
Screens = list[tuple[list[Box], list[Box]]]


def truth(screen: dataset.Screen, classes: list[str]) -> list[Box]:
    across, down = Image.open(screen.image).size
    names = json.loads((screen.image.parents[1] / f"names/{screen.image.stem}.json").read_bytes())["icons"]
    return [
        Box(classes[int(kind)], (x - width / 2) * across, (y - height / 2) * down, width * across, height * down, name)
        for (kind, x, y, width, height), name in zip(screen.labels, names, strict=True)
    ]


def locum(*arguments: str | Path, **variables: str) -> bytes:
    return subprocess.check_output([os.environ["LOCUM_BIN"], *arguments], env=os.environ | variables)


def detected(image: Path, **variables: str) -> list[Box]:
    controls = json.loads(locum("detect", image, "--format", "json", **variables))["controls"]
    return [Box(control.pop("class"), **control) for control in controls]


def average_precision(screens: Screens, kind: str, least_overlap: float) -> float:
    """As COCO has it: the mean of the best precision at each of 101 recalls."""
    hits = []
    for true, found in screens:
        left = [box for box in true if box.kind == kind]
        for box in sorted((box for box in found if box.kind == kind), key=lambda box: -box.confidence):
            best = max(left, key=box.overlap, default=None)
            hits.append((box.confidence, best is not None and box.overlap(best) >= least_overlap))
            if best and hits[-1][1]:
                left.remove(best)
    right = np.cumsum([hit for _, hit in sorted(hits, key=lambda hit: -hit[0])])
    recall = right / max(sum(box.kind == kind for true, _ in screens for box in true), 1)
    precision = right / np.arange(1, len(right) + 1)
    return float(np.mean([precision[recall >= least].max(initial=0) for least in np.linspace(0, 1, 101)]))


def taps_and_names(screens: Screens) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for true, found in screens:
        counts.update(controls=len(true), named_icons=sum(bool(box.name) for box in true))
        counts["found"] += sum(any(box.lands_in(control) for box in found) for control in true)
        for box in found:
            under = next((control for control in true if box.lands_in(control)), None)
            counts.update(boxes=1, landed=under is not None)
            if under and box.kind == "icon":
                counts.update(icons=1, given=bool(box.name), right=bool(box.name) and box.name == under.name)
    shares = {
        "found_%": ("found", "controls"),
        "taps_that_land_%": ("landed", "boxes"),
        "names_right_%": ("right", "given"),
        "icons_given_a_name_%": ("given", "icons"),
        "nameable_icons_named_right_%": ("right", "named_icons"),
    }
    return {"controls": counts["controls"]} | {
        name: round(100 * counts[part] / max(counts[whole], 1), 1) for name, (part, whole) in shares.items()
    }


def accuracy(folder: Path) -> dict[str, float]:
    classes, labelled = dataset.read(folder)
    unsure = [
        (truth(one, classes), detected(one.image, LOCUM_DETECTOR_CONFIDENCE=LEAST_CONFIDENCE)) for one in labelled
    ]
    table = np.array([[average_precision(unsure, kind, least) for least in OVERLAPS] for kind in classes])
    figures = {f"AP50_{kind}": row[0] for kind, row in zip(classes, table, strict=True)}
    figures |= {"mAP50": table[:, 0].mean(), "mAP50_95": table.mean()}
    sure = [(true, detected(one.image)) for (true, _), one in zip(unsure, labelled, strict=True)]
    return {name: round(float(value), 3) for name, value in figures.items()} | taps_and_names(sure)


def milliseconds(work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return round(1000 * statistics.median([once() for _ in range(25)][5:]), 1)


def yardsticks(model: Path, screen: Path) -> dict[str, float]:
    """What `cargo bench --bench detector` is held against, for the same screen."""
    session = onnxruntime.InferenceSession(model)
    image = np.asarray(Image.open(screen).convert("RGB").resize((1280, 800)), dtype=np.float32)
    planes = dataset.sharpened(torch.from_numpy(image / 255)).permute(2, 0, 1)[None].contiguous().numpy()
    figures = {"onnx_runtime_ms": milliseconds(lambda: session.run(None, {"image": planes}))}
    with render.browser() as driver:
        render.resize(driver, 1280, 800, 1)
        driver.get(screen.as_uri())
        return figures | {"screenshot_ms": milliseconds(driver.get_screenshot_as_png)}
