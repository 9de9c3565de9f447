// What a reader typed into a calculator is never lost.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, folder, openPage, reloadCalculators, root, serveFolder } from "./harness.js";
import { calculatorsReady } from "./kinds.js";

const SCRIPT = "#!/bin/bash\n#SBATCH -c 8 --mem=16G -t 2:00:00\n./run\n";
const SACCT = readFileSync(join(root, "tests/fixtures/sacct/zaratan.txt"), "utf8");
const STEPS = readFileSync(join(root, "tests/fixtures/sacct/26.05/efficiency.txt"), "utf8");

/** For each calculator, by the name of each control: what a link may hold, and what stays in the tab. */
const ENTRIES = {
  su: { shared: { cpus: "24", mem: "360 GB", time: "50h" } },
  qos: { shared: { cpus: "6", job_name: "a&b=c #1" } },
  clusters: { shared: { gpus: "2", time: "4d" } },
  script: { shared: {}, secret: { script: SCRIPT } },
  storage: { shared: { size: "2.5 TB" } },
  start: { shared: { balance: "777", time: "3h" } },
  plan: { shared: { "jobs:0:0": "Decoder x, 2", need: "900k" } },
  usage: { shared: { balance: "100" }, secret: { sacct: SACCT } },
  pool: { shared: { pool: "250k", "shares:0:0": "Ann" } },
  pending: { shared: {}, secret: { said: "7 standard a ann PD 0:00 1 (BadConstraints)" } },
  efficiency: { shared: {}, secret: { jobs: STEPS, job_script: SCRIPT, job: "thread" } },
};

const pageWith = (...names) =>
  `# Page\n\n${names.map((name) => `{{ calculator(name="${name}") }}`).join("\n\n")}\n\n## First\n\nText.\n\n## Second\n\n[Away](index.md)\n`;
const built = buildSite(
  folder({
    "content/zaratan/cluster.toml": readFileSync(join(root, "content/zaratan/cluster.toml")),
    "content/zaratan/index.md": "# Home\n",
    "content/zaratan/several.md": pageWith("su", "script", "pool"),
    ...Object.fromEntries(Object.keys(ENTRIES).map((name) => [`content/zaratan/try-${name}.md`, pageWith(name)])),
  }),
);
const site = await serveFolder(built);
const base = `${site.url}embed/v1/`;

async function open(t, url) {
  const { page, errors } = await openPage(t, url, { width: 1400 });
  t.after(() => assert.deepEqual(errors, []));
  await calculatorsReady(page);
  return page;
}

const control = (scope, name) => scope.locator(`[name="${name}"]`);
const answer = (scope) => scope.locator(".cb-result").innerText();
const shareLink = (scope) => scope.locator(".cb-embed pre code").first().textContent();

async function enter(scope, entries) {
  for (const [name, text] of Object.entries(entries)) await control(scope, name).fill(text);
}

async function assertHolds(scope, entries, when) {
  for (const [name, text] of Object.entries(entries)) assert.equal(await control(scope, name).inputValue(), text, `${name} ${when}`);
}

test("the table names every calculator", () => {
  const pages = ["zaratan", "all"].flatMap((cluster) => readdirSync(join(built, "embed/v1", cluster)));
  const names = pages.flatMap((name) => /^(\w+)\.html$/.exec(name)?.[1] ?? []);
  assert.deepEqual(Object.keys(ENTRIES).sort(), names.sort());
});

for (const [name, entries] of Object.entries(ENTRIES)) {
  test(`${name} keeps its entries through a reload, a contents link, Back and a shared link`, async (t) => {
    const { shared, secret } = { secret: {}, ...entries };
    const page = await open(t, `${site.url}zaratan/try-${name}/`);
    const first = await answer(page);
    await enter(page, { ...shared, ...secret });
    const typed = await answer(page);
    assert.notEqual(typed, first);
    const steps = {
      "a reload": () => reloadCalculators(page),
      "a contents link": () => page.locator('nav a[href="#second"]:visible').first().click(),
      "a second reload": () => reloadCalculators(page),
      "Back from another page": async () => {
        await page.getByRole("link", { name: "Away" }).click();
        await page.waitForURL(`${site.url}zaratan/`);
        await page.goBack();
      },
      "Back from the contents link": () => page.goBack(),
      Forward: () => page.goForward(),
    };
    for (const [step, take] of Object.entries(steps)) {
      await take();
      await calculatorsReady(page);
      await assertHolds(page, { ...shared, ...secret }, `after ${step}`);
      assert.equal(await answer(page), typed, `after ${step}`);
    }
    for (const link of [page.url(), await shareLink(page)]) {
      const other = await open(t, link);
      await assertHolds(other, shared, `in ${link}`);
      for (const name of Object.keys(secret)) {
        const filled = (controls) => controls.map((each) => each.value).filter(Boolean);
        assert.deepEqual(await control(other, name).evaluateAll(filled), [], `${name} in ${link}`);
      }
    }
  });
}

