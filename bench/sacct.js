// Times `usage` and `efficiency`, as commands and calculators, on 100,000 rows of sacct. Exits 1 if a median is over 2 s.
// usage: node bench/sacct.js [BINARY]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/browser/chromium.js";

const [binary = "target/release/clusterbook"] = process.argv.slice(2);
const [ROWS, RUNS, TARGET_MS] = [100_000, 5, 2000];
const STATES = ["COMPLETED", "COMPLETED", "FAILED", "TIMEOUT", "CANCELLED by 123"];

/** Jobs of 40 users in 2,000 sizes, and their cost in SU, worked out here as a check. */
function records() {
  const lines = ["JobID|User|Partition|State|AllocTRES|Elapsed|Start|End"];
  let total = 0;
  for (let n = 0; n < ROWS; n++) {
    const [cpus, seconds] = [1 + (n % 125), (n * 7919) % 172_800];
    const elapsed = `${seconds >= 86_400 ? "1-" : ""}${new Date(seconds * 1000).toISOString().slice(11, 19)}`;
    const tres = `billing=${cpus},cpu=${cpus},mem=${250 * (1 + (n % 16))}M,node=1`;
    const start = `2025-01-${10 + (n % 20)}T08:00:00`;
    lines.push([8e6 + n, `user${n % 40}`, "standard", STATES[n % 5], tres, elapsed, start, start].join("|"));
    total += cpus * seconds;
  }
  return { text: lines.join("\n"), total: (total / 3600).toLocaleString("en-US", { maximumFractionDigits: 2 }) };
}

/** Jobs of 5,000 names, each with one step, that use half of their CPUs. Their cost and waste are a check. */
function measured() {
  const lines = ["JobID|JobName|Partition|State|AllocTRES|NNodes|NTasks|Timelimit|Elapsed|TotalCPU|MaxRSS"];
  const clock = (seconds) => `${Math.floor(seconds / 86_400)}-${new Date(seconds * 1000).toISOString().slice(11, 19)}`;
  let total = 0;
  for (let n = 0; n < ROWS / 2; n++) {
    const [cpus, seconds] = [2 * (1 + (n % 60)), 60 + ((n * 7919) % 86_000)];
    const tres = `billing=${cpus},cpu=${cpus},mem=${1 + (n % 4)}G,node=1`;
    const times = `${clock(seconds)}|${clock((seconds * cpus) / 2)}`;
    lines.push(`${8e6 + n}|run${n % 5000}|standard|COMPLETED|${tres}|1||1-00:00:00|${times}|`);
    lines.push(`${8e6 + n}.batch|batch||COMPLETED|${tres}|1|1||${times}|${1000 + ((n * 31) % 900_000)}K`);
    total += cpus * seconds;
  }
  const shown = (seconds) => (seconds / 3600).toLocaleString("en-US", { maximumFractionDigits: 2 });
  return { text: lines.join("\n"), total: `${shown(total / 2)} of ${shown(total)}` };
}

/** Unlike the clock, the page's CPU time holds on a busy machine. */
async function cpuSeconds(session) {
  const { metrics } = await session.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "TaskDuration").value;
}

async function timed(what, session, prepare, run) {
  const times = [];
  let cpu = 0;
  for (let index = 0; index < RUNS; index++) {
    await prepare(index);
    if (session) cpu -= await cpuSeconds(session);
    const started = performance.now();
    await run(index);
    times.push(Math.round(performance.now() - started));
    if (session) cpu += await cpuSeconds(session);
  }
  times.sort((a, b) => a - b);
  return { what, "median ms": times[RUNS >> 1], "page CPU ms": session && Math.round((1000 * cpu) / RUNS) };
}

const dir = mkdtempSync(join(tmpdir(), "clusterbook-"));
const browser = await launchChromium();
try {
  execFileSync(binary, ["build", "--widgets-only", "--out", join(dir, "public")], { stdio: "pipe" });
  const page = await browser.newPage();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const painted = async (part) => {
    await page.waitForFunction((part) => document.querySelector(".cb-result").textContent.includes(part), part);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  };
  const balance = (n) => page.fill("[name=balance]", `90${n}`).then(() => painted(`90${n} SU`));
  const job = (n) => page.fill("[name=job]", `run${n}`).then(() => painted(`run${n}: 10 runs`));
  const rows = [];
  for (const { name, text, total, type } of [
    { name: "usage", ...records(), type: balance },
    { name: "efficiency", ...measured(), type: job },
  ]) {
    const file = join(dir, "sacct.txt");
    writeFileSync(file, text);
    const load = async () => {
      // The tab would otherwise bring back the last run's text.
      if (page.url().startsWith("file:")) await page.evaluate(() => sessionStorage.clear());
      await page.goto(pathToFileURL(join(dir, `public/embed/v1/zaratan/${name}.html`)).href);
      await page.waitForSelector(".cb-calc[data-ready]");
    };
    const command = () => {
      if (!String(execFileSync(binary, [name, "zaratan", file])).includes(total)) throw new Error(`not ${total} SU`);
    };
    const copy = async () => {
      await load();
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await page.focus("textarea");
    };
    const open = () => page.setInputFiles("[type=file]", file).then(() => painted(total));
    const paste = () => page.keyboard.press("Control+V").then(() => painted(total));
    rows.push(
      await timed(`${name}: the command`, null, () => {}, command),
      await timed(`${name}: opening a file`, session, load, open),
      await timed(`${name}: pasting`, session, copy, paste),
      await timed(`${name}: changing a field`, session, () => {}, type),
    );
  }
  console.table(rows);
  process.exitCode = rows.every((row) => row["median ms"] <= TARGET_MS) ? 0 : 1;
} finally {
  await browser.close();
  rmSync(dir, { recursive: true });
}
