// Keeps the reader's place in view in both rails, and closes menus once they have been used.

/**
 * Scrolls a rail, and not the page, until `link` shows.
 * @param {HTMLElement} rail
 * @param {Element} link
 */
function revealInRail(rail, link) {
  const top = link.getBoundingClientRect().top - rail.getBoundingClientRect().top;
  if (top < 48 || top > rail.clientHeight - 96) rail.scrollTop += top - rail.clientHeight / 2;
}

for (const rail of all(".sidebar, .contents")) {
  const reveal = () => all("[aria-current]", rail).forEach((link) => revealInRail(rail, link));
  rail.addEventListener("toggle", reveal);
  rail.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement) rail.togglePopover(false);
  });
  reveal();
}

for (const rail of all(".contents")) {
  const entries = all("a", rail).map((link) => ({
    link,
    heading: document.getElementById(link.getAttribute("href")?.slice(1) ?? ""),
  }));
  /** @type {HTMLElement | undefined} */
  let marked;

  const markCurrent = () => {
    // The last sections of a page cannot reach the top of the window, so at its end the linked or last one counts.
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const passed = entries.filter(
      ({ heading }) => heading?.offsetParent && heading.getBoundingClientRect().top < (atEnd ? innerHeight : 130),
    );
    const linked = passed.find(({ heading }) => heading?.matches(":target") && heading.getBoundingClientRect().top > 0);
    const current = (linked ?? passed.at(-1))?.link;
    if (current === marked) return;
    marked?.removeAttribute("aria-current");
    marked = current;
    if (!current) return;
    current.ariaCurrent = "location";
    revealInRail(rail, current);
  };
  addEventListener("scroll", markCurrent, { passive: true });
  addEventListener("hashchange", markCurrent);
  markCurrent();
}

for (const switcher of all(".switcher")) {
  /** @param {Event} event */
  const closeIfOutside = ({ target }) => {
    if (target instanceof Node && !switcher.contains(target)) switcher.removeAttribute("open");
  };
  addEventListener("click", closeIfOutside);
  addEventListener("focusin", closeIfOutside);
  switcher.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    switcher.removeAttribute("open");
    switcher.querySelector("summary")?.focus();
  });
}
