/**
 * Turns nodes of the latest capture into elements, tries the suggestions, and remembers a heal.
 * @param {Search} search
 * @param {{revision: string, nodes: number[], suggestions: Locator[], anchor: string | null, wary: boolean}} choice
 * @returns {object} A `Resolution`.
 */
function resolve(search, choice) {
  const state = stateOf();
  const captured = state?.captured;
  if (!state || captured?.revision !== choice.revision) return { is: "changed" };
  const within = search.root ?? document;
  if (choice.anchor && matchesOf(search.locator, within).length) return { is: "arrived" };
  const elements = /** @type {Element[]} */ (choice.nodes.map((node) => captured.nodes[node]));
  const first = elements[0];
  if (!first || !elements.every((element) => element?.isConnected)) return { is: "changed" };
  const item = first.closest("tr,li,article,[role=row],[role=listitem]") ?? first;
  if (choice.wary && [...captured.rewritten].some((node) => item.contains(node))) return { is: "changed" };

  const suggestion = choice.suggestions.find((locator) => {
    const found = matchesOf(locator, within);
    return found.length === elements.length && found.every((element, index) => element === elements[index]);
  });
  if (choice.anchor) {
    const heals = state.heals.get(captured.root) ?? new Map();
    // Focus and hover change unseen, and any change may add a member to a list.
    const look = /:(focus|hover|active)/.test(search.locator.value) ? "" : lookOf(first, search.keyed);
    heals.set(nameOf(search.locator), {
      elements,
      look,
      changes: elements.length > 1 ? captured.changes : -1,
    });
    state.heals.set(captured.root, heals);
    if (elements.length === 1) state.taken.set(first, choice.anchor);
  }
  return { is: "found", elements, suggestion: suggestion ?? null };
}
