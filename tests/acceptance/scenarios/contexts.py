"""Frames, shadow roots and routes; and recording leaves a passing test alone."""

import time

from selenium.webdriver import ActionChains

from trial import Trial, scenario

OUTER = "<button>Apply</button><iframe src=/inner width=700 height=300 style='margin:80px'></iframe>"


@scenario(
    {"/": OUTER, "/inner": "<button id=apply>Apply</button><button>Reset</button>"},
    {"/": OUTER, "/inner": "<button>Reset</button><button id=w9>Apply</button>"},
    "healed",
)
def inside_a_frame(t: Trial) -> None:
    t.driver.switch_to.frame(0)
    t.heals("#apply", to="#w9")
    assert t.js("return location.pathname") == "/inner", "the selected frame changed"


SHADOW = """<button>Upload</button><div id=host></div><script>
const outer = host.attachShadow({mode: 'open'}); outer.innerHTML = '<div class=inner></div>';
outer.firstChild.attachShadow({mode: 'open'}).innerHTML = '%s'</script>"""


@scenario(
    SHADOW % "<button class=up>Upload</button><button>Clear</button>",
    SHADOW % "<button class=s1>Upload</button><button>Clear</button>",
    "healed",
)
def two_shadow_roots_deep(t: Trial) -> None:
    root = t.find(".inner", t.find("#host").shadow_root).shadow_root
    t.heals(".up", to="js:host.shadowRoot.firstChild.shadowRoot.querySelector('.s1')", within=root)


@scenario("<button id=refund>Refund</button>", "<button id=c4>Refund</button>", "healed")
def ids_and_tokens_in_the_address(t: Trial) -> None:
    t.open("/orders/42?token=second" if t.released else "/orders/17?token=first")
    t.heals("#refund", to="#c4")


@scenario(
    "<form><input type=hidden name=csrf value=tok-5f1e><input id=user>"
    "<input id=pass type=password oninput=\"this.setAttribute('value', this.value)\">"
    "<a id=go href='/next?code=tok-5f1e'>Go</a></form>",
    None,
    "",
)
def secrets_are_not_stored(t: Trial) -> None:
    if t.released:
        stored = b"".join(file.read_bytes() for file in t.home.rglob("*") if file.is_file())
        assert stored, "nothing was recorded"
        assert b"tok-5f1e" not in stored and b"hunter-2b" not in stored, "a secret is on disk"
    t.open("/login?access_token=tok-5f1e")
    t.find("#pass").send_keys("hunter-2b")
    for locator in ("#user", "#pass", "#go"):
        t.find(locator)


@scenario(
    "<style>#menu ul{display:none}#menu:hover ul{display:block}</style><input id=name autofocus>"
    "<div id=menu>Actions<ul><li id=copy>Copy</li></ul></div><p id=foot style='margin-top:3000px'>End</p>"
    "<script>events = []; for (const e of ['scroll', 'resize']) addEventListener(e, () => events.push(e));"
    "new MutationObserver(() => events.push('mutation'))"
    ".observe(document, {subtree: true, attributes: true, childList: true})</script>",
    None,
    "",
)
def hover_focus_scroll_and_markup_are_untouched(t: Trial) -> None:
    ActionChains(t.driver).move_to_element(t.find("#menu")).perform()
    t.js("events.length = 0")
    t.find("#foot")
    item = t.find("#copy")
    time.sleep(0.5)
    assert item.is_displayed(), "the hover menu closed"
    assert t.js("return [events, document.activeElement.id]") == [[], "name"], "the page was disturbed"


@scenario("<button id=wipe onclick=\"this.textContent = confirm('Sure?')\">Wipe</button>", None, "")
def an_open_dialog_is_not_dismissed(t: Trial) -> None:
    button = t.find("#wipe")
    button.click()
    time.sleep(0.7)
    t.driver.switch_to.alert.accept()
    assert button.text == "true"


@scenario(
    "<button id=ok>OK</button><script>getComputedStyle = Element.prototype.getBoundingClientRect ="
    " () => { throw new Error('locked down') }</script>",
    None,
    "",
)
def a_page_that_breaks_scripts_still_passes(t: Trial) -> None:
    assert t.find("#ok").tag_name == "button"


@scenario("<p id=slot></p><script>setInterval(() => slot.innerHTML = '<b id=tick>Live</b>', 5)</script>", None, "")
def an_element_replaced_while_it_is_recorded(t: Trial) -> None:
    time.sleep(0.2)
    for _ in range(10):
        t.find("#tick")


def steps(kind: str) -> dict[str, str]:
    return {
        "/": "<a class=go href=/address>Check out</a>",
        "/address": f"<a href=/>Check out</a> <a class={kind} href=/pay>Use this address</a>",
    }


@scenario(steps("go"), steps("onward"), "healed")
def the_page_changed_by_a_click(t: Trial) -> None:
    t.find(".go").click()
    t.heals(".go", to=".onward")


RECEIPT = "<p>Order <b>%s</b></p><label>Note <input id=note></label><button id=print>Print</button>"


@scenario(RECEIPT % 10417, RECEIPT % 88302, "", mode="record", scale=2)
def recording_again_elsewhere_changes_no_file(t: Trial) -> None:
    t.find("#note").send_keys("second" if t.released else "first")
    t.find("#print")
