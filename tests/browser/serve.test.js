// An author edits the sources while `clusterbook serve` runs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { exampleSources, folder, openPage, startServe, violations } from "./harness.js";

const SETTINGS = { "clusterbook.toml": "schema = 1\n" };

/** Serves a site of one page, and gives a function that saves any of its files. */
async function served(text) {
  const site = folder({ ...SETTINGS, "content/index.md": text, "static/css/zz.css": "" });
  const save = (contents, name = "content/index.md") => writeFileSync(join(site, name), contents);
  return { site, save, ...(await startServe(site)) };
}

/** Gives a function that says whether the page has been loaded again since. */
async function watchReload(page) {
  await page.evaluate(() => (document.documentElement.dataset.first = ""));
  return () => page.evaluate(() => !("first" in document.documentElement.dataset));
}

test("a saved page is shown at the same place, with what was typed and opened", async (t) => {
  const text = (word) =>
    `# Long\n\n${"A paragraph.\n\n".repeat(80)}The ${word} text.\n\n??? note "More"\n    Hidden.\n\n` +
    `<label>Typed <input id="typed"></label> <label>Untouched <input id="untouched" value="${word}"></label>\n\n` +
    "The end.\n\n".repeat(40);
  const { url, save } = await served(text("first"));
  const { page, errors } = await openPage(t, url);
  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Typed").fill("kept");
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 1000);

  for (const word of ["second", "third", "reloaded", "fourth"]) {
    if (word === "reloaded") save("p { margin-left: 0 }", "static/css/zz.css");
    save(text(word));
    await page.getByText(`The ${word} text.`).waitFor();
    await page.waitForFunction((top) => Math.abs(scrollY - top) < 2, top);
    assert.equal(await page.getByLabel("Typed").inputValue(), "kept");
    assert.equal(await page.getByLabel("Untouched").inputValue(), word);
    assert.ok(await page.getByText("Hidden.").isVisible());
  }
  assert.deepEqual(errors, []);
});

test("saved text is swapped in, and the theme's controls work once on it", async (t) => {
  const text = (word) => `# The ${word} title\n\n\`\`\`sh\nls\n\`\`\`\n`;
  const { url, save } = await served(text("first"));
  const { page, errors } = await openPage(t, url);
  const hasReloaded = await watchReload(page);
  for (const word of ["second", "third"]) {
    save(text(word));
    await page.locator("article").filter({ hasText: word }).locator("button.copy").waitFor();
    assert.match(await page.title(), new RegExp(word));
  }
  assert.equal(await hasReloaded(), false);
  await page.keyboard.press("/");
  await page.keyboard.type("third");
  await page.getByRole("option", { name: /third title/ }).waitFor();

  save(text("fourth"));
  await page.locator("article").filter({ hasText: "fourth" }).locator("button.copy").waitFor();
  await page.getByRole("button", { name: "Search" }).first().click();
  await page.getByRole("combobox").fill("fourth");
  await page.getByRole("option", { name: /fourth title/ }).waitFor();
  assert.deepEqual(errors, []);
});

test("a tab that the address leads into stays open", async (t) => {
  const text = (word) => `# Title\n\n=== "One"\n    Text.\n\n=== "Two"\n    ## Inner\n\n    The ${word} text.\n`;
  const { url, save } = await served(text("first"));
  const { page } = await openPage(t, `${url}#inner`);
  const hasReloaded = await watchReload(page);
  save(text("second"));
  await page.getByText("The second text.").waitFor();
  assert.equal(await hasReloaded(), false);
});

for (const name of ["static/js/echo.js", "static/theme/theme.js"]) {
  test(`a site's own ${name} hears of what was typed`, async (t) => {
    const text = (word) => `# Title\n\n<label>Typed <input id="typed"></label> <p id="echo">${word} </p>\n`;
    const script = 'const field = document.getElementById("typed"); field.oninput = () => echo.append(field.value);';
    const site = folder({ ...SETTINGS, "content/index.md": text("first"), [name]: script });
    const { page } = await openPage(t, (await startServe(site)).url);
    await page.getByLabel("Typed").fill("kept");
    writeFileSync(join(site, "content/index.md"), text("second"));
    await page.getByText("second kept").waitFor();
  });
}

