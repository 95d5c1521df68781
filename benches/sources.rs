//! The time that `locum fix` takes to search a project of 5,000 source files, all of them tests.
//!
//! Run it with `cargo bench --bench sources`.

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use serde_json::json;

const FILES: usize = 5_000;
const TESTS_IN_A_FILE: usize = 12;
/// One file in so many has a broken locator.
const BROKEN_EVERY: usize = 49;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// For each language: its extension, a file's start, one test, and a file's end. Each locator goes through a helper.
const LANGUAGES: [[&str; 4]; 4] = [
    [
        "py",
        "from selenium.webdriver.common.by import By\n\ndef click(driver, css):\n    driver.find_element(By.CSS_SELECTOR, css).click()\n",
        "\ndef test_NAME(driver):\n    driver.get(BASE + '/NAME')\n    click(driver, '#NAME')\n    assert driver.find_element(By.ID, 'status').text == 'Saved'\n",
        "",
    ],
    [
        "ts",
        "import { By } from 'selenium-webdriver';\n\nconst click = (css: string) => driver.findElement(By.css(css)).click();\n",
        "\ntest('NAME', async () => {\n  await driver.get(`${BASE}/NAME`);\n  await click('#NAME');\n  assert.equal(await driver.getTitle(), 'Saved');\n});\n",
        "",
    ],
    [
        "java",
        "import org.openqa.selenium.By;\n\nclass ShopTest {\n  void click(String css) { driver.findElement(By.cssSelector(css)).click(); }\n",
        "\n  @Test\n  void NAME() {\n    driver.get(BASE + \"/NAME\");\n    click(\"#NAME\");\n    assertEquals(\"Saved\", driver.getTitle());\n  }\n",
        "}\n",
    ],
    [
        "rs",
        "use thirtyfour::By;\n\nasync fn click(driver: &WebDriver, css: &str) { driver.find(By::Css(css)).await?.click().await }\n",
        "\n#[tokio::test]\nasync fn NAME() {\n    driver.goto(\"/NAME\").await?;\n    click(&driver, \"#NAME\").await?;\n    assert_eq!(driver.title().await?, \"Saved\");\n}\n",
        "",
    ],
];

fn main() -> Outcome<()> {
    let project = tempfile::tempdir()?;
    let (mut journal, mut lines, mut broken) = (String::new(), 0, 0);
    for (file, [extension, start, test, end]) in (0..FILES).zip(LANGUAGES.iter().cycle()) {
        let tests: String =
            (0..TESTS_IN_A_FILE).map(|at| test.replace("NAME", &format!("save_{file}_{at}"))).collect();
        let (folder, code) =
            (project.path().join(format!("tests/{}", file / 50)), format!("{start}{tests}{end}"));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(format!("shop_{file}.{extension}")), &code)?;
        lines += code.lines().count();
        if file % BROKEN_EVERY == 0 {
            let css = |name: &str| json!({"using": "css selector", "value": format!("#{name}_{file}_0")});
            let finding = json!({
                "outcome": "healed", "strategy": "lcs", "confidence": 0.8, "rule": "confidence", "reason": "alike",
                "suggestion": css("store"), "changes": [],
            });
            let key = json!({"page": "/", "locator": css("save")});
            writeln!(
                journal,
                "{}",
                json!({"version": 1, "at": 1, "key": key, "event": {"decided": finding}})
            )?;
            broken += 1;
        }
    }
    let run = project.path().join(".locum/runs/bench");
    std::fs::create_dir_all(&run)?;
    std::fs::write(run.join("1-bench.jsonl"), journal)?;
    let mut best = f64::MAX;
    for _ in 0..3 {
        let (mut locum, started) = (Command::new(env!("CARGO_BIN_EXE_locum")), Instant::now());
        let output = locum.arg("fix").current_dir(project.path()).env("LOCUM_DIR", ".locum").output()?;
        best = best.min(started.elapsed().as_secs_f64());
        let said = String::from_utf8(output.stderr)?;
        if !said.contains(&format!("This would fix {broken} locators")) {
            return Err(said.into());
        }
    }
    println!("{FILES} files, {lines} lines, {broken} broken locators: {best:.1} s");
    Ok(())
}
