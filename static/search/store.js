// Fetches the parts of the index that a query needs. docs/search.md describes the files.

/**
 * @typedef {object} Manifest
 * @property {string} version
 * @property {number} sections
 * @property {string[]} stopWords
 * @property {string[]} shards The first word in each file of words.
 * @property {number[]} texts The first section in each file of text.
 * @property {string} initials The letters that have a file of spellings.
 * @property {[number, string][]} clusters The first section of each run that has one cluster, or "" for none.
 *
 * @typedef {[word: string, sameStem: string[], postings: number[]]} Entry
 * @typedef {{ position: number, lead: number, continues: boolean }} Occurrence
 * @typedef {{ section: number, weight: number, occurrences: Occurrence[] }} Posting
 * @typedef {{ url: string, place: string[], heading: string, text: string }} Section
 */

/** How many of the words that start with a prefix are searched. */
const COMPLETIONS = 30;

/**
 * @param {URL} url
 * @param {RequestInit} [options]
 */
async function fetchJson(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url}: status ${response.status}`);
  return response.json();
}

/**
 * @param {Entry} entry
 * @returns {Posting[]}
 */
export function postings([, , numbers]) {
  const list = [];
  for (let at = 0, section = 0; at < numbers.length; ) {
    section += numbers[at++];
    const weight = numbers[at++];
    const occurrences = [];
    for (let left = numbers[at++], position = 0; left > 0; left--) {
      const packed = numbers[at++];
      position += packed >> 4;
      occurrences.push({ position, lead: (packed >> 1) & 7, continues: (packed & 1) === 1 });
    }
    list.push({ section, weight, occurrences });
  }
  return list;
}

export class Store {
  /** @type {Map<string, Promise<any>>} */
  #files = new Map();

  /**
   * @param {URL} folder
   * @param {Manifest} manifest
   */
  constructor(folder, manifest) {
    this.folder = folder;
    this.manifest = manifest;
  }

  /** @param {URL} folder */
  static async open(folder) {
    return new Store(folder, await fetchJson(new URL("index.json", folder), { cache: "no-cache" }));
  }

  /** @param {string} name */
  #file(name) {
    const file = this.#files.get(name) ?? fetchJson(new URL(`${name}.json?v=${this.manifest.version}`, this.folder));
    this.#files.set(name, file);
    return file;
  }

  /**
   * The entries in the file that holds `word`, or in the `later`th one after it.
   * @param {string} word
   * @returns {Promise<Entry[]>}
   */
  async #shard(word, later = 0) {
    const { shards } = this.manifest;
    const number = Math.max(0, shards.findLastIndex((first) => first <= word)) + later;
    return number < shards.length && (!later || shards[number].startsWith(word)) ? this.#file(`words-${number}`) : [];
  }

  /** @param {string} word */
  async entry(word) {
    return (await this.#shard(word)).find(([other]) => other === word);
  }

  /**
   * The commonest longer words that start with `prefix`, from at most two files.
   * @param {string} prefix
   */
  async completions(prefix) {
    const entries = (await Promise.all([this.#shard(prefix), this.#shard(prefix, 1)])).flat();
    const longer = entries.filter(([word]) => word !== prefix && word.startsWith(prefix));
    return longer.sort((a, b) => b[2].length - a[2].length).slice(0, COMPLETIONS);
  }

  /**
   * @param {string} initial
   * @returns {Promise<string[]>}
   */
  async spellings(initial) {
    return this.manifest.initials.includes(initial) ? this.#file(`spelling-${initial.codePointAt(0)}`) : [];
  }

  /**
   * @param {number} number
   * @returns {Promise<Section>}
   */
  async section(number) {
    const file = this.manifest.texts.findLastIndex((first) => first <= number);
    const [url, place, heading, text] = (await this.#file(`text-${file}`))[number - this.manifest.texts[file]];
    return { url, place, heading, text };
  }

  /** @param {number} section */
  clusterOf(section) {
    return this.manifest.clusters.findLast(([first]) => first <= section)?.[1] ?? "";
  }
}
