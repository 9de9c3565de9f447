// Splits text into words exactly as search/src/words.rs does.

/** The punctuation that is remembered in front of a word; the index stores a position in this list. */
const LEADS = ["", "--", "-", "_", "=", ":", ".", "/"];

// Chinese and Japanese have no spaces, so each character is a word, and a phrase finds a run of them.
const IDEOGRAPH = "[\\u3040-\\u30ff\\u3400-\\u9fff]";
const LETTER = `(?:(?!${IDEOGRAPH})[\\p{Alphabetic}\\p{N}])`;
const WORD = new RegExp(`(--|[-_=:./])?(${IDEOGRAPH}|${LETTER}+)`, "gu");

/**
 * @typedef {object} Word
 * @property {string} text In lower case.
 * @property {number} lead
 * @property {number} from Where its lead starts.
 * @property {number} start
 * @property {number} end
 */

/**
 * @param {string} text
 * @returns {Word[]}
 */
export function words(text) {
  return [...text.matchAll(WORD)].map(({ 0: whole, 1: lead = "", 2: word, index }) => ({
    text: word.toLowerCase(),
    lead: LEADS.indexOf(lead),
    from: index,
    start: index + lead.length,
    end: index + whole.length,
  }));
}
