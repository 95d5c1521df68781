"""Each kind of written test is really run: it passes three times, and fails once its last step does nothing."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import SECRET

import rig

ROOT = Path(__file__).resolve().parents[2]
SIGN_IN = """<form action=/desk><label>User <input name=user></label>
<label>Password <input type=password></label><button>Log in</button></form>"""
DESK = """<h1>Desk</h1><input type=search placeholder="Search the desk"
onkeydown="event.key == 'Enter' && found.append('Found')">
<p id=found></p><label>Size <select><option>Small<option>Large</select></label>
<label>Note <input id=note value=draft></label><label><input type=checkbox> Gift</label>
<button data-testid=order onclick="%s">Order</button><p role=status id=said></p>
<details>This is not shown, but WebDriver's text has it: Ordered Large, it's "$1" #{x y}</details>"""
ORDERS = "said.textContent = `Ordered ${document.querySelector('select').value}, ${note.value}`"
GOAL = """Sign in as ann with {SECRET}, search for mugs, wait for Found, choose Large in Size,
type “it's "$1" #{x y}” into Note, tick Gift and click Order"""
CANVAS = "<canvas id=paper tabindex=0></canvas><script>%s</script>"
FORM = (ROOT / "fixtures/canvas/form.js").read_text()
FILES = {"pytest": "test_goal.py", "playwright": "goal.spec.ts", "thirtyfour": "goal.rs"}


