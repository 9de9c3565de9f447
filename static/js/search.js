// Opens the search box at once, so that no keystroke is lost, and only then fetches the code behind it.

for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog.search"))) {
  /** @type {Promise<void> | undefined} */
  let loading;

  const open = () => {
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("input")?.select();
    loading ??= import(new URL(dialog.dataset.script ?? "", location.href).href).then(
      (search) => search.attach(dialog),
      () => dialog.querySelector("[role=status]")?.append("Search could not be loaded. It needs a web server."),
    );
  };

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
