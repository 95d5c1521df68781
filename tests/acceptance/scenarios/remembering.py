"""What a browser, or a baseline, remembers from one find to the next."""

import time

import rig
from trial import REFUSED, Trial, scenario

BY_ROLE = "<script>document.write(`<button id=%s>${location.search ? 'Approve' : 'Request'}</button>`)</script>"


@scenario(BY_ROLE % "act", BY_ROLE % "w4", "healed")
def one_locator_means_another_element_for_each_role(t: Trial) -> None:
    def as_admin(admin: Trial) -> None:
        admin.is_at(admin.find("#act"), "main button")

    t.another_test("/?admin", as_admin)
    t.heals("#act", to="#w4")


TOGGLE = "<button id=%s onclick='this.textContent = \"Hide\"'>Show</button>"


@scenario(TOGGLE % "more", TOGGLE % "w4", "healed")
def a_healed_toggle_is_followed_through_its_states(t: Trial) -> None:
    t.find("#more").click()
    assert t.find("#more").text == "Hide"


TOAST = "<p id=%s class=toast onclick='this.remove()'>Draft saved</p><p class=toast>Welcome back</p>"


@scenario(TOAST % "saved", TOAST % "w4", "healed")
def a_healed_element_can_go_away(t: Trial) -> None:
    t.find("#saved").click()
    assert t.find_all("#saved") == [], "WRONG ELEMENT: the other toast"


def rows(kind: str) -> str:
    row = f"<li class={kind}><b>%s</b> <button onclick='this.parentNode.remove()'>Drop</button></li>"
    return "<ul>" + "".join(row % name for name in ("Lamp", "Desk", "Sofa")) + "</ul>"


@scenario(rows("row"), rows("line"), "healed")
def a_healed_list_shrinks_to_nothing(t: Trial) -> None:
    for left in (3, 2, 1):
        assert len(t.find_all(".row")) == left
        t.js("document.querySelector('main button').click()")
    assert t.find_all(".row") == []


@scenario("<button id=go>Go</button>", "<button>Go</button>", "healed")
def a_heal_is_suspect_when_the_driver_later_matches_another(t: Trial) -> None:
    t.find("#go")
    if t.released:
        t.js("document.querySelector('main').insertAdjacentHTML('beforeend', '<button id=go>Go</button>')")
        t.is_at(t.find("#go"), "#go")
        assert rig.signals(t.home)[0]["suspect"], "the heal is not marked"


@scenario("<button id=go>Go</button>", "<button>Go</button>", "healed")
def a_heal_is_suspect_also_when_that_later_find_is_slow(t: Trial) -> None:
    t.find("#go")
    if t.released:
        t.js("document.querySelector('main').insertAdjacentHTML('beforeend', '<button id=go>Go</button>')")
        t.js("setTimeout(() => { for (const end = Date.now() + 1500; Date.now() < end; ); }, 300)")
        time.sleep(0.6)
        t.is_at(t.find("#go"), "#go")
        assert rig.signals(t.home)[0]["suspect"], "the heal is not marked"


@scenario("<button id=new>Start</button>", "<button id=w4>Start</button>", "healed")
def one_arm_of_an_or_never_matched(t: Trial) -> None:
    assert t.find_all("#legacy") == [], "WRONG ELEMENT: for an arm that never matched"
    t.heals("#new", to="#w4")


@scenario(
    "<ul><li class=hit>Lamp</li></ul>",
    "<ul><li class=result>Lamp</li><li class=result>Lamp shade</li></ul>",
    "healed|" + REFUSED,
)
def a_list_of_one_never_heals_to_a_part_of_itself(t: Trial) -> None:
    found = t.find_all(".hit")
    assert not t.released or len(found) in (0, 2), "WRONG ELEMENT: a part of the list"


def rows_with_ids(look: str) -> str:
    row = "<tr><td>{0}</td><td><button id=edit-{0} class={1}>Edit {0}</button></td></tr>"
    return "<table>%s</table>" % "".join(row.format(name, look) for name in ["Ann", "Bob", "Cyd"])


@scenario(rows_with_ids("edit"), rows_with_ids("act"), "healed")
def a_suggestion_under_one_row_serves_the_others_too(t: Trial) -> None:
    rows = t.find_all("tr")
    for row in rows[:1] if t.released else rows:
        t.find(".edit", within=row)
    for signal in rig.signals(t.home) if t.released else []:
        suggestion = (signal["suggestion"]["using"], signal["suggestion"]["value"])
        assert [len(row.find_elements(*suggestion)) for row in rows] == [1, 1, 1], suggestion


PANEL = (
    "<section id=%s><h2>Billing</h2><button class=%s>Edit</button></section><section><h2>Team</h2><button>Edit</button>"
)


@scenario(PANEL % ("billing", "edit"), PANEL % ("w4", "edit"), "healed")
def a_find_under_a_healed_parent(t: Trial) -> None:
    t.is_at(t.find(".edit", within=t.find("#billing")), "section button")


CLOCK = (
    "<p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 20)</script><button id=%s>Stop</button>"
)


@scenario(CLOCK % "stop", CLOCK % "w4", "healed")
def on_a_page_that_never_rests(t: Trial) -> None:
    t.heals("#stop", to="#w4")


QUOTED = '<button %s>Say "it\'s" &lt;b&gt;</button><button>Say no</button>'


@scenario(QUOTED % "id=say", QUOTED % "", "healed")
def a_suggestion_quotes_its_text(t: Trial) -> None:
    t.heals("#say", to="main button")


FORM = "<form id=%s><label>Mail <input name=mail></label><button>Join</button></form><form><input name=q></form>"


@scenario(FORM % "join", FORM % "w4", "healed")
def a_form_is_healed_and_not_what_it_holds(t: Trial) -> None:
    t.heals("#join", to="#w4")


NOTE = "<div class=box><div %s><span>All changes saved</span></div></div>"


@scenario(NOTE % "id=note", NOTE % "id=w4", "healed")
def nested_boxes_with_one_text(t: Trial) -> None:
    t.heals("#note", to="#w4")


def choices(key: str, *names: str) -> str:
    return "".join(f"<label><input type=radio name=ship id={key}-{name}> {name}</label>" for name in names)


@scenario(choices("a", "Post", "Courier"), choices("b", "Pickup", "Courier"), REFUSED)
def a_choice_was_replaced_in_its_group(t: Trial) -> None:
    t.refuses("#a-Post")


def fields(*names: str) -> str:
    return "".join(f"<p><label>{name} <input></label></p>" for name in names)


@scenario(fields("Name", "Mail"), fields("Name", "Phone", "Mail"), "drifted")
def a_field_was_inserted_before_the_one_that_is_counted(t: Trial) -> None:
    t.find("p:nth-child(2) input")


@scenario(
    "<button id=first>Keep</button><button id=second>Discard</button>",
    "<button id=second>Keep</button><button id=first>Discard</button>",
    "drifted",
)
def two_ids_changed_places(t: Trial) -> None:
    t.find("#first")
