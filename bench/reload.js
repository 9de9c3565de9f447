// Times `clusterbook serve` from saving a file to the new page in Chromium, and prints the times as JSON.
// usage: node bench/reload.js BINARY SITE FILE URL_PATH RUNS
// FILE is a page, stylesheet or cluster file of SITE, which must be a copy, and URL_PATH is a page that shows the change.

import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../tests/browser/chromium.js";

const [binary, site, file, urlPath, runs] = process.argv.slice(2);
const original = readFileSync(join(site, file), "utf8");
const isStylesheet = file.endsWith(".css");

/** Runs in the page. Prints the time once a page, or a stylesheet, has come and the page is laid out. */
function watch(/** @type {boolean} */ isStylesheet) {
  const report = () => {
    document.body.getBoundingClientRect();
    console.info(Date.now());
  };
  // The preview sends this event for a page that it renews in place too.
  if (!isStylesheet) return addEventListener("DOMContentLoaded", report);
  let shown = "";
  const look = () => {
    const mark = document.body && getComputedStyle(document.body).getPropertyValue("--mark");
    if (mark && mark !== shown) report();
    shown = mark;
  };
  document.addEventListener("load", look, true);
}

/** @param {string} mark */
function edited(mark) {
  if (isStylesheet) return `${original}\nbody { --mark: ${mark} }\n`;
  return file.endsWith(".toml") ? original.replace(/^name = "/m, `name = "${mark} `) : `${original}\n\n${mark}\n`;
}

const server = spawn(binary, ["serve", site, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
const browser = await launchChromium();
try {
  const rebuildMs = [];
  const address = await new Promise((found) => {
    createInterface(server.stdout).on("line", (line) => {
      rebuildMs.push(...(line.match(/^Rebuilt .* in (\d+) ms/)?.slice(1).map(Number) ?? []));
      if (line.includes("http://")) found(line.match(/http:\S+/)?.[0]);
    });
  });
  const page = await browser.newPage();
  await page.addInitScript(watch, isStylesheet);
  await page.goto(address + urlPath);
  const reloadMs = [];
  for (let run = 0; run < Number(runs); run++) {
    await sleep(700);
    const mark = `edit${run}mark`;
    const shown = page.waitForEvent("console", (message) => message.type() === "info");
    const saved = Date.now();
    writeFileSync(join(site, file), edited(mark));
    const ready = Number((await shown).text());
    const now = await page.evaluate(() => document.body.textContent + getComputedStyle(document.body).getPropertyValue("--mark"));
    if (!now.includes(mark)) throw new Error("the page was renewed without the edit");
    reloadMs.push(Math.round(ready - saved));
  }
  const peakKiB = Number(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]);
  console.log(JSON.stringify({ reloadMs, rebuildMs, peakKiB }));
} finally {
  server.kill();
  await browser.close();
  writeFileSync(join(site, file), original);
}
