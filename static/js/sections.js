// Opens and closes the sidebar's sections in place. A page lists only its own branch, so the entries of another come
// from the page that it links to.

for (const sidebar of all(".sidebar")) {
  /**
   * A selector for the same entry in any page's sidebar.
   * @param {Element} entry
   * @returns {string}
   */
  const placeOf = (entry) => {
    const parent = entry.parentElement?.closest("li");
    const position = [...(entry.parentElement?.children ?? [])].indexOf(entry) + 1;
    return `${parent ? placeOf(parent) : ".sidebar"} > ul > li:nth-child(${position})`;
  };

  /**
   * @param {HTMLElement} section
   * @param {string} url
   */
  const fetchEntries = async (section, url) => {
    if (!url.startsWith(`${location.origin}/`)) throw new Error(`${url} is not in this site`);
    const response = await fetch(url);
    // The rest of the page may be long, and need not be parsed.
    const [html] = (await response.text()).match(/<nav class="sidebar".*?<\/nav>/s) ?? [""];
    const list = new DOMParser().parseFromString(html, "text/html").querySelector(`${placeOf(section)} > ul`);
    if (!response.ok || !list) throw new Error(`${url} does not list the section`);
    for (const link of all("a", list)) {
      link.setAttribute("href", new URL(link.getAttribute("href") ?? "", response.url).href);
      link.removeAttribute("aria-current");
    }
    for (const inner of all(".open", list)) inner.className = "closed";
    return list;
  };

  /** @param {ParentNode} within */
  const addButtons = (within) => {
    for (const section of all(".open, .closed", within)) {
      const title = /** @type {HTMLElement} */ (section.firstElementChild);
      const button = Object.assign(document.createElement("button"), { type: "button", className: "fold" });
      button.ariaLabel = `Pages in ${title.textContent}`;
      button.ariaExpanded = String(section.matches(".open"));
      title.after(button);

      const toggle = async () => {
        if (title instanceof HTMLAnchorElement && !section.querySelector("ul")) {
          const list = await fetchEntries(section, title.href).catch(() => title.click());
          if (!list || section.querySelector("ul")) return;
          section.append(list);
          addButtons(list);
        }
        section.className = section.matches(".open") ? "closed" : "open";
        button.ariaExpanded = String(section.matches(".open"));
      };
      button.addEventListener("click", toggle);
      if (!title.matches("a")) title.addEventListener("click", toggle);
    }
  };
  addButtons(sidebar);
}
