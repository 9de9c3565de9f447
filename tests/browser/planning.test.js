// A reader uses the storage and planning calculators.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, openPage, reloadCalculators, root, serveFolder, violations, watchRequests } from "./harness.js";

const widgets = await serveFolder(buildSite(root, "--widgets-only"));
const SACCT = join(root, "tests/fixtures/sacct/zaratan.txt");

async function open(t, path, options) {
  const { page, errors, foreign } = await openPage(t, `${widgets.url}embed/v1/${path}`, options);
  await page.clock.setFixedTime("2024-12-01T12:00:00");
  await reloadCalculators(page);
  t.after(() => assert.deepEqual([...errors, ...foreign], []));
  return page;
}

async function fill(scope, fields) {
  for (const [label, text] of Object.entries(fields)) await scope.getByLabel(label, { exact: true }).fill(text);
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const row = (page, name) => page.getByRole("group", { name, exact: true });

async function shows(page, pattern) {
  assert.match((await page.locator(".cb-result").innerText()).replace(/\s+/g, " "), pattern);
}

test("a size gives its days, days give a size, and other projects take from the budget", async (t) => {
  const page = await open(t, "nexus/storage.html#size=3TB");
  await shows(page, /3 TB for up to 90 days.*Ends on 2025-03-01/);
  const dot = () => page.locator(".cb-point").getAttribute("cx");
  const before = await dot();
  await fill(page, { Size: "7 TB" });
  await shows(page, /7 TB for up to 38 days/);
  assert.ok(parseFloat(await dot()) > parseFloat(before));
  await fill(page, { Size: "", Days: "135" });
  await shows(page, /up to 2 TB for 135 days/);
  await press(page, "Add project");
  await fill(page, { "Its size": "1.5 TB", "Its days": "90" });
  await reloadCalculators(page);
  await shows(page, /up to 1 TB for 135 days/);
  await fill(page, { Size: "lots" });
  await shows(page, /^No answer yet/);
});

test("a project's name stays text in the page and in the e-mail", async (t) => {
  const page = await open(t, "nexus/storage.html#size=3TB");
  const name = "<img src=x>&cc=other@example.org";
  await fill(page, { "Project name (short)": name, "Copy to": "sponsor@example.org" });
  const link = new URL(await page.getByRole("link", { name: "Open as an e-mail" }).getAttribute("href"));
  assert.deepEqual(link.searchParams.getAll("cc"), ["sponsor@example.org"]);
  assert.ok(link.searchParams.get("body").includes(`Project name (short): ${name}\r\n`));
  assert.equal(await page.locator(".cb-result img").count(), 0);
});

test("storage shows CML's two caps and Zaratan's price", async (t) => {
  await shows(await open(t, "cml/storage.html#size=0.5TB"), /500 GB for up to 120 days/);
  const page = await open(t, "zaratan/storage.html#size=1TB");
  await page.getByLabel("Storage", { exact: true }).selectOption("shell");
  await shows(page, /\$5\.57 a quarter.*\$22\.28/);
});

test("a job that waits is offered a time limit that starts, and the account to charge", async (t) => {
  const page = await open(t, "zaratan/start.html#balance=5000&rate=96&time=50h&running=5x50x3h");
  await shows(page, /It waits.*Needed 5,550 SU/);
  await fill(page, { Jobs: "1" });
  await shows(page, /lets it start.*Needed 4,950 SU/);
  await fill(page, { Jobs: "5" });
  await press(page, "Use this limit");
  await shows(page, /lets it start/);
  await press(page, "Add account");
  await fill(row(page, "account 1"), { Name: "lab-paid" });
  await shows(page, /When does the balance of this account vanish/);
  await fill(page, { Account: "lab-aac" });
  await reloadCalculators(page);
  await shows(page, /Charge lab-paid.*on 2025-01-01/);
});

test("a year's jobs less what is held give the request, a chart and the exports", async (t) => {
  const page = await open(t, "zaratan/plan.html");
  await fill(page, { Name: "=1+1", "Jobs a year": "450", "Run time": "10h", "CPUs/node": "100" });
  await press(page, "Add allocation");
  await fill(row(page, "allocation 1"), { "Gives (SU)": "100 kSU" });
  await page.getByLabel("In each").selectOption("quarter");
  await reloadCalculators(page);
  await shows(page, /^Apply for 50 kSU.*112\.5 kSU Jan–Mar/);
  const saved = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
    return readFileSync(await download.path(), "utf8");
  };
  assert.match(await saved("Save as CSV"), /"Jobs","'=1\+1",.*,450,1000,450000,"SU"/);
  assert.match(await saved("Save as Markdown"), /\| Compute \| 450 kSU \| 400 kSU \| 50 kSU \|/);
  await page.getByLabel("Planning for").selectOption("class");
  await fill(page, { Students: "60" });
  await shows(page, /needs a good case.*76\.8 kSU/);
});

