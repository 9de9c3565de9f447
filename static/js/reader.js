// Shows the reader's own user name and group in place of <username> and <group> in code.

{
  const PLACEHOLDER = new RegExp(
    [
      "<(?:(?:your|my)[-_ ]?)?(?:user(?:[-_ ]?(?:name|id))?|group(?:[-_ ]?name)?)>",
      // Guides also write "ssh username@host".
      "(?<![\\w$.{-])(?:your[-_]?)?user_?(?:name|id)(?=@)",
    ].join("|"),
    "gi",
  );
  // No value can change what a pasted command does: it needs no quoting in a shell, and is not an option.
  const PLAIN_NAME = /^(?:\w[\w.@-]*)?$/;

  const panel = document.getElementById("reader");
  /** @type {HTMLInputElement[]} */
  const fields = all("#reader input");
  /** @type {Map<string, string>} */
  const values = new Map();

  /**
   * The text node and offset of the character at `index`, since highlighting may split a placeholder.
   * @param {HTMLElement} code
   * @param {number} index
   * @returns {[Node, number]}
   */
  const locate = (code, index) => {
    const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
    let rest = index;
    while (walker.nextNode() && rest >= (walker.currentNode.nodeValue ?? "").length) {
      rest -= (walker.currentNode.nodeValue ?? "").length;
    }
    return [walker.currentNode, rest];
  };

  /** @param {HTMLElement} code */
  const markPlaceholders = (code) => {
    // A report on the reader's own script must quote it as it is. Elsewhere in a calculator, only commands are filled in.
    const isReport = code.closest("[data-calculator=script]") || code.matches(".cb-calc :not(.cb-copy *)");
    if (isReport || code.querySelector(".reader-value")) return;
    for (const match of code.textContent.matchAll(PLACEHOLDER)) {
      const range = new Range();
      const [last, offset] = locate(code, match.index + match[0].length - 1);
      range.setStart(...locate(code, match.index));
      range.setEnd(last, offset + 1);
      range.deleteContents();
      const slot = Object.assign(document.createElement("span"), { className: "reader-value", textContent: match[0] });
      Object.assign(slot.dataset, { field: /user/i.test(match[0]) ? "username" : "group", placeholder: match[0] });
      slot.title = "Click to enter your own";
      range.insertNode(slot);
    }
  };

  // Calculators rewrite their commands as the reader types.
  const rewrites = new MutationObserver(() => fill(".not-prose code"));

  /** @param {string} selector The code that may hold placeholders not yet marked. */
  const fill = (selector) => {
    all(selector).forEach(markPlaceholders);
    for (const slot of all(".reader-value")) {
      const value = values.get(slot.dataset.field ?? "");
      slot.textContent = value || (slot.dataset.placeholder ?? "");
      slot.classList.toggle("filled", Boolean(value));
    }
    rewrites.takeRecords();
  };

  const readFields = () => {
    for (const field of fields) {
      const valid = PLAIN_NAME.test(field.value.trim());
      field.ariaInvalid = String(!valid);
      values.set(field.name, valid ? field.value.trim() : "");
    }
    const invalid = fields.some((field) => field.ariaInvalid === "true");
    const problem = invalid ? "Start with a letter or digit, and use only letters, digits and . _ - @" : "";
    document.getElementById("reader-problem")?.replaceChildren(problem);
    fill("main code");
  };

  for (const field of fields) {
    field.value = remembered(field.name);
    field.addEventListener("input", () => {
      readFields();
      remember(field.name, values.get(field.name) ?? "");
    });
    field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      panel?.hidePopover();
    });
  }

  addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement && target.matches(".reader-value:not(a *)"))) return;
    if (getSelection()?.type === "Range") return;
    panel?.togglePopover(true);
    fields.find((field) => field.name === target.dataset.field)?.focus();
  });

  readFields();
  for (const widget of all("main .not-prose")) rewrites.observe(widget, { childList: true, subtree: true });
}
