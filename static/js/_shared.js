// Helpers for the other scripts in this folder, which are joined in name order into one scope.
/* exported remembered, remember, announce, all */

/**
 * What the reader chose on an earlier page. Storage may be off, as in a sandboxed frame.
 * @param {string} name
 */
function remembered(name) {
  try {
    return localStorage.getItem(`clusterbook.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} value Empty to forget.
 */
function remember(name, value) {
  try {
    if (value) localStorage.setItem(`clusterbook.${name}`, value);
    else localStorage.removeItem(`clusterbook.${name}`);
  } catch {
    // The choice then lasts for this page only.
  }
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {T[]}
 */
function all(selector, within = document) {
  return /** @type {T[]} */ ([...within.querySelectorAll(selector)]);
}

const liveRegion = Object.assign(document.createElement("div"), { className: "visually-hidden", ariaLive: "polite" });
document.body.append(liveRegion);

/**
 * Has a screen reader say `message`.
 * @param {string} message
 */
function announce(message) {
  liveRegion.replaceChildren(message);
}
