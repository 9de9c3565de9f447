// The JSON Schemas, judged by a validator that shares no code with clusterbook.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import { parse } from "smol-toml";
import { binary, buildSite, folder, root } from "./harness.js";

const OPTIONS = { strict: false, allErrors: true, validateFormats: false };
const read = (...path) => readFileSync(join(...path), "utf8");
const named = (dir, name) => readdirSync(dir, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(name));

const validate = new Ajv(OPTIONS).compile(JSON.parse(execFileSync(binary, ["schema"], { encoding: "utf8" })));
// Editors see TOML's dates as text.
const problems = (toml) => (validate(JSON.parse(JSON.stringify(parse(toml)))) ? [] : validate.errors);

test("editors find no fault in the example's cluster files, the starter's or an import's", () => {
  const starter = folder();
  execFileSync(binary, ["init", starter]);
  const dumps = join(root, "tests/fixtures/slurm");
  for (const file of named(dumps, "scontrol_show_partition.txt")) {
    const id = dirname(file).replaceAll("/", "-");
    execFileSync(binary, ["import", "slurm", join(dumps, dirname(file)), "--id", id], { cwd: starter, stdio: "pipe" });
  }
  for (const content of [join(root, "content"), join(starter, "content")]) {
    const files = named(content, "cluster.toml");
    assert.notEqual(files.length, 0);
    for (const file of files) assert.deepEqual(problems(read(content, file)), [], file);
  }
});

test("editors mark a wrong key or type, in overrides too", () => {
  assert.deepEqual(problems('schema = 1\n[overrides.partitions.a]\nmax_time = "1:00:00"'), []);
  for (const wrong of ['[partitions.a]\nmaxtime = "1:00"', '[overrides.qos.a]\nmaxtime = "1:00"', 'complete = "yes"']) {
    assert.notDeepEqual(problems(`schema = 1\n${wrong}`), [], wrong);
  }
});

test("each cluster's published data follows the published schema", () => {
  const published = join(buildSite(root, "--widgets-only"), "embed/v1");
  const follows = new Ajv2020(OPTIONS).compile(JSON.parse(read(published, "cluster.schema.json")));
  const files = named(published, "cluster.json");
  assert.equal(files.length, named(join(root, "content"), "cluster.toml").length);
  for (const file of files) assert.ok(follows(JSON.parse(read(published, file))), JSON.stringify(follows.errors));
});
