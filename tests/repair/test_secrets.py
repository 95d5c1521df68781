"""A password that is a test's parameter is a part of its name before it is typed."""

import pytest
from conftest import Project
from test_repair import button, profile

FIELD = "<label>Password <input type=password></label>"
SIGNS_IN = """
    import pytest

    @pytest.mark.parametrize("password", os.environ["PASSWORDS"].split())
    def test_signs_in(page, password):
        page.find_element(By.TAG_NAME, "input").send_keys(password)
        page.find_element(By.ID, "keep").click()
        assert page.find_element(By.TAG_NAME, "output").text == "Stored"

    @pytest.mark.parametrize("account", [{"password": os.environ["UNTYPED"]}], ids=str)
    def test_fails_first(page, account):
        page.find_element(By.TAG_NAME, "h1")
        assert os.environ["LOCUM_MODE"] == "record", account
"""


def test_a_parameter_is_in_no_log_journal_or_report(project: Project, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PASSWORDS", "plum-orchard-71 plüm-garden-72")
    monkeypatch.setenv("UNTYPED", "plum-meadow-73")
    twins = button("first", "Keep my details", "Printed"), button("second", "Keep my details", "Stored")
    project.upgrade(profile(FIELD, button("keep", "Keep my details", "Stored")), profile(FIELD, *twins), SIGNS_IN)
    done = project.repair(arguments=["--tb=long", "-v"])
    assert "round 2: 2 passed in" in done.stdout, done.stdout
    assert project.report()["signals"][0]["tests"] == [f"test_shop.py::test_signs_in[case {n}]" for n in (1, 2)]
    (log,) = project.home.glob(".locum/runs/*/round-1.log")
    assert "FAILED test_shop.py::test_signs_in[case 2]" in log.read_text()
    stored = [path.read_bytes().decode(errors="replace") for path in project.home.rglob("*") if path.is_file()]
    for text in [*stored, done.stdout, project.locum("report", "--format", "html").stdout]:
        assert not any(secret in text for secret in ("orchard-71", "garden-72", "meadow-73")), text
