// A WebdriverIO suite, written for the demo shop's old release.
//
//   npm install
//   SHOP_RELEASE=old locum run -- npm test    # records
//   SHOP_RELEASE=new locum run -- npm test    # heals

import { $, browser, expect } from "@wdio/globals";

const shop = new URL(`../../fixtures/shop/${process.env.SHOP_RELEASE ?? "old"}/index.html`, import.meta.url);

describe("the shop", () => {
  it("goes to checkout", async () => {
    await browser.url(shop.href);
    await $("#checkout").click();
    await expect($("output")).toHaveText("Checking out");
    // locum leaves BiDi on, for the commands that need it.
    expect(browser.isBidi).toBe(true);
  });
});
