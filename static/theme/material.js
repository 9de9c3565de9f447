// Scripts written for Material for MkDocs wait for the page through `document$`, as those that start KaTeX or MathJax do.

Object.assign(window, {
  document$: {
    /** @param {(page: Document) => void} listener */
    subscribe(listener) {
      if (document.readyState === "complete") listener(document);
      else window.addEventListener("load", () => listener(document));
    },
  },
});
