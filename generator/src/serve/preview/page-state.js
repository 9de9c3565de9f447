// Carries the reader's place, open details and typed values over to the next version of the page.
/* exported pageState, restorePageState */

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */
/** @typedef {{ top: number, open: number[], values: Record<string, string | boolean> }} PageState */

/** @type {WeakSet<EventTarget>} The fields that the reader has changed. The others follow the new page. */
const editedFields = new WeakSet();
document.addEventListener("input", ({ target }) => target && editedFields.add(target), true);

/** @returns {Map<string, Field>} Each field, by a key that outlasts edits to the page. */
function fieldsByKey() {
  const byKey = new Map();
  for (const field of document.querySelectorAll("input:not([type=file]), select, textarea")) {
    let key = field.id || field.getAttribute("name") || field.localName;
    while (byKey.has(key)) key += "+";
    byKey.set(key, field);
  }
  return byKey;
}

/** @param {Field} field */
function fieldValue(field) {
  const isToggle = field instanceof HTMLInputElement && (field.type === "checkbox" || field.type === "radio");
  return isToggle ? field.checked : field.value;
}

/** @returns {PageState} */
function pageState() {
  const kept = [...fieldsByKey()].filter(([, field]) => editedFields.has(field));
  return {
    top: scrollY,
    open: [...document.querySelectorAll("details")].flatMap((details, index) => (details.open ? [index] : [])),
    values: Object.fromEntries(kept.map(([key, field]) => [key, fieldValue(field)])),
  };
}

/** @param {PageState} state Calculators make their fields after the page loads, so this runs until they have. */
function restorePageState({ top, open, values }) {
  const apply = () => {
    for (const [key, field] of fieldsByKey()) {
      const value = values[key];
      if (value === undefined) continue;
      delete values[key];
      editedFields.add(field);
      if (value === fieldValue(field)) continue;
      Object.assign(field, typeof value === "boolean" ? { checked: value } : { value });
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
    scrollTo({ top, behavior: "instant" });
  };
  for (const [index, details] of [...document.querySelectorAll("details")].entries()) {
    details.open ||= open.includes(index);
  }
  const observer = new MutationObserver(apply);
  observer.observe(document.body, { childList: true, subtree: true });
  const stop = () => {
    observer.disconnect();
    removeEventListener("load", apply);
  };
  addEventListener("load", apply);
  for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, stop, { once: true });
  addEventListener("load", () => setTimeout(stop, 2000));
  apply();
}
