// The contract of embed/v1/loader.js.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  built,
  costIs,
  fittedHeight,
  htmlPage,
  priceAJob,
  ready,
  serveCalculators,
  serveHost,
  useFramedCalculator,
} from "./embed/calculators.js";
import { folder, openPage, serveFolder } from "./harness.js";

const { base, origin } = await serveCalculators();
const loader = (from = base) => `<script defer src="${from}loader.js"></script>`;
const element = (attributes = "") => `<div class="clusterbook" data-cluster="zaratan" data-widget="su" ${attributes}></div>`;
const link = (href, text = "Job cost") => `<p><a href="${href}">${text}</a></p>`;
const SU = `${base}zaratan/su.html`;

const open = async (t, body, { head = loader(), files = {}, headers = {} } = {}) =>
  openPage(t, await serveHost(head, body, { files, headers }));
const sources = (page) => page.locator("iframe").evaluateAll((frames) => frames.map((frame) => frame.src.split("#")[0]));

test("the loader is under 3 kB gzipped", () => {
  assert.ok(gzipSync(readFileSync(join(built, "embed/v1/loader.js"))).length < 3000);
});

test("an element becomes a titled frame that starts with its inputs", async (t) => {
  const { page, errors } = await open(t, element('data-gpus="2" data-time="1-12:00:00" data-title="Price a job"'));
  const calculator = await ready(page.getByTitle("Price a job"));
  assert.equal(await calculator.locator("[name=gpus]").inputValue(), "2");
  assert.equal(await calculator.locator("[name=time]").inputValue(), "1-12:00:00");
  assert.deepEqual(errors, []);
});

test("a link alone in its paragraph becomes a frame, and one in a sentence stays a link", async (t) => {
  const { page } = await open(t, `${link(SU)}<p>See <a href="${SU}">the calculator</a>.</p>`);
  await useFramedCalculator(page.getByTitle("Job cost"));
  assert.deepEqual(await page.getByRole("link").allInnerTexts(), ["the calculator"]);
  assert.deepEqual(await sources(page), [SU]);
});

test("without the loader, the link leads to the calculator", async (t) => {
  const { page } = await open(t, link(`${SU}#cpus=5`), { head: "" });
  await page.getByRole("link").click();
  assert.equal(await page.locator(".cb-calc[data-ready] [name=cpus]").inputValue(), "5");
});

test("the link stays when a header blocks the frame", async (t) => {
  const denying = await serveCalculators({ headers: { "x-frame-options": "DENY" } });
  const { page } = await open(t, link(`${denying.base}zaratan/su.html`), { head: loader(denying.base) });
  await (await (await page.locator("iframe").elementHandle()).contentFrame()).waitForURL(/^chrome-error:/);
  await page.getByRole("link", { name: "Job cost" }).click();
  await priceAJob(page.locator(".cb-calc[data-ready]"));
});

test("calculators on the host's own origin work, and cannot reach into its page", async (t) => {
  const site = folder({ "index.html": htmlPage(loader("embed/v1/"), element()) }, built);
  const { page, errors } = await openPage(t, (await serveFolder(site)).url);
  await useFramedCalculator(page.locator("iframe"));
  assert.equal(await page.frames()[1].evaluate(() => window.origin), "null");
  assert.deepEqual(errors, []);
});

test("two calculators on one page are independent", async (t) => {
  const { page } = await open(t, element() + element('data-partition="standard" data-cpus="10" data-time="1h"'));
  const [first, second] = [page.locator("iframe").first(), page.locator("iframe").last()];
  const other = await ready(second);
  const height = await fittedHeight(second);
  await useFramedCalculator(first);
  await costIs(other, "10");
  assert.equal(await fittedHeight(second), height);
});

test("a frame far down the page loads only when the reader nears it", async (t) => {
  const own = await serveCalculators();
  const far = '<div style="height: 20000px"></div><div class="clusterbook" data-cluster="nexus" data-widget="qos"></div>';
  const { page } = await open(t, element() + far, { head: loader(own.base) });
  await ready(page.locator("iframe").first());
  assert.deepEqual(own.requests.filter(({ path }) => path.includes("nexus")), []);
  await ready(page.locator("iframe").last());
});

