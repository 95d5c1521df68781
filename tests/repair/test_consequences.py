"""A repair judges a guess by what its step did, and lets it write nothing new."""

import json

import pytest

POST = "<script>post = (path, body) => fetch(path, {method: 'POST', body})</script>"
RUNS = """
    def test_runs(page):
        page.find_element(By.ID, "run").click()
        WebDriverWait(page, 1).until(lambda _: page.find_element(By.ID, "out").text == "Done")
"""


def reports(key, label, action):
    button = f"<button id={key} class=main onclick=\"{action}; out.textContent = 'Done'\">{label}</button>"
    return f"<h1>Reports</h1><p>Monthly figures</p>{button}<p id=out>Idle</p>{POST}"


BEFORE = reports("run", "Run report", "post('/report')")


@pytest.mark.parametrize(
    ("action", "held_back"),
    [("post('/wipe')", "POST /wipe"), ("location.href = '/close-account'", "GET /close-account")],
)
def test_a_request_that_the_recording_did_not_send_never_leaves_the_browser(project, action, held_back):
    project.upgrade(BEFORE, reports("go", "Start afresh", action), RUNS)
    assert "POST /report" in project.site.requests
    done = project.repair("--write")
    assert f"tried to send {held_back}" in done.stdout, done.stdout
    assert held_back not in project.site.requests
    assert (done.returncode, project.is_unchanged()) == (1, True)


def test_a_reworded_control_is_not_tried_where_its_writes_cannot_be_told_apart(project):
    before, after = (reports(*it, "post('/graphql', '{}')") for it in [("run", "Run report"), ("go", "Start afresh")])
    project.upgrade(before, after, RUNS)
    project.site.requests.clear()
    done = project.repair("--write")
    assert "could not block what a wrong click would send" in done.stdout, done.stdout
    assert "POST /graphql" not in project.site.requests and project.is_unchanged()


def test_a_step_that_its_test_can_do_without_is_left_alone(project):
    optional = """
    def test_has_figures(page):
        for button in page.find_elements(By.ID, "run"):
            button.click()
        assert page.find_element(By.TAG_NAME, "h1").text == "Reports"
    """
    project.upgrade(BEFORE, reports("go", "Make the report", "post('/report')"), optional)
    done = project.repair("--write")
    assert "its tests pass without it" in done.stdout and project.is_unchanged(), done.stdout


def test_a_confirmed_step_is_kept_when_its_test_fails_later_at_another_locator(project):
    after = reports("go", "Make the report", "post('/report')")
    project.upgrade(
        f"{BEFORE}<a id=export href=#>Export</a>", after, f'{RUNS}        page.find_element(By.ID, "export")\n'
    )
    done = project.repair("--write")
    assert "sent POST /report as it did" in done.stdout and "Not found (1)" in done.stdout, done.stdout
    assert project.suite.read_text() == project.written.replace('"run"', '"go"')


def test_a_heal_that_does_something_else_fails_its_test(project):
    project.upgrade(BEFORE, reports("run-button", "Run report", "return post('/wipe')"), RUNS)
    done = project.locum(*project.suite_under("run"))
    assert "was healed to another element: it sent POST /wipe" in done.stdout, done.stdout
    assert project.report()["signals"][0]["suspect"]
    project.locum("fix", "--write")
    assert project.is_unchanged()


def test_the_element_that_gives_the_recorded_answer_is_tried(project):
    reads = """
    def test_total(page):
        assert page.find_element(By.ID, "sum").text == "42.00 EUR"
    """
    after = "<h2>Checkout</h2><p>Delivery is free</p><footer><b id=due>42.00 EUR</b></footer>"
    project.upgrade("<h1>Basket</h1><div id=sum>42.00 EUR</div><p>Three items</p>", after, reads)
    done = project.repair("--write")
    assert "gave the recorded answer" in done.stdout and project.passes_without_locum(), done.stdout


def test_a_value_follows_its_caption_when_tiles_change_places(project):
    before = "<h1>Stock</h1><div><div>SOLD</div><b id=sold>17</b></div><div><div>LEFT</div><b>5</b></div>"
    after = "<h1>Stock</h1><section><p>Left</p><span>5</span></section><section><p>Sold</p><span>17</span></section>"
    reads = """
    def test_reads(page):
        assert page.find_element(By.ID, "sold").text == "17"
    """
    project.upgrade(before, after, reads)
    done = project.repair("--write")
    assert done.returncode == 0 and project.passes_without_locum(), done.stdout


def test_an_element_that_gave_the_same_answer_while_recording_is_not_tried(project):
    reads = """
    def test_title(page):
        assert page.find_element(By.ID, "tab").text == "Monthly sales"
    """
    body = "<h1>Reports</h1><p>Pick one</p><h2 id=open>Monthly sales</h2><p>Three items</p>"
    project.upgrade(f"<nav><b id=tab>Monthly sales</b></nav>{body}", body, reads)
    assert project.repair("--write").returncode == 1 and project.is_unchanged()


def test_a_step_that_only_moves_an_option_is_known_by_that(project):
    def chooser(key, label):
        button = f"<button id={key} onclick='chosen.append(offered[0])'>{label}</button>"
        offered = "<select id=offered multiple><option>Ann<option>Bob</select>"
        return f"<h1>Class</h1>{offered}{button}<select id=chosen multiple></select>"

    moves = """
    def test_moves(page):
        page.find_element(By.ID, "pick").click()
        assert page.find_element(By.ID, "chosen").text == "Ann"
    """
    project.upgrade(chooser("pick", "Choose"), chooser("take", "Add to the class"), moves)
    done = project.repair("--write")
    assert "changed the same rows" in done.stdout and project.passes_without_locum(), done.stdout


def test_an_element_that_is_folded_away_names_the_missing_step(project):
    folded = BEFORE.replace("<button id=run", "<details><summary>More</summary><button id=go")
    project.upgrade(BEFORE, folded.replace("</button>", "</button></details>"), RUNS)
    done = project.repair()
    assert 'the test lacks a step that clicks "More" first' in done.stdout, done.stdout


def test_an_agent_gets_all_that_it_needs_and_can_name_the_element(project):
    after = f"<h2>Figures</h2><p id=out>Idle</p><i id=play onclick=\"out.textContent = 'Done'\">Play</i>{POST}"
    project.upgrade(BEFORE, after, RUNS)
    output = project.repair("--format", "json").stdout
    lists, _ = json.JSONDecoder().raw_decode(output[output.index("\n{") + 1 :])
    (item,) = lists["needs_review"] + lists["not_found"]
    assert [source["code"] for source in item["sources"]] == ['page.find_element(By.ID, "run").click()']
    assert "Run report" in item["before"] and item["did_before"] == ["sent POST /report and showed a text"]
    assert any("Play" in line for line in item["outline"]) and "--use LOCATOR" in item["next"][-1]
    assert (
        json.loads(project.locum("explain", item["id"], "--format", "json").stdout)["item"]["before"] == item["before"]
    )

    assert project.locum("accept", item["id"], "--use", "#nowhere").returncode == 0
    assert project.repair("--write").returncode == 1 and project.is_unchanged()
    assert project.locum("accept", item["id"], "--use", "#play").returncode == 0
    done = project.repair("--write")
    assert done.returncode == 0 and project.passes_without_locum(), done.stdout
