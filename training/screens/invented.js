// A library with random styles. Most applications style their own controls, or leave them to the browser.

import { hsl, pale, strong } from "./colours.js";
import { button, input, select, textarea, tick } from "./libraries.js";
import { between, chance, maybe, pick } from "./random.js";

/** @typedef {import("./colours.js").Palette} Palette */

/** @type {(colours: Palette, radius: number) => string} */
function buttonStyle({ page, text, line, tint }, radius) {
  const colour = strong();
  const look = pick([
    `background:${colour};color:#fff;border:0`,
    `background:${colour};color:#fff;border:1px solid #0003`,
    `background:${hsl(between(0, 359), between(0, 80), between(55, 72))};color:${pick(["#fff", "#222"])};border:0`,
    `background:${pick([page, tint])};color:${text};border:1px solid ${line}`,
    `background:${tint};color:${pick([text, colour])};border:0`,
    `background:none;color:${colour};border:${between(1, 2)}px solid ${colour}`,
    `background:none;color:${text};border:${between(1, 2)}px solid ${pick([line, text])}`,
    `background:linear-gradient(${page},${tint});color:${text};border:1px solid ${line}`,
  ]);
  const size = `font-size:${between(11, 17)}px;padding:${between(4, 12)}px ${between(7, chance(0.8) ? 24 : 60)}px`;
  return `${look};${size};border-radius:${radius}px;font-family:inherit;line-height:1.25;white-space:nowrap;
    font-weight:${pick([400, 400, 700])};${maybe(0.2, "text-transform:uppercase;")}
    ${maybe(0.2, "box-shadow:0 1px 3px #0004;")}`;
}

/** @type {(colours: Palette, radius: number) => string} */
function fieldStyle({ page, text, line, tint, accent, dark }, radius) {
  const round = `border-radius:${radius}px`;
  const outlined = `background:${dark ? page : "#fff"};border:1px solid ${line};${round}`;
  const look = pick([
    outlined,
    outlined,
    outlined,
    `${outlined};box-shadow:inset 0 1px 2px #0002`,
    `background:${page};border:${between(1, 2)}px solid ${pick([accent, text, line])};${round}`,
    `background:${tint};border:1px solid ${line};${round}`,
    `background:${tint};border:0;${round}`,
    `background:${pick([tint, "none"])};border:0;border-bottom:1px solid ${text};border-radius:4px 4px 0 0`,
  ]);
  return `${look};color:${text};font-family:inherit;font-size:${between(12, 17)}px;box-sizing:border-box;
    padding:${between(2, 12)}px ${between(4, 14)}px;`;
}

/** @type {(colour: string) => string} */
function arrow(colour) {
  const stroked = `fill='none' stroke='${colour}' stroke-width='${between(1, 2)}'`;
  const shape = pick([
    `d='M3 6l5 5 5-5' ${stroked}`,
    `d='M3 6l5 5 5-5z' fill='${colour}'`,
    `d='M5 6l3-3 3 3M5 10l3 3 3-3' ${stroked}`,
  ]);
  const svg = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'><path ${shape}/></svg>`;
  return `appearance:none;padding-right:32px;background-repeat:no-repeat;background-size:${between(12, 20)}px;
    background-position:right ${between(4, 12)}px center;
    background-image:url(&quot;data:image/svg+xml,${encodeURIComponent(svg)}&quot;);`;
}

/** @type {(colours: Palette, kind: "checkbox" | "radio") => string} */
function drawnTick({ page, text, line, accent }, kind) {
  const [size, isOn, isFilled] = [between(13, 24), chance(0.4), chance(0.65)];
  const ink = isFilled ? "#fff" : accent;
  const mark =
    kind === "radio"
      ? `<circle cx=8 cy=8 r=${between(3, 5)} fill="${ink}" />`
      : `<path d="M3 8l3.5 3.5L13 5" fill=none stroke="${ink}" stroke-width=${between(2, 3)} />`;
  return `<svg viewBox="0 0 16 16" style="box-sizing:border-box;width:${size}px;height:${size}px;display:block;
    border:${between(1, 2)}px solid ${isOn ? accent : pick([line, text, "#888"])};
    border-radius:${kind === "radio" ? 99 : between(0, 4)}px;background:${isOn && isFilled ? accent : page}">
    ${isOn ? mark : ""}</svg>`;
}

/** @type {(colours: Palette) => string} */
function drawnSwitch({ line, accent }) {
  const [height, isOn, inset] = [between(14, 31), chance(0.5), pick([2, 2, 3, -3])];
  const knob = inset < 0 && isOn ? accent : "#fff";
  const track = isOn ? pick([accent, "#34c759"]) : line;
  return `<div style="position:relative;height:${height}px;width:${(height * between(16, 22)) / 10}px;margin:3px;
    border-radius:99px;background:${track}"><div style="position:absolute;top:${inset}px;bottom:${inset}px;
    ${isOn ? "right" : "left"}:${inset}px;aspect-ratio:1;border-radius:99px;background:${knob};
    box-shadow:0 1px 2px #0005"></div></div>`;
}

/** @type {(colours: Palette) => import("./libraries.js").Library} */
export function invent(colours) {
  const radius = pick([0, 2, 3, 4, 4, 4, 6, 8, 12, 20]);
  const isNative = chance(0.15);
  const field = isNative ? "" : fieldStyle(colours, Math.min(radius, pick([8, 20])));
  const ownArrow = isNative ? "" : maybe(0.5, arrow(colours.text));
  const width = () => pick(["", "width:100%", "width:100%", `width:${between(50, 420)}px`]);
  /** @param {string} style */
  const styled = (style) => `style="${style};max-width:100%"`;
  /** @param {"checkbox" | "radio"} kind */
  const anyTick = (kind) => {
    const own = maybe(0.3, `accent-color:${colours.accent};zoom:${between(10, 15) / 10}`);
    return chance(0.5) ? tick(kind, "", styled(own)) : drawnTick(colours, kind);
  };
  return {
    button: (content) => button("", styled(isNative ? "" : buttonStyle(colours, radius)))(content),
    field: () => input("", styled(field + width())),
    area: () => textarea("", styled(field + pick(["width:100%", `width:${between(250, 700)}px`]))),
    dropdown: () => select("", styled(field + ownArrow + pick(["", width()]))),
    checkbox: () => anyTick("checkbox"),
    radio: () => anyTick("radio"),
    switch: () => drawnSwitch(colours),
    badge: (text) =>
      `<span style="font-size:${between(9, 12)}px;font-weight:700;line-height:1.1;white-space:nowrap;
       padding:${between(1, 3)}px ${between(3, 7)}px;border-radius:${pick([2, 4, 99])}px;
       ${chance(0.8) ? `background:${strong()};color:#fff` : `background:${pale()};color:#333`}">${text}</span>`,
  };
}
