// A Playwright Test suite, written for the demo shop's old release.
//
//   npm install
//   SHOP_RELEASE=old LOCUM_MODE=record locum run -- npx playwright test
//   SHOP_RELEASE=new locum run -- npx playwright test              heals two tests, and fails two
//   SHOP_RELEASE=new locum repair --write -- npx playwright test   mends all but the one whose button is gone
import { expect, test } from "@playwright/test";
import { Shop } from "./shop.page";

test("goes to checkout", async ({ page }) => {
  const shop = await Shop.open(page);
  await shop.checkout.click();
  await expect(shop.status).toHaveText("Checking out");
});

test("leaves a note", async ({ page }) => {
  const shop = await Shop.open(page);
  await page.locator("#note").fill("Ring twice");
  await expect(shop.status).toHaveText("Note taken");
});

test("saves for later", async ({ page }) => {
  const shop = await Shop.open(page);
  await page.locator("#later").click();
  await expect(shop.status).toHaveText("Saved for later");
});

test("applies a coupon", async ({ page }) => {
  const shop = await Shop.open(page);
  await shop.coupon.click();
  await expect(shop.status).toHaveText("Coupon applied");
});
