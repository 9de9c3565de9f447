// Filters a list of software as the reader types. The packages are loaded at the first use, and the address keeps the words.

{
  /** More would make a keystroke slow. A button shows the next so many. */
  const BATCH = 30;
  const KEY = "software";

  /** @typedef {[name: string, extensions: string[], words: string, summary: string, body: string]} Row */
  /** @typedef {{ name: string, extensions: string[], words: string, summary: string, body: string }} Package */

  /**
   * @param {string} src
   * @returns {Promise<Package[]>}
   */
  const load = (src) =>
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src, packages: /** @type {Row[]} */ ([]) });
      script.onerror = reject;
      script.onload = () =>
        resolve(
          script.packages.map(([name, listed, words, summary, body]) => {
            const extensions = listed.map((extension) => extension.toLowerCase());
            return { name: name.toLowerCase(), extensions, words: `${words} ${extensions.join(" ")}`, summary, body };
          }),
        );
      document.head.append(script);
    });

  /**
   * Those with every word: first by their name, then by an extension, then by anything else.
   * @param {Package[]} packages
   * @param {string} query
   */
  const matching = (packages, query) => {
    const words = query.split(/\s+/);
    const [first] = words[0].split("/");
    /** @type {Package[][]} */
    const ranks = [[], [], [], [], []];
    for (const item of packages) {
      if (!words.every((word) => item.words.includes(word))) continue;
      const { name, extensions } = item;
      const tests = [name === query || name === first, extensions.includes(first), name.startsWith(first), name.includes(first), true];
      ranks[tests.indexOf(true)].push(item);
    }
    return ranks.flat();
  };

  /**
   * @param {Package} item
   * @param {string} query
   * @param {boolean} isOpen
   */
  const draw = (item, query, isOpen) => {
    const details = document.createElement("details");
    details.innerHTML = `<summary>${item.summary}</summary>`;
    if (item.extensions.includes(query)) {
      const mark = Object.assign(document.createElement("small"), { textContent: `includes ${query}` });
      details.querySelector("span")?.before(mark, " ");
    }
    const fill = () => details.insertAdjacentHTML("beforeend", item.body);
    details.addEventListener("toggle", fill, { once: true });
    details.open = isOpen;
    return details;
  };

  /**
   * @param {Element} root
   * @param {number} index
   */
  const attach = (root, index) => {
    const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
    const [status, found, all] = ["[role=status]", ".cb-found", ".cb-all"].map(part);
    const input = /** @type {HTMLInputElement} */ (part("input"));
    const [total, key] = [status.textContent, index === 0 ? KEY : `${KEY}${index + 1}`];
    /** @type {Promise<Package[]> | undefined} */
    let loading;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let pause;

    const packages = async () => {
      try {
        return await (loading ??= load(root.getAttribute("data-packages") ?? ""));
      } catch {
        loading = undefined;
        status.textContent = `The filter could not be loaded. Here are all ${total}.`;
        return undefined;
      }
    };

    /**
     * @param {Package[]} rest
     * @param {string} query
     */
    const append = (rest, query) => {
      const drawn = rest.slice(0, BATCH).map((item) => draw(item, query, rest.length === 1 || item.name === query));
      found.append(...drawn);
      if (rest.length <= BATCH) return drawn;
      const more = Object.assign(document.createElement("button"), { type: "button", textContent: "Show more" });
      more.onclick = () => {
        more.remove();
        append(rest.slice(BATCH), query)[0].querySelector("summary")?.focus();
      };
      found.append(more);
      return drawn;
    };

    const show = async () => {
      const known = input.value.trim() ? await packages() : [];
      if (!known) return;
      const query = input.value.trim().toLowerCase();
      const matches = query ? matching(known, query) : [];
      found.replaceChildren();
      append(matches, query);
      all.hidden = query !== "";
      status.textContent = query ? `${matches.length.toLocaleString("en")} of ${total}` : total;
    };

    const address = () => {
      const entries = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
      if (input.value) entries.set(key, input.value);
      else entries.delete(key);
      return `${location.href.split("#")[0]}${entries.size ? "#" : ""}${entries}`;
    };

    const follow = () => {
      if (location.hash && !location.hash.includes("=")) return;
      input.value = new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
      void show();
    };

    input.addEventListener("focus", () => void packages());
    input.addEventListener("input", () => {
      void show();
      // Browsers limit how often the address may change.
      clearTimeout(pause);
      pause = setTimeout(() => history.replaceState(history.state, "", address()), 150);
    });
    // In a long list, a name opens its package here, and not on the page that stands in without scripts.
    all.addEventListener("click", (event) => {
      const link = event.target instanceof Element ? event.target.closest(".cb-names a") : null;
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      void packages().then((known) => {
        if (!known) return location.assign(link.getAttribute("href") ?? "");
        input.value = link.textContent ?? "";
        location.assign(address());
        input.focus();
      });
    });
    addEventListener("hashchange", follow);
    part("label").hidden = false;
    follow();
    if (input.value && parent === window) root.scrollIntoView();
  };

  document.querySelectorAll(".cb-software[data-packages]").forEach(attach);
}
