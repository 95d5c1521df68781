// What a screen is made of: blocks with controls, and blocks that only look as if they had some.

import { hsl, pale, strong } from "./colours.js";
import { tick } from "./libraries.js";
import { between, chance, maybe, pick, several } from "./random.js";
import { value, words } from "./words.js";

/**
 * @typedef {object} Look
 * @property {import("./libraries.js").Library} library
 * @property {import("./colours.js").Palette} colours
 * @property {(size?: number) => string} icon
 * @property {number} gap
 */

/** @typedef {(look: Look) => string} Block */

/** @type {(style: string, content: string) => string} */
export const div = (style, content) => `<div style="${style}">${content}</div>`;

/** @type {(gap: number, content: string, more?: string) => string} */
export const row = (gap, content, more = "flex-wrap:wrap") =>
  div(`display:flex;align-items:center;gap:${gap}px;${more}`, content);

/** @type {(look: Look, kind: "checkbox" | "radio" | "switch") => string} */
function mark({ library }, kind) {
  const drawn = library[kind];
  const shown = drawn || kind !== "switch" ? kind : "checkbox";
  const style = `display:inline-flex;align-items:center;padding:${drawn ? 3 : 1}px;flex:none`;
  return `<span data-control=${shown} data-ink style="${style}">${drawn?.() ?? tick(shown)}</span>`;
}

/** @type {Block} */
export function button({ library, icon }) {
  const text = chance(0.07) ? String(between(1, 30)) : words(1, chance(0.85) ? 2 : 4);
  return library.button(chance(0.18) ? `${icon(between(13, 18))} ${text}${maybe(0.1, " ▾")}` : text);
}

/** A field with an icon in it, or with something joined to its end. @type {Block} */
export function searchBox(look) {
  const { library, icon, colours } = look;
  const [side, field] = [pick(["left", "right"]), library.field()];
  if (chance(0.5)) {
    const inside = div(
      `position:absolute;${side}:9px;top:calc(50% - 9px);line-height:0`,
      icon(between(14, 18)),
    );
    return div("position:relative", field.replace("<input", `<input data-indent=${side} data-wide`) + inside);
  }
  const frame = `border:1px solid ${colours.line};background:${pick([colours.tint, colours.page])}`;
  const end = chance(0.3)
    ? button(look)
    : div(`display:grid;place-items:center;padding:0 9px;${frame}`, icon(15));
  const order = side === "left" ? "row-reverse" : "row";
  return div(
    `display:flex;flex-direction:${order}`,
    div("flex:1;min-width:0", field.replace("<input", "<input data-wide")) + end,
  );
}

/** @type {Block} */
const entry = (look) =>
  chance(0.27) ? look.library.dropdown() : chance(0.8) ? look.library.field() : searchBox(look);

/** @type {Block} */
const badge = ({ library }) => library.badge?.(pick([words(1, 1), String(between(1, 99))])) ?? "";

/** @type {Block} */
function choices(look) {
  const kind = /** @type {"radio"} */ (pick(["checkbox", "checkbox", "radio", "radio", "switch"]));
  const order = pick(["", "", "", "flex-direction:row-reverse;justify-content:space-between"]);
  const items = several(1, 4, () =>
    row(between(1, 8), `${mark(look, kind)}<span>${words(1, 4)}</span>`, order),
  );
  return chance(0.5) ? row(look.gap, items) : items;
}

/** @type {Block} */
const buttons = (look) =>
  chance(0.12)
    ? div("display:grid;max-width:480px", button(look))
    : row(
        pick([0, 4, 6, 8, 12]),
        several(1, 4, () => button(look)),
        `flex-wrap:wrap;justify-content:${pick(["start", "end"])}`,
      );

/** @type {Block} */
function form(look) {
  const beside = chance(0.4) ? between(90, 200) : 0;
  const rule = maybe(0.25, `border-bottom:1px solid ${look.colours.line}`);
  const weight = pick([400, 700]);
  const line = () => {
    const label = div(
      `font-weight:${weight};flex:none;width:${beside || 300}px`,
      words(1, 2) + maybe(0.3, ":"),
    );
    const control = chance(0.12) && look.library.area ? look.library.area() : entry(look);
    const hint = maybe(0.2, div("font-size:11px;opacity:.7", words(3, 9)));
    const body = beside
      ? row(8, label + div("flex:1;min-width:0", control + hint), "")
      : label + control + hint;
    return div(`padding:${look.gap / 2}px 0;${rule}`, chance(0.25) ? choices(look) : body);
  };
  return several(1, 4, line) + maybe(0.7, buttons(look));
}

