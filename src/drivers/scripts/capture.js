/**
 * @typedef {[number, string, null, Record<string, string>, string, string, Box, number]} Row
 */

const UNSEEN = new Set(["head", "script", "style", "template", "noscript", "link", "meta"]);
const FIELDS =
  "input:not([type=submit],[type=button],[type=reset],[type=image],[type=checkbox],[type=radio])," +
  "textarea,select,[contenteditable]:not([contenteditable=false])";
/** A secret late in a text must still be seen, for its element to be blanked. An element with more is blanked unseen. */
const LONGEST_TEXT = 20000;
const LONGEST = 400;
/** The bits of `States`. */
const BITS = {
  hidden: 1,
  ":disabled": 2,
  ":checked": 4,
  ":focus": 8,
  ":hover": 16,
  ":invalid": 32,
  private: 64,
};

/**
 * Describes every element of the document and its open shadow trees. Of one that is too large or too deep, only the scope.
 * @param {Root | null} scope
 * @param {Element[] | {locator: Locator, count: number}} found The matches, or how to find them again.
 * @param {{revision: string, nodes: number, depth: number, private: string[], names: string[], test_ids: string[]}} limits
 * @param {boolean} isTooDeep Whether the whole document has proved to be.
 * @returns {string} `Captured`, as JSON.
 */
function capture(scope, found, limits, isTooDeep = false) {
  const searched = scope ?? document.documentElement;
  const fits = (/** @type {Root} */ one) => one.querySelectorAll("*").length <= limits.nodes;
  // The way into a closed shadow root is not from the top.
  const isReached = !isTooDeep && isInOpenTree(searched) && fits(document.documentElement);
  const root = isReached ? document.documentElement : searched;
  if (!isReached && !fits(root)) return '"too_large"';
  for (const selector of limits.private) {
    try {
      document.documentElement.matches(selector);
    } catch {
      return JSON.stringify({ bad_selector: selector });
    }
  }
  const state = watch(root, limits.revision);
  // Behind a frame of another origin, no part of the screenshot is known to show this document.
  /** @type {Placement} */
  const placement = placedInWindow(ownPlacement()) ?? { ...ownPlacement(), shown: [0, 0, 0, 0] };
  const { blanked, secrets } = privateParts(limits.private);
  /** @type {Map<Element, number>} */
  const states = new Map();
  /** @type {Row[]} */
  const rows = [];
  /** @type {Captured} */
  const captured = {
    revision: limits.revision,
    nodes: [],
    boxes: [],
    changes: state.changes,
    rewritten: new Set(),
  };

  /** @type {(node: Root, parent: number, depth: number, mute: boolean) => Row | null} */
  const walk = (node, parent, depth, inPrivateText) => {
    if (depth > limits.depth) return null;
    const index = rows.length;
    if (node === root || node instanceof ShadowRoot) {
      addStates(node, states);
      watch(node, state.id);
    }
    const element = "host" in node && node.nodeType !== 1 ? node.host : /** @type {Element} */ (node);
    const box = element.getBoundingClientRect();
    const hidesText = blanked.get(element);
    const omitsText = inPrivateText || hidesText === true;
    const bits =
      (states.get(element) ?? 0) |
      (isHidden(element) ? BITS.hidden : 0) |
      (hidesText === undefined ? 0 : BITS.private);
    const tag = element === node ? element.localName : "#shadow-root";
    const attributes =
      element === node ? attributesOf(element, hidesText !== undefined, omitsText, limits.test_ids) : {};
    if (element === node && element.shadowRoot)
      Object.assign(attributes, controlInside(element, omitsText || showsPrivate(element, blanked)));
    /** @type {Row} */
    const row = [parent, tag, null, attributes, "", "", onScreen(box, placement), bits];
    rows.push(row);
    captured.nodes.push(node);
    captured.boxes.push([box.x, box.y, box.width, box.height]);
    const shadow = element === node && rows.length < limits.nodes ? element.shadowRoot : null;
    if (shadow && !walk(shadow, index, depth + 1, omitsText)) return null;
    let last = null;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === 3 && !omitsText) {
        if (last) last[5] = joined(last[5], child);
        else row[4] = joined(row[4], child);
        if ((last?.[5] ?? row[4]).length >= LONGEST_TEXT) row[7] |= BITS.private;
      } else if (child.nodeType === 1 && !UNSEEN.has(/** @type {Element} */ (child).localName)) {
        last = walk(/** @type {Element} */ (child), index, depth + 1, omitsText);
        if (!last) return null;
      }
    }
    return row;
  };
  if (
    !walk(
      root,
      0,
      0,
      [...blanked].some(([element, hidesText]) => hidesText && holds(element, root)),
    )
  )
    return root === searched ? '"too_deep"' : capture(scope, found, limits, true);
  state.captured = captured;

  const matches = "count" in found ? foundAgain(found, scope ?? document) : found;
  const indices = new Map(matches.length ? captured.nodes.map((node, index) => [node, index]) : []);
  const nodes = matches.map((match) => indices.get(match));
  const blanks = [...blanked.keys()]
    .map((element) => element.getBoundingClientRect())
    .filter((box) => box.width);
  const scene = {
    platform: "web",
    nodes: rows,
    root: Math.max(captured.nodes.indexOf(searched), 0),
    screen_width: placement.outer[0],
    pixel_ratio: Number(devicePixelRatio),
    // What was not captured was not searched for secrets, so no picture may show it.
    viewport: (isReached ? placement.shown : overlap(placement.shown, rows[0][6])).map(tenths),
    scroll: [scrollX * placement.scale, scrollY * placement.scale],
    private: blanks.map((box) => onScreen(box, placement)),
    styles: stylesOf(searched, limits.names, captured.nodes),
    is_loading: document.readyState === "loading",
  };
  const whole = {
    scene,
    address: location.href,
    window: placement.shown[2] > 0 ? placement.outer : null,
    document: state.id,
    revision: captured.revision,
    changes: captured.changes,
    nodes: nodes.includes(undefined) ? [] : nodes,
    secrets,
    has_scripts: document.querySelector("script,template") !== null,
  };
  // Half a surrogate pair is escaped, and is not Unicode.
  const json = JSON.stringify({ whole }, "toJSON" in rows ? asItIs : undefined);
  return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|(\\))/g, (escaped, backslash) =>
    backslash ? escaped : "\\ufffd",
  );
}

