"""The component libraries and icon sets, which of them are held out, and the names of icons."""

from __future__ import annotations

import json
import random
import re
from pathlib import Path
from typing import TypedDict

HERE = Path(__file__).resolve().parent
PACKAGES = HERE / "node_modules"

CLASSES = ["button", "field", "dropdown", "checkbox", "radio", "switch", "icon"]

# For each library of screens/libraries.js: its share of the screens, and its style sheets, of which a screen takes one.
LIBRARIES = {
    "train": {
        "invented": (34, ""),
        "bootstrap5": (3, "bootstrap/dist/css/bootstrap.min.css"),
        "bootswatch5": (7, "bootswatch/dist/*/bootstrap.min.css"),
        "bootstrap3": (2, "bootstrap3/dist/css/bootstrap.min.css"),
        "bootswatch3": (4, "bootswatch3/*/bootstrap.min.css"),
        "bulma": (2, "bulma/css/bulma.min.css"),
        "carbon": (1, "carbon-components/css/carbon-components.min.css"),
        "foundation": (1, "foundation-sites/dist/css/foundation.min.css"),
        "materialize": (2, "materialize-css/dist/css/materialize.min.css"),
        "milligram": (1, "milligram/dist/milligram.css"),
        "mui": (1, "muicss/dist/css/mui.min.css"),
        "onsen-ios": (2, "onsenui/css/onsen-css-components.min.css"),
        "onsen-material": (1, "onsenui/css/onsen-css-components.min.css"),
        "pico": (1, "@picocss/pico/css/pico.min.css"),
        "pure": (1, "purecss/build/pure.css"),
        "semantic": (2, "semantic-ui-css/semantic.min.css"),
        "uikit": (2, "uikit/dist/css/uikit.min.css"),
        "water": (1, "water.css/out/*.min.css"),
    },
    "held-out": {
        "element": (1, "element-theme-chalk/lib/index.css"),
        "primer": (1, "@primer/css/dist/primer.css"),
        "spectre": (1, "spectre.css/dist/spectre.min.css"),
    },
}

# By their Iconify prefixes.
ICON_SETS = {
    "train": "ant-design bi bx carbon clarity f7 fa fa6-regular fa6-solid gg ic ion jam lucide mdi mingcute octicon ri "
    "tabler uil",
    "held-out": "akar-icons eva heroicons iconoir ph",
}