test("running twice makes one frame, and keeps what was typed", async (t) => {
  const { page } = await open(t, element() + link(SU), { head: loader() + loader() });
  const calculator = await ready(page.locator("iframe").first());
  await priceAJob(calculator);
  await page.addScriptTag({ url: `${base}loader.js` });
  assert.deepEqual(await sources(page), [SU, SU]);
  await costIs(calculator, "4,800");
});

test("content that is added later is upgraded", async (t) => {
  const { page } = await open(t, "<main></main>");
  for (const html of [element(), link(SU)]) {
    await page.locator("main").evaluate((main, html) => (main.innerHTML = html), html);
    await useFramedCalculator(page.locator("iframe"));
  }
});

test("a visual editor's text is left alone", async (t) => {
  const { page } = await open(t, `<div contenteditable>${element()}${link(SU)}</div>${link(SU)}`);
  await ready(page.locator("body > p > iframe"));
  assert.equal(await page.locator("[contenteditable] iframe").count(), 0);
});

test("the theme suits the host's text, unless the editor names one", async (t) => {
  const { page } = await open(t, `${element()}<div style="color: #eee">${element()}${element('data-theme="light"')}</div>`);
  const backgrounds = [];
  for (const iframe of await page.locator("iframe").all()) {
    await ready(iframe);
    const colour = await iframe.contentFrame().locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
    backgrounds.push(Number(colour.match(/\d+/)[0]) < 128 ? "dark" : "light");
  }
  assert.deepEqual(backgrounds, ["light", "dark", "light"]);
});

test("an editor cannot frame anything but the pages beside the loader", async (t) => {
  const elsewhere = await serveCalculators();
  const links = [
    `${elsewhere.base}zaratan/su.html`,
    `${elsewhere.base}zaratan/su.html#${SU}`,
    `${base}../../private/page.html`,
    `${base}%2e%2e/page.html`,
    `${base}..%2f..%2fprivate/page.html`,
    `${base.slice(0, -1)}-old/zaratan/su.html`,
    `${SU}?next=elsewhere`,
    `${base}loader.js`,
    `javascript:void("${SU}")`,
  ].map((href) => link(href.replaceAll('"', "&quot;")));
  const elements = [
    ["..", "page"],
    ["zaratan", "../../../page"],
    [elsewhere.base + "zaratan", "su"],
    ["", "su"],
  ].map(([cluster, widget]) => `<div class="clusterbook" data-cluster="${cluster}" data-widget="${widget}"></div>`);
  const redirected = element(`data-base="${elsewhere.base}" data-src="${elsewhere.base}zaratan/su.html"`);
  const { page } = await open(t, [...links, ...elements, redirected].join(""), { head: `<base href="${elsewhere.base}">${loader()}` });
  await ready(page.locator("iframe").last());
  assert.deepEqual(await sources(page), [SU]);
  assert.deepEqual(elsewhere.requests, []);
});

test("an editor's values stay text", async (t) => {
  const value = '"><img src=x>&cpus=99#';
  const quoted = value.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const { page } = await open(t, element(`data-mem="${quoted}" data-title="${quoted}"`));
  const iframe = page.locator("iframe");
  const calculator = await ready(iframe);
  assert.equal(await iframe.getAttribute("title"), value);
  assert.equal(await calculator.locator("[name=mem]").inputValue(), value);
  assert.equal(await calculator.locator("[name=cpus]").inputValue(), "1");
  assert.equal((await page.locator("img").count()) + (await calculator.locator("img").count()), 0);
});

