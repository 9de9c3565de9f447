// The one keeper of what a reader enters in a calculator. The address holds all that may be shared, and the tab's
// storage holds everything, pasted scripts too.
//
// Entries belong to a draft, which each history entry names. A link with inputs starts a new draft, and a link to a
// heading carries the current one on. So Back never returns to an earlier state of the same draft.
/* exported openStore, keepEntries */

/** The key of the inputs that stand in the address. No input has this name. */
const SHARED = "#";

/** @typedef {{ place: string, read(prefix: string): [string, string][], write(key: string, value: string): void }} Store */

/** @returns {Store} */
function openStore() {
  // `loader.js` names a frame after its place in the host's page, and adds what the host has kept for it.
  const hosted = parent !== window && window.name.startsWith('{"clusterbook":') ? JSON.parse(window.name) : {};
  const { clusterbook: place = "", kept = {} } = hosted;
  /** @type {Map<string, string>} */
  const memory = new Map(Object.entries(kept));
  /** @type {Storage | undefined} */
  let storage;
  try {
    storage = sessionStorage;
  } catch {
    // A sandbox forbids it.
  }
  const askHostToKeep = () => {
    const all = Object.fromEntries(memory);
    const shared = Object.fromEntries([...memory].filter(([key]) => key.endsWith(`\n${SHARED}`)));
    window.name = JSON.stringify({ clusterbook: place, kept: all });
    // Only a host on our own origin is trusted with what stays out of the address.
    parent.postMessage({ clusterbook: "keep", kept: shared }, "*");
    if (location.protocol !== "file:") parent.postMessage({ clusterbook: "keep", kept: all }, location.origin);
  };
  return {
    place,
    read: (prefix) => {
      const keys = new Set([...Object.keys(storage ?? {}), ...memory.keys()].filter((key) => key.startsWith(prefix)));
      return [...keys].map((key) => [key.slice(prefix.length), memory.get(key) ?? storage?.getItem(key) ?? ""]);
    },
    write: (key, value) => {
      memory.set(key, value);
      if (!storage && place) return askHostToKeep();
      try {
        storage?.setItem(key, value);
      } catch {
        // It is too large, and an older value must not come back in its place.
        storage?.removeItem(key);
      }
    },
  };
}

/**
 * Makes the keeper of one calculator. `dom/keeper.rs` is its other side.
 * @param {Element} root
 * @param {string} prefix What its names start with in the address.
 * @param {Store} store
 */
function keepEntries(root, prefix, store) {
  const parts = () => location.hash.slice(1).split("&").filter(Boolean);
  /** @param {string} part */
  const isOwn = (part) => part.startsWith(prefix) && /^(?!theme=)[^.=]+=/.test(part.slice(prefix.length));
  const inAddress = () => parts().filter(isOwn).map((part) => part.slice(prefix.length)).join("&");
  /** @returns {string | undefined} */
  const draftInHistory = () => history.state?.clusterbook?.[root.id];

  const cameByLink = parent === window && draftInHistory() === undefined && /=[^&]/.test(inAddress());
  /** @type {string | undefined} */
  let draft;
  let shared = "";
  /** @type {Map<string, string>} */
  let entries = new Map();
  let isSaved = false;

  const folder = () => ["clusterbook", location.pathname, store.place, root.id, draft, ""].join("\n");
  const writeAddress = () => {
    const own = shared.split("&").filter(Boolean).map((part) => prefix + part);
    const url = shared === inAddress() ? undefined : `#${[...parts().filter((part) => !isOwn(part)), ...own].join("&")}`;
    try {
      history.replaceState({ ...history.state, clusterbook: { ...history.state?.clusterbook, [root.id]: draft } }, "", url);
    } catch {
      // Some browsers refuse a burst of these. The next keystroke catches up.
    }
  };

  /** Says whether the history entry is of another draft than the last. */
  const follow = () => {
    const [before, linked] = [draft, inAddress()];
    // A host page makes its frames anew at each reload, so only the link can name their drafts.
    const fresh = parent === window ? String(Math.random()) : linked;
    draft = draftInHistory() ?? (linked ? fresh : (draft ?? fresh));
    if (draft !== before) {
      const saved = new Map(store.read(folder()));
      shared = saved.get(SHARED) ?? linked;
      saved.delete(SHARED);
      [entries, isSaved] = [new Map([...new URLSearchParams(shared), ...saved]), false];
    }
    writeAddress();
    return draft !== before;
  };
  follow();
  addEventListener("hashchange", () => follow() && root.dispatchEvent(new Event("reopen")));

  return {
    entries: () => [...entries].flat(),
    shared: () => shared,
    /** @type {(name: string, value: string) => void} */
    keep: (name, value) => {
      entries.set(name, value);
      // What came in a link may leave the address, as a script does when it is no longer shared.
      for (const key of isSaved ? [name] : entries.keys()) store.write(folder() + key, entries.get(key) ?? "");
      isSaved = true;
    },
    /** @param {string} fragment */
    share: (fragment) => {
      shared = fragment;
      store.write(folder() + SHARED, shared);
      writeAddress();
    },
    arrive: () => {
      if (!cameByLink) return;
      const heading = parts().find((part) => !part.includes("="));
      const first = document.querySelector(".cb-calc[data-linked]");
      (document.getElementById(decodeURIComponent(heading ?? "")) ?? first)?.scrollIntoView();
    },
    cameByLink,
  };
}
