"""Draws screens in Chromium, and writes them with their labels in YOLO's text format."""

from __future__ import annotations

import base64
import functools
import io
import json
import os
import random
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from PIL import Image
from selenium import webdriver

import sources

DESKTOPS = [(1280, 800), (1280, 800), (1024, 768), (1440, 800)]
PHONES = [(360, 740), (390, 844), (412, 915)]
PHONE_SHARE = 0.15
# A screen is drawn at the first pixel ratio, and kept at the second, as locum scales a screenshot to CSS pixels.
RATIOS = [(1, 1)] * 14 + [(2, 1), (2, 1), (1.25, 1.25), (1.5, 1.5), (0.85, 0.85)]
INK_CONTRAST = 9
ICON_CELL = 64


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def browser() -> Iterator[webdriver.Chrome]:
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=str(sources.HERE)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    options = webdriver.ChromeOptions()
    for flag in ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with server, webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.get(f"http://127.0.0.1:{server.server_port}/screens/index.html")
        yield driver
        server.shutdown()


def resize(driver: webdriver.Chrome, width: int, height: int, ratio: float) -> None:
    metrics = {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": False}
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def screenshot(driver: webdriver.Chrome) -> Image.Image:
    data = driver.execute_cdp_cmd("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
    return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")


def ink_within(image: Image.Image, box: list[float]) -> list[float] | None:
    """The box of what differs from the background, which is the commonest colour of the rim."""
    left, top, right, bottom = (round(edge) for edge in box)
    pixels = np.asarray(image.crop((left, top, right, bottom)), dtype=np.int16)
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    rows, columns = np.nonzero(np.abs(pixels - np.median(rim, axis=0)).max(axis=2) > INK_CONTRAST)
    if len(rows) < 8:
        return None
    return [left + columns.min(), top + rows.min(), left + columns.max() + 1, top + rows.max() + 1]


def screens(folder: Path, split: str, numbers: range, seed: int, *, has_dashboards: bool = False) -> None:
    """Draws those of the screens that the folder lacks."""
    wanted = [number for number in numbers if not (folder / f"labels/{number}.txt").exists()]
    if not wanted:
        return
    for part in ("images", "labels", "names"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "classes.txt").write_text("\n".join(sources.CLASSES) + "\n")
    libraries = sources.LIBRARIES[split]
    sheets = sorted(sources.PACKAGES.glob("@fontsource/*/[47]00.css"))
    fonts = "".join(f'<link rel=stylesheet href="/{sheet.relative_to(sources.HERE).as_posix()}">' for sheet in sheets)
    with browser() as driver:
        driver.execute_script("prepare(...arguments)", sources.icons(split), fonts)
        for number in wanted:
            dice = random.Random(f"{seed} {split} {number}")
            [library] = dice.choices(list(libraries), [share for share, _ in libraries.values()])
            width, height = dice.choice(PHONES if dice.random() < PHONE_SHARE else DESKTOPS)
            drawn, kept = dice.choice(RATIOS)
            resize(driver, width, height, drawn)
            css = sources.style_sheet(libraries[library][1], dice)
            labels = driver.execute_script(
                "return draw(...arguments)", dice.getrandbits(30), library, css, has_dashboards
            )
            image = screenshot(driver).reduce(round(drawn / kept))
            lines, names = [], []
            for label in labels:
                box = [edge * kept for edge in label["box"]]
                if found := ink_within(image, box) if label["ink"] else box:
                    left, top, right, bottom = np.array(found) / (image.size * 2)
                    shares = ((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)
                    lines.append(f"{sources.CLASSES.index(label['control'])} {' '.join(f'{n:.6f}' for n in shares)}\n")
                    names.append(label["name"] or "")
            image.save(folder / f"images/{number}.png", compress_level=1)
            (folder / f"names/{number}.json").write_text(json.dumps({"library": library, "icons": names}))
            (folder / f"labels/{number}.txt").write_text("".join(lines))


def icon_sheet(path: Path, split: str) -> None:
    """Draws every icon alone, white on black, into one array with their names."""
    if path.exists():
        return
    icons = sources.icons(split)
    across = 24
    side = across * ICON_CELL
    cells = []
    with browser() as driver:
        resize(driver, side, side, 1)
        for start in range(0, len(icons), across**2):
            batch = icons[start : start + across**2]
            driver.execute_script("drawIcons(...arguments)", batch, ICON_CELL)
            grid = np.asarray(screenshot(driver).convert("L")).reshape(across, ICON_CELL, across, ICON_CELL)
            cells.append(grid.swapaxes(1, 2).reshape(-1, ICON_CELL, ICON_CELL)[: len(batch)])
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, pictures=np.concatenate(cells), names=[icon["name"] for icon in icons])
