// Real sites that are kept outside the repository. `.ci/run` says where.

import assert from "node:assert/strict";

/** `options` skips a test that lacks the corpus, except in CI, where `path` fails instead. */
function corpus(variable, name) {
  const path = process.env[variable];
  return {
    name,
    options: { skip: !path && !process.env.CI && `${variable} does not name the ${name} documentation` },
    path: () => path ?? assert.fail(`CI must set ${variable}`),
  };
}

export const archer2 = corpus("CLUSTERBOOK_MKDOCS_CORPUS", "ARCHER2");
export const cscs = corpus("CLUSTERBOOK_CSCS_CORPUS", "CSCS");
