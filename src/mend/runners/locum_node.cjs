// The hook that `locum run` and `locum repair` hand to Node. It taps Playwright, and tells locum which lines each
// find of selenium-webdriver came from.

const { AsyncLocalStorage } = require("node:async_hooks");
const Module = require("node:module");
const { dirname, isAbsolute, join } = require("node:path");
const { fileURLToPath } = require("node:url");

const MOST_FRAMES = 32;
const THIS_MACHINE = ["localhost", "127.0.0.1", "::1", "[::1]"];

/** The suite's lines that led to the command that is being sent. */
const lines = new AsyncLocalStorage();

/** @returns {string[]} Each as `file:line`, the innermost first. */
function runningLines() {
  const limit = Error.stackTraceLimit;
  try {
    Error.stackTraceLimit = 2 * MOST_FRAMES;
    // The text follows source maps, where they are on.
    const frames = String(new Error().stack).matchAll(/^\s+at (?:.*? \(|async )?(.+):(\d+):\d+\)?$/gm);
    return [...frames]
      .map(([, file, line]) => [file.startsWith("file:") ? fileURLToPath(file) : file, line])
      .filter(([file]) => isAbsolute(file) && file !== __filename && !file.includes("node_modules"))
      .slice(0, MOST_FRAMES)
      .map((place) => place.join(":"));
  } catch {
    return [];
  } finally {
    Error.stackTraceLimit = limit;
  }
}

/** A command is sent after its caller has returned, and a wait polls from a timer, so the lines are taken here. */
function keepLines(prototype, name) {
  const original = prototype?.[name];
  if (typeof original !== "function") return;
  prototype[name] = function (...given) {
    const own = runningLines();
    const all = [...new Set([...own, ...(lines.getStore() ?? [])])];
    return lines.run(all.slice(0, MOST_FRAMES), () => original.apply(this, given));
  };
}

function sendLines(prototype) {
  const original = prototype?.send;
  if (typeof original !== "function") return;
  prototype.send = function (request, ...more) {
    const stack = lines.getStore();
    if (
      stack?.length &&
      /\/elements?$/.test(request.path) &&
      THIS_MACHINE.includes(this.options_?.hostname)
    ) {
      request.headers?.set("Locum-Stack", String(new URLSearchParams(stack.map((line) => ["at", line]))));
    }
    return original.call(this, request, ...more);
  };
}

const versionBeside = (file) => require(join(dirname(file), "package.json")).version;
const [, program = "", command] = process.argv;
if (command === "run-driver") {
  require("./locum_playwright.cjs").tapPipes(versionBeside(program));
} else if (command === "test" && /playwright([\\/]test)?([\\/]cli\.js)?$/.test(program)) {
  require("./locum_playwright_test.cjs").join();
}

/** The module of Playwright Test that knows which test is running. */
let testGlobals;

const load = Module.prototype.load;
Module.prototype.load = function (file, ...more) {
  const loaded = load.call(this, file, ...more);
  const path = String(file).replaceAll("\\", "/");
  if (path.endsWith("/selenium-webdriver/lib/webdriver.js")) {
    keepLines(this.exports.WebDriver?.prototype, "execute");
    keepLines(this.exports.WebDriver?.prototype, "wait");
  } else if (path.endsWith("/selenium-webdriver/http/index.js")) {
    sendLines(this.exports.HttpClient?.prototype);
  } else if (/\/playwright\/lib\/(common\/)?globals\.js$/.test(path)) {
    testGlobals = this.exports;
  } else if (path.endsWith("/playwright-core/index.js")) {
    const { senderOf } = require("./locum_playwright_test.cjs");
    const sender = (frames) => senderOf(testGlobals?.currentTestInfo?.(), frames);
    require("./locum_playwright.cjs").tapConnections(this.exports, versionBeside(file), sender);
  }
  return loaded;
};