/** @type {Block} */
function toolbar(look) {
  const narrow = () => div(`max-width:${between(90, 300)}px`, entry(look));
  const parts = [button, button, narrow, narrow, () => look.icon(), () => `<span>${words(1, 3)}</span>`];
  return row(
    pick([0, 4, 8, 12]),
    several(2, 5, () => pick(parts)(look)),
  );
}

/** @type {Block} */
function icons(look) {
  const [size, { line, tint }] = [between(14, 26), look.colours];
  const frame = pick([
    "",
    "",
    `border:1px solid ${line}`,
    `background:${tint}`,
    `background:${strong()};color:#fff`,
  ]);
  const style = `line-height:0;padding:${between(4, 10)}px;border-radius:${pick([0, 4, 99])}px;${frame}`;
  return row(
    between(0, 12),
    several(2, 8, () => div(style, look.icon(size))),
  );
}

/** @type {Block} */
function table(look) {
  const { library, colours } = look;
  const first = pick([value, value, () => mark(look, "checkbox"), () => mark(look, "checkbox")]);
  const kinds = [
    value,
    value,
    value,
    value,
    value,
    link,
    badge,
    progress,
    () => look.icon(16),
    button,
    entry,
  ];
  const columns = [first, ...Array.from({ length: between(1, 4) }, () => pick(kinds))];
  const classes = library.table && chance(0.8) ? pick(library.table.split(",")) : undefined;
  const border = `${pick(["border", "border-bottom"])}:1px solid ${colours.line}`;
  const cell = classes === undefined ? `style="padding:${between(2, 10)}px 8px;${border}"` : "";
  const stripe = maybe(0.4, `style="background:${colours.tint}"`);
  const head = columns.map(() => `<th ${cell}>${words(1, 2)}`).join("");
  const line = () => columns.map((column) => `<td ${cell}>${column(look)}`).join("");
  return `<table class="${classes ?? ""}" style="width:${pick(["100%", "100%", "auto"])};border-collapse:collapse"><tr ${pick([stripe, `style="background:${colours.tint}"`])}>${head}
    ${several(2, 6, (index) => `<tr ${index % 2 ? stripe : ""}>${line()}`)}</table>`;
}

/** @type {Block} */
export function list(look) {
  const { line, tint, accent } = look.colours;
  const [hasIcons, padding] = [chance(0.6), between(4, 13)];
  const rule = pick(["", `border-bottom:1px solid ${line}`, `border:1px solid ${line};margin-top:-1px`]);
  const ends = [() => "", () => "", value, badge, () => look.icon(14)];
  const end = pick([...ends, ...ends, () => mark(look, "switch"), () => mark(look, "checkbox")]);
  const current = pick([`background:${tint}`, `background:${accent};color:#fff`, "font-weight:700"]);
  const bar = pick([`background:${tint}`, `background:${accent};color:#fff`, ""]);
  const caption = div(
    `padding:8px 10px;margin-top:12px;font-size:12px;font-weight:700;text-transform:uppercase;${bar}`,
    words(1, 2),
  );
  return (
    maybe(0.4, caption) +
    several(2, 7, () =>
      row(
        10,
        (hasIcons ? look.icon() : "") + div("flex:1", words(1, 3)) + end(look),
        `padding:${padding}px 10px;${rule};${maybe(0.15, `${current};border-radius:${pick([0, 4])}px`)}`,
      ),
    )
  );
}

/** @type {Block} */
const link = ({ colours }) =>
  `<span style="color:${colours.accent};${maybe(0.4, "text-decoration:underline")}">${words(1, 3)}</span>`;

/** @type {Block} */
const progress = ({ colours }) =>
  div(
    `background:${colours.tint};min-width:60px;border-radius:${pick([0, 4, 99])}px;overflow:hidden`,
    div(`height:${between(4, 18)}px;width:${between(5, 95)}%;background:${strong()}`, ""),
  );

