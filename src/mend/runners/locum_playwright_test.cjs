// What locum needs of Playwright Test: each test's name and result, and a choice of tests. It is a reporter too.

const { appendFileSync, mkdirSync, readFileSync } = require("node:fs");
const { isAbsolute, join } = require("node:path");

const JOINT = " › ";
/** What locum leaves of a name that holds parameters. */
const CUT = "[redacted]";
const TEARDOWNS = ["afterEach", "afterAll", "teardown"];

/** @param {string[]} titles A test's file, its groups, and its own title. */
const nameOf = ([file, ...titles]) => [file.replaceAll("\\", "/"), ...titles].filter(Boolean).join(JOINT);

class Reporter {
  printsToStdio() {
    return false;
  }

  onTestEnd(test, { status }) {
    const { LOCUM_RESULTS } = process.env;
    const isExpected = status === test.expectedStatus;
    if (!isExpected && status !== "skipped" && test.results.length <= test.retries) return;
    const name = nameOf(test.titlePath().slice(2));
    const outcome = status === "skipped" ? "skipped" : isExpected ? "passed" : "failed";
    // A test of several projects has failed if it has in one.
    this.failed ??= new Set();
    if (this.failed.has(name)) return;
    if (outcome === "failed") this.failed.add(name);
    this.file ??= join(LOCUM_RESULTS, `${Date.now()}000000-${process.pid}.jsonl`);
    try {
      mkdirSync(LOCUM_RESULTS, { recursive: true });
      appendFileSync(this.file, `${JSON.stringify({ test: name, outcome })}\n`);
    } catch (error) {
      console.error(`locum: warning: cannot keep the result of ${name}: ${error}`);
    }
  }

  /** The test and the lines that made a call. `running` is Playwright's `TestInfo`. */
  static senderOf(running, frames) {
    const own = frames.filter(({ file }) => isAbsolute(file) && !file.includes("node_modules"));
    return {
      test: running ? nameOf(running.titlePath) : undefined,
      stack: own.map(({ file, line }) => `${file}:${line}`),
      is_teardown: TEARDOWNS.includes(running?._timeoutManager?.currentSlotType?.()),
    };
  }

  /** Makes this process, which is `playwright test`, report to locum, and run only the tests that locum has chosen. */
  static join() {
    process.env.PW_TEST_REPORTER ||= __filename;
    if (!process.env.LOCUM_TESTS) return;
    const plain = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("/", "[\\\\/]");
    // `--grep` sees a test's project, file and titles with spaces between them, and its tags among those.
    const tags = "( @\\S+)*";
    const pattern = (name) => {
      const isCut = name.endsWith(CUT);
      const parts = (isCut ? name.slice(0, -CUT.length) : name).split(JOINT);
      return parts.map(plain).join(`${tags} +`) + (isCut ? "" : `${tags}$`);
    };
    const names = JSON.parse(readFileSync(process.env.LOCUM_TESTS, "utf8"));
    const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
    process.argv.splice(end, 0, "--grep", `(^| )(${names.map(pattern).join("|")})`, "--pass-with-no-tests");
  }
}

module.exports = Reporter;
