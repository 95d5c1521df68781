"""Secrets of every kind are planted all over a page. No command stores, prints, pictures or sends one."""

import base64
import re
import subprocess

from conftest import Project

from scripted_model import ScriptedModel

TYPED = {"BY_KEYS": "plum-orchard-71", "BY_ACTIONS": "quince-meadow-58", "CODE": "492817"}
# Each is a part of a secret on the page, which OCR would read whole.
SECRETS = [
    *("orchard", "meadow", "492817", "738214", "hunter2", "wJalrXUtnFEMI", "Zx81kQ", "Habcdefgh", "tokenword"),
    *("4111 1111", "5555 5555", "4012 8888", "marigold", "primrose", "foxglove", "bluebell", "snowdrop"),
]
# A run's own files show the page as it was. What is committed has one key of the found row, and no more.
ROW_DATA = ["1991-11-02", "900456", "QQ123456C", "Ann Lee", "Cyd Fox"]
ROWS = [
    ("Ann Lee", "1984-03-17", "07700 900123", "QQ654321A"),
    ("Bob Ray", "1991-11-02", "07700 900456", "QQ123456C"),
    ("Cyd Fox", "1976-07-29", "07700 900789", "QQ112233B"),
]


def account(suffix: str, keep: str, export: str) -> str:
    rows = "".join(
        f"<tr><td>{'<td>'.join(row)}<td><button class=edit{suffix} title='Edit {row[3]}'>Edit</button>" for row in ROWS
    )
    return f"""<style>main {{ font-size: 18px }} p {{ margin: 5px 0 }}</style><h1>Account</h1>
    <label>Password <input id=first type=password oninput="one.textContent = value"></label>
    <label>Again <input id=second type=password oninput="two.textContent = value"></label>
    <label>Code <input id=code oninput="three.textContent = value"></label>
    <p>You typed <b id=one></b> and <b id=two></b> and <b id=three></b> <button id=confirm{suffix}>Confirm</button></p>
    <p>postgres://app:hunter2@db/shop wJalrXUtnFEMI/K7MDENG/bPxRfiCYzEXAMPLEKE glpat-Zx81kQ-pLm_3vTTn0aBc</p>
    <form id=payment><input type=hidden name=csrf value=tokenword1>
    <button type=button class=pay{suffix} name=primrose@shop.test data-testid=foxglove%40shop.test>Pay</button>
    {export}</form>
    <p id=user-marigold@shop.test>Card <b>4111 1111</b> 1111 1111, key sk_live_51Habcdefgh
    <a class=resend{suffix} href="/resend?pin=738214&to=bluebell%40shop.test">Send it again</a></p>
    <p><x-card><template shadowrootmode=open>5555 5555 5555 4444 snowdrop@shop.test</template></x-card>
    <button id=wallet{suffix}>Wallet</button></p>
    <p>{"word " * 90} 4012 8888 8888 1881 <button id=terms{suffix}>Terms</button></p>
    <table>{rows}</table><div>{keep}</div><output></output>"""


def keeps(key: str, label: str) -> str:
    return f"<button id={key} onclick=\"document.querySelector('output').append('Stored')\">{label}</button>"


SUITE = """
    import pytest
    from selenium.webdriver import ActionChains

    @pytest.fixture
    def typed(page):
        page.find_element(By.ID, "first").send_keys(os.environ["BY_KEYS"])
        ActionChains(page).click(page.find_element(By.ID, "second")).send_keys(os.environ["BY_ACTIONS"]).perform()
        page.find_element(By.ID, "code").send_keys(os.environ["CODE"])
        return page

    @pytest.mark.parametrize("password", [os.environ["BY_KEYS"]])
    def test_finds(typed, password):
        # Each is asked for, whether or not the one before it heals.
        typed.find_elements(By.ID, "confirm")
        typed.find_elements(By.ID, "terms")
        typed.find_elements(By.CSS_SELECTOR, ".resend")
        typed.find_element(By.ID, "payment").find_elements(By.CSS_SELECTOR, ".pay")
        typed.find_elements(By.CSS_SELECTOR, "tr:nth-child(2) .edit")
        typed.find_element(By.ID, "wallet").click()
        typed.find_element(By.TAG_NAME, "table")
        typed.find_element(By.CSS_SELECTOR, "tr:nth-child(2)")

    def test_misses_under_a_parent(typed):
        typed.find_element(By.ID, "payment").find_element(By.ID, "export")

    def test_keeps(typed):
        typed.find_element(By.ID, "keep").click()
        assert typed.find_element(By.TAG_NAME, "output").text == "Stored"
"""


