// A reader uses the job calculators.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, folder, openPage, reloadCalculators, root, serveFolder, violations, watchRequests } from "./harness.js";

const widgets = await serveFolder(buildSite(root, "--widgets-only"));

async function open(t, path, options) {
  const opened = await openPage(t, `${widgets.url}embed/v1/${path}`, options);
  await opened.page.waitForSelector(".cb-calc[data-ready]");
  t.after(() => assert.deepEqual([...opened.errors, ...opened.foreign], []));
  return opened.page;
}

/** Replaces each field's text a key at a time. */
async function type(scope, fields) {
  for (const [label, text] of Object.entries(fields)) {
    const field = scope.getByLabel(label, { exact: true });
    await field.clear();
    await field.pressSequentially(text);
  }
}

const result = async (scope) => (await scope.locator(".cb-result").innerText()).replace(/\s+/g, " ");

test("typing a job gives its cost, announces it, and keeps it in the address", async (t) => {
  const page = await open(t, "zaratan/su.html");
  await page.getByLabel("GPU type").selectOption("a100");
  await type(page, { "CPUs per node": "24", "Memory per node": "360 GB", "GPUs per node": "2", "Time limit": "50h" });
  assert.match(await result(page), /Cost 4,800 SU .* Rate 96 SU\/h .* \$11\.14/);
  assert.equal(await page.locator(".cb-bars .cb-strong").innerText().then((text) => text.split("\n")[0]), "2 a100 GPUs");
  assert.equal(await page.getByRole("status").textContent(), "The job costs 4,800 SU.");
  assert.equal(await page.evaluate(() => document.activeElement.getAttribute("name")), "time");

  await reloadCalculators(page);
  assert.equal(await page.getByLabel("Memory per node").inputValue(), "360 GB");
  assert.match(await result(page), /Cost 4,800 SU/);
});

test("a bad value gets a message at its field and takes the old answer away", async (t) => {
  const page = await open(t, "zaratan/su.html#cpus=10&time=2h");
  assert.match(await result(page), /Cost 20 SU/);
  await type(page, { "Memory per node": "lots" });
  assert.equal(await page.getByLabel("Memory per node").getAttribute("aria-invalid"), "true");
  assert.match(await page.locator("#su-mem-note").innerText(), /lots is not/);
  assert.doesNotMatch(await result(page), /SU|NaN/);
  assert.deepEqual(await violations(page), []);
  await type(page, { "Memory per node": "4G" });
  assert.match(await result(page), /Cost 20 SU/);
});

test("a field shows how it read a value, and the total over nodes", async (t) => {
  const page = await open(t, "zaratan/su.html");
  await type(page, { "Time limit": "4:00", Nodes: "2", "Memory per node": "8G" });
  assert.equal(await page.locator("#su-time-note").innerText(), "= 4 minutes");
  assert.match(await page.locator("#su-mem-note").innerText(), /16 GiB in all/);
});

test("typing a job ranks the queues, and its command can be copied", async (t) => {
  const page = await open(t, "nexus/qos.html", { permissions: ["clipboard-read"] });
  await type(page, { "CPUs per node": "8", "Memory per node": "64GB", "GPUs per node": "2", "Time limit": "2 days" });
  assert.match(await result(page), /^Use tron \/ medium.*scavenger Fits Preemptible.*tron \/ high Rejected/);
  await page.getByRole("button", { name: "Copy: Interactive shell" }).first().click();
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    "srun --pty --partition=tron --qos=medium --cpus-per-task=8 --mem=64G --gres=gpu:2 --time=2-00:00:00 bash",
  );
});

