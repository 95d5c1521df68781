/**
 * A locator of a suite, with what stands for it on this release.
 * @typedef {object} Asked
 * @property {Locator[]} scope The locators of its parents, outermost first, as mended.
 * @property {Locator} locator
 * @property {Locator[]} truths What finds its element on this release. The first is the truth, and the rest are as right.
 * @property {boolean} plural
 *
 * A find that a test made on this page. Its elements are known by their numbers, if the page was frozen.
 * @typedef {{asked: number, within?: number, found?: number[], broken?: boolean}} Made
 */

/**
 * Captures the page, and says which of its elements each find meant, and which locators have no element here.
 * @param {Asked[]} asked
 * @param {Made[]} finds
 * @param {Parameters<typeof capture>[2]} limits
 * @returns {Promise<object>}
 */
async function look(asked, finds, limits) {
  await rest();
  const { whole } = JSON.parse(capture(null, [], limits));
  const indices = new Map(stateOf()?.captured?.nodes.map((node, index) => [node, index]));
  const nodesOf = (/** @type {Element[]} */ elements) => elements.flatMap((one) => indices.get(one) ?? []);
  /** @type {Element[]} */
  const frozen = Reflect.get(window, "thawed")?.elements ?? [];
  let unlike = 0;

  const judged = finds.map((made) => {
    const { locator, truths, plural } = asked[made.asked];
    const root = made.within === undefined ? document : frozen[made.within];
    const find = (/** @type {Locator} */ by) => elementsOf(by, root).slice(0, plural ? undefined : 1);
    const [first = [], ...others] = truths.map(find);
    // A page is frozen just after its find, so an element that the find missed may have come by then.
    const wanted = made.found?.length ? made.found.map((number) => frozen[number]) : first;
    if (wanted.length !== first.length || wanted.some((one, at) => one !== first[at])) unlike += 1;
    const answers = wanted.length ? [wanted, ...others.filter((other) => other.length)] : [];
    return {
      root: root instanceof Element ? indices.get(root) : 0,
      matched: nodesOf(made.broken === false ? wanted : find(locator)),
      answers: answers.map((answer) => answer.map((one) => nodesOf(made.broken ? alike(one) : [one]))),
    };
  });
  const lacking = asked.flatMap((one, index) => {
    const root = rootOf(one);
    const node = root instanceof Element ? indices.get(root) : 0;
    return root && node !== undefined && one.truths.length && !bearers(one, root).length
      ? [[index, node]]
      : [];
  });
  const inline = whole.has_scripts ? scripts().inline : null;
  // Pages that read the same, but for their numbers, are one state.
  const reads = location.pathname + document.body?.innerText.replace(/[\d.]+/g, "");
  return {
    scene: whole.scene,
    secrets: whole.secrets,
    address: whole.address,
    judged,
    lacking,
    unlike,
    inline,
    reads,
  };
}

/** @type {(locator: Locator, root: Element | Document) => Element[]} */
function elementsOf(locator, root) {
  return matchesOf(locator, root).filter((node) => node instanceof Element);
}

/** @type {(asked: Asked) => Element | Document | undefined} */
function rootOf({ scope }) {
  /** @type {Element | Document | undefined} */
  let root = document;
  for (const parent of scope) root = root && elementsOf(parent, root)[0];
  return root;
}

/** @type {(asked: Asked, root: Element | Document) => Element[]} */
function bearers({ locator, truths }, root) {
  return [locator, ...truths].flatMap((one) => elementsOf(one, root));
}

/**
 * An element, with the wrappers and parts of it that take the same click and show the same text. See referee.py.
 * @param {Element} truth
 * @returns {Element[]}
 */
function alike(truth) {
  const text = (/** @type {Element} */ one) => (Reflect.get(one, "innerText") ?? "").trim();
  const area = (/** @type {Element} */ one) =>
    one.getBoundingClientRect().width * one.getBoundingClientRect().height;
  const words = text(truth);
  /** @type {Element[]} */
  const around = [];
  for (let up = truth.parentElement; up && text(up) === words; up = up.parentElement) around.push(up);
  const inside = [...truth.querySelectorAll("*")].filter((one) => text(one) === words);
  return [
    truth,
    ...around.filter((one) => area(one) <= 9 * area(truth)),
    ...inside.filter((one) => words !== "" || area(truth) <= 9 * area(one)),
  ];
}
