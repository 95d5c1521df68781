// Seeded choices, so that a screen's number always draws the same screen.

let state = 1;

/** @param {number} value */
export function seed(value) {
  state = (Math.imul(value + 1, 0x9e3779b1) | 1) >>> 0;
  for (let turn = 0; turn < 8; turn++) random();
}

/** Xorshift, from 0 up to 1. */
export function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
}

/** @param {number} share */
export const chance = (share) => random() < share;

/** @type {(least: number, most: number) => number} */
export const between = (least, most) => least + Math.floor(random() * (most - least + 1));

/** @type {<T>(choices: T[]) => T} */
export const pick = (choices) => choices[between(0, choices.length - 1)];

/** @type {(least: number, most: number, make: (index: number) => string) => string} */
export const several = (least, most, make) =>
  Array.from({ length: between(least, most) }, (_, index) => make(index)).join("");

/** @type {(share: number, text: string) => string} */
export const maybe = (share, text) => (chance(share) ? text : "");