test("pasted jobs are priced, and go neither into the address nor over the network", async (t) => {
  const page = await open(t, "zaratan/usage.html");
  const requests = await watchRequests(page);
  await fill(page, { "Output of sacct -P": "JobID|Elapsed\n7|00:01:00" });
  await shows(page, /no AllocTRES column.*sacct -P -X/);
  await fill(page, { "Output of sacct -P": readFileSync(SACCT, "utf8"), "Balance (SU)": "100" });
  await shows(page, /runs out on 2024-12-14.*Total 218\.24 SU.*Failed or timed out 4\.19 SU/);
  assert.deepEqual([await requests(), new URL(page.url()).hash], [[], "#balance=100"]);
  await reloadCalculators(page);
  await press(page, "Clear the jobs");
  await shows(page, /^No jobs yet/);
  await press(page, "Try made-up jobs");
  await shows(page, /The balance.*By user.*By state.*By job/);
  await press(page, "Clear the jobs");
  await page.getByLabel("Open a file").setInputFiles(SACCT);
  await page.locator(".cb-figures", { hasText: "218.24" }).waitFor();
});

test("a long output is priced without being shown, and typing a balance keeps it", async (t) => {
  const page = await open(t, "zaratan/usage.html");
  const rows = Array.from({ length: 9000 }, (_, n) => `${n + 1}|billing=2,cpu=2|01:00:00`);
  const buffer = Buffer.from(["JobID|AllocTRES|Elapsed", ...rows].join("\n"));
  await page.getByLabel("Open a file").setInputFiles({ name: "jobs.txt", mimeType: "text/plain", buffer });
  await page.getByPlaceholder("9,001 lines read").waitFor();
  await fill(page, { "Balance (SU)": "1000", "Days covered": "18" });
  await shows(page, /1,000 SU a day.*Total 18,000 SU/);
  assert.equal(await page.getByLabel("Output of sacct -P").inputValue(), "");
});

test("a pool's shares follow their use, and an expiry moves storage onto the rest", async (t) => {
  const page = await open(t, "zaratan/pool.html");
  await shows(page, /B 75 kSU 0 SU 25 kSU the pool/);
  await fill(row(page, "share 1"), { Used: "10k" });
  await shows(page, /B 75 kSU 0 SU 75 kSU its share/);
  await page.getByLabel("Question").selectOption("expiry");
  await shows(page, /0\.9 TB over its quota.*Pool 1 TB 0\.967 TB 1\.45 TB/);
  await row(page, "allocation 1").getByLabel("Expires").uncheck();
  await reloadCalculators(page);
  await shows(page, /within its quota/);
});

const FILLED = {
  "nexus/storage": "others=1TBx30",
  "zaratan/start": "time=90h&running=5x50x3h&accounts=lab-paidx9k",
  "zaratan/plan": "need=900k&storage_shell=60TB&held=paidx100k",
  "zaratan/usage": `balance=9&sacct=${encodeURIComponent("JobID|User|AllocTRES|Elapsed\n7|ann|billing=9|01:00:00")}`,
  "zaratan/pool": "view=expiry",
};

for (const [name, fragment] of Object.entries(FILLED)) {
  test(`${name} is accessible at 360 px in the dark, and has a table without JavaScript`, async (t) => {
    const page = await open(t, `${name}.html#${fragment}`, { width: 360, colorScheme: "dark" });
    assert.deepEqual(await violations(page), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const cut = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.ariaLabel);
    assert.deepEqual(await page.locator(".cb-sheet .cb-scroll").evaluateAll(cut), []);
    const plain = await openPage(t, `${widgets.url}embed/v1/${name}.html`, { javaScriptEnabled: false });
    assert.ok(await plain.page.locator(".cb-static tbody tr").first().isVisible());
  });
}
