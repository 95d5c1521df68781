/** What a page marks as a complaint about a form. */
const COMPLAINTS = "[class*=error i],[class*=invalid i],.alert-danger";
/** What a page marks as its news. */
const NEWS = "[role=alert],[role=status],[aria-live],output,dialog,h1,h2,h3,[role=heading]";
const MOST_TEXT = 200_000;

/** @type {(element: Element) => string} */
const shownText = (element) => (isHidden(element) ? "" : `${Reflect.get(element, "innerText") ?? ""}`.trim());

/** All that tells whether a step changed something. */
function pageState() {
  /** @type {(selector: string) => Element[]} */
  const all = (selector) => [...document.querySelectorAll(selector)];
  const states = ["aria-checked", "aria-selected", "aria-expanded", "aria-pressed", "open"];
  const fields = all("input,textarea,select").map((field) => [
    Reflect.get(field, "value"),
    field.matches(":checked"),
    field === document.activeElement,
  ]);
  const marked = all(states.map((name) => `[${name}]`).join()).map((one) =>
    states.map((name) => one.getAttribute(name)),
  );
  const painted = all("canvas").map((canvas) => {
    try {
      return /** @type {HTMLCanvasElement} */ (canvas).toDataURL("image/jpeg", 0.5);
    } catch {
      // It has a picture from another origin.
      return "";
    }
  });
  const looks = all("[class]").map((one) => one.getAttribute("class"));
  const rest = JSON.stringify([fields, marked, painted, looks, scrollY]);
  let digest = 0;
  for (let at = 0; at < rest.length; at++) digest = (Math.imul(digest, 31) + rest.charCodeAt(at)) | 0;
  const refused = CSS.supports("selector(:user-invalid)")
    ? all("input:user-invalid,select:user-invalid")
    : [];
  /** Half a surrogate pair is not Unicode. @param {string} text */
  const whole = (text) => text.slice(0, MOST_TEXT).replace(/\p{Surrogate}/gu, "\ufffd");
  return {
    address: location.href,
    is_loaded: document.readyState === "complete",
    text: whole(document.body?.innerText ?? ""),
    news: whole(all(NEWS).map(shownText).join("\n")),
    complaints: [
      ...all(COMPLAINTS).map(shownText),
      ...refused.map((field) => `${Reflect.get(field, "validationMessage")}`),
    ]
      .filter((text) => text && text.length < 200)
      .map(whole),
    digest,
  };
}

/**
 * Whether a click in the middle of an element would reach it.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isOnTop(element, box) {
  const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return top !== null && (element.contains(top) || top.closest("label")?.control === element);
}

/** @param {Element} element */
const firstBox = (element) => [...element.getClientRects()].find((box) => box.width && box.height);

/**
 * Whether an element is out of sight only because the page, or a box in it, is scrolled.
 * @param {Element} element
 * @param {DOMRect} box
 */
function isScrolledAway(element, box) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  for (let up = element.parentElement; up && up !== document.body; up = up.parentElement) {
    if (up.scrollHeight <= up.clientHeight && up.scrollWidth <= up.clientWidth) continue;
    const { left, top, right, bottom } = up.getBoundingClientRect();
    const isOutside = x < left || x > right || y < top || y > bottom;
    if (isOutside && /auto|scroll/.test(getComputedStyle(up).overflow)) return true;
  }
  return (x > innerWidth || y > innerHeight || y < 0 || x < 0) && x + scrollX > 0 && y + scrollY > 0;
}

/** For each node of the latest capture, the bits of `Reach`. */
function reach() {
  const modal = [...document.querySelectorAll(":modal,[aria-modal=true]")]
    .filter((one) => !isHidden(one))
    .pop();
  /** @type {(element: Element | null) => boolean} */
  const showsHand = (element) => element !== null && getComputedStyle(element).cursor === "pointer";
  return (stateOf()?.captured?.nodes ?? []).map((element) => {
    if (element instanceof ShadowRoot) return 0;
    const box = firstBox(element);
    if (!box || box.width < 3 || box.height < 3 || isHidden(element)) return 0;
    const isInReach =
      isOnTop(element, box) || (isScrolledAway(element, box) && (modal?.contains(element) ?? true));
    const form = element.matches("button:not([type=button]),[type=submit]")
      ? Reflect.get(element, "form")
      : null;
    const address = element.getAttribute(form ? "formaction" : "href") ?? form?.getAttribute("action") ?? "";
    const to = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : location;
    const leaves =
      (to.protocol !== "javascript:" && (to.protocol !== location.protocol || to.host !== location.host)) ||
      element.getAttribute("target") === "_blank";
    return +isInReach | (+(showsHand(element) && !showsHand(element.parentElement)) << 1) | (+leaves << 2);
  });
}

/**
 * Scrolls an element into view if it must, and gives its box unless it is covered.
 * @param {Element} element
 */
function aim(element) {
  let box = firstBox(element);
  const scrolled = box !== undefined && !isOnTop(element, box);
  if (scrolled) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  box = firstBox(element);
  if (!box || !isOnTop(element, box)) return null;
  const { x, y, width, height } = box;
  return { rect: { x, y, width, height }, scrolled };
}

/** @type {(select: HTMLSelectElement, text: string) => Element | undefined} */
const optionOf = (select, text) => [...select.options].find((option) => option.text === text);
