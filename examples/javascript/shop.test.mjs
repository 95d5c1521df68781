// A node:test and selenium-webdriver suite, written for the demo shop's old release.
//
//   npm install
//   SHOP_RELEASE=old locum run -- npm test    # records
//   SHOP_RELEASE=new locum run -- npm test    # heals

import assert from "node:assert/strict";
import test from "node:test";
import { Builder, By } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";

const shop = new URL(`../../fixtures/shop/${process.env.SHOP_RELEASE ?? "old"}/index.html`, import.meta.url);

test("goes to checkout", async (t) => {
  const options = new chrome.Options().addArguments("--headless");
  if (process.getuid?.() === 0) options.addArguments("--no-sandbox");
  const driver = await new Builder().forBrowser("chrome").setChromeOptions(options).build();
  t.after(() => driver.quit());

  await driver.get(shop.href);
  await driver.findElement(By.id("checkout")).click();
  assert.equal(await driver.findElement(By.css("output")).getText(), "Checking out");
});
