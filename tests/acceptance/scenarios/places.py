"""Windows, routes, zoom and themes; and what must stay off the disk."""

from trial import REFUSED, Trial, scenario

from_route = """<div id=view></div><script>
const views = {'#/cart': '<button class=%s>Pay</button>', '#/account': '<button class=main>Close account</button>'};
onhashchange = () => view.innerHTML = views[location.hash]</script>"""


@scenario(from_route % "main", from_route % "cta", "healed")
def one_locator_on_two_hash_routes(t: Trial) -> None:
    t.open("/#/account")
    t.until(lambda _: t.js("return view.innerHTML"))
    t.find(".main")
    t.open("/#/cart")
    t.until(lambda _: "Pay" in t.js("return view.innerHTML"))
    t.heals(".main", to=".cta")


TAB = """<h2>Invoices</h2><p>Three are due</p><button id=%s>Export</button><p>As a spreadsheet</p>
<script>history.replaceState(null, '', '%s')</script>"""


@scenario(TAB % ("export", "#/invoices"), TAB % ("x1", "/"), "healed")
def a_page_stops_writing_its_state_into_the_hash(t: Trial) -> None:
    t.heals("#export", to="#x1")


HOME = """<div id=view><h2>Welcome</h2><p>Your orders</p><button>Export</button><p>Last month</p></div><script>
onhashchange = () => view.innerHTML = '<h2>Invoices</h2><p>Three are due</p><button id=export>Export</button>'
</script>"""


@scenario(HOME, None, "")
def the_view_with_no_route_lacks_what_a_route_has(t: Trial) -> None:
    if t.released:
        t.absent("#export")
    t.open("/#/invoices")
    t.until(lambda _: "Invoices" in t.js("return view.innerHTML"))
    t.find("#export")


def popup(key: str) -> dict[str, str]:
    return {"/": "<button id=allow>Allow</button>", "/consent": f"<button id={key}>Allow</button><button>Deny</button>"}


@scenario(popup("allow"), popup("w4"), "healed")
def in_a_second_window(t: Trial) -> None:
    t.find("#allow")
    t.driver.switch_to.new_window("tab")
    t.open("/consent")
    t.heals("#allow", to="#w4")


def sandboxed(key: str) -> dict[str, str]:
    inner = f"<button id={key}>Pay now</button><button>Back</button>"
    return {"/": "<iframe sandbox=allow-scripts src=/card width=600 height=300></iframe>", "/card": inner}


@scenario(sandboxed("pay"), sandboxed("w4"), "healed")
def in_a_frame_of_another_origin(t: Trial) -> None:
    t.driver.switch_to.frame(0)
    t.heals("#pay", to="#w4")


UPLOAD = "<label>Photo <input type=file hidden id=%s></label><input type=hidden name=step value=2>"


@scenario(UPLOAD % "photo", UPLOAD % "w4", "healed")
def a_hidden_field_stays_findable(t: Trial) -> None:
    t.heals("#photo", to="#w4")


SIZES = "<select>%s<option value=m>Medium</option></select>"


@scenario(SIZES % "<option value=s>Small</option>", SIZES % "<option value=small>Small</option>", "gone")
def an_option_got_another_value(t: Trial) -> None:
    t.proposes("option[value=s]", "option")


SHAPES = ["M4 2h2v20H4zM7 3h13l-4 5 4 5H7z", "M12 2l10 10h-3v10H5V12H2z", "M5 3l16 9-16 9z"]


def icons(key: str, order: list[int], ink: str = "#111", style: str = "") -> str:
    buttons = "".join(f"<button id={key}{at}><canvas width=24 height=24></canvas></button>" for at in range(len(order)))
    paths = [SHAPES[shape] for shape in order]
    return f"""<style>{style}</style>{buttons}<script>document.querySelectorAll('canvas').forEach((c, i) =>
      Object.assign(c.getContext('2d'), {{fillStyle: '{ink}'}}).fill(new Path2D({paths}[i])))</script>"""


DARK = "body{background:#111}main button{background:#2b2b2b;border-color:#555}"


@scenario(icons("a", [0, 1, 2]), icons("b", [2, 0, 1], "#eee", DARK), "healed", strategy="template")
def an_icon_in_a_dark_theme(t: Trial) -> None:
    t.heals("#a1", to="#b2")


@scenario(icons("a", [0, 1, 2]), icons("b", [2, 0, 1], style="body{zoom:1.5}"), "healed", strategy="template")
def an_icon_on_a_zoomed_page(t: Trial) -> None:
    t.heals("#a1", to="#b2")


@scenario(icons("a", [0, 1, 2]), icons("b", [2, 0, 1]), "healed", strategy="template", scale=1.25)
def an_icon_at_a_fractional_ratio(t: Trial) -> None:
    t.heals("#a1", to="#b2")


@scenario(icons("a", [0, 1]), icons("b", [1, 0, 1]), REFUSED)
def an_icon_that_is_now_there_twice(t: Trial) -> None:
    t.refuses("#a1")


@scenario(icons("a", [0, 1, 2]), "<div style='height:2000px'></div>" + icons("b", [2, 0, 1]), REFUSED)
def painted_icons_below_the_fold_are_not_guessed(t: Trial) -> None:
    t.refuses("#a1")


def lamp(key: str, colour: str) -> str:
    return f"<p>Server <span id={key} style='display:inline-block;width:16px;height:16px;background:{colour}'></span>"


@scenario(lamp("green-lamp", "#2a2"), lamp("red-lamp", "#d22"), REFUSED)
def a_lamp_of_another_colour(t: Trial) -> None:
    t.refuses("#green-lamp")


ACCOUNT = "<p>Card 4111-1111-1111-1111 <button id=%s>Forget</button><p class=notes>Has asthma</p>"
REDACT = "[redact]\npatterns = ['\\d{4}(-\\d{4}){3}']\nselectors = ['.notes']\n"


@scenario(ACCOUNT % "forget", ACCOUNT % "w4", "healed", config=REDACT)
def what_the_settings_redact_is_not_stored(t: Trial) -> None:
    t.heals("#forget", to="#w4")
    stored = b"".join(file.read_bytes() for file in (t.home / ".locum").rglob("*.json*"))
    assert b"4111" not in stored and b"asthma" not in stored, "redacted text is on disk"


ECHO = "<input id=pass type=password><button id=go onclick='said.textContent = pass.value'>Show</button><p id=said>"


@scenario(ECHO, None, "")
def a_password_that_the_page_repeats_is_not_stored(t: Trial) -> None:
    if t.released:
        stored = b"".join(file.read_bytes() for file in (t.home / ".locum").rglob("*.json*"))
        assert b"said" in stored and b"plum-tree" not in stored, "the password is on disk"
    t.find("#pass").send_keys("plum-tree")
    t.find("#go").click()
    t.js("pass.remove()")
    t.find("#said")
