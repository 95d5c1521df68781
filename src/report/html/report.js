// Filters, ticks, copying, themes and keys. The report can be read without them.

const COPIED_MS = 1500;

/** @param {HTMLButtonElement | null | undefined} button */
async function copy(button) {
  const shown = button?.parentElement?.querySelector(".suggestion");
  if (!button || !shown) return;
  try {
    const { value } = button.dataset;
    await navigator.clipboard.writeText(value ? JSON.parse(value) : (shown.textContent ?? ""));
    button.textContent = "Copied";
  } catch {
    // A report that is served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(shown);
    button.textContent = "Selected";
  }
  setTimeout(() => {
    button.textContent = "Copy";
  }, COPIED_MS);
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

/** @returns {HTMLElement | null} the card that has the focus */
function current() {
  return document.activeElement?.closest("article") ?? null;
}

/** @param {number} step 1 for the next card, -1 for the one before */
function move(step) {
  const shown = [...document.querySelectorAll("article")].filter((card) => !card.hidden);
  const isInView = (/** @type {HTMLElement} */ card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  };
  const from = current();
  // After scrolling by hand, the keys go on from what is in view.
  const next =
    from && isInView(from) ? shown[shown.indexOf(from) + step] : (shown.find(isInView) ?? shown[0]);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function toggleEvidence() {
  const all = [...(current()?.querySelectorAll("details") ?? [])];
  const open = all.some((details) => !details.open);
  for (const details of all) details.open = open;
}

/** Keeps the command that accepts what is ticked. @param {HTMLElement} footer */
function followTicks(footer) {
  const ticks = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".tick input"))];
  function show() {
    const ticked = ticks.filter((tick) => tick.checked);
    const [choices, ids] = [ticked.map((tick) => tick.value), ticked.map((tick) => tick.name)];
    const { run } = footer.dataset;
    const command = /** @type {Element} */ (footer.querySelector("code"));
    command.textContent = `locum accept ${choices.join(" ")}${run} && locum fix --write ${ids.join(" ")}${run}`;
    footer.hidden = ticked.length === 0;
  }
  for (const tick of ticks) {
    tick.addEventListener("change", () => {
      for (const other of ticks) other.checked &&= other === tick || other.name !== tick.name;
      show();
    });
  }
  addEventListener("pageshow", show);
}

/** @type {(filters: HTMLFormElement, search: HTMLInputElement) => () => void} */
function followFilters(filters, search) {
  const summary = /** @type {HTMLElement} */ (document.getElementById("summary"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
  const total = summary.textContent;
  // The other candidates in the evidence would make every card fit.
  const searched = "h3, section > p, .compared, .evidence > p:first-of-type, .evidence > p:last-of-type";
  const cards = [...document.querySelectorAll("article")].map((element) => ({
    element,
    text: [...element.querySelectorAll(searched)].map((part) => part.textContent?.toLowerCase()).join(" "),
    signals: element.querySelectorAll("section").length,
  }));
  /** Shows the cards that have a ticked status and every word that was typed. */
  function filter() {
    const statuses = new FormData(filters).getAll("status");
    const words = search.value.toLowerCase().split(/\s+/);
    let shown = 0;
    for (const { element, text, signals } of cards) {
      const fits =
        statuses.includes(element.dataset.status ?? "") && words.every((word) => text.includes(word));
      element.hidden = !fits;
      shown += fits ? signals : 0;
    }
    summary.textContent = cards.some((card) => card.element.hidden) ? `${shown} of ${total}` : total;
    nothing.hidden = shown > 0;
  }
  filters.addEventListener("input", filter);
  // After Back, the browser fills the form in again, and sends no event for it.
  addEventListener("pageshow", filter);
  for (const link of document.querySelectorAll("header a")) {
    link.addEventListener("click", () => {
      filters.reset();
      search.value = link.getAttribute("data-search") ?? "";
      filter();
    });
  }
  return filter;
}

/** @param {HTMLFormElement} filters */
function followKeys(filters) {
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const filter = followFilters(filters, search);
  function clear() {
    search.value = "";
    search.blur();
    filter();
  }
  /** @type {Record<string, () => void>} */
  const whileTyping = { Enter: () => move(1), Escape: clear };
  /** @type {Record<string, () => void>} */
  const keys = {
    j: () => move(1),
    k: () => move(-1),
    x: () => current()?.querySelector("input")?.click(),
    e: toggleEvidence,
    c: () => copy(current()?.querySelector("button")),
    t: toggleTheme,
    "/": () => search.focus(),
    Escape: clear,
  };
  document.addEventListener("keydown", (event) => {
    const action = (event.target === search ? whileTyping : keys)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll(".copy"))) {
  button.addEventListener("click", () => copy(button));
}
document.getElementById("theme")?.addEventListener("click", toggleTheme);
const [form, footer] = [document.querySelector("form"), document.querySelector("footer")];
if (form && footer) {
  followKeys(form);
  followTicks(footer);
}
