/**
 * Whether a user could operate an element now.
 * @param {Element} element
 * @returns {boolean}
 */
function ready(element) {
  return !isHidden(element) && !element.matches(":disabled,[aria-disabled=true]");
}
