"""The whole loop on a Selenium suite, and the reports as other people's parsers read them.

`scripts/test reports` runs it, with what it needs.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import uuid
from pathlib import Path

import jsonschema
import junitparser
from markdown_it import MarkdownIt

import rig

ROOT = Path(__file__).resolve().parents[2]
BOOKSHOP = ROOT / "fixtures/bookshop"
AWKWARD = "a\"'`\\u000a ${x} {0} ]]></failure><b>*b*</b> [a](b) @all\n# \x1b[2J\x00\u2028é😀"


class Project(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {**os.environ, "LOCUM_DIR": str(self.home / ".locum")}

    def run_in_project(self, *command, code=0, **extra):
        environment = {**self.environment, **extra}
        done = subprocess.run(command, cwd=self.home, env=environment, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout

    def report(self, form):
        return self.run_in_project(*rig.LOCUM, "report", "--format", form)

    def check_formats(self, count):
        """Every format is valid, and holds `count` signals. Gives the SARIF results."""
        report = json.loads(self.report("json"))
        schema = json.loads((ROOT / "docs/report.schema.json").read_text())
        schema["$defs"]["signal"]["additionalProperties"] = False
        jsonschema.validate(report, schema)
        self.assertEqual(len(report["signals"]), count)

        sarif = json.loads(self.report("sarif"))
        jsonschema.validate(sarif, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text("utf-8-sig")))
        self.assertEqual(len(sarif["runs"][0]["results"]), count)

        (suite,) = junitparser.JUnitXml.fromstring(self.report("junit").encode())
        self.assertEqual((suite.failures, sum(not case.is_passed for case in suite)), (count, count))
        return sarif["runs"][0]["results"]


class WholeLoop(Project):
    def suite(self, release, mode, code=0):
        self.site.pages = {"/": (BOOKSHOP / release / "index.html").read_text()}
        flags = [*rig.FLAGS, *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        with rig.proxy(self.driver, self.home, mode) as url:
            settings = {"LOCUM_URL": url, "BOOKSHOP_URL": self.site.url, "CHROMIUM_FLAGS": "\n".join(flags)}
            self.run_in_project(sys.executable, "-B", "-m", "unittest", "suite", code=code, **settings)

    def test_a_healed_suite_is_fixed_and_then_passes_in_strict_mode(self):
        self.site, self.driver = rig.Site(), self.enterContext(rig.chromedriver())
        source = Path(shutil.copy(BOOKSHOP / "suite.py", self.home))
        self.suite("old", "record")
        self.suite("new", "strict", code=1)
        self.suite("new", "heal")
        places = [result["locations"][0]["physicalLocation"] for result in self.check_formats(5)]
        lines = source.read_text().splitlines()
        for place in places:
            self.assertEqual(place["artifactLocation"]["uri"], "suite.py")
            self.assertIn("By.", lines[place["region"]["startLine"] - 1])

        self.run_in_project(*rig.LOCUM, "fix", "--write")
        self.assertIn('CHECKOUT = (By.ID, "checkout-btn")', source.read_text())
        self.suite("new", "strict")
        self.check_formats(0)
        self.assertEqual(self.run_in_project(*rig.LOCUM, "prune"), "")


class PageText(Project):
    def setUp(self):
        super().setUp()
        heal = {"outcome": "healed", "strategy": "lcs", "suggestion": {"using": "xpath", "value": AWKWARD}}
        common = {"confidence": 0.5, "rule": "margin", "reason": AWKWARD, "changes": [AWKWARD]}
        journal = self.home / ".locum/runs/only" / f"1-{uuid.uuid4().hex}.jsonl"
        journal.parent.mkdir(parents=True)
        with journal.open("w") as lines:
            for value, finding in [("#old", heal), (AWKWARD, {"outcome": "gone"})]:
                locator = {"using": "css selector", "value": value}
                key = {"page": AWKWARD, "frame": "/pay", "scope": [locator], "locator": locator}
                event = {"decided": {**common, **finding}}
                print(json.dumps({"version": 1, "at": 1, "key": key, "test": AWKWARD, "event": event}), file=lines)

    def fixed(self, name, source):
        (self.home / name).write_text(source)
        self.run_in_project(*rig.LOCUM, "fix", "--write")
        return (self.home / name).read_text("utf-8")

    def test_stays_text_in_json_sarif_and_junit(self):
        (self.home / ".git").mkdir()
        (self.home / "my tests.py").write_text("(By.CSS_SELECTOR, '#old')")
        places = [result["locations"][0]["physicalLocation"] for result in self.check_formats(2)]
        gone, healed = (place["artifactLocation"]["uri"] for place in places)
        self.assertEqual(healed, "my%20tests.py")
        self.assertTrue(gone.startswith(".locum/baselines/"), gone)

    def test_stays_text_in_markdown(self):
        blocks = MarkdownIt("commonmark").parse(self.report("markdown"))
        inline = [token for block in blocks for token in block.children or []]
        self.assertEqual({token.type for token in inline}, {"text", "code_inline", "strong_open", "strong_close"})
        self.assertEqual(sum(token.type == "strong_open" for token in inline), 2)
        self.assertEqual(sum(block.type == "heading_open" for block in blocks), 1)
        self.assertFalse([token for token in inline if token.type == "text" and "@" in token.content])

    def test_stays_text_in_python(self):
        pair = ast.parse(self.fixed("a.py", "By.CSS_SELECTOR, '#old'"), mode="eval").body
        self.assertEqual(pair.elts[1].value, AWKWARD)

    def test_stays_text_in_javascript(self):
        self.fixed("a.js", "const By = { xpath: console.log }; By.css(`#old`);")
        self.assertEqual(self.run_in_project("node", "a.js"), AWKWARD + "\n")

    def test_stays_text_in_rust(self):
        self.fixed(
            "a.rs", 'enum By { XPath(&\'static str) } fn main() { let By::XPath(x) = By::Css("#old"); print!("{x}") }'
        )
        self.run_in_project("rustc", "a.rs")
        self.assertEqual(self.run_in_project("./a"), AWKWARD)


if __name__ == "__main__":
    unittest.main()
