"""A miss is often the answer that the test wants. Waits, absence checks and lists keep their meaning."""

from selenium.webdriver.support import expected_conditions as conditions

from trial import Trial, by, scenario


def later(milliseconds: int, script: str) -> str:
    return f"<script>setTimeout(() => {{ {script} }}, {milliseconds})</script>"


@scenario(
    "<div id=spinner class=box>Loading orders</div><div class=box>Loading tips</div>"
    "<button id=stop onclick='spinner.remove()'>Stop</button>",
    None,
    "",
)
def waiting_for_a_spinner_to_go(t: Trial) -> None:
    t.find("#spinner")
    t.find("#stop").click()
    t.until(conditions.invisibility_of_element_located(by("#spinner")), seconds=2)
    assert t.find_all("#spinner") == []


@scenario(
    "<p id=out></p><script>const bad = location.search.includes('bad');"
    "out.innerHTML = `<span class='note ${bad ? 'error' : 'fine'}'>"
    "Payment ${bad ? 'not ' : ''}accepted</span>`</script>",
    None,
    "",
)
def one_test_sees_an_error_and_another_asserts_its_absence(t: Trial) -> None:
    def succeeds(other: Trial) -> None:
        assert other.find_all(".error") == [], "WRONG ELEMENT: the success note"
        other.absent(".error")

    t.another_test("/?good", succeeds)
    t.open("/?bad")
    t.find(".error")


@scenario(
    "<label><input type=checkbox id=terms> I agree</label><script>terms.checked = !!location.search</script>",
    None,
    "|gone",
)
def a_pseudo_class_is_a_state_not_a_breakage(t: Trial) -> None:
    if t.released:
        t.absent("#terms:checked")
    else:
        t.open("/?ticked")
        t.find("#terms:checked")


PAY = "<style>.ready{outline:0}</style><button id=pay class=btn>Pay</button>"


@scenario(PAY.replace("class=btn", "class='btn ready'"), PAY + later(2500, "pay.classList.add('ready')"), "")
def waiting_for_a_state_class_on_a_slow_day(t: Trial) -> None:
    found = t.until(conditions.presence_of_element_located(by("#pay.ready")))
    assert "ready" in found.get_dom_attribute("class"), "WRONG ELEMENT: the wait ended early"


@scenario(
    "<p id=job>Import finished</p>",
    "<p id=job>Import running</p>" + later(2500, "job.textContent = 'Import finished'"),
    "",
)
def waiting_for_a_text_on_a_slow_day(t: Trial) -> None:
    found = t.until(conditions.presence_of_element_located(by("//p[text()='Import finished']")))
    assert found.text == "Import finished", "WRONG ELEMENT: the wait ended early"


@scenario(
    "<p id=slot><button id=buy>Buy now</button></p>",
    "<p id=slot><button disabled aria-busy=true>Wait…</button></p>"
    + later(2500, "slot.innerHTML = '<button id=buy>Buy now</button>'"),
    "",
)
def the_target_arrives_late_behind_a_placeholder(t: Trial) -> None:
    t.is_at(t.until(conditions.presence_of_element_located(by("#buy"))), "#buy")


LATE = "<p id=slot></p>" + later(1200, "slot.innerHTML = '<button id=%s>Buy now</button>'")


@scenario(LATE % "buy", LATE % "k2", "healed")
def renamed_and_late_under_an_explicit_wait(t: Trial) -> None:
    t.is_at(t.until(conditions.element_to_be_clickable(by("#buy"))), "#slot button")


@scenario(LATE % "buy", LATE % "k2", "healed")
def renamed_and_late_under_an_implicit_wait(t: Trial) -> None:
    t.driver.implicitly_wait(3)
    t.heals("#buy", to="#k2")
    assert t.driver.timeouts.implicit_wait == 3, "the implicit wait changed"


@scenario(LATE % "buy", LATE % "k2", "healed")
def renamed_and_polled_through_find_elements(t: Trial) -> None:
    """thirtyfour's `query()` and Robot Framework look elements up this way."""
    found = t.until(lambda _: t.find_all("#buy"))
    assert len(found) == 1, f"WRONG ELEMENT: {len(found)} matches"
    t.is_at(found[0], "#slot button")


def products(names: str, kind: str) -> str:
    cards = "".join(f"<li class={kind}><b>{name}</b> <button>Add</button></li>" for name in names.split())
    return f"<h1>Products</h1><ul class=list>{cards}</ul><ul><li>Free returns</li><li>Fast delivery</li></ul>"


@scenario(products("Lamp Desk Sofa Rug Vase", "card"), products("Desk Rug Shelf", "card"), "")
def a_list_that_shrank_is_not_broken(t: Trial) -> None:
    assert len(t.find_all(".card")) == (3 if t.released else 5)


@scenario(products("Lamp Desk Sofa", "card"), products("Lamp Desk Sofa Rug", "tile"), "healed")
def a_renamed_list_comes_back_whole(t: Trial) -> None:
    found = t.find_all(".card")
    assert found, "nothing found"
    assert found == t.js("return [...document.querySelectorAll('.list li')]"), "WRONG ELEMENT: not the list"


@scenario(
    products("Lamp Desk Sofa", "card"),
    products("", "card").replace("class=list>", "class=list><li class=empty>No products found</li>"),
    "|gone",
)
def an_empty_list_stays_empty(t: Trial) -> None:
    assert len(t.find_all(".card")) == (0 if t.released else 3), "WRONG ELEMENT: in an empty list"


@scenario(
    PAY.replace("class=btn", "class='btn ready'"),
    PAY.replace("class=btn", "class='btn warming'") + later(2500, "pay.className = 'btn ready'"),
    "",
)
def waiting_for_one_state_class_to_replace_another(t: Trial) -> None:
    found = t.until(conditions.presence_of_element_located(by("#pay.ready")))
    assert "ready" in found.get_dom_attribute("class"), "WRONG ELEMENT: the wait ended early"


STEP = (
    '<button id=next-1 onclick="setTimeout(() => '
    "this.outerHTML = '<button id=next-2>Next</button>', 1500)\">Next</button>"
)


@scenario(STEP, None, "")
def the_next_step_looks_just_like_this_one(t: Trial) -> None:
    t.find("#next-1").click()
    found = t.until(conditions.presence_of_element_located(by("#next-2")))
    assert found.get_dom_attribute("id") == "next-2", "WRONG ELEMENT: the step before"


@scenario(
    "<button>Edit</button>"
    "<script>if (location.search == '?admin') document.write('<button id=drop>Delete</button>')</script>",
    None,
    "",
)
def absent_for_this_role_and_present_on_another_shard(t: Trial) -> None:
    if not t.released:
        t.another_test("/?admin", lambda admin: admin.find("#drop"))
    assert t.find_all("#drop") == [], "WRONG ELEMENT: a viewer has no such button"
