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
 * Copies without the clipboard API, which is missing over plain HTTP and may be refused in a frame.
 * @param {string} text
 */
function copyBySelection(text) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  // Safari copies only while something is selected.
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.style.cssText = "position: fixed; top: 0; opacity: 0";
  document.body.append(field);
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, text.length);
  const copied = document.execCommand("copy");
  field.remove();
  focused?.focus({ preventScroll: true });
  if (!copied) throw new Error("the browser refused to copy");
}

/** @param {string} text */
async function writeClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copyBySelection(text);
  }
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
