// Opens the search box at once, so that no keystroke is lost, and only then fetches the code behind it.

for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog.search"))) {
  let isLoading = false;

  const load = () => {
    if (isLoading) return;
    isLoading = true;
    const script = Object.assign(document.createElement("script"), { src: dialog.dataset.script });
    script.onload = () => /** @type {any} */ (script).attach(dialog, new URL(".", script.src));
    script.onerror = () => {
      isLoading = false;
      script.remove();
      dialog.querySelector("[role=status]")?.replaceChildren("Search could not be loaded. Type again to retry.");
    };
    dialog.append(script);
  };

  const open = () => {
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("input")?.select();
    dialog.dispatchEvent(new Event("opened"));
    load();
  };

  dialog.addEventListener("input", load);
  addEventListener("online", () => dialog.open && load());
  for (const button of all(".search-button, [data-opens-search]")) button.addEventListener("click", open);
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    const typing =
      target instanceof HTMLElement &&
      (target.isContentEditable || target.matches("input:not([type=radio], [type=checkbox]), textarea, select"));
    const command = event.ctrlKey || event.metaKey;
    if (command ? event.key !== "k" : event.key !== "/" || typing) return;
    event.preventDefault();
    open();
  });
}

{
  /** Opens the tabs and notes around the words of the result that the reader chose, which the search box has noted. */
  const revealHit = () => {
    const [address, hit] = remembered("hit").split("\n");
    const article = document.querySelector("article");
    if (address !== location.href || !article) return;
    remember("hit", "");
    const heading = document.querySelector(":target");
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    if (heading && article.contains(heading)) walker.currentNode = heading;
    /** @type {{ end: number, holder: Element | null }[]} */
    const parts = [];
    let text = "";
    while (hit && walker.nextNode()) {
      text += walker.currentNode.textContent?.replace(/\s/g, "");
      parts.push({ end: text.length, holder: walker.currentNode.parentElement });
    }
    // The page may differ from the index a little further on, as where it shows the reader's name.
    const at = [hit, hit.slice(0, 12), hit.slice(0, 5)].map((words) => text.indexOf(words)).find((at) => at >= 0);
    const holder = parts.find(({ end }) => end > (at ?? Infinity))?.holder ?? heading;
    const wasHidden = holder?.checkVisibility() === false;
    holder?.dispatchEvent(new Event("beforematch", { bubbles: true }));
    if (wasHidden) holder.scrollIntoView({ block: "center" });
  };
  for (const details of /** @type {HTMLDetailsElement[]} */ (all("article details"))) {
    details.addEventListener("beforematch", () => (details.open = true));
  }
  for (const event of ["load", "hashchange", "clusterbook:hit"]) addEventListener(event, () => setTimeout(revealHit));
}
