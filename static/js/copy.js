// A copy button on each code block.

/**
 * What a reader would paste into a shell: the code as shown, without prompts or output.
 * @param {HTMLElement} code
 */
function textToCopy(code) {
  const copy = /** @type {HTMLElement} */ (code.cloneNode(true));
  const transcript = all(".gp", copy).length > 0;
  if (transcript) {
    for (const prompt of all(".gp", copy)) prompt.remove();
    // Output leaves a mark, so that its line goes with it.
    for (const output of all(".go", copy)) output.textContent = output.textContent.replace(/.+/g, "\0");
  }
  return copy.textContent.replace(/^\0+(\n|$)/gm, "").replace(/\n+$/, "");
}

/**
 * The clipboard API is missing over plain HTTP, which intranets still use.
 * @param {string} text
 */
async function writeClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!copied) throw new Error("the browser refused to copy");
}

for (const code of all("div.highlight:not(.no-copy, .not-prose *) > pre > code")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", title: "Copy" });
  button.addEventListener("click", async () => {
    const outcome = await writeClipboard(textToCopy(code)).then(
      () => "Copied",
      () => "Could not copy",
    );
    button.textContent = outcome;
    announce(outcome);
    setTimeout(() => button.replaceChildren(), 2000);
  });
  code.parentElement?.after(button);
}