def runner(project, kind):
    """The command that runs a written test."""
    if kind == "pytest":
        return [*rig.LOCUM, "run", "--", sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    if kind == "playwright":
        (project.home / "node_modules").symlink_to(ROOT / "tests/operate/node_modules")
        return ["node_modules/.bin/playwright", "test"]
    # The libraries that the checkout has built already.
    build = ["cargo", "build", "--locked", "--example", "heal", "--message-format", "json"]
    built = [json.loads(line) for line in subprocess.check_output(build, cwd=ROOT).splitlines()]
    flags = [f"-L{path}" for message in built for path in message.get("linked_paths", [])]
    for message in built:
        if message.get("target", {}).get("name") in ("locum", "thirtyfour", "tokio") and message["executable"] is None:
            flags += ["--extern", f"{message['target']['name']}={message['filenames'][0]}"]
    flags.append(f"-Ldependency={os.path.dirname(rig.DEBUG_BUILD)}/deps")
    compiled = project.run("rustc", "--edition=2024", "--test", "--deny=warnings", FILES[kind], *flags)
    assert compiled.returncode == 0, compiled.stderr
    return ["./goal"]


def holds_and_can_fail(project, kind, goal, show_broken, until=None):
    done = project.operate(goal, "--output", FILES[kind], *(["--until", until] if until else []))
    assert done.returncode == 0, done.stderr
    command = runner(project, kind)
    for _ in range(3):
        run = project.run(*command, LOCUM_MODE="strict")
        assert run.returncode == 0, (project.home / FILES[kind]).read_text() + run.stdout + run.stderr
    show_broken()
    assert project.run(*command).returncode != 0
    return (project.home / FILES[kind]).read_text()


@pytest.mark.parametrize("kind", FILES)
def test_a_test_of_a_page(project, kind):
    project.show(SIGN_IN, desk=DESK % ORDERS)
    source = holds_and_can_fail(project, kind, GOAL, lambda: project.show(SIGN_IN, desk=DESK % ""))
    assert "Ordered Large, it" in source and "Small" not in source and SECRET not in source
    # A helper may pause between its tries.
    assert "sleep" not in re.split(r"def test_|tokio::test|\ntest\(", source)[1]
    assert ('getByRole("button", { name: "Log in"' if kind == "playwright" else "[data-testid='order']") in source
    # It waits for what the search showed, and asserts on the one element that changed.
    assert '"#found"' in source and '"#said"' in source and '"body"' not in source
    assert len(list(project.home.glob(".locum/baselines/*/*.json"))) >= 8


@pytest.mark.parametrize("kind", FILES)
def test_a_test_of_a_canvas(project, kind):
    project.show(CANVAS % FORM)
    goal = "type Di into Name and di@example.org into Email, tick Breakfast, then click Send"
    source = holds_and_can_fail(project, kind, goal, lambda: project.show(CANVAS % FORM.replace(") send();", ");")))
    assert "Booked for Di with breakfast" in source


@pytest.mark.parametrize("kind", FILES)
def test_a_text_that_is_to_go_is_not_gone_while_the_page_loads(project, kind):
    project.show("<h1>Inbox</h1><p id=note>Your trial ends soon</p><button onclick=note.remove()>Dismiss</button>")
    late = "<script>setTimeout(() => note.hidden = false, 3000)</script>"
    broken = f"<h1>Inbox</h1><p id=note hidden>Your trial ends soon</p><button>Dismiss</button>{late}"
    source = holds_and_can_fail(project, kind, "click Dismiss", lambda: project.show(broken))
    lacks = {"pytest": "not shows(", "playwright": "toHaveCount(0", "thirtyfour": "not_exists"}[kind]
    assert any(lacks in line and "Your trial ends soon" in line for line in source.splitlines()), source


def test_a_text_that_shows_while_the_page_loads_is_not_all_that_is_asserted(project):
    project.show("""<button onclick="jobs.hidden = false; count.append('Nothing is queued')">Jobs</button>
    <section id=jobs><h2>Running jobs</h2><p id=count></p></section><p id=dots></p>
    <script>const loading = setInterval(() => {
        dots.append(".");
        if (dots.textContent.length > 25) { clearInterval(loading); jobs.hidden = true; }
    }, 100)</script>""")
    done = project.operate("click Jobs", "--until", "Running jobs")
    assert done.returncode == 0, done.stderr
    asserted = [line for line in done.stdout.splitlines() if line.startswith("    assert")]
    assert '"Running jobs"' in asserted[0] and '"#count", "Nothing is queued"' in asserted[1], done.stdout


FRAMED = """<label>Due <input type=date id=due></label><p id=said></p>
<button onclick="said.textContent = `${prompt('Who is it for?')} owes it by ${due.value}`; %s">Remind</button>"""


@pytest.mark.parametrize("kind", FILES)
def test_a_test_of_a_frame_with_a_date_and_a_dialog(project, kind):
    outer = "<iframe id=desk src=/desk width=900 height=400></iframe>"
    project.show(outer, desk=FRAMED % "")
    goal = 'set Due to 14 March 2027, click Remind, type "Bo Lee" and confirm'
    source = holds_and_can_fail(project, kind, goal, lambda: project.show(outer, desk=FRAMED % "said.remove()"), "owes")
    assert "2027-03-14" in source and "Bo Lee" in source


FIXTURES = {
    "pytest": (
        "ours",
        "conftest.py",
        "import pytest, rig\n@pytest.fixture\ndef ours():\n    with rig.browser(%r) as it:\n        yield it",
    ),
    "playwright": (
        "./ours",
        "ours.ts",
        """import { test as base } from "@playwright/test";
        export const test = base.extend({ launchOptions: { executablePath: %r } });""",
    ),
    "thirtyfour": (
        "ours::driver",
        "ours.rs",
        """use thirtyfour::prelude::*;
        pub async fn driver() -> WebDriverResult<WebDriver> {
            let mut capabilities = DesiredCapabilities::chrome();
            %s
            WebDriver::new("%s", capabilities).await
        }""",
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_test_takes_the_projects_fixture_and_its_address_from_one_setting(project, kind):
    page = "<label><input type=checkbox> Gift</label>"
    project.show(page)
    name, path, source = FIXTURES[kind]
    flags = ["--headless", *["--no-sandbox"] * (os.geteuid() == 0)]
    arguments = "".join(f'capabilities.add_arg("{flag}")?;' for flag in flags)
    values = {
        "pytest": project.upstream,
        "playwright": shutil.which("chromium"),
        "thirtyfour": (arguments, project.upstream),
    }
    (project.home / path).write_text(source % values[kind])
    done = project.operate("tick Gift", "--fixture", name, "--output", FILES[kind])
    assert done.returncode == 0 and "headless" not in (project.home / FILES[kind]).read_text(), done.stderr
    staging = rig.Site()
    staging.pages, project.site.pages = {"/": page}, {}
    run = project.run(*runner(project, kind), BASE_URL=staging.url + "/", PYTHONPATH=str(ROOT / "tests/acceptance"))
    assert run.returncode == 0 and "GET /" in staging.requests, run.stdout + run.stderr
