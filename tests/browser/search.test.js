// The search box in a browser. search-engine.test.js covers ranking.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { archer2 } from "./corpora.js";
import { binary, buildSite, folder, openPage, root, serveFolder, violations, watchRequests } from "./harness.js";

const fixture = await serveFolder(buildSite(join(root, "tests/fixtures/search/site")), { prefix: "/~hpc/docs/" });

async function ask(page, query) {
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await page.locator(".search [role=status]", { hasText: /result/ }).waitFor();
}

test("nothing of search is fetched until a reader opens it", async (t) => {
  fixture.requests.length = 0;
  await openPage(t, fixture.url);
  assert.deepEqual(
    fixture.requests.filter(({ path }) => path.includes("/search/")),
    [],
  );
});

test("a slash, a flag and Enter lead to the section, however fast they are typed", async (t) => {
  const { page, errors } = await openPage(t, `${fixture.url}storage/`);
  await ask(page, "--mem-per-cpu");
  await page.getByRole("combobox").fill("—gres");
  await page.keyboard.press("Enter");
  await page.waitForURL(`${fixture.url}reference/#one`);
  assert.deepEqual(errors, []);
});

test("a word typed at a steady pace is searched for once", async (t) => {
  const { page } = await openPage(t, fixture.url);
  await page.keyboard.press("/");
  await page.getByText("Type to search").waitFor();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const requests = await watchRequests(page);
  // The keys' own times are real, so only a pace under the shortest pause is certain on a busy machine.
  for (const key of "quota") {
    await page.keyboard.press(key);
    await page.clock.runFor(50);
  }
  assert.deepEqual(await requests(), []);
  await page.clock.runFor(250);
  await page.getByRole("option", { name: /Quota/ }).first().waitFor();
});

test("excerpts mark the query, arrows choose, and Escape closes", async (t) => {
  const { page } = await openPage(t, fixture.url);
  await ask(page, "--gres=gpu");
  assert.equal(await page.getByRole("option").first().locator("mark").textContent(), "--gres=gpu");
  await page.keyboard.press("ArrowDown");
  await page.getByRole("option", { name: /^Rivals GRES GPU/, selected: true }).waitFor();
  assert.deepEqual(await violations(page), []);
  await page.keyboard.press("Escape");
  assert.ok(await page.getByRole("dialog").isHidden());
});

test("the status says what was searched for instead of a misspelt word", async (t) => {
  const { page } = await openPage(t, fixture.url);
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("alocation");
  await page.getByText("1 result for “allocation”").waitFor();
  await page.getByRole("combobox").fill("zzyzx");
  await page.getByText("No results").waitFor();
  assert.equal(await page.getByRole("option").count(), 0);
});

test("a failed download is reported, and the next keystroke tries again", async (t) => {
  const { page } = await openPage(t, fixture.url);
  await page.route(/words-/, (route) => route.abort());
  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("quot");
  await page.getByText("could not be loaded").waitFor();
  await page.unroute(/words-/);
  await page.keyboard.type("a");
  await page.getByRole("option", { name: /Quota/ }).waitFor();
});

test("search keeps to the current cluster until the reader asks for all", async (t) => {
  const { page } = await openPage(t, `${(await serveFolder(buildSite())).url}nexus/`);
  const links = () => page.getByRole("option").evaluateAll((all) => all.map((link) => link.pathname));
  await ask(page, "bigmem partition");
  assert.deepEqual(
    (await links()).filter((path) => /^\/(cml|ada|chip-.pu|zaratan)\//.test(path)),
    [],
  );
  await page.getByLabel("All clusters").check();
  await page.locator("[role=option][href*='/zaratan/']").first().waitFor();
});

test("search recovers when its script could not be loaded", async (t) => {
  const { page } = await openPage(t, fixture.url);
  await page.context().setOffline(true);
  await page.keyboard.press("/");
  await page.getByText("could not be loaded").waitFor();
  await page.context().setOffline(false);
  await page.keyboard.type("quota");
  await page.getByRole("option", { name: /Quota/ }).first().waitFor();
});

test("search answers from the new site when it is published again under an open box", async (t) => {
  const filler = (word) => Array.from({ length: 900 }, (_, n) => `## ${word} ${n}\n\n${word}${n}x\n`).join("\n");
  const sources = folder({ "clusterbook.toml": "schema = 1\n", "content/index.md": filler("m"), "content/z.md": "zebra" });
  const out = buildSite(sources);
  const { page } = await openPage(t, (await serveFolder(out)).url);
  await ask(page, "m1x");
  writeFileSync(join(sources, "content/a.md"), filler("a"));
  execFileSync(binary, ["build", sources, "--out", out]);
  await page.getByRole("combobox").fill("zebra");
  assert.match(await page.getByRole("option", { name: /zebra/ }).getAttribute("href"), /\/z\/$/);
});

test("a hit in a closed tab or note is opened, on another page and on this one", async (t) => {
  const text = `# Access\n\n## Log in\n\n=== "Linux"\n    Use a terminal.\n\n=== "Windows"\n    ??? note "Tools"\n        Install PuTTY.\n
??? tip "More"\n    Try \`mosh\` on a train.\n`;
  const sources = folder({ "clusterbook.toml": "schema = 1\n", "content/index.md": "# Home\n", "content/access.md": text });
  const { page, errors } = await openPage(t, (await serveFolder(buildSite(sources))).url);
  for (const [query, hidden] of [["putty", "Install PuTTY."], ["mosh", "on a train"], ["terminal", "Use a terminal."]]) {
    assert.ok(await page.locator("article").getByText(hidden).isHidden(), query);
    await page.keyboard.press("/");
    await page.getByRole("combobox").fill(query);
    await page.getByRole("option").locator("mark", { hasText: query }).click();
    await page.locator("article").getByText(hidden).waitFor();
  }
  assert.deepEqual(errors, []);
});

test("on ARCHER2 a first query downloads under 60 kB gzipped, code and excerpts included", archer2.options, async (t) => {
  const site = await serveFolder(buildSite(archer2.path()));
  const queries = [
    "--gres=gpu",
    "SLURM_JOB_ID",
    "sbatch: error: Invalid qos",
    "quotas",
    "alocation",
    "module load python",
    "sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified",
  ];
  for (const query of queries) {
    const { page } = await openPage(t, site.url);
    site.requests.length = 0;
    await page.keyboard.press("/");
    await page.keyboard.insertText(query);
    await page.locator(".search [role=status]", { hasText: /result/ }).waitFor();
    await page.waitForLoadState("networkidle");
    assert.ok((await page.getByRole("option").count()) > 0, query);
    // Chromium may fetch the tab's icon this late.
    const files = site.requests.filter(({ path }) => path !== "/favicon.ico");
    const bytes = files.reduce((sum, { body }) => sum + gzipSync(body).length, 0);
    t.diagnostic(`${query}: ${bytes} bytes in ${files.length} requests`);
    assert.ok(bytes < 60_000, `${query}: ${bytes} bytes`);
    await page.close();
  }
});
