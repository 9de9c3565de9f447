// Turns what a reader typed into terms, each with the sections that hold it in some form.

import { nearest } from "./spelling.js";
import { postings } from "./store.js";
import { isFraming, rootOf, synonyms } from "./vocabulary.js";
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
 * @property {boolean} isMinor Whether it only frames a question, or labels a message.
 * @property {string[]} forms
 * @property {string | undefined} correction
 * @property {Map<number, Match>} matches By section.
 */

/** What a form of a word is worth beside the word as typed. */
const WORTH = { exact: 1, sameStem: 0.85, root: 0.7, synonym: 0.55, completion: 0.5, otherPunctuation: 0.4 };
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
 * The entries for some words, and for the others of their stems.
 * @param {Store} store
 * @param {string[]} texts
 */
async function withStems(store, texts) {
  const entries = await Promise.all(texts.map((text) => store.entry(text)));
  const others = await Promise.all(entries.flatMap((entry) => entry?.[1] ?? []).map((text) => store.entry(text)));
  return [...entries, ...others].filter((entry) => entry !== undefined);
}

/**
 * The entries for what a word may also be called, each with its worth, the least first.
 * @param {Store} store
 * @param {string} text
 * @param {string[]} compounds The word joined to each of its neighbours, as `log in` is in "login".
 * @returns {Promise<[Entry, number][]>}
 */
async function relatives(store, text, compounds) {
  const isEnglish = store.manifest.language.startsWith("en");
  const joined = await withStems(store, compounds);
  const names = isEnglish ? [text, ...compounds] : [];
  const known = names.filter((name) => name === text || joined.some(([other]) => other === name));
  const roots = known.flatMap((name) => rootOf(name) ?? []);
  const [longer, alike, ofRoot] = await Promise.all([
    Promise.all(roots.map((root) => store.completions(root))),
    withStems(store, [...new Set(names.flatMap(synonyms))]),
    withStems(store, roots.flatMap((root) => [root, `${root}e`, `${root}ed`])),
  ]);
  /** @type {[Entry[], number][]} */
  const kinds = [
    [longer.flat(), WORTH.completion],
    [alike, WORTH.synonym],
    [ofRoot, WORTH.root],
    [joined, WORTH.sameStem],
  ];
  return kinds.flatMap(([entries, worth]) => entries.map((entry) => /** @type {[Entry, number]} */ ([entry, worth])));
}

/**
 * @param {Store} store
 * @param {{ word: Word, position: number, isMinor: boolean }} typed
 * @param {{ unfinished: boolean, stemmed: boolean, compounds: string[] }} how Whether the reader may still be typing it,
 *   and whether its other forms count.
 * @returns {Promise<Term>}
 */
async function lookUp(store, typed, { unfinished, stemmed, compounds }) {
  const { word } = typed;
  const isProse = stemmed && !typed.isMinor && (!word.lead || compounds.length > 0);
  const [exact, related] = await Promise.all([store.entry(word.text), isProse ? relatives(store, word.text, compounds) : []]);
  const longer = unfinished || !exact ? await store.completions(word.text) : [];
  const completions = longer.filter((entry) => occursWith(word.lead, entry));
  const corrected = exact || completions.length + related.length > 0 ? undefined : await correct(store, word);
  const main = exact ?? corrected;
  const sameStem = await Promise.all((stemmed && main ? main[1] : []).map((other) => store.entry(other)));

  /** @type {Map<Entry | undefined, number>} */
  const forms = new Map(completions.map((entry) => [entry, WORTH.completion]));
  for (const [entry, worth] of related) forms.set(entry, worth);
  for (const entry of sameStem) forms.set(entry, WORTH.sameStem);
  forms.set(main, WORTH.exact);

  /** @type {Term} */
  const term = { ...typed, correction: corrected?.[0], forms: [], matches: new Map() };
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
 * The word at `position` joined to each neighbour from which only a space or a hyphen parts it.
 * @param {string} query
 * @param {Word[]} all
 * @param {number} position
 */
function compoundsAt(query, all, position) {
  const pairs = [all.slice(Math.max(0, position - 1), position + 1), all.slice(position, position + 2)];
  const isProse = (/** @type {Word[]} */ [first, second]) =>
    second && /^\p{L}+[ -]\p{L}+$/u.test(query.slice(first.from, second.end));
  return pairs.filter(isProse).map(([first, second]) => first.text + second.text);
}

/**
 * @param {Store} store
 * @param {string} query
 */
export function terms(store, query) {
  const all = words(query);
  // In "sbatch: error: Batch job submission failed: Invalid qos", only the last part says which message it is.
  const message = query.match(/^.*: +(?=\p{L})/su)?.[0].length ?? 0;
  const typed = all.map((word, position) => ({
    word,
    position,
    isMinor: word.end < message || (!word.lead && isFraming(word.text)),
  }));
  const telling = typed.filter(({ word }) => word.lead || !store.manifest.stopWords.includes(word.text));
  const first = telling.toSorted((a, b) => +a.isMinor - +b.isMinor || b.word.text.length - a.word.text.length);
  const wanted = telling.length > 0 ? telling.filter((term) => first.indexOf(term) < MAX_TERMS) : typed.slice(-1);
  const stemmed = wanted.length <= MAX_STEMMED;
  return Promise.all(
    wanted.map((term) => {
      const compounds = compoundsAt(query, all, term.position);
      return lookUp(store, term, { unfinished: term.word.end === query.length, stemmed, compounds });
    }),
  );
}