test("heights are taken only from the loader's own frames, and only if they are sane", async (t) => {
  const stranger = '<b>Kept</b><iframe id="stranger" data-clusterbook src="other.html" height="50"></iframe>';
  const { page } = await open(t, element() + stranger, { files: { "other.html": "<!DOCTYPE html>" } });
  const iframe = page.locator(".clusterbook iframe");
  await ready(iframe);
  const height = await fittedHeight(iframe);
  const heights = () => page.locator("iframe").evaluateAll((frames) => frames.map((frame) => frame.clientHeight));
  const send = async (from, height) => {
    const listener = await page.evaluateHandle(() => ({
      heard: new Promise((done) => addEventListener("message", ({ data }) => data.fromTest && done(true))),
    }));
    const message = { clusterbook: "height", height, fromTest: true };
    await from.locator("html").evaluate((_, message) => parent.postMessage(message, "*"), message);
    await listener.evaluate(({ heard }) => heard);
  };

  await send(page, 77);
  await send(page.frameLocator("#stranger"), 77);
  for (const nonsense of ["77", NaN, -1, 0, null]) await send(iframe.contentFrame(), nonsense);
  assert.deepEqual(await heights(), [height, 50]);
  assert.equal(await page.locator("b").innerText(), "Kept");

  await send(iframe.contentFrame(), 1e9);
  assert.deepEqual(await heights(), [20000, 50]);
});

test("a host with a strict content policy only has to name the calculators' server", async (t) => {
  const policy = `default-src 'none'; img-src data:; script-src ${base}loader.js; frame-src ${origin}; require-trusted-types-for 'script'`;
  const { page, errors } = await open(t, element(), { headers: { "content-security-policy": policy } });
  await useFramedCalculator(page.locator("iframe"));
  assert.deepEqual(errors, []);
});

test("hostile host CSS reaches neither the frame nor the calculator", async (t) => {
  const css = `* { color: #000 !important; font: 40px/3 serif !important; box-sizing: border-box !important }
    input, select, table { display: none !important }
    iframe { display: none !important; height: 10px !important; max-height: 20px !important; width: 30px !important;
      position: absolute !important; border: 25px solid red !important; opacity: 0 !important; pointer-events: none !important }`;
  const heights = [];
  for (const style of ["", `<style>${css}</style>`]) {
    const { page } = await open(t, element(), { head: style + loader() });
    await useFramedCalculator(page.locator("iframe"));
    heights.push(await fittedHeight(page.locator("iframe")));
  }
  assert.equal(heights[1], heights[0]);
});

test("a frame fits a phone without scrolling sideways", async (t) => {
  const { page } = await openPage(t, await serveHost(loader(), element()), { width: 360 });
  await useFramedCalculator(page.locator("iframe"));
  for (const frame of page.frames()) {
    assert.equal(await frame.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);
  }
});

test("a reader can copy from the loader's frame", async (t) => {
  const { page } = await open(t, `${element('data-cpus="5"')}<textarea></textarea>`);
  const calculator = await ready(page.locator("iframe"));
  await calculator.locator(".cb-embed summary").click();
  await fittedHeight(page.locator("iframe"));
  await calculator.getByRole("button", { name: /^Copy: Link/ }).click();
  await page.locator("textarea").press("ControlOrMeta+v");
  assert.equal(await page.locator("textarea").inputValue(), `${SU}#cpus=5`);
});

test("a reader can download and open an e-mail from the loader's frame", async (t) => {
  const { page, errors } = await open(t, link(`${base}zaratan/plan.html`) + link(`${base}nexus/storage.html`));
  const plan = await ready(page.locator("iframe").first());
  const [download] = await Promise.all([page.waitForEvent("download"), plan.locator("a[download]").first().click()]);
  assert.ok(readFileSync(await download.path()).length > 0);

  const storage = await ready(page.locator("iframe").last());
  for (const summary of await storage.locator("details:not([open]):has(a[href^='mailto:']) > summary").all()) await summary.click();
  await fittedHeight(page.locator("iframe").last());
  await Promise.all([page.context().waitForEvent("page"), storage.locator("a[href^='mailto:']").click()]);
  assert.deepEqual(errors, []);
});
