// The search box: an ARIA combobox over a list that fetches its text as it comes into view.

import { bestHit, excerpt, highlight } from "./excerpt.js";
import { search } from "./rank.js";
import { Store } from "./store.js";

/** @import { Answer } from "./rank.js" */

/** About what the box shows without scrolling. */
const BATCH = 6;
const LONGEST_PAUSE_MS = 250;
/** Enough of a hit to tell it from other places in its section. */
const HIT_LENGTH = 60;

/**
 * Results for every prefix would triple the download, so a search waits a little longer than the reader takes between
 * keys. Anything but a key, such as a paste, is answered at once.
 */
function typingPace() {
  let lastKey = -Infinity;
  /** @param {Event} [event] */
  return (event) => {
    if (!(event instanceof InputEvent && event.data?.length === 1)) return 0;
    const gap = event.timeStamp - lastKey;
    lastKey = event.timeStamp;
    return Math.min(LONGEST_PAUSE_MS, 60 + 1.5 * gap);
  };
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
function element(tag, children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Tells the page at `href`, which may be this one, what must not stay in a closed tab or note.
 * @param {string} href
 * @param {string} text
 */
function noteHit(href, text) {
  try {
    localStorage.setItem("clusterbook.hit", `${href}\n${text.replace(/\s/g, "")}`);
    dispatchEvent(new Event("clusterbook:hit"));
  } catch {
    // Storage is off, as in a sandboxed frame; the link still leads to the section.
  }
}

/** @param {Answer} answer */
function summary({ sections, elsewhere, terms }) {
  const count = sections.length === 1 ? "1 result" : `${sections.length || "No"} results`;
  const corrected = terms.some(({ correction }) => correction);
  const meant = corrected ? ` for “${terms.map(({ word, correction }) => correction ?? word.text).join(" ")}”` : "";
  const missing = terms.filter(({ matches }) => matches.size === 0).map(({ word }) => word.text);
  const without = sections.length > 0 && missing.length > 0 ? ` without “${missing.join(" ")}”` : "";
  return count + meant + without + (elsewhere ? `, ${elsewhere} in other clusters` : "");
}

/**
 * @param {Store} store
 * @param {string} query
 * @param {Answer} answer
 * @param {number} number
 */
async function option(store, query, { terms }, number) {
  const section = await store.section(number);
  const link = element("a", [
    element("small", [section.place.join(" › ")]),
    element("strong", highlight(section.heading, terms)),
    element("span", highlight(excerpt(section, query, terms), terms)),
  ]);
  const href = new URL(`../${section.url}`, store.folder).href;
  const hit = bestHit(section, query, terms) ?? section.text.length;
  const note = () => noteHit(href, section.text.slice(hit, hit + HIT_LENGTH));
  for (const event of ["click", "auxclick", "contextmenu"]) link.addEventListener(event, note);
  return Object.assign(link, { href, id: `search-result-${number}`, role: "option", tabIndex: -1 });
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {URL} folder That of the index.
 */
export function attach(dialog, folder) {
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("[role=combobox]"));
  const list = /** @type {HTMLElement} */ (dialog.querySelector("[role=listbox]"));
  const status = /** @type {HTMLElement} */ (dialog.querySelector("[role=status]"));

  /** @type {Promise<Store> | undefined} */
  let opening;
  /** @type {(() => Promise<void>) | undefined} */
  let showMore;
  let latest = 0;
  let selected = 0;
  let settled = Promise.resolve();
  let hasFailed = false;

  const fail = () => {
    opening = undefined;
    hasFailed = true;
    list.hidden = true;
    list.replaceChildren();
    input.ariaExpanded = "false";
    const remedy = folder.protocol === "file:" ? "It needs a web server." : "Type again to retry.";
    status.textContent = `The search index could not be loaded. ${remedy}`;
  };

  /** @param {number} index */
  const select = (index) => {
    selected = Math.max(0, Math.min(index, list.children.length - 1));
    for (const [at, item] of [...list.children].entries()) item.ariaSelected = String(at === selected);
    list.children[selected]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[selected]?.id ?? "");
  };

  /** @param {number} pause */
  const update = async (pause) => {
    const turn = ++latest;
    const opened = (opening ??= Store.open(folder));
    const [store] = await Promise.all([opened, new Promise((done) => setTimeout(done, pause))]);
    if (turn !== latest) return;
    // Word processors and phones turn the two hyphens of a flag into a dash.
    const query = input.value.replace(/(^|\s)[–—]/g, "$1--");
    const scope = /** @type {HTMLInputElement | null} */ (dialog.querySelector("[name=search-scope]:checked"));
    const answer = await search(store, query, scope?.value ?? "");
    const waiting = [...answer.sections];
    const batch = () => Promise.all(waiting.splice(0, BATCH).map((section) => option(store, query, answer, section)));
    const first = turn === latest ? await batch() : [];
    if (turn !== latest) return;

    hasFailed = false;
    list.replaceChildren(...first);
    list.hidden = first.length === 0;
    input.ariaExpanded = String(!list.hidden);
    status.textContent = answer.terms.length > 0 ? summary(answer) : "Type to search. Use ↑ ↓ and Enter to choose.";
    select(0);

    let busy = false;
    showMore = async () => {
      if (busy || waiting.length === 0) return;
      busy = true;
      const more = await batch();
      if (turn === latest) list.append(...more);
      busy = false;
    };
    // A list too short to scroll could never ask for more.
    if (list.scrollHeight <= list.clientHeight) await showMore();
  };
  const pauseAfter = typingPace();
  /** The site may have been published again since its index was opened. */
  const startAgain = () => {
    opening = undefined;
    return (settled = update(0).catch(fail));
  };
  /** @param {Event} [event] */
  const refresh = (event) => (settled = update(pauseAfter(event)).catch(startAgain));

  dialog.addEventListener("input", refresh);
  dialog.addEventListener("opened", startAgain);
  addEventListener("online", () => hasFailed && dialog.open && startAgain());
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    await settled;
    if (hasFailed) return startAgain();
    if (event.key === "Enter") return /** @type {HTMLElement | undefined} */ (list.children[selected])?.click();
    select(selected + (event.key === "ArrowDown" ? 1 : -1));
    if (selected >= list.children.length - 2) showMore?.().catch(startAgain);
  });
  list.addEventListener("scroll", () => {
    if (list.scrollTop > 0 && list.scrollHeight - list.scrollTop < list.clientHeight + 200) showMore?.().catch(startAgain);
  });
  list.addEventListener("click", ({ ctrlKey, metaKey }) => ctrlKey || metaKey || dialog.close());
  refresh();
}
