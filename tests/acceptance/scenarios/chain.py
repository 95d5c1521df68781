"""Each link of the chain heals what the links before it cannot."""

from trial import Trial, scenario

ACTIONS = "<h1>Profile</h1><button id=%s>Save changes</button><button>Cancel</button>"
SHAPES = {
    "star": "M12 2l3 7h7l-6 5 2 8-6-5-6 5 2-8-6-5h7z",
    "bin": "M5 7h14l-2 15H7zM9 2h6v2h6v2H3V4h6z",
    "play": "M5 3l16 9-16 9z",
}


def icon(name: str, attributes: str) -> str:
    """A button whose icon is painted, so that nothing in the markup tells which one it is."""
    return f"<button {attributes}><canvas width=24 height=24 data-d='{SHAPES[name]}'></canvas></button>"


PAINT_ICONS = """<script>for (const c of document.querySelectorAll('canvas')) {
  c.getContext('2d').fill(new Path2D(c.dataset.d)); delete c.dataset.d }</script>"""
ICONS_BEFORE = icon("star", "id=a1") + icon("bin", "id=a2") + icon("play", "id=a3") + PAINT_ICONS
ICONS_AFTER = (
    "<h1>Library</h1><section style='margin:90px 300px'>"
    + "".join(f"<span>{icon(n, f'class=x{i}')}</span>" for i, n in enumerate(["play", "star", "bin"]))
    + f"</section>{PAINT_ICONS}"
)


def painted(labels: list[str], key: str, ink: str, paper: str, font: str) -> str:
    buttons = "".join(
        f"<button id={key}{i} style='padding:0'><canvas width=170 height=38></canvas></button>"
        for i in range(len(labels))
    )
    return f"""{buttons}<script>document.querySelectorAll('canvas').forEach((c, i) => {{
      const g = c.getContext('2d'); g.fillStyle = '{paper}'; g.fillRect(0, 0, 170, 38);
      g.fillStyle = '{ink}'; g.font = '{font}'; g.fillText({labels}[i], 12, 25) }})</script>"""


@scenario(ACTIONS % "save", ACTIONS % "ember417", "healed", strategy="pixel")
def id_regenerated_and_nothing_moved(t: Trial) -> None:
    t.heals("#save", to="#ember417")


@scenario(ICONS_BEFORE, ICONS_AFTER, "healed", strategy="template")
def icon_moved_and_markup_rewritten(t: Trial) -> None:
    t.heals("#a2", to=".x2")


@scenario(ICONS_BEFORE, ICONS_AFTER, "healed", strategy="template", scale=2)
def icon_recorded_at_1x_and_found_at_2x(t: Trial) -> None:
    t.heals("#a2", to=".x2")


@scenario(
    painted(["Export report", "Archive", "Share link"], "p", "#111", "#eee", "15px serif"),
    "<h1>Reports</h1>"
    + painted(["Share link", "Archive", "Export report"], "q", "#fff", "#0d6efd", "bold 18px sans-serif"),
    "healed",
    strategy="ocr",
)
def painted_label_restyled_white_on_blue(t: Trial) -> None:
    t.heals("#p0", to="#q2")


@scenario(
    "<aside class=notes><textarea class=pad></textarea></aside>"
    "<form class=review><fieldset class=body><textarea id=comment class=pad></textarea></fieldset></form>",
    "<style>textarea{width:420px;height:90px;background:#ffd;border:3px solid #a80}</style>"
    "<div class=grid><form class=review><div class=row><fieldset class=body><textarea class=pad>"
    "</textarea></fieldset></div></form></div><aside class=notes><textarea class=pad></textarea></aside>",
    "ambiguous",
)
def blank_twins_wrapped_moved_and_restyled(t: Trial) -> None:
    t.proposes("#comment", "form textarea")


@scenario(
    ACTIONS % "save",
    ACTIONS % "ember417",
    "healed",
    strategy="lcs",
    config="".join(f"[strategies.{name}]\nweight = 0\n" for name in ("pixel", "template", "ocr")),
)
def a_weight_of_zero_turns_a_link_off(t: Trial) -> None:
    t.heals("#save", to="#ember417")


@scenario("<p>That's not a big deal</p><p>Try again</p>", "<p>That’s not a big deal</p><p>Try again</p>", "healed")
def apostrophe_became_typographic(t: Trial) -> None:
    t.heals('//p[text()="That\'s not a big deal"]', to="main p")


@scenario(
    "<a href=/start>Bienvenue à bord de l'application!</a>",
    "<a href=/start>Bienvenue a\u0300 bord de<br>l’application&nbsp;!</a>",
    "healed",
)
def line_break_and_accents_crept_into_link_text(t: Trial) -> None:
    t.heals(("link text", "Bienvenue à bord de l'application!"), to="main a")


LOGIN = "<form><h1>Account</h1><input name=user><input name=pass type=password>%s<a href=/reset>Forgot it?</a></form>"


@scenario(
    LOGIN % "<button id=signin type=submit class=primary>Sign in</button>",
    LOGIN % "<button id=b-91 type=submit class=primary>Log in</button>",
    "gone",
)
def a_reworded_label_is_only_proposed(t: Trial) -> None:
    t.proposes("#signin", "#b-91")


@scenario(
    "<label id=total>Total due</label> <label>Tax</label>",
    "<span class=k3>Total due</span> <label>Tax</label>",
    "healed",
)
def tag_changed(t: Trial) -> None:
    t.heals("#total", to=".k3")


@scenario(
    "<div><button>Print</button><button>Download</button></div>",
    "<style>body{background:#111;color:#eee}button{background:#333;color:#eee;font-size:12px}</style>"
    "<section><nav><button>Download</button><button>Print</button></nav></section>",
    "healed",
)
def absolute_xpath_after_a_dark_redesign(t: Trial) -> None:
    t.heals("/html/body/main/div/button[2]", to="nav button")


@scenario(
    "<section><h2>Newsletter</h2><button id=join>Join now</button></section>",
    "<section><h2>Webinar</h2><button>Watch now</button></section><div style='height:2400px'></div>"
    "<section><h2>Newsletter</h2><button class=z>Join now</button></section>",
    "healed",
)
def target_moved_below_the_fold(t: Trial) -> None:
    t.heals("#join", to=".z")
    assert t.js("return scrollY") == 0, "healing left the page scrolled"


@scenario(ACTIONS % "save", ACTIONS.replace("id=", "data-testid=") % "save-profile", "healed", mode="strict")
def strict_mode_fails_and_names_the_fix(t: Trial) -> None:
    if t.released:
        assert "save-profile" in t.absent("#save"), "the error does not hold the suggestion"
    else:
        t.find("#save")


def captioned(captions: list[str], key: str, style: str) -> str:
    rows = "".join(f"<p><canvas width=190 height=30></canvas><input id={key}{i}></p>" for i in range(len(captions)))
    return f"""{rows}<script>document.querySelectorAll('canvas').forEach((c, i) => {{
      const g = c.getContext('2d'); {style}; g.fillText({captions}[i], 4, 22) }})</script>"""


@scenario(
    captioned(["Account holder", "Sort code", "Reference"], "f", "g.font = '15px serif'"),
    captioned(
        ["Reference", "Account holder", "Sort code"], "g", "g.font = 'bold 19px sans-serif'; g.fillStyle = '#046'"
    ),
    "healed",
    strategy="ocr",
)
def blank_field_anchored_by_a_painted_caption(t: Trial) -> None:
    t.heals("#f1", to="#g2")
