/**
 * Runs after every find, and twice for a slow one, so a second run must give the same answer.
 * On a page that was never captured it measures no box.
 * @param {FindRequest} request
 * @param {Element[] | number} found The first matches, or how many at most to find again.
 * @param {number | null} pin Which pinned element to report on.
 * @returns {object | null} The fields of `QuickCheck`, unless the matches could not be found again.
 */
function check(request, found, pin = null) {
  const matches = /** @type {Element[]} */ (
    typeof found === "number" ? matchesOf(request.locator, document).slice(0, found) : found
  );
  if (typeof found === "number" && !matches.length) return null;
  /** @type {Record<string, unknown>} */
  const seen = { frame: window.top === window ? null : location.href };
  try {
    seen.address = window.top?.location.href;
  } catch {
    seen.address = "";
  }
  const first = matches[0];
  const root = request.root ?? document.documentElement;
  if (first) {
    const title = request.counts_places ? whole(titleOver(first)) : null;
    seen.name = { ...quickNameOf(first, request.keyed), title };
    seen.hidden = isHidden(first);
    const isUnseen = first.closest("head,script,style,template,noscript,link,meta") !== null;
    seen.is_outside_scene = isUnseen || first === root || !holds(root, first);
    seen.passwords = matches.flatMap((match, index) => (match.matches("[type=password]") ? [index] : []));
  }
  const state = stateOf();
  if (!state) return seen;
  const captured = state.captured;
  if (captured?.changes === state.changes && captured.nodes.includes(root)) {
    seen.revision = captured.revision;
    seen.root = captured.nodes.indexOf(root);
    const node = first ? captured.nodes.indexOf(first) : -1;
    if (first && node >= 0) {
      const { x, y, width, height } = first.getBoundingClientRect();
      if (`${[x, y, width, height]}` === `${captured.boxes[node]}`) seen.node = node;
    }
  }
  seen.document = state.id;
  const pinned = state.pins.get(pin);
  if (pinned?.element.isConnected && holds(root, pinned.element))
    seen.pinned = fingerprintOf(pinned, request, state);
  return seen;
}

/**
 * What an element is called. The text of a box with a key is data.
 * @param {Element} element
 * @param {boolean} keyed
 * @returns {{markup: string, text: string | null}}
 */
function quickNameOf(element, keyed) {
  const names = ["name", "aria-label", "placeholder", "title", "alt"].map((name) =>
    element.getAttribute(name),
  );
  let text = null;
  if (element instanceof HTMLInputElement && /submit|button|reset/.test(element.type)) {
    text = element.value;
  } else if (element.matches("input,textarea,select,[contenteditable]")) {
    text = Reflect.get(element, "labels")?.[0]?.firstChild?.textContent ?? "";
  } else if (!keyed || element.matches("a,button,[role=button],[role=link]")) {
    text =
      element.textContent?.trim().slice(0, 200) || element.firstElementChild?.getAttribute("class") || "";
  }
  return { markup: whole(`${element.localName}${names}`), text: text && whole(text) };
}

/**
 * The first heading of the smallest box around an element that has one.
 * @param {Element} element
 * @returns {string}
 */
function titleOver(element) {
  const mostLevels = 6;
  let box = element.parentElement;
  for (let level = 0; box && level < mostLevels; level++, box = box.parentElement) {
    const heading = box.querySelector("h1,h2,h3,h4,h5,h6,legend");
    if (heading) return heading.textContent ?? "";
  }
  return "";
}