# Each name that the detector gives, and what icon sets call that drawing.
ICON_NAMES = {
    "add": "add plus math-plus",
    "archive": "archive archivebox box-archive archive-box",
    "back": "arrow-left arrow-back chevron-left angle-left left arrow-left-s nav-arrow-left chevron-back "
    "arrow-ios-back keyboard-arrow-left navigate-before arrow-back-ios caret-left left-arrow west",
    "bell": "bell notifications notifications-none",
    "calendar": "calendar calendar-today calendar-blank calendar-days calendar-month calendar-event date-range",
    "cart": "cart shopping-cart cart-shopping",
    "check": "check checkmark done",
    "close": "close x xmark x-mark times multiply cross clear cancel",
    "copy": "copy content-copy file-copy files clone document-duplicate doc-on-doc duplicate",
    "delete": "delete trash trash-can delete-bin trashcan bin trash-bin",
    "down": "arrow-down chevron-down angle-down down arrow-down-s nav-arrow-down arrow-downward arrow-ios-downward "
    "keyboard-arrow-down expand-more caret-down down-arrow south arrow-drop-down",
    "download": "download file-download arrow-down-tray tray-arrow-down cloud-download cloud-arrow-down",
    "edit": "edit pencil pen create mode-edit pen-to-square pencil-square square-pen square-pencil edit-pencil",
    "filter": "filter funnel filter-list",
    "folder": "folder folder-open",
    "forward": "arrow-right arrow-forward chevron-right angle-right right arrow-right-s nav-arrow-right east "
    "chevron-forward arrow-ios-forward keyboard-arrow-right navigate-next arrow-forward-ios caret-right right-arrow",
    "heart": "heart favorite suit-heart",
    "help": "help question question-mark questionmark",
    "home": "home house",
    "info": "info information",
    "lock": "lock locked lock-closed padlock",
    "mail": "mail email envelope",
    "menu": "menu bars navicon hamburger-menu three-bars dehaze line-horizontal three-line-horizontal",
    "more": "more more-horiz more-vert more-horizontal more-vertical dots dots-vertical dots-horizontal ellipsis "
    "ellipsis-v ellipsis-h ellipsis-vertical ellipsis-horizontal three-dots three-dots-vertical dots-three "
    "dots-three-vertical kebab-horizontal overflow-menu-vertical overflow-menu-horizontal",
    "print": "print printer",
    "refresh": "refresh reload sync arrow-clockwise arrows-clockwise rotate-cw arrow-path arrows-rotate refresh-cw "
    "autorenew renew rotate-right arrow-rotate-right arrow-repeat refresh-double arrow-cycle",
    "remove": "minus subtract dash math-minus",
    "save": "save floppy floppy-disk content-save device-floppy",
    "search": "search magnify magnifying-glass",
    "settings": "settings setting cog gear gear-six cog-tooth",
    "share": "share share-nodes share-variant share-social share-network share-android",
    "show": "eye visibility eye-open",
    "star": "star star-border",
    "up": "arrow-up chevron-up angle-up up arrow-up-s nav-arrow-up arrow-upward arrow-ios-upward keyboard-arrow-up "
    "expand-less caret-up up-arrow north arrow-drop-up",
    "upload": "upload file-upload arrow-up-tray tray-arrow-up cloud-upload cloud-arrow-up",
    "user": "user person account",
}
NAME_OF = {synonym: name for name, synonyms in ICON_NAMES.items() for synonym in synonyms.split()}

# Words of an icon's name that say how it is drawn, and not what it shows.
STYLE = re.compile(
    r"\b(outlined?|fill(ed)?|solid|line(?!-horizontal)|bold|light|thin|sharp|round(ed)?|baseline|alt|simple|large|"
    r"small|lg|big|circled?|o|f|\d+)\b|(?<=[a-z])\d$"
)
# Two-tone drawings have half-transparent parts, and a logo is no control.
LEFT_OUT = re.compile(r"two-?tone|duotone|logo|brand|badged|alerted")
UNNAMED_PER_SET = 700


class Icon(TypedDict):
    name: str
    svg: str


def name_of(identifier: str) -> str:
    """The detector's name for an icon, or "" if it has none."""
    return NAME_OF.get(re.sub("-+", "-", STYLE.sub("", identifier)).strip("-"), "")


def icons(split: str) -> list[Icon]:
    """Every icon with a name, and a seeded sample of the others."""
    chosen: list[Icon] = []
    for prefix in ICON_SETS[split].split():
        found = json.loads((PACKAGES / f"@iconify-json/{prefix}/icons.json").read_bytes())
        whole: list[Icon] = []
        for identifier, icon in found["icons"].items():
            if not LEFT_OUT.search(identifier):
                width, height = (icon.get(side, found.get(side, 16)) for side in ("width", "height"))
                whole.append({"name": name_of(identifier), "svg": f'viewBox="0 0 {width} {height}">{icon["body"]}'})
        unnamed = [icon for icon in whole if not icon["name"]]
        random.Random(prefix).shuffle(unnamed)
        chosen += [icon for icon in whole if icon["name"]] + unnamed[:UNNAMED_PER_SET]
    return chosen


def style_sheet(pattern: str, dice: random.Random) -> str:
    """One of the sheets that match, with nothing in it that the browser would fetch from elsewhere."""
    if not pattern:
        return ""
    css = dice.choice(sorted(PACKAGES.glob(pattern))).read_text(encoding="utf-8")
    return re.sub(r"@import\s*url\([^)]*\);|@import\s*\"[^\"]*\";|@font-face\s*\{[^}]*\}", "", css)
