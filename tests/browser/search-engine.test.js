// Ranking, on an index that the binary built. The modules under test need no browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { excerpt } from "../../static/search/excerpt.js";
import { search } from "../../static/search/rank.js";
import { Store } from "../../static/search/store.js";
import { words } from "../../static/search/words.js";
import { archer2 } from "./corpora.js";
import { buildSite, folder, root, serveFolder } from "./harness.js";

async function searcher(site) {
  const { url } = await serveFolder(buildSite(site));
  const store = await Store.open(new URL("search/", url));
  return async (query) => {
    const { sections, terms } = await search(store, query, "");
    const found = await Promise.all(sections.map((section) => store.section(section)));
    return found.map((section) => ({ ...section, excerpt: excerpt(section, query, terms) }));
  };
}

// In this site each right answer has a rival that uses the same words more often, and in its heading.
const find = await searcher(join(root, "tests/fixtures/search/site"));
const findInExample = await searcher(root);

for (const [query, url] of [
  ["--gres", "reference/#one"],
  ["--gres=gpu", "reference/#one"],
  ["gpu:a100", "reference/#one"],
  ["--mem-per-cpu", "reference/#two"],
  ["--mem", "reference/#three"],
  ["--MEM-PER-CPU", "reference/#two"],
  ["SLURM_JOB_ID", "reference/#four"],
  ["$SLURM_JOB_ID", "reference/#four"],
  ["a100", "reference/#one"],
  ["-a", "reference/#five"],
  ["sbatch: error: Invalid qos", "errors/#refused"],
  ["sbatch: error: Invalid qos 4711 (zzyzx)", "errors/#refused"],
  ["AssociationJobLimit", "errors/#pending"],
  ["quotas", "storage/#quota"],
  ["how do I check my quota", "storage/#quota"],
  ["qouta", "storage/#quota"],
  ["uqota", "storage/#quota"],
  ["alocation", "storage/#allocation"],
  ["allocating", "storage/#allocation"],
  ["alloc", "storage/#allocation"],
  ["purged", "storage/#purging"],
  ["storage purge", "storage/#purging"],
  ["存储", "storage/#abroad"],
  ["КВОТЫ", "storage/#abroad"],
  ["constructor", "errors/#pending"],
]) {
  test(`a search for ${query} puts ${url} first`, async () => {
    assert.equal((await find(query))[0]?.url, url);
  });
}

for (const [query, url] of [
  ["sbatch: error: Invalid qos", "/pending/#invalid-qos"],
  ["AssociationJobLimit", "/pending/#associationjoblimit"],
  ["zaratan quotas", "^zaratan/storage/"],
  ["nexus storage", "^nexus/.*storage/"],
]) {
  test(`in the example site, ${query} leads to the section that explains it`, async () => {
    assert.match((await findInExample(query))[0].url, new RegExp(url));
  });
}

test("a part of a flag finds the flag", async () => {
  const urls = (await find("per-cpu")).map(({ url }) => url);
  assert.equal(urls[0], "reference/#two");
  assert.ok((await find("gres")).some(({ url }) => url === "reference/#one"));
});

test("a word finds the other forms of its stem", async () => {
  const urls = (await find("purge ")).map(({ url }) => url);
  assert.deepEqual(urls.toSorted(), ["rivals/#old-files", "storage/#purging"]);
});

test("nonsense and bare punctuation find nothing", async () => {
  for (const query of ["zzyzx", "", " ", "--", "(*", "\\", "__proto__", "--quotta"]) {
    assert.deepEqual(await find(query), [], query);
  }
});

test("an excerpt shows the literal even when it is far into the section", async () => {
  const [first] = await find("--gres=gpu");
  assert.ok(first.text.indexOf("--gres=gpu") > 200);
  assert.match(first.excerpt, /^… .*--gres=gpu:a100:2/);
});

test("a page can keep out of search", async () => {
  const files = { "content/hidden.md": "---\nhide: [search]\n---\nzzyzx\n", "content/shown.md": "zzyzx\n" };
  const findHere = await searcher(folder(files, join(root, "tests/fixtures/search/site")));
  assert.deepEqual((await findHere("zzyzx")).map(({ url }) => url), ["shown/"]);
});

test("every word is found when the index spans many files", async () => {
  const name = (n) => `w${n.toString(36)}x`;
  const pages = Array.from({ length: 40 }, (_, page) => [
    `content/p${page}.md`,
    Array.from({ length: 50 }, (_, n) => `## S ${n}\n\nfiller text ${name(page * 50 + n)}\n`).join("\n"),
  ]);
  const files = { "clusterbook.toml": 'schema = 1\ntitle = "Big"\n', "content/index.md": "# Big\n" };
  const findInBig = await searcher(folder({ ...files, ...Object.fromEntries(pages) }));
  for (let n = 0; n < 2000; n++) {
    assert.equal((await findInBig(`${name(n)} `))[0]?.url, `p${Math.floor(n / 50)}/#s-${n % 50}`);
  }
});

test("a query splits into words as the generator splits pages", () => {
  for (const [text, expected] of JSON.parse(readFileSync(join(root, "search/tests/words.json"), "utf8"))) {
    assert.deepEqual(
      words(text).map((word) => [word.text, word.lead]),
      expected,
    );
  }
});

/** The queries of a file that have no right result first, those with none in the first five, and how many it has. */
async function misses(site, name) {
  const store = await Store.open(new URL("search/", (await serveFolder(buildSite(site))).url));
  const lines = readFileSync(join(root, "tests/fixtures/search", name), "utf8").split("\n");
  const cases = lines.filter((line) => line && !line.startsWith("#")).map((line) => line.split("\t"));
  const [missed, lost] = [[], []];
  for (const [cluster, query, right] of cases) {
    const { sections } = await search(store, query, cluster === "-" ? "" : cluster);
    const found = await Promise.all(sections.slice(0, 5).map((section) => store.section(section)));
    const rank = found.findIndex(({ url }) => [url, `${url.split("#")[0]}*`].some((name) => right.split(" ").includes(name)));
    if (rank !== 0) missed.push(query);
    if (rank < 0) lost.push(query);
  }
  return { missed, lost, count: cases.length };
}

test("at least nine in ten queries as readers type them put a right section first", async (t) => {
  const { missed, count } = await misses(root, "queries.tsv");
  t.diagnostic(`${count - missed.length} of ${count}; not first: ${missed.join(", ")}`);
  assert.ok(count >= 60 && missed.length <= count / 10, missed.join(", "));
  const reported = ["login", "log in", "preemption", "--mem", "ada login", "Invalid qos specification"];
  assert.deepEqual(missed.filter((query) => reported.some((words) => query.endsWith(words))), []);
});

test("on a site that ranking was not tuned for, a right section is mostly first, and seldom below fifth", archer2.options, async (t) => {
  const { missed, lost, count } = await misses(archer2.path(), "queries-archer2.tsv");
  t.diagnostic(`${count - missed.length} of ${count}; not first: ${missed.join(", ")}`);
  assert.ok(lost.length <= count / 10, lost.join(", "));
  assert.ok(missed.length < count / 2, missed.join(", "));
});

test("Material's search.boost moves a page up", async () => {
  const site = { "mkdocs.yml": "site_name: A\n", "docs/a.md": "zzyzx\n", "docs/b.md": "---\nsearch: {boost: 2}\n---\nzzyzx\n" };
  assert.deepEqual((await (await searcher(folder(site)))("zzyzx")).map(({ url }) => url), ["b/", "a/"]);
});
