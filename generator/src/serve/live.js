// Added to each page by `clusterbook serve`: reloads it after a good build, and shows the errors of a bad one.
(() => {
  const script = document.currentScript;
  // A framed page reloads with the page around it.
  if (!(script instanceof HTMLScriptElement) || window.top !== window) return;
  const { src } = script;
  const shownVersion = Number(script.dataset.version);
  const storageKey = `clusterbook-preview:${location.pathname}`;

  /** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */
  /** @typedef {{ top: number, open: number[], values: Record<string, string | boolean> }} PageState */

  /** @type {Set<EventTarget | null>} The fields that the reader has changed. The others follow the new page. */
  const edited = new Set();
  document.addEventListener("input", (event) => edited.add(event.target), true);

  /** @returns {Map<string, Field>} Each field, by a key that outlasts edits to the page. */
  function fields() {
    const byKey = new Map();
    for (const field of document.querySelectorAll("input:not([type=file]), select, textarea")) {
      let key = field.id || field.getAttribute("name") || field.localName;
      while (byKey.has(key)) key += "+";
      byKey.set(key, field);
    }
    return byKey;
  }

  /** @param {Field} field */
  function valueOf(field) {
    const isToggle = field instanceof HTMLInputElement && (field.type === "checkbox" || field.type === "radio");
    return isToggle ? field.checked : field.value;
  }

  function reload() {
    const kept = [...fields()].filter(([, field]) => edited.has(field));
    /** @type {PageState} */
    const state = {
      top: scrollY,
      open: [...document.querySelectorAll("details")].flatMap((details, index) => (details.open ? [index] : [])),
      values: Object.fromEntries(kept.map(([key, field]) => [key, valueOf(field)])),
    };
    sessionStorage.setItem(storageKey, JSON.stringify(state));
    location.reload();
  }

  /** @param {PageState} state Calculators make their fields after the page loads, so this runs until they have. */
  function restore({ top, open, values }) {
    const apply = () => {
      for (const [key, field] of fields()) {
        const value = values[key];
        if (value === undefined) continue;
        delete values[key];
        edited.add(field);
        if (value === valueOf(field)) continue;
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

  /**
   * @param {string} tag
   * @param {object} properties
   */
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** @param {string[]} errors */
  function showErrors(errors) {
    document.getElementById("clusterbook-errors")?.remove();
    if (errors.length === 0) return;
    const overlay = element("section", { id: "clusterbook-errors", role: "alert" });
    const count = errors.length === 1 ? "an error" : `${errors.length} errors`;
    overlay.append(
      element("link", { rel: "stylesheet", href: new URL("overlay.css", src) }),
      element("button", { type: "button", textContent: "Close", onclick: () => overlay.remove() }),
      element("h2", { textContent: `The site has ${count}` }),
      element("p", { textContent: "The page stays as it was until you save a fix." }),
      ...errors.map((error) => element("pre", { textContent: error, tabIndex: 0 })),
    );
    document.body.append(overlay);
  }

  let knownVersion = 0;
  let polling = new AbortController();

  // A browser allows a host few connections, so hidden tabs give theirs up.
  async function poll() {
    polling.abort();
    polling = new AbortController();
    const { signal } = polling;
    while (!document.hidden && !signal.aborted) {
      try {
        const status = await (await fetch(new URL(`status?after=${knownVersion}`, src), { signal })).json();
        if (status.good !== shownVersion) return reload();
        if (status.version !== knownVersion) showErrors(status.errors);
        knownVersion = status.version;
      } catch {
        // The server has stopped, and may be started again.
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }
  }

  const saved = sessionStorage.getItem(storageKey);
  sessionStorage.removeItem(storageKey);
  if (saved) addEventListener("DOMContentLoaded", () => restore(JSON.parse(saved)));
  document.addEventListener("visibilitychange", poll);
  poll();
})();
