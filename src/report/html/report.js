// Filters, themes and keys. The report can be read without them.

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const summary = /** @type {HTMLElement} */ (document.getElementById("summary"));
const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
const total = summary.textContent;

const cards = [...document.querySelectorAll("article")].map((element) => {
  const parts = [...element.querySelectorAll(".searched")].map((part) => part.textContent);
  return {
    element,
    text: parts.join(" ").toLowerCase(),
    signals: element.querySelectorAll("section").length,
  };
});

/** Shows the cards that have a ticked outcome and every word that was typed. */
function filter() {
  const outcomes = new FormData(filters).getAll("outcome");
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { element, text, signals } of cards) {
    const fits =
      outcomes.includes(element.dataset.outcome ?? "") && words.every((word) => text.includes(word));
    element.hidden = !fits;
    shown += fits ? signals : 0;
  }
  summary.textContent = cards.some((card) => card.element.hidden) ? `${shown} of ${total}` : total;
  nothing.hidden = shown > 0;
}

/** @returns {HTMLElement | null} the card that has the focus */
function current() {
  return document.activeElement?.closest("article") ?? null;
}

/** @param {number} step 1 for the next card, -1 for the one before */
function move(step) {
  const shown = cards.map((card) => card.element).filter((element) => !element.hidden);
  const from = current();
  const next = shown[from ? shown.indexOf(from) + step : 0];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function toggleEvidence() {
  const all = [...(current()?.querySelectorAll("details") ?? [])];
  const open = all.some((details) => !details.open);
  for (const details of all) details.open = open;
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

/** @param {HTMLElement | null} card */
async function copy(card) {
  const button = card?.querySelector("button");
  const suggestion = card?.querySelector(".suggestion");
  if (!button || !suggestion) return;
  try {
    await navigator.clipboard.writeText(JSON.parse(button.dataset.value ?? ""));
    button.textContent = "Copied";
  } catch {
    // A report that is served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(suggestion);
    button.textContent = "Selected";
  }
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => move(1),
  k: () => move(-1),
  e: toggleEvidence,
  c: () => copy(current()),
  t: toggleTheme,
  "/": () => search.focus(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const leave = ["Enter", "Escape"].includes(event.key) ? keys.j : undefined;
  const action = event.target === search ? leave : keys[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
for (const { element } of cards)
  element.querySelector("button")?.addEventListener("click", () => copy(element));
document.getElementById("theme")?.addEventListener("click", toggleTheme);
filters.addEventListener("input", filter);
filters.hidden = false;
