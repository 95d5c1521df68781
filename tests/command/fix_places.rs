//! `locum fix`: which of the places that hold a locator it changes.

use serde_json::{Value, json};

use crate::fix_forms::{fix, side};
use crate::harness::Project;
use crate::runs::{css, gone, healed, lines, matched, project_with};

/// A find's page, its locator, and its frames from the innermost.
type Stack<'a> = (&'a str, &'a str, &'a [(&'a str, usize)]);

fn project_that_ran(events: &[Value], stacks: &[Stack<'_>]) -> Project {
    let stack = |(page, locator, frames): &Stack<'_>| {
        let frames: Vec<_> = frames.iter().map(|(file, line)| json!({"file": file, "line": line})).collect();
        json!({"key": {"page": page, "locator": css(locator)}, "frames": frames})
    };
    let project = project_with(events);
    project.write(
        ".locum/runs/only/stacks/1.ndjson",
        lines(&stacks.iter().map(stack).collect::<Vec<_>>()) + "{\"cut",
    );
    project
}

#[track_caller]
fn fixed(project: &Project, files: &[(&str, &str)]) -> String {
    fix(project, files).unwrap_or_else(|failure| panic!("{failure}"))
}

/// Runs the one command in a message that approves a place.
#[track_caller]
fn approve(project: &Project, said: &str) {
    let command = said.split('`').find(|part| part.contains("--at")).unwrap_or_else(|| panic!("{said}"));
    project.locum(&command.split(' ').skip(1).collect::<Vec<_>>()).success();
}

#[test]
fn only_the_line_that_ran_changes_until_a_person_approves_another() {
    let project = project_that_ran(&[healed("/", "#a", "#b")], &[("/", "#a", &[("test_a.py", 4)])]);
    let code = "def test_other(d):\n  d.find_element(By.CSS_SELECTOR, '#a')\ndef test_ran(d):\n  d.find_element(By.CSS_SELECTOR, '#«a¦b»')\n";
    let said = fixed(&project, &[("test_a.py", code)]);
    assert!(said.contains("#a at test_a.py:2: this place did not run"), "{said}");
    assert!(project.locum(&["fix", "--write"]).failure(0).contains("Fixed already"));
    assert_eq!(project.read("test_a.py"), side(code, 1));
    approve(&project, &said);
    assert_eq!(project.read("test_a.py"), side(code, 1).replace("#a", "#b"));
}

#[test]
fn a_stack_leads_through_helpers_fixtures_and_page_objects() {
    let stack = [("tests/pages.py", 3), ("tests/test_a.py", 5)];
    let project = project_that_ran(&[healed("/", "#a", "#b")], &[("/", "#a", &stack)]);
    let pages = "class Base:\n  def click(self, css):\n    self.d.find_element(By.CSS_SELECTOR, css).click()\n\
                 class Cart(Base):\n  SAVE = '#«a¦b»'\nclass Billing(Base):\n  SAVE = '#a'\n";
    let tests = "from pages import *\n@pytest.fixture\ndef cart(): return Cart()\ndef test_cart(cart):\n  cart.click(cart.SAVE)\n\
                 def test_billing():\n  Billing().click(Billing.SAVE)\n";
    fixed(&project, &[("tests/pages.py", pages), ("tests/test_a.py", tests)]);
}

#[test]
fn each_line_gets_what_its_own_page_needs() {
    let events = [healed("/", "#a", "#b"), healed("/cart", "#a", "#c"), matched("/help", "#a")];
    let stacks: [Stack<'_>; 3] = [
        ("/", "#a", &[("a.test.js", 1)]),
        ("/cart", "#a", &[("a.test.js", 2)]),
        ("/help", "#a", &[("a.test.js", 3)]),
    ];
    let code = "await press('#«a¦b»')\nawait press('#«a¦c»')\nawait press('#a')\n";
    fixed(&project_that_ran(&events, &stacks), &[("a.test.js", code)]);
    let shared = "await press(A)\nawait press(A)\nawait press(A)\nconst A = '#a'\n";
    let said = fixed(&project_that_ran(&events, &stacks), &[("a.test.js", shared)]);
    assert!(said.contains("it still works on /help"), "{said}");
}

#[test]
fn a_function_that_did_not_run_is_not_taken_for_a_line_that_cannot_be_read() {
    let project = project_that_ran(&[healed("/", "#a", "#b")], &[("/", "#a", &[("test_a.py", 4)])]);
    let code = "def helper(d):\n  d.find_element(By.CSS_SELECTOR, '#a')\ndef test_a(d):\n  d.find_element(*compute())\n";
    let said = fixed(&project, &[("test_a.py", code)]);
    assert!(said.contains("it was not found in the sources"), "{said}");
}

#[test]
fn one_change_of_a_template_serves_all_its_arguments() {
    let id = |name: &str| format!("[id=\"id_{name}_add_link\"]");
    let (students, alumni) = (id("students"), id("alumni"));
    let events = [healed("/", &students, "#id_students_add"), healed("/", &alumni, "#id_alumni_add")];
    let project = project_that_ran(
        &events,
        &[("/", &students, &[("tests.py", 7)]), ("/", &alumni, &[("tests.py", 7)])],
    );
    let code = "def other(self, name):\n  link = 'id_%s_add_link' % name\n  find(By.ID, link)\n\
                def test_a(self):\n  for name in ['students', 'alumni']:\n    link = 'id_%s_add«_link¦»' % name\n    find(By.ID, link)\n";
    project.write("tests.py", side(code, 0));
    let report = project.locum(&["report"]).success();
    assert!(report.contains("'id_%s_add' % name") && report.contains("Run `locum fix --write"), "{report}");
    fixed(&project, &[("tests.py", code)]);
}

#[test]
fn the_application_and_other_peoples_code_are_never_changed() {
    let (theirs, script) = ("find(By.CSS_SELECTOR, '#a')", "$('#a').hide(); click('#a')");
    let files = [
        ("tests/test_a.py", "find(By.CSS_SELECTOR, '#«a¦b»')"),
        ("vendor/lib/test_b.py", theirs),
        ("tests/other/.git/HEAD", ""),
        ("tests/other/test_c.py", theirs),
        ("app/main.js", script),
        ("tests/static/main.js", script),
        ("app/settings.json", r##"{"anchor": "#a"}"##),
    ];
    let project = project_with(&[healed("/", "#a", "#b")]);
    fixed(&project, &files);
    project.write("tests/test_a.py", "");
    assert_eq!(project.signal("#a")["sources"], json!([]));
}

#[test]
fn a_constant_that_the_application_shares_is_left_to_a_person() {
    let files = [
        ("app/ids.js", "export const A = '#a'"),
        ("app/main.js", "import { A } from './ids'"),
        ("a.test.js", "import { A } from './app/ids'\nBy.css(A)"),
    ];
    let said = fixed(&project_with(&[healed("/", "#a", "#b")]), &files);
    assert!(said.contains("#a at app/ids.js:1"), "{said}");
}

#[test]
fn a_report_promises_no_fix_that_would_write_nothing() {
    let project = project_with(&[healed("/", "#a", "#b")]);
    let said = fixed(&project, &[("test_a.py", "one('#a')\nother('#a')\n")]);
    let report = project.locum(&["report"]).success();
    let is_idle = |line: &str| line.contains("fix --write") && !line.contains("--at test_a.py:");
    assert!(report.contains("by hand") && !report.lines().any(is_idle), "{report}");
    approve(&project, &said);
    assert_eq!(project.read("test_a.py"), "one('#b')\nother('#a')\n");

    let id = project.signal("#a")["id"].as_str().unwrap().to_owned();
    for (place, cause) in [
        ("test_a.py:9", "does not hold the locator"),
        ("none.py:1", "no such file"),
        ("test_a.py", "FILE:LINE"),
    ] {
        assert!(project.locum(&["fix", "--write", &id, "--at", place]).failure(2).contains(cause));
    }
}

#[test]
fn a_template_waits_for_each_of_its_arguments() {
    let project = project_with(&[healed("/", "a.x-1", "a.y-1"), gone("/", "a.x-2")]);
    let said = fixed(&project, &[("test_a.py", "find(By.CSS_SELECTOR, f'a.x-{n}')")]);
    assert!(said.contains("also builds a.x-2, and it was not healed") && !said.contains("--at"), "{said}");
}
