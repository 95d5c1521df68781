/**
 * Tells an arm what to give where the test's own selector matches nothing.
 * @param {number} number The arm's.
 * @param {Element[]} standIns
 * @param {boolean} isLetGo Whether the test's own matches come first.
 */
function bind(number, standIns, isLetGo) {
  const [type, { listeners }] = [`locum-bound-${number}`, namesOf()];
  const earlier = listeners.get(number);
  if (earlier) document.removeEventListener(type, earlier);
  const tell = (/** @type {Event} */ event) => {
    if (isLetGo) event.preventDefault();
    for (const element of standIns) element.dispatchEvent(new Event("locum-stand-in", { composed: true }));
  };
  listeners.set(number, tell);
  document.addEventListener(type, tell);
}
