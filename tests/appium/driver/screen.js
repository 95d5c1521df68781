// A test sketches a screen as a tree of widgets. This lays it out in points, and paints it.

import sharp from "sharp";

export const WIDTH = 390;
export const HEIGHT = 844;
export const SCALE = 3;

const LINE = 44;
const GAP = 8;
const ACROSS = ["row", "bar", "canvas"];

/** Each is drawn in a square of 24 points. */
const ICONS = {
  star: "M12 2l3 7 7 .6-5.4 4.8L18.4 22 12 18l-6.4 4 1.8-7.6L2 9.6 9 9z",
  heart: "M12 21L3 12a5 5 0 0 1 9-6 5 5 0 0 1 9 6z",
  plus: "M10 3h4v7h7v4h-7v7h-4v-7H3v-4h7z",
  flag: "M4 2h3v2h14l-4 5 4 5H7v8H4z",
};

/** Gives each widget its `box`, and returns them all in document order. */
export function layOut(widget, x = 0, y = 0, width = WIDTH) {
  const all = [widget];
  const children = widget.children ?? [];
  const across = ACROSS.includes(widget.kind);
  let below = y + (widget.kind === "window" ? 50 : 0);
  children.forEach((child, index) => {
    const share = across ? Math.floor(width / children.length) : width;
    all.push(...layOut(child, x + (across ? index * share : 0), below, share));
    if (!across) below += child.box.height + GAP;
  });
  const inset = children.length ? 0 : GAP;
  const height = widget.kind === "window" ? HEIGHT : Math.max(LINE, below - y - GAP);
  widget.box = { x: x + inset, y, width: widget.kind === "icon" ? LINE : width - 2 * inset, height };
  return all;
}

export function escapeXml(text) {
  return String(text).replace(/[&<>"\n]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

function words(text, { x, y, height }, colour) {
  const lines = text.split("\n");
  const top = y + height / 2 + 6 - 9 * (lines.length - 1);
  const style = `font-family="Liberation Sans" font-size="16" fill="${colour}"`;
  return lines
    .map((line, index) => `<text x="${x + 12}" y="${top + 18 * index}" ${style}>${escapeXml(line)}</text>`)
    .join("");
}

function drawing({ kind, text = "", icon, typed, box }) {
  const frame = (style) =>
    `<rect x="${box.x}" y="${box.y}" width="${box.width}" height="${box.height}" rx="8" ${style}/>`;
  switch (kind) {
    case "button":
      return frame('fill="#1558c0"') + words(text, box, "#fff");
    case "icon":
      return `<path transform="translate(${box.x + 10} ${box.y + 10})" d="${ICONS[icon]}" fill="#1558c0"/>`;
    case "field":
    case "secure":
      // What is typed is red, and nothing else is, so that a test can look for it in any picture.
      return frame('fill="none" stroke="#888"') + words(typed ?? text, box, typed ? "#f00" : "#777");
    default:
      return words(text, box, "#111");
  }
}

export async function paint(widgets) {
  const size = `width="${WIDTH * SCALE}" height="${HEIGHT * SCALE}" viewBox="0 0 ${WIDTH} ${HEIGHT}"`;
  const paper = `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${paper}${widgets.map(drawing).join("")}</svg>`;
  return (await sharp(Buffer.from(svg)).png({ compressionLevel: 1 }).toBuffer()).toString("base64");
}
