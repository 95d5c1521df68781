/** @type {Record<string, (elements: Element[]) => void>} Ways in which an application fails, done to a locator's elements. */
const DAMAGES = {
  removed(elements) {
    for (const element of elements) element.remove();
  },

  error(elements) {
    for (const element of elements) {
      const error = Object.assign(document.createElement("div"), { role: "alert" });
      error.append("Something went wrong");
      element.replaceWith(error);
    }
  },

  /** The page stops just before the element. */
  loading([element]) {
    for (let edge = element; edge.parentElement; edge = edge.parentElement)
      while (edge.nextSibling) edge.nextSibling.remove();
    element.remove();
  },

  /** The words and numbers that the element's row does not share with the other rows become others. */
  swapped([element]) {
    const row = element.closest("tr,li,article,[role=row],[role=listitem]");
    if (!row?.parentElement || row.closest("nav,thead,[role=menu],[role=menubar],[role=tablist]")) return;
    const others = [...row.parentElement.children].filter(
      (one) => one !== row && one.tagName === row.tagName,
    );
    if (!others.length) return;
    const WORD = /\p{L}+|\d+/gu;
    const partsOf = (/** @type {Element} */ one) =>
      [one, ...one.querySelectorAll("*")].flatMap((inner) => [
        ...[...inner.attributes].filter(({ name }) => !/^(class|style|role|type)$/.test(name)),
        ...[...inner.childNodes].filter((child) => child instanceof Text),
      ]);
    const wordsOf = (/** @type {Node[]} */ parts) =>
      new Set(parts.flatMap((part) => part.nodeValue?.toLowerCase().match(WORD) ?? []));
    const shared = others.map((other) => wordsOf(partsOf(other)));
    const shown = new Set(Reflect.get(row, "innerText")?.toLowerCase().match(WORD));
    const another = (/** @type {string} */ word) => {
      const plain = word.toLowerCase();
      if (shared.every((words) => words.has(plain))) return word;
      if (/\d/.test(word)) return `${Number(word) + 41}`;
      const fruit = ["walnut", "quince", "damson", "medlar", "sorrel"][word.length % 5];
      if (!shown.has(plain)) return word;
      return word === plain ? fruit : fruit[0].toUpperCase() + fruit.slice(1);
    };
    for (const part of partsOf(row)) part.nodeValue = part.nodeValue?.replace(WORD, another) ?? "";
  },
};

/**
 * Breaks the page where a locator's element is.
 * @param {string} kind
 * @param {Asked} asked
 * @returns {"lacks" | "still_has" | "untouched"} Whether the page now lacks the element.
 */
function damage(kind, asked) {
  const root = rootOf(asked);
  const elements = root && asked.truths.length ? elementsOf(asked.truths[0], root) : [];
  if (!root || !elements.length || elements[0].matches("html,body")) return "untouched";
  const before = document.body.outerHTML;
  DAMAGES[kind](elements);
  if (document.body?.outerHTML === before) return "untouched";
  return rootOf(asked) === root && !bearers(asked, root).length ? "lacks" : "still_has";
}