/**
 * The matches of a find, unless their number has changed since.
 * @param {{locator: Locator, count: number}} find
 * @param {Root | Document} within
 * @returns {Element[]}
 */
function foundAgain({ locator, count }, within) {
  const matches = /** @type {Element[]} */ (matchesOf(locator, within));
  return matches.length === count ? matches : [];
}

/**
 * Undoes the `toJSON` that some libraries give to every array.
 * @this {Record<string, unknown>}
 * @param {string} key
 * @returns {unknown}
 */
function asItIs(key) {
  return this[key];
}

/**
 * Starts to count the changes of a root's document or shadow tree.
 * @param {Root} root
 * @param {string} id Names the document, if it has no name yet.
 * @returns {State}
 */
function watch(root, id) {
  /** @type {State} */
  const state = stateOf() ?? {
    id,
    changes: 0,
    captured: null,
    pins: new Map(),
    observer: new MutationObserver((records) => {
      state.changes += 1;
      const rewritten = state.captured?.rewritten;
      for (const record of records) {
        if (record.type !== "attributes" && rewritten && rewritten.size < 1000) rewritten.add(record.target);
      }
    }),
  };
  Object.defineProperty(document, Symbol.for("locum"), { value: state });
  state.observer.observe(root.getRootNode(), {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  return state;
}

/**
 * What pictures must blank, in the whole document. An element maps to whether its text is private too.
 * @param {string[]} selectors
 * @returns {{blanked: Map<Element, boolean>, secrets: string[]}}
 */
function privateParts(selectors) {
  /** @type {Map<Element, boolean>} */
  const blanked = new Map();
  const secrets = [];
  /** @type {(Document | ShadowRoot)[]} */
  const trees = [document];
  for (const tree of trees) {
    const all = tree.querySelectorAll("*");
    for (let index = 0; index < all.length; index++) {
      const shadow = all[index]?.shadowRoot;
      if (shadow) trees.push(shadow);
    }
    // A list's choices are the page's words. Only which one shows is the user's.
    for (const field of tree.querySelectorAll(`${FIELDS},iframe,frame`))
      blanked.set(field, field.localName !== "select");
    for (const selector of selectors)
      for (const named of tree.querySelectorAll(selector)) blanked.set(named, true);
    for (const input of tree.querySelectorAll("input")) {
      const isToken =
        input.type === "hidden" &&
        /token|csrf|xsrf|secret|nonce|key/i.test(input.name) &&
        input.value.length >= 8;
      // Only so many are kept, so passwords come first.
      if (input.type === "password" || /password/.test(input.autocomplete)) secrets.unshift(input.value);
      else if (isToken) secrets.push(input.value);
    }
  }
  return { blanked, secrets };
}

/**
 * @param {Root} root
 * @returns {boolean}
 */
function isInOpenTree(root) {
  const tree = root.getRootNode();
  return tree instanceof ShadowRoot ? tree.mode === "open" && isInOpenTree(tree.host) : tree === document;
}

/** @type {(one: Box, other: Box) => Box} */
const overlap = (one, other) => {
  const [left, top] = [Math.max(one[0], other[0]), Math.max(one[1], other[1])];
  const [right, bottom] = [0, 1].map((at) => Math.min(one[at] + one[at + 2], other[at] + other[at + 2]));
  return [left, top, Math.max(right - left, 0), Math.max(bottom - top, 0)];
};

/**
 * @param {Root} root
 * @param {Map<Element, number>} states
 */
function addStates(root, states) {
  for (const [state, bit] of Object.entries(BITS)) {
    if (!state.startsWith(":")) continue;
    for (const element of root.querySelectorAll(state)) states.set(element, (states.get(element) ?? 0) | bit);
  }
}

/**
 * @param {Element} element
 * @param {boolean} isField Its value is left out, wherever the page has copied it.
 * @param {boolean} omitsText
 * @param {string[]} testIds
 * @returns {Record<string, string>}
 */
function attributesOf(element, isField, omitsText, testIds) {
  /** @type {Record<string, string>} */
  const attributes = {};
  if (!element.hasAttributes()) return attributes;
  const typed = isField ? `${Reflect.get(element, "value") ?? ""}` : "";
  const isRedacted = omitsText && !element.matches(`${FIELDS},iframe,frame`);
  for (const name of element.getAttributeNames()) {
    let value = element.getAttribute(name) ?? "";
    const isName = /^(id|class|name|type|role|for)$/.test(name) || testIds.includes(name);
    const isCopy = name === "value" || (typed.length > 3 && name !== "placeholder" && value.includes(typed));
    if (name === "style" || name === "srcdoc" || (!isName && (isRedacted || (isField && isCopy)))) continue;
    // The origin differs from one machine to the next.
    if (value.startsWith(`${location.origin}/`)) value = value.slice(location.origin.length);
    attributes[name] = value.length > LONGEST ? value.slice(0, LONGEST) + value.length : value;
  }
  return attributes;
}

/**
 * @param {string} text
 * @param {Node} more
 * @returns {string}
 */
function joined(text, more) {
  return (text + more.nodeValue).replace(/[ \t\n\r\f]+/g, " ").slice(0, LONGEST_TEXT);
}

/**
 * @param {DOMRect} box In this document's viewport.
 * @param {Placement} placement
 * @returns {Box} The same in the outermost one.
 */
function onScreen({ x, y, width, height }, { origin, scale }) {
  const [left, top] = [origin[0] + scale * x, origin[1] + scale * y];
  return [tenths(left), tenths(top), tenths(scale * width), tenths(scale * height)];
}

/** @type {(value: number) => number} */
const tenths = (value) => Math.round(value * 10) / 10 || 0;
