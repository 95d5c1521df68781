// What only a live page can tell: whether it is at rest, and what a pointer can reach. The scene tells all else.

/**
 * A digest that differs once the page has changed, or null while it is loading or moving.
 * @param {Document} page
 * @returns {number | null}
 */
function pulse(page = document) {
  const isMoving = page
    .getAnimations()
    .some((one) => one.playState === "running" && Number(one.effect?.getComputedTiming().endTime) < 2000);
  const inner = [...page.querySelectorAll("*")].map((one) => {
    if (one.localName === "iframe") return pulse(Reflect.get(one, "contentDocument") ?? new Document());
    try {
      if (one.localName === "canvas") return Reflect.get(one, "toDataURL").call(one, "image/jpeg", 0.5);
    } catch {
      // It has a picture from another origin.
    }
    const isField = one.matches("input,textarea,select");
    return isField
      ? [Reflect.get(one, "value"), one.matches(":checked"), one.matches(":focus")]
      : one.shadowRoot?.innerHTML;
  });
  const all = [page.URL, page.body?.outerHTML, inner, scrollY].join();
  let digest = 0;
  for (let at = 0; at < all.length; at++) digest = (Math.imul(digest, 31) + all.charCodeAt(at)) | 0;
  return page.readyState === "complete" && !isMoving ? digest : null;
}

/**
 * Whether an element is out of sight only because the page, or a box in it, is scrolled.
 * @type {(element: Element, x: number, y: number) => boolean}
 */
function isScrolledAway(element, x, y) {
  for (let up = element.parentElement; up && up !== document.body; up = up.parentElement) {
    if (up.scrollHeight <= up.clientHeight && up.scrollWidth <= up.clientWidth) continue;
    const { left, top, right, bottom } = up.getBoundingClientRect();
    const isOutside = x < left || x > right || y < top || y > bottom;
    if (isOutside && /auto|scroll/.test(getComputedStyle(up).overflow)) return true;
  }
  return (x > innerWidth || y > innerHeight || y < 0 || x < 0) && x + scrollX > 0 && y + scrollY > 0;
}

/** For each node of the latest capture, the bits of `Reach`. */
function reach() {
  const modal = [...document.querySelectorAll(":modal,[aria-modal=true]")].findLast((one) => !isHidden(one));
  /** @type {(element: Element | null) => boolean} */
  const showsHand = (element) => element !== null && getComputedStyle(element).cursor === "pointer";
  return (stateOf()?.captured?.nodes ?? []).map((element) => {
    if ("host" in element && element.nodeType !== 1) return 0;
    const one = /** @type {Element} */ (element);
    const box = [...one.getClientRects()].find((box) => box.width >= 3 && box.height >= 3);
    if (!box || isHidden(one)) return 0;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const isInReach =
      one.contains(document.elementFromPoint(x, y)) ||
      (isScrolledAway(one, x, y) && (modal?.contains(one) ?? true));
    const isHand = showsHand(one) && !showsHand(one.parentElement);
    return +isInReach | (+isHand << 1) | (+(Reflect.get(one, "value") === "") << 2);
  });
}
