"""Where the operator stops, and what it keeps to itself."""

import base64
import io
import re

import pytest
from conftest import SECRET, Project
from PIL import Image

from scripted_model import ScriptedModel

ROWS = "".join(
    f"<tr><td>{name}<td><button onclick=\"out.append('{name} opened')\">Edit</button>" for name in ("Ann", "Bo")
)
PAGE = f"""<table>{ROWS}</table><button onclick="out.append('Wiped')">Delete account</button><button>Idle</button>
<a href=http://localhost:1/>Partner</a><button onclick="confirm('Sure?')">Ask</button>
<button onclick="out.innerHTML = '<p class=error>No stock</p>'">Buy</button><p id=out></p>
<label>Note <input></label>"""


@pytest.mark.parametrize(
    ("goal", "flags", "said"),
    [
        ("click Edit", [], 'the button "Edit" in "Bo"'),
        ("click Refund", [], 'The page offers:\n  the link "Home"'),
        ("click Account", [], "looks destructive"),
        ("click Partner", [], "leaves the origin"),
        ("click Idle", [], "nothing changed"),
        ("click Ask", [], 'a dialog that says "Sure?"'),
        ("set Note to Lord of the Rings", [], 'name one of these:\n  the field "Note"'),
        ("click Buy", [], 'the page says: "No stock"'),
        ("click Edit for Bo", ["--until", "Ann opened"], 'does not show "Ann opened"'),
        ("click Edit for Bo, then click Edit for Ann", ["--max-steps", "1"], "raise --max-steps"),
        ("wait for Godot", ["--max-seconds", "3"], "raise --max-seconds"),
    ],
)
def test_a_goal_that_is_not_reached_says_why_and_writes_no_test(project, goal, flags, said):
    project.show(PAGE)
    done = project.operate(goal, *flags, "--output", "test_goal.py")
    assert done.returncode == 1 and said in done.stderr, done.stderr
    assert said in project.record()["failure"] and not (project.home / "test_goal.py").exists()


def test_a_wrong_password_is_no_sign_in(project):
    project.show("<form><input name=user><input type=password><button>Log in</button></form>")
    done = project.operate("sign in as ann with {SECRET}")
    assert done.returncode == 1 and "still asks for a password" in done.stderr, done.stderr


def test_bad_input_is_refused_before_a_browser_starts(project):
    (project.home / "mine.py").write_text("# a day's work\n")
    for goal, flags, said in [
        (" ", [], "is empty"),
        ("type {NOT_SET} into Name", [], "{NOT_SET}"),
        ("click Home", ["--fixture", "page): pass"], "no name of a fixture"),
        ("click Home", ["--output", "mine.py"], "name another file"),
    ]:
        done = project.operate(goal, *flags)
        assert done.returncode == 2 and said in done.stderr, done.stderr
    assert not (project.home / ".locum").exists()


def test_a_variable_reaches_the_page_and_nothing_else(project):
    project.show("""<label>Code <input style=color:red
    oninput="echo.textContent = `Use ${value.toUpperCase()}`"></label>
    <button id=echo style=color:red>Use</button><button onclick="this.after('All set')">Finish</button>""")
    model = project.name(ScriptedModel("Finish"))
    done = project.operate("type {SECRET} into Code; wrap it up", "--until", "All set", "--output", "test_goal.py")
    assert done.returncode == 0, done.stderr
    written = [path.read_bytes().lower() for path in project.home.rglob("*") if path.is_file()]
    assert not any(
        SECRET.encode() in text for text in [*written, done.stderr.encode(), str(model.requests).lower().encode()]
    )
    (page,) = project.home.glob(".locum/operations/*/steps.html")
    _, *later = re.findall(r'base64,([^"]+)', page.read_text())
    assert len(later) == 2
    for picture in later:
        colours = Image.open(io.BytesIO(base64.b64decode(picture))).getcolors(1 << 24)
        assert not any(red > 200 and green < 90 and blue < 90 for _, (red, green, blue) in colours)


def test_a_written_test_is_replaced_until_someone_edits_it(project: Project) -> None:
    project.show(PAGE)
    test = project.home / "test_goal.py"
    for name in ("Ann", "Bo"):
        done = project.operate(f"click Edit for {name}", "--output", test.name)
        assert done.returncode == 0 and f"{name} opened" in test.read_text(), done.stderr
    edited = test.read_text() + "    assert driver.title\n"
    test.write_text(edited)
    done = project.operate("click Edit for Ann", "--output", test.name)
    assert (done.returncode, test.read_text()) == (2, edited) and "was edited since" in done.stderr, done.stderr
