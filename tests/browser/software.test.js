// The list of software, short and long, and modules in the script checker.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, buildSite, folder, openPage, serveFolder, violations, watchRequests } from "./harness.js";

const site = folder();
execFileSync(binary, ["init", "."], { cwd: site });
cpSync(join(site, "content/example/cluster.toml"), join(site, "content/large/cluster.toml"));
cpSync(join(site, "content/example/modules.toml"), join(site, "content/large/modules.toml"));
const versions = Array.from({ length: 20 }, (_, minor) => `{ version = "1.${minor}" }`);
const tools = Array.from({ length: 250 }, (_, number) => `[packages.tool${number}]\nversions = [${versions}]\n`);
appendFileSync(join(site, "content/large/modules.toml"), tools.join(""));
appendFileSync(join(site, "content/example/writing.md"), "\n## Running GROMACS\n\nAsk for whole nodes.\n");
const { url } = await serveFolder(buildSite(site));

test("a reader finds an extension, and the filter survives a reload", async (t) => {
  const { page, errors } = await openPage(t, `${url}example/software/`);
  await page.getByLabel("Find software").fill("NumPy");
  const command = page.locator(".cb-found").getByText("module load python/3.12.9");
  await command.waitFor();
  assert.equal(await page.locator(".cb-software [role=status]").textContent(), "1 of 4 packages");
  await page.waitForURL(/#software=NumPy$/);
  await page.reload();
  await command.waitFor();
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    assert.deepEqual(await violations(page), []);
  }
  assert.deepEqual(errors, []);
});

test("a long list loads its packages at the first use, and Back returns to it", async (t) => {
  const { page } = await openPage(t, `${url}large/`, { width: 360 });
  const requests = await watchRequests(page);
  await page.goto(`${url}large/software/`);
  assert.ok(!(await requests()).some((address) => address.endsWith("/software.js")));
  assert.deepEqual(await violations(page), []);
  await page.getByRole("link", { name: "gromacs" }).click();
  await page.getByText("module load gcc/14.2.0 openmpi/5.0.7 gromacs/2025.1").waitFor();
  await page.goBack();
  await page.getByRole("link", { name: "gromacs" }).waitFor();
  await page.getByLabel("Find software").fill("tool");
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator(".cb-found details").count(), 60);
});

test("without scripts, a reader still gets each load command", async (t) => {
  const { page } = await openPage(t, `${url}example/software/`, { javaScriptEnabled: false });
  await page.locator("summary", { hasText: "gromacs" }).click();
  assert.ok(await page.getByText("openmpi/5.0.7 gromacs/2025.1").isVisible());
  await page.goto(`${url}large/software/`);
  await page.getByRole("link", { name: "gromacs" }).click();
  await page.getByText("openmpi/5.0.7 gromacs/2025.1").waitFor();
});

test("search finds an extension, and puts the guide's own page before a package", async (t) => {
  const { page } = await openPage(t, `${url}example/`);
  await page.keyboard.press("/");
  const [box, results] = [page.getByRole("combobox"), page.getByRole("option")];
  await box.fill("gromacs");
  assert.match((await results.first().getAttribute("href")) ?? "", /example\/writing\//);
  await box.fill("scipy");
  await results.filter({ hasText: "scipy" }).first().click();
  await page.locator(".cb-found").getByText("module load python/3.13.2").waitFor();
});

test("the embedded list compares clusters", async (t) => {
  const { page } = await openPage(t, `${url}embed/v1/all/software.html#software=gcc`);
  await page.locator(".cb-found").getByText("module load gcc/14.2.0").nth(1).waitFor();
  assert.deepEqual(await violations(page), []);
});

test("the script checker names the modules to load first", async (t) => {
  const { page } = await openPage(t, `${url}example/script/`);
  const script = page.locator(".cb-calc[data-ready]");
  await script.locator("[name=script]").fill("#!/bin/bash\n#SBATCH --time=1:00:00\nmodule load gcc gromacs/2024.4\n");
  await script.locator(".cb-result").getByText("module load openmpi/5.0.7").waitFor();
});
