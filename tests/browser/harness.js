// What browser tests share. Folders, servers and the browser are released when a file's tests end.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { launchChromium } from "./chromium.js";
import { fileServer } from "./file-server.js";

export const root = resolve(import.meta.dirname, "../..");
export const binary = process.env.CLUSTERBOOK ?? join(root, "target/debug/clusterbook");

const cleanups = [];
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** A temporary folder holding `files` (path to contents), over a copy of the folder `copyFrom`. */
export function folder(files = {}, copyFrom) {
  const dir = mkdtempSync(join(tmpdir(), "clusterbook-"));
  cleanups.push(() => rmSync(dir, { recursive: true, force: true }));
  if (copyFrom) cpSync(copyFrom, dir, { recursive: true });
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), contents);
  }
  return dir;
}

/** A copy of the example site that a test may edit. */
export function exampleSources() {
  const dir = folder();
  for (const name of ["clusterbook.toml", "content"]) cpSync(join(root, name), join(dir, name), { recursive: true });
  return dir;
}

/** Builds a site and returns its output folder. */
export function buildSite(site = root, ...args) {
  const out = join(folder(), "public");
  execFileSync(binary, ["build", site, "--out", out, ...args], { stdio: "pipe" });
  return out;
}

/** Serves a folder as a plain web host would; see `fileServer`. */
export async function serveFolder(dir, options) {
  const server = await fileServer(dir, options);
  cleanups.push(server.close);
  return server;
}

/** Runs `clusterbook serve` on a free port and resolves once it has printed its address. */
export async function startServe(site, ...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(binary, ["serve", site, ...port, ...args], { env: { ...process.env, NO_COLOR: "1" } });
  const exited = once(child, "exit");
  const stop = () => (child.kill(), exited);
  cleanups.push(stop);
  let output = "";
  const url = await new Promise((found, failed) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        output += data;
        const address = output.match(/(http:\/\/(?:127\.0\.0\.1|localhost):\d+\S*)\s/);
        if (address) found(address[1].replace(/\/?$/, "/"));
      });
    }
    exited.then(() => failed(new Error(`serve stopped:\n${output}`)), failed);
  });
  return { url, stop, output: () => output };
}

let browser;

/**
 * Opens `url` in a fresh profile that closes with the test `t`. `errors` collects what the console reports, and
 * `foreign` the requests that would leave this machine, which are blocked.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {{ width?: number, height?: number } & import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(t, url, { width = 1280, height = 800, ...options } = {}) {
  if (!browser) {
    browser = await launchChromium();
    cleanups.push(() => browser.close());
  }
  const context = await browser.newContext({ viewport: { width, height }, ...options });
  t.after(() => context.close());
  const errors = [];
  const foreign = [];
  await context.route(
    ({ protocol, hostname }) => protocol.startsWith("http") && !["127.0.0.1", "localhost"].includes(hostname),
    (route) => (foreign.push(route.request().url()), route.abort()),
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, errors, foreign };
}

/** Reloads a page with calculators, at the address that they last wrote, and waits until one is ready. */
export async function reloadCalculators(page) {
  // Typing can be acknowledged before Chromium hears of the new address, and it would reload the old one.
  // A script's answer arrives after that news.
  await page.evaluate(() => {});
  await page.reload();
  await page.waitForSelector(".cb-calc[data-ready]");
}

/**
 * Gives a function that lists the addresses that `page` has asked for since now. The tab's icon is left out, as
 * Chromium fetches it at a time of its own.
 */
export async function watchRequests(page) {
  const icon = await page.locator("link[rel=icon]").evaluate((link) => link.href);
  const asked = [];
  page.context().on("request", (request) => {
    if (request.url() !== icon || request.method() !== "GET") asked.push(request.url());
  });
  return async () => {
    // Requests are reported in order, so none that began before this one is still unreported.
    await page.evaluate((icon) => fetch(icon).then(() => {}), icon);
    return asked;
  };
}

/** What axe-core finds against WCAG 2.2 AA, a line for each element. */
export async function violations(page) {
  await page.evaluate(axe.source);
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const options = { runOnly, resultTypes: ["violations"], preload: false };
  const found = await page.evaluate(async (options) => (await window["axe"].run(options)).violations, options);
  return found.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}
