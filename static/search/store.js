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
 * @property {Record<string, string>} names The clusters' names by their ids.
 * @property {[number, number][]} boosts The first section of each run whose scores are multiplied by one number.
 * @property {string} language
 *
 * @typedef {[word: string, sameStem: string[], postings: number[]]} Entry
 * @typedef {{ position: number, lead: number, continues: boolean }} Occurrence
 * @typedef {{ section: number, weight: number, occurrences: Occurrence[] }} Posting
 * @typedef {{ url: string, place: string[], heading: string, text: string }} Section
 */

/** How many of the words that start with a prefix are searched. */
const COMPLETIONS = 30;

/** A request that gets no answer must not hold up search for ever. */
const PATIENCE_MS = 20_000;

/** @type {Promise<Record<string, any>> | undefined} */
let offlineFiles;

/**
 * A page that is opened from a disk can fetch nothing. A site that is meant for that has its index in a script too.
 * @param {URL} url
 */
async function readOffline(url) {
  offlineFiles ??= new Promise((loaded, onerror) => {
    const script = Object.assign(document.createElement("script"), { src: new URL("offline.js", url), onerror });
    script.onload = () => loaded(/** @type {any} */ (script).files);
    document.head.append(script);
  });
  return (await offlineFiles)[url.pathname.replace(/.*\//, "")];
}

/**
 * @param {URL} url
 * @param {RequestInit} [options]
 */
async function fetchJson(url, options) {
  if (url.protocol === "file:") return readOffline(url);
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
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
    const file = this.#files.get(name) ?? this.#fetch(name);
    this.#files.set(name, file);
    return file;
  }

  /** @param {string} name */
  async #fetch(name) {
    const { version } = this.manifest;
    const url = new URL(`${name}.json?v=${version}`, this.folder);
    let values = await fetchJson(url);
    // While a site is being uploaded, a cache can take an old file for the new one.
    if (values.at(-1) !== version) values = await fetchJson(url, { cache: "reload" });
    if (values.at(-1) !== version) throw new Error("the site has been published again");
    return values.slice(0, -1);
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

  /**
   * How many sections belong to a cluster or to none.
   * @param {string} cluster Empty for all.
   */
  sectionCount(cluster) {
    const { clusters, sections } = this.manifest;
    const sizes = clusters.map(([first, id], run) =>
      cluster && id && id !== cluster ? 0 : (clusters[run + 1]?.[0] ?? sections) - first,
    );
    return sizes.reduce((sum, size) => sum + size, 0);
  }

  /** @param {number} section */
  boostOf(section) {
    return this.manifest.boosts.findLast(([first]) => first <= section)?.[1] ?? 1;
  }

  /** @param {number} section */
  clusterOf(section) {
    return this.manifest.clusters.findLast(([first]) => first <= section)?.[1] ?? "";
  }
}
