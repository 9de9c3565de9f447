/* global unpackLzma */

/**
 * Starts a bundle's calculators. `cargo xtask wasm` joins this to wasm-bindgen's glue and calls it.
 * If anything fails, the page keeps its static tables.
 * @param {string} bundle
 * @param {{(options: {module_or_path: Uint8Array}): Promise<unknown>, mount: Function}} glue
 * @param {string} packed The wasm, as LZMA in base64.
 */
// eslint-disable-next-line no-unused-vars
async function boot(bundle, glue, packed) {
  /** @param {string} text */
  const bytes = (text) => {
    const raw = atob(text);
    const result = new Uint8Array(raw.length);
    for (let index = 0; index < raw.length; index++) result[index] = raw.charCodeAt(index);
    return result;
  };
  const { src } = /** @type {HTMLScriptElement} */ (document.currentScript);
  const base = new URL("..", src).href;
  const roots = document.querySelectorAll(".cb-calc[data-calculator]");
  // `serve` runs this script again after each edit, and unpacking is most of its work.
  const unpacked = /** @type {Window & Record<symbol, Uint8Array>} */ (/** @type {unknown} */ (window));
  await glue({ module_or_path: (unpacked[Symbol.for(src)] ??= unpackLzma(bytes(packed))) });

  const now = new Date();
  const today = `${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}`;
  const names = [...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value).map(([name]) => name);
  let arrived = window === top && history.state === null;
  roots.forEach((root, index) => {
    if (root.getAttribute("data-bundle") !== bundle) return;
    const prefix = index === 0 ? "" : `${root.id}.`;
    const data = JSON.parse(root.querySelector("script")?.textContent ?? "");
    glue.mount(root, bytes(data.clusters), prefix, base, today);
    // A shared link leads to its calculator, however far down the page that is.
    if (arrived && names.some((name) => name !== "theme" && name.replace(/[^.]*$/, "") === prefix)) {
      root.scrollIntoView();
      arrived = false;
    }
  });
}
