import os
from pathlib import Path

from playwright.sync_api import Page

SHOP = Path(__file__).resolve().parents[2] / "fixtures/shop" / os.environ.get("SHOP_RELEASE", "old") / "index.html"


class Shop:
    def __init__(self, page: Page) -> None:
        page.goto(SHOP.as_uri())
        basket = page.locator(".basket")
        self.status = page.get_by_role("status")
        self.checkout = basket.locator("#checkout")
        self.coupon = basket.get_by_role("button", name="Apply coupon")
