// `clusterbook lint` on what real generators accept and real wikis export.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { dokuwiki, mediawiki, missing, sphinx } from "./embed/hosts.js";
import { binary, folder } from "./harness.js";

const cluster = (limit) => `schema = 1\npartitions.main.max_time = "${limit}"\n`;
const site = folder({ "content/alpha/cluster.toml": cluster("1 day"), "content/beta/cluster.toml": cluster("1h") });

/** The text of each line that has a finding, and the status of each example. */
function lint(name, text) {
  const run = spawnSync(binary, ["lint", name, "--site", site, "--json"], { cwd: folder({ [name]: text }) });
  const { diagnostics, coverage } = JSON.parse(run.stdout.toString());
  return {
    faults: diagnostics.map(({ line }) => text.split("\n")[line - 1].trim()),
    statuses: coverage.details.map(({ status }) => status),
  };
}

const textAt = async (address) => (await fetch(address)).text();

/** Asserts that a built page shows all three examples, and none of the marks as text. */
function assertUnmarked(html) {
  const shown = html.replace(/<!--.*?-->|<script.*?<\/script>|<[^>]*>/gs, "");
  for (const minutes of ["9001", "9002", "120"]) assert.ok(shown.includes(minutes), minutes);
  assert.doesNotMatch(shown, /clusterbook:|check=|cluster=/);
}

test("Sphinx builds marked blocks without a warning", { skip: missing.sphinx }, async () => {
  const index = `Jobs
====

.. clusterbook: check=skip

.. code-block:: bash

   salloc -t 9001

.. clusterbook: check=fails

This is too long::

   salloc -t 9002

#. In a list:

   .. clusterbook: cluster=beta

   .. code-block:: console

      $ salloc -t 120
`;
  assertUnmarked(await textAt((await sphinx("", { index }))("index")));
  assert.deepEqual(lint("index.rst", index), { faults: ["$ salloc -t 120"], statuses: ["skipped", "judged", "judged"] });
});

test("MediaWiki hides the marks, and its export is checked line by line", { skip: missing.mediawiki }, async (t) => {
  const page = await mediawiki(t, "", {
    Jobs: `<!-- clusterbook: check=skip -->
<pre>salloc -t 9001</pre>
<!-- clusterbook: check=fails -->
 salloc -t 9002
<!-- clusterbook: cluster=beta -->
<pre>
#!/bin/bash
#SBATCH -A <project> -J "größe & more"
#SBATCH -t 120
</pre>`,
    "Beta/Jobs": "== Scripts ==\n #!/bin/bash\n #SBATCH -A &lt;project&gt;\n #SBATCH -t '''130'''\nDone.",
  });
  assertUnmarked(await textAt(page("Jobs")));
  const exported = await textAt(page(`Special:Export&history=1&pages=${encodeURIComponent("Jobs\nBeta/Jobs")}`));
  assert.deepEqual(lint("wiki.xml", exported), {
    faults: ["#SBATCH -t 120", "#SBATCH -t '''130'''"],
    statuses: ["skipped", "judged", "judged", "judged"],
  });
});

test("DokuWiki hides the marks", { skip: missing.dokuwiki }, async (t) => {
  const jobs = `<code bash [check="skip"]>
salloc -t 9001
</code>
<code [check="fails"]>
salloc -t 9002
</code>
<file bash job.sh [cluster="beta"]>
#SBATCH -t 120
</file>
`;
  assertUnmarked(await textAt((await dokuwiki(t, "", { jobs }))("jobs")));
  assert.deepEqual(lint("jobs.txt", jobs), { faults: ["#SBATCH -t 120"], statuses: ["skipped", "judged", "judged"] });
});
