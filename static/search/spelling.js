// Finds what a reader meant by a word that the site does not hold.

/**
 * The letters to insert, delete, replace or swap to turn `a` into `b`.
 * @param {string} a
 * @param {string} b
 */
function edits(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(row[j - 1] + 1, rows[i - 1][j] + 1, rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/**
 * The nearest of `known`: one typing mistake away (two in a long word), or else the same but for its ending, which
 * is how "allocating" reaches "allocation" with no stemmer in the browser.
 * @param {string} word
 * @param {string[]} known The commonest first, so that it wins a tie.
 * @returns {string | undefined}
 */
export function nearest(word, known) {
  for (let allowed = 1; allowed <= (word.length < 8 ? 1 : 2); allowed++) {
    const found = known.find((other) => Math.abs(other.length - word.length) <= allowed && edits(word, other) <= allowed);
    if (found) return found;
  }
  for (let kept = word.length - 1; kept >= Math.max(4, word.length - 4); kept--) {
    const found = known.find((other) => other.length <= kept + 4 && other.startsWith(word.slice(0, kept)));
    if (found) return found;
  }
  return undefined;
}
