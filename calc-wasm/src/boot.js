/**
 * Starts a bundle's calculators. `cargo xtask wasm` joins this to wasm-bindgen's glue and calls it.
 * If anything fails, the page goes back to its static tables.
 * @param {string} bundle
 * @param {{(options: {module_or_path: ArrayBuffer}): Promise<unknown>, mount: Function}} glue
 * @param {string} packed The wasm, as gzip in base64.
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
  // `serve` says where the site will be published: nobody else can open the preview's address.
  const published = document.querySelector("script[data-published]")?.getAttribute("data-published");
  const base = published ? `${published}embed/v1/` : new URL("..", src).href;
  const roots = document.querySelectorAll(`.cb-calc[data-bundle="${bundle}"]`);
  try {
    const wasm = new Blob([bytes(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
    await glue({ module_or_path: await new Response(wasm).arrayBuffer() });
    const now = new Date();
    const today = `${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}`;
    for (const root of roots) {
      const data = JSON.parse(root.querySelector("script")?.textContent ?? "");
      glue.mount(root, bytes(data.clusters), base, today);
    }
  } finally {
    for (const root of roots) root.removeAttribute("data-drawn");
  }
}
