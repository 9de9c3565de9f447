// Turns what a reader typed into terms, each with the sections that hold it in some form.

import { nearest } from "./spelling.js";
import { postings } from "./store.js";
import { words } from "./words.js";

/** @import { Entry, Occurrence, Store } from "./store.js" */
/** @import { Word } from "./words.js" */

/**
 * @typedef {object} Match How one section holds a term.
 * @property {number} weight
 * @property {Occurrence[]} exact The word as typed.
 * @property {Set<number>} positions Every form of it.
 *
 * @typedef {object} Term
 * @property {Word} word
 * @property {number} position Among the query's words, stop words included.
 * @property {string[]} forms
 * @property {string | undefined} correction
 * @property {Map<number, Match>} matches By section.
 */

/** What a form of a word is worth beside the word as typed. */
const WORTH = { exact: 1, sameStem: 0.85, completion: 0.5, otherPunctuation: 0.4 };
/** A pasted log must not fetch the whole index. */
const MAX_TERMS = 10;
/** A longer query is a pasted message, whose words are meant in the form that they have. */
const MAX_STEMMED = 5;

/**
 * A flag can only be short for, or a misspelling of, another flag: `--gres` does not mean "goes".
 * @param {number} lead
 * @param {Entry} entry
 */
function occursWith(lead, entry) {
  return !lead || postings(entry).some(({ occurrences }) => occurrences.some((other) => other.lead === lead));
}

/**
 * @param {Store} store
 * @param {Word} word
 * @returns {Promise<Entry | undefined>}
 */
async function correct(store, { text, lead }) {
  if (!/^\p{Alphabetic}{4,}$/u.test(text)) return undefined;
  const [first, second] = text;
  // The second list catches a swap of the first two letters, or a stray first one.
  const meant = nearest(text, await store.spellings(first)) ?? nearest(text, await store.spellings(second));
  const entry = meant ? await store.entry(meant) : undefined;
  return entry && occursWith(lead, entry) ? entry : undefined;
}

/**
 * @param {Store} store
 * @param {Word} word
 * @param {number} position
 * @param {{ unfinished: boolean, stemmed: boolean }} how Whether the reader may still be typing it, and whether its
 *   other forms count.
 * @returns {Promise<Term>}
 */
async function lookUp(store, word, position, { unfinished, stemmed }) {
  const exact = await store.entry(word.text);
  const longer = unfinished || !exact ? await store.completions(word.text) : [];
  const completions = longer.filter((entry) => occursWith(word.lead, entry));
  const corrected = exact || completions.length > 0 ? undefined : await correct(store, word);
  const main = exact ?? corrected;
  const sameStem = await Promise.all((stemmed && main ? main[1] : []).map((other) => store.entry(other)));

  /** @type {Map<Entry | undefined, number>} */
  const forms = new Map(completions.map((entry) => [entry, WORTH.completion]));
  for (const entry of sameStem) forms.set(entry, WORTH.sameStem);
  forms.set(main, WORTH.exact);

  /** @type {Term} */
  const term = { word, position, correction: corrected?.[0], forms: [], matches: new Map() };
  for (const [entry, worth] of forms) {
    if (!entry) continue;
    term.forms.push(entry[0]);
    for (const { section, weight, occurrences } of postings(entry)) {
      const match = term.matches.get(section) ?? { weight: 0, exact: [], positions: new Set() };
      const punctuated = !word.lead || occurrences.some(({ lead }) => lead === word.lead);
      const value = weight * worth * (punctuated ? 1 : WORTH.otherPunctuation);
      match.weight = Math.max(match.weight, value) + 0.2 * Math.min(match.weight, value);
      if (entry === main) match.exact = occurrences;
      for (const occurrence of occurrences) match.positions.add(occurrence.position);
      term.matches.set(section, match);
    }
  }
  return term;
}

/**
 * @param {Store} store
 * @param {string} query
 */
export function terms(store, query) {
  const typed = words(query).map((word, position) => ({ word, position }));
  const telling = typed.filter(({ word }) => word.lead || !store.manifest.stopWords.includes(word.text));
  const longest = telling.toSorted((a, b) => b.word.text.length - a.word.text.length).slice(0, MAX_TERMS);
  const wanted = telling.length > 0 ? telling.filter((term) => longest.includes(term)) : typed.slice(-1);
  const stemmed = wanted.length <= MAX_STEMMED;
  return Promise.all(
    wanted.map(({ word, position }) => lookUp(store, word, position, { unfinished: word.end === query.length, stemmed })),
  );
}
