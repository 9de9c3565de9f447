// What every page under embed/v1/ promises to whoever hosts or frames it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { buildSite, exampleSources, folder, openPage, reloadCalculators, root, serveFolder, startServe } from "./harness.js";

const built = join(buildSite(root, "--widgets-only"), "embed/v1");
const JOB = "zaratan/su.html#partition=gpu&cpus=24&mem=360G&gpus=2&gpu=a100&time=50h";
const cost = (scope) => scope.locator(".cb-figures b").first().innerText();
const pagesOf = (cluster) => readdirSync(join(built, cluster)).filter((name) => /(?<!-table)\.html$/.test(name));

test("a page works from a file", async (t) => {
  const { page, errors } = await openPage(t, `${pathToFileURL(built)}/${JOB}`);
  assert.equal(await cost(page), "4,800");
  assert.deepEqual(errors, []);
});

test("every calculator runs in a bare sandbox, under a policy whose only unsafe source is wasm", async (t) => {
  const headers = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const files = await serveFolder(built, { headers });
  const paths = ["zaratan", "all"].flatMap((cluster) => pagesOf(cluster).map((name) => `${cluster}/${name}`));
  const frames = paths.map((path) => `<iframe sandbox="allow-scripts" src="${files.url}${path}"></iframe>`);
  const { page, errors } = await openPage(t, (await serveFolder(folder({ "index.html": frames.join("") }))).url);
  assert.ok(paths.length >= 4);
  for (const frame of await page.locator("iframe").all()) await frame.contentFrame().locator("[data-ready]").waitFor();
  assert.deepEqual(errors.filter((error) => !error.includes("404")), []);
});

test("a framed page answers to typing, and reports its height as it grows and shrinks", async (t) => {
  const host = folder({
    "index.html": `<link rel="icon" href="data:,"><script>onmessage = ({ data }) => (document.title = data.clusterbook + data.height)</script>
      <iframe sandbox="allow-scripts" width="700" height="900" src="${(await serveFolder(built)).url}${JOB}"></iframe>`,
  });
  const { page, errors } = await openPage(t, (await serveFolder(host)).url);
  const frame = page.frameLocator("iframe");
  const heightTold = async () => {
    const height = await frame.locator("html").evaluate((html) => Math.ceil(html.getBoundingClientRect().height));
    await page.waitForFunction((height) => document.title === `height${height}`, height);
    return height;
  };
  await frame.getByLabel("Time limit").fill("10h");
  assert.equal(await cost(frame), "960");
  const full = await heightTold();
  await frame.getByLabel("Time limit").fill("soon");
  assert.ok((await heightTold()) < full);
  assert.deepEqual(errors, []);
});

test("theme= overrides the reader's preference, and survives typing", async (t) => {
  for (const [theme, colorScheme, background] of /** @type {const} */ ([
    ["dark", "light", "rgb(17, 21, 28)"],
    ["light", "dark", "rgb(255, 255, 255)"],
  ])) {
    const { page } = await openPage(t, `${pathToFileURL(built)}/${JOB}&theme=${theme}`, { colorScheme });
    await page.getByLabel("Nodes", { exact: true }).fill("2");
    await reloadCalculators(page);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), background);
  }
});

test("without JavaScript, or where wasm is forbidden, a page shows its table", async (t) => {
  const forbidding = await serveFolder(built, { headers: { "content-security-policy": "default-src 'self'" } });
  for (const javaScriptEnabled of [false, true]) {
    const { page } = await openPage(t, "about:blank", { javaScriptEnabled });
    await Promise.all([javaScriptEnabled && page.waitForEvent("pageerror"), page.goto(forbidding.url + JOB)]);
    assert.match(await page.getByRole("table").first().innerText(), /144/);
    assert.equal(await page.getByRole("textbox").count(), 0);
  }
});

test("each cluster's JSON follows the published schema", () => {
  const read = (path) => JSON.parse(readFileSync(join(built, path), "utf8"));
  const follows = new Ajv2020({ validateFormats: false, strict: false }).compile(read("cluster.schema.json"));
  for (const cluster of ["cml", "nexus", "ada", "chip-cpu", "chip-gpu", "zaratan"]) {
    assert.ok(follows(read(`${cluster}/cluster.json`)), JSON.stringify(follows.errors));
  }
  assert.ok(!follows({ ...read("cml/cluster.json"), partitions: [] }));
});

test("a rate edited under serve changes the prose, the table and the calculator, which keeps its inputs", async (t) => {
  const site = exampleSources();
  const calls = ['fact(of="tariffs.standard.largest_of.gpu:h100.rate")', 'table(name="rates")', 'calculator(name="su", gpus=1, gpu="h100")', 'calculator(name="script")'];
  writeFileSync(join(site, "content/zaratan/try.md"), `# Try\n\nRate: ${calls.map((call) => `{{ ${call} }}`).join("\n\n")}\n`);
  const { url } = await startServe(site);
  const { page } = await openPage(t, `${url}zaratan/try/`);
  await page.getByLabel("Time limit").fill("10h");
  await page.getByLabel("Job script", { exact: true }).fill("#!/bin/bash\n#SBATCH -p gpu --gres=gpu:h100:1 -t 2:00:00\nrun\n");
  assert.equal(await cost(page), "1,440");

  const file = join(site, "content/zaratan/cluster.toml");
  writeFileSync(file, readFileSync(file, "utf8").replace("rate = 144", "rate = 151"));
  await page.getByText(/Rate: 151/).waitFor();
  assert.match(await page.getByRole("table").first().innerText(), /151/);
  assert.equal(await cost(page), "1,510");
  await page.getByText("302 SU").waitFor();
  await page.goto(`${url}embed/v1/zaratan/su.html#gpus=1&gpu=h100`);
  assert.equal(await cost(page), "151");
});