/** @type {Block} */
function prose(look) {
  const shade = pick([look.colours.tint, look.colours.dark ? "#554" : pale()]);
  const code = () =>
    `<span style="font-family:monospace;padding:1px 4px;background:${shade}">${value()}</span>`;
  const sentence = () => `${words(3, 12)} ${pick([link, code, badge, value, value])(look)}. `;
  const heading = div(`font-size:${between(16, 36)}px;font-weight:${pick([300, 700])}`, words(1, 4));
  const bullets = several(2, 4, () =>
    div(`display:list-item;margin:0 24px;list-style:${pick(["disc", "circle", "square"])}`, words(2, 6)),
  );
  return maybe(0.6, heading) + several(1, 4, sentence) + maybe(0.3, bullets);
}

/** @type {Block} */
function listing({ colours }) {
  const fill = pick([`background:${colours.tint}`, "background:#2b2b30;color:#eee", ""]);
  const line = () =>
    div(
      `padding-left:${between(0, 3) * 16}px;${maybe(0.1, `background:${pale()};color:#222`)}`,
      several(
        1,
        4,
        () =>
          `<span style="${maybe(0.4, `color:${strong()}`)}">${value()}</span> ${pick(["=", "{", "[]", "()", ""])} `,
      ),
    );
  return div(
    `font:13px/1.5 'Roboto Mono',monospace;padding:12px;border-radius:4px;${fill}`,
    several(1, 8, line),
  );
}

/** @type {Block} */
function notice(look) {
  const text = maybe(0.4, `${look.icon()} `) + words(3, 14);
  if (look.library.notice && chance(0.6)) return look.library.notice(text);
  const edge = pick(["border:1px solid", "border-left:4px solid", "outline-color:"]);
  const fill = pick([`background:${pale()};color:#222`, `background:${strong()};color:#fff`]);
  return div(`padding:${between(6, 18)}px;border-radius:4px;${fill};${edge} ${strong()}`, text);
}

/** @type {Block} */
function tabs({ colours: { line, accent } }) {
  const current = pick([`border-bottom:2px solid ${accent}`, `border:1px solid ${line};border-bottom:0`]);
  const tab = (/** @type {number} */ index) =>
    div(`padding:8px 14px;${index === 1 ? current : ""}`, words(1, 1));
  return row(0, several(2, 5, tab), `border-bottom:1px solid ${line};overflow:hidden`);
}

/** @type {Block} */
function tiles(look) {
  const tile = () =>
    div(
      `flex:1;padding:${between(10, 22)}px;border-radius:4px;min-width:90px;
       ${pick([`background:${strong()};color:#fff`, `border:1px solid ${look.colours.line}`])}`,
      div("font-size:28px;font-weight:700", String(between(1, 999))) +
        words(1, 2) +
        maybe(0.3, progress(look)),
    );
  return row(look.gap, several(2, 4, tile));
}

/** @type {Block} */
function picture() {
  const colour = () => hsl(between(0, 359), between(0, 80), between(15, 90));
  const blot = () =>
    `radial-gradient(at ${between(0, 100)}% ${between(0, 100)}%,${colour()},#0000 ${between(10, 70)}%),`;
  const paint = () => `background:${several(2, 6, blot)}${colour()}`;
  const size = between(24, 64);
  const avatar = () =>
    div(`width:${size}px;height:${size}px;border-radius:99px;${paint()}`, "") + words(1, 2);
  const bar = () => div(`flex:1;max-width:50px;height:${between(5, 100)}%;background:${colour()}`, "");
  return pick([
    div(`height:${between(60, 200)}px;${paint()}`, ""),
    row(8, several(1, 3, avatar)),
    div(
      "display:flex;align-items:end;gap:9px;height:130px;border:solid #888;border-width:0 0 1px 1px",
      several(4, 12, bar),
    ),
  ]);
}

/** @type {Block[]} */
export const WITHOUT_CONTROLS = [prose, prose, listing, tabs, tiles, picture, progress];

/** @type {Block[]} */
export const ANY = [
  ...[form, form, form, form, form, toolbar, toolbar, toolbar, buttons, buttons, choices, choices],
  ...[icons, table, table, list, list, notice, notice, ...WITHOUT_CONTROLS],
];
