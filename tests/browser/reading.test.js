// What a reader does on an ordinary page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, folder, openPage, root, serveFolder } from "./harness.js";

const site = await serveFolder(buildSite(join(root, "tests/fixtures/theme")), { prefix: "/~hpc/docs/" });
const elements = `${site.url}guide/elements/`;
const clipboard = { permissions: ["clipboard-read", "clipboard-write"] };

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
const WHITE = "rgb(255, 255, 255)";

async function copy(page, nth) {
  await page.locator(".copy").nth(nth).click();
  await page.locator(".copy").nth(nth).getByText("Copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

test("the scheme follows the system until the reader chooses, and the choice needs no deferred script", async (t) => {
  const { page } = await openPage(t, elements, { colorScheme: "dark" });
  assert.notEqual(await background(page), WHITE);
  await page.getByRole("button", { name: "Dark mode", pressed: true }).click();
  assert.equal(await background(page), WHITE);

  await page.route(/theme\.js/, (route) => route.abort());
  await page.reload();
  assert.equal(await background(page), WHITE);
});

test("Copy takes the code, and leaves out prompts, output and line numbers", async (t) => {
  const { page } = await openPage(t, elements, clipboard);
  assert.equal(await copy(page, 0), "ssh <username>@login.example.org\ncd /work/<group>/<username>");
  assert.equal(await copy(page, 1), "squeue --me\nsinfo");
  assert.match(await copy(page, 2), /^#!\/bin\/bash\n#SBATCH --job-name/);
});

test("Copy leaves out a prompt that has a space before its dollar sign", async (t) => {
  const blocks = ["console", "bash"].map((language) => `\`\`\`${language}\nlumi ~ $ sinfo\nPARTITION\nlumi ~ $ squeue\n\`\`\`\n\n`);
  const sources = folder({ "content/prompts.md": blocks.join("") }, join(root, "tests/fixtures/theme"));
  const { page } = await openPage(t, `${(await serveFolder(buildSite(sources))).url}prompts/`, clipboard);
  assert.deepEqual([await copy(page, 0), await copy(page, 1)], ["sinfo\nsqueue", "sinfo\nsqueue"]);
});

test("the badge under an example opens that job on the guide's own script page", async (t) => {
  const { url } = await serveFolder(buildSite());
  const { page } = await openPage(t, `${url}cml/first-job/`);
  await page.locator(".example-checks a").first().click();
  await page.waitForSelector(".cb-calc[data-ready]");
  assert.equal(new URL(page.url()).pathname, "/cml/script/");
  assert.match(await page.locator(".cb-calc textarea").inputValue(), /--partition=dpart/);
  assert.ok(await page.getByRole("navigation", { name: "Pages" }).isVisible());
});

test("Copy works where there is no clipboard API, as over plain HTTP", async (t) => {
  const { page } = await openPage(t, elements, clipboard);
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { configurable: true }));
  await page.locator(".copy").nth(1).click();
  const copied = await page.evaluate(() => (Reflect.deleteProperty(navigator, "clipboard"), navigator.clipboard.readText()));
  assert.equal(copied, "squeue --me\nsinfo");
  assert.equal(await page.evaluate(() => document.activeElement.className), "copy");
});

test("a user name and group, entered once, show in every command and in what is copied", async (t) => {
  const { page } = await openPage(t, elements, clipboard);
  await page.getByRole("button", { name: "Your user name and group" }).click();
  await page.getByRole("textbox", { name: "User name" }).fill("ada");
  await page.getByRole("textbox", { name: "Group" }).fill("e05");
  await page.keyboard.press("Enter");
  assert.equal(await copy(page, 0), "ssh ada@login.example.org\ncd /work/e05/ada");

  await page.goto(`${site.url}guide/second/`);
  assert.equal(await page.locator("article code").textContent(), "ada");
  await page.locator("article code span").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  assert.equal(await page.locator("article code").textContent(), "<username>");
});

test("a name that would change a command is refused at the field", async (t) => {
  const { page } = await openPage(t, `${site.url}guide/second/`);
  await page.getByRole("button", { name: "Your user name and group" }).click();
  for (const name of ["a; b", "<img src=x>", "-x", "$(id)"]) {
    await page.getByRole("textbox", { name: "User name" }).fill(name);
    assert.equal(await page.locator("article code").textContent(), "<username>");
    assert.match(await page.locator("#reader-problem").textContent(), /only letters/);
  }
});

test("choosing a tab chooses it in every set and on the next page, and the page does not jump", async (t) => {
  const { page } = await openPage(t, `${elements}#tabs`);
  const label = page.locator("label", { hasText: "Fortran" }).nth(1);
  const before = await label.boundingBox();
  await label.click();
  assert.ok(await page.getByText("Fortran first").isVisible());
  assert.ok(await page.getByText("C again").isHidden());
  assert.ok(Math.abs((await label.boundingBox()).y - before.y) < 1.5);

  await page.goto(`${site.url}guide/second/`);
  assert.ok(await page.getByText("Fortran once more").isVisible());
});

test("a link to a heading in a closed tab opens the tab", async (t) => {
  const { page } = await openPage(t, `${elements}#inside-a-tab`);
  await page.getByText("Julia alone").waitFor();
  assert.ok(await page.getByText("C again").isHidden());
});

test("the contents mark the section being read", async (t) => {
  const { page } = await openPage(t, elements);
  const contents = page.getByRole("navigation", { name: "On this page" });
  for (const name of ["Callouts", "The end", "Code"]) {
    await contents.getByRole("link", { name }).click();
    await contents.locator("[aria-current]", { hasText: name }).waitFor();
    assert.equal(await contents.locator("[aria-current]").count(), 1);
  }
});

test("the contents nest headings by level, down to the fourth, even where a level is skipped", async (t) => {
  const text = "# Title\n\n## A\n\n#### B\n\n### C\n\n#### D\n\n##### E\n\n# F\n\n## G\n";
  const sources = folder({ "content/levels.md": text }, join(root, "tests/fixtures/theme"));
  const { page } = await openPage(t, `${(await serveFolder(buildSite(sources))).url}levels/`);
  const atDepth = (depth) => page.locator(`.contents${" > ul > li".repeat(depth)} > a`).allTextContents();
  assert.deepEqual(await Promise.all([1, 2, 3].map(atDepth)), [["A", "F"], ["B", "C", "G"], ["D"]]);
});

test("a page has its notice, breadcrumbs, edit link and neighbours", async (t) => {
  const { page, errors } = await openPage(t, elements);
  assert.equal(await page.getByLabel("Notice").innerText(), "A notice on every page.");
  assert.deepEqual(await page.locator(".breadcrumbs li").allInnerTexts(), ["Home", "Guide"]);
  const edit = await page.getByRole("link", { name: "Edit this page" }).getAttribute("href");
  assert.match(edit, /^https:\/\/example\.org\/edit\/.*guide\/elements\.md$/);
  await page.getByRole("link", { name: "Next Second page" }).click();
  await page.getByRole("link", { name: "Previous Every element" }).click();
  await page.waitForURL(elements);
  assert.deepEqual(errors, []);
});

test("a section of the sidebar opens and closes in place, and its links lead to its pages", async (t) => {
  const { page, errors } = await openPage(t, site.url);
  const sidebar = page.getByRole("navigation", { name: "Pages" });
  await sidebar.getByRole("button", { name: "Pages in Guide", expanded: false }).click();
  await sidebar.getByRole("button", { name: "Pages in Deep", expanded: false }).click();
  await sidebar.getByRole("link", { name: "Nested page" }).waitFor();
  assert.equal(page.url(), site.url);
  assert.equal(await sidebar.locator("[aria-current]").count(), 1);

  await sidebar.getByRole("link", { name: "Nested page" }).click();
  await page.waitForURL(`${site.url}guide/deep/nested/`);
  await sidebar.getByRole("button", { name: "Pages in Guide", expanded: true }).click();
  assert.ok(await sidebar.getByRole("link", { name: "Second page" }).isHidden());
  assert.deepEqual(errors, []);
});

test("the cluster switcher stays on the topic, and the page names the source of its figures", async (t) => {
  const { url } = await serveFolder(buildSite());
  const { page } = await openPage(t, `${url}nexus/queues/`, { javaScriptEnabled: false });
  await page.locator(".switcher summary").click();
  await page.locator(".switcher").getByRole("link", { name: "Zaratan" }).click();
  await page.waitForURL(`${url}zaratan/queues/`);
  assert.match(await page.locator(".page-end .source").innerText(), /^Figures for Zaratan are from /);
});

test("the reader's name fills a login that has no angle brackets, and leaves variables alone", async (t) => {
  const code = "ssh username@host $USERNAME@x my.username@x username";
  const sources = folder({ "content/login.md": `\`${code}\`\n` }, join(root, "tests/fixtures/theme"));
  const { page } = await openPage(t, `${(await serveFolder(buildSite(sources))).url}login/`);
  await page.locator(".reader-value").click();
  await page.keyboard.type("ada");
  assert.equal(await page.locator("article code").textContent(), code.replace("username", "ada"));
});

test("a stylesheet written for Material finds the name of the scheme", async (t) => {
  const { page } = await openPage(t, elements);
  assert.equal(await page.locator("html").getAttribute("data-md-color-scheme"), "default");
  await page.getByRole("button", { name: "Dark mode" }).click();
  assert.equal(await page.locator("html").getAttribute("data-md-color-scheme"), "slate");
});

test("the keyboard skips to the text, and scrolls a wide table", async (t) => {
  const { page } = await openPage(t, elements, { width: 360 });
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  assert.ok(await page.evaluate(() => document.activeElement.matches("main *")));

  await page.locator(".md-typeset__table").focus();
  await page.keyboard.press("ArrowRight");
  await page.waitForFunction(() => document.querySelector(".md-typeset__table").scrollLeft > 0);
});

test("on a phone without JavaScript, the menu, contents and tabs work and no dead button shows", async (t) => {
  const { page } = await openPage(t, elements, { width: 360, javaScriptEnabled: false });
  assert.equal(await page.getByRole("button", { name: "Search" }).count(), 0);
  await page.locator("label", { hasText: "Fortran" }).first().click();
  assert.ok(await page.getByText("Fortran first").isVisible());

  await page.getByRole("button", { name: "On this page" }).click();
  assert.ok(await page.getByRole("link", { name: "Callouts" }).isVisible());
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Second page" }).click();
  await page.waitForURL(/second/);
});

test("on paper a page is light, has no menus, and shows every tab and folded callout", async (t) => {
  const { page } = await openPage(t, elements, { colorScheme: "dark" });
  await page.emulateMedia({ media: "print" });
  assert.equal(await background(page), WHITE);
  for (const part of [".site-header", ".sidebar", ".contents"]) assert.ok(await page.locator(part).isHidden(), part);
  for (const text of ["C first", "Fortran first", "A notice on every page."]) {
    assert.ok(await page.getByText(text).isVisible(), text);
  }
  assert.ok(await page.getByText("Hidden until opened.").evaluate((text) => text.checkVisibility()));
});

test("a missing page under a prefix is styled, searches, and leads home", async (t) => {
  const { page } = await openPage(t, `${site.url}a/b/nope`);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).display), "flex");
  assert.equal(await page.getByRole("link", { name: "Go to the home page" }).getAttribute("href"), "/~hpc/docs/");
  await page.getByRole("button", { name: "Search the site" }).click();
  await page.keyboard.type("nested page");
  await page.getByRole("option", { name: /Nested page/ }).click();
  await page.waitForURL(`${site.url}guide/deep/nested/`);
});
