// Draws one screen, and gives its labels.

import { ANY, button, div, list, row, searchBox, WITHOUT_CONTROLS } from "./blocks.js";
import { palette, strong } from "./colours.js";
import { DASHBOARD } from "./dashboards.js";
import { invent } from "./invented.js";
import { LIBRARIES } from "./libraries.js";
import { between, chance, maybe, pick, seed, several } from "./random.js";
import { chooseLanguage, words } from "./words.js";

/** @typedef {import("./blocks.js").Look} Look */
/** @typedef {{name: string, svg: string}} Icon */

const FONTS = [
  ...["Roboto", "Open Sans", "Source Sans 3", "Inter", "Lato", "Montserrat", "Noto Serif"],
  ...["Liberation Sans", "Liberation Sans", "DejaVu Sans", "Liberation Serif"],
];

/** @type {Icon[][]} the icons with a name, and the others */
let iconPools = [];

/** @param {number} size */
function icon(size = between(14, 24)) {
  const { name, svg } = pick(pick(iconPools));
  return `<span data-control=icon data-ink data-name="${name}" style="display:inline-block;flex:none;line-height:0;
    vertical-align:middle;padding:1px"><svg width=${size} height=${size} ${svg}</svg></span>`;
}

/** @param {Element} element */
function fillOf(element) {
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const colour = getComputedStyle(at).backgroundColor;
    if (colour !== "rgba(0, 0, 0, 0)") return colour;
  }
  return "rgb(255, 255, 255)";
}

/** @type {(name: string) => Look} */
function lookOf(name) {
  const library = LIBRARIES[name];
  const gap = between(4, 22);
  if (!library) {
    const colours = palette(chance(0.2));
    return { library: invent(colours), colours, icon, gap };
  }
  const page = library.lightOnly ? "rgb(255, 255, 255)" : fillOf(document.body);
  const colours = palette(Number(page.match(/\d+/g)?.[1]) < 128);
  return { library, colours: { ...colours, page }, icon, gap };
}

/** @type {(look: Look, blocks: import("./blocks.js").Block[]) => string} */
function card(look, blocks) {
  const { page, text, line, tint, accent, dark } = look.colours;
  const edge = pick(["", "", `border:1px solid ${line}`, "box-shadow:0 1px 4px #0004"]);
  const bar = pick([
    `background:${tint}`,
    `background:${accent};color:#fff`,
    `border-bottom:1px solid ${line}`,
  ]);
  const title = row(
    12,
    div("flex:1", words(1, 3)) + several(0, 2, () => icon(14)),
    `padding:${between(6, 12)}px;${bar}`,
  );
  const body = several(1, 3, () => div(`margin-bottom:${look.gap}px`, pick(blocks)(look)));
  return div(
    `background:${page};color:${text};color-scheme:${dark ? "dark" : "light"};${edge};overflow:hidden;
     border-radius:${pick([0, 4, 10])}px;margin-bottom:${look.gap}px`,
    maybe(0.35, title) + div(`padding:${between(6, 18)}px`, body),
  );
}

/** @param {Look} look */
function header(look) {
  const { page, text, line } = look.colours;
  const fill = pick([
    `background:${strong()};color:#fff`,
    `background:${page};color:${text};border-bottom:1px solid ${line}`,
  ]);
  const search = div(`width:${between(140, 500)}px`, chance(0.5) ? searchBox(look) : look.library.field());
  const links = several(0, 3, () => `<span>${words(1, 1)}</span>`);
  const end = maybe(0.5, search) + several(0, 3, () => icon()) + maybe(0.3, button(look));
  const title = div("font-size:20px;flex:1;white-space:nowrap", words(1, 2));
  return row(
    16,
    icon() + title + (innerWidth > 600 ? links + end : icon()),
    `padding:${between(6, 16)}px 16px;${fill}`,
  );
}

