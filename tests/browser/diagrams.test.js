// Mermaid fences.

import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSite, folder, openPage, serveFolder } from "./harness.js";

const fence = (text) => `\`\`\`mermaid\n${text}\n\`\`\`\n\n`;
const built = buildSite(
  folder({
    "clusterbook.toml": "schema = 1\n",
    "content/index.md": "# Home\n",
    "content/a.md": `# A\n\n${fence("graph TD\n  A[Submit] --> B[Run]")}${fence("graph ???")}${fence("sequenceDiagram\n  You->>Slurm: sbatch")}`,
  }),
);
const fill = (page) => page.locator(".mermaid .node rect").first().evaluate((box) => getComputedStyle(box).fill);

test("a diagram is drawn with no request to another host, and one with a mistake keeps its source", async (t) => {
  const { page, errors, foreign } = await openPage(t, `${(await serveFolder(built)).url}a/`);
  await page.locator(".mermaid svg", { hasText: "sbatch" }).waitFor();
  assert.equal(await page.locator(".mermaid svg .node").count(), 2);
  assert.equal((await page.locator("pre.mermaid").textContent()).trim(), "graph ???");
  assert.deepEqual([errors, foreign], [[], []]);

  const [light, old] = [await fill(page), await page.locator(".mermaid svg").first().getAttribute("id")];
  await page.getByRole("button", { name: "Dark mode" }).click();
  await page.locator(`#${old}`).waitFor({ state: "detached" });
  assert.notEqual(await fill(page), light);
});

test("a diagram keeps its colours under a strict content policy", async (t) => {
  const { url } = await serveFolder(built, { headers: { "content-security-policy": "default-src 'self'" } });
  const { page } = await openPage(t, `${url}a/`);
  assert.notEqual(await fill(page), "rgb(0, 0, 0)");
});

test("a page without a diagram asks for nothing of Mermaid's", async (t) => {
  const site = await serveFolder(built);
  const { page } = await openPage(t, site.url);
  await page.waitForLoadState("networkidle");
  assert.deepEqual(site.requests.filter(({ path }) => path.includes("mermaid")), []);
});
