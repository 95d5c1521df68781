import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Locator, Page } from "@playwright/test";

const SHOP = resolve(__dirname, "../../fixtures/shop", process.env.SHOP_RELEASE ?? "old", "index.html");

export class Shop {
  readonly status: Locator;
  readonly checkout: Locator;
  readonly coupon: Locator;

  constructor(readonly page: Page) {
    const basket = page.locator(".basket");
    this.status = page.getByRole("status");
    this.checkout = basket.locator("#checkout");
    this.coupon = basket.getByRole("button", { name: "Apply coupon" });
  }

  static async open(page: Page): Promise<Shop> {
    await page.goto(pathToFileURL(SHOP).href);
    return new Shop(page);
  }
}
