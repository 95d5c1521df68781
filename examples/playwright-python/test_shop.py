"""A pytest-playwright suite, written for the demo shop's old release.

pip install -r requirements.txt
SHOP_RELEASE=old LOCUM_MODE=record locum run -- pytest
SHOP_RELEASE=new locum run -- pytest              # heals two tests, and fails two
SHOP_RELEASE=new locum repair --write -- pytest   # mends all but the one whose button is gone
"""

from playwright.sync_api import Page, expect
from shop_page import Shop


def test_goes_to_checkout(page: Page) -> None:
    shop = Shop(page)
    shop.checkout.click()
    expect(shop.status).to_have_text("Checking out")


def test_leaves_a_note(page: Page) -> None:
    shop = Shop(page)
    page.locator("#note").fill("Ring twice")
    expect(shop.status).to_have_text("Note taken")


def test_saves_for_later(page: Page) -> None:
    shop = Shop(page)
    page.locator("#later").click()
    expect(shop.status).to_have_text("Saved for later")


def test_applies_a_coupon(page: Page) -> None:
    shop = Shop(page)
    shop.coupon.click()
    expect(shop.status).to_have_text("Coupon applied")
