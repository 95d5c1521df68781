//! `locum fix`: what it changes, and what it leaves alone.

use serde_json::json;

use crate::harness::Finished;
use crate::runs::{decided, event, gone, healed, matched, project_with};

#[test]
fn only_the_bytes_of_the_locator_change() {
    let project = project_with(&[healed("/", "[id=\"buy\"]", "#go"), healed("/cart", "[id=\"buy\"]", "#go")]);
    let source =
        |id| format!("\u{feff}# By.ID, 'buy' é\r\nfind( By.ID ,\t'{id}' )  \r\nbuy = (By.ID, \"{id}\")");
    project.write("tests/shop.py", source("buy"));
    let before = project.files("");
    let diff = project.locum(&["fix"]).success();
    assert!(diff.starts_with("--- a/tests/shop.py\n+++ b/tests/shop.py\n"), "{diff}");
    assert_eq!(project.files(""), before);

    project.locum(&["fix", "--write"]).success();
    assert_eq!(project.read("tests/shop.py"), source("go"));

    project.write("fix.diff", diff);
    Finished::of(project.program("git").args(["apply", "--reverse", "fix.diff"])).success();
    assert_eq!(project.read("tests/shop.py"), source("buy"));
}

#[test]
fn a_locator_is_left_alone_unless_all_its_uses_agree() {
    let heal = healed("/", "#a", "#b");
    for (other, reason) in [
        (matched("/cart", "#a"), "it still works on /cart"),
        (matched("/", "#a"), "it still works on /"),
        (gone("/cart", "#a"), "it was not healed on /cart"),
        (healed("/cart", "#a", "#c"), "its uses need different locators"),
        (healed("/", "#a", "#c"), "suggested different locators"),
        (event("/", "#a", json!("suspect")), "is suspect"),
        (decided("/cart", "#a", "drifted", Some("#b")), "it drifted on /cart"),
        (decided("/cart", "#a", "healed", None), "no locator singles its element out"),
    ] {
        let project = project_with(&[heal.clone(), other]);
        project.write("shop.rs", "By::Css(\"#a\")");
        let said = project.locum(&["fix", "--write"]).failure(0);
        assert!(said.contains("skipped #a: ") && said.contains(reason), "{said}");
        assert_eq!(project.read("shop.rs"), "By::Css(\"#a\")");
    }
}

#[test]
fn a_drift_is_fixed_when_it_is_named_and_nothing_else_is() {
    let project = project_with(&[decided("/", "#a", "drifted", Some("#b")), healed("/", "#c", "#d")]);
    project.write("shop.js", "By.css('#a'); By.css('#c')");
    project.locum(&["fix", "--write", project.signal("#a")["id"].as_str().unwrap()]).success();
    assert_eq!(project.read("shop.js"), "By.css('#b'); By.css('#c')");
}

#[test]
fn an_unsure_place_is_named_and_the_sure_ones_are_fixed() {
    let project = project_with(&[healed("/", "#a", "#b"), healed("/", "#built", "#c")]);
    project.write("tests/a.rs", "By::Css(\"#a\");\nnote(\"#a\");");
    let said = project.locum(&["fix", "--write"]).failure(0);
    for expected in ["#a at tests/a.rs:2: this place may not be", "#built: it was not found"] {
        assert!(said.contains(expected), "{said}");
    }
    assert_eq!(project.read("tests/a.rs"), "By::Css(\"#b\");\nnote(\"#a\");");
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_a_read_only_file_stops_every_change() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    let project = project_with(&[healed("/", "#a", "#b")]);
    let set =
        |name: &str, mode| set_permissions(project.path().join(name), Permissions::from_mode(mode)).unwrap();
    for (name, mode) in [("a.js", 0o755), ("b.js", 0o444)] {
        project.write(name, "By.css('#a')");
        set(name, mode);
    }
    let before = project.files("");
    let refused = crate::harness::Finished::of(project.unprivileged().args(["fix", "--write"]));
    assert!(refused.failure(2).contains("cannot rewrite b.js: it is read-only"));
    assert_eq!(project.files(""), before);
    set("b.js", 0o644);
    project.locum(&["fix", "--write"]).success();
    assert_eq!(project.read("a.js"), "By.css('#b')");
    assert_eq!(project.path().join("a.js").metadata().unwrap().permissions().mode() & 0o777, 0o755);
}

