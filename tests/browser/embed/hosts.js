// Real hosts for the embedding tests. Each takes the code of the administrator's one-time step and some pages in
// its own markup, and gives a function from a page's name to its address.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { folder, serveFolder } from "../harness.js";

const MEDIAWIKI = process.env.MEDIAWIKI ?? "/usr/share/mediawiki";
const DOKUWIKI = process.env.DOKUWIKI ?? "/usr/share/dokuwiki";

const unless = (installed, name) => !installed && !process.env.CI && `${name} is not installed; see .ci/install`;
const runs = (program) => spawnSync(program, ["--version"]).status === 0;

/** Why a host's tests are skipped, or false. In CI they never are. */
export const missing = {
  mediawiki: unless(existsSync(MEDIAWIKI), "MediaWiki"),
  dokuwiki: unless(existsSync(DOKUWIKI), "DokuWiki"),
  mkdocs: unless(runs("mkdocs"), "MkDocs"),
  sphinx: unless(runs("sphinx-build"), "Sphinx"),
};

const renamed = (pages, rename) => Object.fromEntries(Object.entries(pages).map(([name, text]) => [rename(name), text]));

/** Runs PHP's own server on a free loopback port until the test `t` ends. */
async function servePhp(t, documentRoot, { env = process.env, settings = [] }) {
  const args = [...settings.flatMap((setting) => ["-d", setting]), "-S", "127.0.0.1:0", "-t", documentRoot];
  const php = spawn("php", args, { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(php, "exit");
  t.after(() => (php.kill(), exited));
  let log = "";
  return new Promise((started, failed) => {
    php.stderr.on("data", (data) => {
      log += data;
      const address = log.match(/\((http:\/\/127\.0\.0\.1:\d+)\) started/);
      if (address) started(address[1]);
    });
    exited.then(() => failed(new Error(`PHP stopped:\n${log}`)), failed);
  });
}

/** Installs a wiki on SQLite, and adds `settings` to its LocalSettings.php. */
export async function mediawiki(t, setup, pages, settings = "") {
  const dir = folder();
  const env = { ...process.env, MW_CONFIG_FILE: join(dir, "LocalSettings.php") };
  const origin = await servePhp(t, MEDIAWIKI, { env });
  const maintain = (script, args, input) =>
    execFileSync("php", [join(MEDIAWIKI, "maintenance", script), ...args], { env, input, stdio: "pipe" });
  maintain("install.php", [
    ...["--dbtype=sqlite", `--dbpath=${dir}`, `--confpath=${dir}`, `--server=${origin}`, "--scriptpath="],
    ...["--skins=Vector", `--pass=${crypto.randomUUID()}`, "Cluster wiki", "Admin"],
  ]);
  appendFileSync(env.MW_CONFIG_FILE, settings);
  for (const [title, text] of Object.entries({ "MediaWiki:Common.js": setup, ...pages })) {
    maintain("edit.php", ["--user=Admin", title], text);
  }
  return (title) => `${origin}/index.php?title=${title}`;
}

export async function dokuwiki(t, setup, pages) {
  const dir = folder({
    "prepend.php": "<?php define('DOKU_CONF', __DIR__ . '/conf/');",
    "conf/local.php": "<?php $conf['savedir'] = dirname(__DIR__) . '/data'; $conf['updatecheck'] = $conf['dnslookups'] = 0;",
    "conf/userscript.js": setup,
    ...renamed(pages, (name) => `data/pages/${name}.txt`),
  });
  for (const name of ["attic", "cache", "index", "locks", "log", "media", "media_attic", "media_meta", "meta", "tmp"]) {
    mkdirSync(join(dir, "data", name));
  }
  const origin = await servePhp(t, DOKUWIKI, { settings: [`auto_prepend_file=${join(dir, "prepend.php")}`] });
  return (name) => `${origin}/doku.php?id=${name}`;
}

/** Material for MkDocs, with instant navigation and a switch between light and dark. */
export async function mkdocs(setup, pages) {
  const out = folder();
  const { url } = await serveFolder(out);
  const settings = `site_name: Cluster docs
site_url: ${url}
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - { scheme: default, toggle: { icon: material/brightness-7, name: Go dark } }
    - { scheme: slate, toggle: { icon: material/brightness-4, name: Go light } }
${setup}
`;
  const cwd = folder({ "mkdocs.yml": settings, ...renamed(pages, (name) => `docs/${name}.md`) });
  execFileSync("mkdocs", ["build", "--site-dir", out], { cwd, stdio: "pipe" });
  return (name) => (name === "index" ? url : `${url}${name}/`);
}

export async function sphinx(setup, pages) {
  const out = folder();
  const sources = folder({ "conf.py": setup, ...renamed(pages, (name) => `${name}.rst`) });
  execFileSync("sphinx-build", ["--fail-on-warning", sources, out], { stdio: "pipe" });
  const { url } = await serveFolder(out);
  return (name) => `${url}${name}.html`;
}
