/**
 * An element: its tag, attributes, children, and what the markup does not hold.
 * @typedef {[string, [string, string][], (Frozen | string)[], Record<string, any>]} Frozen
 */

/**
 * Writes the document down as it is now, with its shadow trees, style sheets and what the user did to it.
 * @param {Element[]} marked The elements whose numbers are wanted. Elements count from 0, in the order of this walk.
 * @param {string[]} known The names of the texts that need not be sent again.
 * @returns {{state: string, numbers: number[], texts: Record<string, string>}}
 */
function freeze(marked, known) {
  /** @type {Record<string, string>} */
  const texts = {};
  const isKnown = new Set(known);
  /** @type {Map<Element, number>} */
  const numbers = new Map();

  /** Keeps a long text once, under a name made of its content. */
  const kept = (/** @type {string} */ text) => {
    const portable = text.replaceAll(location.origin, "frozen:origin").toWellFormed();
    let [one, other] = [0x811c9dc5, portable.length];
    for (let at = 0; at < portable.length; at++) {
      one = Math.imul(one ^ portable.charCodeAt(at), 0x01000193);
      other = Math.imul(other ^ one, 0x5bd1e995) ^ (other >>> 15);
    }
    const name = `${(one >>> 0).toString(16)}-${(other >>> 0).toString(16)}`;
    if (!isKnown.has(name)) texts[name] = portable;
    return name;
  };
  const rulesOf = (/** @type {CSSStyleSheet} */ sheet) =>
    [...sheet.cssRules].map((rule) => rule.cssText).join("\n");
  const sheetsOf = (/** @type {DocumentOrShadowRoot} */ tree) =>
    tree.adoptedStyleSheets.map((sheet) => kept(rulesOf(sheet)));

  /** @type {(parent: Node) => (Frozen | string)[]} */
  const childrenOf = (parent) =>
    [...parent.childNodes].flatMap(
      /** @returns {(Frozen | string)[]} */ (child) => {
        if (child instanceof Element) return [frozen(child)];
        return child instanceof Text ? [child.data] : [];
      },
    );

  /** @type {(element: Element) => Frozen} */
  const frozen = (element) => {
    numbers.set(element, numbers.size);
    /** @type {Record<string, any>} */
    const more = {};
    if (!(element instanceof HTMLElement)) more.namespace = element.namespaceURI;
    if (element.localName.includes("-") && customElements.get(element.localName)) more.defined = true;
    if (element.scrollLeft || element.scrollTop) more.scroll = [element.scrollLeft, element.scrollTop];
    if (element instanceof HTMLInputElement) {
      more.properties = { checked: element.checked, indeterminate: element.indeterminate };
      if (!/^(file|checkbox|radio|submit|button|reset|image)$/.test(element.type))
        more.properties.value = element.value;
    }
    if (element instanceof HTMLTextAreaElement) more.properties = { value: element.value };
    if (element instanceof HTMLOptionElement) more.properties = { selected: element.selected };
    if (element instanceof HTMLCanvasElement) more.painted = kept(element.toDataURL());
    if (element instanceof HTMLScriptElement) more.text = kept(element.text);
    if (element instanceof HTMLTemplateElement) more.markup = kept(element.innerHTML);
    if (element instanceof HTMLStyleElement) {
      // Rules that a script inserted are in the sheet alone, but the sheet's own text loses shorthands with variables.
      const written = element.textContent ?? "";
      more.text = kept(written.includes("{") || !element.sheet ? written : rulesOf(element.sheet));
    }
    for (const state of ["focus", "hover", "modal", "popover-open"])
      if (element.matches(`:${state}`)) more[state] = true;
    const shadow = element.shadowRoot;
    if (shadow) more.shadow = { children: childrenOf(shadow), sheets: sheetsOf(shadow) };
    const attributes = [...element.attributes].map(({ name, value }) => [name, value]);
    return [
      element.localName,
      /** @type {[string, string][]} */ (attributes),
      "text" in more ? [] : childrenOf(element),
      more,
    ];
  };

  const page = {
    address: location.href,
    window: [innerWidth, innerHeight],
    quirks: document.compatMode === "BackCompat",
    sheets: sheetsOf(document),
    root: frozen(document.documentElement),
  };
  const state = kept(JSON.stringify(page));
  return { state, numbers: marked.map((element) => numbers.get(element) ?? -1), texts };
}
