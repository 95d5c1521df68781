"""Each example, run as its comment tells a user to."""

import re
import shutil

from conftest import ROOT


def test_an_example_records_heals_refuses_a_removal_and_is_repaired(any_client):
    project = any_client
    example = ROOT / "examples" / ("playwright-python" if project.is_python else "playwright")
    shutil.copytree(example, project.home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules", ".locum"))
    project.record(SHOP_RELEASE="old")

    healed = project.under("run", SHOP_RELEASE="new")
    assert healed.returncode == 1 and "2 passed" in healed.stdout, healed.stdout
    assert re.search(r"locum: .*Apply coupon.* was not healed", healed.stdout), healed.stdout
    assert "locum=" not in healed.stdout and "locum: warning" not in healed.stdout
    signals = project.signals()
    checkout, coupon = signals[".basket >> #checkout"], signals['.basket >> internal:role=button[name="Apply coupon"i]']
    assert (checkout["locator"]["using"], checkout["outcome"]) == ("playwright", "healed")
    assert "checkout" in checkout["tests"][0] and re.search(r"shop(\.spec\.ts|\.py):\d+", checkout["call_sites"][0])
    assert coupon["outcome"] != "healed"

    repaired = project.under("repair", "--write", SHOP_RELEASE="new")
    bare = project.run(*project.suite, SHOP_RELEASE="new")
    assert "3 passed" in bare.stdout and "1 failed" in bare.stdout, repaired.stdout + bare.stdout
    page_object = next(project.home.glob("shop?page.*")).read_text()
    assert re.search(r'basket\.get_?[bB]y_?[rR]ole\("button", (\{ name: |name=)"Go to checkout"', page_object)
    assert '"Apply coupon"' in page_object
