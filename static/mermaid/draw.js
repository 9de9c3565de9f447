// Draws a page's Mermaid diagrams, in the reader's colour scheme. One that Mermaid cannot draw keeps its source.

(async () => {
  const page = document.documentElement;
  const library = new URL("mermaid.js", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  const globals = /** @type {Window & { mermaid?: any }} */ (window);

  // A site's own scripts may bring a Mermaid of their own.
  if (document.readyState !== "complete") await new Promise((loaded) => addEventListener("load", loaded));
  if (!globals.mermaid?.render) {
    await new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src: library, onload, onerror }));
    });
  }

  const blocks = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".mermaid:not([data-processed])"));
  const diagrams = [...blocks].map((block) => ({ block, source: block.textContent, sheet: new CSSStyleSheet() }));
  document.adoptedStyleSheets.push(...diagrams.map(({ sheet }) => sheet));
  let count = 0;

  /** @param {(typeof diagrams)[number]} diagram */
  const draw = async ({ block, source, sheet }) => {
    const { svg } = await globals.mermaid.render(`mermaid-${++count}`, source);
    const figure = Object.assign(document.createElement("div"), { className: "mermaid", innerHTML: svg });
    figure.dataset.processed = "true";
    figure.style.cssText = "margin: 1.25rem 0; overflow-x: auto; text-align: center";
    // A content policy may forbid styles in markup, and still allows those that a script sets.
    sheet.replaceSync([...figure.querySelectorAll("style")].map((style) => style.textContent).join(""));
    for (const part of /** @type {NodeListOf<SVGElement>} */ (figure.querySelectorAll("[style]"))) {
      part.style.cssText = part.getAttribute("style") ?? "";
    }
    block.replaceWith(figure);
    return figure;
  };

  let drawn = Promise.resolve();
  const drawAll = async () => {
    globals.mermaid.initialize({
      startOnLoad: false,
      suppressErrorRendering: true,
      theme: page.dataset.mdColorScheme === "slate" ? "dark" : "neutral",
      fontFamily: getComputedStyle(document.body).fontFamily,
    });
    for (const diagram of diagrams) {
      diagram.block = await draw(diagram).catch((error) => {
        diagram.block.title = `This diagram cannot be drawn. ${error.message}`;
        return diagram.block;
      });
    }
  };
  const redraw = () => (drawn = drawn.then(drawAll));
  new MutationObserver(redraw).observe(page, { attributeFilter: ["data-md-color-scheme"] });
  await document.fonts.ready;
  await redraw();
})();
