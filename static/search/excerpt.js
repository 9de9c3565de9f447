// Cuts the telling part out of a section's text, and marks the query in it. Text never passes through HTML.

import { words } from "./words.js";

/** @import { Term } from "./query.js" */
/** @import { Section } from "./store.js" */

const LENGTH = 170;
const LEAD_IN = 45;

/**
 * Where the terms occur, with their punctuation where that matches too.
 * @param {string} text
 * @param {Term[]} terms
 */
function hits(text, terms) {
  return words(text).flatMap((word) => {
    const candidates = terms.filter(({ forms }) => forms.includes(word.text));
    const punctuated = candidates.find((term) => term.word.lead && term.word.lead === word.lead);
    const term = punctuated ?? candidates[0];
    if (!term) return [];
    const worth = 2 + Number(term.word.text === word.text) + (punctuated ? 2 : 0);
    return [{ term, worth, start: punctuated ? word.from : word.start, end: word.end }];
  });
}

/**
 * `text` as strings and `mark` elements.
 * @param {string} text
 * @param {Term[]} terms
 */
export function highlight(text, terms) {
  /** @type {(string | HTMLElement)[]} */
  const parts = [];
  let done = 0;
  for (const { start, end } of hits(text, terms)) {
    const last = parts.at(-1);
    if (start === done && last instanceof HTMLElement) last.append(text.slice(start, end));
    else {
      const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(start, end) });
      parts.push(text.slice(done, start), mark);
    }
    done = end;
  }
  return [...parts, text.slice(done)];
}

/**
 * Where a section holds the query as typed, or else the most of its terms. A section whose heading has every term is
 * about the query, and has no such place.
 * @param {Section} section
 * @param {string} query
 * @param {Term[]} terms
 */
export function bestHit({ heading, text }, query, terms) {
  const inHeading = hits(heading, terms);
  const isSubject = terms.every((term) => !term.word.lead && inHeading.some((hit) => hit.term === term));
  const found = isSubject ? [] : hits(text, terms);
  const literal = query.trim().toLowerCase();
  let best = { start: 0, worth: 0 };
  for (const [index, { start }] of found.entries()) {
    const near = found.slice(index, index + 12).filter(({ end }) => end - start < LENGTH - LEAD_IN);
    const worths = terms.map((term) => Math.max(0, ...near.filter((hit) => hit.term === term).map((hit) => hit.worth)));
    const quoted = text.slice(start, start + literal.length).toLowerCase() === literal;
    const worth = worths.reduce((sum, value) => sum + value, quoted ? 10 : 0);
    if (worth > best.worth) best = { start, worth };
  }
  return best.worth > 0 ? best.start : undefined;
}

/**
 * The stretch of a section around its best hit, or else its opening.
 * @param {Section} section
 * @param {string} query
 * @param {Term[]} terms
 */
export function excerpt(section, query, terms) {
  const { text } = section;
  const hit = bestHit(section, query, terms) ?? 0;
  // Cut at spaces where there are some.
  const rough = Math.max(0, hit - LEAD_IN);
  const start = rough && rough + text.slice(rough, hit).indexOf(" ") + 1;
  const cut = start + LENGTH < text.length;
  const stretch = text.slice(start, start + LENGTH);
  return `${start ? "… " : ""}${cut ? `${stretch.replace(/ \S{0,30}$/, "")} …` : stretch}`;
}