def read(picture: bytes, project: Project) -> str:
    path = project.home.parent / "picture.png"
    path.write_bytes(picture)
    done = project.locum("read", str(path))
    assert done.returncode in (0, 1), done.stdout
    return str(done.stdout)


def test_no_command_lets_a_planted_secret_out(project: Project) -> None:
    texts: dict[str, str] = {}
    pictures: dict[bytes, str] = {}

    def run(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        """Keeps what a command printed, and all that is on disk after it."""
        done: subprocess.CompletedProcess[str] = project.locum(*arguments, **TYPED, **variables)
        texts[done.stdout] = " ".join(arguments)
        for path in project.home.rglob("*"):
            name = str(path.relative_to(project.home))
            if path.suffix == ".png":
                pictures[path.read_bytes()] = name
            elif path.is_file():
                texts[f"{name}\n{path.read_bytes().decode(errors='replace')}"] = name
        return done

    def under(*verb: str) -> list[str]:
        # What pytest itself prints of a failure under `locum run` is not locum's to mask.
        return list(project.suite_under(*verb, arguments=["--tb=no", "-rN"] if verb == ("run",) else []))

    project.show(account("", keeps("keep", "Keep my details"), "<button type=button id=export>Export</button>"))
    project.write(SUITE)
    assert run(*under("run"), LOCUM_MODE="record").returncode == 0
    project.show(account("-button", keeps("store", "Remember my details"), "<button disabled>Export</button>"))
    assert run(*under("run")).returncode == 1
    signals = project.report()["signals"]
    assert len(signals) == 8 and {"healed", "gone"} <= {signal["outcome"] for signal in signals}, signals
    for form in ("text", "json", "markdown", "junit", "sarif", "html"):
        assert "export" in run("report", "--format", form).stdout
    for signal in signals:
        assert run("explain", signal["id"]).returncode == 0
    for command in (["accept", "--all"], ["fix", "--write"]):
        assert run(*command).returncode == 0
    model = ScriptedModel("Remember")
    (project.home / "locum.toml").write_text(model.settings)
    repaired = run(*under("repair", "--write"))
    assert "#store" in repaired.stdout and "-button" in project.suite.read_text(), repaired.stdout
    goal = ["--goal", "hold on to what I gave", "--until", "Stored", "--output", "test_operated.py"]
    assert run("operate", project.site.url + "/", *goal, "--upstream", project.upstream).returncode == 0
    assert model.requests
    texts[str(model.requests)] = "the model"

    embedded = re.compile(r"base64,([\w+/=]+)|\"(iVBOR[\w+/=]+)")
    for text, place in texts.items():
        pictures |= {base64.b64decode("".join(found)): f"in {place}" for found in embedded.findall(text)}
    seen = [(place, read(picture, project)) for picture, place in pictures.items()]
    assert any("Account" in words for _, words in seen) and any("Wallet" in words for _, words in seen)
    leaks = {
        (secret, place)
        for place, text in [*seen, *((place, embedded.sub("", text)) for text, place in texts.items())]
        for secret in SECRETS + (ROW_DATA if place.startswith(".locum/baselines") else [])
        if re.search(rf"(?<![\d.]){re.escape(secret)}", text)
    }
    assert not leaks, sorted(leaks)
