"""On an application that is broken or slow, a repair has nothing to write."""

import json
from pathlib import Path

import tables
from trial import by

SCENARIOS = Path(tables.__file__).parent / "scenarios"
IN_PARALLEL = ["--numprocesses", "2"]


def source(row, page):
    find = f"browser.find_element{by(row['locator'])!r}"
    steps = {
        "refused": [f"assert {find}.is_displayed() is not None"],
        "empty": [f"assert browser.find_elements{by(row['locator'])!r}"],
        "late": ["browser.find_element(By.ID, 'go').click()", f"WebDriverWait(browser, 8).until(lambda _: {find})"],
    }[row["expect"]]
    address = f"browser.get(os.environ['BASE_URL'] + {page + row.get('path', '/')!r})"
    return f"def test_{row['name']}(browser):\n" + "".join(f"    {step}\n" for step in [address, *steps])


def test_no_row_that_must_fail_is_mended_unasked(project):
    rows = json.loads((SCENARIOS / "must_fail.json").read_bytes())
    pages = {f"/row-{tables.letters(number)}-page": row for number, row in enumerate(rows)}
    project.site.pages = {f"{page}/": tables.pages_of(row)[0] for page, row in pages.items()}
    project.record("".join(source(row, page) for page, row in pages.items()), IN_PARALLEL)
    project.site.pages = {f"{page}/": tables.pages_of(row)[1] for page, row in pages.items()}

    done = project.repair("--write", "--rounds", "1", arguments=IN_PARALLEL)
    signals = project.report()["signals"]
    assert len(signals) > len(rows) / 2, done.stdout
    # Rows share locators, which alone could keep a source from being changed.
    assert [one["tests"] for one in signals if one["decided_by"]] == []
    assert project.is_unchanged()
