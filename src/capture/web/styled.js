/**
 * The classes that a style sheet in force under this root has a rule for.
 * @param {Root} root
 * @param {string[]} classes
 * @returns {string[]}
 */
function styledOf(root, classes) {
  if (!classes.length) return [];
  /** @type {string[]} */
  const selectors = [];
  /** @type {(holder: object) => void} */
  const collect = (holder) => {
    /** @type {CSSRuleList | undefined} */
    let rules;
    try {
      rules = Reflect.get(Reflect.get(holder, "styleSheet") ?? holder, "cssRules");
    } catch {
      // A sheet of another origin cannot be read.
    }
    for (const rule of rules ?? []) {
      if ("selectorText" in rule) selectors.push(`${rule.selectorText}`);
      collect(rule);
    }
  };
  const tree = /** @type {Document | ShadowRoot} */ (root.getRootNode());
  for (const sheet of [...tree.styleSheets, ...(tree.adoptedStyleSheets ?? [])]) collect(sheet);
  const all = selectors.join(",");
  const isStyled = (/** @type {string} */ name) =>
    all.split(`.${CSS.escape(name)}`).some((rest, index) => index > 0 && !/^[\w\\-]/.test(rest));
  return classes.filter(isStyled);
}
