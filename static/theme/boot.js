// Runs before the first paint, so that a reader's chosen colour scheme never flashes.

document.documentElement.classList.add("script");
try {
  const scheme = localStorage.getItem("clusterbook.scheme");
  if (scheme) document.documentElement.dataset.theme = scheme;
} catch {
  // Storage is off, as in a sandboxed frame; the system's scheme applies.
}
