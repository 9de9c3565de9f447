// Firefox and WebKit as Debian ships them, which Playwright cannot drive. They speak W3C WebDriver, whose usual
// libraries need a newer Node.js than ours.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { folder } from "../harness.js";

const PATIENCE_MS = 60_000;
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const [CONTROL, ENTER] = ["\uE009", "\uE007"];

const onPath = (name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name)).find(existsSync);

export const ENGINES = {
  Firefox: {
    programs: ["geckodriver", "firefox-esr"],
    driver: (port) => ["geckodriver", "--host=127.0.0.1", `--port=${port}`],
    capabilities: () => ({
      // Pages link to real centres; no test may reach them.
      "moz:firefoxOptions": { binary: onPath("firefox-esr"), args: ["-headless"], prefs: { "network.dns.disabled": true } },
    }),
  },
  WebKit: {
    programs: ["WebKitWebDriver", "xvfb-run"],
    driver: (port) => ["xvfb-run", "--auto-servernum", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`],
    capabilities: () => ({}),
  },
};

/** Why an engine's tests are skipped, or false. In CI they never are. */
export function missing({ programs }) {
  const absent = programs.find((name) => !onPath(name));
  return !process.env.CI && absent !== undefined && `${absent} is not installed; see .ci/install`;
}

/** Tries `attempt` until it gives something truthy, and fails with its last error. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      const result = await attempt();
      if (!result) throw new Error(`never true: ${attempt}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await setTimeout(50);
  }
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

async function command(method, url, body) {
  const response = await fetch(url, { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/** Starts a browser that closes with the test `t`. Elements are named by CSS selectors, and are waited for. */
export async function launch(t, engine) {
  const [port, home] = [await freePort(), folder()];
  const [program, ...args] = engine.driver(port);
  // A group of its own, so that the display and the browser end with it.
  const driver = spawn(program, args, { detached: true, stdio: "ignore", env: { ...process.env, HOME: home, TMPDIR: home } });
  await once(driver, "spawn");
  const exited = once(driver, "exit");
  let session = `http://127.0.0.1:${port}/session`;
  t.after(async () => {
    await command("DELETE", session).catch(() => {});
    process.kill(-driver.pid);
    await exited;
  });
  await eventually(() => command("GET", `http://127.0.0.1:${port}/status`));
  const { sessionId, capabilities } = await command("POST", session, { capabilities: { alwaysMatch: engine.capabilities() } });
  session += `/${sessionId}`;
  t.diagnostic(`${capabilities.browserName} ${capabilities.browserVersion}`);

  const post = (path, body = {}) => command("POST", `${session}/${path}`, body);
  const run = (code, ...args) => post("execute/sync", { script: `return (${code})(...arguments)`, args });
  const find = (selector) =>
    eventually(() => post("element", { using: "css selector", value: selector })).catch(async () => {
      throw new Error(`${await run(() => location.href)} has no ${selector}`);
    });
  const click = async (selector) => {
    const element = await find(selector);
    await run((element) => element.scrollIntoView({ block: "center", behavior: "instant" }), element);
    await eventually(() => post(`element/${element[ELEMENT]}/click`).then(() => true));
  };
  const keyboard = (actions) => post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  const stroke = (value, meanwhile = []) => [{ type: "keyDown", value }, ...meanwhile, { type: "keyUp", value }];
  const control = (letter) => keyboard(stroke(CONTROL, stroke(letter)));
  await post("window/rect", { width: 1280, height: 900 }).catch(() => {});
  return {
    run,
    find,
    click,
    control,
    hasCrashed: () => run(() => true).then(() => false, () => true),
    open: (url) => post("url", { url }),
    reload: () => post("refresh"),
    async fill(selector, text) {
      await click(selector);
      await control("a");
      await keyboard([...text.replaceAll("\n", ENTER)].flatMap((key) => stroke(key)));
    },
    /** Goes into a frame, or with no selector back to the page. */
    frame: async (selector) => post("frame", { id: selector ? await find(selector) : null }),
    /** Waits until the text or value of the first such element matches. */
    shows: (selector, pattern) =>
      eventually(async () => {
        const text = await run((selector) => {
          const element = document.querySelector(selector);
          return element.value ?? element.textContent;
        }, selector);
        if (!pattern.test(text)) throw new Error(`${selector} shows ${JSON.stringify(text)}, not ${pattern}`);
        return true;
      }),
  };
}
