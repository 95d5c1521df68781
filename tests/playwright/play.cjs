// Plays seeded actions on a page, and prints every answer: a value, or an error's whole message.
const { stripVTControlCharacters } = require("node:util");
const { chromium, expect } = require("@playwright/test");

let seed = Number(process.argv[2]);
function pick(all) {
  seed = (seed * 48271) % 2147483647;
  return all[seed % all.length];
}

const LOCATORS = [
  (page) => page.getByRole("button", { name: "Add" }),
  (page) => page.getByRole("button", { name: "Remove" }),
  (page) => page.getByRole("listitem"),
  (page) => page.getByRole("listitem").filter({ hasText: "Row 1" }).getByRole("button"),
  (page) => page.locator("li").last().describe?.("the last row") ?? page.locator("li").last(),
  (page) => page.getByLabel("Größe"),
  (page) => page.getByLabel("Agree"),
  (page) => page.getByTestId("count"),
  (page) => page.locator("x-card p, h1"),
  (page) => page.getByText("Never there").or(page.locator("#hidden")),
  (page) => page.locator("#missing"),
  (page) => page.locator("#off"),
  (page) => page.locator("xpath=//h1/.."),
  (page) => page.locator("#("),
  (page) => page.frameLocator("iframe").getByRole("button"),
];
const short = { timeout: 1500 };
const ACTIONS = [
  (it) => it.click(short),
  (it) => it.fill("large", short),
  (it) => it.textContent(short),
  (it) => it.isEnabled(short),
  (it) => it.count(),
  (it) => it.isVisible(),
  (it) => it.allTextContents(),
  (it) => it.evaluate((element) => element.localName, undefined, short),
  (it) => expect(it).toBeVisible(short),
  (it) => expect(it).toBeHidden(short),
  (it) => expect(it).toHaveText(["Title", "Inside"], short),
];

/** How often a wait was tried is a matter of time. */
const steady = (message) =>
  [
    ...new Set(
      stripVTControlCharacters(message)
        .split("\n")
        .map((line) => line.replace(/^\s*(- )?(\d+ × )?|\d+ms$/g, "")),
    ),
  ]
    .filter((line) => !/^(waiting ?$|retrying|locum: )/.test(line))
    .join("\n");

(async () => {
  const browser = await chromium.launch({ executablePath: process.env.CHROME_PATH });
  const page = await browser.newPage();
  await page.goto(process.env.BASE_URL);
  const answers = [];
  for (let step = 0; step < 40; step++) {
    const [locator, action] = [pick(LOCATORS), pick(ACTIONS)];
    answers.push([
      `${locator} ${action}`,
      await action(locator(page)).catch((error) => steady(error.message)),
    ]);
  }
  answers.push(await page.evaluate(() => [document.body.innerHTML, window.heard]));
  await browser.close();
  require("node:fs").writeFileSync("answers.json", JSON.stringify(answers));
})();
