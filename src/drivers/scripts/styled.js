/** What holds only for a moment, or selects no element. */
const PASSING =
  /::[\w-]+(\([^()]*\))?|:(hover|active|visited|focus[\w-]*|before|after|first-l(ine|etter))(?![\w-])/g;

/**
 * What the style sheets in force under a root make of some names.
 * @param {Root} root
 * @param {string[]} names Classes such as `.active`, and ids such as `#save`.
 * @param {Root[]} nodes The scene's.
 * @returns {{rules: Record<string, number[] | null>, has_unread: boolean}} The fields of `Styles`.
 */
function stylesOf(root, names, nodes) {
  /** @type {Record<string, number[] | null>} */
  const rules = {};
  if (!names.length) return { rules, has_unread: false };
  const tree = /** @type {Document | ShadowRoot} */ (root.getRootNode());
  const { selectors, hasUnread } = selectorsIn(tree);
  const indices = new Map(nodes.map((node, index) => [node, index]));
  for (const name of names) {
    const written = name[0] + CSS.escape(name.slice(1));
    const naming = selectors.filter((selector) => selector.includes(written));
    const bearers = [...new Set(naming.flatMap((selector) => bearersIn(selector, written)))];
    if (bearers.includes(":is(*)")) rules[name] = null;
    else if (bearers.length) {
      // `:is` passes over a selector that it cannot parse.
      const matches = tree.querySelectorAll(`:is(${bearers.join()})`);
      rules[name] = [...matches].flatMap((match) => indices.get(match) ?? []);
    }
  }
  return { rules, has_unread: hasUnread };
}

/**
 * @param {Document | ShadowRoot} tree
 * @returns {{selectors: string[], hasUnread: boolean}}
 */
function selectorsIn(tree) {
  /** @type {string[]} */
  const selectors = [];
  let hasUnread = false;
  /** @type {(holder: object, outer: string) => void} */
  const collect = (holder, outer) => {
    /** @type {CSSRuleList | undefined} */
    let rules;
    try {
      rules = Reflect.get(Reflect.get(holder, "styleSheet") ?? holder, "cssRules");
    } catch {
      // A sheet of another origin cannot be read.
      hasUnread = true;
    }
    for (const rule of rules ?? []) {
      const own = "selectorText" in rule ? `${rule.selectorText}`.replaceAll("&", `:is(${outer})`) : "";
      if (own) selectors.push(own);
      collect(rule, own || outer);
    }
  };
  for (const sheet of [...tree.styleSheets, ...(tree.adoptedStyleSheets ?? [])]) collect(sheet, "*");
  return { selectors, hasUnread };
}

/**
 * For each selector of a list that holds a name: what an element must match for that name to change a style.
 * @param {string} list
 * @param {string} name
 * @returns {string[]}
 */
function bearersIn(list, name) {
  /** @type {string[][]} Each selector's compounds, and the combinators between them. */
  const selectors = [[""]];
  let depth = 0;
  for (const [token] of list.matchAll(/\\.|"(\\.|[^"\\])*"|\s*[\s>+~,]\s*|./gs)) {
    const parts = selectors[selectors.length - 1];
    depth += Number(token === "(" || token === "[") - Number(token === ")" || token === "]");
    if (!depth && token.trim() === ",") selectors.push([""]);
    else if (!depth && /^[\s>+~]/.test(token)) parts.push(token, "");
    else parts[parts.length - 1] += token;
  }
  const escaped = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const named = new RegExp(`:not\\(${escaped}\\)|${escaped}(?![\\w\\\\-])`, "g");
  return selectors.flatMap((parts) =>
    parts.flatMap((compound, at) => {
      const without = compound.replace(named, ":is(*)");
      if (without === compound) return [];
      const [before, after] = [parts.slice(0, at).join(""), parts.slice(at + 1).join("")];
      const bearer = `${before}${without}${after ? `:has(${after})` : ""}`;
      return bearer.replace(PASSING, ":is(*)").replace(/(:is\(\*\))+/g, ":is(*)");
    }),
  );
}
