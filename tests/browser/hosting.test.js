// The example site is copied to a folder deep in a plain web server.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, openPage, root, serveFolder } from "./harness.js";

const prefix = "/~hpc/docs/";

test("every link, image and script of every page leads to a file under the path", async (t) => {
  const built = buildSite(root, "--base-url", prefix);
  const files = new Set(readdirSync(built, { recursive: true }).map((name) => prefix + name));
  const { url } = await serveFolder(built, { prefix });
  const { page } = await openPage(t, url);
  const pages = [...files].filter((path) => path.endsWith(".html"));
  assert.ok(pages.length > 50);
  const sources = pages.map((path) => [path, readFileSync(join(built, path.slice(prefix.length)), "utf8")]);
  const links = await page.evaluate((sources) => {
    return sources.flatMap(([path, html]) =>
      [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("[href], [src]")]
        .map((node) => new URL(node.getAttribute("href") ?? node.getAttribute("src"), location.origin + path))
        .filter((target) => target.origin === location.origin)
        .map((target) => [path, decodeURIComponent(target.pathname).replace(/\/$/, "/index.html")]),
    );
  }, sources);
  assert.deepEqual(links.filter(([, target]) => !files.has(target)), []);
});

for (const [name, options] of [["with", ["--base-url", prefix]], ["without", []]]) {
  test(`${name} a base URL, a calculator runs and a missing page is styled`, async (t) => {
    const { url } = await serveFolder(buildSite(root, ...options), { prefix });
    const { page, errors } = await openPage(t, `${url}zaratan/cost/`);
    await page.locator(".cb-calc[data-ready] .cb-result").filter({ hasText: "4,800 SU" }).waitFor();
    assert.deepEqual(errors, []);
    const font = () => page.evaluate(() => getComputedStyle(document.body).fontFamily);
    const themeFont = await font();
    assert.equal((await page.goto(`${url}a/b/nope`)).status(), 404);
    assert.equal(await font(), themeFont);
  });
}
