// Orders sections: those that hold the query's literals first, then by BM25 with a bonus for neighbouring words.

import { terms } from "./query.js";
import { words } from "./words.js";

/** @import { Term } from "./query.js" */
/** @import { Store } from "./store.js" */

/** What a minor term is worth beside the others. */
const MINOR = 0.05;
/** What a page of no cluster is worth to a reader who is searching one cluster's guide. */
const OUTSIDE_GUIDE = 0.5;

/**
 * The cluster that a query names beside other words, and the query with spaces in place of that name.
 * @param {Store} store
 * @param {string} query
 * @returns {[string, string] | undefined}
 */
function namedCluster({ manifest }, query) {
  const typed = words(query);
  const clusters = Object.entries(manifest.names).filter(([id]) => id);
  const names = clusters.flatMap(([id, name]) => [id, name].map((text) => ({ id, parts: words(text) })));
  for (const { id, parts } of clusters.length > 1 ? names.sort((a, b) => b.parts.length - a.parts.length) : []) {
    const at = typed.findIndex((_, at) => parts.every(({ text }, index) => typed[at + index]?.text === text));
    if (at < 0 || parts.length === 0) continue;
    const [start, end] = [typed[at].start, typed[at + parts.length - 1].end];
    const rest = query.slice(0, start) + " ".repeat(end - start) + query.slice(end);
    // In `ada.example.edu` or `--cluster=ada` the name is what is looked for.
    const standsAlone = !/\S/.test(query.charAt(start - 1)) && /^[,:?]?(\s|$)/.test(query.slice(end));
    if (standsAlone && words(rest).some(({ text }) => !manifest.stopWords.includes(text))) return [id, rest];
  }
  return undefined;
}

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
  // A short message, as in "error: Invalid qos", is a literal together with its label.
  const isLabel = (/** @type {Term} */ { word }) => query.startsWith(": ", word.end);
  const major = all.filter((term) => !term.isMinor || term === all.findLast(isLabel));
  return [...runs, ...major.slice(2).map((_, index) => major.slice(index, index + 3))];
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
 * @param {string} typed
 * @param {string} scope A cluster, unless the query names one; empty for all. Pages of no cluster are always searched.
 * @returns {Promise<Answer>}
 */
export async function search(store, typed, scope) {
  const [cluster, query] = namedCluster(store, typed) ?? [scope, typed];
  const all = await terms(store, query);
  const known = all.filter(({ matches }) => matches.size > 0);
  /** @param {number} section */
  const isInScope = (section) => !cluster || ["", cluster].includes(store.clusterOf(section));
  const size = store.sectionCount(cluster);
  // A word that is rare in the site may be on every page of one cluster's guide.
  const rarity = known.map(({ matches, isMinor }) => {
    const count = [...matches.keys()].filter(isInScope).length;
    return Math.log((size + 1) / (count + 0.5)) * (isMinor ? MINOR : 1);
  });
  const total = rarity.reduce((sum, value) => sum + value, 0);
  const runs = literals(query, all);
  const major = known.filter(({ isMinor }) => !isMinor);

  const scored = [...new Set(known.flatMap(({ matches }) => [...matches.keys()]))].map((section) => {
    let [score, coverage] = [0, 0];
    for (const [index, { matches }] of known.entries()) {
      const match = matches.get(section);
      if (!match) continue;
      score += match.weight * rarity[index];
      coverage += rarity[index] / total;
    }
    score *= store.boostOf(section) * coverage ** 2 * (1 + 0.4 * neighbours(major, section));
    if (cluster && !store.clusterOf(section)) score *= OUTSIDE_GUIDE;
    return { section, coverage, score, literal: runs.reduce((sum, run) => sum + literalness(run, section), 0) };
  });

  /** @param {Scored} scored */
  const isHere = ({ section }) => isInScope(section);
  return {
    sections: best(scored.filter(isHere)).map(({ section }) => section),
    elsewhere: scope && query === typed ? best(scored).filter((found) => !isHere(found)).length : 0,
    terms: all,
  };
}
