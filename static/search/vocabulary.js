// What English readers of a cluster's guide call the same thing, and the words with which they only frame a question.

/** A word finds the others of its line, which count for less than the word itself. */
const SYNONYMS = [
  "login logon signin log ssh connect",
  "2fa mfa totp otp duo authenticator",
  "password passwd passphrase",
  "cancel scancel kill",
  "submit sbatch",
  "interactive shell pty salloc",
  "pending waiting stuck queued",
  "help support contact helpdesk ticket",
  "cost price charge billing",
  "buy purchase",
  "balance budget",
  "memory mem ram",
  "oom memory",
  "walltime wallclock time",
  "cpu core processor",
  "gpu accelerator",
  "queue partition",
  "disk storage space",
  "directory folder",
  "symlink symbolic",
  "backup backed",
  "delete remove purge",
  "transfer upload download scp rsync",
  "container apptainer singularity",
  "user member",
  "type model",
  "request ask apply",
  "usage using",
  "multiple several more",
  "class course teach",
].map((line) => line.split(" "));

const FRAMING = new Set(
  "does did should could would may me we our there much many which where when why who want need use get example".split(" "),
);

/** Endings that make one kind of word of another, which a stemmer leaves: "preemption" and "preempted". */
const ENDING = /(?<=\p{L}{5})(ations?|ions?|ible|able|ments?|ing|ed)$/u;

/** @param {string} word */
export function synonyms(word) {
  const forms = [word, word.replace(/s$/, ""), word.replace(/ies$/, "y")];
  const lines = SYNONYMS.filter((line) => forms.some((form) => line.includes(form)));
  return lines.flat().filter((other) => !forms.includes(other));
}

/** @param {string} word */
export function isFraming(word) {
  return FRAMING.has(word);
}

/**
 * What the word's relatives start with, if it has such an ending.
 * @param {string} word
 */
export function rootOf(word) {
  return ENDING.test(word) ? word.replace(ENDING, "") : undefined;
}
