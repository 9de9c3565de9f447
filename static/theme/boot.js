// Runs before the first paint, so that a reader's chosen colour scheme never flashes.

{
  const page = document.documentElement;
  page.classList.add("script");
  try {
    const scheme = localStorage.getItem("clusterbook.scheme");
    if (scheme) page.dataset.theme = scheme;
  } catch {
    // Storage is off, as in a sandboxed frame; the system's scheme applies.
  }

  // Stylesheets written for Material for MkDocs choose their colours by this attribute.
  const system = matchMedia("(prefers-color-scheme: dark)");
  const nameScheme = () => {
    const dark = page.dataset.theme ? page.dataset.theme === "dark" : system.matches;
    page.dataset.mdColorScheme = dark ? "slate" : "default";
  };
  nameScheme();
  system.addEventListener("change", nameScheme);
  new MutationObserver(nameScheme).observe(page, { attributeFilter: ["data-theme"] });
}
