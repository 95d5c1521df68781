// What WebdriverIO does over BiDi must work the same under `locum run`. check_examples.py runs this.

import { $, browser, expect } from "@wdio/globals";

const account = new URL("../../fixtures/format-1/site/old/account.html", import.meta.url);

describe("under locum", () => {
  beforeEach(() => browser.url(account.href));

  it("a missing element is not waited for, and the implicit wait stays", async () => {
    // Longer than the test may take.
    const implicit = 600_000;
    await browser.setTimeout({ implicit });
    expect(await $("#absent").isExisting()).toBe(false);
    expect((await browser.getTimeouts()).implicit).toBe(implicit);
  });

  it("a frame is entered by its address, and by a function", async () => {
    await browser.execute(() => document.querySelector("iframe").setAttribute("src", "help.html"));
    for (const frame of ["old/help.html", () => document.querySelector("#ask") !== null]) {
      await browser.switchFrame(frame);
      await expect($("#ask")).toHaveText("Ask a question");
      await browser.switchFrame(null);
    }
  });
});
