// Times a keystroke in the `su` and `qos` calculators, up to the new answer laid out, on a cluster in which each of
// 50 partitions admits each of 20 QoS. Exits 1 if a 95th percentile is over 12 ms, at either pace.
// usage: node bench/keystroke.js [BINARY [SLURM_VERSION]]

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../tests/browser/chromium.js";

const [binary = "target/debug/clusterbook", version] = process.argv.slice(2);
const [PARTITIONS, LEVELS, KEYSTROKES, TARGET_MS] = [50, 20, 60, 12];
// The pause before each key. With none, a key competes for the cores with the painting of the one before.
const PACES = { "a fast typist": 100, "a key each frame": 0 };
const JOBS = {
  "a small job": "cpus=2&time=1h",
  "a GPU job": "nodes=2&cpus=16&gpus=2&time=20h",
  "a job that nothing fits": "cpus=64&gpus=4&time=400h",
};

function clusterFile() {
  const partition = (_, n) => `
    [nodes.n${n}]
    count = ${4 + n}
    cpus = ${32 * (1 + (n % 4))}
    mem = "${128 * (1 + (n % 5))}G"
    ${n % 3 === 0 ? `gpus = { ${n % 2 ? "a100" : "h100"} = 4 }` : ""}
    [partitions.p${n}]
    nodes = ["n${n}", "n${(n + 6) % PARTITIONS}"]
    max_time = "${12 + 4 * n}h"
    tariff = "su"`;
  const level = (_, n) => `
    [qos.q${n}]
    max_time = "${6 + 8 * n}h"
    max_jobs = ${50 - n}
    per_job = { cpus = ${16 + 24 * n}, gpus = ${1 + (n % 8)} }
    per_user = { cpus = 1024 }`;
  return `
    schema = 1
    complete = true
    default_partition = "p1"
    default_qos = "q0"
    ${version ? `scheduler.version = "${version}"` : ""}
    [tariffs.su]
    currency = "SU"
    largest_of = [{ resource = "cpus", rate = 1 }, { resource = "mem", rate = 0.25 }, { resource = "gpus", rate = 48 }]
    ${Array.from({ length: PARTITIONS }, partition).join("")}
    ${Array.from({ length: LEVELS }, level).join("")}`;
}

/** Runs in the page. Each keystroke changes the job, so that no answer can be reused. */
async function type({ count, pause }) {
  const field = /** @type {HTMLInputElement} */ (document.querySelector("[name=mem]"));
  const times = [];
  for (let index = 0; index < count; index++) {
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
    await new Promise(requestAnimationFrame);
    const started = performance.now();
    field.value = `${10 + index}G`;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.getBoundingClientRect();
    times.push(performance.now() - started);
    const answered = location.hash.includes(field.value) && !document.querySelector("[aria-invalid=true]");
    if (!answered) throw new Error("no answer was given");
  }
  return times.sort((a, b) => a - b);
}

const site = mkdtempSync(join(tmpdir(), "clusterbook-"));
const browser = await launchChromium();
try {
  mkdirSync(join(site, "content/large"), { recursive: true });
  writeFileSync(join(site, "content/large/cluster.toml"), clusterFile());
  execFileSync(binary, ["build", site, "--widgets-only"], { stdio: ["ignore", "ignore", "inherit"] });
  const rows = [];
  const runs = Object.entries(PACES).flatMap((pace) => ["su", "qos"].map((calculator) => [...pace, calculator]));
  for (const [pace, pause, calculator] of runs) {
    for (const [job, fragment] of Object.entries(JOBS)) {
      const page = await browser.newPage();
      await page.goto(`${pathToFileURL(join(site, `public/embed/v1/large/${calculator}.html`))}#${fragment}`);
      await page.waitForSelector(".cb-calc[data-ready]");
      // On a busy machine, CPU time says more than the clock.
      const session = await page.context().newCDPSession(page);
      await session.send("Performance.enable", { timeDomain: "threadTicks" });
      const times = await page.evaluate(type, { count: KEYSTROKES, pause });
      const { metrics } = await session.send("Performance.getMetrics");
      const spent = metrics.filter(({ name }) => /^(Script|RecalcStyle|Layout)Duration$/.test(name));
      const cpu = Number(((1000 * spent.reduce((sum, { value }) => sum + value, 0)) / KEYSTROKES).toFixed(1));
      const at = (share) => Number(times[Math.floor(share * (times.length - 1))].toFixed(1));
      rows.push({ pace, calculator, job, "median ms": at(0.5), "95th percentile ms": at(0.95), "mean CPU ms": cpu });
      await page.close();
    }
  }
  console.table(rows);
  process.exitCode = rows.every((row) => row["95th percentile ms"] <= TARGET_MS) ? 0 : 1;
} finally {
  await browser.close();
  rmSync(site, { recursive: true });
}
