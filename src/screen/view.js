/**
 * Measures the current frame, and as many of its ancestors as it may see.
 * @param {number | null} childIndex The index of the child frame that the driver has just left.
 * @returns {object} The fields of `Measured`.
 */
function measure(childIndex) {
  /** @type {NodeListOf<HTMLIFrameElement>} */
  const frames = document.querySelectorAll("iframe, frame, object");
  const child =
    childIndex === null ? undefined : [...frames].find((frame) => frame.contentWindow === window[childIndex]);
  /** @type {HTMLElement[]} */
  const ancestors = [];
  /** @type {Window} */
  let view = window;
  for (; view.frameElement; view = view.parent)
    ancestors.push(/** @type {HTMLElement} */ (view.frameElement));
  const complete = view === view.top;
  const siblings = Array.from({ length: complete ? 0 : window.parent.length }, (_, at) => window.parent[at]);
  return {
    size: sizeOf(window),
    scroll: [window.scrollX, window.scrollY],
    blink: navigator.vendor === "Google Inc.",
    child: child ?? null,
    placements: [...(child ? [child] : []), ...(complete ? ancestors : [])].map(placementOf),
    complete,
    index: siblings.includes(window) ? siblings.indexOf(window) : null,
  };
}

/**
 * @param {HTMLElement} frame
 * @returns {object} Its viewport, within the one that holds it.
 */
function placementOf(frame) {
  const outer = frame.ownerDocument.defaultView ?? window;
  const box = frame.getBoundingClientRect();
  const style = outer.getComputedStyle(frame);
  const scale = frame.offsetWidth > 0 ? box.width / frame.offsetWidth : 1;
  return {
    x: box.x + scale * (frame.clientLeft + Number.parseFloat(style.paddingLeft)),
    y: box.y + scale * (frame.clientTop + Number.parseFloat(style.paddingTop)),
    scale,
    outer: sizeOf(outer),
  };
}

/**
 * @param {Window} view
 * @returns {number[]}
 */
function sizeOf(view) {
  return [view.innerWidth, view.innerHeight];
}