test("calculators on one page do not disturb each other's entries", async (t) => {
  const page = await open(t, `${site.url}zaratan/several/`);
  const entries = { su: { cpus: "3" }, script: { script: SCRIPT }, pool: { pool: "250k" } };
  const each = async (act) => {
    for (const [name, typed] of Object.entries(entries)) await act(page.locator(`[data-calculator=${name}]`), typed);
  };
  await each(enter);
  await reloadCalculators(page);
  await calculatorsReady(page);
  await each(assertHolds);
  await assertHolds(await open(t, page.url()), { cpus: "3", pool: "250k" });
});

test("each of a pool's resources keeps its own shares, in the link too", async (t) => {
  const page = await open(t, `${base}zaratan/pool.html`);
  const resources = await control(page, "resource").locator("option").evaluateAll((all) => all.map((each) => each.value));
  const firstName = (scope) => scope.locator(".cb-row input").first();
  assert.ok(resources.length >= 3);
  for (const resource of resources) {
    await control(page, "resource").selectOption(resource);
    await firstName(page).fill(`of ${resource}`);
  }
  for (const scope of [page, await open(t, await shareLink(page))]) {
    for (const resource of resources) {
      await control(scope, "resource").selectOption(resource);
      assert.equal(await firstName(scope).inputValue(), `of ${resource}`);
    }
  }
});

test("a research plan outlasts a look at a class, in the link too", async (t) => {
  const page = await open(t, `${base}zaratan/plan.html`);
  await enter(page, ENTRIES.plan.shared);
  await control(page, "for").selectOption("class");
  await enter(page, { "coursework:0:0": "Homework" });
  await reloadCalculators(page);
  for (const scope of [await open(t, await shareLink(page)), page]) {
    await assertHolds(scope, { "coursework:0:0": "Homework" });
    await control(scope, "for").selectOption({ index: 0 });
    await assertHolds(scope, ENTRIES.plan.shared);
  }
});

test("a double click removes one row, and removals can be undone", async (t) => {
  const page = await open(t, `${base}zaratan/pool.html#shares=Ax1kx0,Bx2kx0,Cx3kx0`);
  const names = () => page.locator('[name^="shares:"][name$=":0"]').evaluateAll((all) => all.map((each) => each.value));
  await page.getByRole("button", { name: "Remove share 1" }).dblclick();
  assert.deepEqual(await names(), ["B", "C"]);
  await page.getByRole("button", { name: "Remove share 2" }).click();
  await page.getByRole("button", { name: /^Undo/ }).click();
  await page.getByRole("button", { name: /^Undo/ }).click();
  assert.deepEqual(await names(), ["A", "B", "C"]);
  assert.equal(await page.getByRole("button", { name: /^Undo/ }).count(), 0);
});

const embedding = (loader) =>
  `<!doctype html><title>Wiki</title><link rel="icon" href="data:,"><script defer src="${loader}loader.js"></script>
   <div class="clusterbook" data-cluster="zaratan" data-widget="su" data-time="2h"></div>
   <div class="clusterbook" data-cluster="zaratan" data-widget="su" data-time="2h"></div>`;
const HOSTS = {
  "another origin": async () => (await serveFolder(folder({ "index.html": embedding(base) }))).url,
  "the same origin, whose sandbox forbids storage": async () =>
    (await serveFolder(folder({ "index.html": embedding("v1/") }, join(built, "embed")))).url,
};

for (const [host, serve] of Object.entries(HOSTS)) {
  test(`calculators embedded from ${host} keep their own entries through a reload`, async (t) => {
    const { page } = await openPage(t, await serve(), { height: 3000 });
    const frames = [0, 1].map((index) => page.locator("iframe").nth(index).contentFrame().locator("[data-ready]"));
    await enter(frames[0], { cpus: "3" });
    await enter(frames[1], { cpus: "7" });
    await frames[1].getByText("14", { exact: true }).waitFor();
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
    await page.reload();
    await assertHolds(frames[0], { cpus: "3", time: "2h" });
    await assertHolds(frames[1], { cpus: "7", time: "2h" });
  });
}

test("the first answer is there before the wasm, and what is typed meanwhile is kept", async (t) => {
  const { page, errors } = await openPage(t, "about:blank");
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  await page.route(/assets\/core\./, (route) => released.then(() => route.continue()));
  await page.goto(`${site.url}zaratan/try-su/`, { waitUntil: "commit" });
  await page.locator(".cb-calc[data-drawn] .cb-figures").waitFor();
  await control(page, "cpus").fill("1");
  await page.keyboard.type("2");
  assert.doesNotMatch(await answer(page), /SU/);
  release();
  await calculatorsReady(page);
  await page.keyboard.type("0");
  await assertHolds(page, { cpus: "120" });
  assert.match(await answer(page), /Cost\s+120\s+SU/);
  assert.deepEqual(errors, []);
});

test("the reader's saved name does not rewrite the report on a script", async (t) => {
  const page = await open(t, `${site.url}zaratan/try-script/`);
  await enter(page, { script: "#!/bin/bash\n#SBATCH --account=<username> -t 60\n./run\n" });
  const report = await answer(page);
  await page.getByRole("button", { name: "Your user name and group" }).click();
  await page.getByRole("textbox", { name: "User name" }).fill("ada");
  await reloadCalculators(page);
  assert.match(report, /<username>/);
  assert.equal(await answer(page), report);
});
