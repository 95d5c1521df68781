/**
 * Whether a see-through layer lies over a point of the page, and would take a click that is meant for what is behind.
 * @param {number} pageX
 * @param {number} pageY
 * @returns {boolean}
 */
function backdrop(pageX, pageY) {
  const [x, y] = [pageX - window.scrollX, pageY - window.scrollY];
  let top = document.elementFromPoint(x, y);
  while (top?.shadowRoot) {
    const inner = top.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === top) break;
    top = inner;
  }
  if (!top) return false;
  /** @type {(element: Element) => boolean} */
  const holdsPoint = (element) => {
    const box = element.getBoundingClientRect();
    return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  };
  // A dialog's own backdrop counts as the dialog.
  if (top.localName === "dialog") return !holdsPoint(top);
  const showsItself =
    top.matches("a,button,label,input,select,textarea,canvas,img,svg,video,iframe,[role=button]") ||
    [...top.children].some(holdsPoint) ||
    [...top.childNodes].some((child) => child.nodeType === 3 && child.nodeValue?.trim());
  const style = getComputedStyle(top);
  const alpha = Number(/^rgba\(.*,(.*)\)$|\/(.*)\)$/.exec(style.backgroundColor)?.slice(1).join("") ?? 1);
  const cover = alpha * Number(style.opacity);
  // A layer that is wholly clear may be how the page takes its clicks.
  const isSeeThrough = cover > 0 && cover < 1 && style.backgroundImage === "none";
  return isSeeThrough && !showsItself && ["fixed", "absolute"].includes(style.position);
}
