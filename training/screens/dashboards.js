// The blocks of a dashboard, which has much that is coloured and boxed, and is no control.

import { div, row } from "./blocks.js";
import { hsl, pale, strong } from "./colours.js";
import { between, chance, maybe, pick, several } from "./random.js";
import { value, words } from "./words.js";

/** @typedef {import("./blocks.js").Block} Block */

/** @type {(width: number, height: number, colour: string) => string} */
function graph(width, height, colour) {
  const count = between(5, 14);
  const points = Array.from({ length: count }, (_, at) => [
    (at * width) / (count - 1),
    between(2, height - 2),
  ]);
  const dots = maybe(0.3, points.map(([x, y]) => `<circle cx=${x} cy=${y} r=3 fill="${colour}" />`).join(""));
  const line = chance(0.5)
    ? `<polyline points="${points}" fill=none stroke="${colour}" stroke-width=${between(1, 3)} />`
    : `<polygon points="0,${height} ${points} ${width},${height}" fill="${colour}" opacity=${between(5, 10) / 10} />`;
  const grid = maybe(
    0.4,
    several(3, 5, (at) => `<path d="M0 ${(at * height) / 4}H${width}" stroke=#8884 />`),
  );
  return `<svg width=${width} height=${height} style=max-width:100%>${grid}${line}${dots}</svg>`;
}

/** @type {Block} */
function chart() {
  const [size, round] = [between(9, 16), pick([0, 2, 99])];
  const key = () =>
    row(
      5,
      div(`width:${size}px;height:${size}px;border-radius:${round}px;background:${strong()}`, "") +
        words(1, 2),
    );
  const ring = `width:${between(50, 140)}px;aspect-ratio:1;border-radius:50%;mask:radial-gradient(#0000 ${between(0, 50)}%,#000 0);
    background:conic-gradient(${strong()} ${between(10, 40)}%,${strong()} 0 70%,${pale()} 0)`;
  return (
    (chance(0.3) ? div(ring, "") : graph(between(200, 600), between(70, 180), strong())) +
    row(12, several(0, 4, key))
  );
}

/** @type {Block} */
function panel(look) {
  const cell = () =>
    div(
      "flex:1;text-align:center",
      pick([graph(70, 45, "#fffd"), look.icon(between(24, 40)), ""]) + div("", pick([value(), words(1, 1)])),
    );
  const lines = several(1, 3, () => row(8, several(1, 4, cell), `margin:${between(4, 20)}px 0`));
  return div(
    `background:${strong()};color:#fff;padding:${between(6, 18)}px;border-radius:4px`,
    maybe(0.5, words(1, 3)) + lines,
  );
}

/** @type {Block} */
function figures(look) {
  const side = between(44, 80);
  const mark = () =>
    div(
      `width:${side}px;height:${side}px;flex:none;display:grid;place-items:center;border-radius:${pick([0, 4, 99])}px;
      background:${strong()};color:${pick(["#fff", "#fff", "#222"])}`,
      look.icon(Math.round(side * 0.45)),
    );
  const one = () =>
    row(
      10,
      mark() + div("", words(1, 2) + div("font-weight:700", value())),
      "padding:8px;box-shadow:0 1px 3px #0004",
    );
  return row(look.gap, several(1, 3, one));
}

/** @type {Block} */
function swatches(look) {
  const [width, hue] = [between(110, 260), between(0, 359)];
  const band = (/** @type {number} */ at) =>
    div(
      `width:${width}px;padding:${between(5, 12)}px;color:#fff;background:${hsl(hue, 70, 40 + 12 * at)}`,
      words(1, 1),
    );
  return row(
    look.gap,
    several(1, 3, () => div("", several(2, 3, band))),
  );
}

/** @type {Block} */
function logos() {
  const logo = () =>
    div(
      `width:${between(36, 70)}px;height:${between(26, 44)}px;overflow:hidden;display:grid;place-items:center;border-radius:${pick([0, 4, 99])}px;
       font:italic 700 ${between(7, 13)}px/1 ${pick(["serif", "sans-serif"])};color:${pick(["#fff", strong()])};border:1px solid #8885;
       background:radial-gradient(circle at ${between(20, 80)}%,${strong()} ${between(0, 40)}%,${pick([pale(), strong()])} 0)`,
      words(1, 2),
    );
  return row(between(4, 14), several(2, 5, logo));
}

/** @type {Block} */
function meters({ colours, library }) {
  const bar = () =>
    div(
      `background:${colours.tint}`,
      div(`height:${between(6, 12)}px;width:${between(10, 95)}%;background:${strong()}`, ""),
    );
  const end = () => (chance(0.5) && library.badge?.(`${between(0, 100)}%`)) || value();
  return several(2, 4, () => row(4, words(1, 3) + div("", end()), "justify-content:space-between") + bar());
}

/** @type {Block} */
const titles = () =>
  several(1, 3, () =>
    div(
      `font-size:${between(20, 34)}px;font-weight:${pick([300, 400, 700])}`,
      `${pick([..."COGQDU0"])}${words(1, 3).toLowerCase()}`,
    ),
  );

/** @type {Block} */
const frames = (look) =>
  several(1, 3, () =>
    div(
      `margin:8px 0;border-radius:4px;${pick(["box-shadow:0 1px 3px #0004", `border:1px solid ${look.colours.line}`])}`,
      div(
        `padding:12px 18px;font-size:17px;border-bottom:1px solid ${look.colours.line}`,
        maybe(0.5, `${look.icon()} `) + words(1, 2),
      ) + div("padding:18px", words(2, 14)),
    ),
  );

/** @type {Block} */
const notes = ({ library }) =>
  words(1, 2) + (library.area?.().replace("</textarea>", `${words(20, 70)}</textarea>`) ?? "");

/** Tags are small, and mostly pale. They come in a row, or one to each line of a table. @type {Block} */
function tags({ colours, icon }) {
  const [radius, height, kind] = [pick([2, 4, 4, 16]), between(20, 30), between(0, 3)];
  const tag = () => {
    const hue = between(0, 359);
    const paint = [
      `background:${hsl(hue, 60, 95)};color:${hsl(hue, 60, 48)};border:1px solid ${hsl(hue, 60, 87)}`,
      `background:${hsl(hue, 70, 96)};color:${hsl(hue, 70, 35)};border:1px solid ${hsl(hue, 70, 75)}`,
      `background:${hsl(hue, 50, 90)};color:${hsl(hue, 60, 28)}`,
      "background:#8882",
    ][kind];
    return div(
      `${paint};border-radius:${radius}px;font-size:${height > 26 ? 13 : 12}px;line-height:${height}px;padding:0 ${height / 3}px;white-space:nowrap`,
      pick([words(1, 1), words(1, 2), `${between(1, 200)}`, `<b>${words(1, 1)}:</b> ${value()}`]),
    );
  };
  const line = () =>
    row(
      12,
      div("width:40%", words(1, 2)) + tag() + div("flex:1", "") + maybe(0.3, icon(16)),
      `padding:${height / 3}px;border-bottom:1px solid ${colours.line}`,
    );
  return chance(0.5) ? several(2, 5, line) : words(1, 2) + row(between(4, 10), several(2, 5, tag));
}

export const DASHBOARD = [
  tags,
  tags,
  chart,
  chart,
  panel,
  panel,
  figures,
  swatches,
  logos,
  meters,
  titles,
  frames,
  notes,
];
