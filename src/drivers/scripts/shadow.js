const INPUTS = "input:not([type=hidden]),textarea,select";
const PRESSED = "button,a[href],[role=button]";
/** A larger shadow tree is a region of the page, and no single control. */
const MOST_IN_CONTROL = 40;

/**
 * What the one control inside a custom element says of itself. The host is that control to a test.
 * @param {Element} host
 * @param {boolean} isSilent
 * @returns {Record<string, string>}
 */
function controlInside(host, isSilent) {
  const tree = host.shadowRoot;
  if (!tree || tree.querySelectorAll("*").length > MOST_IN_CONTROL) return {};
  const inputs = tree.querySelectorAll(INPUTS);
  const controls = inputs.length ? inputs : tree.querySelectorAll(PRESSED);
  const control = controls[0];
  if (!control || controls.length > 1) return {};
  const fillsHost = 2 * control.getBoundingClientRect().width >= host.getBoundingClientRect().width;
  if (!inputs.length && !fillsHost) return {};
  /** @type {Record<string, string>} */
  const said = { "@tag": control.localName };
  for (const name of ["type", "role", "disabled"]) {
    const value = control.getAttribute(name);
    if (value !== null) said[`@${name}`] = value;
  }
  const worded = inputs.length ? Reflect.get(control, "labels")?.[0] : control;
  const names = ["aria-label", "placeholder", "title"].map((name) => control.getAttribute(name));
  const label = [
    worded?.contains(control) && inputs.length ? worded.firstChild?.textContent : worded?.textContent,
    ...names,
  ].find((name) => name?.trim());
  if (label && !isSilent) said["@inner-label"] = label.slice(0, LONGEST);
  return said;
}

/**
 * Whether a custom element holds text that the settings redact.
 * @param {Element} host
 * @param {Map<Element, boolean>} blanked
 * @returns {boolean}
 */
function showsPrivate(host, blanked) {
  const inside = [...(host.shadowRoot?.querySelectorAll(`:not(${INPUTS})`) ?? [])];
  return inside.some((element) => blanked.get(element));
}
