// Added to each page by `clusterbook serve`: renews it after a good build, and shows the errors of a bad one.
// The scripts of this folder are joined into one scope, this one last.
/* global pageState, restorePageState, recordListeners, canSwap, swapPage, renewStyles */

{
  const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  const storageKey = `clusterbook-preview:${location.pathname}`;
  const loadedVersion = Number(dataset.version);
  let shownVersion = loadedVersion;
  let stylesVersion = loadedVersion;

  const reload = () => {
    sessionStorage.setItem(storageKey, JSON.stringify(pageState()));
    location.reload();
  };

  /**
   * Says whether the page could be renewed without a reload.
   * @param {AbortSignal} signal
   */
  const swap = async (signal) => {
    const response = await fetch(location.href, { signal });
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok || !canSwap(next)) return false;
    shownVersion = Number(next.querySelector("script[data-version]")?.getAttribute("data-version"));
    return swapPage(next);
  };

  /**
   * @param {string} tag
   * @param {object} properties
   */
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** @param {string[]} errors */
  const showErrors = (errors) => {
    document.getElementById("clusterbook-errors")?.remove();
    if (errors.length === 0) return;
    const overlay = element("section", { id: "clusterbook-errors", role: "alert" });
    const count = errors.length === 1 ? "an error" : `${errors.length} errors`;
    overlay.append(
      element("link", { rel: "stylesheet", href: new URL("overlay.css", src) }),
      element("button", { type: "button", textContent: "Close", onclick: () => overlay.remove() }),
      element("h2", { textContent: `The site has ${count}` }),
      element("p", { textContent: "The page stays as it was until you save a fix." }),
      ...errors.map((error) => element("pre", { textContent: error, tabIndex: 0 })),
    );
    document.body.append(overlay);
  };

  let knownVersion = 0;
  let polling = new AbortController();

  // A browser allows a host few connections, so hidden tabs give theirs up.
  const poll = async () => {
    polling.abort();
    polling = new AbortController();
    const { signal } = polling;
    while (!document.hidden && !signal.aborted) {
      try {
        const status = await (await fetch(new URL(`status?after=${knownVersion}`, src), { signal })).json();
        const hasNewAssets = loadedVersion < status.assets && status.assets <= status.good;
        if (hasNewAssets) return reload();
        const hasNewStyles = stylesVersion < status.styles && status.styles <= status.good;
        const styled = hasNewStyles && renewStyles((stylesVersion = status.styles));
        if (status.good !== shownVersion && !(await swap(signal))) return reload();
        await styled;
        if (status.version !== knownVersion) showErrors(status.errors);
        knownVersion = status.version;
      } catch {
        // The server has stopped, and may be started again.
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }
  };

  // A framed page is renewed with the page around it.
  if (window.top === window) {
    const saved = sessionStorage.getItem(storageKey);
    sessionStorage.removeItem(storageKey);
    document.addEventListener("visibilitychange", poll);
    recordListeners();
    if (saved) addEventListener("DOMContentLoaded", () => restorePageState(JSON.parse(saved)));
    poll();
  }
}