/** @type {(name: string, hasDashboards: boolean) => string} */
function compose(name, hasDashboards) {
  const look = lookOf(name);
  const isBare = chance(0.04);
  const blocks = isBare ? WITHOUT_CONTROLS : [...ANY, ...(hasDashboards ? [...DASHBOARD, ...DASHBOARD] : [])];
  // Invented screens change their look from card to card, so that one screen teaches more.
  const column = () =>
    div(
      "flex:1;min-width:0",
      several(9, 9, () => card(lookOf(name), blocks)),
    );
  const isWide = innerWidth > 600;
  const side = lookOf(name);
  const sidebar = div(
    `width:${between(170, 270)}px;padding:8px;background:${side.colours.page};color:${side.colours.text}`,
    maybe(0.5, div("margin:8px 0", chance(0.5) ? searchBox(side) : side.library.field())) +
      several(3, 3, () => list(side)),
  );
  const columns = several(1, isWide ? pick([1, 3, 3, 4]) : 1, column);
  const main = div(
    `display:flex;gap:${look.gap}px;padding:${pick([0, look.gap])}px;background:${pick([look.colours.page, look.colours.tint])}`,
    maybe(isWide && !isBare ? 0.45 : 0, sidebar) + columns,
  );
  const dialog = div(
    "position:fixed;inset:0;z-index:99;background:#0006;pointer-events:none;display:grid;place-items:center",
    div(`pointer-events:auto;width:min(90%,${between(320, 600)}px)`, card(look, blocks)),
  );
  return maybe(isBare ? 0 : 0.7, header(look)) + main + maybe(0.06, dialog);
}

/** A button with no fill or border of its own looks like any other text. @param {Element} element */
function isDrawn(element) {
  const style = getComputedStyle(element);
  const hasBorder =
    Number.parseFloat(style.borderTopWidth) > 0 && style.borderTopColor !== "rgba(0, 0, 0, 0)";
  const hasFill =
    fillOf(element) !== fillOf(element.parentElement ?? element) || style.backgroundImage !== "none";
  return hasBorder || hasFill || style.boxShadow !== "none";
}

function labels() {
  return [...document.querySelectorAll("[data-control]")].flatMap((element) => {
    const { control, name, ink } = /** @type {HTMLElement} */ (element).dataset;
    const box = element.getBoundingClientRect();
    const card = element.closest("[style*='overflow:hidden']")?.getBoundingClientRect() ?? box;
    const [left, top] = [Math.max(box.left, card.left, 0), Math.max(box.top, 0)];
    const [right, bottom] = [Math.min(box.right, card.right, innerWidth), Math.min(box.bottom, innerHeight)];
    if (right - left < 8 || bottom - top < 8 || (control === "button" && !isDrawn(element))) return [];
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const isCovered = !element.parentElement?.contains(onTop) && !onTop?.contains(element);
    return isCovered ? [] : [{ control, name, ink: ink !== undefined, box: [left, top, right, bottom] }];
  });
}

/** @type {(icons: Icon[], fonts: string) => void} */
function prepare(icons, fonts) {
  iconPools = [icons.filter((one) => one.name), icons.filter((one) => !one.name)];
  document.head.insertAdjacentHTML("beforeend", fonts);
}

/** @type {(number: number, library: string, css: string, hasDashboards: boolean) => Promise<object[]>} */
async function draw(number, library, css, hasDashboards) {
  seed(number);
  const { body, documentElement: root } = document;
  /** @type {Element} */ (document.getElementById("library")).textContent = css;
  root.dir = chooseLanguage() === "ar" ? "rtl" : "ltr";
  Object.assign(root.dataset, { theme: pick(["light", "dark"]), colorMode: "light", lightTheme: "light" });
  root.style.overflow = pick(["hidden", "auto"]);
  body.style.cssText = `margin:0;padding:0;max-width:none;font-size:${between(12, 17)}px;
    font-family:'${pick(FONTS)}','Noto Sans JP','Noto Sans Arabic'`;
  body.innerHTML = compose(library, hasDashboards);
  for (const field of body.querySelectorAll("input")) {
    if (field.dataset.indent) field.style.setProperty(`padding-${field.dataset.indent}`, "34px");
    if ("wide" in field.dataset) Object.assign(field.style, { width: "100%", boxSizing: "border-box" });
  }
  // Fonts start to load at the first layout.
  body.getBoundingClientRect();
  await document.fonts.ready;
  for (const animation of document.getAnimations()) animation.cancel();
  return labels();
}

/** White on black, in cells of a grid. @type {(icons: Icon[], cell: number) => void} */
function drawIcons(icons, cell) {
  const size = (cell * 3) / 4;
  const one = (/** @type {Icon} */ { svg }) =>
    `<svg width=${size} height=${size} style="margin:${cell / 8}px" ${svg}</svg>`;
  document.documentElement.style.overflow = "hidden";
  document.body.style.cssText = "margin:0;background:#000;color:#fff;display:flex;flex-wrap:wrap";
  document.body.innerHTML = icons.map(one).join("");
}

Object.assign(window, { prepare, draw, drawIcons });
