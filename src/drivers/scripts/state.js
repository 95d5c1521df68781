/** @returns {State | undefined} */
function stateOf() {
  return Reflect.get(document, Symbol.for("locum"));
}

/**
 * @param {Locator} locator
 * @returns {string}
 */
function nameOf(locator) {
  return `${locator.using} ${locator.value}`;
}

/**
 * What must stay the same for a heal to stand. A key follows its element through any change of state.
 * @param {Element} element
 * @param {FindRequest} request
 * @returns {string}
 */
function fingerprintOf(element, { keyed, test_ids }) {
  const parts = [location.pathname, location.hash];
  const keys = element.getAttributeNames().filter((name) => name === "id" || test_ids.includes(name));
  if (keyed && keys.length) return parts.concat(keys.map((name) => `${element.getAttribute(name)}`)).join();
  const item = element.closest("tr,li,article,[role=row],[role=listitem]");
  parts.push(element.outerHTML.slice(0, 2000), item?.textContent?.slice(0, 2000) ?? "");
  parts.push(`${[":checked", ":disabled", ":invalid"].map((state) => element.matches(state))}`);
  parts.push(`${element.getClientRects().length}`);
  for (let up = element.parentElement; up; up = up.parentElement) parts.push(`${up.getAttribute("class")}`);
  return parts.join();
}

/**
 * What the driver would find. A locator that the page cannot run finds nothing.
 * @param {Locator} locator
 * @param {Root | Document} within
 * @returns {(Node | null)[]}
 */
function matchesOf({ using, value }, within) {
  try {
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
