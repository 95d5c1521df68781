// Measures the current frame, and as many of its ancestors as it may see.
// The argument is the index of the child frame that the driver has just left, or null.
const [childIndex] = arguments;

/** @param {HTMLIFrameElement} frame @returns Its viewport, within the one that holds it. */
const placement = (frame) => {
  const box = frame.getBoundingClientRect();
  const style = frame.ownerDocument.defaultView.getComputedStyle(frame);
  const scale = frame.offsetWidth > 0 ? box.width / frame.offsetWidth : 1;
  return {
    x: box.x + scale * (frame.clientLeft + Number.parseFloat(style.paddingLeft)),
    y: box.y + scale * (frame.clientTop + Number.parseFloat(style.paddingTop)),
    scale,
    outer: size(frame.ownerDocument.defaultView),
  };
};
/** @param {Window} view */
const size = (view) => [view.innerWidth, view.innerHeight];

const frames = childIndex === null ? [] : [...document.querySelectorAll("iframe, frame, object")];
const child = frames.find((frame) => frame.contentWindow === window[childIndex]) ?? null;
const ancestors = [];
let view = window;
for (; view.frameElement; view = view.parent) ancestors.push(view.frameElement);
const complete = view === view.top;
const siblings = Array.from({ length: complete ? 0 : window.parent.length }, (_, at) => window.parent[at]);

return {
  size: size(window),
  scroll: [window.scrollX, window.scrollY],
  blink: navigator.vendor === "Google Inc.",
  child,
  placements: [...(child ? [child] : []), ...(complete ? ancestors : [])].map(placement),
  complete,
  index: siblings.includes(window) ? siblings.indexOf(window) : null,
};