test("a page with a script of its own is loaded again, so that the script runs", async (t) => {
  const text = (word) => `# Title\n\n<p id="out"></p><script>const word = "${word}"; out.append(word)</script>\n`;
  const { url, save } = await served(text("first"));
  const { page, errors } = await openPage(t, url);
  save(text("second"));
  await page.locator("#out").getByText("second").waitFor();
  assert.deepEqual(errors, []);
});

test("an image that is saved with its page is shown anew", async (t) => {
  const image = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="10"/>`;
  const { url, save } = await served("# Title\n");
  const { page } = await openPage(t, url);
  for (const width of [20, 30]) {
    save(image(width), "content/plot.svg");
    save(`# Title\n\n![A plot](plot.svg) ${width}\n`);
    await page.waitForFunction((width) => document.querySelector("img")?.naturalWidth === width, width);
  }
});

test("a changed rate changes the prose, the table and the calculator, which keeps its inputs", async (t) => {
  const site = exampleSources();
  const { url } = await startServe(site);
  const { page, errors } = await openPage(t, `${url}zaratan/cost/`);
  const calculator = page.locator(".cb-calc[data-ready]");
  const answer = (text) => calculator.locator(".cb-result").filter({ hasText: text }).waitFor();
  await calculator.getByLabel("GPU type").selectOption("h100");
  await calculator.getByLabel("Time limit").fill("10h");
  await answer("2,880 SU");

  const edit = (name, change) => writeFileSync(join(site, name), change(readFileSync(join(site, name), "utf8")));
  edit("content/zaratan/cost.md", (text) => `${text}\nAn H100 is {{ example(options="-p gpu --gres=gpu:h100:1 -t 60", show="rate") }}.\n`);
  await page.getByText("An H100 is 144 SU").waitFor();
  const rates = page.locator("article > :not(.cb-calc) table").filter({ hasText: "Per H100" });
  assert.match(await rates.innerText(), /\b144\b/);

  edit("content/zaratan/cluster.toml", (text) => text.replace('"gpu:h100", rate = 144', '"gpu:h100", rate = 150'));
  await page.getByText("An H100 is 150 SU").waitFor();
  assert.match(await rates.innerText(), /\b150\b/);
  await answer("3,000 SU");
  assert.equal(await calculator.getByLabel("Time limit").inputValue(), "10h");
  assert.deepEqual(errors, []);

  // The page asserts what its worked example costs, so a rate that changes that is an error.
  edit("content/zaratan/cluster.toml", (text) => text.replace('"gpu:a100", rate = 48', '"gpu:a100", rate = 50'));
  await page.locator("#clusterbook-errors").filter({ hasText: "content/zaratan/cost.md" }).waitFor();
  await answer("3,000 SU");
});

test("an error is shown over the last good page until it is mended", async (t) => {
  const { url, save } = await served("Good text.\n");
  const { page } = await openPage(t, url);
  save("Bad text.\n\n<img src=x> {{ nope }}\n");
  const overlay = page.getByRole("alert");
  await overlay.waitFor();
  assert.match(await overlay.innerText(), /content\/index\.md:3[^]*<img src=x> \{\{ nope \}\}/);
  assert.match(await page.locator("article").innerText(), /Good text/);
  await page.waitForFunction(() => getComputedStyle(document.querySelector("[role=alert]")).position === "fixed");
  assert.deepEqual(await violations(page), []);

  save("Mended text.\n");
  await page.getByText("Mended text.").waitFor();
  assert.equal(await overlay.count(), 0);
});

test("a site that starts broken shows its errors, and then its page", async (t) => {
  const { url, save } = await served("{{ nope }}\n");
  const { page } = await openPage(t, url);
  await page.getByRole("alert").getByText("`nope`").waitFor();
  save("Mended text.\n");
  await page.getByText("Mended text.").waitFor();
});

const titleTurns = (page, color) =>
  page.waitForFunction((color) => [...document.querySelectorAll("h1")].some((title) => getComputedStyle(title).color === color), color);

test("a saved stylesheet restyles the page in place, and the next page too", async (t) => {
  const { url, save } = await served("# Title\n");
  const { page } = await openPage(t, url);
  const wasReloaded = await watchReload(page);
  for (const color of ["rgb(1, 2, 3)", "rgb(4, 5, 6)"]) {
    save(`h1 { color: ${color} !important }`, "static/css/zz.css");
    await titleTurns(page, color);
  }
  save("", "static/css/zz.css");
  await page.waitForFunction(() => getComputedStyle(document.querySelector("h1")).color !== "rgb(4, 5, 6)");
  assert.equal(await wasReloaded(), false);
  save("h1 { color: rgb(7, 8, 9) !important }", "static/css/zz.css");
  await titleTurns(page, "rgb(7, 8, 9)");
  await page.goto(`${url}?again`);
  await titleTurns(page, "rgb(7, 8, 9)");
});

