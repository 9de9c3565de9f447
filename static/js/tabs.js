// Links content tabs: choosing "Fortran" in one set chooses it in every set, on this page and the next.

{
  const tabs = all(".tabbed-set").flatMap((set) => {
    const labels = all(":scope > .tabbed-labels > label", set);
    const blocks = all(":scope > .tabbed-content > .tabbed-block", set);
    /** @type {HTMLInputElement[]} */
    const inputs = all(":scope > input", set);
    return inputs.flatMap((input, index) => {
      const [label, block] = [labels[index], blocks[index]];
      return label && block ? [{ input, label, block, name: label.textContent.trim() }] : [];
    });
  });

  const markChosen = () => {
    for (const { input, label, block } of tabs) {
      for (const part of [label, block]) part.classList.toggle("chosen", input.checked);
    }
  };

  /** @param {string} name */
  const choose = (name) => {
    for (const tab of tabs) if (tab.name === name) tab.input.checked = true;
  };

  /** A link to something in a closed tab opens that tab. */
  const revealTarget = () => {
    const target = document.querySelector(":target");
    const closed = tabs.filter(({ input, block }) => !input.checked && (input === target || block.contains(target)));
    for (const { input } of closed) input.checked = true;
    markChosen();
    if (closed.length > 0) target?.scrollIntoView();
  };

  /** The names chosen so far, the latest last. */
  const history = () => remembered("tabs").split("\n").filter(Boolean);

  for (const { input, label, block, name } of tabs) {
    block.dataset.label = name;
    for (const part of [label, block]) {
      part.addEventListener("beforematch", () => {
        input.checked = true;
        markChosen();
      });
    }
    input.addEventListener("change", () => {
      // Sets higher up may change height; the one under the pointer must stay put.
      const before = label.getBoundingClientRect().top;
      choose(name);
      input.checked = true;
      markChosen();
      scrollBy(0, label.getBoundingClientRect().top - before);
      remember("tabs", [...history().filter((other) => other !== name), name].slice(-20).join("\n"));
    });
  }
  history().forEach(choose);
  markChosen();
  addEventListener("hashchange", revealTarget);
  addEventListener("load", revealTarget);
}
