// The light and dark switch. Choosing what the system prefers goes back to following the system.

for (const button of all(".scheme-button")) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const page = document.documentElement.dataset;
  const isDark = () => (page.theme ? page.theme === "dark" : system.matches);
  const showState = () => (button.ariaPressed = String(isDark()));

  button.addEventListener("click", () => {
    const dark = !isDark();
    if (dark === system.matches) delete page.theme;
    else page.theme = dark ? "dark" : "light";
    remember("scheme", page.theme ?? "");
    showState();
  });
  system.addEventListener("change", showState);
  showState();
}
