// A person's verdicts: kept across a reload, and turned into one command. The page's scripts are joined into one.

/** @typedef {{kind: string, value: string, text?: string}} Verdict */

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const allIn = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(root: ParentNode, selector: string) => HTMLElement} */
const oneIn = (root, selector) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @type {(card: ParentNode, kind?: string) => HTMLInputElement[]} */
const ticksOf = (card, kind) =>
  /** @type {HTMLInputElement[]} */ (allIn(card, kind ? `input[data-kind=${kind}]` : "input[data-kind]"));

/** A card's verdict is for its saved page, so one on another run is never shown. @param {HTMLElement} card */
const storageKey = (card) => `locum ${card.dataset.page}`;

/** A browser that denies a file its storage still keeps the history's state over a reload. @type {(card: HTMLElement, verdict: Verdict | null) => void} */
function remember(card, verdict) {
  try {
    if (verdict) localStorage.setItem(storageKey(card), JSON.stringify(verdict));
    else localStorage.removeItem(storageKey(card));
  } catch {
    history.replaceState({ ...history.state, [storageKey(card)]: verdict }, "");
  }
}

/** @type {(card: HTMLElement) => Verdict | null} */
function recall(card) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(card)) ?? "null");
  } catch {
    return history.state?.[storageKey(card)] ?? null;
  }
}

/** @type {(card: HTMLElement, verdict: Verdict | null) => void} */
function showVerdict(card, verdict) {
  for (const tick of ticksOf(card)) {
    const { kind } = tick.dataset;
    const label = /** @type {HTMLElement} */ (tick.parentElement);
    if (kind === "point" || kind === "use") {
      label.hidden = kind !== verdict?.kind;
      tick.value = verdict?.value ?? "";
      oneIn(label, "span").textContent = verdict?.text ?? "";
    }
    tick.checked = kind === verdict?.kind && tick.value === verdict?.value;
  }
  const kind = ticksOf(card).find((tick) => tick.checked)?.dataset.kind ?? "";
  card.dataset.verdict = kind;
  oneIn(card, ".given").textContent =
    kind && `you said: ${kind === "right" || kind === "wrong" ? kind : "another element"}`;
  oneIn(card, ".undo").hidden = !kind;
}

function showCommand() {
  const ticked = ticksOf(document).filter((tick) => tick.checked);
  const values = (/** @type {string} */ kind) =>
    ticked.filter((tick) => tick.dataset.kind === kind).map((tick) => tick.value);
  const listed = ["right", "wrong", "point"].flatMap((kind) =>
    values(kind).length ? [`--${kind}`, ...values(kind)] : [],
  );
  const named = values("use").map((value) => `--use '${value.replaceAll("'", "'\\''")}'`);
  const [bar, open] = [oneIn(document, "#bar"), allIn(document, "article[data-open]:has(.verdicts)")];
  const judged = open.filter((card) => card.dataset.verdict).length;
  const others = ticked.length > judged ? `, and ${ticked.length - judged} more` : "";
  oneIn(bar, "#count").textContent = open.length
    ? `${judged} of ${open.length} judged${others}`
    : `${ticked.length} judged`;
  oneIn(bar, "#command").textContent = ticked.length
    ? `locum judge --write${bar.dataset.flags} ${[...listed, ...named].join(" ")}`
    : "";
  oneIn(bar, ".copy").toggleAttribute("disabled", ticked.length === 0);
  bar.hidden = open.length + ticked.length === 0;
}

/** @type {(card: HTMLElement, verdict: Verdict | null) => void} */
function giveVerdict(card, verdict) {
  showVerdict(card, verdict);
  remember(card, verdict);
  showCommand();
}

// biome-ignore lint/correctness/noUnusedVariables: report.js calls it
function followVerdicts() {
  const cards = allIn(document, "article:has(.verdicts)");
  for (const card of cards) {
    for (const tick of ticksOf(card, "right").concat(ticksOf(card, "wrong"))) {
      tick.addEventListener("change", () =>
        giveVerdict(card, { kind: tick.dataset.kind ?? "", value: tick.value }),
      );
    }
    oneIn(card, ".undo").addEventListener("click", () => {
      giveVerdict(card, null);
      card.focus({ preventScroll: true });
    });
    oneIn(card, ".own").addEventListener("submit", (event) => {
      event.preventDefault();
      const text = /** @type {HTMLInputElement} */ (oneIn(card, ".own input")).value.trim();
      giveVerdict(card, { kind: "use", value: `${card.id}=${text}`, text });
    });
  }
  for (const button of allIn(document, "[data-all]")) {
    button.addEventListener("click", () => {
      const shown = allIn(button.closest(".bundle") ?? button, "article:not([hidden])");
      for (const card of shown) ticksOf(card, button.dataset.all)[0]?.click();
    });
  }
  // A browser fills a form in again by position, which is wrong once the report was made anew.
  const restore = () => {
    for (const card of cards) showVerdict(card, recall(card));
    showCommand();
  };
  restore();
  addEventListener("pageshow", restore);
}
