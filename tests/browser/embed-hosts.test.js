// What `clusterbook embed` and `clusterbook table` print, pasted unchanged into each host's real software.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { costIs, embed, fittedHeight, ready, serveCalculators, serveHost, useFramedCalculator } from "./embed/calculators.js";
import { dokuwiki, mediawiki, missing, mkdocs, sphinx } from "./embed/hosts.js";
import { binary, folder, openPage } from "./harness.js";

const calculators = await serveCalculators();
const JOB = ["partition=gpu", "gpu=a100", "gpus=2", "cpus=24", "mem=360G", "time=2-02:00:00"];

function instructions(host) {
  const { snippet, setup } = embed(calculators.url, host, "zaratan", "su");
  const preset = embed(calculators.url, host, "zaratan", "su", ...JOB).snippet;
  const table = embed(calculators.url, host, "zaratan", "rates-table").snippet;
  return { setup: setup.code, snippet, guide: ["Before.", snippet, preset, table, "After."].join("\n\n") + "\n" };
}

async function readGuide(page) {
  const frames = page.locator("iframe[data-clusterbook]");
  await useFramedCalculator(frames.nth(0));
  await costIs(await ready(frames.nth(1)), "4,800");
  await frames.nth(2).scrollIntoViewIfNeeded();
  await frames.nth(2).contentFrame().getByRole("table").waitFor();
  await fittedHeight(frames.nth(2));
  assert.equal(await frames.count(), 3);
}

/** Stays the same for as long as the browser loads no new document. */
const loadedAt = (page) => page.evaluate(() => performance.timeOrigin);

const MARKUP = "a|b || ^ ''c'' **d** //e// [[f]] {{g}} <b>h</b> &amp; %% ~~~~ </nowiki> 2x4 -- https://example.edu";
const awkwardSite = folder({
  "content/c/cluster.toml": `schema = 1\n[partitions.p]\nmax_time = "1:00:00"\ndescription = ${JSON.stringify(MARKUP)}\n`,
});
const exported = (format) =>
  execFileSync(binary, ["table", "c", "partitions", "--format", format, "--site", awkwardSite], { encoding: "utf8" });

async function readExportedTable(t, url) {
  const { page } = await openPage(t, url);
  const cells = await page.locator("table td").allInnerTexts();
  // MediaWiki makes some spaces unbreakable.
  assert.ok(cells.some((cell) => cell.replaceAll("\u00a0", " ").trim() === MARKUP), cells.join("\n"));
}

test("MediaWiki", { skip: missing.mediawiki }, async (t) => {
  const { setup, snippet, guide } = instructions("mediawiki");
  const address = await mediawiki(t, setup, {
    Guide: guide,
    Element: '<div class="clusterbook" data-cluster="zaratan" data-widget="su" data-gpus="3"></div>',
    Limits: exported("mediawiki"),
  });

  await t.test("a reader prices a job, and the frame follows", async (t) => {
    await readGuide((await openPage(t, address("Guide"))).page);
  });

  await t.test("the element survives the wiki's filter", async (t) => {
    const { page } = await openPage(t, address("Element"));
    const calculator = await ready(page.locator("iframe"));
    assert.equal(await calculator.locator("[name=gpus]").inputValue(), "3");
  });

  await t.test("an editor sees the calculator in a live preview", async (t) => {
    const { page } = await openPage(t, `${address("Draft")}&action=edit`);
    await page.waitForFunction("window.mw?.loader?.using && mw.loader.getState('site') === 'ready'");
    await page.evaluate("mw.loader.using('mediawiki.action.edit.preview').then(() => {})");
    const loaded = await loadedAt(page);
    await page.locator("#wpTextbox1").fill(snippet);
    await page.locator("#wpPreview").click();
    await useFramedCalculator(page.locator("#wikiPreview iframe"));
    assert.equal(await loadedAt(page), loaded);
  });

  await t.test("an exported table keeps its text", (t) => readExportedTable(t, address("Limits")));
});

test("MediaWiki with its content policy on", { skip: missing.mediawiki }, async (t) => {
  const { setup, snippet } = instructions("mediawiki");
  const policy = `$wgCSPHeader = ['script-src' => ['${calculators.origin}'], 'default-src' => ['${calculators.origin}']];`;
  const url = (await mediawiki(t, setup, { Guide: snippet }, policy))("Guide");
  assert.match((await fetch(url)).headers.get("content-security-policy"), /script-src/);
  await useFramedCalculator((await openPage(t, url)).page.locator("iframe"));
});

test("DokuWiki", { skip: missing.dokuwiki }, async (t) => {
  const { setup, guide } = instructions("dokuwiki");
  const address = await dokuwiki(t, setup, { guide, limits: exported("dokuwiki") });

  await t.test("a reader prices a job, and the frame follows", async (t) => {
    await readGuide((await openPage(t, address("guide"))).page);
  });

  await t.test("an exported table keeps its text", (t) => readExportedTable(t, address("limits")));
});

test("Material for MkDocs", { skip: missing.mkdocs }, async (t) => {
  const { setup, guide } = instructions("mkdocs");
  const address = await mkdocs(setup, { index: "# Home\n\n[On to the guide](guide.md)\n", guide: `# Guide\n\n${guide}` });

  await t.test("a reader arrives by instant navigation and prices a job", async (t) => {
    const { page } = await openPage(t, address("index"));
    // Instant navigation starts once the sitemap has come.
    await page.waitForLoadState("networkidle");
    const loaded = await loadedAt(page);
    await page.getByRole("link", { name: "On to the guide" }).click();
    await readGuide(page);
    assert.equal(await loadedAt(page), loaded);
  });

  await t.test("the calculator follows the switch to dark, and keeps what was typed", async (t) => {
    const { page } = await openPage(t, address("guide"));
    const iframe = page.locator("iframe").nth(1);
    const cpus = (await ready(iframe)).locator("[name=cpus]");
    await cpus.fill("7");
    await page.getByTitle("Go dark").click();
    await iframe.contentFrame().locator("html[data-theme=dark]").waitFor();
    assert.equal(await cpus.inputValue(), "7");
  });
});

test("Sphinx", { skip: missing.sphinx }, async (t) => {
  const { setup, guide } = instructions("sphinx");
  const address = await sphinx(setup, { index: `Guide\n=====\n\n${guide}` });
  await readGuide((await openPage(t, address("index"))).page);
});

test("plain HTML", async (t) => {
  const { setup, guide } = instructions("html");
  await readGuide((await openPage(t, await serveHost(setup, guide))).page);
});
