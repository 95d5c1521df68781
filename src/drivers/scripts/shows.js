/**
 * Whether this is still the document that was captured.
 * @param {string} id
 * @returns {boolean}
 */
function shows(id) {
  return stateOf()?.id === id;
}
