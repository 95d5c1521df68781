// Colours that go together.

import { between, chance, pick } from "./random.js";

/** @type {(hue: number, saturation: number, lightness: number) => string} */
export const hsl = (hue, saturation, lightness) => `hsl(${hue} ${saturation}% ${lightness}%)`;

/** A strong colour, on which white can be read. */
export const strong = () =>
  hsl(
    pick([between(0, 359), between(190, 225)]),
    pick([between(25, 95), between(55, 95), 8]),
    between(25, 56),
  );

export const pale = () => hsl(between(0, 359), between(20, 90), between(86, 96));

/**
 * @typedef {object} Palette
 * @property {boolean} dark
 * @property {string} page
 * @property {string} text
 * @property {string} line of borders and rules
 * @property {string} tint a fill close to the page's
 * @property {string} accent
 */

/** @type {(dark: boolean) => Palette} */
export function palette(dark) {
  const [hue, saturation] = [between(0, 359), chance(0.6) ? 0 : between(3, 25)];
  /** @type {(least: number, most: number) => string} */
  const grey = (least, most) => hsl(hue, saturation, between(least, most));
  if (dark) {
    const accent = strong();
    return { dark, page: grey(4, 24), text: grey(75, 100), line: grey(34, 55), tint: grey(27, 33), accent };
  }
  const page = chance(0.7) ? "#fff" : grey(96, 99);
  const line = chance(0.8) ? grey(76, 91) : grey(35, 75);
  return { dark, page, text: grey(0, 38), line, tint: grey(89, 96), accent: strong() };
}
