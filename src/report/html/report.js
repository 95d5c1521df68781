// Copying, the filter and the keys. The report can be read without any script.

const COPIED_MS = 1500;

/** @param {HTMLElement} button */
async function copy(button) {
  const shown = oneIn(button.parentElement ?? button, ".copied");
  button.dataset.text ??= button.textContent ?? "";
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
    button.textContent = button.dataset.text ?? "";
  }, COPIED_MS);
}

/** @param {Element} element */
function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > oneIn(document, "#bar").offsetHeight && top < innerHeight;
}

/** The card that has the focus, unless it has been scrolled away. */
function currentCard() {
  const card = document.activeElement?.closest("article");
  return card && isInView(card) ? card : null;
}

/** @param {number} step 1 for the next card, -1 for the one before */
function move(step) {
  const [shown, from] = [allIn(document, ".part[open] article:not([hidden])"), currentCard()];
  // After scrolling by hand, the keys go on from what is in view.
  const next = from ? shown[shown.indexOf(from) + step] : (shown.find(isInView) ?? shown[0]);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "start" });
}

/** Says that the candidate with the focus is right, or else the card's first. */
function sayRight() {
  const card = currentCard();
  if (card) ticksOf(document.activeElement?.closest(".now") ?? card, "right")[0]?.click();
}

/** @type {(search: HTMLInputElement) => (text: string) => void} */
function followFilter(search) {
  const cards = allIn(document, "article").map((card) => ({
    card,
    text: allIn(card, ".searched")
      .map((part) => part.textContent?.toLowerCase())
      .join(" "),
  }));
  /** Shows the cards that have every word of a text. @param {string} typed */
  function filter(typed) {
    search.value = typed;
    const words = typed.toLowerCase().split(/\s+/);
    for (const { card, text } of cards) card.hidden = !words.every((word) => text.includes(word));
    for (const group of allIn(document, ".part, .bundle")) {
      group.hidden = !group.querySelector("article:not([hidden])");
      if (typed && group.matches(".part")) group.setAttribute("open", "");
    }
    oneIn(document, "#nothing").hidden = cards.some(({ card }) => !card.hidden);
    oneIn(document, "#clear").hidden = !typed;
  }
  search.addEventListener("input", () => filter(search.value));
  // After Back, the browser fills the field in again, and sends no event for it.
  addEventListener("pageshow", () => filter(search.value));
  for (const link of allIn(document, "header a, #clear")) {
    link.addEventListener("click", () => filter(link.dataset.search ?? ""));
  }
  return filter;
}

function followKeys() {
  const search = /** @type {HTMLInputElement} */ (oneIn(document, "#search"));
  const filter = followFilter(search);
  const clear = () => {
    filter("");
    search.blur();
  };
  /** @type {(selector: string) => () => void} */
  const press = (selector) => () => allIn(currentCard() ?? search, selector)[0]?.click();
  /** @type {Record<string, () => void>} */
  const whileFiltering = { Enter: () => move(1), Escape: clear };
  /** @type {Record<string, () => void>} */
  const keys = {
    j: () => move(1),
    k: () => move(-1),
    y: sayRight,
    n: press("[data-kind=wrong]"),
    p: press("button.point"),
    c: () => oneIn(document, "#bar .copy").click(),
    "/": () => search.focus(),
    Escape: clear,
  };
  document.addEventListener("keydown", (event) => {
    const isBusy = document.querySelector("dialog[open], .own input:focus");
    const action = (event.target === search ? whileFiltering : keys)[event.key];
    if (!action || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

for (const button of allIn(document, ".copy")) button.addEventListener("click", () => copy(button));
for (const time of allIn(document, "time")) {
  time.textContent = new Date(Number(time.dataset.ms)).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
}
if (document.querySelector("main")) {
  followVerdicts();
  followPictures();
  followKeys();
}
