// Runs before a page under embed/v1/ is drawn: applies `theme=`, and tells a host page how tall to make the frame.

{
  const html = document.documentElement;
  const applyTheme = () => {
    html.dataset.theme = new URLSearchParams(location.hash.slice(1)).get("theme") ?? "";
  };
  applyTheme();
  addEventListener("hashchange", applyTheme);

  if (parent !== window) {
    html.classList.add("framed");
    const report = () => {
      // A height is no secret, and the host's origin is unknown.
      parent.postMessage({ clusterbook: "height", height: Math.ceil(html.getBoundingClientRect().height) }, "*");
    };
    new ResizeObserver(report).observe(html);
    addEventListener("load", report);
    addEventListener("message", ({ source, data }) => {
      if (source === parent && data?.clusterbook === "theme") html.dataset.theme = data.theme;
    });
  }
}
