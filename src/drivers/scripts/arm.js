/**
 * The selector engine `locum`, for Playwright. It runs in a world of its own, so it hears from `bind` through events.
 *
 * In a query, `keep` takes what the test's own selector matched, and `root` gives the next stage a start. That one
 * gives the matches back, or else their stand-ins: `give` at once, `hold` only once locum has let them go, and `peek`
 * for locum's own queries. `waits` matches while the latest `give` or `hold` of an arm gave nothing.
 * @returns {{queryAll: (root: Element, body: string) => Element[]}}
 */
function arm() {
  /** @type {Element[]} */
  let kept = [];
  const agree = (/** @type {Event} */ event) => event.preventDefault();
  const ask = (/** @type {string} */ type) => !document.dispatchEvent(new Event(type, { cancelable: true }));
  const top = () => (document.documentElement ? [document.documentElement] : []);

  /** @type {(number: string) => {standIns: Element[], isLetGo: boolean}} */
  const bound = (number) => {
    /** @type {Element[]} */
    const standIns = [];
    const take = (/** @type {Event} */ event) =>
      standIns.push(/** @type {Element} */ (event.composedPath()[0]));
    window.addEventListener("locum-stand-in", take, true);
    const isLetGo = ask(`locum-bound-${number}`);
    window.removeEventListener("locum-stand-in", take, true);
    return { standIns, isLetGo };
  };

  return {
    queryAll(root, body) {
      const [verb, number] = body.split("-");
      if (verb === "root") return top();
      if (verb === "waits") return ask(`locum-waits-${number}`) ? top() : [];
      if (verb === "keep") {
        kept.push(root);
        return [];
      }
      let given = kept;
      kept = [];
      if (!given.length || verb === "hold") {
        const { standIns, isLetGo } = bound(number);
        if (!given.length || !isLetGo) given = standIns;
      }
      if (verb === "peek") return given;
      if (given.length) document.removeEventListener(`locum-waits-${number}`, agree);
      else document.addEventListener(`locum-waits-${number}`, agree);
      return given;
    },
  };
}