#[test]
fn a_weak_suggestion_is_written_only_when_a_person_asks() {
    let path = "body > p:nth-of-type(2)";
    for by_id in [true, false] {
        let project = project_with(&[healed("/", "#a", path), healed("/", "#c", "p.d")]);
        project.write("shop.js", "By.css('#a'); By.css('#c')");
        let signal = project.signal("#a");
        assert_eq!(signal["grade"], "weak");
        let said = project.locum(&["fix", "--write"]).failure(0);
        assert!(said.contains("is weak, as it is a path of positions"), "{said}");
        assert!(said.contains("fair    p.d at shop.js:1"), "{said}");
        assert_eq!(project.read("shop.js"), "By.css('#a'); By.css('p.d')");
        project
            .locum(&["fix", "--write", if by_id { signal["id"].as_str().unwrap() } else { "--weak" }])
            .success();
        assert_eq!(project.read("shop.js"), format!("By.css('{path}'); By.css('p.d')"));
    }
}

const HELPER: &str = "def hook(value):\n    return (By.CSS_SELECTOR, f\"[data-qa='{value}']\")\n\n\
                      PAY = hook('pay')\nSHARE = hook('share')\nHELP = (By.CSS_SELECTOR, \"[data-qa='help']\")\n";

#[test]
fn a_function_that_builds_locators_is_fixed_only_if_that_serves_every_argument() {
    let pay = healed("/", "[data-qa='pay']", "[data-cy='pay']");
    for (share, refusal) in [
        (healed("/", "[data-qa='share']", "[data-cy='share']"), None),
        (matched("/", "[data-qa='share']"), Some("also builds [data-qa='share'], and it still works on /")),
        (gone("/", "[data-qa='share']"), Some("also builds [data-qa='share'], and it was not healed on /")),
        (
            healed("/", "[data-qa='share']", "a[title='share']"),
            Some("no one change serves all of its arguments"),
        ),
    ] {
        let project = project_with(&[pay.clone(), share, matched("/", "[data-qa='help']")]);
        project.write("tests/page.py", HELPER);
        let places = project.signal("[data-qa='pay']")["sources"].clone();
        assert_eq!((&places[0]["line"], &places[1]["line"]), (&json!(2), &json!(4)));
        let said = project.locum(&["fix", "--write"]).failure(0);
        assert!(said.contains(refusal.unwrap_or("Fixed 1 locator")), "{said}");
        let fixed = HELPER.replacen("data-qa", "data-cy", usize::from(refusal.is_none()));
        assert_eq!(project.read("tests/page.py"), fixed);
    }
}

#[test]
fn a_new_argument_is_written_in_the_call() {
    let project =
        project_with(&[healed("/", "[data-qa='pay']", "[data-qa='buy']"), matched("/", "[data-qa='share']")]);
    project.write("tests/page.py", format!("{HELPER}log('pay')\n"));
    project.locum(&["fix", "--write"]).success();
    assert_eq!(project.read("tests/page.py"), HELPER.replace("'pay'", "'buy'") + "log('pay')\n");
}

#[test]
fn reports_put_locators_with_one_cause_together() {
    let project =
        project_with(&[healed("/", "a.x", "u.x"), healed("/", "a.y", "#y"), healed("/", "a.z", "u.z")]);
    assert_eq!(project.signal("a.z")["causes"], json!(["tag `a` became `u`"]));
    let text = project.locum(&["report"]).success();
    assert!(text.find("a.z") < text.find("a.y"), "{text}");
    for (format, line) in [
        ("text", "2 locators: tag `a` became `u`."),
        ("markdown", "2 locators: tag `a` became `u`."),
        ("html", "These 2 broke for one reason:</b> tag <code>a</code> became <code>u</code>"),
    ] {
        let report = project.locum(&["report", "--format", format]).success();
        assert!(report.contains(line), "{report}");
    }
}

#[cfg(unix)]
#[test]
fn a_source_stays_the_same_file_and_no_other_is_made_beside_it() {
    use std::os::unix::fs::MetadataExt;

    let project = project_with(&[healed("/", "#a", "#longer"), healed("/", "#lengthy", "#d")]);
    project.write("tests/grows.js", "By.css('#a')");
    project.write("tests/shrinks.js", "By.css('#lengthy')");
    let path = |name: &str| project.path().join(name);
    std::fs::hard_link(path("tests/grows.js"), path("tests/linked.txt")).unwrap();
    // A file keeps its owner with its inode, and a folder's time moves with each file that is made in it.
    let identity = || {
        let inodes = ["tests/grows.js", "tests/shrinks.js"].map(|name| path(name).metadata().unwrap().ino());
        (inodes, path("tests").metadata().unwrap().modified().unwrap())
    };
    let before = identity();
    project.locum(&["fix", "--write"]).success();
    assert_eq!(identity(), before);
    assert_eq!(project.read("tests/linked.txt"), "By.css('#longer')");
    assert_eq!(project.read("tests/shrinks.js"), "By.css('#d')");
}
