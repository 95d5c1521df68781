// Only the type checker reads this file. The scripts are sent whole, one of them after every find, so they stay small.

/**
 * @typedef {{using: string, value: string}} Locator
 * @typedef {Element | ShadowRoot} Root
 * @typedef {{locator: Locator, root: Root | null, plural: boolean, keyed: boolean, counts_places: boolean, test_ids: string[]}} FindRequest
 *
 * @typedef {object} Heal
 * @property {Element[]} elements
 * @property {string} fingerprint
 * @property {number} changes
 * @property {boolean} [suspect] Set at the driver's first match of its own, which ends the heal's reuse.
 *
 * @typedef {object} Captured The latest capture.
 * @property {string} revision
 * @property {Root[]} nodes
 * @property {number[][]} boxes
 * @property {number} changes
 * @property {Set<Node>} rewritten Nodes whose contents have changed since.
 *
 * @typedef {object} State What locum keeps in a document, from its first capture on.
 * @property {string} id
 * @property {number} changes
 * @property {MutationObserver} observer
 * @property {Captured | null} captured
 * @property {WeakMap<Root, Map<string, Heal>>} heals
 */
