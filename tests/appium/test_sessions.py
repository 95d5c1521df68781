"""What a native session costs, stores and reports, and its web views."""

import base64
import io
import os
import re
import subprocess
from urllib.parse import quote, urlparse

from appium.webdriver.common.appiumby import AppiumBy
from PIL import Image
from sketch import basket, button, by_id, log, screen, show, tapped, text, widget

import rig

PASSWORD = "correct-horse-9"


def locum(project, *arguments):
    environment = {**os.environ, "LOCUM_DIR": str(project.home / ".locum")}
    done = subprocess.run([*rig.LOCUM, *arguments], cwd=project.home, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_passing_find_with_a_baseline_sends_no_command_to_the_device(project):
    page, pay = basket(button("Pay", "pay")), by_id(project, "pay")
    with project.proxy() as url:
        with project.session(url, page) as driver:
            driver.find_element(*pay)
            assert "getPageSource" in log(driver)["commands"]
        with project.session(url, page) as driver:
            log(driver)
            driver.find_element(*pay)
            driver.find_elements(*pay)
            # Appium itself answers the question of the context.
            assert log(driver)["commands"] == ["findElement", "getCurrentContext", "findElements"]


def test_what_is_typed_is_in_no_file_and_no_picture(project):
    def login(id, *more):
        fields = [widget("field", text="Mail", id="mail"), widget("secure", text="Password", id="password")]
        return screen("Sign in", *fields, button("Sign in", id), *more)

    def sign_in(driver):
        driver.find_element(*by_id(project, "mail")).send_keys("ann@example.test")
        driver.find_element(*by_id(project, "password")).send_keys(PASSWORD)
        driver.find_element(*by_id(project, "mail"))
        driver.find_element(*by_id(project, "enter"))

    with project.run(login("enter"), "record") as driver:
        sign_in(driver)
        assert has_red(driver.get_screenshot_as_png())
        show(driver, login("enter", text(f"{PASSWORD} is too weak"), button("Retry", "retry")))
        driver.find_element(*by_id(project, "retry"))
    with project.run(login("submit")) as driver:
        sign_in(driver)
    assert [signal["outcome"] for signal in project.signals()] == ["healed"]
    locum(project, "report", "--format", "html", "--output", "report.html")
    files = [path for path in project.home.rglob("*") if path.is_file()]
    for path in files:
        assert PASSWORD.encode() not in path.read_bytes() and b"ann@example" not in path.read_bytes(), path
    pictures = [path.read_bytes() for path in files if path.suffix in (".png", ".jpg")]
    assert len(pictures) >= 5 and not any(map(has_red, pictures + embedded(project.home / "report.html")))


def has_red(picture):
    colours = Image.open(io.BytesIO(picture)).convert("RGB").getcolors(1 << 24)
    return any(red > green + 80 and red > blue + 80 for _, (red, green, blue) in colours)


def embedded(report):
    found = re.findall(r"data:image/\w+;base64,([\w+/=]+)", report.read_text())
    return [base64.b64decode(picture) for picture in found]


def test_the_html_report_shows_the_screen_and_fix_rewrites_appium_by(project):
    using, value = by_id(project, "pay")
    call = "ACCESSIBILITY_ID" if project.ios else "ID"
    source = project.home / "test_basket.py"
    imported = "from appium.webdriver.common.appiumby import AppiumBy\n"
    source.write_text(f'{imported}driver.find_element(AppiumBy.{call}, "{value}")\n')
    project.record(basket(button("Pay", "pay")), (using, value))
    with project.run(basket(button("Pay", "checkout") | {"description": "Pay by card"})) as driver:
        driver.find_element(using, value)
    locum(project, "report", "--format", "html", "--output", "report.html")
    sizes = [Image.open(io.BytesIO(picture)).size for picture in embedded(project.home / "report.html")]
    assert [width for width, _ in sizes] == [390, 390], "the screen's whole width, before and after"

    locum(project, "fix", "--write")
    better = "checkout" if project.ios else "Pay by card"
    assert source.read_text() == f'{imported}driver.find_element(AppiumBy.ACCESSIBILITY_ID, "{better}")\n'


def test_a_hybrid_app_heals_in_its_web_view_and_out_of_it(project):
    root = ["--no-sandbox"] if os.geteuid() == 0 else []

    def steps(release, mode, chromedriver):
        view = {"port": urlparse(chromedriver).port, "capabilities": {"goog:chromeOptions": {"args": rig.FLAGS + root}}}
        with project.run(basket(button("Pay", f"{release}_pay")), mode, webView=view) as driver:
            driver.find_element(*by_id(project, "browse"))
            driver.switch_to.context(driver.contexts[1])
            driver.get("data:text/html," + quote(f'<h1>Terms</h1><button id="{release}_agree">I agree</button>'))
            assert driver.find_element(AppiumBy.CSS_SELECTOR, "#qa_agree").text == "I agree"
            driver.switch_to.context("NATIVE_APP")
            assert tapped(driver, driver.find_element(*by_id(project, "qa_pay"))) == "Pay"

    with rig.chromedriver() as chromedriver:
        steps("qa", "record", chromedriver)
        steps("js", "heal", chromedriver)
    suggested = {(signal["suggestion"]["using"], signal["suggestion"]["value"]) for signal in project.signals()}
    assert suggested == {("css selector", "#js_agree"), by_id(project, "js_pay")}
