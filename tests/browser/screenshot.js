// Saves pages of a built site as PREFIX-1.png, PREFIX-2.png and so on.

import { parseArgs } from "node:util";
import { launchChromium } from "./chromium.js";
import { fileServer } from "./file-server.js";
import { calculatorsReady } from "./kinds.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: "string", default: "1280" },
    height: { type: "string", default: "900" },
    dark: { type: "boolean" },
    full: { type: "boolean" },
  },
});
const [dir, prefix, ...paths] = positionals;
if (paths.length === 0) {
  console.error("usage: screenshot.js BUILT_SITE PREFIX [--width N] [--height N] [--dark] [--full] PAGE...");
  process.exit(2);
}

const server = await fileServer(dir);
const browser = await launchChromium();
try {
  for (const [index, path] of paths.entries()) {
    const page = await browser.newPage({
      viewport: { width: Number(values.width), height: Number(values.height) },
      colorScheme: values.dark ? "dark" : "light",
    });
    page.on("pageerror", (error) => console.error(`${path}: ${error.message}`));
    await page.goto(new URL(path, server.url).href, { waitUntil: "networkidle" });
    await calculatorsReady(page).catch(() => console.error(`${path}: a calculator did not start`));
    await page.screenshot({ path: `${prefix}-${index + 1}.png`, fullPage: values.full });
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
