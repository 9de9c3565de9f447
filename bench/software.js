// Times `import modules`, the build and the software page, with 3,000 packages in 20,000 versions.
// usage: node bench/software.js [CLUSTERBOOK]. It needs GNU time, and exits with 1 if a target is missed.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL, fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../tests/browser/chromium.js";

const root = resolve(import.meta.dirname, "..");
const binary = resolve(process.argv[2] ?? join(root, "target/release/clusterbook"));
const site = mkdtempSync(join(tmpdir(), "clusterbook-software-"));

let state = 1;
const below = (/** @type {number} */ limit) => (state = (state * 48271) % 2147483647) % limit;
const manual = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const words = manual.flatMap((name) => readFileSync(join(root, "docs", name), "utf8").match(/\b[a-z]{3,}\b/g) ?? []);
const some = (/** @type {number} */ count) => Array.from({ length: count }, () => words[below(words.length)]);

function spider() {
  /** @type {Record<string, Record<string, object>>} */
  const packages = {};
  for (let number = 0; number < 3000; number++) {
    const name = number === 0 ? "gcc" : `${some(1)}${number.toString(36)}`;
    const about = { Description: some(25).join(" "), URL: `https://example.org/${name}`, help: some(80).join(" ") };
    const extensions = number % 50 === 1 ? some(60) : [];
    packages[name] = {};
    for (let major = 1; major <= (number % 3 ? 7 : 6); major++) {
      const fullName = `${name}/${major}.${number && below(20)}`;
      const parentAA = number % 2 ? [[`gcc/${1 + below(6)}.0`]] : undefined;
      const provides = extensions.map((extension) => `${extension}/${major}.${below(9)}`);
      packages[name][`/apps/modules/${fullName}.lua`] = { fullName, parentAA, provides, ...about };
    }
  }
  return JSON.stringify(packages);
}

/** @param {string[]} args */
function measure(...args) {
  const { stderr, status } = spawnSync("time", ["-f", "%e %U %S %M", binary, ...args], { cwd: site, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr ?? "GNU time is not installed");
  const [seconds, user, system, kilobytes] = (stderr.trim().split("\n").at(-1) ?? "").split(" ").map(Number);
  console.log(`${args[0]}: ${seconds} s, of CPU ${(user + system).toFixed(2)} s, ${Math.round(kilobytes / 1000)} MB`);
  return { seconds, megabytes: kilobytes / 1000 };
}

execFileSync(binary, ["init", "."], { cwd: site });
rmSync(join(site, "content/example/modules.toml"));
writeFileSync(join(site, "spider.json"), spider());
const without = measure("build", "--out", "without");
const imported = measure("import", "modules", "spider.json", "--id", "example");
const built = measure("build");

const browser = await launchChromium();
const page = await browser.newPage();
let firstView = 0;
page.on("request", (request) => (firstView += gzipSync(readFileSync(fileURLToPath(request.url().split("?")[0]))).length));
await page.goto(pathToFileURL(join(site, "public/example/software/index.html")).href, { waitUntil: "networkidle" });
page.removeAllListeners("request");
await page.getByLabel("Find software").fill("gcc");
await page.locator(".cb-found details").first().waitFor();
// From the event to the end of layout.
const times = await page.getByLabel("Find software").evaluate(async (/** @type {HTMLInputElement} */ input, queries) => {
  const times = [];
  for (const query of queries) {
    for (let length = 0; length <= query.length; length++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      input.value = query.slice(0, length);
      input.dispatchEvent(new Event("input"));
      for (let turn = 0; turn < 5; turn++) await Promise.resolve();
      void document.body.offsetHeight;
      times.push(performance.now() - start);
    }
  }
  return times.sort((a, b) => a - b);
}, some(20));
await browser.close();
rmSync(site, { recursive: true });

/** @type {[string, number, number][]} */
const figures = [
  ["import, s", imported.seconds, 2],
  ["build, s more", built.seconds - without.seconds, 1],
  ["build, MB more", built.megabytes - without.megabytes, 100],
  ["first view with the theme, kB gzipped", firstView / 1000, 150],
  ["keystroke, median ms", times[times.length >> 1], 16],
  ["keystroke, 95th percentile ms", times[Math.floor(times.length * 0.95)], 16],
];
for (const [name, value, target] of figures) console.log(`${name}: ${value.toFixed(2)} (target ${target})`);
process.exitCode = figures.every(([, value, target]) => value < target) ? 0 : 1;
