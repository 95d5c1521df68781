/** @returns {State | undefined} */
function stateOf() {
  return Reflect.get(document, Symbol.for("locum"));
}

/**
 * @param {Pinned} pinned
 * @param {FindRequest} request
 * @param {State} state
 * @returns {object} A `Fingerprint`.
 */
function fingerprintOf({ element, row }, { test_ids }, { changes }) {
  const names = element.getAttributeNames().filter((name) => name === "id" || test_ids.includes(name));
  const rest = [element.outerHTML.slice(0, 2000), row?.contains(element) && row.textContent?.slice(0, 2000)];
  rest.push(...[":checked", ":disabled", ":invalid"].map((state) => `${element.matches(state)}`));
  rest.push(`${element.getClientRects().length}`);
  for (let up = element.parentElement; up; up = up.parentElement) rest.push(`${up.getAttribute("class")}`);
  return {
    route: location.pathname + location.hash,
    // A list from the DOM has the page's `toJSON`, if it has one, and Firefox would call it.
    keys: [...names].map((name) => whole(`${element.getAttribute(name)}`)),
    rest: whole(rest.join()),
    changes,
  };
}

/**
 * Half a surrogate pair is not Unicode.
 * @param {string} text
 * @returns {string}
 */
function whole(text) {
  return text.replace(/[\ud800-\udfff]/gu, "");
}

/**
 * What the driver would find. A locator that the page cannot run finds nothing.
 * @param {Locator} locator
 * @param {Root | Document} within
 * @returns {(Node | null)[]}
 */
function matchesOf({ using, value }, within) {
  try {
    if (using === "playwright") return [];
    if (using === "xpath") {
      const found = document.evaluate(value, within, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    }
    if (["id", "name", "class name"].includes(using)) {
      const test = using === "class name" ? "class~" : using;
      return [...within.querySelectorAll(`[${test}="${CSS.escape(value)}"]`)];
    }
    if (!using.endsWith("link text")) return [...within.querySelectorAll(value)];
    const links = [...within.querySelectorAll("a")].filter((link) => link.getClientRects().length);
    return links.filter((link) =>
      using === "link text" ? link.innerText.trim() === value : link.innerText.includes(value),
    );
  } catch {
    return [];
  }
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isHidden(element) {
  // Safari before 17.4 lacks the method.
  const isShown = element.checkVisibility?.({ visibilityProperty: true, checkVisibilityCSS: true });
  if (isShown ?? element.getClientRects().length > 0) return false;
  const parent = element.parentElement;
  return getComputedStyle(element).display !== "contents" || (parent !== null && isHidden(parent));
}

/**
 * Whether a node is inside an element, through any shadow roots.
 * @param {Root} element
 * @param {Node} node
 * @returns {boolean}
 */
function holds(element, node) {
  const tree = node.getRootNode();
  return element.contains(node) || (tree instanceof ShadowRoot && holds(element, tree.host));
}
