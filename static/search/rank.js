// Orders sections: those that hold the query's literals first, then by BM25 with a bonus for neighbouring words.

import { terms } from "./query.js";

/** @import { Term } from "./query.js" */
/** @import { Store } from "./store.js" */

/**
 * The runs of terms that are meant letter for letter: what looks like code, and any three in a row, which may be
 * part of a quoted message.
 * @param {string} query
 * @param {Term[]} all
 */
function literals(query, all) {
  const runs = [...query.matchAll(/\S+/g)].flatMap(({ 0: piece, index }) => {
    const run = all.filter(({ word }) => word.start >= index && word.end <= index + piece.length);
    const looksLikeCode = run.length > 1 || run[0]?.word.lead || /\d|\p{Ll}\p{Lu}/u.test(piece);
    return run.length > 0 && looksLikeCode ? [run] : [];
  });
  return [...runs, ...all.slice(2).map((_, index) => all.slice(index, index + 3))];
}

/**
 * 2 if the section holds the run whole, 1 if as part of a longer name (`--mem` in `--mem-per-cpu`), else 0.
 * @param {Term[]} run
 * @param {number} section
 */
function literalness(run, section) {
  let best = 0;
  for (const start of run[0].matches.get(section)?.exact ?? []) {
    const found = run.map(({ word, position, matches }) =>
      matches
        .get(section)
        ?.exact.find(
          (other) =>
            other.position - start.position === position - run[0].position && (!word.lead || other.lead === word.lead),
        ),
    );
    if (found.every(Boolean)) best = Math.max(best, found.at(-1)?.continues ? 1 : 2);
  }
  return best;
}

/**
 * How many terms closely follow the term before them.
 * @param {Term[]} all
 * @param {number} section
 */
function neighbours(all, section) {
  return all.slice(1).filter((term, index) => {
    const gap = term.position - all[index].position;
    const later = term.matches.get(section)?.positions;
    const earlier = [...(all[index].matches.get(section)?.positions ?? [])];
    return earlier.some((position) => later?.has(position + gap) || later?.has(position + gap + 1));
  }).length;
}

/** @typedef {{ section: number, coverage: number, score: number, literal: number }} Scored */

/**
 * A section that lacks much of the query is noise while others have it all, unless those are few and not literal.
 * @param {Scored[]} scored
 */
function best(scored) {
  const fullest = scored.reduce((most, { coverage }) => Math.max(most, coverage), 0);
  const ranked = scored.toSorted((a, b) => b.literal - a.literal || b.score - a.score || a.section - b.section);
  const full = ranked.filter(({ coverage }) => coverage >= 0.7 * fullest);
  if (full.length >= 3 || full[0]?.literal) return full;
  return [...full, ...ranked.filter(({ coverage }) => coverage < 0.7 * fullest && coverage >= 0.3 * fullest)];
}

/**
 * @typedef {object} Answer
 * @property {number[]} sections The best first.
 * @property {number} elsewhere How many more there are in other clusters.
 * @property {Term[]} terms
 */

/**
 * @param {Store} store
 * @param {string} query
 * @param {string} cluster Empty for all. Pages of no cluster are always searched.
 * @returns {Promise<Answer>}
 */
export async function search(store, query, cluster) {
  const all = await terms(store, query);
  const known = all.filter(({ matches }) => matches.size > 0);
  const rarity = known.map(({ word, matches }) => {
    // In "sbatch: error: Invalid qos", the labels say little about which message it is.
    const isLabel = /^:\s+\S/.test(query.slice(word.end));
    return Math.log(1 + store.manifest.sections / matches.size) * (isLabel ? 0.2 : 1);
  });
  const total = rarity.reduce((sum, value) => sum + value, 0);
  const runs = literals(query, all);

  const scored = [...new Set(known.flatMap(({ matches }) => [...matches.keys()]))].map((section) => {
    let [score, coverage] = [0, 0];
    for (const [index, { matches }] of known.entries()) {
      const match = matches.get(section);
      if (!match) continue;
      score += match.weight * rarity[index];
      coverage += rarity[index] / total;
    }
    score *= coverage ** 2 * (1 + 0.4 * neighbours(known, section));
    return { section, coverage, score, literal: runs.reduce((sum, run) => sum + literalness(run, section), 0) };
  });

  /** @param {Scored} scored */
  const isHere = ({ section }) => !cluster || ["", cluster].includes(store.clusterOf(section));
  return {
    sections: best(scored.filter(isHere)).map(({ section }) => section),
    elsewhere: cluster ? best(scored).filter((found) => !isHere(found)).length : 0,
    terms: all,
  };
}
