"""`locum repair`, and a person's yes, on small pytest suites in a real browser."""

import signal
import subprocess

import rig
from scripted_model import ScriptedModel

SAY = "<script>function say(text) { document.querySelector('output').textContent = text }</script><output></output>"


def profile(*buttons):
    return f"<h1>Profile</h1><p>Tell us about you.</p><div class=bar>{''.join(buttons)}</div><p>Thank you.</p>{SAY}"


def button(key, label, says):
    return f"<button id={key} class=go onclick=\"say('{says}')\">{label}</button>"


BEFORE = profile(button("keep", "Keep my details", "Stored"))
REWORDED = profile(button("store", "Remember my details", "Stored"))
SAVES = """
    def test_saves(page):
        page.find_element(By.ID, "keep").click()
        assert page.find_element(By.TAG_NAME, "output").text == "Stored"
"""


def test_a_guess_that_does_the_same_is_written_and_the_suite_then_needs_no_locum(project):
    project.upgrade(BEFORE, REWORDED, SAVES)
    done = project.repair("--write")
    assert done.returncode == 0, done.stdout
    assert done.stdout.index("guessed elements") < done.stdout.index("round 1")
    assert "Mended (1)" in done.stdout
    assert "pass with no healing" in done.stdout
    assert project.suite.read_text() == project.written.replace('"keep"', '"store"')
    assert [one["decided_by"] for one in project.report()["signals"]] == ["test"]
    assert project.passes_without_locum()


def test_a_guess_that_fails_gives_way_to_the_next_and_only_its_test_runs_again(project):
    twins = button("first", "Keep my details", "Printed"), button("second", "Keep my details", "Stored")
    other = """
    def test_has_a_title(page):
        assert page.find_element(By.TAG_NAME, "h1").text == "Profile"
    """
    project.upgrade(BEFORE, profile(*twins), SAVES + other)
    done = project.repair()
    assert "round 2: 1 passed in" in done.stdout, done.stdout
    assert '+    page.find_element(By.ID, "second").click()' in done.stdout
    assert project.is_unchanged()


def test_a_named_model_orders_the_proposals_of_a_repair_and_is_never_asked_while_healing(project):
    twins = button("first", "Keep my details", "Printed"), button("second", "Keep my details", "Stored")
    model = ScriptedModel("#second")
    (project.home / "locum.toml").write_text(model.settings)
    project.upgrade(BEFORE, profile(*twins), SAVES)
    assert project.locum(*project.suite_under("run")).returncode == 1 and not model.requests
    done = project.repair()
    assert "round 1: 1 passed" in done.stdout and "after small-0.3 (100 tokens" in done.stdout, done.stdout
    assert [one["decided_by"] for one in project.report()["signals"]] == ["test, ordered by small-0.3"]
    assert len(model.requests) == 1


def test_a_guess_that_is_the_assertion_waits_for_a_person_whose_yes_is_then_written(project):
    looks = """
    def test_offers_to_save(page):
        assert page.find_element(By.ID, "keep").is_displayed()
    """
    project.upgrade(BEFORE, REWORDED, looks)
    done = project.repair("--write")
    assert (done.returncode, project.is_unchanged()) == (1, True), done.stdout
    assert "Needs review (1)" in done.stdout
    assert "Not found (0)" in done.stdout

    assert "[1]" in project.locum("review", typed="s\n").stdout
    (one,) = project.report()["signals"]
    assert project.locum("accept", one["id"], "--candidate", "4").returncode == 2
    assert project.locum("accept", one["id"]).returncode == 0
    assert project.report()["signals"][0]["decided_by"] == "person"
    assert project.locum("fix", "--write").returncode == 0
    assert project.passes_without_locum()


def test_a_removed_element_is_not_found(project):
    project.upgrade(BEFORE, profile(), SAVES)
    done = project.repair("--write")
    assert "Not found (1)" in done.stdout, done.stdout
    assert (done.returncode, project.is_unchanged()) == (1, True)


def test_ctrl_c_leaves_the_source_whole_and_ends_the_guessing(project):
    waits = """
    def test_waits():
        import time
        time.sleep(0 if os.environ["LOCUM_MODE"] == "record" else 120)
    """
    project.upgrade(BEFORE, REWORDED, SAVES + waits)
    command = [*rig.LOCUM, *project.suite_under("repair", "--write")]
    with subprocess.Popen(command, stderr=subprocess.STDOUT, start_new_session=True, **project.options()) as repair:
        assert any("passed test_shop.py::test_saves" in line for line in repair.stdout)
        repair.send_signal(signal.SIGINT)
        assert "changed no source" in repair.stdout.read()
    assert (repair.returncode, project.is_unchanged()) == (130, True)
    assert not list(project.home.glob(".locum/runs/*/repair.json"))


def test_pytest_shows_the_reason_names_the_test_and_the_report_counts_what_was_not_reached(project):
    waits = """
    def test_first(page):
        page.find_element(By.TAG_NAME, "h1")

    def test_saves(page):
        WebDriverWait(page, 1).until(lambda _: page.find_element(By.ID, "keep")).click()
        assert page.find_element(By.TAG_NAME, "output").text == "Stored"
    """
    project.upgrade(BEFORE, REWORDED, waits)
    done = project.locum(*project.suite_under("run"))
    failure = done.stdout.partition("FAILURES")[2].partition("short test summary")[0]
    assert "was not healed" in failure and "#store" in failure, done.stdout
    report = project.report()
    (one,) = report["signals"]
    assert (one["tests"], one["call_sites"]) == (["test_shop.py::test_saves"], ["test_shop.py:9"])
    assert [locator["value"] for locator in report["not_reached"]] == ["output"]
