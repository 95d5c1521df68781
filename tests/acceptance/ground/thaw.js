/**
 * Builds a frozen page again, in a document that runs no script of its own.
 * @param {string} name
 * @returns {Promise<number[] | null>} A point of the element that was under the pointer.
 */
async function thaw(name) {
  /** @type {{texts: Map<string, Promise<string>>, head?: string, inHead: Element[], elements: Element[]}} */
  const memory = Reflect.get(window, "thawed") ?? { texts: new Map(), inHead: [], elements: [] };
  Reflect.set(window, "thawed", memory);
  const text = (/** @type {string} */ name) => {
    const read = async () =>
      (await (await fetch(`/frozen/${name}`)).text()).replaceAll("frozen:origin", location.origin);
    if (!memory.texts.has(name)) memory.texts.set(name, read());
    return /** @type {Promise<string>} */ (memory.texts.get(name));
  };
  const page = JSON.parse(await text(name));
  history.replaceState(null, "", page.address);

  /** @type {[Element, Record<string, any>][]} */
  const built = [];
  /** @type {Promise<unknown>[]} */
  const loading = [];
  const loaded = (/** @type {Element} */ element) =>
    new Promise((done) => {
      for (const event of ["load", "error"]) element.addEventListener(event, done);
    });
  const adopt = async (/** @type {DocumentOrShadowRoot} */ tree, /** @type {string[]} */ sheets) => {
    const rules = await Promise.all(sheets.map(text));
    tree.adoptedStyleSheets = await Promise.all(rules.map((one) => new CSSStyleSheet().replace(one)));
  };
  const paint = async (/** @type {HTMLCanvasElement} */ canvas, /** @type {string} */ picture) => {
    const image = new Image();
    image.src = await text(picture);
    await image.decode().then(() => canvas.getContext("2d")?.drawImage(image, 0, 0), String);
  };

  /** @type {(frozen: Frozen | string, element?: Element) => Node} */
  const build = (frozen, given) => {
    if (typeof frozen === "string") return new Text(frozen);
    const [tag, attributes, children, more] = frozen;
    // Styles may hide a custom element until it is defined.
    if (more.defined && !customElements.get(tag)) customElements.define(tag, class extends HTMLElement {});
    const element = given ?? document.createElementNS(more.namespace ?? "http://www.w3.org/1999/xhtml", tag);
    built.push([element, more]);
    for (const name of element.getAttributeNames()) element.removeAttribute(name);
    for (const [name, value] of attributes) {
      if (name === "xlink:href") element.setAttributeNS("http://www.w3.org/1999/xlink", name, value);
      else if (name !== "http-equiv" && name !== "autofocus") element.setAttribute(name, value);
    }
    if (
      element.matches(
        "link[rel~=stylesheet][href]:not([disabled],[rel~=alternate]),img[src]:not([loading=lazy])",
      )
    )
      loading.push(loaded(element));
    if (more.text) loading.push(text(more.text).then((code) => element.append(code)));
    if (more.markup) loading.push(text(more.markup).then((code) => Reflect.set(element, "innerHTML", code)));
    if (more.painted) loading.push(paint(/** @type {HTMLCanvasElement} */ (element), more.painted));
    if (more.shadow) {
      const shadow = element.attachShadow({ mode: "open" });
      shadow.append(...more.shadow.children.map((/** @type {Frozen} */ child) => build(child)));
      loading.push(adopt(shadow, more.shadow.sheets));
    }
    for (const child of [...element.childNodes]) if (child !== document.head) child.remove();
    for (const child of children) {
      if (child[0] === "head" && given) buildHead(/** @type {Frozen} */ (child));
      else element.append(build(child));
    }
    return element;
  };
  // Most pages of an application share their head, and its style sheets are slow to parse.
  const buildHead = (/** @type {Frozen} */ head) => {
    const [written, from] = [JSON.stringify(head), built.length];
    if (written === memory.head) for (const element of memory.inHead) built.push([element, {}]);
    else document.head.replaceWith(build(head));
    [memory.head, memory.inHead] = [written, built.slice(from).map(([element]) => element)];
  };

  build(page.root, document.documentElement);
  memory.elements = built.map(([element]) => element);
  const patience = new Promise((done) => setTimeout(done, 10_000));
  await Promise.race([Promise.all([...loading, adopt(document, page.sheets)]), patience]);
  for (const [element, more] of built) {
    Object.assign(element, more.properties);
    if (more.modal && element instanceof HTMLDialogElement) {
      element.open = false;
      element.showModal();
    }
    if (more["popover-open"]) /** @type {HTMLElement} */ (element).showPopover();
  }
  await rest();
  /** @type {HTMLElement} */ (document.activeElement)?.blur();
  const last = (/** @type {string} */ state) =>
    /** @type {HTMLElement | undefined} */ (built.findLast(([, more]) => more[state])?.[0]);
  last("focus")?.focus({ preventScroll: true });
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  for (const [element, { scroll }] of built)
    if (scroll) element.scrollTo({ left: scroll[0], top: scroll[1], behavior: "instant" });
  const hovered = built.findLast(([element, more]) => more.hover && element.getClientRects().length);
  const box = hovered?.[0].getBoundingClientRect();
  // The middle of a box that is only behind the pointer may be another element.
  const isAimed = box && !hovered?.[0].matches("html,body") && box.width * box.height < 200_000;
  return isAimed ? [box.x + box.width / 2, box.y + box.height / 2] : null;
}

/** Waits for the fonts, and ends each animation that has an end. */
async function rest() {
  document.documentElement.getBoundingClientRect();
  await document.fonts.ready;
  for (const animation of document.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime === Number.POSITIVE_INFINITY) animation.cancel();
    else animation.finish();
  }
}
