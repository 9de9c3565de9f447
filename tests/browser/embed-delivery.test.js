// Every page under embed/v1/ works on a server that nobody has set up, in a sandbox, and from a file.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  built,
  embed,
  htmlPage,
  priceAJob,
  ready,
  serveCalculators,
  serveHost,
  useFramedCalculator,
} from "./embed/calculators.js";
import { folder, openPage } from "./harness.js";

const calculators = await serveCalculators();
const embedFolder = join(built, "embed/v1");
const onDisk = pathToFileURL(`${embedFolder}/`).href;
const pages = readdirSync(embedFolder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".html")).sort();
/** One page of each calculator, whichever the example site has. */
const oneOfEach = [...new Map(pages.filter((path) => !path.endsWith("-table.html")).map((path) => [basename(path), path])).values()];

const ELEMENT = '<div class="clusterbook" data-cluster="zaratan" data-widget="su"></div>';
const sandboxed = (url) => `<iframe sandbox="allow-scripts" src="${url}" width="900" height="1500"></iframe>`;

test("--widgets-only writes the embed folder and nothing else", () => {
  assert.deepEqual(readdirSync(built).filter((name) => !name.startsWith(".")), ["embed"]);
  const names = oneOfEach.map((path) => basename(path, ".html"));
  for (const name of ["su", "qos", "storage", "script"]) assert.ok(names.includes(name), name);
});

for (const path of oneOfEach) {
  test(`${path} runs in a bare sandbox and from a file, and has a table and a date without scripts`, async (t) => {
    const framed = await openPage(t, await serveHost("", sandboxed(calculators.base + path)));
    await ready(framed.page.locator("iframe"));
    assert.deepEqual([...framed.errors, ...framed.foreign], []);

    const local = await openPage(t, onDisk + path);
    await local.page.locator(".cb-calc[data-ready]").waitFor();
    assert.deepEqual(local.errors, []);

    const { page } = await openPage(t, calculators.base + path, { javaScriptEnabled: false });
    assert.ok(await page.locator("table td").first().isVisible());
    assert.match(await page.locator("footer").innerText(), /as of \d{4}-\d\d-\d\d|undated/);
  });
}

test("in a bare sandbox a reader prices a job, and can select what cannot be downloaded", async (t) => {
  const frames = ["zaratan/su.html", "zaratan/plan.html", "nexus/storage.html"].map((path) => sandboxed(calculators.base + path));
  const { page, errors } = await openPage(t, await serveHost("", frames.join("")));
  await priceAJob(await ready(page.locator("iframe").first()));
  assert.deepEqual(errors, []);

  const plain = (text) => text.replaceAll("\r", "").replace("\ufeff", "").trim();
  for (const index of [1, 2]) {
    const calculator = await ready(page.locator("iframe").nth(index));
    const shown = (await calculator.locator("pre").allTextContents()).map(plain).join("\n");
    const hrefs = await calculator.locator("a[download], a[href^='mailto:']").evaluateAll((links) => links.map((link) => link.href));
    assert.notEqual(hrefs.length, 0);
    for (const href of hrefs) {
      const text = plain(decodeURIComponent(href.replace(/^data:.*?,|^mailto:.*body=/, "")));
      assert.ok(shown.includes(text), `not on the page:\n${text}`);
    }
  }
});

test("the loader works from a file", async (t) => {
  const host = folder({ "index.html": htmlPage(`<script src="${onDisk}loader.js"></script>`, ELEMENT) });
  const { page } = await openPage(t, pathToFileURL(join(host, "index.html")).href);
  await useFramedCalculator(page.locator("iframe"));
});

for (const type of ["application/octet-stream", "text/plain"]) {
  test(`a server that sends scripts as ${type} still gives a calculator`, async (t) => {
    const { base } = await serveCalculators({ types: { ".js": type, ".json": type, ".svg": type, ".html": "text/html" } });
    const { page } = await openPage(t, await serveHost(`<script src="${base}loader.js"></script>`, ELEMENT));
    await useFramedCalculator(page.locator("iframe"));
  });
}

test("the calculators' own content policy needs only 'wasm-unsafe-eval', and without it the tables stay", async (t) => {
  const open = async (policy) => {
    const { base } = await serveCalculators({ headers: { "content-security-policy": policy } });
    return openPage(t, await serveHost(`<script src="${base}loader.js"></script>`, ELEMENT));
  };
  const allowed = await open("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'");
  await useFramedCalculator(allowed.page.locator("iframe"));
  assert.deepEqual(allowed.errors, []);

  const refused = await open("default-src 'self'");
  if (refused.errors.length === 0) await refused.page.waitForEvent("pageerror");
  assert.match(refused.errors.join(), /WebAssembly/);
  assert.ok(await refused.page.frameLocator("iframe").locator("table td").first().isVisible());
});

test("the Embed control gives what the command gives, with the current inputs", async (t) => {
  const { page } = await openPage(t, `${calculators.base}zaratan/su.html`);
  const calculator = page.locator(".cb-calc[data-ready]");
  await calculator.locator("[name=cpus]").fill("12");
  await calculator.locator("[name=time]").fill("2 days");
  await calculator.locator(".cb-embed summary").click();
  for (const host of ["mediawiki", "confluence", "dokuwiki", "mkdocs", "sphinx", "html"]) {
    await calculator.getByLabel("Embed it in").selectOption(host);
    const { url, snippet, setup } = embed(calculators.url, host, "zaratan", "su", "cpus=12", "time=2 days");
    assert.deepEqual(await calculator.locator(".cb-embed pre").allTextContents(), [url, snippet, setup.code]);
  }
});

test("no page asks for a file outside the embed folder", () => {
  for (const path of pages) {
    const html = readFileSync(join(embedFolder, path), "utf8");
    for (const [, address] of html.matchAll(/<(?:script|link|img)\b[^>]*\b(?:src|href)="([^"]+)"/g)) {
      assert.ok(new URL(address, onDisk + path).href.startsWith(onDisk), `${path}: ${address}`);
    }
  }
});
