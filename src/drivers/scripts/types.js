// Only the type checker reads this file. The scripts are sent whole, one of them after every find, so they stay small.

/**
 * @typedef {{using: string, value: string}} Locator
 * @typedef {Element | ShadowRoot} Root
 * @typedef {{locator: Locator, root: Root | null, plural: boolean, keyed: boolean, counts_places: boolean, test_ids: string[]}} FindRequest
 *
 * @typedef {{element: Element, row: Root | undefined}} Pinned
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
 * @property {Map<number | null, Pinned>} pins The elements that locum may ask about again.
 */