test("where copying is blocked, the text is selected", async (t) => {
  const page = await open(t, "nexus/qos.html");
  await page.evaluate(() => (document.execCommand = () => false));
  await page.getByRole("button", { name: "Copy: Script for sbatch" }).first().click();
  assert.match(await page.evaluate(() => getSelection().toString()), /^#!\/bin\/bash\n#SBATCH/);
  assert.match(await page.getByRole("status").textContent(), /Selected/);
});

test("when nothing fits, one key applies the smallest change", async (t) => {
  const page = await open(t, "cml/qos.html#gpus=2&time=4d");
  await page.locator(".cb-offer", { hasText: "1 GPU" }).getByRole("button").press("Enter");
  assert.equal(await page.getByLabel("GPUs per node").inputValue(), "1");
  assert.match(await result(page), /^Use dpart \/ default/);
  assert.ok(await page.evaluate(() => document.activeElement.closest(".cb-calc")), "the focus stays in the calculator");
});

test("typing a job names the clusters that can run it, and leads to their commands", async (t) => {
  const page = await open(t, "all/clusters.html");
  await type(page, { "GPUs per node": "2", "Time limit": "4d" });
  assert.match(await result(page), /^No published limit is broken on 3 of 6 clusters/);
  await page.goto(await page.getByRole("link", { name: /on Zaratan/ }).getAttribute("href"));
  await page.waitForSelector("#qos[data-ready]");
  assert.match(await result(page), /^Use gpu .*2 GPUs for 4 days/);
});

const GOOD = "#!/bin/bash\n#SBATCH --partition=standard\n#SBATCH -c 8\n#SBATCH --mem=16G\n#SBATCH -t 2:00:00\n./run\n";
const BAD = "#!/bin/bash\r\n#SBATCH --partition=standrad\r\n#SBATCH\u00a0-c 8\r\n#SBATCH -t 4:00\r\n./run\r\n#SBATCH --mem=1G\r\n";

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByLabel("Job script", { exact: true }).press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

test("a good script gets its cost, and stays out of the address until asked", async (t) => {
  const page = await open(t, "zaratan/script.html", CLIPBOARD);
  const requests = await watchRequests(page);
  await paste(page, GOOD);
  assert.match(await result(page), /8 CPUs, 16 GiB for 2 hours.*Cost 16 SU/);
  assert.doesNotMatch(page.url(), /SBATCH/);
  assert.deepEqual(await requests(), []);
  await page.getByLabel("Put the script in this page's address").check();
  await reloadCalculators(page);
  assert.equal(await page.getByLabel("Job script", { exact: true }).inputValue(), GOOD);
});

test("a bad script gets each fault at its line, and a corrected script that passes", async (t) => {
  const page = await open(t, "zaratan/script.html", CLIPBOARD);
  await paste(page, BAD);
  const line = (number) => page.locator(".cb-script > li").filter({ has: page.getByText(`${number}`, { exact: true }) });
  assert.match(await result(page), /^Rejected.*(carriage|CRLF|Windows line)/i);
  assert.match(await line(2).innerText(), /standard/);
  assert.match(await line(3).innerText(), /no-break space/);
  assert.match(await line(4).innerText(), /4 minutes/);
  assert.match(await line(6).innerText(), /Ignored/);
  assert.deepEqual(await violations(page), []);

  await page.getByRole("button", { name: "Copy: Corrected script" }).click();
  await paste(page, await page.evaluate(() => navigator.clipboard.readText()));
  assert.match(await result(page), /^(Fits|No published limit is broken).* 8 CPUs, 1 GiB/);
});

test("a megabyte of prose is said to be no script, and the next script is checked", async (t) => {
  const page = await open(t, "zaratan/script.html", CLIPBOARD);
  await paste(page, "It was a dark night, and <b>nothing</b> was queued.\n".repeat(20_200));
  assert.match(await result(page), /^This is not a job script/);
  await page.getByRole("button", { name: "Clear it" }).click();
  await paste(page, GOOD);
  assert.match(await result(page), /Cost 16 SU/);
});

test("a script opened from a file is checked byte for byte", async (t) => {
  const page = await open(t, "zaratan/script.html");
  const choose = (text) =>
    page.getByLabel("Open a file").setInputFiles({ name: "job.sh", mimeType: "text/plain", buffer: Buffer.from(text) });
  await choose(GOOD);
  await page.getByText("16 SU").first().waitFor();
  await choose(`\ufeff${GOOD}`);
  await page.getByText(/byte.order mark/).waitFor();
});

test("the Embed control gives a host's snippet with the current inputs", async (t) => {
  const page = await open(t, "zaratan/su.html");
  await page.getByText("Embed or share").click();
  await page.getByLabel("Embed it in").selectOption("DokuWiki");
  await type(page, { "CPUs per node": "12" });
  const [link, snippet, setup] = await page.locator(".cb-embed code:is(pre *)").allInnerTexts();
  assert.equal(link, `${widgets.url}embed/v1/zaratan/su.html#cpus=12`);
  assert.equal(snippet, `[[${link}|What will my job cost?]]`);
  assert.ok(setup.includes(`${widgets.url}embed/v1/loader.js`));
  assert.deepEqual(await violations(page), []);
});

test("two calculators on a page keep their own inputs, through a heading's link and a reload", async (t) => {
  const site = folder({
    "content/zaratan/cluster.toml": readFileSync(join(root, "content/zaratan/cluster.toml")),
    "content/zaratan/index.md": '# Two\n\n{{ calculator(name="su") }}\n\n## More\n\n{{ calculator(name="su", time="10h") }}\n',
  });
  const { page, errors } = await openPage(t, `${(await serveFolder(buildSite(site))).url}zaratan/`);
  const calculators = [page.locator("#su-1"), page.locator("#su-2")];
  const costs = () => Promise.all(calculators.map((each) => each.locator(".cb-figures b").first().innerText()));
  await type(calculators[0], { "CPUs per node": "3" });
  await type(calculators[1], { "CPUs per node": "7" });
  assert.deepEqual(await costs(), ["3", "70"]);
  await reloadCalculators(page);
  assert.deepEqual(await costs(), ["3", "70"]);
  await page.evaluate(() => (location.hash = "more"));
  assert.deepEqual(await costs(), ["3", "70"]);
  assert.deepEqual(errors, []);
});
