// An author edits the sources while `clusterbook serve` runs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { folder, openPage, startServe, violations } from "./harness.js";

const SETTINGS = { "clusterbook.toml": "schema = 1\n" };

/** Serves a site of one page, and gives a function that saves any of its files. */
async function served(text) {
  const site = folder({ ...SETTINGS, "content/index.md": text, "static/css/zz.css": "" });
  const save = (contents, name = "content/index.md") => writeFileSync(join(site, name), contents);
  return { site, save, ...(await startServe(site)) };
}

test("a saved page reloads at the same place, with what was typed and opened", async (t) => {
  const text = (word) =>
    `# Long\n\n${"A paragraph.\n\n".repeat(80)}The ${word} text.\n\n??? note "More"\n    Hidden.\n\n` +
    `<label>Typed <input id="typed"></label> <label>Untouched <input id="untouched" value="${word}"></label>\n\n` +
    "The end.\n\n".repeat(40);
  const { url, save } = await served(text("first"));
  const { page, errors } = await openPage(t, url);
  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Typed").fill("kept");
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 1000);

  for (const word of ["second", "third"]) {
    save(text(word));
    await page.getByText(`The ${word} text.`).waitFor();
    await page.waitForFunction((top) => Math.abs(scrollY - top) < 2, top);
    assert.equal(await page.getByLabel("Typed").inputValue(), "kept");
    assert.equal(await page.getByLabel("Untouched").inputValue(), word);
    assert.ok(await page.getByText("Hidden.").isVisible());
  }
  assert.deepEqual(errors, []);
});

test("an error is shown over the last good page until it is mended", async (t) => {
  const { url, save } = await served("Good text.\n");
  const { page } = await openPage(t, url);
  save("Bad text.\n\n<img src=x> {{ nope }}\n");
  const overlay = page.getByRole("alert");
  await overlay.waitFor();
  assert.match(await overlay.innerText(), /content\/index\.md:3[^]*<img src=x> \{\{ nope \}\}/);
  assert.match(await page.locator("article").innerText(), /Good text/);
  await page.waitForFunction(() => getComputedStyle(document.querySelector("[role=alert]")).position === "fixed");
  assert.deepEqual(await violations(page), []);

  save("Mended text.\n");
  await page.getByText("Mended text.").waitFor();
  assert.equal(await overlay.count(), 0);
});

test("a site that starts broken shows its errors, and then its page", async (t) => {
  const { url, save } = await served("{{ nope }}\n");
  const { page } = await openPage(t, url);
  await page.getByRole("alert").getByText("`nope`").waitFor();
  save("Mended text.\n");
  await page.getByText("Mended text.").waitFor();
});

test("a saved stylesheet restyles the page", async (t) => {
  const { url, save } = await served("# Title\n");
  const { page } = await openPage(t, url);
  save("h1 { color: rgb(1, 2, 3) !important }", "static/css/zz.css");
  await page.waitForFunction(() => getComputedStyle(document.querySelector("h1")).color === "rgb(1, 2, 3)");
});

test("reloading works through a tunnel on another port", async (t) => {
  const { url, save } = await served("First text.\n");
  const tunnel = createServer((client) => {
    const upstream = connect(Number(new URL(url).port), "127.0.0.1");
    client.pipe(upstream).pipe(client);
    client.on("error", () => {}).on("close", () => upstream.destroy());
    upstream.on("error", () => client.destroy());
  });
  await once(tunnel.listen(0, "127.0.0.1"), "listening");
  t.after(() => tunnel.close());
  const { page } = await openPage(t, `http://localhost:${tunnel.address().port}/`);
  save("Second text.\n");
  await page.getByText("Second text.").waitFor();
});

test("an open page follows a server that is started again", async (t) => {
  const { site, url, save, stop } = await served("First text.\n");
  const { page } = await openPage(t, url);
  await stop();
  save("Second text.\n");
  await startServe(site, "--port", new URL(url).port);
  await page.getByText("Second text.").waitFor();
});
