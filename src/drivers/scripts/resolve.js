/** @typedef {Locator & {first_suffices: boolean}} Suggestion */

/**
 * Turns nodes of the latest capture into elements, tries the suggestions, and pins the element of a heal.
 * @param {FindRequest} request
 * @param {{revision: string, nodes: number[], suggestions: Suggestion[], row: number | null, pin: number | null, must_be_unchanged: boolean}} chosen
 * @returns {object} A `Resolved`.
 */
function resolve(request, chosen) {
  const state = stateOf();
  const captured = state?.captured;
  if (!state || captured?.revision !== chosen.revision) return { is: "changed" };
  const within = request.root ?? document;
  if (chosen.pin !== null && matchesOf(request.locator, within).length) return { is: "arrived" };
  const elements = /** @type {Element[]} */ (chosen.nodes.map((node) => captured.nodes[node]));
  const first = elements[0];
  if (!first || !elements.every((element) => element?.isConnected)) return { is: "changed" };
  const row = captured.nodes[chosen.row ?? -1];
  if (chosen.must_be_unchanged && [...captured.rewritten].some((node) => (row ?? first).contains(node)))
    return { is: "changed" };

  const suggestion = chosen.suggestions.find((locator) => {
    const found = matchesOf(locator, within).slice(0, locator.first_suffices ? 1 : undefined);
    return found.length === elements.length && found.every((element, index) => element === elements[index]);
  });
  if (chosen.pin === null) return { is: "found", elements, suggestion: suggestion ?? null };
  state.pins.set(chosen.pin, { element: first, row });
  const pinned = fingerprintOf({ element: first, row }, request, state);
  return { is: "found", elements, suggestion: suggestion ?? null, pinned };
}
