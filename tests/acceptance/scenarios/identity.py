"""A wrong element that passes is worse than a missing element that fails."""

from trial import REFUSED, Trial, scenario


def people(names: list[str], key: str) -> str:
    rows = "".join(
        f"<tr><td>{name}</td><td>{name.lower()}@example.test</td>"
        f"<td><button id={key}{sum(map(ord, name)) % 97}>Edit</button></td></tr>"
        for name in names
    )
    return f"<table>{rows}</table>"


BOB = sum(map(ord, "Bob")) % 97


@scenario(
    "<button id=save>Save</button><button id=save-all>Save all</button>",
    "<button id=save-all>Save all</button><button id=k77>Save</button>",
    "healed",
)
def neighbour_has_a_similar_id_and_label(t: Trial) -> None:
    t.heals("#save", to="#k77")


@scenario(
    "<form><button id=save>Save</button><button>Delete account</button></form>",
    "<form><button>Delete account</button></form>",
    "gone",
)
def removed_and_its_neighbour_took_its_place(t: Trial) -> None:
    t.refuses("#save")


@scenario(
    "<button id=basic style='width:600px'>Choose plan A</button>",
    "<button id=pro style='width:600px'>Choose plan B</button>",
    REFUSED,
)
def replaced_by_nearly_the_same_pixels(t: Trial) -> None:
    t.refuses("#basic")


@scenario("<button id=on>Subscribe</button>", "<button id=off>Unsubscribe</button>", REFUSED)
def replaced_by_its_opposite(t: Trial) -> None:
    t.refuses("#on")


@scenario(
    "<input id=email><input id=phone>",
    "<input id=phone>",
    "gone",
)
def blank_field_removed_beside_its_twin(t: Trial) -> None:
    t.refuses("#email")


@scenario(people(["Ann", "Bob", "Cyd"], "e"), people(["Cyd", "Ann", "Dee", "Bob"], "row-act-"), "healed")
def rows_reordered(t: Trial) -> None:
    t.heals(f"#e{BOB}", to="tr:nth-child(4) button")


@scenario(people(["Ann", "Bob", "Cyd"], "e"), people(["Ann", "Dee", "Cyd"], "e"), REFUSED)
def row_replaced_by_another_record(t: Trial) -> None:
    t.refuses("//tr[td='Bob']//button")


@scenario(
    "<div style='text-align:center'><button id=next>Continue</button></div>",
    "<div style='display:flex;justify-content:space-between'><button>Continue</button><button>Continue</button></div>",
    "ambiguous",
)
def one_button_became_two_identical_ones(t: Trial) -> None:
    t.refuses("#next")


@scenario(
    "<button id=send style='background:#0d6efd;color:#fff'>Send</button>",
    "<button disabled style='background:#777;color:#fff'>Send</button>"
    "<button class=v style='background:#0d6efd;color:#fff'>Send</button>",
    REFUSED,
)
def a_disabled_grey_twin_took_its_place(t: Trial) -> None:
    t.proposes("#send", ".v")


CARD = "<article id=%s><h3>%s</h3>%s</article>"
REMOVE = "<button class=remove>Remove</button>"


@scenario(
    CARD % ("a", "Lamp", REMOVE) + CARD % ("b", "Desk", REMOVE),
    CARD % ("a", "Lamp", "") + CARD % ("b", "Desk", REMOVE),
    "gone",
)
def a_find_inside_a_parent_stays_inside_it(t: Trial) -> None:
    t.refuses(".remove", within=t.find("#a"))


@scenario(
    {
        "/cart": "<button class=main>Pay</button><button>Close account</button>",
        "/account": "<button class=main>Close account</button>",
    },
    {
        "/cart": "<button>Close account</button><button class=cta>Pay</button>",
        "/account": "<button class=main>Close account</button>",
    },
    "healed",
)
def one_locator_means_two_things_on_two_pages(t: Trial) -> None:
    t.open("/account")
    t.find(".main")
    t.open("/cart")
    t.heals(".main", to=".cta")
    t.open("/account")
    t.find(".main")


@scenario("<button id=save>Save</button>", None, "")
def a_locator_that_never_worked_fails_as_before(t: Trial) -> None:
    t.find("#save")
    t.absent("#svae")


@scenario(
    "<p id=bar><button>View</button><button>Edit</button></p>",
    "<p id=bar><button>View</button><button>Delete</button><button>Edit</button></p>",
    "drifted",
)
def selector_still_matches_but_another_element(t: Trial) -> None:
    t.is_at(t.find("#bar button:nth-child(2)"), "#bar button:nth-child(2)")


@scenario("<p>Order <b id=number>10417</b></p>", "<p>Order <b id=number>88302</b></p>", "")
def changing_data_is_not_drift(t: Trial) -> None:
    t.find("#number")


@scenario(
    "<p>Order <b id=number>10417</b></p><p>Items <b>3</b></p>",
    "<p>Order <b id=k9>88302</b></p><p>Items <b>5</b></p>",
    "healed",
)
def a_value_is_known_by_its_label(t: Trial) -> None:
    t.heals("#number", to="#k9")


@scenario(people(["Ann", "Bob"], "e"), people(["Dee", "Ann", "Bob"], "e"), "")
def a_new_first_row_is_not_drift(t: Trial) -> None:
    t.find("tr:first-child button")


PLANS = "".join(
    f"<section><h3>{plan}</h3><a href=/about/{plan}>Details</a> <a class=%s href=/buy/{plan}>Buy</a></section>"
    for plan in ("Solo", "Team")
)


@scenario(PLANS % ("buy", "buy"), PLANS % ("cta", "cta"), "healed")
def one_locator_under_several_parents(t: Trial) -> None:
    for number, section in enumerate(t.find_all("section"), 1):
        t.is_at(t.find(".buy", within=section), f"section:nth-of-type({number}) a:last-child")
