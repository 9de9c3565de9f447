// Times the first visit to a calculator's page on a slow phone: 1.6 Mbit/s, 150 ms latency, the CPU slowed four times,
// a cold cache and gzip. The calculator is usable once it shows its first answer and keeps what is typed, and live once the
// wasm answers. Exits 1 if a median time to a usable one is over its target.
// usage: node bench/phone.js [BINARY]

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../tests/browser/chromium.js";
import { fileServer } from "../tests/browser/file-server.js";

const [binary = "target/debug/clusterbook"] = process.argv.slice(2);
const TARGETS_MS = { "zaratan/cost/": 1500, "zaratan/script/": 2000 };
const VISITS = 7;
const BYTES_A_SECOND = 1.6e6 / 8;

/** Runs in the page. Notes when the form can first be typed into, and when the engine answers. */
function watch() {
  /** @type {Record<string, number>} */
  const times = {};
  Object.assign(window, { times });
  new MutationObserver((changes) => {
    // The frame after the change shows it.
    for (const { attributeName } of changes) requestAnimationFrame(() => (times[attributeName ?? ""] ??= performance.now()));
  }).observe(document, { subtree: true, attributeFilter: ["data-drawn", "data-ready"] });
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @returns {Promise<Record<string, number>>}
 */
async function visit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 390, height: 800 }, isMobile: true });
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  const speed = { downloadThroughput: BYTES_A_SECOND, uploadThroughput: BYTES_A_SECOND };
  await session.send("Network.emulateNetworkConditions", { offline: false, latency: 150, ...speed });
  await session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.addInitScript(watch);
  await page.goto(url, { waitUntil: "commit" });
  const times = await (await page.waitForFunction('times["data-ready"] && times', null, { polling: 200 })).jsonValue();
  await page.close();
  return /** @type {Record<string, number>} */ (times);
}

/** @param {number[]} values */
const median = (values) => Math.round(values.sort((a, b) => a - b)[values.length >> 1]);

const out = mkdtempSync(join(tmpdir(), "clusterbook-"));
execFileSync(binary, ["build", "--out", out], { stdio: ["ignore", "ignore", "inherit"] });
const [server, browser] = await Promise.all([fileServer(out, { gzip: true }), launchChromium()]);
try {
  const rows = [];
  for (const [page, target] of Object.entries(TARGETS_MS)) {
    const visits = [];
    for (let count = 0; count < VISITS; count++) visits.push(await visit(browser, server.url + page));
    const kB = Math.round(server.requests.splice(0).reduce((sum, { body }) => sum + body.length, 0) / VISITS / 1000);
    const [drawn, live] = ["data-drawn", "data-ready"].map((state) => median(visits.map((times) => times[state])));
    rows.push({ page, kB, "usable ms": drawn, "target ms": target, "live ms": live });
  }
  console.table(rows);
  process.exitCode = rows.every((row) => row["usable ms"] <= row["target ms"]) ? 0 : 1;
} finally {
  await browser.close();
  server.close();
  rmSync(out, { recursive: true });
}
