// Runs the cases that tests/it/parity.rs wrote through the calculators' own pages, and exits 1 if any result differs.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";

/** Runs in the page. Both sides are parsed as HTML, and links lose the address of `embed/v1/`. */
function differences(cases) {
  const base = new URL("..", location.href).href;
  const expected = document.createElement("template");
  return cases.flatMap(({ fragment, html }) => {
    history.replaceState(null, "", `#${fragment}`);
    dispatchEvent(new Event("hashchange"));
    expected.innerHTML = html;
    const wasm = /** @type {Element} */ (document.querySelector(".cb-result").cloneNode(true));
    for (const link of wasm.querySelectorAll("a")) link.setAttribute("href", link.getAttribute("href").replace(base, ""));
    const [wanted, shown] = [expected.content, wasm].map((parent) => [...parent.childNodes]);
    const same = wanted.length === shown.length && wanted.every((node, index) => node.isEqualNode(shown[index]));
    return same ? [] : [`${fragment}\n  native: ${expected.innerHTML}\n  wasm:   ${wasm.innerHTML}`];
  });
}

const { today, pages } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const browser = await launchChromium();
const found = [];
try {
  const page = await browser.newPage();
  await page.clock.setFixedTime(`${today}T12:00:00`);
  page.on("pageerror", (error) => found.push(`${page.url()}: ${error.message}`));
  for (const { file, cases } of pages) {
    await page.goto(pathToFileURL(file).href);
    await page.waitForSelector(".cb-calc[data-ready]");
    found.push(...(await page.evaluate(differences, cases)).map((text) => `${file}#${text}`));
  }
} finally {
  await browser.close();
}
const total = pages.reduce((sum, { cases }) => sum + cases.length, 0);
console.log([...found.slice(0, 5), `${found.length} of ${total} results differ.`].join("\n"));
process.exitCode = found.length === 0 && total > 0 ? 0 : 1;
