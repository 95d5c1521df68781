"""The recipe, for a few steps, and tuning on a team's own screens."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[2]


def run(*arguments):
    return subprocess.run([ROOT / "training/run", *map(str, arguments)], text=True, capture_output=True)


def detect(image, model):
    command = [os.environ["LOCUM_BIN"], "detect", image, "--format", "json"]
    return json.loads(subprocess.check_output(command, env=os.environ | {"LOCUM_DETECTOR_MODEL": str(model)}))[
        "controls"
    ]


def test_the_recipe_gives_a_model_that_loads_and_resumes_where_it_stopped(tmp_path):
    command = ["train", "--screens", 4, "--steps", 3, "--icon-steps", 3, "--work", tmp_path, "--output"]
    first = run(*command, tmp_path / "first")
    assert first.returncode == 0 and "Detector: step 3 of 3" in first.stdout, first.stderr
    assert len((tmp_path / "seed-0/train/labels/2.txt").read_text().splitlines()) > 5
    assert detect(ROOT / "fixtures/canvas/controls.png", tmp_path / "first/controls.onnx") == []
    second = run(*command, tmp_path / "second")
    assert second.returncode == 0 and "step" not in second.stdout, second.stderr
    for model in ("controls.onnx", "icons.onnx"):
        assert (tmp_path / "first" / model).read_bytes() == (tmp_path / "second" / model).read_bytes()


def dials(path, seed):
    """Draws twenty of a control that locum does not know, and gives their centres."""
    dice, image = random.Random(seed), Image.new("RGB", (640, 384), "#e8e4da")
    pen = ImageDraw.Draw(image)
    centres = [
        (64 + 128 * x + dice.randint(-25, 25), 48 + 96 * y + dice.randint(-15, 15)) for x in range(5) for y in range(4)
    ]
    for x, y in centres:
        start = dice.randint(0, 359)
        pen.pieslice((x - 22, y - 22, x + 22, y + 22), start, start + 330, "#334", "#c60", 3)
    image.save(path)
    return centres


@pytest.fixture
def labelled(tmp_path):
    for part in ("images", "labels"):
        (tmp_path / part).mkdir()
    (tmp_path / "classes.txt").write_bytes(b"\xef\xbb\xbfbutton\r\ndial\r\n")
    for number in range(5):
        lines = [
            f"1 {x / 640} {y / 384} {45 / 640} {45 / 384}\r\n"
            for x, y in dials(tmp_path / f"images/{number}.png", number)
        ]
        (tmp_path / f"labels/{number}.txt").write_text("".join(lines))
    return tmp_path


def test_a_hundred_labels_teach_a_new_control(labelled):
    done = run("tune", labelled, "--steps", 120, "--output", labelled / "ours.onnx")
    assert done.returncode == 0, done.stderr
    centres = dials(labelled / "unseen.png", 99)
    found = [box for box in detect(labelled / "unseen.png", labelled / "ours.onnx") if box["class"] == "dial"]
    assert len(found) == len(centres)
    for x, y in centres:
        assert any(abs(box["x"] + box["width"] / 2 - x) + abs(box["y"] + box["height"] / 2 - y) < 12 for box in found)


def test_a_label_in_pixels_is_named_with_its_line(labelled):
    (labelled / "labels/3.txt").write_text("\n1 120 80 45 45\n")
    done = run("tune", labelled)
    assert done.returncode == 1 and "3.txt:2" in done.stderr and "not pixels" in done.stderr
