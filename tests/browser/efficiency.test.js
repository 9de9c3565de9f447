// A researcher pastes what Slurm said of a job: why it waits, or what it used.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, openPage, root, serveFolder, violations, watchRequests } from "./harness.js";

const site = await serveFolder(buildSite());
const recorded = (name) => readFileSync(join(root, `tests/fixtures/sacct/26.05/${name}.txt`), "utf8");
const JOBS = "Output of sacct or seff";

async function open(t, path, options) {
  const { page, errors, foreign } = await openPage(t, site.url + path, options);
  await page.locator(".cb-calc[data-ready]").waitFor();
  t.after(() => assert.deepEqual([...errors, ...foreign], []));
  return page;
}

const fill = (page, label, text) => page.getByLabel(label, { exact: true }).fill(text);

async function shows(page, pattern) {
  assert.match((await page.locator(".cb-result").innerText()).replace(/\s+/g, " "), pattern);
}

test("pasted jobs get a picture and a request, and neither they nor the script leave the browser", async (t) => {
  const page = await open(t, "embed/v1/zaratan/efficiency.html");
  await shows(page, /No jobs yet.*sacct -P -D -S now-7days/);
  const requests = await watchRequests(page);
  await fill(page, JOBS, recorded("efficiency"));
  await shows(page, /waste most.*thread: 1 run.*0\.41 of 64 CPUs.*--mem=768M.*saves.*may not run in parallel/);
  await shows(page, /the GPUs set the price/);
  await fill(page, "Only this job", "4");
  const widths = await page.locator(".cb-gauges rect").evaluateAll((bars) => bars.map((bar) => bar.getAttribute("width")));
  assert.deepEqual(widths, ["5%", "11%", "3%"]);
  await fill(page, "The job's script", "#!/bin/bash\n#SBATCH -N2 --ntasks-per-node=2 --mem=4G -t60\nsrun ./use\n");
  await shows(page, /Your script, changed.*-N2 --ntasks-per-node=2 --mem=512M --time=00:05:00 srun/);
  assert.deepEqual([await requests(), new URL(page.url()).hash], [[], ""]);
});

test("seff's output is read on a guide's page, and a missing column is named", async (t) => {
  const page = await open(t, "zaratan/efficiency/");
  await fill(page, JOBS, recorded("seff").split("Job ID: 4")[0]);
  await shows(page, /seff does not show.*Job 3: 1 run.*512 MiB of 256 GiB/);
  await fill(page, JOBS, recorded("usage"));
  await shows(page, /no NTasks, Timelimit, TotalCPU or MaxRSS column.*sacct -P/);
});

test("usage leads to efficiency when the output has its columns", async (t) => {
  const page = await open(t, "embed/v1/zaratan/usage.html");
  const link = page.getByRole("link", { name: "What should I ask for next time?" });
  await fill(page, "Output of sacct -P", recorded("usage"));
  assert.equal(await link.count(), 0);
  await fill(page, "Output of sacct -P", recorded("efficiency"));
  assert.equal(await link.getAttribute("href"), `${site.url}embed/v1/zaratan/efficiency.html`);
});

test("100,000 rows are read, and any one job among them can be found", async (t) => {
  const page = await open(t, "embed/v1/zaratan/efficiency.html");
  const job = (n) =>
    `${n}|<i>${n % 500}|standard|COMPLETED|cpu=4,mem=8G,node=1||02:00:00|01:00:00|01:00:00|\n` +
    `${n}.batch|batch||COMPLETED|cpu=4,node=1|1||01:00:00|01:00:00|1G\n`;
  const header = "JobID|JobName|Partition|State|AllocTRES|NTasks|Timelimit|Elapsed|TotalCPU|MaxRSS\n";
  const buffer = Buffer.from(header + Array.from({ length: 50_000 }, (_, n) => job(n + 1)).join(""));
  await page.getByLabel("Open a file").setInputFiles({ name: "jobs.txt", mimeType: "text/plain", buffer });
  await page.getByText("In 50,000 measured jobs, 150,000 of 200,000 SU").first().waitFor();
  await fill(page, "Only this job", "777");
  await shows(page, /<i>277: 100 runs.* 777 COMPLETED/);
});

test("a pending job's row gives its meaning, the limit and what to do", async (t) => {
  const page = await open(t, "cml/pending/");
  await fill(page, "What Slurm said", "91 scavenger train ann PD 0:00 1 (QOSMaxGRESPerUser)");
  await shows(page, /Job 91: QOSMaxGRESPerUser Waiting helps, unless.*36 GPUs per user.*What to do/);
  await fill(page, "What Slurm said", "sbatch: error: <img src=x>");
  await shows(page, /<img src=x>.*submit filter/);
  assert.equal(new URL(page.url()).hash, "");
});

test("the pending page lists every family of reasons, with none cut off on a phone", async (t) => {
  const page = await open(t, "cml/pending/", { width: 360 });
  const family = page.getByRole("listitem").filter({ hasText: "QOSMaxBillingMinutesPerJob" });
  assert.match(await family.innerText(), /times its time limit.*Submit it again/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

for (const [name, label, text] of [
  ["efficiency", JOBS, recorded("efficiency")],
  ["pending", "What Slurm said", recorded("squeue")],
]) {
  test(`${name} is accessible and whole at 360 px in the dark`, async (t) => {
    const page = await open(t, `embed/v1/zaratan/${name}.html`, { width: 360, colorScheme: "dark" });
    await fill(page, label, text);
    assert.deepEqual(await violations(page), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}
