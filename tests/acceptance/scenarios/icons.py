"""A release swaps its icon set. The buttons have no name, and their markup says nothing of what they show."""

from trial import REFUSED, Trial, scenario

SOLID = {
    "pencil": "M3 17v4h4L17.5 10.5l-4-4zM19 9l2-2-4-4-2 2z",
    "bin": "M6 8h12l-1 13H7zM4 4h5l1-1h4l1 1h5v2.5H4z",
    "plus": "M10 3h4v7h7v4h-7v7h-4v-7H3v-4h7z",
}
OUTLINED = {
    "pencil": "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
    "bin": "M3 6h18M9 6V3h6v3M5.5 6l1 15h11l1-15M10 10v7M14 10v7",
    "plus": "M12 4v16M4 12h16",
    "box": "M3 4h18v5H3zM5 9v11h14V9M10 13h4",
}
LINK_OFF = "[strategies.detector]\nweight = 0"


def toolbar(key: str, paths: dict[str, str], *names: str, more: str = "") -> str:
    """Each button's id is `key` and its place in the row. `more` goes on the second."""
    paint = "fill=#333" if paths is SOLID else "fill=none stroke=#333 stroke-width=1.8 stroke-linejoin=round"
    buttons = "".join(
        f"<button id={key}{at} {more * (at == 1)}>"
        f"<svg width=24 height=24><path d='{paths[name]}' {paint} /></svg></button>"
        for at, name in enumerate(names)
    )
    return f"<h2>Shopping list</h2><div>{buttons}</div><p>Three items</p>"


BEFORE = toolbar("a", SOLID, "pencil", "bin", "plus")
SWAPPED = toolbar("b", OUTLINED, "bin", "plus", "pencil")
KEY = "data-testid=second-action"
KEYED = toolbar("a", SOLID, "pencil", "bin", "plus", more=KEY)


@scenario(BEFORE, SWAPPED, "healed", strategy="detector")
def a_swapped_icon_set_heals(t: Trial) -> None:
    t.heals("#a1", to="#b0")


@scenario(BEFORE, SWAPPED, REFUSED, config=LINK_OFF)
def a_swapped_icon_set_needs_the_detector(t: Trial) -> None:
    t.refuses("#a1")


@scenario(BEFORE, toolbar("b", OUTLINED, "pencil", "box", "plus"), REFUSED)
def a_bin_that_became_an_archive_box_is_refused(t: Trial) -> None:
    t.refuses("#a1")


@scenario(KEYED, toolbar("b", OUTLINED, "pencil", "box", "plus", more=KEY), REFUSED)
def another_icon_forbids_a_heal_by_a_kept_key(t: Trial) -> None:
    t.refuses("#a1")


@scenario(KEYED, toolbar("b", OUTLINED, "pencil", "bin", "plus", more=KEY), "healed")
def the_same_icon_allows_a_heal_by_a_kept_key(t: Trial) -> None:
    t.heals("#a1", to="#b1")


ELSEWHERE = toolbar("c", OUTLINED, "bin").replace("Shopping list", "Your account").replace("Three items", "Since May")


@scenario(BEFORE, toolbar("b", OUTLINED, "pencil", "plus") + ELSEWHERE, REFUSED)
def a_bin_among_other_neighbours_is_another_bin(t: Trial) -> None:
    t.refuses("#a1")


@scenario(BEFORE, toolbar("b", OUTLINED, "bin", "plus", "bin"), REFUSED)
def two_bins_are_a_choice(t: Trial) -> None:
    t.refuses("#a1")