test("a stylesheet that another imports is renewed, whatever its address says", async (t) => {
  const site = folder({
    "mkdocs.yml": "site_name: Docs\nextra_css: [theme/extra.css?v=1]\n",
    "docs/index.md": "# Title\n",
    "docs/theme/extra.css": '@import "part.css";',
    "docs/theme/part.css": "",
  });
  const { page } = await openPage(t, (await startServe(site)).url);
  writeFileSync(join(site, "docs/theme/part.css"), "h1 { color: rgb(1, 2, 3) !important }");
  await titleTurns(page, "rgb(1, 2, 3)");
});

test("a calculator's saved stylesheet restyles it", async (t) => {
  const site = folder({ "static/calculators/zz.css": "" }, exampleSources());
  const { page } = await openPage(t, `${(await startServe(site)).url}zaratan/cost/`);
  writeFileSync(join(site, "static/calculators/zz.css"), "h1 { color: rgb(1, 2, 3) !important }");
  await titleTurns(page, "rgb(1, 2, 3)");
});

test("search finds what has just been saved", async (t) => {
  const { url, save } = await served("# Title\n\n[The index](search/index.json)\n");
  const { page } = await openPage(t, url);
  save("# Title\n\n## Quokkas\n");
  await page.locator("h2", { hasText: "Quokkas" }).waitFor();
  await page.click(".search-button");
  await page.fill("[role=combobox]", "quokka");
  await page.locator("[role=option]", { hasText: "Quokkas" }).waitFor();
});

test("a calculator in the preview shares the published address", async (t) => {
  const sources = exampleSources();
  const settings = `base_url = "https://example.org/hpc/"\n${readFileSync(join(sources, "clusterbook.toml"), "utf8")}`;
  const { url } = await startServe(folder({ "clusterbook.toml": settings }, sources));
  for (const path of ["zaratan/cost/", "embed/v1/zaratan/su.html"]) {
    const { page } = await openPage(t, url + path);
    const shared = await page.locator(".cb-calc[data-ready] .cb-embed").first().textContent();
    assert.match(shared, /https:\/\/example\.org\/hpc\/embed\/v1\/zaratan\/su\.html/);
    assert.doesNotMatch(shared, /127\.0\.0\.1/);
  }
});

test("a second warning with the same words is shown with its own file and line", async () => {
  const site = folder({ "mkdocs.yml": "site_name: A\n", "docs/index.md": "[A](gone.md)\n", "docs/b.md": "# B\n" });
  const { output } = await startServe(site);
  writeFileSync(join(site, "docs/b.md"), "# B\n\n[A](gone.md)\n");
  const deadline = Date.now() + 30_000;
  while (!/2 warnings/.test(output()) || !/b\.md:3/.test(output())) {
    assert.ok(Date.now() < deadline, output());
    await setTimeout(20);
  }
  assert.equal(output().match(/index\.md:1/g).length, 1);
});

test("reloading works through a tunnel on another port", async (t) => {
  const { url, save } = await served("First text.\n");
  const tunnel = createServer((client) => {
    const upstream = connect(Number(new URL(url).port), "127.0.0.1");
    client.pipe(upstream).pipe(client);
    for (const event of ["error", "close"]) client.on(event, () => upstream.destroy());
    upstream.on("error", () => client.destroy());
  });
  await once(tunnel.listen(0, "127.0.0.1"), "listening");
  t.after(() => tunnel.close());
  const { port } = /** @type {import("node:net").AddressInfo} */ (tunnel.address());
  const { page } = await openPage(t, `http://localhost:${port}/`);
  save("Second text.\n");
  await page.getByText("Second text.").waitFor();
});

test("an open page follows a server that is started again", async (t) => {
  const { site, url, save, stop } = await served("First text.\n");
  const { page } = await openPage(t, url);
  await stop();
  save("Second text.\n");
  await startServe(site, "--port", new URL(url).port);
  await page.getByText("Second text.").waitFor();
});
