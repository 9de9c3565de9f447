// A centre's first minutes, in an empty folder. .ci/installation runs this with each kind of installed binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, folder, openPage, root, serveFolder, startServe } from "./harness.js";

const site = folder();
const clusterbook = (...args) => execFileSync(binary, args, { cwd: site, stdio: "pipe" });
clusterbook("init", ".");

/** One calculator from each bundle. The starter's rate is 1 SU for a CPU-hour. */
async function useCalculators(t, url) {
  const { page, errors } = await openPage(t, `${url}example/cost/`);
  const cost = page.locator(".cb-calc[data-calculator=su][data-ready]");
  await cost.locator("[name=cpus]").fill("32");
  await cost.locator("[name=time]").fill("10h");
  await cost.locator(".cb-figures b").first().filter({ hasText: /^320\b/ }).waitFor();

  await page.goto(`${url}embed/v1/example/script.html`);
  const script = page.locator(".cb-calc[data-ready]");
  await script.locator("[name=script]").fill("#!/bin/bash\n#SBATCH --partition=gpuu\nhostname\n");
  await script.locator(".cb-result").filter({ hasText: "gpuu" }).waitFor();
  assert.deepEqual(errors, []);
}

test("init and build give a site with working calculators", async (t) => {
  clusterbook("build", "--deny", "warnings");
  await useCalculators(t, (await serveFolder(join(site, "public"))).url);
});

test("an imported cluster gets a guide", () => {
  const other = folder();
  clusterbook("init", other);
  clusterbook("import", "slurm", join(root, "tests/fixtures/slurm/zaratan"), "--id", "ours", "--site", other);
  clusterbook("build", other);
  assert.match(readFileSync(join(other, "public/ours/queues/index.html"), "utf8"), /bigmem/);
});

test("init and serve give a site with working calculators", async (t) => {
  await useCalculators(t, (await startServe(site)).url);
});
