// What a reader does most, in Firefox and WebKit. The other tests cover Chromium.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { serveHost } from "../embed/calculators.js";
import { buildSite, root, serveFolder } from "../harness.js";
import { pages } from "../kinds.js";
import { ENGINES, eventually, launch, missing } from "./webdriver.js";

const built = buildSite();
const guide = (await serveFolder(built, { prefix: "/~hpc/docs/" })).url;
const elements = `${(await serveFolder(buildSite(join(root, "tests/fixtures/theme")))).url}guide/elements/`;

const READY = ".cb-calc[data-ready]";
const ONE_GPU_HOUR = "#partition=gpu&gpu=a100&gpus=1&cpus=1&mem=1G&time=1h";

/** Zaratan's published example: two A100s for 50 hours are 4,800 SU. */
async function priceAJob(browser) {
  await browser.shows(`${READY} .cb-figures b`, /^48\b/);
  for (const [name, value] of Object.entries({ cpus: "24", mem: "360G", gpus: "2", time: "50h" })) {
    await browser.fill(`${READY} [name=${name}]`, value);
  }
  await browser.shows(".cb-figures b", /^4,800\b/);
}

/** Pastes into a new field, since a script may not read the clipboard. */
async function assertClipboard(browser, pattern) {
  await browser.run(() => document.body.append(Object.assign(document.createElement("textarea"), { id: "pasted" })));
  await browser.click("#pasted");
  await browser.control("v");
  await browser.shows("#pasted", pattern);
}

const TASKS = {
  async "every calculator starts"(browser) {
    const widgets = pages(built).filter(({ path, html }) => /^embed\/v1\/(zaratan|all)\//.test(path) && html.includes("data-calculator"));
    assert.ok(widgets.length >= 9);
    for (const { path } of widgets) {
      await browser.open(guide + path);
      await browser.find(`${READY} :is(input, textarea, select)`);
    }
  },

  async "a reader prices a job, and finds it again after a reload"(browser) {
    await browser.open(`${guide}zaratan/cost/${ONE_GPU_HOUR}`);
    await priceAJob(browser);
    await browser.reload();
    await browser.shows(`${READY} .cb-figures b`, /^4,800\b/);
  },

  async "a reader checks a script"(browser) {
    await browser.open(`${guide}zaratan/script/`);
    await browser.fill(`${READY} [name=script]`, "#!/bin/sh\n#SBATCH -p gpuu");
    await browser.shows(".cb-result", /gpuu/);
  },

  async "Copy takes the commands and leaves the prompts"(browser) {
    await browser.open(elements);
    await browser.click(".highlight:has(.gp) .copy");
    await assertClipboard(browser, /^squeue --me\nsinfo$/);
  },

  async "Copy works with no clipboard API, as over plain HTTP"(browser) {
    await browser.open(elements);
    await browser.run(() => void Object.defineProperty(navigator, "clipboard", {}));
    await browser.click(".copy");
    await assertClipboard(browser, /^ssh <username>@login\.example\.org\ncd /);
  },

  async "a selection by hand leaves the prompts out"(browser) {
    await browser.open(elements);
    const selected = await browser.run(() => {
      getSelection().selectAllChildren(document.querySelector("code:has(.gp)"));
      return getSelection().toString();
    });
    assert.match(selected, /^squeue --me$/m);
  },

  async "search leads to the section"(browser) {
    await browser.open(guide);
    await browser.click(".search-button");
    await browser.fill("[role=combobox]", "ada login");
    await eventually(() => browser.run(() => document.querySelector("[role=option]").getAttribute("href").endsWith("ada/access/#log-in")));
    await browser.click("[role=option]");
    await browser.shows(":target", /^Log in/);
  },

  async "a link in another site becomes a calculator that fits its frame, and copies"(browser) {
    const base = `${guide}embed/v1/`;
    await browser.open(await serveHost(`<script defer src="${base}loader.js"></script>`, `<p><a href="${base}zaratan/su.html${ONE_GPU_HOUR}">Cost</a></p>`));
    await browser.frame("iframe");
    await priceAJob(browser);
    await browser.click(".cb-embed summary");
    await eventually(() => browser.run(() => Math.abs(document.documentElement.getBoundingClientRect().height - innerHeight) < 2));
    await browser.click(".cb-embed button");
    await browser.frame();
    await assertClipboard(browser, /zaratan\/su\.html#.*gpus=2/);
  },
};

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`in ${name}`, { skip: missing(engine) }, async (t) => {
    let browser = await launch(t, engine);
    let mayRestart = true;
    // WebKitGTK 2.50 now and then dies inside JavaScriptCore. A second crash fails, and so does any other fault.
    const attempt = async (task) => {
      try {
        await task(browser);
      } catch (error) {
        if (!mayRestart || !(await browser.hasCrashed())) throw error;
        t.diagnostic(`${name} crashed, and is started again: ${error}`);
        mayRestart = false;
        browser = await launch(t, engine);
        await task(browser);
      }
    };
    for (const [title, task] of Object.entries(TASKS)) await t.test(title, () => attempt(task));
  });
}
