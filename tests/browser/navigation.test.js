// Every entry of `nav` is within reach of a reader who only clicks.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { archer2, cscs } from "./corpora.js";
import { buildSite, folder, openPage, root, serveFolder, violations } from "./harness.js";

const WIDTHS = { desktop: 1280, phone: 375 };
const TABS = join(root, "tests/mkdocs/sites/tabs");

/** The addresses that `nav` lists, read from the settings and not from our output. */
function listed(site, url) {
  const [nav] = readFileSync(join(site, "mkdocs.yml"), "utf8").match(/^nav:.*\n(([ #-].*)?\n)*/m);
  const targets = nav.replace(/^ *#.*/gm, "").match(/https?:\/\/[^\s"']+|[^\s"']+\.md(#[\w-]+)?/g);
  const address = (target) => target.replace(/(^|\/)(index|README)\.md/, "$1").replace(/\.md/, "/");
  return new Set(targets.map((target) => new URL(address(target), url).href));
}

/**
 * Runs in the page, since a round trip for each click would take minutes. Finds a link in the sidebar or the tabs to an
 * address not yet `reached`, unfolding sections if it must, and clicks it. Nothing is clicked that a pointer cannot hit.
 * @param {string[]} reached
 */
async function clickOnwards(reached) {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const click = (element) => {
    element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    const box = element.getClientRects()[0];
    const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (!element.contains(hit)) throw new Error(`${location.href}: ${element.outerHTML} is covered`);
    element.click();
  };
  const links = () => shown(":is(.sidebar, .site-tabs) a");
  const onwards = () => links().find((link) => link.origin === location.origin && !reached.includes(link.href));
  const closed = () => shown(".sidebar .fold[aria-expanded=false]")[0];

  if (shown(".sidebar").length === 0) shown("button[popovertarget=sidebar]").forEach(click);
  for (const animation of document.getAnimations()) animation.finish();
  for (let button = closed(); button && !onwards(); button = closed()) {
    const unfolded = new Promise((done) => new MutationObserver(done).observe(button, { attributes: true }));
    click(button);
    await unfolded;
  }
  const link = onwards();
  if (link) click(link);
  const outside = links().filter(({ origin }) => origin !== location.origin);
  return { next: link?.href, outside: outside.map(({ href }) => href), hasTabs: shown(".site-tabs").length > 0 };
}

/** What a reader reaches from the home page by clicks and Back. A link to another host counts once it shows. */
async function reach(t, url, width) {
  const { page } = await openPage(t, url, { width, reducedMotion: "reduce" });
  const [reached, seen] = [new Set([url]), new Set()];
  for (let depth = 0; ; ) {
    const { next, outside, hasTabs } = await page.evaluate(clickOnwards, [...reached]);
    for (const href of outside) seen.add(href);
    if (next) {
      await page.waitForURL(next, { waitUntil: "domcontentloaded" });
      assert.doesNotMatch(await page.title(), /^Page not found/, next);
      reached.add(next);
      depth++;
    } else if (hasTabs && depth-- > 0) await page.goBack({ waitUntil: "domcontentloaded" });
    else return new Set([...reached, ...seen]);
  }
}

async function assertAllReached(t, site, width) {
  const { url } = await serveFolder(buildSite(site), { prefix: "/docs/" });
  const [wanted, reached] = [listed(site, url), await reach(t, url, width)];
  t.diagnostic(`${wanted.size} entries`);
  assert.ok(wanted.size > 10);
  assert.deepEqual([...wanted].filter((href) => !reached.has(href)), []);
}

/** The site with tabs, and more shapes: an anchor, and many outside links. */
function shapes(hasTabs) {
  const settings = readFileSync(join(TABS, "mkdocs.yml"), "utf8");
  const site = folder({ "mkdocs.yml": hasTabs ? settings : settings.replace("[navigation.tabs]", "[]") }, TABS);
  const links = Array.from({ length: 230 }, (_, n) => `      - Tool ${n}: https://example.org/tool/${n}\n`);
  appendFileSync(join(site, "mkdocs.yml"), `    - Keys: login.md#keys\n    - Tools:\n${links.join("")}`);
  return site;
}

for (const [device, width] of Object.entries(WIDTHS)) {
  for (const hasTabs of [true, false]) {
    test(`on a ${device}, clicks reach every entry of an awkward nav ${hasTabs ? "with" : "without"} tabs`, (t) =>
      assertAllReached(t, shapes(hasTabs), width));
  }
  for (const corpus of [archer2, cscs]) {
    test(`on a ${device}, clicks reach every page of the ${corpus.name} nav`, corpus.options, (t) =>
      assertAllReached(t, corpus.path(), width));
  }
}

test("tabs show on a desktop with the current one's pages beside the text, and a phone has a menu", async (t) => {
  const { url } = await serveFolder(buildSite(TABS));
  const { page, errors } = await openPage(t, url);
  const tabs = page.getByRole("navigation", { name: "Sections" });
  assert.deepEqual(await tabs.getByRole("link").allTextContents(), ["Home", "Alpha", "Beta", "Gamma", "Elsewhere"]);
  assert.ok(await page.locator(".sidebar").isHidden());
  await tabs.getByRole("link", { name: "Beta" }).click();
  await page.waitForURL(`${url}beta-jobs/`);
  assert.equal(await tabs.locator("[aria-current]").textContent(), "Beta");
  assert.deepEqual(await page.locator(".sidebar a:visible").allTextContents(), ["Log in", "Jobs on Beta"]);
  assert.deepEqual(await violations(page), []);

  await page.setViewportSize({ width: WIDTHS.phone, height: 700 });
  await page.goto(url);
  assert.ok(await tabs.isHidden());
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("link", { name: "Gamma" }).waitFor();
  assert.deepEqual(errors, []);
});

test("without JavaScript, a section that has no page of its own still shows its entries", async (t) => {
  const { url } = await serveFolder(buildSite(shapes(false)));
  const { page } = await openPage(t, `${url}login/`, { javaScriptEnabled: false });
  assert.ok(await page.getByRole("link", { name: "Containers" }).isVisible());
  await page.locator(".sidebar").getByRole("link", { name: "Elsewhere" }).click();
  assert.ok(await page.locator("article").getByRole("link", { name: "Status" }).isVisible());
});

test("a site with the offline plugin can be read and searched from a disk", async (t) => {
  const sources = { "mkdocs.yml": "site_name: Lab\nplugins: [offline]\n", "docs/index.md": "# Home\n", "docs/a/b.md": "# Quota\n" };
  const url = `${pathToFileURL(buildSite(folder(sources)))}/`;
  const { page } = await openPage(t, `${url}index.html`);
  await page.keyboard.press("/");
  await page.getByRole("combobox").fill("quota");
  await page.getByRole("option").click();
  await page.waitForURL(`${url}a/b.html`);
  await page.getByRole("link", { name: "Lab" }).click();
  await page.waitForURL(`${url}index.html`);
});
