/**
 * @typedef {object} Names What locum keeps in a document for Playwright, which gives no element a name of its own.
 * @property {WeakMap<Node, string>} ids
 * @property {Map<string, WeakRef<Node>>} elements
 * @property {Map<number, (event: Event) => void>} listeners That of each arm.
 */

/** @returns {Names} */
function namesOf() {
  const key = Symbol.for("locum.names");
  const value = Reflect.get(document, key) ?? {
    ids: new WeakMap(),
    elements: new Map(),
    listeners: new Map(),
  };
  Object.defineProperty(document, key, { value });
  return value;
}

/**
 * Runs a script whose arguments and result are JSON, with elements in them by name.
 * @param {(...given: unknown[]) => unknown} script
 * @param {string} call The script's arguments, the key of a reference, and how new names start.
 * @param {Element[] | undefined} found The matches of a selector, which are the script's `this`.
 * @returns {string | null} Its result, unless one of the elements is no longer known.
 */
function named(script, call, found) {
  const { ids, elements } = namesOf();
  const { key, start } = JSON.parse(call);
  let isLost = false;
  const { given } = JSON.parse(call, (_, value) => {
    if (typeof value?.[key] !== "string") return value;
    const element = elements.get(value[key])?.deref();
    isLost ||= !element;
    return element;
  });
  if (isLost) return null;
  // Some libraries give every array a `toJSON`, so a value is read from its holder.
  return JSON.stringify(script.apply(found, given) ?? null, function (name) {
    const value = this[name];
    if (typeof value?.getRootNode !== "function") return value;
    const id = ids.get(value) ?? `${start}-${elements.size}`;
    ids.set(value, id);
    elements.set(id, new WeakRef(value));
    return { [key]: id };
  });
}
