/**
 * @typedef {[number, number, number, number]} Box
 *
 * @typedef {object} Placement Where a frame's viewport lies in one that holds it, in the outer one's pixels.
 * @property {[number, number]} origin The frame's corner.
 * @property {number} scale The size of one of the frame's pixels.
 * @property {Box} shown The part of the frame that is not cut off.
 * @property {[number, number]} outer The size of the outer viewport.
 */

/**
 * Places the current frame as far out as it may see.
 * @param {Placement | null} inner The placement so far, if the driver has just left a child frame.
 * @param {number | null} childIndex The index of that frame.
 * @returns {object} The fields of `Measured`.
 */
function measure(inner, childIndex) {
  /** @type {NodeListOf<HTMLIFrameElement>} */
  const frames = document.querySelectorAll("iframe, frame, object");
  const child =
    childIndex === null ? undefined : [...frames].find((frame) => frame.contentWindow === window[childIndex]);
  const here = inner && child ? placedIn(child, inner) : ownPlacement();
  const outermost = placedInWindow(here);
  const siblings = Array.from({ length: outermost ? 0 : window.parent.length }, (_, at) => window.parent[at]);
  return {
    placement: outermost ?? here,
    complete: outermost !== null,
    scroll: [window.scrollX, window.scrollY],
    blink: navigator.vendor === "Google Inc.",
    child: child ?? null,
    index: siblings.includes(window) ? siblings.indexOf(window) : null,
  };
}

/** @returns {Placement} This document's viewport, in itself. */
function ownPlacement() {
  const [width, height] = [window.innerWidth, window.innerHeight];
  return { origin: [0, 0], scale: 1, shown: [0, 0, width, height], outer: [width, height] };
}

/**
 * @param {Placement} placement In this document's viewport.
 * @returns {Placement | null} The same in the outermost one, unless a frame of another origin is in the way.
 */
function placedInWindow(placement) {
  let placed = placement;
  /** @type {Window | null} */
  let view = window;
  // A page's own `var parent` replaces `window.parent`, so the way up is through the frame's element.
  while (view !== window.top) {
    /** @type {Element | null | undefined} */
    const frame = view?.frameElement;
    if (!frame) return null;
    placed = placedIn(/** @type {HTMLElement} */ (frame), placed);
    view = frame.ownerDocument.defaultView;
  }
  return placed;
}

/**
 * @param {HTMLElement} frame
 * @param {Placement} inner In the frame's viewport.
 * @returns {Placement} The same in the viewport that holds the frame.
 */
function placedIn(frame, inner) {
  const outer = frame.ownerDocument.defaultView ?? window;
  const box = frame.getBoundingClientRect();
  const style = outer.getComputedStyle(frame);
  // `offsetWidth` is rounded, so less than a pixel of difference is no scaling.
  const scale = Math.abs(box.width - frame.offsetWidth) < 1 ? 1 : box.width / frame.offsetWidth;
  const x = box.x + scale * (frame.clientLeft + Number.parseFloat(style.paddingLeft));
  const y = box.y + scale * (frame.clientTop + Number.parseFloat(style.paddingTop));
  const [across, down, width, height] = inner.shown;
  const [left, top] = [Math.max(x + scale * across, 0), Math.max(y + scale * down, 0)];
  const right = Math.min(x + scale * (across + width), outer.innerWidth);
  const bottom = Math.min(y + scale * (down + height), outer.innerHeight);
  return {
    origin: [x + scale * inner.origin[0], y + scale * inner.origin[1]],
    scale: scale * inner.scale,
    shown: [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)],
    outer: [outer.innerWidth, outer.innerHeight],
  };
}
