// A 404 page built with no base URL assumes that the site is at "/". This script loads only from the true root, and
// points the page there.

{
  const site = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src).pathname;
  const page = document.documentElement;
  if (site !== page.dataset.root) {
    page.dataset.root = site;
    for (const name of ["href", "src", "data-script"]) {
      for (const element of document.querySelectorAll(`[${name}^="/"]:not([${name}^="//"])`)) {
        element.setAttribute(name, site + element.getAttribute(name)?.slice(1));
      }
    }
    // A script that has failed once does not load again, so each gets a new element.
    for (const failed of document.querySelectorAll("script")) {
      if (!/\/theme\/(boot|theme)\.js/.test(failed.src)) continue;
      failed.replaceWith(Object.assign(document.createElement("script"), { src: failed.src, async: false }));
    }
  }
}
