// Readies each calculator while its wasm is on the way: gives it a keeper, and draws the answer that the build worked out.
/* global openStore, keepEntries */

/**
 * What is typed here is marked, and the wasm takes it over.
 * @param {Element} root
 */
function drawFirstAnswer(root) {
  /** @type {{ first?: { html: string, values: [string, string][] } }} */
  const { first } = JSON.parse(root.querySelector("script")?.textContent ?? "{}");
  const live = root.querySelector(".cb-live");
  if (!first || !live) return;
  live.innerHTML = first.html;
  for (const [name, value] of first.values) {
    const control = /** @type {HTMLInputElement | null} */ (document.getElementById(`${root.id}-${name}`));
    if (control?.type === "checkbox") control.checked = value !== "";
    else if (control?.hasAttribute("name")) control.value = value;
  }
  for (const control of live.querySelectorAll("button, [type=file]")) control.setAttribute("disabled", "");
  root.setAttribute("data-drawn", "");
  root.addEventListener("input", ({ target }) => {
    if (!root.hasAttribute("data-drawn") || !(target instanceof Element)) return;
    target.setAttribute("data-edited", "");
    live.querySelector(".cb-result")?.replaceChildren("Working out the answer…");
  });
}

function prepareCalculators() {
  const store = openStore();
  const roots = [...document.querySelectorAll(".cb-calc[data-calculator]")];
  roots.forEach((root, index) => {
    const keeper = keepEntries(root, index === 0 ? "" : `${root.id}.`, store);
    Object.assign(root, { keeper }).toggleAttribute("data-linked", keeper.cameByLink);
    // The build's answer is to the page's own inputs, and to no others.
    if (keeper.entries().length === 0) drawFirstAnswer(root);
    root.addEventListener("reopen", () => root.removeAttribute("data-drawn"));
  });
  /** @param {Event} event */
  const backToTables = ({ target }) => {
    if (!(target instanceof HTMLScriptElement)) return;
    for (const root of roots) {
      if (target.src.includes(`/assets/${root.getAttribute("data-bundle")}.`)) root.removeAttribute("data-drawn");
    }
  };
  addEventListener("error", backToTables, true);
}

// Either way this comes before the bundles, which are deferred.
if (document.readyState === "loading") document.addEventListener("readystatechange", prepareCalculators, { once: true });
else prepareCalculators();
