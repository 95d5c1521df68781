/** @typedef {Locator & {first_suffices: boolean}} Suggestion */

/**
 * Turns nodes of the latest capture into elements, tries the suggestions, and remembers a heal.
 * @param {FindRequest} request
 * @param {{revision: string, nodes: number[], suggestions: Suggestion[], is_heal: boolean, if_changed: string}} chosen
 * @returns {object} A `Resolution`.
 */
function resolve(request, chosen) {
  const state = stateOf();
  const captured = state?.captured;
  if (!state || captured?.revision !== chosen.revision) return { is: "changed" };
  const within = request.root ?? document;
  if (chosen.is_heal && matchesOf(request.locator, within).length) return { is: "arrived" };
  const elements = /** @type {Element[]} */ (chosen.nodes.map((node) => captured.nodes[node]));
  const first = elements[0];
  if (!first || !elements.every((element) => element?.isConnected)) return { is: "changed" };
  const item = first.closest("tr,li,article,[role=row],[role=listitem]") ?? first;
  if (chosen.if_changed === "give_up" && [...captured.rewritten].some((node) => item.contains(node)))
    return { is: "changed" };

  const suggestion = chosen.suggestions.find((locator) => {
    const found = matchesOf(locator, within).slice(0, locator.first_suffices ? 1 : undefined);
    return found.length === elements.length && found.every((element, index) => element === elements[index]);
  });
  if (chosen.is_heal) {
    const root = request.root ?? document.documentElement;
    const heals = state.heals.get(root) ?? new Map();
    // Focus and hover change unseen, and any change may add a member to a list.
    const fingerprint = /:(focus|hover|active)/.test(request.locator.value)
      ? ""
      : fingerprintOf(first, request);
    heals.set(nameOf(request.locator), {
      elements,
      fingerprint,
      changes: request.plural ? captured.changes : -1,
    });
    state.heals.set(root, heals);
  }
  return { is: "found", elements, suggestion: suggestion ?? null };
}
