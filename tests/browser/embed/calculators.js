// The example site's calculators on a server of their own, and what a reader does with one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { binary, buildSite, folder, root, serveFolder } from "../harness.js";

export const built = buildSite(root, "--widgets-only");

/** Serves the calculators from a subfolder, as a centre's web server would. `base` is the address of `embed/v1/`. */
export async function serveCalculators(options) {
  const server = await serveFolder(built, { prefix: "/~hpc/tools/", ...options });
  return { ...server, base: `${server.url}embed/v1/`, origin: new URL(server.url).origin };
}

/** What `clusterbook embed` says for calculators at `url`. */
export function embed(url, host, ...args) {
  const options = ["--for", host, "--base-url", url, "--site", root, "--json"];
  return JSON.parse(execFileSync(binary, ["embed", ...args, ...options], { encoding: "utf8" }));
}

export const htmlPage = (head, body) =>
  `<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Host</title><link rel="icon" href="data:,">${head}<body>${body}`;

/** Serves a host page on another port, and gives its address. */
export async function serveHost(head, body, { files = {}, headers = {} } = {}) {
  return (await serveFolder(folder({ "index.html": htmlPage(head, body), ...files }), { headers })).url;
}

/** Scrolls to an `iframe` and waits for its calculator to run. */
export async function ready(iframe) {
  await iframe.scrollIntoViewIfNeeded();
  const calculator = iframe.contentFrame().locator(".cb-calc[data-ready]");
  await calculator.waitFor();
  return calculator;
}

export const costIs = (calculator, amount) =>
  calculator.locator(".cb-figures b").first().filter({ hasText: new RegExp(`^${amount}\\b`) }).waitFor();

/** Types Zaratan's published example: two A100s for 50 hours are 4,800 SU. */
export async function priceAJob(calculator) {
  await calculator.locator("[name=partition]").selectOption("gpu");
  await calculator.locator("[name=gpu]").selectOption("a100");
  for (const [name, value] of Object.entries({ cpus: "24", mem: "360G", gpus: "2", time: "50h" })) {
    await calculator.locator(`[name=${name}]`).fill(value);
  }
  await costIs(calculator, "4,800");
}

/** Waits until an `iframe` is exactly as tall as its page, and gives that height. */
export async function fittedHeight(iframe) {
  const frame = await (await iframe.elementHandle()).contentFrame();
  const height = await frame.waitForFunction(
    () => Math.ceil(document.documentElement.getBoundingClientRect().height) === innerHeight && innerHeight,
    null,
    // Chromium stops animation frames in a frame that is out of view.
    { polling: 50 },
  );
  return height.jsonValue();
}

/** The whole of what a reader expects of an embedded `su` calculator: it answers, and its frame grows and shrinks. */
export async function useFramedCalculator(iframe) {
  const calculator = await ready(iframe);
  await priceAJob(calculator);
  const closed = await fittedHeight(iframe);
  const toggle = calculator.locator(".cb-embed summary");
  await toggle.click();
  assert.ok((await fittedHeight(iframe)) > closed);
  await toggle.click();
  assert.equal(await fittedHeight(iframe), closed);
}
