// A group leader opens the plan's CSV in LibreOffice Calc.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { binary, folder, openPage, root } from "./harness.js";

const PLAIN = ["Decoder 2", "T4", "Größe 3", 'a "b"; c', "Marker 3"];
const GUARDED = ["=1+1", "007", "1e5", "March 1"];

/** Each row of the sheet as Calc holds it: a number for a number, text for text, and null for anything else. */
async function opened(t, csv) {
  const dir = folder({ "plan.csv": csv });
  const profile = `-env:UserInstallation=${pathToFileURL(join(dir, "profile"))}`;
  // Commas, UTF-8 and US English; quoted cells are not forced to be text, and dates are detected.
  const filter = "--infilter=CSV:44,34,76,1,,1033,false,true";
  execFileSync("soffice", [profile, "--headless", filter, "--convert-to", "fods", "plan.csv"], { cwd: dir });
  const { page } = await openPage(t, "about:blank");
  return page.evaluate(
    (xml) => {
      const value = (cell) => {
        const type = cell.hasAttribute("table:formula") ? "formula" : cell.getAttribute("office:value-type");
        if (type === "float") return Number(cell.getAttribute("office:value"));
        return type === "string" ? cell.textContent.trim() : null;
      };
      const cells = (cell) => Array(Number(cell.getAttribute("table:number-columns-repeated") ?? 1)).fill(value(cell));
      const rows = new DOMParser().parseFromString(xml, "text/xml").getElementsByTagName("table:table-row");
      return [...rows].map((row) => [...row.children].flatMap(cells));
    },
    readFileSync(join(dir, "plan.fods"), "utf8"),
  );
}

test("LibreOffice opens the CSV with its text and figures intact", async (t) => {
  const job = (name) => ["--job", `name=${name},count=1500,time=90min,cpus=1,mem=7G`];
  const args = ["plan", "zaratan", "--site", root, "--csv", ...[...PLAIN, ...GUARDED].flatMap(job)];
  const rows = await opened(t, execFileSync(binary, args));
  assert.deepEqual(rows[0], ["Section", "Item", "Detail", "Count", "Each", "Total", "Unit"]);
  // 7 GiB is 1.75 SU an hour.
  const row = (name) => ["Jobs", name, "1 node, 1 CPU, 7 GiB for 90 minutes, in standard", 1500, 2.625, 3937.5, "SU"];
  assert.deepEqual(rows.slice(1, 10), [...PLAIN, ...GUARDED.map((name) => `'${name}`)].map(row));
  assert.deepEqual(rows[10], ["Need", "Compute", null, null, null, 35437.5, "SU"]);
});
